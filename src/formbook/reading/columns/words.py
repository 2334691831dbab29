"""A header as plain English words, from the world's commoner languages."""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse

from formbook.reading.vocabulary import keys_by_phrase, phrases

_LETTERS = str.maketrans({"ß": "ss", "ı": "i", "ł": "l", "Ł": "L", "ø": "o", "đ": "d", "Đ": "D"})


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).translate(_LETTERS)
    return unicodedata.normalize("NFC", "".join(filterfalse(unicodedata.combining, letters)))


_ENGLISH = {_unaccented(word): english for word, english in keys_by_phrase("english").items()}
# These are sought anywhere: phrases, and words in the scripts from Thai on, which need no spaces.
_PHRASES = sorted((word for word in _ENGLISH if " " in word or word >= "\u0e00"), key=len)
_PHRASE = re.compile("|".join(reversed(_PHRASES)), re.IGNORECASE)
_FILLERS = set(phrases("headers", "fillers"))
# What may be run together, as in "hometeam", "scorea" and "Heimmannschaft".
_PARTS = {word for pair in _ENGLISH.items() for word in pair if len(word) > 2 and "-" not in word}
_PARTS |= set(phrases("headers", "parts"))
_INITIAL = re.compile("([hlvw])((?:team|player|name|score|goals|pts|points)(?:id|name)?)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_ASIDE = re.compile(r"['’]s\b|\bà\b|\b[lL]['’]|(?i:full[ _-]?time|/neutral|/tie$)")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# In brackets, these say whose column it is. Anything else there is a remark.
_SAID_IN_BRACKETS = {"a", "b", "home", "away", "white", "black", "red", "blue", "winner", "loser"}
_LONGEST_HEADER = 100


def squashed(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return "".join(_as_written(header.removesuffix("/tie")))


def stem(word: str) -> str:
    """Without an ending that may change with the noun, as in "domowa" and "domowe"."""
    return word[:4]


def _as_written(header: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(unicodedata.normalize("NFKC", header))]


@lru_cache(maxsize=4096)
def words_of(header: str) -> tuple[str, ...]:
    """In lower case, translated, and without the words that say nothing."""
    if len(header) > _LONGEST_HEADER:
        return ()
    bare = _BRACKETS.sub(" ", header)
    words = _translated(bare if bare.strip() else header)
    if len(words) == 1 and bare.strip():
        for aside in map(_translated, _BRACKETS.findall(header)):
            if set(aside) <= _SAID_IN_BRACKETS and words[0] not in _SAID_IN_BRACKETS:
                words += aside
    return tuple(words)


def _translated(text: str) -> list[str]:
    plain = _unaccented(_ASIDE.sub("", unicodedata.normalize("NFC", text))).replace("_", " ")
    plain = _PHRASE.sub(lambda found: f" {_ENGLISH.get(found[0].lower(), found[0])} ", plain)
    return [
        english
        for word in _as_written(plain)
        for part in _unjoined(word)
        for english in _ENGLISH.get(part, part).split("-")
        if english not in _FILLERS
    ]


def _unjoined(word: str) -> list[str]:
    if found := _INITIAL.fullmatch(word):
        return [found[1], *_unjoined(found[2])]
    # Ida is a player, and no "id A".
    return [word] if word in _ENGLISH or word == "ida" else _parts(word, 3) or [word]


def _parts(word: str, most: int) -> list[str]:
    if word in _PARTS:
        return [word]
    for end in range(len(word) - 1, 0, -1) if most > 1 else ():
        if word[:end] in _PARTS and (rest := _parts(word[end:], most - 1)):
            return [word[:end], *rest]
    return []
