"""Taking a player's names out of text that other people wrote."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from unicodedata import normalize

from anyascii import anyascii
from rapidfuzz.distance import OSA

# It stands where text was erased, and belongs to no language.
ERASED = "███"

_WORD = re.compile(r"[^\W\d_]+")
_WITHIN_A_NAME = re.compile(r"[\s.,'’_-]{1,3}")
_MOST_WORDS_IN_A_NAME = 8
_FEWEST_LETTERS_FOR_A_SLIP = 8


class Scrubber:
    """Replaces a player's names and addresses, whatever their case, accents and punctuation.

    At their own clubs people write "Ann" for Ann Lee. At any other, that is another Ann.
    """

    def __init__(
        self, names: Sequence[str], addresses: Collection[str], clubs: Collection[int]
    ) -> None:
        self._addresses, self._as_spelled = _any_of(addresses), _any_of(names)
        self._letters = cache(_letters)
        self._wholes = {_letters(name) for name in names if not re.search(r"\d", name)}
        words = (word for name in names for word in (*name.split(), *_WORD.findall(name)))
        # An initial names nobody.
        self._parts = {_letters(word) for word in words if len("".join(_WORD.findall(word))) > 1}
        self._initials = {name[0] for name in self._wholes | self._parts if name}
        self._clubs = {*clubs, None}

    def __call__(self, text: str, club: int | None) -> str:
        return self._without(text, self._may_be_theirs if club in self._clubs else self._is_whole)

    def has_whole_name(self, text: str) -> bool:
        return self._without(text, self._is_whole) != text

    def _is_whole(self, letters: str) -> bool:
        return letters in self._wholes

    def _may_be_theirs(self, letters: str) -> bool:
        """Whether these letters are a word of a name, a whole name, or a long one with a slip."""
        slips = int(len(letters) >= _FEWEST_LETTERS_FOR_A_SLIP)
        return letters in self._parts or any(
            OSA.distance(letters, whole, score_cutoff=slips) <= slips for whole in self._wholes
        )

    def _without(self, text: str, is_name: Callable[[str], bool]) -> str:
        composed = normalize("NFC", text)
        left = self._addresses.sub(ERASED, composed)
        for start, end in reversed(list(self._spans(left, is_name))):
            left = left[:start] + ERASED + left[end:]
        # This finds the names that have digits, and those in scripts that have no spaces.
        left = self._as_spelled.sub(ERASED, left)
        return text if left == composed else left

    def _spans(self, text: str, is_name: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
        """Each longest run of words whose letters are a name, as "O Sullivan" has "osullivan"."""
        words, done = list(_WORD.finditer(text)), 0
        for index, first in enumerate(words):
            if first.start() < done or self._letters(first[0])[:1] not in self._initials:
                continue
            run = [first]
            for word in words[index + 1 : index + _MOST_WORDS_IN_A_NAME]:
                if not _WITHIN_A_NAME.fullmatch(text, run[-1].end(), word.start()):
                    break
                run.append(word)
            spellings = accumulate(self._letters(word[0]) for word in run)
            if ends := [
                word.end() for word, each in zip(run, spellings, strict=True) if is_name(each)
            ]:
                done = ends[-1]
                yield first.start(), done


def _any_of(texts: Collection[str]) -> re.Pattern[str]:
    patterns = [
        re.escape(text) if _has_no_cases(text) else rf"(?<!\w){re.escape(text)}(?!\w)"
        for text in sorted(filter(None, texts), key=len, reverse=True)
    ]
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)


def _has_no_cases(text: str) -> bool:
    return text.lower() == text.upper() and not text.isascii()


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", anyascii(text).lower())
