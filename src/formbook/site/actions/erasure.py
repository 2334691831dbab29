"""Forgetting a player who asks. Their matches stay, without a name, so that no rating moves."""

from collections.abc import Collection, Sequence
from typing import Any

import polars as pl
from django.db import transaction

from formbook.name_matching import near_twins, simplified
from formbook.site.actions.erased_text import mistaken_merges, scrub_ledger
from formbook.site.actions.rights import active_player, own_club
from formbook.site.clubs.models import Alias, Player, RememberedAnswers, Upload, name_keys
from formbook.site.clubs.roles import Actor
from formbook.site.clubs.scrubbing import Scrubber
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.ledger import queries
from formbook.site.ledger.models import Action, Change, Edit, Job, Revision
from formbook.site.ledger.writer import Writer
from formbook.site.mailbox.erasure import erase_mail
from formbook.site.sqlite_file import checkpoint

# A player's other edits hold figures only, which an undo may yet need.
_TABLES_WITH_NAMES = (Player._meta.label_lower, Alias._meta.label_lower)


def erase(actor: Actor, player: int) -> Change:
    with locked_with_players() as (counter, player_index):
        club = own_club(actor, [player], player_index)
        active_player(player)
        ids = _with_merged([player], player_index)
        # A match that is void or waiting ties them to its club too.
        clubs = player_index.clubs_of(player) | set(
            queries.with_player(player).values_list("club", flat=True)
        )
        unused = _unused_records(player_index) - set(ids)
        ids += _with_merged(_misspellings(_on_record(ids)[0], unused, clubs), player_index)
        names, addresses = _on_record(ids)
        # These may have quite another name, which is left alone wherever else it stands.
        ids += _with_merged(_replaced_records(ids, unused - set(ids)), player_index)

        erase_mail(ids, names, addresses, clubs)
        scrub_ledger(ids, Scrubber(names, addresses, clubs))
        _delete_edits(ids, names, addresses)
        Alias.objects.filter(player__in=ids).delete()
        # There is no telling whom a file names without reading it.
        Upload.objects.all().delete()
        # A log's owner, a code or a header may be their name, in any spelling.
        RememberedAnswers.objects.all().delete()
        Player.objects.filter(pk__in=ids).update(
            name=f"Former player {player}", key="", email="", email_club=None, erased=True
        )
        # Otherwise a file's rows could be taken for a record that has no matches.
        Player.objects.filter(pk__in=unused.intersection(ids)).update(split_from=None)
        writer = Writer(counter, actor, club, job=Job.ERASE, player_id=player)
        writer.count_edit()
        # SQLite blanks what is deleted, but its log has the pages as they were.
        transaction.on_commit(checkpoint, robust=True)
        return writer.change


def _with_merged(players: Collection[int], player_index: PlayerIndex) -> list[int]:
    directory = player_index.directory
    return [
        *players,
        *(old for old in directory.merged_into if directory.successor(old) in players),
    ]


def _unused_records(player_index: PlayerIndex) -> set[int]:
    """Return the records with no match that counts or waits. The log still shows their names."""
    named = (player_index.directory.keys != "") & ~pl.Series(player_index.at(None))
    return set(named.arg_true()) - queries.waiting_players()


def _misspellings(names: Sequence[str], unused: set[int], clubs: set[int]) -> list[int]:
    """The unused records that have a name like theirs, and were made at their clubs."""
    records = Player.objects.in_bulk(unused)
    spellings = pl.Series([record.name for record in records.values()], dtype=pl.String)
    alike = near_twins(simplified(spellings), simplified(pl.Series(names)))["name"].unique()
    keys = name_keys(names)
    same = {record.pk for record in records.values() if record.key in keys}
    return [
        record
        for record in same.union(pl.Series(list(records), dtype=pl.Int64).gather(alike))
        if not queries.with_player(record).exclude(club__in=clubs).exists()
    ]


def _replaced_records(ids: Sequence[int], unused: set[int]) -> list[int]:
    """The records that stood for them in a match until it was put right, and are now in none."""
    theirs = set(Player.objects.filter(split_from__in=ids).values_list("pk", flat=True))
    for player in ids:
        changed = queries.with_player(player).filter(action__in=(Action.CORRECTED, Action.PUT_BACK))
        for version in Revision.objects.filter(match__in=changed.values("match")):
            if not set(ids).intersection(seated := version.result.players):
                theirs.update(seated)
    return [each for each in theirs & unused if not queries.with_player(each).current().exists()]


def _on_record(ids: Sequence[int]) -> tuple[list[str], list[str]]:
    """Every name and address that they have had."""
    edits = Edit.objects.filter(player__in=ids).exclude(change__in=mistaken_merges())
    rows: list[Any] = [
        *Player.objects.filter(pk__in=ids).values("name", "email"),
        *Alias.objects.filter(player__in=ids).values("name"),
        *(values or {} for edit in edits for values in (edit.before, edit.after)),
    ]
    names, addresses = ({row.get(field) for row in rows} for field in ("name", "email"))
    return sorted(filter(None, names)), sorted(filter(None, addresses))


def _delete_edits(ids: Sequence[int], names: Sequence[str], addresses: Sequence[str]) -> None:
    """Delete the player's edits, and any that gave their name or address to another player."""
    edits = Edit.objects.filter(table__in=_TABLES_WITH_NAMES)
    edits.filter(player__in=ids).delete()
    keys = name_keys(names)
    for side in ("before", "after"):
        # A player who has that name or address now is someone else, whose log stays whole.
        for field, values in (("key", keys), ("email", addresses)):
            for value in values:
                holders = Player.objects.filter(**{field: value}).values("pk")
                lent = edits.filter(**{f"{side}__{field}": value}).exclude(player__in=holders)
                lent.exclude(player__aliases__key=value).delete()
