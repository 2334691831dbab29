"""Coming matches, read as results are, but without an outcome and in the order of their rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.interface import option
from formbook.matches import Array, Fixtures, Matches
from formbook.names import Names
from formbook.reading.aliases import read_aliases
from formbook.reading.ambiguous import Assumption, located
from formbook.reading.cells.lists import FIXTURE, JOINS, split
from formbook.reading.cells.numbering import LongCellError, as_text
from formbook.reading.columns.header_row import first_header
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.layouts import Finder
from formbook.reading.columns.name_parts import as_whole_names, with_whole_names
from formbook.reading.columns.reshaping import reshaped
from formbook.reading.columns.roles import (
    OUTCOMES,
    PAIRS,
    SIDES,
    NoLayoutError,
    checked_roles,
    given_roles,
    is_position,
)
from formbook.reading.columns.words import squashed
from formbook.reading.formats.sources import open_sheets
from formbook.reading.options import Options, ReadOptions
from formbook.reading.questions.checks import checked_matches
from formbook.reading.read import warn_of_assumptions
from formbook.reading.rows.by_match import kept_matches, read_sides, skip_other_rows
from formbook.reading.rows.facts import read_facts
from formbook.reading.rows.grounds import AWAY, NEUTRAL, grounds_in, home_side_first
from formbook.reading.rows.players import without_absentees
from formbook.reading.rows.split_names import reject_split_names
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import Header, Rows, Sheet, no_header
from formbook.systems.seating import members
from formbook.wording import plural

_FACTS = ("date", "length", "context", "neutral")
_OPEN_DATE = r"(?i)^\s*(?:tb[acd]|postponed)\s*$"
_NO_RESULT = r"(?i)^\W*(?:vs?|p-p|postponed|tb[acd]|nan)?\W*$"
_PLAINLY_NO_FIXTURE = ("blank row", "the header again", "a bye")
_NO_PLAYER = "a side has no player"
_VISITS = r"(?i)\s(?:@|at)\s"
# The options that say how a source writes things, and so hold for its fixtures as for its results.
_HABITS = ("dates", "groups", "drop_brackets", "lower_wins", "means")


def read_fixtures(
    source: Any, known: Names, earlier: ReadOptions, options: ReadOptions, played_apart: bool
) -> Fixtures:
    """`read_fixtures_quietly`, with a warning for each thing that was assumed."""
    fixtures = read_fixtures_quietly(source, known, earlier, options, played_apart)
    if fixtures is not source:
        warn_of_assumptions((*fixtures.coming.notes, *_left_out(fixtures.coming)))
    return fixtures


def _left_out(coming: Matches) -> list[Assumption]:
    """A frame of forecasts has no `skipped` to look in."""
    rows = [row for row in coming.skipped if row.reason not in _PLAINLY_NO_FIXTURE]
    if not rows:
        return []
    first = f"{rows[0].source}, line {rows[0].line}: {rows[0].reason}"
    return [Assumption(f"Left out of the fixtures: {plural(len(rows), 'row')}, from {first}.")]


def read_fixtures_quietly(
    source: Any, known: Names, earlier: ReadOptions, options: ReadOptions, played_apart: bool
) -> Fixtures:
    """The fixtures of players who are `known` from results that were read with `earlier` options.

    With `played_apart`, the rows that have a result are read as results.
    """
    if isinstance(source, Fixtures):
        return source
    if isinstance(source, Matches):
        source = source.to_frame()
    if isinstance(source, (list, tuple)) and not source:
        return Fixtures(Matches.empty(known), Matches.empty(known))
    if isinstance(source, (list, tuple)) and any(map(_is_pair_with_a_team, source)):
        source = [_as_teams(pair) for pair in source]
    for name in sorted(options.keys() & _FACTS):
        raise InputError(f"Each fixture has its own {name}, so give it as a column of that name.")
    habits = {name: value for name, value in earlier.items() if name in _HABITS}
    given = {name: value for name, value in options.items() if value is not None}
    chosen = Options.of(cast(ReadOptions, {"exact_names": known.exact} | habits | given))
    aliases = {**(known.aliases or {}), **(read_aliases(chosen.aliases, chosen.encoding) or {})}
    chosen = replace(chosen, aliases=aliases or None)

    parts, find = [], partial(_header, known=known, options=chosen, earlier=earlier)
    for sheet in open_sheets(source, chosen, find):
        own = replace(_for_headers(sheet.headers, chosen, earlier), literal=not sheet.from_file)
        try:
            parts.append(_of_sheet(sheet, own, played_apart))
        except (NoLayoutError, LongCellError) as error:
            raise InputError(located(sheet.source, str(error))) from None
    coming = Matches.join([part.coming for part in parts], by_date=False)
    if chosen.groups is None:
        _check_for_teams(coming.names, known)
    return Fixtures(coming, Matches.join([part.played for part in parts]))


def _is_pair_with_a_team(row: Any) -> bool:
    lists = (list, tuple)
    return type(row) in lists and len(row) == 2 and (type(row[0]) in lists or type(row[1]) in lists)


def _as_teams(pair: Any) -> dict[str, list[Any]]:
    if not isinstance(pair, (list, tuple)) or len(pair) != 2:
        raise InputError(f"A fixture needs two sides, unlike {pair!r}.")
    return {"a": list(members(pair[0])), "b": list(members(pair[1]))}


def _header(rows: Rows, known: Names, options: Options, earlier: ReadOptions) -> Header:
    """A first row that names a rated player, and no role, is a fixture."""

    def fits(headers: Sequence[str]) -> bool:
        own = _for_headers(headers, options, earlier)
        try:
            if "fixture" in given_roles(headers, own.columns or {}):
                return True
            _layout(headers, own)
        except NoLayoutError:
            return False
        return sum(map(bool, headers)) > 1 or not any(headers)

    none = no_header(rows, fits=fits(no_header(rows).titles))
    if options.header is False:
        return none
    header = first_header(rows, lambda row: any(row) and fits(row))
    if options.header or any(map(role_of, header.titles)):
        return header
    named = pl.Series([name for title in header.titles for name in re.split(FIXTURE, title)])
    if known.keys_of(named.cast(pl.String)).is_in(known.keys.implode()).any():
        return none
    given = options.roles.values()
    return header._replace(doubtful=any(is_position(name) for names in given for name in names))


def _for_headers(headers: Sequence[str], options: Options, earlier: ReadOptions) -> Options:
    """A column keeps the role that it was given in the results."""
    roles = checked_roles(earlier.get("columns") or {})
    roles = {role: names for role, names in roles.items() if set(names) <= set(headers)}
    roles |= options.roles
    words = list(map(squashed, headers))
    if not {"fixture", *SIDES} & roles.keys():
        # Polars and pandas number the columns of a list of pairs.
        if words in (["", ""], ["column0", "column1"], ["0", "1"]):
            roles |= {"a": [1], "b": [2]}
        elif words == [""]:
            roles["fixture"] = [1]
        elif "fixture" in words and "side" not in map(role_of, headers):
            roles["fixture"] = [words.index("fixture") + 1]
    return replace(options, columns=roles)


def _layout(headers: Sequence[str], options: Options) -> Layout:
    given = given_roles(headers, options.roles)
    finder = Finder(as_whole_names(headers), given, set())
    for pair in sorted(PAIRS, key=finder.sides_given, reverse=True):
        if all(sides := finder.sides_of(pair)):
            if len(finder.numbered_sides) > 2 and not finder.sides_given(pair):
                break
            roles = dict(zip(pair, sides, strict=True))
            return finder.two_sides(pair) or finder.layout(roles, sides=sides, pair=pair)
    example = {"a": "NAME", "b": "NAME"} if any(headers) else {"a": 2, "b": 3}
    raise NoLayoutError(
        "fixtures need two sides, in columns such as home and away, or a and b. "
        f"The columns are: {', '.join(filter(None, headers)) or 'not headed'}. "
        f"Name them with {option(columns=example)}."
    )


def _of_sheet(sheet: Sheet, options: Options, played_apart: bool) -> Fixtures:
    if sheet.doubtful_header and options.header is None:
        raise sheet.doubt_about_header("fixture")
    in_one_cell = given_roles(sheet.headers, options.roles).get("fixture", [])
    for at in in_one_cell:
        if len(sheet) and not as_text(sheet.column(at)).str.contains(FIXTURE).any():
            raise NoLayoutError('fixtures need two sides, in two columns or as in "Ann v Bob".')
    sheet, options = reshaped(sheet, options)
    layout = _layout(sheet.headers, options)
    sheet, undated = _without_open_dates(sheet, layout)
    verdicts = Verdicts(with_whole_names(sheet, layout.named))
    reject_split_names(layout, verdicts)
    sides, names = read_sides(layout, options, verdicts)
    lacking = np.logical_or(*(np.maximum.reduce(side) < 0 for side in sides))
    verdicts.skip(lacking & options.literal, _NO_PLAYER)
    skip_other_rows(layout, sides, names, options, verdicts)
    verdicts.skip(lacking, _NO_PLAYER)
    facts = read_facts(layout.without(*layout.roles.keys() - _FACTS), options, verdicts)
    if "date" in facts:
        facts = facts.with_columns(facts["date"].scatter(undated, None))
    if "advantage" not in facts:
        # As in `Ratings.chances`, the first side is at home unless something says otherwise.
        facts = facts.with_columns(advantage=not layout.winner_first)
    away, neutral = _grounds(sheet, layout, in_one_cell)
    facts = facts.with_columns(facts["advantage"] & pl.Series(~neutral))
    sides = home_side_first(sides, away) if away.any() else sides
    skipped = verdicts.left_out()
    if not options.skip_bad and (verdicts.bad or (skipped and not sheet.from_file)):
        # A program expects a row of forecasts for each row of its frame.
        first = f"Row {skipped[0].line}: {skipped[0].reason}."
        cause = verdicts.cause_of(verdicts.bad) if verdicts.bad else first
        way_out = f"Fix it, or pass {option(skip_bad=True)} to leave it out."
        raise InputError(f"{located(sheet.source, cause)} {way_out}")

    kept, played = ~verdicts.dropped, Matches.empty(replace(names, shown=names.shown.clear()))
    if played_apart and (filled := _with_a_result(sheet, layout)).any():
        played = checked_matches(sheet, options)
        kept &= ~np.isin(sheet.lines, played.facts["line"].to_numpy())
        note = "A result that is not rated, such as a walkover, counts as still to be played"
        verdicts.remark(filled & kept, note, assumed=True)
    level = [np.zeros(len(sheet), np.int8)] * 2
    coming = kept_matches(sides, names, level, facts, kept)
    coming = replace(coming, skipped=skipped, notes=(*sheet.notes, *verdicts.notes))
    return Fixtures(coming if kept.all() else without_absentees(coming), played)


def _grounds(sheet: Sheet, layout: Layout, in_one_cell: Sequence[int]) -> tuple[Array, Array]:
    """The rows whose first side is away, as in "Ann @ Bob" or a venue of A, and the neutral."""
    grounds = found if (found := grounds_in(sheet)) is not None else np.zeros(len(sheet))
    away = (grounds == AWAY) & (layout.pair != ("home", "away"))
    for at in in_one_cell:
        away |= as_text(sheet.column(at)).str.contains(_VISITS).fill_null(False).to_numpy()
    return away, grounds == NEUTRAL


def _without_open_dates(sheet: Sheet, layout: Layout) -> tuple[Sheet, pl.Series]:
    """With blanks for "TBC", and the rows that have no date. In a file, a blank means ditto."""
    rows = pl.Series(dtype=pl.UInt32)
    if "date" not in layout:
        return sheet, rows
    dates = sheet.column(layout["date"])
    if dates.dtype == pl.String:
        rows = dates.str.contains(_OPEN_DATE).arg_true()
        dates = dates.clone().scatter(rows, None)
    sheet = sheet.with_cells({layout["date"]: dates})
    return sheet, rows if sheet.from_file else dates.is_null().arg_true()


def _with_a_result(sheet: Sheet, layout: Layout) -> Array:
    filled = np.zeros(len(sheet), bool)
    for column in layout.columns(*OUTCOMES):
        filled |= ~as_text(sheet.column(column)).str.contains(_NO_RESULT).fill_null(True).to_numpy()
    return filled


def _check_for_teams(names: Names, known: Names) -> None:
    """Else "Ann & Bob" would be forecast as one newcomer."""
    joined = names.shown.filter(names.shown.str.contains(f"(?i){JOINS}"))
    joined = joined.filter(~known.keys_of(joined).is_in(known.keys.implode()))
    if joined.is_empty():
        return
    parts = pl.DataFrame({"name": joined, "part": split(joined, JOINS)}).explode("part")
    is_known = known.keys_of(parts["part"].str.strip_chars()).is_in(known.keys.implode())
    if is_known.any():
        raise InputError(
            f'Is "{parts["name"].filter(is_known)[0]}" a team, or the name of one newcomer? '
            f"Pass {option(groups='teams')} or {option(groups='names')}."
        )
