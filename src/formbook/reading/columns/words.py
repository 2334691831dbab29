"""A header as plain English words, from the commoner languages of Europe."""

import re
import unicodedata
from functools import lru_cache

from formbook.reading.vocabulary import keys_by_phrase, phrases

_ENGLISH = keys_by_phrase("english")
_FILLERS = set(phrases("headers", "fillers"))
# What may be run together, as in "hometeam", "scorea" and "Heimmannschaft".
_PARTS = {word for pair in _ENGLISH.items() for word in pair if len(word) > 2 and "-" not in word}
_PARTS |= set(phrases("headers", "parts"))
_COMPOUND = re.compile("({0})({0})({0})?".format("|".join(sorted(_PARTS, key=len, reverse=True))))
_INITIAL = re.compile("([hlvw])((?:team|player|name|score|goals|pts|points)(?:id|name)?)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_ASIDE = re.compile(r"['’]s\b|\bà\b|\b[lL]['’]|(?i:full[ _-]?time|/neutral)")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# In brackets, these say whose column it is. Anything else there is a remark.
_SAID_IN_BRACKETS = {"a", "b", "home", "away", "white", "black", "red", "blue", "winner", "loser"}
_LONGEST_HEADER = 100


def squashed(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return "".join(_as_written(header))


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
    letters = unicodedata.normalize("NFKD", _ASIDE.sub("", unicodedata.normalize("NFC", text)))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [
        english
        for word in _as_written(plain.replace("ß", "ss"))
        for part in _unjoined(word)
        for english in _ENGLISH.get(part, part).split("-")
        if english not in _FILLERS
    ]


def _unjoined(word: str) -> list[str]:
    if found := _INITIAL.fullmatch(word):
        return [found[1], *_unjoined(found[2])]
    # Ida is a player, and no "id A".
    found = (
        None if word in _PARTS or word in _ENGLISH or word == "ida" else _COMPOUND.fullmatch(word)
    )
    return [part for part in found.groups() if part] if found else [word]
