"""`smooth`: the reader joined to the whole-history fit."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.smoothed import Smoothed
from formbook.errors import InputError
from formbook.matches import Matches
from formbook.reading.columns.roles import FIT_ROLES, checked_roles
from formbook.reading.options import Columns, ReadOptions
from formbook.reading.read import read, reader_of_more


def smooth(
    source: Any,
    *,
    drift: float = Settings.drift,
    prior: float = Settings.prior,
    covariates: Sequence[str | int] | str | None = None,
    anchor: Mapping[Any, float] | None = None,
    by: str | int | None = None,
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
        covariates: columns of numbers that sway a match, each from the first side's point of view.
            Their effects are fitted, and taken out of the ratings.
        anchor: the ratings that some players are to have, as in `{"Ann": 1000}`.
        by: a column of labels. `categories` then has a fit for each.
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
    named = checked_roles({"covariate": covariates, "category": by})
    if named := {role: columns for role, columns in named.items() if columns}:
        if isinstance(source, Matches):
            raise InputError(f"These matches are read already. Give formbook.read columns={named}.")
        options["columns"] = named | checked_roles(options.get("columns") or {})
    more: ReadOptions = {"weighted": True, **options}
    matches = read(source, **(options if isinstance(source, Matches) else more))
    check_columns_were_read(matches, options.get("columns") or {})
    return Smoothed.fit(matches, settings, reader_of_more(more), warm_start, anchor)


def check_columns_were_read(matches: Matches, columns: Columns) -> None:
    """The reader passes over the roles that are given for a source that has no columns."""
    for role, names in checked_roles(columns).items():
        found = matches.covariates if role == "covariate" else role in matches.facts
        if role in FIT_ROLES and names and not found:
            raise InputError(f'These results have no column "{names[0]}" for the {role}.')
