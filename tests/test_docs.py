"""The manual's examples run, and print what it says they print. Its links and map are true."""

import re
import shutil

import pytest

from formbook.systems import all_systems
from tests.manual.samples import PAGES as MANUAL
from tests.manual.samples import ROOT

PAGES = [page for page in MANUAL if "```python" in page.read_text(encoding="utf-8")]
# A block of Python, and the block marked `output` that may follow it.
EXAMPLE = re.compile(
    r"^```python\n(?P<code>.*?)^```$(?:\s*^```output\n(?P<output>.*?)^```$)?", re.M | re.S
)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_as_shown(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    examples = list(EXAMPLE.finditer(text))
    assert len(examples) == text.count("```python"), "An indented block would not be run."
    for example in examples:
        # Padded, so that a traceback gives the line in the page.
        padding = "\n" * text.count("\n", 0, example.start("code"))
        exec(compile(padding + example["code"], page, "exec"), namespace)
        printed = capsys.readouterr().out
        if example["output"] is not None:
            assert printed == example["output"]


@pytest.mark.parametrize("kind", all_systems().values(), ids=all_systems())
def test_each_system_has_a_section_that_names_its_parameters(kind):
    text = (ROOT / "docs" / "systems.md").read_text(encoding="utf-8")
    section = text.partition(f"\n## {kind.title}\n")[2].partition("\n## ")[0]
    assert [name for name in kind.parameters() if f"`{name}`" not in section] == []


def links_in(page):
    """Each link within the project, as its file and its fragment."""
    for path, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        yield (page.parent / path).resolve() if path else page, fragment


def fragments_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{fragment}"
        for page in [*MANUAL, ROOT / "CHANGELOG.md"]
        for target, fragment in links_in(page)
        if not target.exists() or (fragment and fragment not in fragments_of(target))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert set(ROOT.glob("docs/*.md")) - {target for target, _ in links_in(index)} == {index}


def test_the_map_of_the_code_names_each_layer_and_only_files_that_exist():
    text = (ROOT / "docs" / "code.md").read_text("utf-8")
    named, package = set(re.findall(r"`([\w/]+(?:/|\.py))`", text)), ROOT / "src" / "formbook"
    for folder in (package, package / "site"):
        assert {path.name for path in folder.glob("[a-z]*.py")} - named == set()
        assert {f"{path.parent.name}/" for path in folder.glob("*/__init__.py")} - named == set()
    assert [name for name in named if not any([*package.rglob(name), *ROOT.glob(name)])] == []
