"""The manual's examples run, and print what it says they print."""

import re
import shutil
from pathlib import Path

import pytest

from formbook.systems import all_systems

ROOT = Path(__file__).parent.parent
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```python" in page.read_text(encoding="utf-8")
]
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
