"""One update, called from Python."""

from collections.abc import Callable, Iterator
from functools import partial

import glicko2
import trueskill
from openskill.models import PlackettLuce

import formbook as fb
from benchmarks.measure import Finding, in_turns, race

_CALLS, _RUNS = 1000, 25
Update = Callable[[], object]


def _race(work: str, ours: Update, peer: str, theirs: Update, goal: float) -> Finding:
    def calls(update: Update) -> None:
        for _ in range(_CALLS):
            update()

    own, others = in_turns([partial(calls, ours), partial(calls, theirs)], _RUNS)
    return race(work, _CALLS / own, {peer: _CALLS / others}, goal)


def _glicko2_duels() -> Update:
    """Its players change in place, so each duel has a pair that was made before the clock."""
    pairs = [(glicko2.Player(1600, 120), glicko2.Player(1500, 80)) for _ in range(_CALLS * _RUNS)]
    waiting = iter(pairs)

    def duel() -> None:
        a, b = next(waiting)
        a.update_player([1500], [80], [1])
        b.update_player([1600], [120], [0])

    return duel


def run() -> Iterator[Finding]:
    """The winner comes first, so that no peer has to sort the sides."""
    model, weng_lin = PlackettLuce(), fb.WengLin()
    x, y = model.rating(27, 5), model.rating(24, 4)
    a, b = weng_lin.rating(27, 5), weng_lin.rating(24, 4)
    openskill = ("openskill", lambda: model.rate([[x], [y]]), 2)
    yield _race("One Weng-Lin duel", lambda: weng_lin.duel(a, b, 1), *openskill)
    yield _race("Weng-Lin by update", lambda: weng_lin.update([[a], [b]]), *openskill)
    teams = ("openskill", lambda: model.rate([[x, y], [y, x]]), 2)
    yield _race("One Weng-Lin 2 v 2", lambda: weng_lin.update([[a, b], [b, a]]), *teams)

    p, q, ours = trueskill.Rating(27, 5), trueskill.Rating(24, 4), fb.TrueSkill()
    theirs = ("trueskill", lambda: trueskill.rate_1vs1(p, q), 15)
    yield _race("One TrueSkill duel", lambda: ours.duel(a, b, 1), *theirs)
    yield _race("TrueSkill by update", lambda: ours.update([[a], [b]]), *theirs)

    glicko = fb.Glicko2()
    c, d = glicko.rating(1600, 120), glicko.rating(1500, 80)
    yield _race("One Glicko-2 duel", lambda: glicko.duel(c, d, 1), "glicko2", _glicko2_duels(), 2)
