"""The manual names every command, option and column role."""

import re
from pathlib import Path

import pytest

from formbook.cli import COMMANDS, build_app
from formbook.reading.columns.roles import ROLES

DOCS = Path(__file__).parents[2] / "docs"
IN_OTHER_PAGES = (
    "evaluate",
    "tune",
    "smooth",
    "forecast",
    "outlook",
    "balance",
    "pair-up",
    "event",
    "lab",
    "serve",
    "site",
)


def names_in(app, path):
    """The command's line, its options, and those of its subcommands."""
    yield path
    if app.default_command:
        for argument in app.assemble_argument_collection():
            if argument.show and argument.name.startswith("--"):
                yield argument.name
    for name in app:
        if not name.startswith("-"):
            yield from names_in(app[name], f"{path} {name}")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_and_its_options_are_in_the_manual(command):
    own = [DOCS / "command-line.md", DOCS / "reading.md"]
    pages = DOCS.glob("*.md") if command in IN_OTHER_PAGES else own
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    names = list(names_in(build_app(command)[command], command))
    assert len(names) > 1
    assert [name for name in names if not re.search(rf"{name}(?![\w-])", manual)] == []


@pytest.mark.parametrize("command", ["rate", "predict", "history", "convert"])
def test_help_gives_an_example_and_every_role(formbook, command):
    done = formbook(command, "--help")
    assert f"For example: formbook {command}" in done.out
    assert [role for role in ROLES if role not in done.out] == []


def test_every_role_is_in_the_manual():
    manual = (DOCS / "reading.md").read_text(encoding="utf-8")
    assert [role for role in ROLES if f"`{role}`" not in manual] == []
