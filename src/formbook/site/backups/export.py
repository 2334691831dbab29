"""Each game's matches and opening ratings as CSV, from which `formbook rate` gets its table."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath
from typing import Self

import numpy as np
import polars as pl
from django.utils import timezone

from formbook.matches import Matches, constant
from formbook.names import Names
from formbook.reading.rows.players import number_players
from formbook.site.clubs.models import Club, Game, Opening, Player
from formbook.site.ledger.models import Revision
from formbook.site.ledger.queries import as_frame, counts_now
from formbook.site.ledger.results import seats_of
from formbook.site.ledger.scores import BETWEEN_POINTS, totals
from formbook.spreadsheet import for_excel

_COMMANDS = "commands.txt"
_OPENING = {
    "player": pl.Int32,
    "rating": pl.Float64,
    "deviation": pl.Float64,
    "experience": pl.Int64,
    "volatility": pl.Float64,
}
# A file's name has room for 255 bytes, and a letter may take four.
_LONGEST_STEM = 50


@dataclass(frozen=True)
class Export:
    game: Game
    # Those that count, in playing order.
    matches: pl.DataFrame
    openings: pl.DataFrame
    # Each player's `id`, and the name that the files call them by.
    players: pl.DataFrame
    # The day on which the table stands.
    day: date

    @classmethod
    def of(cls, game: Game) -> Self:
        counted = (
            as_frame(Revision.objects.filter(game=game))
            .filter(counts_now())
            .sort("date", "position")
        )
        opened = Opening.objects.filter(game=game).order_by("player").values_list(*_OPENING)
        openings = pl.DataFrame(list(opened), _OPENING, orient="row").rename({"player": "id"})
        sizes, seats, places, leads = seats_of(counted)
        players = _labelled(np.union1d(seats, openings["id"].to_numpy()))
        clubs = dict(Club.objects.values_list("pk", "name"))
        facts = counted.select(
            "date",
            *["length"] * (game.has_lengths or (counted["length"] != 1).any()),
            pl.col("club").replace_strict(clubs, return_dtype=pl.String),
            "advantage",
            *_given(counted.select(*totals(), "context")),
        )
        matches = Matches(
            Names(players["player"]),
            np.concatenate([[0], sizes.cumsum()]).astype(np.int64),
            players["id"].to_numpy().searchsorted(seats),
            places,
            leads,
            constant(1, len(seats), float),
            facts,
        )
        return cls(
            game,
            _with_ids(matches.to_frame(), counted),
            players.join(openings, "id", maintain_order="left"),
            players,
            max([timezone.localdate(), *counted.filter("rated")["date"].tail(1)]),
        )

    @property
    def has_rated_matches(self) -> bool:
        return self.matches["rated"].any()

    @property
    def matches_file(self) -> str:
        return f"{self._stem}-matches.csv"

    @property
    def opening_file(self) -> str:
        return f"{self._stem}-opening.csv"

    @property
    def _stem(self) -> str:
        slug = self.game.slug
        return slug if len(slug) <= _LONGEST_STEM else f"{slug[:_LONGEST_STEM]}-{self.game.pk}"

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield self.matches_file, for_excel(self.matches)
        if len(self.openings):
            yield self.opening_file, for_excel(self.openings)

    def command(self, folder: PurePath) -> str:
        """Return a command that sets every parameter, since defaults may change."""
        if not self.has_rated_matches:
            return f"# {self.game.slug} has no rated match yet."
        system = self.game.system
        words = ["formbook", "rate", str(folder / self.matches_file), "--system", system.name]
        for name in system.parameters():
            words += ["--set", f"{name}={getattr(system, name)}"]
        if len(self.openings):
            words += ["--opening", str(folder / self.opening_file)]
        return shlex.join([*words, "--as-of", str(self.day)])


def export_files(exports: list[Export]) -> Iterator[tuple[str, bytes]]:
    for export in exports:
        yield from export.files()
    yield _COMMANDS, "".join(f"{export.command(PurePath())}\n" for export in exports).encode()


def export_every_game() -> list[Export]:
    return [Export.of(game) for game in Game.objects.order_by("pk")]


def _labelled(ids: np.ndarray) -> pl.DataFrame:
    """A name gets its id if the reader would take it for another player's, or for an empty seat."""
    player_index = pl.DataFrame(
        list(Player.objects.values_list("pk", "name")),
        {"id": pl.Int32, "player": pl.String},
        orient="row",
    )
    players = player_index.filter(pl.col("id").is_in(ids.tolist())).sort("id")
    with_ids = players.select(pl.format("{} (#{})", "player", "id").str.strip_chars()).to_series()
    # A real name may look like someone's with an id, so those are read beside them.
    (plain, marked), _, _ = number_players([players["player"], with_ids], exact=False)
    unclear = pl.Series(plain).is_duplicated() | pl.Series((plain < 0) | np.isin(plain, marked))
    return players.with_columns(player=with_ids.zip_with(unclear, players["player"]))


def _with_ids(rows: pl.DataFrame, counted: pl.DataFrame) -> pl.DataFrame:
    """Add the site's id for each match, whether it is rated, and any sets and note."""
    matches = counted[rows["match"] - 1] if "match" in rows else counted
    score = pl.col("score")
    # The columns of totals hold any score that is one pair.
    sets = pl.when(score.str.count_matches(BETWEEN_POINTS) > 1).then(score)
    more = matches.select(sets=sets.str.replace_all(BETWEEN_POINTS, "-"), note="note")
    return pl.DataFrame(
        [matches["match"], *rows.drop("match", strict=False), matches["rated"], *_given(more)]
    )


def _given(columns: pl.DataFrame) -> list[pl.Series]:
    """The columns that hold anything, with null for blank."""
    columns = columns.with_columns(pl.col(pl.String).replace("", None))
    return [column for column in columns if column.null_count() < len(column)]
