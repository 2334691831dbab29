"""The lengths of a file's matches, which its scores may tell or contradict."""

import numpy as np
import polars as pl

from formbook.matches import Array, Matches
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.import_report import MOST_LISTED
from formbook.site.ledger.results import TELLING_SCORES
from formbook.site.standings.lists import lengths_played
from formbook.site.standings.standings import Standings
from formbook.wording import listing


def lengths_of(
    matches: Matches, game: Game, club: Club, standings: Standings
) -> tuple[Array, list[str]]:
    """Return each match's length, and what an officer should be told of them.

    Where the file gives none, it is the longest of the club's that the score allows.
    """
    low, high = _low_and_high_scores(matches) * game.has_lengths
    if "length" in matches.facts:
        lengths = matches.fact("length")
        lines = [f"line {line}" for line in matches.facts["line"].filter(lengths <= low)]
        note = "The loser's score reaches the length: {}. Check both."
        return lengths, [note.format(listing(lines, MOST_LISTED))] if lines else []
    usual = club.length_for(game)
    known = np.array([0, *sorted(lengths_played(standings, club))])
    longest = known[known.searchsorted(high, "right") - 1]
    is_told = np.isin(high, TELLING_SCORES)
    lengths = np.where(is_told, np.where(longest > low, longest, high), usual).astype(int)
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
