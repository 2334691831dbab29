"""What the manual's blocks hold, apart from Python."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_BLOCK = re.compile(
    r"^ *```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^ *```$|(?<=\n\n)(?P<indented>(?: {4}.*\n)+)",
    re.M,
)


def samples(page):
    """Each command in order, without its comment. A block in another language is its first line."""
    for block in _BLOCK.finditer(page.read_text(encoding="utf-8")):
        text = block["indented"] or block["fenced"]
        is_formula = block["indented"] and " = " in text.partition("\n")[0]
        if is_formula or block["language"] in ("python", "output"):
            continue
        lines = [line.partition(" # ")[0].strip() for line in text.replace("\\\n", "").split("\n")]
        yield from filter(None, lines if block["language"] in ("sh", None) else lines[:1])
