"""A game's history, forecast by each system."""

from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from formbook.analysis.evaluation import Evaluation, evaluate, systems_for
from formbook.reading.rows.players import without_absentees
from formbook.site.standings.log import Log
from formbook.site.standings.standings import Standings

FEWEST_MATCHES = 10
# The latest. More would keep an officer waiting while every system is compiled.
MOST_MATCHES = 20_000
# A match costs about the square of its number of players, so large fields reach this sooner.
_MOST_WORK = 500_000

_known: WeakKeyDictionary[Log, Evaluation] = WeakKeyDictionary()
_one_at_a_time = Lock()


def compare_systems(standings: Standings) -> Evaluation | None:
    """Score the game's own system as it is set, and the others with their defaults.

    Every system starts everyone level, so that opening ratings favour none.
    """
    log, own = standings.log, standings.system
    if len(log) < FEWEST_MATCHES:
        return None
    with _one_at_a_time:
        if log not in _known:
            work = np.cumsum(log.matches["size"][::-1][:MOST_MATCHES].astype(int) ** 2)
            latest = np.arange(len(log))[-max(int(work.searchsorted(_MOST_WORK)), FEWEST_MATCHES) :]
            matches = without_absentees(log.as_matches().take(latest))
            others = [kind() for kind in systems_for(matches) if kind is not type(own)]
            _known[log] = evaluate(matches, [own, *others])
        return _known[log]
