"""Forgetting a player who asks. Their matches stay, without a name, so that no rating moves."""

import re
from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Q

from formbook.site.clubs.models import Alias, Player, Upload
from formbook.site.clubs.roles import Actor
from formbook.site.jobs.rights import living, own_club
from formbook.site.ledger import queries
from formbook.site.ledger.models import Change, Edit, Job, Revision
from formbook.site.ledger.writer import Writer
from formbook.site.mailbox.erasure import erase_mail
from formbook.site.reporting.report import locked_with_players

_BLANK = "[erased]"


def erase(actor: Actor, player: int) -> Change:
    with locked_with_players() as (counter, everyone):
        club = own_club(actor, [player], everyone)
        living(player)
        directory = everyone.directory
        ids = [
            player,
            *(old for old in directory.merged_into if directory.successor(old) == player),
        ]
        names, addresses = _on_record(ids)
        for record in ids:
            for address in addresses or [""]:
                erase_mail(record, names, address)
        _clear_reasons(ids, [*names, *addresses])
        Edit.objects.filter(player__in=ids).delete()
        Alias.objects.filter(player__in=ids).delete()
        # There is no telling whom a file names without reading it.
        Upload.objects.all().delete()
        Player.objects.filter(pk__in=ids).update(
            name=f"Former player {player}", key="", email="", email_club=None, erased=True
        )
        writer = Writer(counter, actor, club, job=Job.ERASE, player_id=player)
        writer.count_edit()
        transaction.on_commit(_empty_write_ahead_log)
        return writer.change


def _on_record(ids: Sequence[int]) -> tuple[list[str], list[str]]:
    """Every name and address that they have had."""
    rows: list[Any] = [
        *Player.objects.filter(pk__in=ids).values("name", "email"),
        *Alias.objects.filter(player__in=ids).values("name"),
        *(edit.before or {} for edit in Edit.objects.filter(player__in=ids)),
        *(edit.after or {} for edit in Edit.objects.filter(player__in=ids)),
    ]
    names, addresses = ({row.get(field) for row in rows} for field in ("name", "email"))
    return sorted(filter(None, names)), sorted(filter(None, addresses))


def _clear_reasons(ids: Sequence[int], words: Sequence[str]) -> None:
    """Those that name them, and those about them or their matches, which may use a nickname."""
    about = Q(player__in=ids) | Q(other__in=ids) | Q(sender__in=ids)
    for player in ids:
        theirs = Revision.objects.filter(match__in=queries.naming(player).values("match"))
        about |= Q(pk__in=theirs.values("change"))
    with_reasons = Change.objects.exclude(reason="")
    with_reasons.filter(about).update(reason=_BLANK)
    spellings = (r"\s+".join(map(re.escape, word.split())) for word in words)
    mention = re.compile(rf"(?<!\w)({'|'.join(spellings)})(?!\w)", re.I)
    for change, reason in list(with_reasons.values_list("pk", "reason")):
        if mention.search(reason):
            Change.objects.filter(pk=change).update(reason=_BLANK)


def _empty_write_ahead_log() -> None:
    """SQLite blanks what is deleted, but its log has the pages as they were."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
