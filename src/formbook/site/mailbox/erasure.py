"""Taking people's words and names out of stored mail."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from django.db.models import QuerySet

from formbook.site.clubs.models import Player, name_keys
from formbook.site.mailbox.models import Letter, Notice, Recipient

_WORDED = ("address", "name", "message_id", "subject", "text", "attachments", "lines", "reason")
_WORD = re.compile(r"[^\W\d_]+")
GONE = "[erased]"


def blank(letters: QuerySet[Letter]) -> None:
    """Their identities stay, so that a second delivery still counts for nothing."""
    Notice.objects.filter(letter__in=letters).delete()
    letters.update(state=Letter.State.DONE, player=None, questions=[], **dict.fromkeys(_WORDED, ""))


def worded() -> QuerySet[Letter]:
    return Letter.objects.exclude(**dict.fromkeys(_WORDED, ""))


def erase_mail(
    records: Sequence[int], names: Sequence[str], known: Sequence[str], clubs: Collection[int]
) -> None:
    """Called under the ledger's lock, before the player's own records are blanked.

    Their own letters go. Other people's may hold results still to be recorded, so there only the
    names go, and the `known` addresses.
    """
    notices = Notice.objects.filter(player__in=records)
    own = Letter.objects.filter(player__in=records)
    addresses = {
        *known,
        *notices.values_list("recipient__address", flat=True),
        *own.values_list("address", flat=True),
    } - {""}
    notices.delete()
    # One of a family keeps the address, and with it their waiting reports and any wish for no mail.
    others = Player.objects.filter(email__in=addresses).exclude(pk__in=records)
    shared = set(others.values_list("email", flat=True))
    from_there = Letter.objects.filter(address__in=addresses)
    blank(own | from_there.exclude(address__in=shared, state__in=Letter.OPEN))
    Recipient.objects.filter(address__in=addresses - shared).delete()

    scrubber = Scrubber(names, addresses - shared, clubs)
    for letter in worded().iterator():
        scrub = partial(scrubber, club=letter.club_id)
        before = {field: getattr(letter, field) for field in (*_WORDED, "questions")}
        after: dict[str, object] = {field: scrub(before[field]) for field in _WORDED}
        after["questions"] = [list(map(scrub, pair)) for pair in letter.questions]
        if after != before:
            Letter.objects.filter(pk=letter.pk).update(**after)


class Scrubber:
    """At their own clubs people write "Ann" for Ann Lee. At any other, that is another Ann."""

    def __init__(
        self, names: Sequence[str], addresses: Collection[str], clubs: Collection[int]
    ) -> None:
        # Whole names too, for those that have digits and for scripts that have no spaces.
        wholes = [
            re.escape(text) if not text.isascii() else rf"(?<!\w){re.escape(text)}(?!\w)"
            for text in sorted({*addresses, *names} - {""}, key=len, reverse=True)
        ]
        self._whole = re.compile("|".join(wholes) or "(?!)", re.IGNORECASE)
        # An initial names nobody.
        words = [word for name in names for word in _WORD.findall(name) if len(word) > 1]
        self._keys, self._clubs = set(name_keys(words)), {*clubs, None}

    def __call__(self, text: str, club: int | None) -> str:
        text = self._whole.sub(GONE, text)
        words = list(set(_WORD.findall(text))) if club in self._clubs else []
        keys = name_keys(words) if words else []
        theirs = {word for word, key in zip(words, keys, strict=True) if key in self._keys}
        return _WORD.sub(lambda word: GONE if word[0] in theirs else word[0], text)
