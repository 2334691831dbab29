"""A file's matches, checked against the site's limits and spelled as the ledger spells them."""

from datetime import date, timedelta

import numpy as np
import polars as pl
from django.utils import timezone

from formbook.engine.draws import drawn
from formbook.matches import Matches
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.claims import EARLIEST_DATE, LONGEST_LENGTH, MOST_PLAYERS
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.models import Action
from formbook.site.ledger.results import BETWEEN_MEMBERS, BETWEEN_SIDES


def shapes_of(matches: Matches) -> pl.DataFrame:
    """For each match, which of a game's features it uses."""
    sides = matches.side_counts
    return pl.DataFrame(
        {
            "has_draws": drawn(matches),
            "has_teams": matches.sizes > sides,
            "has_fields": sides > 2,
        }
    )


def check_rows(matches: Matches, game: Game) -> None:
    if "club" in matches.facts and (clubs := matches.facts["club"].drop_nulls().n_unique()) > 1:
        raise RefusalError(
            f"These results are from {clubs} clubs. Import each club's apart, or leave that "
            "column out to put them all under one. Pass --column club= for that."
        )
    if matches.has_partial_play:
        raise RefusalError(
            "The site keeps no partial play, so that column must be left out. "
            "Pass --column partial-play= for that."
        )
    shapes = shapes_of(matches)
    faults = [
        (
            shapes[feature].to_numpy(),
            f"there are no {feature.removeprefix('has_')} in {game} on this site. "
            "The admin can allow them.",
        )
        for feature in shapes.columns
        if not getattr(game, feature)
    ]
    faults.append(
        (matches.sizes > MOST_PLAYERS, f"the site takes at most {MOST_PLAYERS} players in a match.")
    )
    faults.append(
        (matches.fact("length") > LONGEST_LENGTH, f"the site takes lengths up to {LONGEST_LENGTH}.")
    )
    if "date" in matches.facts:
        # The club's time zone may not be set yet, and somewhere it is already tomorrow.
        latest = (timezone.now() + timedelta(hours=14)).date()
        dates = matches.facts["date"]
        faults.append(((dates > latest).fill_null(False).to_numpy(), "its date is in the future."))
        faults.append(
            (
                (dates < EARLIEST_DATE).fill_null(False).to_numpy(),
                f"its date is before {EARLIEST_DATE.year}.",
            )
        )
    for rows, cause in faults:
        if rows.any():
            raise RefusalError(
                f"Line {matches.facts['line'][int(rows.argmax())]}: {cause} Nothing was imported."
            )


def spelled_rows(matches: Matches, ids: pl.Series, game: Game, club: Club) -> pl.DataFrame:
    """The matches as the ledger spells them: as `Result.in_order` would, for all at once."""
    advantage = pl.Series(np.array(matches.fact("advantage")))
    seats = matches.seats().select(
        "match", "side", "place", player=ids.cast(pl.String).gather(matches.players)
    )
    if len(seats) > matches.leads.sum():
        seats = seats.group_by("match", "side", maintain_order=True).agg(
            pl.col("place").first(), pl.col("player").str.join(BETWEEN_MEMBERS)
        )
    at_home = advantage.gather(seats["match"] - 1)
    spelled = (
        seats.sort("match", pl.when(at_home).then(0).otherwise("place"), maintain_order=True)
        .group_by("match", maintain_order=True)
        .agg("player", pl.col("place").cast(pl.String))
        .select(
            sides=pl.col("player").list.join(BETWEEN_SIDES),
            places=pl.col("place").list.join(BETWEEN_SIDES),
        )
    )
    dates = matches.facts.get_column(
        "date", default=pl.Series([None] * len(matches), dtype=pl.Date)
    )
    return spelled.with_columns(
        line=matches.facts["line"],
        date=dates.fill_null(day_for_undated(matches, club)),
        action=pl.when(dates.is_null())
        .then(pl.lit(Action.IMPORTED_UNDATED.value))
        .otherwise(pl.lit(Action.IMPORTED.value)),
        length=matches.facts["length"].cast(pl.Int32)
        if "length" in matches.facts
        else pl.lit(club.length_for(game), pl.Int32),
        length_given="length" in matches.facts,
        rated=True,
        advantage=advantage,
    )


def day_for_undated(matches: Matches, club: Club) -> date:
    return matches.span[0] if matches.span else club.today()


def has_a_player_twice(matches: Matches, ids: pl.Series) -> pl.Series:
    """For each match. It happens where two of the file's names are one player."""
    twice = np.zeros(len(matches), bool)
    if ids.n_unique() < len(ids):
        match = np.repeat(np.arange(len(matches)), matches.sizes)
        seats = pl.DataFrame({"match": match, "player": ids.gather(matches.players)})
        twice[match[seats.is_duplicated().to_numpy()]] = True
    return pl.Series(twice)
