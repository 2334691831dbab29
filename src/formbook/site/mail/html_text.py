"""An HTML body as the lines that its writer saw, with ">" before those that are quoted."""

import re
from collections import Counter
from html.parser import HTMLParser

_BLOCKS = re.compile("blockquote|br|div|h[1-6r]|li|ol|p|pre|table|tr|ul")
# What is struck out is not meant.
_UNREAD = ("del", "s", "script", "strike", "style", "title")


def text_of(html: str) -> str:
    reader = _Reader()
    # In place of close(), which takes quadratic time over unclosed tags.
    reader.feed(f"{html}<br>")
    return "\n".join(reader.lines)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._open: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if _BLOCKS.fullmatch(tag):
            self._end_line(even_if_blank=tag == "br")
        elif tag in ("td", "th"):
            self._pieces.append("\t")
        self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            self._end_line()
        self._open[tag] = max(0, self._open[tag] - 1)

    def handle_data(self, data: str) -> None:
        if any(self._open[tag] for tag in _UNREAD):
            return
        first, *others = data.split("\n") if self._open["pre"] else [data]
        self._pieces.append(re.sub(r"\s+", " ", first))
        for line in others:
            self._end_line(even_if_blank=True)
            self._pieces.append(line)

    def _end_line(self, even_if_blank: bool = False) -> None:
        line = "".join(self._pieces).lstrip()
        self._pieces = []
        # The space is part of a signature's mark.
        line = line if line == "-- " else line.rstrip()
        if line or even_if_blank:
            self.lines.append(f"> {line}" if self._open["blockquote"] else line)
