"""The library's verbs: the reader joined to the engine and to the analyses."""

from collections.abc import Iterable
from typing import Any, Unpack

import polars as pl

from formbook.analysis import evaluation, tuning
from formbook.engine.ratings import Day, Ratings
from formbook.engine.replay import Progress
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.matches import Matches
from formbook.names import Names, unaliased
from formbook.reading.opening import read_opening
from formbook.reading.options import ReadOptions
from formbook.reading.read import read, reader_of_more
from formbook.systems import as_system, system_named
from formbook.systems.rating import Rating
from formbook.systems.system import System


def rate(
    source: Any,
    system: System | type[System] | str | None = None,
    *,
    opening: Any = None,
    as_of: Day | None = None,
    progress: Progress | None = None,
    **options: Unpack[ReadOptions],
) -> Ratings:
    """Rate results, given as `Matches` or as whatever `read` takes, with its options.

    `system` defaults to FIBS where the results have match lengths, and to Elo otherwise.
    `opening` gives ratings to start from: a file or frame with the columns `player` and `rating`
    (and perhaps `deviation`, `experience` and `volatility`), a dict by name, or other `Ratings`,
    whose system is then the default.
    `progress` is called with the number of matches done and the number in all.
    """
    matches = read(source, **options)
    if isinstance(opening, Ratings):
        system, opening = system or opening.system, dict(opening)
    system = default_system(matches)() if system is None else as_system(system)
    if matches.has_partial_play:
        system.check_partial_play()
    ratings = {} if opening is None else read_opening(opening, system, options.get("encoding"))
    ratings = _under_own_names(ratings, matches.names)
    roster = Roster.opening(system, ratings, exact=matches.names.exact)
    rated = Ratings(roster, (matches,), reader_of_more(options), progress)
    return rated if as_of is None else rated.as_of(as_of)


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
    matches = read(source, **options)
    return evaluation.evaluate(
        matches,
        systems,
        tune=tune,
        keep=keep,
        scored=scored,
        scheduler=scheduler,
        progress=progress,
    )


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
    matches = read(source, **options)
    system = default_system(matches)() if system is None else as_system(system)
    return tuning.tune(
        matches, system, keep=keep, scored=scored, scheduler=scheduler, progress=progress
    )


def _under_own_names(ratings: dict[str, Rating], names: Names) -> dict[str, Rating]:
    if not names.aliases:
        return ratings
    own = unaliased(pl.Series(list(ratings), dtype=pl.String), names.aliases)
    if len(twice := own.filter(own.is_duplicated())):
        raise InputError(
            f'Through an alias, the opening ratings list "{twice[0]}" twice. Keep one.'
        )
    return dict(zip(own, ratings.values(), strict=True))


def default_system(matches: Matches) -> type[System]:
    if matches.has_partial_play:
        return system_named("weng-lin")
    return system_named("fibs" if "length" in matches.facts else "elo")
