"""A message's own words, without what it quotes. Quotes are known by shape, in any language."""

import re

# What the site's own mail puts before its figures. A mail program would fold ">" away.
MARGIN = "│"
# Each postscript is given this one spelling, which the reader of sentences passes over.
POSTSCRIPT = "PS "

# Some programs quote with a bar, which a table's row has more of.
_QUOTED = re.compile(r"\s*(>|\|[^|]*$)")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_CLOCK = re.compile(r"\b\d{1,2}[:.h]\d\d\b")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\d/\d\d?/\d\d")
_WROTE = re.compile(r"\b(wrote|writes|schrieb|écrit|escribió|scritto|schreef|skrev|escreveu)\b")
_OPENS_ATTRIBUTION = re.compile(r"(On|Am|Le|El|Il|Op|Den|Em)\b")
# "From: ", "*Von:* ", "De : " and "发件人：".
_FIELD = re.compile(r"[\s*]*[^\W\d][^\d:：]{0,24}[:：]")
_ANOTHER_MESSAGE = re.compile(
    r"(?i)(original|forwarded|reply|ursprüngliche|weitergeleitete|oorspronkelijk|ursprungligt)"
    r" ?(message|e?-?mail|nachricht|bericht|meddelande)|(message|mensaje|messaggio|mensagem)"
    r" (d.origine|originale?|transféré|reenviado|inoltrato)|原始邮件|исходное сообщение"
)
# Samsung's plain text runs the headers on from its mark.
_FORWARD = re.compile(r"(?i)\s*(begin forwarded message:|-{2,}+ ?original message ?-{2,}+ ?from:)")
# Zoho and many phones put their attribution between dashes, and GroupWise between arrows.
_FRAMED = re.compile(r"(?P<dashes>-{2,}+[^-].*--)|>>> [^>].* >>>")
_POSTSCRIPT = re.compile(r"(?i)\s*p\.? ?(p\.? ?)*s\b[.:,]*\s*")
_SIGNATURE = "-- "
# In plain text, Outlook and Gmail put a link's target after its words.
_LINK_TARGET = re.compile(r"<(https?|mailto|tel):[^\s<>]*>")
# The last line of everything that the site sends, which a link scanner may have encoded.
_OUR_LAST_LINE = re.compile(r"(/|%2F|_)mail\1stop\1", re.IGNORECASE)
_LONGEST_ATTRIBUTION = 300


def own_words(text: str) -> str:
    lines = text.split("\n")
    own: list[str] = []
    in_signature = False
    for line in _unquoted(lines):
        postscript = _POSTSCRIPT.match(line)
        in_signature = line == _SIGNATURE or (in_signature and not postscript)
        if not in_signature:
            own.append((POSTSCRIPT + line[postscript.end() :] if postscript else line).rstrip())
    return _LINK_TARGET.sub("", "\n".join(own)).strip()


def _unquoted(lines: list[str]) -> list[str]:
    kept: list[str] = []
    number = 0
    while number < len(lines):
        line = lines[number]
        size = _framed(lines, number) or (0 if _QUOTED.match(line) else _attribution(lines, number))
        if size and _is_marked_quote(lines, number + size):
            number += size
        elif size or _FORWARD.match(line) or _is_header_block(lines[number : number + 6]):
            return kept + _below_our_mail(lines[number + max(size, 1) :])
        else:
            kept.append("" if _QUOTED.match(line) or line.lstrip().startswith(MARGIN) else line)
            number += 1
    return kept


def _framed(lines: list[str], start: int) -> int:
    """Return how many lines "---- On … wrote ----" takes, if it starts here."""
    if not lines[start].lstrip().startswith(("--", ">>> ")):
        return 0
    for size in (1, 2, 3):
        text = " ".join(map(str.strip, lines[start : start + size]))
        if len(text) <= _LONGEST_ATTRIBUTION and (frame := _FRAMED.fullmatch(text)):
            # People also put dashes round their own headings.
            signs = (_ADDRESS, _WROTE, _ANOTHER_MESSAGE)
            return size if not frame["dashes"] or any(each.search(text) for each in signs) else 0
        # Only a line that has begun with words can have been wrapped.
        if not text.strip("- ") or (not _YEAR.search(text) and not _ADDRESS.search(text)):
            break
    return 0


def _attribution(lines: list[str], start: int) -> int:
    """Return how many lines "On … wrote:" takes, if it starts here."""
    first = lines[start].strip()
    # "On Tuesday I beat Bob" may stand just above one, so a wrapped one must begin with its date.
    may_wrap = _YEAR.search(first) and (_CLOCK.search(first) or _ADDRESS.search(first))
    for size in (1, 2, 3) if may_wrap else (1,):
        last = lines[start + size - 1].strip() if start + size <= len(lines) else ""
        if not last or (size > 1 and (_YEAR.search(last) or _OPENS_ATTRIBUTION.match(last))):
            break
        text = " ".join(lines[start : start + size]).strip()
        if len(text) <= _LONGEST_ATTRIBUTION and text.endswith((":", "：")):
            is_timed = _CLOCK.search(text) and _is_marked_quote(lines, start + size)
            return size if _ADDRESS.search(text) or _WROTE.search(text) or is_timed else 0
        if _OPENS_ATTRIBUTION.match(text) and _YEAR.search(text) and text.endswith(" wrote"):
            return size
    return 0


def _is_marked_quote(lines: list[str], start: int) -> bool:
    following = next((line for line in lines[start : start + 4] if line.strip()), "")
    return bool(_QUOTED.match(following))


def _is_header_block(lines: list[str]) -> bool:
    """Whether these are Outlook's labelled lines: who, when, to whom and what about."""
    if not _FIELD.match(lines[0]):
        return False
    fields = [line for line in lines if line.strip()][:3]
    if len(fields) < 3 or not all(map(_FIELD.match, fields)):
        return False
    who, *others = fields
    # A result with a label, just above the block, has the block's first line as its second.
    is_timed = [bool(_YEAR.search(line) and _CLOCK.search(line)) for line in others]
    # A signature may have labels and an address too, but it has no date.
    is_addressed = _ADDRESS.search(who) and any(map(_YEAR.search, lines))
    return bool(is_addressed) or (is_timed[0] and not _YEAR.search(who))


def _below_our_mail(lines: list[str]) -> list[str]:
    """Return what follows an unmarked quote. Only one of the site's own mail has a clear end."""
    body = next((number for number, line in enumerate(lines) if not _FIELD.match(line)), len(lines))
    for number in range(body, len(lines)):
        if _attribution(lines, number) or _is_header_block(lines[number : number + 6]):
            break
        if _OUR_LAST_LINE.search(lines[number]) and not _QUOTED.match(lines[number]):
            below = lines[number + 1 :]
            return [] if any(map(_OUR_LAST_LINE.search, below)) else _unquoted(below)
    return []
