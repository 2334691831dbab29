"""Reading and rating for a command, with what the user should hear about it."""

import glob
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from formbook.cli.console import progress_bar, say
from formbook.cli.options import Reading
from formbook.cli.questions import confirm
from formbook.cli.rules import Rules
from formbook.engine.ratings import Ratings
from formbook.errors import InputError
from formbook.library import default_system, rate
from formbook.matches import Matches, Skipped
from formbook.reading.opening import far_centre, read_opening
from formbook.reading.read import read_quietly
from formbook.wording import listing, plural

_MOST_REASONS_LISTED = 20
_MOST_LINES_LISTED = 8


def split_files(arguments: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Files, then names. After the first, a file is whatever has a suffix and exists."""
    count = 1
    while (
        count < len(arguments)
        and os.path.splitext(arguments[count])[1]
        and any(map(os.path.isfile, _matching(arguments[count])))
    ):
        count += 1
    return arguments[:count], arguments[count:]


def expand_wildcards(files: Sequence[str]) -> list[str]:
    """Replace each pattern with its files, since Windows' shells leave that to the program."""
    expanded = []
    for file in files:
        if not (found := _matching(file)):
            raise InputError(f"{file}: no file has a name like this.")
        expanded += found
    return expanded


def _matching(argument: str) -> list[str]:
    """Only * and ? are wildcards, as on Windows, and a file that has this very name comes first."""
    if not {"*", "?"} & set(argument) or os.path.lexists(argument):
        return [argument]
    pattern = os.path.expanduser(argument).replace("[", "[[]")
    # Excel keeps a file named ~$... beside each workbook that is open.
    return sorted(file for file in glob.glob(pattern) if not Path(file).name.startswith("~$"))


def read_files(
    files: Sequence[str], reading: Reading, *, details: bool = False, weighted: bool = False
) -> Matches:
    if not files:
        raise InputError("Name a file of results, as in: formbook rate results.csv")
    with progress_bar():
        matches = read_quietly(
            expand_wildcards(files), details=details, weighted=weighted, **reading.keywords()
        )
    matches = matches if weighted else matches.unweighted()
    confirm(matches)
    for note in matches.notes:
        say(note)
    list_skipped(matches.skipped)
    return matches


def rate_files(
    files: Sequence[str], rules: Rules, reading: Reading, *, history: bool = False
) -> Ratings:
    # A mistyped system should fail before a long file is read.
    system = rules.named_system()
    matches = read_files(files, reading)
    system = system or rules.with_settings(default_system(matches))
    if system.advantage and not matches.has_advantage:
        say(
            "No match gives a first side the advantage: "
            "that needs home and away, or a neutral column.",
            "yellow",
        )
    opening = (
        None if rules.opening is None else read_opening(rules.opening, system, reading.encoding)
    )
    if opening and (centre := far_centre(opening.values(), system)) is not None:
        say(
            f"These opening ratings centre on about {centre:g}, but newcomers start at "
            f"{system.start:g}. Did you mean to add --set start={centre:g}?",
            "yellow",
        )
    with progress_bar() as progress:
        ratings = rate(
            matches,
            system,
            opening=opening,
            as_of=rules.as_of,
            progress=progress,
            encoding=reading.encoding,
        )
        # Ratings are worked out when first read, and that should happen under the bar.
        _ = ratings.history if history else ratings.table
    return ratings


def list_skipped(skipped: Sequence[Skipped]) -> None:
    if not skipped:
        return
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row in skipped:
        lines[row.source, row.reason].append(row.line)
    report = [f"Skipped {plural(len(skipped), 'row')}:"]
    for (source, reason), numbers in list(lines.items())[:_MOST_REASONS_LISTED]:
        where = f"line{'s' * (len(numbers) > 1)} {listing(numbers, _MOST_LINES_LISTED)}"
        report.append(f"  {source}, {where}: {reason}")
    if len(lines) > _MOST_REASONS_LISTED:
        report.append("  formbook rate --format json lists them all.")
    say("\n".join(report), "yellow")
