"""What there is to celebrate about a night."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from formbook.engine.loop import WINS
from formbook.matches import Array
from formbook.site.clubs.models import Club
from formbook.site.standings.log import NO_SEAT, Log
from formbook.site.standings.night import Mover, Night
from formbook.site.standings.ranks import leaders_after
from formbook.site.standings.standings import Standings
from formbook.site.standings.tables import outcomes

# Nearly everyone's last win is this near, and the rest are sought one player at a time.
_STEPS_TOGETHER = 20


@dataclass(frozen=True)
class Highlights:
    """The names of those who did something new. A club's first night has only a leader."""

    new_leader: str | None
    # They had never won a rated match of this game, at any club.
    first_wins: list[str]
    # They had never played at this club.
    newcomers: list[str]


def highlights(standings: Standings, club: Club, night: Night) -> Highlights:
    if not night.movers:
        return Highlights(None, [], [])
    log = standings.log
    start, end = log.count_before(night.date), log.count_until(night.date)
    leader = new_leader(standings, club, night.date)
    if night.previous is None:
        return Highlights(leader, [], [])
    cut, first_seats = log.first_seat(start), standings.first_seats(club.pk)
    movers = [mover for mover in night.movers if mover.id not in standings.directory.erased]
    # An opening rating stands for matches that the log doesn't have.
    winners = [each for each in movers if each.wins and each.id not in standings.openings.ratings]
    return Highlights(
        leader,
        [mover.name for mover in _without_a_win(log, winners, cut, log.first_seat(end))],
        [mover.name for mover in movers if first_seats[mover.id] >= cut],
    )


def new_leader(standings: Standings, club: Club, day: date) -> str | None:
    """Return the name of whoever came to lead the club's table alone on a day."""
    old, new = (
        leaders_after(standings, club, matches, day)
        for matches in (standings.log.count_before(day), standings.log.count_until(day))
    )
    return standings.directory.name(new[0]) if len(new) == 1 and new != old else None


def _without_a_win(log: Log, movers: list[Mover], cut: int, end: int) -> list[Mover]:
    """Return those who won nothing before seat `cut`. Each has a seat between that and `end`."""
    previous, players = log.seats["previous"], log.seats["player"]
    seats: Array = cut + np.flatnonzero(previous[cut:end] < cut)
    seats = seats[np.isin(players[seats], [mover.id for mover in movers])]
    winless: set[int] = set()
    for _ in range(_STEPS_TOGETHER):
        is_first = previous[seats] == NO_SEAT
        winless.update(players[seats[is_first]].tolist())
        seats = previous[seats[~is_first]]
        seats = seats[outcomes(log, seats) != WINS]
        if not len(seats):
            break
    for player in players[seats].tolist():
        own = log.seats_of(player)
        if WINS not in outcomes(log, own[own < cut]):
            winless.add(player)
    return [mover for mover in movers if mover.id in winless]
