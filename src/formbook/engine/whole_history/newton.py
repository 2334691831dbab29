"""Newton's method, over all the players at once."""

import numpy as np

from formbook.engine.whole_history.curvature import Curvature
from formbook.engine.whole_history.model import Model
from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.strips import dot
from formbook.errors import InputError
from formbook.matches import Array
from formbook.systems.curves import ELO_SLOPE
from formbook.wording import plural

# Until a step is this small, in log-odds, the next is damped and only roughly solved.
_NEAR = 0.3
_ROUGH, _FINE = 0.1, 0.01
_FIRST_REACH = 4.0
# A leap is a move of over this many log-odds, and this many times the typical move.
_LEAP, _TIMES_TYPICAL = 2.0, 4.0
# A step may pass the lowest point on its line, until the loss rises this share as fast as it fell.
_OVERSHOOT = 0.25
# Once steps shrink this fast, all that is left to go is less than this share of the last.
_QUICK = 0.1
_MOST_HALVINGS = 50


def most_likely(model: Model, start: Array, settings: Settings) -> tuple[Array, int]:
    """The strengths at which the loss is least, and the number of steps taken to them."""
    reach, shares, near, moved = _FIRST_REACH, model.shares, False, np.inf
    here = Curvature(model, start, reach)
    for count in range(1, int(settings.max_steps) + 1):
        step, solved = here.solve(-here.gradient, _FINE if near else _ROUGH)
        level = dot(step, shares)
        moved, moved_before = float(max(step.max() - level, level - step.min())), moved
        left = moved * _QUICK if moved < moved_before * _QUICK else moved
        # A damped or rough step can be small while there is still far to go.
        if near and solved and left <= settings.tolerance * ELO_SLOPE:
            return here.strengths + step, count
        near = moved < _NEAR
        step = step if near else _without_leaps(step, here.gradient)
        start, slope = here.strengths, dot(here.gradient, step)
        # Without its ladder, a later solve could pass for accurate while a long line still sags.
        strung_out = here.strung_out
        for share in 0.5 ** np.arange(_MOST_HALVINGS):
            reach = 2 * reach if share == 1 else max(reach / 4, 1)
            # Let go first, since two at once would double the memory.
            del here
            here = Curvature(
                model, start + share * step, np.inf if near else reach, strung_out=strung_out
            )
            if dot(here.gradient, step) <= -_OVERSHOOT * slope:
                break
    raise InputError(
        f"The fit did not converge: after {plural(count, 'step')}, a rating was still moving by "
        f"{moved / ELO_SLOPE:.3g} points. Allow more steps, or steady the ratings with a larger "
        "prior or a smaller drift."
    )


def _without_leaps(step: Array, gradient: Array) -> Array:
    """One player who overshoots would otherwise have everyone's step halved."""
    most = max(_LEAP, _TIMES_TYPICAL * float(np.abs(step).mean()))
    clipped: Array = step.clip(-most, most)
    return clipped if dot(clipped, gradient) < 0 else step
