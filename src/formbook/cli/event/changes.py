"""The commands that change an event. Each saves it, and prints what is to be played."""

import re
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from formbook.cli.console import say
from formbook.cli.event.app import EventFile, entrant, event
from formbook.cli.event.showing import print_pairings
from formbook.cli.options import Switch
from formbook.errors import InputError
from formbook.events.event import Event
from formbook.events.records import Side
from formbook.events.storage import load_event, save_event


def _keep(changed: Event, file: Path) -> None:
    save_event(changed, file)
    print_pairings(changed)


def _side(running: Event, typed: str) -> Side:
    if running.options.get("doubles"):
        return tuple(entrant(running, name) for name in re.split(r"\s*[+&]\s*", typed))
    return entrant(running, typed)


@event.command(sort_key=2)
def record(
    file: EventFile,
    winner: str,
    loser: str,
    /,
    *,
    score: Annotated[str | None, Parameter(metavar="7-3")] = None,
    draw: Switch = False,
    walkover: Switch = False,
) -> None:
    """Record a result.

    For example: formbook event record cup.json Ann Di --score 5-3

    Args:
        winner: The winner, or in doubles a pair such as Ann+Bob.
        loser: The loser.
        score: The winner's points, then the loser's.
        draw: Neither won.
        walkover: The match was not played.
    """
    running = load_event(file)
    sides = _side(running, winner), _side(running, loser)
    if walkover:
        if score or draw:
            raise InputError("A walkover has no score, and is no draw.")
        _keep(running.walkover(*sides), file)
        return
    points = None
    if score is not None:
        if not (typed := re.fullmatch(r"\s*(\d{1,9})\s*[-–:]\s*(\d{1,9})\s*", score)):
            raise InputError(f'--score takes two numbers, as in 7-3, not "{score}".')
        points = int(typed[1]), int(typed[2])
        if (points[0] != points[1]) if draw else (points[0] <= points[1]):
            raise InputError(
                f"{score} is no draw."
                if draw
                else f"{winner} can't have won {score}. Name the winner first, or pass --draw."
            )
    changed = running.record(*sides, result=0.5 if draw else 1, score=points)
    if changed is running:
        say("A draw settles nothing in a knockout, so it is not kept. They play again.", "yellow")
    _keep(changed, file)


@event.command(sort_key=3)
def take_back(file: EventFile, number: int, /) -> None:
    """Take a result back, so that it can be recorded again. What was played since stays.

    Args:
        number: The pairing's number, which `formbook event show --all` gives.
    """
    _keep(load_event(file).correct(number, None), file)


@event.command(sort_key=4)
def enter(
    file: EventFile,
    name: str,
    /,
    *,
    rating: Annotated[float | None, Parameter(metavar="N")] = None,
) -> None:
    """Add a latecomer, or bring back a player who withdrew.

    Args:
        name: The player.
        rating: Their rating, which finds their box or their opponents in open play.
    """
    running = load_event(file)
    player = entrant(running, name)
    left = player in [each.player for each in running.entrants if each.withdrawn]
    _keep(running.reinstate(player) if left else running.enter(player, rating), file)


@event.command(sort_key=5)
def withdraw(file: EventFile, name: str, /) -> None:
    """Withdraw a player. What they have played stands.

    Args:
        name: The player.
    """
    running = load_event(file)
    _keep(running.withdraw(entrant(running, name)), file)


@event.command(sort_key=6)
def swap(file: EventFile, one: str, other: str, /) -> None:
    """Put each of two players where the other is.

    Args:
        one: A player.
        other: Another.
    """
    running = load_event(file)
    _keep(running.swap(entrant(running, one), entrant(running, other)), file)


@event.command(sort_key=7)
def close(file: EventFile, /, *, undo: Switch = False) -> None:
    """End the event as it stands.

    Args:
        undo: Let it go on after all.
    """
    running = load_event(file)
    _keep(running.reopen() if undo else running.close(), file)
