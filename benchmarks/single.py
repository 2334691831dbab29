"""One update, called from Python."""

from collections.abc import Callable, Iterator

import glicko2
import trueskill
from openskill.models import PlackettLuce

import formbook as fb
from benchmarks.measure import Finding, race, seconds


def _rate(update: Callable[[], object], calls: int = 5000) -> float:
    def work() -> None:
        for _ in range(calls):
            update()

    return calls / seconds(work, 15)


def _glicko2_duel() -> None:
    # Its players change in place, so each duel needs new ones.
    a, b = glicko2.Player(1600, 120), glicko2.Player(1500, 80)
    a.update_player([1500], [80], [1])
    b.update_player([1600], [120], [0])


def run() -> Iterator[Finding]:
    model = PlackettLuce()
    x, y = model.rating(27, 5), model.rating(24, 4)
    openskill = {"openskill": _rate(lambda: model.rate([[x], [y]], ranks=[1, 2]))}
    weng_lin = fb.WengLin()
    a, b = weng_lin.rating(27, 5), weng_lin.rating(24, 4)
    yield race("One Weng-Lin duel", _rate(lambda: weng_lin.duel(a, b, 1)), openskill, 2)
    yield race(
        "The same by update", _rate(lambda: weng_lin.update([[a], [b]], [1, 2])), openskill, 2
    )
    teams = {"openskill": _rate(lambda: model.rate([[x, y], [y, x]], ranks=[1, 2]))}
    yield race(
        "One Weng-Lin 2 v 2", _rate(lambda: weng_lin.update([[a, b], [b, a]], [1, 2])), teams, 2
    )

    p, q = trueskill.Rating(27, 5), trueskill.Rating(24, 4)
    theirs = {"trueskill": _rate(lambda: trueskill.rate_1vs1(p, q), 500)}
    ours = fb.TrueSkill()
    yield race("One TrueSkill duel", _rate(lambda: ours.duel(a, b, 1)), theirs, 15)
    yield race("The same by update", _rate(lambda: ours.update([[a], [b]], [1, 2])), theirs, 15)

    glicko = fb.Glicko2()
    c, d = glicko.rating(1600, 120), glicko.rating(1500, 80)
    yield race(
        "One Glicko-2 duel",
        _rate(lambda: glicko.duel(c, d, 1)),
        {"glicko2": _rate(_glicko2_duel)},
        2,
    )
