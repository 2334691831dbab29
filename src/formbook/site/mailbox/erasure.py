"""Taking people's words and names out of stored mail."""

import re
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from formbook.site.clubs.models import Player, name_keys
from formbook.site.mailbox.models import Letter, Notice, Recipient

_WORDED = ("address", "name", "message_id", "subject", "text", "attachments", "lines", "reason")
_WORD = re.compile(r"[^\W\d_]+")
_GONE = "[erased]"


def blank(letters: QuerySet[Letter]) -> None:
    """Their identities stay, so that a second delivery still counts for nothing."""
    Notice.objects.filter(letter__in=letters).delete()
    letters.update(state=Letter.State.DONE, player=None, questions=[], **dict.fromkeys(_WORDED, ""))


def worded() -> QuerySet[Letter]:
    return Letter.objects.exclude(**dict.fromkeys(_WORDED, ""))


def erase_mail(player: int, names: Sequence[str], address: str) -> None:
    """Called under the ledger's lock, before the player's own row is blanked.

    Their own letters go. Other people's may hold results still to be recorded, so there only the
    address goes, and each word of the names, since people write "Ann" for Ann Lee.
    """
    notices = Notice.objects.filter(player=player)
    own = Letter.objects.filter(player=player)
    addresses = {
        address,
        *notices.values_list("recipient__address", flat=True),
        *own.values_list("address", flat=True),
    } - {""}
    blank(Letter.objects.filter(Q(player=player) | Q(address__in=addresses)))
    notices.delete()
    # One of a family keeps the address, and with it any wish to get no mail.
    shared = Player.objects.filter(email__in=addresses).exclude(pk=player).values("email")
    Recipient.objects.filter(address__in=addresses).exclude(address__in=shared).delete()

    scrub = _Scrubber(names, addresses)
    for letter in worded().iterator():
        before = {field: getattr(letter, field) for field in (*_WORDED, "questions")}
        after: dict[str, object] = {field: scrub(before[field]) for field in _WORDED}
        after["questions"] = [list(map(scrub, pair)) for pair in letter.questions]
        if after != before:
            Letter.objects.filter(pk=letter.pk).update(**after)


class _Scrubber:
    def __init__(self, names: Sequence[str], addresses: set[str]) -> None:
        # Whole names too, for those that have digits and for scripts that have no spaces.
        wholes = [
            re.escape(text) if not text.isascii() else rf"(?<!\w){re.escape(text)}(?!\w)"
            for text in sorted({*addresses, *names} - {""}, key=len, reverse=True)
        ]
        self._whole = re.compile("|".join(wholes) or "(?!)", re.IGNORECASE)
        # An initial names nobody.
        words = [word for name in names for word in _WORD.findall(name) if len(word) > 1]
        self._keys = set(name_keys(words))

    def __call__(self, text: str) -> str:
        text = self._whole.sub(_GONE, text)
        words = list(set(_WORD.findall(text)))
        keys = name_keys(words) if words else []
        theirs = {word for word, key in zip(words, keys, strict=True) if key in self._keys}
        return _WORD.sub(lambda word: _GONE if word[0] in theirs else word[0], text)
