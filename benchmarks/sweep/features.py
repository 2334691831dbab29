"""Fixtures, matchmaking, leaderboards, events, moving in and the reader's questions.

Their own input grows with the log. A million matches go with as many fixtures, a queue of 10,000,
a league of 10,000 fixtures, and 1,000 players in teams or in an event.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

import formbook as fb
from benchmarks.sweep.files import Timing, command, time_each

_FEWEST = 10


class Inputs:
    """Files beside the log, and the players whom they name."""

    def __init__(self, file: Path) -> None:
        self.file, self.matches = file, fb.read(file)
        self.size = size = len(self.matches.players) // 2
        names = self.matches.names.shown.sort().shuffle(1)
        self.queue, self.present = names[: size // 100], names[: max(size // 1000, _FEWEST)]
        self.fixtures = self._saved("fixtures", _pairs(names, size))
        self.league = self._saved("league", _pairs(self.present, size // 100))
        table = fb.rate(self.matches, fb.Elo(start=1200, k=24)).table
        self.old_table = self._saved("old", table.select("player", pl.col("rating").round()))
        row, log = pl.int_range(pl.len()), pl.read_csv(file)
        topic = (pl.col("match") if "match" in log else row // 100) % 5
        self.votes = self._saved("votes", log.with_columns(gap=row % 7 - 3, topic=topic))
        # No header is known, so the reader has to try readings and ask.
        unknown = {name: f"Feld {'QRSTUVWXYZ'[at]}" for at, name in enumerate(log.columns)}
        self.puzzle = self._saved("puzzle", log.rename(unknown))

    def listed(self, players: pl.Series) -> Path:
        path = self.file.with_name(f"{len(players)} players.txt")
        path.write_text("\n".join(players))
        return path

    def _saved(self, name: str, frame: pl.DataFrame) -> Path:
        frame.write_csv(path := self.file.with_stem(name))
        return path


def _pairs(names: pl.Series, count: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    a = random.integers(len(names), size=count)
    b = (a + random.integers(1, len(names), count)) % len(names)
    return pl.DataFrame({"a": names.gather(a), "b": names.gather(b)})


def _after(event, results: int):
    for _ in range(results):
        event = event.record(event.pairings[0].a, event.pairings[0].b, result=1)
    return event


def _played_out(event):
    random = np.random.default_rng(0)
    while not event.finished:
        for pairing in event.pairings:
            event = event.record(pairing.a, pairing.b, result=int(random.random() < 0.5))
    return event


def _asked(file: Path) -> None:
    with suppress(fb.Ambiguous):
        fb.read(file)
        raise RuntimeError("The reader asked nothing.")


def time_feature_calls(file: Path) -> Iterator[Timing]:
    given = Inputs(file)
    matches, present, saved = given.matches, given.present.to_list(), file.with_name("saved")
    ratings, covariates = fb.rate(matches, fb.Form()), ["gap"] * matches.all_duels
    couples = [present[at : at + 2] for at in range(0, len(present), 2)]
    calls: dict[str, Callable[[], object]] = {
        "rate, Form": lambda: fb.rate(matches, fb.Form()).table,
        "forecast": lambda: ratings.forecast(given.fixtures),
        "outlook": lambda: ratings.outlook(given.league),
        "balance, two teams": lambda: fb.balance(ratings, present),
        "balance, fives": lambda: fb.balance(ratings, present, teams=len(present) // 5),
        "balance, with rules": lambda: fb.balance(
            ratings, present, len(present) // 5, together=couples[::10], apart=couples[5::10]
        ),
        "pair_up": lambda: fb.pair_up(ratings, given.queue.to_list()),
        "save and load": lambda: (ratings.save(saved), fb.load(saved).table),
        "plot": lambda: ratings.plot().save(saved.with_suffix(".svg")),
        "smooth, a leaderboard": lambda: fb.smooth(
            given.votes, drift=0, covariates=covariates
        ).next_pairs(),
        "smooth, by category": lambda: [
            part.table
            for part in fb.smooth(given.votes, by="topic", deviations=False).categories.values()
        ],
        "reproduce": lambda: fb.reproduce(matches, given.old_table),
        "read, a question": lambda: _asked(given.puzzle),
    }
    for name, start in {
        "DoubleKnockout": lambda: fb.DoubleKnockout(present),
        "Swiss": lambda: fb.Swiss(present, rounds=7),
        "RoundRobin": lambda: fb.RoundRobin(present, boxes=len(present) // 10),
        "OpenPlay": lambda: fb.OpenPlay(present, rounds=4),
    }.items():
        calls[f"{name}, the draw and ten results"] = lambda start=start: (
            _after(start(), 10).standings
        )
        calls[f"{name}, played out"] = lambda start=start: _played_out(start()).standings
        calls[f"{name}, outlook"] = lambda start=start: ratings.outlook(start())
    yield from time_each(calls)


def time_feature_commands(file: Path) -> Iterator[Timing]:
    given, event = Inputs(file), file.with_name("event.json")
    present = ("--players", given.listed(given.present))
    yield command("rate --system form", "rate", file, "--system", "form")
    yield command("rate --chart", "rate", file, "--chart", file.with_name("chart.svg"))
    yield command("forecast", "forecast", file, given.fixtures)
    yield command("outlook", "outlook", file, given.league)
    yield command("balance", "balance", file, *present, "--teams", len(given.present) // 5)
    yield command("pair-up", "pair-up", file, "--players", given.listed(given.queue))
    covariates = ["--covariate=gap"] * given.matches.all_duels
    yield command(
        "smooth --next-pairs", "smooth", given.votes, "--drift=0", "--next-pairs=10", *covariates
    )
    yield command("tune --match", "tune", file, "--match", given.old_table)
    yield command("rate, a question", "rate", given.puzzle, "--format=json", is_refused=True)
    yield command("event start", "event", "start", event, "swiss", *present, "--ratings", file)
    first = fb.load_event(event).pairings[0]
    yield command("event record", "event", "record", event, first.a, first.b)
    yield command("event show --ratings", "event", "show", event, "--ratings", file)
