"""Results from PGN, against python-chess reading only the headers."""

import datetime as dt
import random
import tempfile
import textwrap
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chess
import chess.pgn

import formbook as fb
from benchmarks.logs import SEED
from benchmarks.measure import Finding, race, seconds

GAMES = 100_000
_PLIES = 80


def _moves(draw: random.Random, clocks: bool) -> str:
    """A legal game: wrapped as by a database, or on one line with clocks as by a server."""
    board, plies = chess.Board(), []
    while len(plies) < _PLIES and not board.is_game_over():
        number = f"{board.fullmove_number}. " if board.turn == chess.WHITE else ""
        clock = f" {{ [%clk 0:0{draw.randrange(10)}:{draw.randrange(60):02}] }}" * clocks
        plies.append(number + board.san_and_push(draw.choice(list(board.legal_moves))) + clock)
    return " ".join(plies) if clocks else textwrap.fill(" ".join(plies), 79)


def write_games(path: Path, count: int, *, clocks: bool) -> Path:
    draw = random.Random(SEED)
    moves = [_moves(draw, clocks) for _ in range(20)]
    with path.open("w") as file:
        for game in range(count):
            white, black = draw.sample(range(5000), 2)
            played = dt.datetime(2020, 1, 1) + dt.timedelta(minutes=10 * game)
            tags = {
                "Event": "Club ladder",
                "Site": "Leeds",
                "Date": f"{played:%Y.%m.%d}",
                "Round": game % 9 + 1,
                "White": f"Surname{white}, Given",
                "Black": f"Surname{black}, Given",
                "Result": draw.choice(("1-0", "0-1", "1/2-1/2")),
                "WhiteElo": 1000 + white // 4,
                "BlackElo": 1000 + black // 4,
                "ECO": "C50",
            }
            if clocks:
                tags |= {"UTCDate": tags["Date"], "UTCTime": f"{played:%H:%M:%S}"}
                tags |= {"TimeControl": "600+0", "Termination": "Normal"}
            file.writelines(f'[{name} "{value}"]\n' for name, value in tags.items())
            file.write(f"\n{draw.choice(moves)} {tags['Result']}\n\n")
    return path


def _python_chess(path: Path) -> int:
    with path.open() as file:
        return sum(1 for _ in iter(partial(chess.pgn.read_headers, file), None))


def _peak_bytes(path: Path) -> int:
    """Python's and NumPy's allocations. They include the file, and leave out Polars's columns."""
    tracemalloc.start()
    fb.read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        for work, clocks in (("PGN with clock comments", True), ("PGN", False)):
            large = write_games(Path(folder, "large.pgn"), GAMES, clocks=clocks)
            assert len(fb.read(large)) == GAMES
            long = seconds(partial(fb.read, large), 3)
            theirs = seconds(partial(_python_chess, large), 3)
            yield race(f"{work}, 100,000 games", GAMES / long, {"python-chess": GAMES / theirs}, 2)

        small = write_games(Path(folder, "small.pgn"), GAMES // 10, clocks=False)
        short = seconds(partial(fb.read, small), 3)
        against = f"10,000 in {short * 1e3:.0f} ms"
        yield Finding(
            "PGN, 100,000 games", f"{long * 1e3:.0f} ms", against, long / short, at_most=12
        )
        least, most = _peak_bytes(small), _peak_bytes(large)
        against = f"10,000 in {least / 1e6:.0f} MB"
        yield Finding("PGN, peak memory", f"{most / 1e6:.0f} MB", against, most / least, at_most=12)
