"""Pairing a Swiss round, beside FIDE's engine, and an event's outlook."""

import random
from collections.abc import Iterator
from functools import partial
from tempfile import NamedTemporaryFile
from unittest.mock import patch

from gacrux.pairingchecker import pairingchecker

import formbook as fb
from benchmarks import logs
from benchmarks.measure import Finding, seconds

ROUNDS = 9


def _played(players: int, rounds: int) -> tuple[fb.Swiss, fb.Pairing]:
    """The event with one result to come in that round, and that pairing."""
    chance, event = random.Random(logs.SEED), fb.Swiss(range(1, players + 1), ROUNDS)
    for _ in range(rounds * players // 2 - 1):
        pairing = event.pairings[0]
        lead = (pairing.b - pairing.a) / players + chance.gauss(0, 0.4)
        event = event.record(pairing.a, pairing.b, 0.5 if abs(lead) < 0.1 else int(lead > 0))
    return event, event.pairings[0]


def _report(event: fb.Swiss, rounds: int) -> str:
    """FIDE's tournament report file."""
    games = {each.player: "" for each in event.entrants}
    for each in event.drawn:
        if each.round <= rounds:
            games[each.a] += f"  {each.b:4} w {'0=1'[int(2 * each.result)]}"
            games[each.b] += f"  {each.a:4} b {'1=0'[int(2 * each.result)]}"
    lines = [
        f"001 {row.player:4}      {f'Player {row.player}':33} {2800 - row.player:4}{'':28}"
        f"{row.points:4.1f} {row.place:4}{games[row.player]}"
        for row in sorted(event.table, key=lambda row: row.player)
    ]
    return "\n".join(["012 Open", f"XXR {ROUNDS}", "XXC white1", *lines, ""])


def _swiss(players: int, rounds: int) -> Finding:
    """gacrux is spared reading its file. We are charged for recording the round's last result."""
    event, last = _played(players, rounds)
    pair = partial(event.record, last.a, last.b, 1)
    with NamedTemporaryFile("w", suffix=".trf") as file:
        file.write(_report(pair(), rounds))
        file.flush()
        times = []
        for _ in range(3):
            with patch("sys.argv", ["pairingchecker", "-i", file.name, "-p", "-m", "dutch"]):
                (peer := pairingchecker()).read_command_line()
            peer.read_input_file()
            peer.prepare_tournament()
            times.append(seconds(peer.do_checker, 1))
    ours, theirs = seconds(pair, 3), min(times)
    work = f"Swiss of {players:,}, round {rounds + 1}"
    return Finding(work, f"{ours * 1e3:,.0f} ms", f"gacrux, {theirs:.2f} s", theirs / ours, 2)


def run() -> Iterator[Finding]:
    for players, rounds in ((30, 4), (500, 1), (500, 4), (500, 8)):
        yield _swiss(players, rounds)
