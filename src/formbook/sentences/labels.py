"""The details that are written with a label: "Ann (white)", "context: clay" and "note: final"."""

import re
from dataclasses import dataclass
from typing import Self

from formbook.sentences.clauses import Clause
from formbook.sentences.model import UnclearError
from formbook.sentences.spelling import ATOM
from formbook.wording import gettext

_AT_HOME, _COLOURS = ("white", "home", "moved first"), ("white", "black")
_SIDE = re.compile(r" ?\( ?(white|black|home|away|moved first) ?\)", re.IGNORECASE)
# Outside brackets, a context ends at a comma, and a note with its sentence.
_TEXT = re.compile(
    r" ?\( ?(?P<bracketed>context|note) ?: ?(?P<inside>\"[^\"]+\"|[^()]+?) ?\)"
    r"|[,;] ?context ?: ?(?P<context>\"[^\"]+\"|[^,;()]+?)(?=[,;(]|[.!]*$)"
    r"|[,;] ?note ?: ?(?P<note>.+?)(?=[,;] ?context ?:| ?\( ?context ?:|\.?$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Labels:
    # Each word such as "white", with the number of atoms before it once the labels are out.
    sides: tuple[tuple[str, int], ...] = ()
    # Each "context" or "note", with its text as it was typed.
    texts: tuple[tuple[str, str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.sides or self.texts)

    @classmethod
    def taken_from(cls, text: str) -> tuple[Self, str]:
        """The labels, and the text without them."""
        if ":" not in text and "(" not in text:
            return cls(), text
        texts = tuple(
            (found["bracketed"].lower(), found["inside"])
            if found["bracketed"]
            else (str(found.lastgroup), found[str(found.lastgroup)].strip())
            for found in _TEXT.finditer(text)
        )
        text = _TEXT.sub("", text)
        sides = tuple(
            (found[1].lower(), len(ATOM.findall(_SIDE.sub("", text[: found.start()]))))
            for found in _SIDE.finditer(text)
        )
        return cls(sides, texts), _SIDE.sub("", text)

    def text(self, label: str) -> str:
        given = [text for each, text in self.texts if each == label]
        if len(given) > 1:
            raise UnclearError(
                gettext("A result has one note. Which is it?")
                if label == "note"
                else gettext("A result has one context. Which is it?")
            )
        return re.sub(r'^"(.*)"$', r"\1", given[0]).strip() if given else ""

    @property
    def unquoted_note(self) -> str:
        return next((text for label, text in self.texts if label == "note" and text[0] != '"'), "")

    @property
    def has_colour(self) -> bool:
        return any(word in _COLOURS for word, _ in self.sides)

    def home(self, clause: Clause) -> int | None:
        """The position in the clause of the side that was at home, had White or moved first."""
        ends = {token.end: number for number, side in enumerate(clause.sides) for token in side}
        homes = set()
        for word, after in self.sides:
            if after not in ends:
                raise UnclearError(
                    gettext('Who was "(%(word)s)"? Put it straight after their name.')
                    % {"word": word}
                )
            if word not in _AT_HOME and len(clause.sides) > 2:
                raise UnclearError(
                    gettext('"(%(word)s)" leaves several sides. Mark the home side instead.')
                    % {"word": word}
                )
            homes.add(ends[after] if word in _AT_HOME else 1 - ends[after])
        if len(homes) > 1:
            raise UnclearError(
                gettext("Only one side can be at home, have White or move first. Which?")
            )
        return homes.pop() if homes else None
