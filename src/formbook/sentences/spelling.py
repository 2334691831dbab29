"""Typed text in one spelling, and its words."""

import re
import unicodedata

from anyascii import anyascii

# Anything but space and ASCII punctuation, since \w leaves out the vowel signs of Indian scripts.
LETTER = r"[^\s!-/:-@\[-^`{-~]"
WORD_END = rf"(?!{LETTER}|['-]{LETTER})"
# A word or a mark. Full stops are left out, so that "J. Lee" meets "J Lee".
ATOM = re.compile(rf"{LETTER}+(?:['-]{LETTER}+)*|[^\s.]")

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’ʼ‚′", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("•◦▪‣·", "*")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\u2068\u2069\ufeff\u00ad\ufe0f", "")
    | {"—": " - ", "×": "x", "⁄": "/", "、": ",", "。": ". "}
)
_PICTURES = re.compile("[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]\u200d?")
_CONTROLS = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def plain(text: str) -> str:
    """Without smart punctuation, emoji, control codes and Unicode's variant forms."""
    if not text.isascii():
        text = re.sub(r"(?<=\d)½", ".5", text).replace("½", "0.5")
        text = _PICTURES.sub(" ", unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS))
    return _CONTROLS.sub("", text)


def folded(word: str) -> str:
    return word if word == "-" else word.casefold().replace("-", " ")


def key_of(name: str) -> str:
    """The form in which a name is looked up."""
    if name.isascii() and name.replace(" ", "").isalnum():
        return " ".join(name.lower().split())
    return " ".join(map(folded, ATOM.findall(plain(name))))


def without_accents(key: str) -> str:
    """As it would be typed on an English keyboard: "łukasz" is "lukasz"."""
    return key_of(anyascii(key))
