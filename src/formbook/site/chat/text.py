"""A post's text, made safe for a service and cut to its length."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from formbook.site.sharing.words import and_more
from formbook.site.web.templatetags.formbook import in_order

# This is Discord's limit. Slack advises 4,000 characters and Telegram takes 4,096.
LONGEST = 2000
_LONGEST_LINE = 300
_ROOM_FOR_THE_COUNT = 80
# A link in a name would pass for the club's own. Slack and Telegram make one of a bare domain too,
# and Telegram of a bot's /command.
_LINK = re.compile(r"(?<=:)(?=//)|(?<=\w\.)(?=[^\W\d]{2})|(?<=(?<![\w/])/)(?=\w)")


@dataclass(frozen=True)
class Text:
    heading: str
    lines: list[str] = field(default_factory=list)
    link: str = ""
    # The number of further lines that were not written.
    more: int = 0

    def written(self, escape: Callable[[str], str], escape_link: Callable[[str], str]) -> str:
        """Return as many lines as fit, and then say how many are left out."""
        link = escape_link(self.link)
        room = LONGEST - _length(link) - _ROOM_FOR_THE_COUNT
        kept = []
        for line in (escape(_without_mentions(line)) for line in (self.heading, *self.lines)):
            if (room := room - _length(line) - 1) < 0:
                break
            kept.append(line)
        if left := len(self.lines) + 1 - len(kept) + self.more:
            kept.append(escape(and_more(left)))
        return "\n".join(filter(None, [*kept, link]))


def _without_mentions(line: str) -> str:
    """Return one line that pings nobody. Telegram finds an @name even in plain text."""
    line = " ".join(line.split())
    if len(line) > _LONGEST_LINE:
        line = line[: _LONGEST_LINE - 1] + "…"
    return in_order(_LINK.sub("\u200b", line).replace("@", "＠"))


def _length(text: str) -> int:
    """Count in UTF-16, in which an emoji is two characters."""
    return len(text.encode("utf-16-le")) // 2
