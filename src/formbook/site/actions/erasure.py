"""Forgetting a player who asks. Their matches stay, without a name, so that no rating moves."""

import re
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from formbook.sentences.spelling import without_accents
from formbook.site.actions.rights import living, own_club
from formbook.site.clubs.models import Alias, Player, Upload, name_keys
from formbook.site.clubs.roles import Actor
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.ledger import queries
from formbook.site.ledger.models import LONGEST_REASON, Change, Edit, Job, Revision
from formbook.site.ledger.writer import Writer
from formbook.site.mailbox.erasure import GONE, Scrubber, erase_mail
from formbook.site.sqlite_file import checkpoint

# Their other edits hold figures only, which an undo may yet need.
_TABLES_WITH_NAMES = (Player._meta.label_lower, Alias._meta.label_lower)


def erase(actor: Actor, player: int) -> Change:
    with locked_with_players() as (counter, everyone):
        club = own_club(actor, [player], everyone)
        living(player)
        directory = everyone.directory
        ids = [
            player,
            *(old for old in directory.merged_into if directory.successor(old) == player),
        ]
        clubs = everyone.clubs_of(player)
        ids += _leftovers(_on_record(ids)[0], clubs, everyone)
        names, addresses = _on_record(ids)
        erase_mail(ids, names, addresses, clubs)
        _clear_reasons(ids, names, addresses, clubs)
        Edit.objects.filter(player__in=ids, table__in=_TABLES_WITH_NAMES).delete()
        Alias.objects.filter(player__in=ids).delete()
        # There is no telling whom a file names without reading it.
        Upload.objects.all().delete()
        Player.objects.filter(pk__in=ids).update(
            name=f"Former player {player}", key="", email="", email_club=None, erased=True
        )
        writer = Writer(counter, actor, club, job=Job.ERASE, player_id=player)
        writer.count_edit()
        # SQLite blanks what is deleted, but its log has the pages as they were.
        transaction.on_commit(checkpoint, robust=True)
        return writer.change


def _leftovers(names: Sequence[str], clubs: set[int], everyone: PlayerIndex) -> list[int]:
    """Records of their name that only void matches at their clubs, or an undone split, made."""
    waiting = queries.waiting_players()
    found = [
        each
        for each in Player.objects.filter(key__in=name_keys(names)).values_list("pk", flat=True)
        if not (everyone.has_played(each) or each in waiting)
        and not queries.naming(each).exclude(club__in=clubs).exists()
    ]
    # Or a file's rows could be taken for the leftover's.
    Player.objects.filter(pk__in=found).update(split_from=None)
    return found


def _on_record(ids: Sequence[int]) -> tuple[list[str], list[str]]:
    """Every name and address that they have had."""
    rows: list[Any] = [
        *Player.objects.filter(pk__in=ids).values("name", "email"),
        *Alias.objects.filter(player__in=ids).values("name"),
        *(edit.before or {} for edit in Edit.objects.filter(player__in=ids)),
        *(edit.after or {} for edit in Edit.objects.filter(player__in=ids)),
    ]
    names, addresses = ({row.get(field) for row in rows} for field in ("name", "email"))
    # People type them without their accents too, and the site knows who is meant.
    names |= {without_accents(name) for name in names if name}
    return sorted(filter(None, names)), sorted(filter(None, addresses))


def _clear_reasons(
    ids: Sequence[int], names: Sequence[str], addresses: Sequence[str], clubs: set[int]
) -> None:
    """Those that name them, and those about them or their matches, which may use a nickname."""
    about = Q(player__in=ids) | Q(other__in=ids) | Q(sender__in=ids)
    for player in ids:
        theirs = Revision.objects.filter(match__in=queries.naming(player).values("match"))
        about |= Q(pk__in=theirs.values("change"))
    with_reasons = Change.objects.exclude(reason="")
    with_reasons.filter(about).update(reason=GONE)
    spellings = (r"\s+".join(map(re.escape, word.split())) for word in (*names, *addresses))
    mention = re.compile(rf"(?<!\w)({'|'.join(spellings)})(?!\w)", re.I)
    scrub = Scrubber(names, addresses, clubs)
    for reason, club in set(with_reasons.exclude(reason=GONE).values_list("reason", "club")):
        left = GONE if mention.search(reason) else scrub(reason, club)[:LONGEST_REASON]
        if left != reason:
            Change.objects.filter(reason=reason, club=club).update(reason=left)
