"""The options that commands share."""

import sys
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter, validators

from formbook.errors import InputError

Format = Literal["table", "csv", "json"]
Switch = Annotated[bool, Parameter(show_default=False)]

# A longer table would scroll out of sight.
_ROWS_IN_A_TERMINAL = 100

OUTPUT = Group("Output", sort_key=3)


RowLimit = Annotated[
    int | None, Parameter(group=OUTPUT, metavar="N", validator=validators.Number(gte=0))
]


def rows_to_show(asked: int | None, format: Format) -> int:
    """How many rows to print, where 0 is all of them."""
    if asked is None:
        return _ROWS_IN_A_TERMINAL if format == "table" and sys.stdout.isatty() else 0
    return asked


@Parameter(name="*", group=Group("Reading the results", sort_key=2))
@dataclass(frozen=True)
class Reading:
    column: Annotated[
        list[str],
        Parameter(
            metavar="ROLE=NAME",
            help="The column for a role, by header or position, as in winner=W or a=2,3. "
            "date= turns a role off. "
            "Roles: winner, loser; a, b; home, away; fixture, sentence; "
            "result, draw, score, score-a, score-b, periods, counts, tiebreak, margin; "
            "ranking, players; match, player, team, place, partial-play; opponents, rounds; "
            "date, time, length, club, context, neutral, rated, status, variant, note; "
            "and for smooth, weight, covariate, category.",
            show_default=False,
        ),
    ] = field(default_factory=list)
    means: Annotated[
        list[str],
        Parameter(
            allow_leading_hyphen=True,
            metavar="CODE=OUTCOME",
            help="What a code means for the first side: win, draw, loss or skip. "
            "A heading takes skip or keep. May be repeated.",
            show_default=False,
        ),
    ] = field(default_factory=list)
    owner: Annotated[
        str | None,
        Parameter(metavar="NAME", help="Whose log it is, if it names only the opponents."),
    ] = None
    groups: Annotated[
        Literal["teams", "ties", "names"] | None,
        Parameter(help="What several names in one place are, as in Ann & Bob."),
    ] = None
    mirrored: Annotated[
        bool | None,
        Parameter(negative="--no-mirrored", help="Whether a match stands once from each side."),
    ] = None
    side_by_side: Annotated[
        bool | None,
        Parameter(negative="--no-side-by-side", help="Whether a row holds several matches."),
    ] = None
    newest_first: Annotated[
        bool | None,
        Parameter(negative="--no-newest-first", help="Whether the rows run backwards in time."),
    ] = None
    drop_brackets: Annotated[
        bool | None,
        Parameter(negative="--no-drop-brackets", help="Whether Ann [2] and Ann (1850) are Ann."),
    ] = None
    blocks: Annotated[
        bool,
        Parameter(
            help="With a row per player, a match ends at a blank row or when a player comes again. "
            "Between two sides, merged rows are one match.",
            show_default=False,
        ),
    ] = False
    sheet: Annotated[
        list[str],
        Parameter(
            metavar="NAME",
            help="A workbook's sheet, by name or position. May be repeated.",
            show_default=False,
        ),
    ] = field(default_factory=list)
    aliases: Annotated[
        str | None,
        Parameter(metavar="FILE", help="Other spellings of names: lines such as Jon,Jon Doe."),
    ] = None
    header: Annotated[
        bool | None,
        Parameter(
            negative="--no-header",
            help="Whether the first row is a header, where that can't be told.",
        ),
    ] = None
    skip_bad: Annotated[
        bool, Parameter(help="Skip and list results that can't be understood.", show_default=False)
    ] = False
    dates: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Parameter(help="The order in dates such as 03/04/24.")
    ] = None
    lower_wins: Annotated[
        bool, Parameter(help="The lower score wins, as in golf.", show_default=False)
    ] = False
    exact_names: Annotated[
        bool | None,
        Parameter(
            negative="--no-exact-names",
            help="Whether names that differ only in case or spacing are kept apart.",
        ),
    ] = None
    encoding: Annotated[
        str | None,
        Parameter(metavar="NAME", help="The text's encoding, if it is detected wrongly."),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """As `formbook.read` takes them."""
        columns: dict[str, str] = {}
        for role, names in named_values(self.column, "--column", "ROLE=NAME"):
            # A role gathers its columns, and an empty name clears it.
            columns[role] = f"{columns[role]},{names}" if names and columns.get(role) else names
        # A code may hold an equals sign, or be one.
        named_values(self.means, "--means", "CODE=OUTCOME")
        means = {
            code: said.lower() for code, _, said in (one.rpartition("=") for one in self.means)
        }
        given = {name: value for name, value in vars(self).items() if name != "column"}
        return given | {"columns": columns, "means": means}


def named_values(typed: list[str], option: str, form: str) -> list[tuple[str, str]]:
    for text in typed:
        if "=" not in text:
            raise InputError(f'{option} takes {form}, and "{text}" has no "=".')
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in typed)]
