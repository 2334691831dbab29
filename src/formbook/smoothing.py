"""`smooth`: the reader joined to the whole-history fit."""

from typing import Any, Unpack

from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.smoothed import Smoothed
from formbook.errors import InputError
from formbook.reading.options import ReadOptions
from formbook.reading.read import read, reader_of_more


def smooth(
    source: Any,
    *,
    drift: float = Settings.drift,
    prior: float = Settings.prior,
    neutral: bool = False,
    deviations: bool = True,
    tolerance: float = Settings.tolerance,
    max_steps: float = Settings.max_steps,
    warm_start: Smoothed | None = None,
    **options: Unpack[ReadOptions],
) -> Smoothed:
    """Fit whole-history ratings to `Matches`, or to whatever `read` takes, with its options.

    Args:
        drift: how far a strength typically moves in a year, in points. 0 is Bradley-Terry.
        prior: each player starts with this many imaginary wins, and as many losses.
        neutral: fit no first-side advantage, even if the results name a home side.
        deviations: work out the ± of each rating, which can take longer than the fit.
        tolerance: the fit ends when no rating has more points than this left to move.
        max_steps: a fit that needs more steps than this raises `InputError`.
        warm_start: an earlier fit to start from. It changes only how long this one takes.
    """
    settings = Settings(
        drift=drift,
        prior=prior,
        neutral=neutral,
        deviations=deviations,
        tolerance=tolerance,
        max_steps=max_steps,
    )
    if not isinstance(warm_start, Smoothed | None):
        raise InputError(f"warm_start must be what smooth returned, not {warm_start!r}.")
    return Smoothed.fit(read(source, **options), settings, reader_of_more(options), warm_start)
