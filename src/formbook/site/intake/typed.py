"""Typed results, read with what the site knows of a club and its players."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import numpy as np

from formbook.sentences import Setting, Verdict, read_typed
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.newcomers import Who
from formbook.site.intake.players import PlayerIndex
from formbook.site.ledger.results import Result
from formbook.site.standings.lists import lengths_played


@dataclass(frozen=True)
class Line:
    verdict: Verdict
    # One for each of the verdict's results.
    results: tuple[Result[Who], ...]


def read_lines(
    text: str,
    player_index: PlayerIndex,
    game: Game,
    club: Club,
    sender: int | None = None,
    may_add: bool = False,
    *,
    today: date | None = None,
    clubs: Collection[str] = (),
    for_officer: bool = False,
) -> list[Line]:
    """Read a text that was written on `today`, and that may mention these `clubs`.

    An officer's results count at once, so for them another club's player stays a name to ask about.
    """
    today = today or club.today()
    setting = Setting(
        today=today,
        sender=sender,
        usual_length=club.length_for(game),
        lengths=lengths_played(player_index.standings(game), club) if game.has_lengths else (),
        has_lengths=game.has_lengths,
        has_draws=game.has_draws,
        has_teams=game.has_teams,
        has_fields=game.has_fields,
        members=frozenset(np.flatnonzero(player_index.at(club.pk)).tolist()),
        new_players=may_add,
        visitors_by_name=for_officer,
        clubs=clubs,
    )
    return [
        Line(
            verdict,
            tuple(
                Result(
                    each.date or today,
                    each.sides,
                    each.places,
                    each.length,
                    each.rated,
                    home=each.home,
                    context=each.context,
                    note=each.note,
                    score=each.score if game.has_scores else (),
                    length_assumed=each.length_assumed,
                )
                for each in verdict.results
            ),
        )
        for verdict in read_typed(text, player_index.roster, setting)
    ]
