"""An HTML body as the lines that its writer saw, with ">" before those that are quoted."""

import re
from collections import Counter
from html.parser import HTMLParser

_BLOCKS = re.compile("blockquote|br|div|h[1-6r]|li|ol|p|pre|table|tr|ul")
_NOT_TEXT = ("script", "style", "title")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
# The next of its kind, or the end of its parent, closes each of these.
_PARENTS = {"li": ("ol", "ul"), "p": ("div", "td"), "td": ("tr",), "tr": ("table",)}
# What is struck out or hidden is not meant.
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_STRUCK_STYLE = re.compile(r"line-through|display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_SELECTOR_PART = re.compile(r"[.#][\w-]+")


def text_of(html: str) -> str | None:
    """Return the text, or None if the body has none, not even struck out."""
    parser = _TextParser()
    # In place of close(), which takes quadratic time over unclosed tags.
    parser.feed(f"{html}<br>")
    return "\n".join(parser.lines) if parser.has_text else None


def _struck_selectors(css: str) -> set[str]:
    """Return the tags, ".classes" and "#ids" that a style sheet strikes out."""
    found = set()
    for rule in css.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        # A second brace is a media query's, whose rule holds only on some screens.
        if _STRUCK_STYLE.search(declarations) and "{" not in selectors:
            for words in filter(None, map(str.split, selectors.split(","))):
                parts = _SELECTOR_PART.findall(words[-1])
                found.add(parts[-1] if parts else words[-1].lower())
    return found


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.has_text = False
        self._pieces: list[str] = []
        self._open: Counter[str] = Counter()
        self._struck_selectors = set(_STRUCK_TAGS)
        # The outermost element that is struck out, and the tags that were open around it.
        self._struck: str | None = None
        self._around_struck: dict[str, int] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if _BLOCKS.fullmatch(tag):
            self._end_line(even_if_blank=tag == "br")
        elif tag in ("td", "th"):
            self._pieces.append("\t")
        if tag == self._struck and tag in _PARENTS and not self._has_opened(*_PARENTS[tag]):
            self._struck = None
        if not self._struck and not _VOID.fullmatch(tag) and self._is_struck(tag, dict(attrs)):
            self._struck = tag
            self._around_struck = {each: self._open[each] for each in (tag, *_PARENTS.get(tag, ()))}
        self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            self._end_line()
        if tag in self._around_struck:
            ends_it = tag == self._struck and self._open[tag] <= self._around_struck[tag] + 1
            if ends_it or not self._has_opened(tag):
                self._struck = None
        self._open[tag] = max(0, self._open[tag] - 1)

    def handle_data(self, data: str) -> None:
        if self._open["style"]:
            self._struck_selectors |= _struck_selectors(data)
        if any(self._open[tag] for tag in _NOT_TEXT):
            return
        self.has_text |= not data.isspace()
        if self._struck:
            return
        first, *others = data.split("\n") if self._open["pre"] else [data]
        self._pieces.append(re.sub(r"\s+", " ", first))
        for line in others:
            self._end_line(even_if_blank=True)
            self._pieces.append(line)

    def _is_struck(self, tag: str, attrs: dict[str, str | None]) -> bool:
        classes = (f".{name}" for name in (attrs.get("class") or "").split())
        return (
            not self._struck_selectors.isdisjoint((tag, f"#{attrs.get('id')}", *classes))
            or bool(_STRUCK_STYLE.search(attrs.get("style") or ""))
            or "hidden" in attrs
        )

    def _has_opened(self, *tags: str) -> bool:
        """Whether one of these is open inside the element that is struck out."""
        return any(self._open[tag] > self._around_struck[tag] for tag in tags)

    def _end_line(self, even_if_blank: bool = False) -> None:
        line = "".join(self._pieces).lstrip()
        self._pieces = []
        # The space is part of a signature's mark.
        line = line if line == "-- " else line.rstrip()
        if line or even_if_blank:
            self.lines.append(f"> {line}" if self._open["blockquote"] else line)
