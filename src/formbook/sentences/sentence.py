"""One sentence, taken alone: its results, or why it gives none."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from formbook.sentences.chat import without_chat
from formbook.sentences.clauses import LONGEST_CLAUSE, MOST_PARSES, Clause, parses
from formbook.sentences.labels import Labels
from formbook.sentences.model import Kind, Result, Setting, UnclearError
from formbook.sentences.results import Heading, read_clauses, unevenness
from formbook.sentences.roster import Roster
from formbook.sentences.tokens import MOST_TAGGINGS, Token, Tokens, Words, tags_of
from formbook.sentences.words import Tag, shape
from formbook.wording import gettext

_VERB = "[BEAT BEATEN WON LOST DREW WINNER LOSER MENTION]"
_PLAYER = "[KNOWN ME WE]"
_WHO = f"(?: (?: {_PLAYER} | [HE OTHER] ) (?: AND {_PLAYER} )? )"
_HAS_VERB = shape(_VERB)
# A verb that a hedge governs: "didn't beat", "hope Ann beats", "did Ann beat".
_HEDGED = shape(f"HEDGE [TO OTHER]? {_WHO}? TO? {_VERB}")
_HEDGED_STRANGER = shape(f"HEDGE [TO OTHER]? (?: {_WHO} | WORD{{1,2}} )? TO? {_VERB}")
# Without a verb or a score, these may still be a result in words that aren't listed.
_MEETING = shape(
    "[KNOWN WORD ME] VERSUS [KNOWN ME] | [KNOWN ME] VERSUS WORD | ^ WORD{1,3} VERSUS WORD{1,3} $"
    f" | PLAYED WITH? KNOWN | KNOWN PLAYED | {_PLAYER} WORD{{1,2}} [TO BY]? [KNOWN ME]"
    " | KNOWN [COMMA DASH]? KNOWN | KNOWN [COMMA DASH]? [NUMBER PLACE] | PLACE KNOWN"
    f" | {_PLAYER} .* KNOWN .* [NUMBER LENGTH UNRATED] | WORD COMMA WORD+ COMMA NUMBER"
    " | ^ WORD{1,3} NUMBER COMMA? WORD{1,3} NUMBER | DATE COMMA [KNOWN WORD]+ COMMA [KNOWN WORD]"
)
_ONLY_WORDS = shape("[KNOWN WORD]+")
# By the first letter of each word, as in "Zoe Hart annihilated Yan".
_UNKNOWN_VERB = re.compile("AA?aAA?")
# As pasted from a spreadsheet. With the loser first, the rows below would be misread.
_HEADER_ROW = shape("(?: WORD COMMA )* WINNER COMMA LOSER (?: COMMA WORD? )*")
_SIGNATURE = shape("KNOWN?")
_NAMES_COLLIDE = shape("[KNOWN WORD ME] [KNOWN WORD] | KNOWN ME")
_NO_OPPONENT = shape("SIDE? (?: [WON LOST DREW BEAT] [TO VERSUS]? HE? )?")
_NO_WINNER = shape("SIDE? (?: VERSUS | PLAYED WITH? | DASH | COMMA | AND ) SIDE PLAYED?")
_PAIRING = shape("SIDE (?: VERSUS | PLAYED WITH? ) SIDE")
_DETAIL = shape("[SCORE NUMBER LENGTH DATE CLUB REPEAT UNRATED]")
_ONLY_DETAILS = shape("[SCORE LENGTH REPEAT DATE CLUB UNRATED COMMA DASH AND PLAYED WE FOR]+")


@dataclass(frozen=True)
class Sentence:
    line: int
    last_line: int
    # As it was typed, but in plain spelling.
    text: str
    # All but the labels.
    words: Words
    labels: Labels = field(default_factory=Labels)

    @classmethod
    def read(cls, line: int, last_line: int, text: str, roster: Roster, setting: Setting) -> Self:
        """Only a result has labels. In "Hi, note: I beat Bob" the words are no note."""
        labels, rest = Labels.taken_from(text)
        sentence = cls(line, last_line, text, Words(rest, roster, setting), labels)
        if labels and sentence.kind not in (Kind.UNDERSTOOD, Kind.ASKED):
            return cls(line, last_line, text, Words(text, roster, setting))
        return sentence

    @cached_property
    def taggings(self) -> list[Tokens]:
        return list(map(without_chat, self.words.taggings()))

    @cached_property
    def tokens(self) -> Tokens:
        """The tagging that prefers a word's listed meaning to a name."""
        return self.taggings[0]

    @cached_property
    def tags(self) -> str:
        return tags_of(self.tokens)

    def all(self, tag: Tag) -> list[Token]:
        return [token for token in self.tokens if token.tag == tag]

    def has(self, *tags: Tag) -> bool:
        return any(tag in self.tags for tag in tags)

    @property
    def quoted(self) -> str:
        return f'"{self.text[:80]}"'

    def says(self, *words: str) -> bool:
        return any(word in self.words.keys for word in words)

    @property
    def is_only_details(self) -> bool:
        """Such as "It was a 7 pointer" or "Results from Tuesday"."""
        both = Tag.OTHER if self.says("both") else ""
        tags = self.tags.replace(both, "", 1)
        return bool(_ONLY_DETAILS.fullmatch(tags) and _DETAIL.search(tags))

    @property
    def has_unknown_words(self) -> bool:
        """False for a result, a pairing such as "Ann v Bob", a heading and mere chat."""
        if self.parses or self.is_only_details or _HEADER_ROW.fullmatch(self.tags):
            return False
        core = _DETAIL.sub("", self.tags).strip(Tag.COMMA + Tag.DASH)
        return bool(self.tags.strip(Tag.COMMA + Tag.DASH)) and not _PAIRING.fullmatch(core)

    @cached_property
    def parses(self) -> list[tuple[Clause, ...]]:
        """The readings that take the least for granted. Usually there is one, or none."""
        if len(self.taggings) > MOST_TAGGINGS:
            return []
        found = [parse for tokens in self.taggings for parse in parses(tokens)]
        if len(found) < 2:
            return found
        least = min(map(_strain, found))
        return [parse for parse in found if _strain(parse) == least]

    def results(self, heading: Heading) -> tuple[Result, ...]:
        if not self.parses:
            raise UnclearError(self._what_is_missing())
        readings = {read_clauses(parse, self.words, heading, self.labels) for parse in self.parses}
        if len(readings) > 1 or len(self.parses) > MOST_PARSES:
            raise UnclearError(
                gettext(
                    "This can be read in more than one way. Give full names, and one match to a "
                    "line."
                )
            )
        results = readings.pop()
        if self._note_may_say_more(is_rated=results[0].rated):
            raise UnclearError(
                gettext(
                    "Does the note change this result, or give another? If not, put it in quotes."
                )
            )
        return results

    def _note_may_say_more(self, *, is_rated: bool) -> bool:
        """As it does in "note: a walkover", and in "note: close, Cy beat Di"."""
        parts = [
            Sentence(self.line, self.line, part, Words(part, self.words.roster, self.words.setting))
            for part in re.split("[,;] ?", self.labels.unquoted_note)
            if part
        ]
        changes = (Tag.CORRECTION, Tag.SECOND_THOUGHT, *([Tag.UNRATED] if is_rated else []))
        return any(part.has(*changes) for part in parts) or any(part.parses for part in parts[1:])

    @cached_property
    def kind(self) -> Kind:
        """UNDERSTOOD says only that it has the shape of a result."""
        if self.parses:
            return Kind.UNDERSTOOD
        if self.has(Tag.CORRECTION) and self._is_a_request():
            return Kind.FOR_OFFICER
        if self._is_signature() or _HEADER_ROW.fullmatch(self.tags):
            return Kind.NOT_A_RESULT
        every = list(map(tags_of, self.taggings))
        # In "Will Ann beat Bob" the first word is no player, though the club has a Will.
        likely = [tags for tags in every[1:] if not _NAMES_COLLIDE.search(tags)]
        mentions = any(map(self._mentions_a_result, (every[0], *likely)))
        return Kind.ASKED if mentions else Kind.NOT_A_RESULT

    def _is_a_request(self) -> bool:
        """The small print under a mail says "if this reached you by mistake, delete it"."""
        return self.has(Tag.KNOWN, Tag.SCORE, Tag.ME) or not (
            len(self.words.keys) > 12 or "if" in self.words.keys
        )

    def _is_signature(self) -> bool:
        if self.has(Tag.PHONE) and not (_HAS_VERB.search(self.tags) or self.has(Tag.SCORE)):
            return True
        return any(_SIGNATURE.fullmatch(tags_of(way)) for way in self.taggings)

    def _mentions_a_result(self, tags: str) -> bool:
        if Tag.SCORE in tags:
            return True
        if _HAS_VERB.search(tags):
            hedged = _HEDGED_STRANGER if self.words.setting.new_players else _HEDGED
            return bool(_HAS_VERB.search(hedged.sub("", tags)))
        if Tag.HEDGE in tags or Tag.QUERY in tags:
            return False
        if _MEETING.search(tags):
            return True
        words = [word for token in self.tokens for word in token.text.split()]
        cases = "".join("a" if word.islower() else "A" for word in words)
        if not (_ONLY_WORDS.fullmatch(tags) and _UNKNOWN_VERB.fullmatch(cases)):
            return False
        return Tag.KNOWN in (tags[0], tags[-1]) or words[cases.index("a")].endswith("ed")

    def _what_is_missing(self) -> str:
        core = _DETAIL.sub("", self.tags).strip(Tag.COMMA + Tag.DASH)
        example = gettext('Write it as "Ann beat Bob 7-3".')
        if _NO_OPPONENT.fullmatch(core) and (_HAS_VERB.search(core) or len(core) < 2):
            who = gettext("Who was the opponent?") if core else gettext("Who played?")
            return f"{who} {example}"
        if _NO_WINNER.fullmatch(core):
            return gettext("Who won?") + f" {example}"
        if self.has(Tag.HEDGE, Tag.QUERY):
            return (
                gettext("Is this a result to record? If so, give it a line of its own.")
                + f" {example}"
            )
        hint = " Put an unusual name in double quotes." * self.words.setting.new_players
        if len(self.tokens) > LONGEST_CLAUSE:
            hint = " " + gettext("One result can have %(most)s words and marks.") % {
                "most": LONGEST_CLAUSE
            }
        doubt = gettext("This seems to be about a result, but not all of it is understood.")
        return f"{doubt} {example}{hint}"


def _strain(parse: tuple[Clause, ...]) -> tuple[int, ...]:
    strangers = sum(token.tag == Tag.WORD for clause in parse for token in clause.tokens)
    return not parse[0].sides[0], strangers, unevenness(parse)
