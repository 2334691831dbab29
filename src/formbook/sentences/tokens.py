"""A sentence as tagged words. "Will" may be a player or a verb, so there can be several ways."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from formbook.sentences.days import DATE
from formbook.sentences.model import Setting
from formbook.sentences.roster import Roster
from formbook.sentences.spelling import ATOM, WORD_END, folded
from formbook.sentences.words import ALSO_NAMES, REACH, VOCABULARY, Tag

MOST_TAGGINGS = 64

COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_COUNT = rf"(?:\d{{1,6}}|{'|'.join(COUNTS)})"
POINTS = r"(?:1/2|\d{1,3}(?:\.5)?)"
_NO_MORE = r"(?! ?[-:] ?\d)"
# Or "Division 1 Group 2" would be a score.
_LABEL = "(?:round|board|table|week|division|group|season|session|heat|court|page|leg)"
# The first that fits is taken.
_FIGURES = {
    # It begins with a country, an area or a 0, or is grouped as in America, and has eight digits.
    Tag.PHONE: r"(?=\+\d|\(\d{3,5}\)|0\d(?:\d| \d\d \d\d )|\d{3}[-.]\d{3}[-.]\d{4})"
    r"[+(]?\d(?:[-(). ]{0,2}\d){7,14}",
    Tag.SCORE: rf"(?:by )?(?!0\d){POINTS}(?: ?- ?|:| : | to ){POINTS}"
    r"(?![:/.]\d| ?[ap]\.?m\b|[- ](?:point|pt))(?: ?\(\d\d?\))?",
    Tag.DATE: DATE,
    Tag.FILLER: r"(?:at |@ ?)?\d\d?(?:[:.]\d\d)? ?[ap]\.?m|at \d\d?[:.][0-5][05]|0\d:\d\d"
    rf"|{_LABEL} #?\d\d?{_NO_MORE}|(?:match|game) #?\d\d?(?=:\D)|season \d{{2,4}}[-/]\d{{2,4}}"
    r"|[:;]-?[()dp](?= |$)",
    Tag.LENGTH: rf"{_COUNT}[- ]?(?:pointers?|points?|pts?|ptr|p)"
    rf"|(?:(?:first|race|played|up) to|(?:match )?length:?|to) {_COUNT}{_NO_MORE}(?: points| pts)?",
    Tag.MENTION: r"(?:won|lost|wins|loses) \d+ points|\+\d{1,3}",
    Tag.REPEAT: rf"[x*] ?\d{{1,6}}|\d{{1,6}} ?x|{_COUNT} times",
    Tag.PLACE: r"\d\d?(?:st|nd|rd|th)(?: place)?",
    # A count of something else must not be taken for a length.
    Tag.OTHER: rf"(?:in|of|from) \d{{1,3}}(?![-: ]*(?:\d|p))"
    rf"|{_COUNT} (?:games|matches|of|in|all)|#\d+",
    Tag.NUMBER: r"(?:0|[1-9]\d{0,2})(?:\.5)?",
    # Quotes make a name of anything but a whole result.
    Tag.WORD: r'"(?![^"]{1,60} (?:beats?|lost|loses|won|def|d|vs?)\.? |[^"]{1,60}\d-\d)[^"]{1,60}"'
    r"|(?:player|team) \d{1,6}(?![-:]\d)",
}
_FIGURE = re.compile(
    "|".join(f"(?P<{tag.name}>(?:{pattern}){WORD_END})" for tag, pattern in _FIGURES.items()),
    re.IGNORECASE | re.ASCII,
)
_BEFORE_A_CLUB = {"at", "@", "in", "for", "club", "("}
_LONGEST_CLUB = 8


class Token(NamedTuple):
    tag: Tag
    text: str
    # A name as it is looked up, a club's name, or the words in lower case.
    key: str
    # The atoms that it covers.
    start: int
    end: int


Tokens = tuple[Token, ...]


def tags_of(tokens: Tokens) -> str:
    return "".join([token.tag for token in tokens])


class Words:
    """One sentence, in plain spelling and with single spaces."""

    def __init__(self, text: str, roster: Roster, setting: Setting) -> None:
        self.text, self.roster, self.setting = text, roster, setting
        self.atoms = list(ATOM.finditer(text))
        self.keys = [folded(atom[0]) for atom in self.atoms]
        self._listed = [self._listed_at(index) for index in range(len(self.atoms))]
        self._choices: dict[int, list[Token]] = {}

    def between(self, start: int, end: int) -> str:
        return self.text[self.atoms[start].start() : self.atoms[end - 1].end()]

    def taggings(self) -> list[Tokens]:
        """Each way to tag the sentence, and one more than `MOST_TAGGINGS` if there are too many."""
        return list(islice(self._paths(), MOST_TAGGINGS + 1))

    def _paths(self) -> Iterator[Tokens]:
        unfinished: list[list[Token]] = [[]]
        while unfinished:
            path = unfinished.pop()
            while (index := path[-1].end if path else 0) < len(self.atoms):
                if index not in self._choices:
                    self._choices[index] = self._choices_at(index)
                first, *others = self._choices[index]
                unfinished += [[*path, other] for other in others]
                path.append(first)
            yield tuple(path)

    def _token(self, tag: Tag, start: int, end: int, key: str | None = None) -> Token:
        key = key or " ".join(self.keys[start:end])
        return Token(tag, self.between(start, end), key, start, end)

    def _listed_at(self, index: int) -> Token | None:
        """The club, figure or phrase of the vocabulary that begins here."""
        if self.setting.clubs and (club := self._club_at(index)):
            return club
        if figure := _FIGURE.match(self.text, self.atoms[index].start()):
            end = index + 1
            while end < len(self.atoms) and self.atoms[end].start() < figure.end():
                end += 1
            return Token(Tag[str(figure.lastgroup)], figure[0], figure[0].lower(), index, end)
        reach = REACH.get(self.keys[index].partition(" ")[0], 0)
        for end in range(min(index + reach, len(self.keys)), index, -1):
            if tag := VOCABULARY.get(" ".join(self.keys[index:end])):
                return self._token(tag, index, end)
        return None

    def _club_at(self, index: int) -> Token | None:
        clubs = self.setting.clubs_by_key
        start = index + (self.keys[index] in _BEFORE_A_CLUB)
        if start == index and index:
            return None
        start += self.keys[start : start + 1] in ([":"], ["the"])
        for end in range(min(start + _LONGEST_CLUB, len(self.keys)), start, -1):
            key = " ".join(self.keys[start:end])
            # Without "at", a club's name must stand alone or before a colon.
            set_apart = start > index or self.keys[end : end + 1] in ([], [":"])
            if self.keys[index] == "(":
                set_apart = self.keys[end : end + 1] == [")"]
            if set_apart and (club := clubs.get(key) or clubs.get(key.removesuffix(" club"))):
                return self._token(Tag.CLUB, index, end, club)
        return None

    def _choices_at(self, index: int) -> list[Token]:
        listed, names = self._listed[index], self._names_at(index)
        if listed is None:
            return names or [self._token(Tag.WORD, index, index + 1)]
        if listed.tag == Tag.WORD and names:
            return names
        if listed.tag in (Tag.FILLER, Tag.OTHER) and self._is_surname(index):
            return names or [self._token(Tag.WORD, index, index + 1)]
        if listed.tag == Tag.HEDGE and listed.text.islower() and not self.text.islower():
            # In "Ann will beat Bob" the writer shows that names get a capital.
            names = [name for name in names if name.end > listed.end]
        if not names and self.setting.new_players and self._may_be_new_name(index):
            names = [self._token(Tag.WORD, index, index + 1)]
        if listed.tag == Tag.DATE and self._may_be_number(listed):
            names.append(self._token(Tag.NUMBER, index, index + 1))
        return [listed, *names]

    def _may_be_number(self, date: Token) -> bool:
        """As the 7 is in "Ann 7 May 3", and may be in "Ann beat Bob 7 March 5"."""
        after = date.start + 1
        if after == date.end or not re.fullmatch("[1-9]?[0-9]", self.keys[date.start]):
            return False
        other = self._listed[after]
        return bool(other and other.tag == Tag.DATE and other.end > date.end)

    def _names_at(self, index: int) -> list[Token]:
        """The longest known name, and any shorter one that a listed word follows."""
        names: list[Token] = []
        last = min(index + self.roster.reach(self.keys[index]), len(self.keys))
        for end in range(last, index, -1):
            if names and not self._listed[end]:
                continue
            key = " ".join(self.keys[index:end])
            if self.roster.find(key, self.setting.members):
                names.append(self._token(Tag.KNOWN, index, end, key))
        return names

    def _is_surname(self, index: int) -> bool:
        """As in "Ann beat Bob Close", where leaving the word out would name someone else."""
        word = self.atoms[index][0]
        return (
            index > 0
            and word.istitle()
            and self._listed[index - 1] is None
            and self.text[self.atoms[index - 1].end()] == " "
            and not self.text.istitle()
        )

    def _may_be_new_name(self, index: int) -> bool:
        word, listed = self.atoms[index][0], self._listed[index]
        if word.istitle() and self.keys[index] in ALSO_NAMES:
            # "I" and "Beat" are names far too seldom to begin one.
            return self.keys[index] not in ("i", "beat") or (
                index > 0 and self._listed[index - 1] is None and not self.text.istitle()
            )
        # In "April 7 Bob 3" the first word is not a month.
        return bool(listed and listed.tag == Tag.DATE and word.lower() in ("april", "june"))
