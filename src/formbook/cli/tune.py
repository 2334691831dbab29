"""formbook tune"""

from typing import Annotated, Literal

from cyclopts import Parameter

from formbook import library, scoring
from formbook.analysis.evaluation import Evaluation
from formbook.analysis.trial import first_scored
from formbook.cli.console import say
from formbook.cli.forecasting import (
    SYSTEMS,
    Scheduler,
    Settings,
    Share,
    as_options,
    name_set,
    record,
    search_progress,
)
from formbook.cli.old_table import match_table
from formbook.cli.options import OUTPUT, Reading
from formbook.cli.output import about, as_json, print_data, print_text
from formbook.cli.rules import system_with
from formbook.cli.work import read_files
from formbook.systems import system_named
from formbook.wording import plural


def tune(
    *files: str,
    system: Annotated[str | None, Parameter(group=SYSTEMS, metavar="NAME")] = None,
    set: Settings = None,
    match: Annotated[str | None, Parameter(group=SYSTEMS, metavar="TABLE")] = None,
    scored: Share = 0.3,
    scheduler: Scheduler = None,
    reading: Reading = Reading(),
    format: Annotated[Literal["table", "json"], Parameter(group=OUTPUT)] = "table",
) -> None:
    """Find the parameters that forecast best, or those that give an old table.

    For example: formbook tune club.csv --system elo

    Args:
        files: The results.
        system: The system to tune. The default is fibs where matches have lengths, else elo.
        set: Hold a parameter at a value, as in boost=1.
        match: Find the system and parameters by which the results give this table of ratings.
        scored: The share of the matches to keep back from the end, as a check. 0 tunes on all.
        scheduler: Work on the Dask cluster at this address.
        format: A line of options for the other commands, or data for a program.
    """
    kind, settings = system and system_named(system), set or []
    matches = read_files(files, reading)
    if match is not None:
        match_table(matches, match, kind or None, settings, reading.encoding, format)
        return
    given = system_with(kind or library.default_system(matches), settings)
    with search_progress() as progress:
        tuned = scoring.tune(
            matches,
            given,
            keep=map(name_set, settings),
            scored=scored,
            scheduler=scheduler,
            progress=progress,
        )
        seen = first_scored(matches, scored)
        kept_back = len(matches) - seen
        check = scoring.evaluate(matches, [given, tuned], scored=scored) if kept_back else None

    if format == "json":
        figures = {"options": as_options(tuned), "tuned_on": seen, "scored": kept_back}
        scores = zip(("before", "after"), map(record, check.scores), strict=True) if check else ()
        print_data(as_json({**about(tuned), **figures, **dict(scores)}))
        return
    say(f"Tuned {tuned.title} on {'the first ' * bool(check)}{plural(seen, 'match')}.")
    if check:
        say(_outcome(check))
    print_text(as_options(tuned))


def _outcome(check: Evaluation) -> str:
    before, after = check.scores
    meaning = "luck could explain the difference, so either will do"
    if before.system == after.system:
        meaning = "nothing was worth changing"
    elif check.clear:
        meaning = "a clear gain" if before.beaten else "clearly worse, so keep what you had"
    return (
        f"On the last {check.scored:,}, log-loss went from {before.log_loss:.4f} "
        f"to {after.log_loss:.4f}: {meaning}."
    )
