"""Each entrant's chance of winning a running event."""

import polars as pl

from formbook.site.clubs.models import Game
from formbook.site.events.draws import Draw
from formbook.site.standings.standings import Standings

# A page shows whole per cent, and is worked out again after each result.
_MOST_RUNS, _FEWEST_RUNS = 4000, 500
_PAIRS_IN_ALL = 4_000_000
_RECENT_MATCHES = 2000


def chances_of_winning(standings: Standings, game: Game, draw: Draw) -> pl.DataFrame:
    """Return `player` and `chance`. In a league of boxes, it is the chance of winning one's box."""

    def work_out() -> pl.DataFrame:
        # It needs SciPy, which is slow to import.
        from formbook.engine.event_outlook import event_chances

        runs = min(max(_PAIRS_IN_ALL // len(draw.entrant_rows) ** 2, _FEWEST_RUNS), _MOST_RUNS)
        draws = _share_drawn(standings) if game.has_draws else 0
        frame = event_chances(draw.play, standings.log.roster, standings.day, draws, runs, seed=0)
        return frame.filter(place=1).select("player", "chance")

    state = draw.event.pk, draw.event.version, hash(tuple(draw.play.drawn))
    return standings.remembered(("chances", state), work_out)


def _share_drawn(standings: Standings) -> float:
    """Return the share of recent duels that were drawn. One more is decided, so it is below 1."""
    sizes = standings.log.matches["size"][-_RECENT_MATCHES:]
    places = standings.log.seats["place"][len(standings.log.seats) - int(sizes.sum()) :]
    firsts = (sizes.cumsum() - sizes)[sizes == 2].astype(int)
    return float((places[firsts] == places[firsts + 1]).sum() / (len(firsts) + 1))
