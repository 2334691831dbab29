"""`evaluate` and `tune`: the reader joined to the analyses."""

from collections.abc import Iterable
from typing import Any, TypeVar, Unpack, overload

from formbook.analysis import evaluation, tuning
from formbook.forks import check_polars_works
from formbook.library import default_system
from formbook.reading.options import ReadOptions
from formbook.reading.read import read
from formbook.systems import as_system
from formbook.systems.system import System

AnySystem = TypeVar("AnySystem", bound=System)


def evaluate(
    source: Any,
    systems: Iterable[System | type[System] | str] | System | type[System] | str | None = None,
    *,
    tune: bool = False,
    keep: Iterable[str] = (),
    scored: float = 0.3,
    scheduler: str | None = None,
    progress: tuning.Progress | None = None,
    **options: Unpack[ReadOptions],
) -> evaluation.Evaluation:
    """Score the forecasts of some systems, or of all, on the last share of the results.

    With `tune`, each system is first tuned on the matches before those. See `tune`.
    """
    check_polars_works()
    matches = read(source, **options).unweighted()
    return evaluation.evaluate(
        matches,
        systems,
        tune=tune,
        keep=keep,
        scored=scored,
        scheduler=scheduler,
        progress=progress,
    )


@overload
def tune(
    source: Any,
    system: AnySystem | type[AnySystem],
    *,
    keep: Iterable[str] = (),
    scored: float = 0.3,
    scheduler: str | None = None,
    progress: tuning.Progress | None = None,
    **options: Unpack[ReadOptions],
) -> AnySystem: ...
@overload
def tune(
    source: Any,
    system: str | None = None,
    *,
    keep: Iterable[str] = (),
    scored: float = 0.3,
    scheduler: str | None = None,
    progress: tuning.Progress | None = None,
    **options: Unpack[ReadOptions],
) -> System: ...
def tune(
    source: Any,
    system: System | type[System] | str | None = None,
    *,
    keep: Iterable[str] = (),
    scored: float = 0.3,
    scheduler: str | None = None,
    progress: tuning.Progress | None = None,
    **options: Unpack[ReadOptions],
) -> System:
    """The system, with the parameters that best forecast these results.

    The last share of them, `scored`, is left unseen for `evaluate`; 0 uses them all. A parameter
    stays as it is if it was set away from its default, or is named in `keep`. `scheduler` is the
    address of a Dask cluster to work on. `progress` is called after each step of the search, with
    the system and its log-loss so far.
    """
    check_polars_works()
    matches = read(source, **options).unweighted()
    system = default_system(matches)() if system is None else as_system(system)
    return tuning.tune(
        matches, system, keep=keep, scored=scored, scheduler=scheduler, progress=progress
    )
