"""Matches as people read them: with names, and with each player's rating before and after."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from django.utils.translation import get_language, gettext, gettext_noop, ngettext, pgettext

from formbook.site.ledger.results import DETAILS, Result
from formbook.site.ledger.scores import Score, score_in_words
from formbook.site.standings.directory import Directory
from formbook.site.standings.log import date_of
from formbook.site.standings.standings import Standings
from formbook.systems.explanation import Explanation

_MATCHES_REMEMBERED = 5000
# For each outcome: what is said of a player alone, and of one in a team.
_SUMMARIES = {
    "win": (
        gettext_noop("Beat %(opponent)s"),
        gettext_noop("Beat %(opponent)s, with %(partners)s"),
    ),
    "draw": (
        gettext_noop("Drew with %(opponent)s"),
        gettext_noop("Drew with %(opponent)s, with %(partners)s"),
    ),
    "loss": (
        gettext_noop("Lost to %(opponent)s"),
        gettext_noop("Lost to %(opponent)s, with %(partners)s"),
    ),
    "field": (
        gettext_noop("Placed %(place)s of %(sides)s"),
        gettext_noop("Placed %(place)s of %(sides)s, with %(partners)s"),
    ),
}


@dataclass(frozen=True)
class Seat:
    id: int
    name: str
    # None where the match moves no rating.
    before: float | None = None
    after: float | None = None
    expected: float | None = None
    experience: int | None = None

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before


@dataclass(frozen=True)
class Side:
    place: int
    players: list[Seat]

    @property
    def name(self) -> str:
        return " & ".join(player.name for player in self.players)


@dataclass(frozen=True)
class NamedMatch:
    id: int
    club: int
    date: date
    length: int
    rated: bool
    sides: list[Side]
    # As in a `Result`.
    home: int | None = None
    score: Score = ()
    context: str = ""
    note: str = ""

    @property
    def ranked(self) -> list[Side]:
        return sorted(self.sides, key=lambda side: side.place)

    @property
    def drawn(self) -> bool:
        return all(side.place == 1 for side in self.sides)

    @property
    def seats(self) -> list[Seat]:
        return [seat for side in self.sides for seat in side.players]

    @property
    def home_side(self) -> Side | None:
        return None if self.home is None else self.sides[self.home]

    @property
    def score_line(self) -> str:
        """The score in words, with the winner's points first."""
        return self.score_for(self.ranked[0])

    @property
    def totals(self) -> list[float]:
        """Each side's points over all sets, in the order of `ranked`."""
        by_side = list(map(sum, zip(*self.score, strict=True)))
        return [by_side[self.sides.index(side)] for side in self.ranked]

    def score_for(self, first: Side) -> str:
        """Spell the score with one side's points first, unless the match is a field."""
        if not self.score:
            return ""
        sides = (
            self.ranked
            if len(self.sides) > 2
            else sorted(self.sides, key=lambda side: side is not first)
        )
        order = [self.sides.index(side) for side in sides]
        return score_in_words(tuple(tuple(points[side] for side in order) for points in self.score))

    @property
    def headline(self) -> str:
        first, second, *_ = self.ranked
        # In many languages the verb agrees with the number of players before it.
        if len(self.sides) == 2:
            names, count = {"first": first.name, "second": second.name}, len(first.players)
            if self.drawn:
                return (
                    ngettext(
                        "%(first)s drew with %(second)s", "%(first)s drew with %(second)s", count
                    )
                    % names
                )
            return ngettext("%(first)s beat %(second)s", "%(first)s beat %(second)s", count) % names
        best = [side for side in self.sides if side.place == 1]
        word = pgettext("between names", "and")
        winners = f" {word} ".join(side.name for side in best)
        facts = {"winners": winners, "sides": len(self.sides)}
        if self.drawn:
            return gettext("%(winners)s tied in a field of %(sides)s") % facts
        count = sum(len(side.players) for side in best)
        return (
            ngettext(
                "%(winners)s won a field of %(sides)s",
                "%(winners)s won a field of %(sides)s",
                count,
            )
            % facts
        )


class PlayerMatch:
    """A match from one player's point of view."""

    def __init__(self, match: NamedMatch, player: int) -> None:
        self.match = match
        self.side, self.seat = next(
            (side, seat) for side in match.sides for seat in side.players if seat.id == player
        )

    @property
    def outcome(self) -> str:
        return "draw" if self.match.drawn else "win" if self.side.place == 1 else "loss"

    @property
    def score_line(self) -> str:
        return self.match.score_for(self.side)

    def summary(self, translate: Callable[[str], str] = gettext) -> str:
        sides, own = self.match.sides, self.side
        partners = " & ".join(seat.name for seat in own.players if seat is not self.seat)
        alone, in_a_team = _SUMMARIES["field" if len(sides) > 2 else self.outcome]
        opponent = sides[sides[0] is own].name
        facts = {
            "opponent": opponent,
            "partners": partners,
            "place": own.place,
            "sides": len(sides),
        }
        return translate(in_a_team if partners else alone) % facts


def rated_match(standings: Standings, index: int) -> NamedMatch:
    """Return the match at a position in the log."""
    built = standings.built_matches
    # An erased player's name is in the reader's language.
    key = index, bool(standings.directory.erased) and get_language()
    if (match := built.get(key)) is None:
        if len(built) >= _MATCHES_REMEMBERED:
            built.clear()
        match = built[key] = _rated_match(standings, index)
    return match


def _rated_match(standings: Standings, index: int) -> NamedMatch:
    matches, seats = standings.log.matches, standings.log.seats
    start, length = int(matches["start"][index]), int(matches["length"][index])
    rows = slice(start, start + int(matches["size"][index]))
    players = [
        Seat(
            player,
            standings.directory.name(player),
            before[0],
            after[0],
            after[2],
            int(before[2]) + length,
        )
        for player, before, after in zip(
            *(seats[name][rows].tolist() for name in ("player", "before", "after")), strict=True
        )
    ]
    bounds = [seat for seat, lead in enumerate(seats["lead"][rows].tolist()) if lead]
    sides = [
        Side(int(seats["place"][start + first]), players[first:end])
        for first, end in pairwise([*bounds, len(players)])
    ]
    return NamedMatch(
        int(matches["id"][index]),
        int(matches["club"][index]),
        date_of(matches["day"][index]),
        length,
        True,
        sides,
        0 if matches["advantage"][index] else None,
        **standings.log.details.of(int(matches["details"][index])),
    )


def without_ratings(
    directory: Directory, match: int, club: int, result: Result[int | str]
) -> NamedMatch:
    """Name the players of a match that is unrated, waiting, void or not yet recorded."""

    def seat(who: int | str) -> Seat:
        return Seat(0, who) if isinstance(who, str) else Seat(who, directory.name(who))

    sides = [
        Side(place, list(map(seat, side)))
        for side, place in zip(result.sides, result.places, strict=True)
    ]
    details = {name: getattr(result, name) for name in DETAILS}
    return NamedMatch(
        match, club, result.date, result.length, result.rated, sides, result.home, **details
    )


def find_match(standings: Standings, match: int, club: int, result: Result) -> NamedMatch:
    index = standings.log.index_of(match)
    return (
        without_ratings(standings.directory, match, club, result)
        if index is None
        else rated_match(standings, index)
    )


def explanations(standings: Standings, match: NamedMatch) -> list[tuple[Seat, Explanation]]:
    """Return the arithmetic of each player's change, or nothing if no rating moved."""
    index = standings.log.index_of(match.id)
    if index is None:
        return []
    return list(zip(match.seats, standings.log.explain(index), strict=True))
