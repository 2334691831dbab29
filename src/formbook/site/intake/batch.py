"""The names that a file, a paste or an email brings, and the matches in which they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import polars as pl

from formbook.matches import Matches
from formbook.site.clubs.models import name_keys
from formbook.site.intake.newcomers import Who
from formbook.site.ledger.results import Result

_SEATS = pl.Schema(
    {
        "match": pl.Int64,
        # A seat has either the position of its name or a known player's id.
        "name": pl.Int64,
        "player": pl.Int64,
        "place": pl.Int64,
        # These are null if the source gave none.
        "date": pl.Date,
        "length": pl.Int64,
    }
)


@dataclass(frozen=True, eq=False)
class NameBatch:
    names: pl.Series
    seats: pl.DataFrame = field(default_factory=_SEATS.to_frame)

    @classmethod
    def of_matches(cls, matches: Matches) -> Self:
        seats = matches.seats().with_columns(name=matches.players, player=None)
        columns = {name: pl.col(name) if name in seats else pl.lit(None) for name in _SEATS}
        return cls(matches.names.shown, seats.select(**columns).cast(_SEATS))

    @classmethod
    def of_results(cls, results: Sequence[Result[Who]]) -> Self:
        """Build a batch from results, with each name as it was first spelled."""
        typed = [who for result in results for who in result.players if isinstance(who, str)]
        firsts: dict[str, tuple[int, str]] = {}
        positions = {
            name: firsts.setdefault(key, (len(firsts), name))[0]
            for name, key in zip(typed, name_keys(typed), strict=True)
        }
        seats = [
            (
                match,
                *((positions[who], None) if isinstance(who, str) else (None, who)),
                place,
                result.date,
                None if result.length_assumed else result.length,
            )
            for match, result in enumerate(each.in_order() for each in results)
            for side, place in zip(result.sides, result.places, strict=True)
            for who in side
        ]
        names = pl.Series([name for _, name in firsts.values()], dtype=pl.String)
        return cls(names, pl.DataFrame(seats, _SEATS, orient="row"))

    def seated(self, ids: pl.Series) -> pl.DataFrame:
        """Return the seats with a `player` in each, given an id for each name."""
        named = pl.lit(ids.cast(pl.Int64)).gather(pl.col("name"))
        return self.seats.with_columns(pl.col("player").fill_null(named))
