"""The length of a result that gives none: its pairing's, its score's, or else the usual one."""

from dataclasses import replace

import numpy as np
import polars as pl

from formbook.lengths import TELLING_SCORES, likeliest_length
from formbook.matches import Array, Matches
from formbook.site.clubs.models import Club, Game
from formbook.site.events.lengths import with_drawn_lengths
from formbook.site.intake.import_report import MOST_LISTED
from formbook.site.intake.newcomers import Who
from formbook.site.ledger.results import Result
from formbook.site.standings.lists import lengths_played
from formbook.site.standings.standings import Standings
from formbook.wording import listing


def with_length(result: Result[Who], game: Game, club: Club, standings: Standings) -> Result[Who]:
    """Return one report as it would be recorded."""
    return with_drawn_lengths([with_scored_length(result, game, club, standings)], club, game)[0]


def with_scored_length(
    result: Result[Who], game: Game, club: Club, standings: Standings
) -> Result[Who]:
    if not (game.has_lengths and result.length_assumed and result.race_score):
        return result
    played = lengths_played(standings, club)
    return replace(result, length=_told(*result.race_score, played) or result.length)


def _told(low: float, high: float, played: set[int]) -> int | None:
    return likeliest_length(low, high, played) if low >= 0 and high in TELLING_SCORES else None


def lengths_of(
    matches: Matches, game: Game, club: Club, standings: Standings
) -> tuple[Array, list[str]]:
    """Return each match's length, and what an officer should be told of them."""
    low, high = _low_and_high_scores(matches) * game.has_lengths
    if "length" in matches.facts:
        lengths = matches.fact("length")
        lines = [f"line {line}" for line in matches.facts["line"].filter(lengths <= low)]
        note = "The loser's score reaches the length: {}. Check both."
        return lengths, [note.format(listing(lines, MOST_LISTED))] if lines else []
    usual = club.length_for(game)
    played, scores = lengths_played(standings, club), pl.DataFrame({"low": low, "high": high})
    distinct = scores.unique()
    told = pl.Series(
        [_told(lost, won, played) or usual for lost, won in distinct.rows()], dtype=pl.Int64
    )
    by_row = scores.join(distinct.with_columns(length=told), scores.columns, maintain_order="left")
    lengths = by_row["length"].to_numpy()
    if (lengths != usual).any():
        note = f"The file gives no lengths, so they follow the scores, or else are {usual}."
    else:
        note = f"The file gives no lengths, so the club's usual {usual} is taken."
    return lengths, [note] if game.has_lengths else []


def _low_and_high_scores(matches: Matches) -> Array:
    """Return two rows, with zeros where a match has sets, a level score or none."""
    facts = matches.facts
    if "score_a" not in facts:
        return np.zeros((2, len(facts)))
    low, high = np.sort(facts.select("score_a", "score_b").cast(pl.Float64).to_numpy()).T
    is_single = (low >= 0) & (low < high) & np.isfinite(high)
    if "sets" in facts:
        is_single &= ~facts["sets"].str.contains(" ").fill_null(False).to_numpy()
    return np.where(is_single, [low, high], 0)
