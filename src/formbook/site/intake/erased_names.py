"""Recognising an erased player in a file or a paste that still names them.

Their name is gone, so they are known by their matches, however those reached the site.
"""

from collections import defaultdict
from datetime import timedelta

import numpy as np
import polars as pl
from django.db.models import Q

from formbook.site.clubs.models import Club, Game
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.fingerprints import lineage_of_players
from formbook.site.intake.naming import Choices, provisional_ids
from formbook.site.intake.players import PlayerIndex
from formbook.site.ledger.models import Action, Revision
from formbook.site.ledger.queries import as_frame
from formbook.site.ledger.results import seats_of

# A pasted or reported match may be dated a little after it was played.
_SLACK = timedelta(days=2)


def erased_names(
    batch: NameBatch, game: Game, club: Club, player_index: PlayerIndex, choices: Choices
) -> dict[str, int]:
    """Map the names that stand for erased players to their ids, leaving those in `choices`.

    Over the batch's dates, such a name has most of that player's matches, and few besides.
    """
    directory = player_index.directory
    if not directory.erased or batch.seats.is_empty() or batch.names.is_empty():
        return {}
    lineage, first_unknown = lineage_of_players(), len(directory)
    erased = {lineage.get(each, each): directory.successor(each) for each in directory.erased}
    family, player = pl.col("player").replace(lineage), pl.col("player")
    stored = _stored_seats(batch.seats["date"], game, club).with_columns(family)
    theirs = _masked(stored, player.is_in(list(erased)))
    if theirs.is_empty():
        return {}
    given = batch.seated(provisional_ids(batch.names, player_index, club, choices))
    unknown = _masked(given.with_columns(family), player >= first_unknown)
    counts = dict(theirs.group_by("player").agg(pl.col("match").n_unique()).rows())

    # One player may have several spellings in a file, each with some of their matches.
    spellings: dict[int, list[str]] = defaultdict(list)
    claimed: dict[int, set[int]] = defaultdict(set)
    taken = set(choices)
    for was, now, matches in _likenesses(theirs, unknown, player_index.at(None)).iter_rows():
        name = batch.names[now - first_unknown]
        if name not in taken and claimed[was].isdisjoint(matches):
            taken.add(name)
            claimed[was].update(matches)
            spellings[was].append(name)
    return {
        name: erased[was]
        for was, names in spellings.items()
        if 2 * len(claimed[was]) > counts[was]
        for name in names
    }


def _stored_seats(dates: pl.Series, game: Game, club: Club) -> pl.DataFrame:
    """Return the seats in every version of the club's matches around these dates."""
    wanted = Q(action=Action.IMPORTED_UNDATED) if dates.has_nulls() else Q(pk__in=[])
    if known := dates.drop_nulls().unique().to_list():
        wanted |= Q(date__range=(min(known) - _SLACK, max(known) + _SLACK))
    revisions = Revision.objects.filter(game=game, club=club)
    rows = as_frame(revisions.filter(wanted) if known or dates.has_nulls() else revisions)
    facts = rows.select(
        "match",
        version="number",
        date=pl.when(pl.col("action") != Action.IMPORTED_UNDATED.value).then("date"),
        length=pl.when(~pl.col("length_assumed")).then("length"),
    )
    if rows.is_empty():
        return facts.with_columns(player=pl.lit(0, pl.Int64), place=pl.lit(0, pl.Int64))
    sizes, players, places, _ = seats_of(rows)
    return facts[np.repeat(np.arange(len(rows)), sizes)].with_columns(
        player=players.astype(np.int64), place=places.astype(np.int64)
    )


def _masked(seats: pl.DataFrame, is_masked: pl.Expr) -> pl.DataFrame:
    """Return the masked players' seats, each with a `shape` of its match that hides them."""
    seat = pl.struct(pl.when(is_masked).then(0).otherwise("player").alias("who"), "place")
    # A sum takes no account of the order in which the sides were listed.
    shape = (seat.hash() // 2**16).sum().over("version" if "version" in seats else "match")
    masked = seats.with_columns(shape=shape).filter(is_masked)
    return masked.select("match", "player", "place", "shape", "date", "length")


def _likenesses(
    theirs: pl.DataFrame, unknown: pl.DataFrame, has_played: np.ndarray
) -> pl.DataFrame:
    """Pair erased players with unknown ones by the stored matches they share, best first."""
    gaps = pl.DataFrame({"gap": range(-_SLACK.days, _SLACK.days + 1)})
    around = theirs.join(gaps, how="cross").with_columns(
        pl.col("date") + pl.duration(days="gap"), last=pl.col("date").max().over("player")
    )
    shared = (
        around.join(unknown, on=["shape", "place", "date"], nulls_equal=True)
        .filter((pl.col("length") == pl.col("length_right")).fill_null(True))
        .group_by("player", "player_right", "last")
        .agg(
            matches=pl.col("match").unique(),
            rows=pl.col("match_right").n_unique(),
            on_the_day=pl.col("match").filter(pl.col("gap") == 0).n_unique(),
        )
        # One match on a nearby day is as likely to be a newcomer's.
        .filter((pl.col("on_the_day") > 0) | (pl.col("matches").list.len() > 1))
    )
    # A grown file may have later matches of theirs, which the site never had.
    is_earlier = (pl.col("date") <= pl.col("last") + _SLACK).fill_null(True)
    totals = (
        shared.join(unknown.select("date", player_right="player"), on="player_right")
        .group_by("player", "player_right")
        .agg(earlier=is_earlier.sum(), in_all=pl.len())
    )
    # A misspelling of their name may have been erased with them.
    is_real = pl.lit(pl.Series(has_played)).gather(pl.col("player"))
    return (
        shared.join(totals, on=["player", "player_right"])
        .filter(2 * pl.col("rows") >= pl.col("earlier"))
        .sort(
            pl.col("matches").list.len(),
            "on_the_day",
            is_real,
            "in_all",
            "player",
            "player_right",
            descending=[True, True, True, False, False, False],
        )
        .select("player", "player_right", "matches")
    )
