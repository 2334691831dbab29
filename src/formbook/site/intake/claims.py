"""A result as someone gives it, and the checks that make it fit for the ledger."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import polars as pl

from formbook.names import tidy
from formbook.site.clubs.models import LONGEST_NAME, Club, Game, name_keys
from formbook.site.intake.aliases import respell
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.ledger.results import Facts, Result
from formbook.site.ledger.writer import Writer

EARLIEST_DATE = date(1800, 1, 1)
LONGEST_LENGTH = 999
MOST_PLAYERS = 200

# A known player's id, or the name of a new one.
Who = int | str


def tidy_name(text: str, field: str = "") -> str:
    """A new name as it will be stored."""
    if any(
        unicodedata.category(letter) in ("Cc", "Cs") and not letter.isspace() for letter in text
    ):
        raise RefusalError("A name can't hold control characters.", field)
    name: str = tidy(pl.Series([text]))[0]
    if not any(letter.isalnum() for letter in name):
        raise RefusalError("A name needs a letter or a digit.", field)
    if len(name) > LONGEST_NAME:
        raise RefusalError(f"A name can have at most {LONGEST_NAME} characters.", field)
    return name


@dataclass(frozen=True)
class Claim(Facts[Who]):
    # Whether a new name is meant as a new player even if someone known has it.
    adds_namesakes: bool = True

    def keeping_advantage_of(self, earlier: Result) -> Self:
        """A correction lists the winner first, but whoever was at home still was."""
        if not earlier.advantage:
            return self
        at_home = [
            number for number, side in enumerate(self.sides) if set(side) & set(earlier.sides[0])
        ]
        # If the home side itself was replaced, it is the one that is not the old away side.
        away = [
            number for number, side in enumerate(self.sides) if set(side) & set(earlier.players)
        ]
        at_home = at_home or [number for number in range(len(self.sides)) if number not in away]
        order = sorted(range(len(self.sides)), key=lambda number: number not in at_home[:1])
        sides, places = (
            tuple(self.sides[side] for side in order),
            tuple(self.places[side] for side in order),
        )
        return replace(self, sides=sides, places=places, advantage=True)

    def check(
        self, game: Game, club: Club, everyone: PlayerIndex, already: Result | None = None
    ) -> None:
        """`already` is the result that this corrects. Its players need not be known yet."""
        self._check_shape(game)
        if self.date > club.today() and not (already and already.date == self.date):
            raise RefusalError(
                f"That date is in the future. At {club} it is {club.today()}.", "date"
            )
        if self.date < EARLIEST_DATE:
            raise RefusalError(f"A date can't be before {EARLIEST_DATE.year}.", "date")
        if not 1 <= self.length <= LONGEST_LENGTH:
            raise RefusalError(f"A length must be from 1 to {LONGEST_LENGTH}.", "length")
        for who in self.players:
            if (
                isinstance(who, int)
                and not everyone.has_played(who)
                and not (already and who in already.players)
            ):
                raise RefusalError(f"There is no player {who}.", "sides")
            if isinstance(who, str) and not self.adds_namesakes and everyone.called(who):
                raise ConflictError(
                    f"{who} has just been added by someone else. Send this again.", "sides"
                )
        ((most_named, times),) = Counter(self._identities(everyone)).most_common(1)
        if times > 1:
            name = (
                everyone.directory.name(most_named)
                if isinstance(most_named, int)
                else "The same new player"
            )
            raise RefusalError(f"{name} can't be in one match twice.", "sides")

    def _check_shape(self, game: Game) -> None:
        if len(self.sides) < 2 or not all(self.sides):
            raise RefusalError("A match needs two sides, each with a player.", "sides")
        if len(self.players) > MOST_PLAYERS:
            raise RefusalError(f"A match can have at most {MOST_PLAYERS} players.", "sides")
        for used, allowed, what in (
            (len(self.sides) > 2, game.has_fields, "matches of more than two sides"),
            (len(self.players) > len(self.sides), game.has_teams, "teams"),
            (len(self.sides) == 2 and len(set(self.places)) == 1, game.has_draws, "draws"),
        ):
            if used and not allowed:
                raise RefusalError(f"There are no {what} in {game} on this site.", "sides")

    def _identities(self, everyone: PlayerIndex) -> list[Who]:
        """A walk-in whose first result is still waiting is not added a second time."""
        return [
            who
            if isinstance(who, int)
            else everyone.unknown_called(tidy_name(who, "sides")) or name_keys([who])[0]
            for who in self.players
        ]

    def spell_newcomers(self, everyone: PlayerIndex, writer: Writer) -> None:
        """For a claim that now counts."""
        named = zip(self._identities(everyone), self.players, strict=True)
        respell(
            writer,
            everyone,
            [
                (player, tidy_name(name))
                for player, name in named
                if isinstance(player, int) and isinstance(name, str)
            ],
        )

    def as_result(self, everyone: PlayerIndex, writer: Writer) -> Result:
        return self.with_ids(everyone, writer).in_order()

    def with_ids(self, everyone: PlayerIndex, writer: Writer) -> Result:
        """Adds any new players."""
        ids = iter(
            [
                identity
                if isinstance(identity, int)
                else writer.add_players([tidy_name(str(who))])[0]
                for who, identity in zip(self.players, self._identities(everyone), strict=True)
            ]
        )
        sides = tuple(tuple(next(ids) for _ in side) for side in self.sides)
        return Result(self.date, sides, self.places, self.length, self.rated, self.advantage)
