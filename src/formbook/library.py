"""`rate` and `load`: the reader joined to the engine."""

from collections.abc import Sized
from os import PathLike
from typing import Any, Unpack

import polars as pl

from formbook.engine import storage
from formbook.engine.ratings import Day, Ratings
from formbook.engine.replay import Progress
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.matches import Matches
from formbook.names import Names, unaliased
from formbook.reading.fixtures import read_fixtures
from formbook.reading.opening import read_opening
from formbook.reading.options import Options, ReadOptions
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
    whose system is then the default, and whose players' idle time runs on.
    `progress` is called with the number of matches done and the number in all.
    """
    # With no results there is nothing to choose a system by.
    may_be_empty = system is not None or isinstance(opening, Ratings)
    matches = (
        _no_matches(options) if may_be_empty and _is_empty(source) else read(source, **options)
    ).unweighted()
    old = opening if isinstance(opening, Ratings) else None
    if old is not None:
        system, opening = system or old.system, dict(old)
    system = default_system(matches)() if system is None else as_system(system)
    if matches.has_partial_play:
        system.check_partial_play()
    ratings = {} if opening is None else read_opening(opening, system, options.get("encoding"))
    ratings = _under_own_names(ratings, matches.names)
    exact = (matches if len(matches) or old is None else old.matches).names.exact
    roster = Roster.opening(system, ratings, exact=exact)
    roster = roster if old is None else old.handed_on(roster)
    rated = Ratings(roster, (matches,), _read_more, options, read_fixtures, progress)
    return rated if as_of is None else rated.as_of(as_of)


def load(path: str | PathLike[str], *, system: type[System] | None = None) -> Ratings:
    """The ratings that `Ratings.save` wrote. If their system is your own, pass its class."""
    check_polars_works()
    saved = storage.read(path, system and type(as_system(system)))
    return Ratings(
        saved.opening,
        (saved.matches,),
        _read_more,
        saved.options,
        read_fixtures,
        _day=saved.day,
        _known=saved.current,
    )


def _is_empty(source: Any) -> bool:
    is_frame = isinstance(source, Sized) and hasattr(source, "columns")
    return (is_frame or isinstance(source, (list, tuple))) and not len(source)


def _no_matches(options: ReadOptions) -> Matches:
    # As in any of a program's data, names are exact unless it says otherwise.
    exact = Options.of(options).exact_names is not False
    return Matches.empty(Names(pl.Series(dtype=pl.String), exact))


def _read_more(options: ReadOptions, source: Any) -> Matches:
    if _is_empty(source):
        return _no_matches(options)
    return reader_of_more(options)(source).unweighted()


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
