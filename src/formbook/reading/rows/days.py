"""The day and time of each row's match."""

import re

import polars as pl

from formbook.reading.cells import values as cells
from formbook.reading.cells.dates import read_dates, times_of_day
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.headers import is_a_stamp, role_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.words import words_of
from formbook.reading.options import Options
from formbook.reading.rows.headings import headings
from formbook.reading.rows.non_results import is_total
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import Sheet

_NO_DAY_OF_PLAY = re.compile(r"(?i)\b(?:updated|printed|as (?:of|at)|deadline|by|since|until|to)\b")
# In words, as in "20 de enero de 2026".
_LONGEST_DATE = 5
_AN_HOUR = 3600 * 10**6
# A date with no year is within so many days of the one above it.
_FURTHEST_BACK, _FURTHEST_AHEAD = -91, 274


def read_days(verdicts: Verdicts, layout: Layout, options: Options) -> dict[str, pl.Series]:
    """The facts `date` and `time`, if the sheet gives them."""
    if "date" not in layout:
        return _from_headings(verdicts, options) if layout.pair and options.is_open("date") else {}
    sheet, column, notes = verdicts.sheet, layout["date"], verdicts.notes
    doubtful = "date" in layout.doubtful
    days = _whole_dates(sheet, column)
    stamp = _stamp_beside(sheet, column)
    if stamp is not None and days.has_nulls():
        # A form may ask for the day only if it was not today.
        days = as_text(days).fill_null(as_text(stamp))
    dates = read_dates(sheet, days, options.dates, verdicts.dropped, serial_days=not doubtful)
    none_read = dates.date.null_count() == len(sheet)
    if dates.unreadable is not None and not (none_read and doubtful):
        verdicts.skip(dates.unreadable & is_total(sheet.column(column)), "totals row")
        form = " in the form of the others" * (not none_read)
        form = f" in the order {options.dates}" if options.dates else form
        verdicts.reject_cells(dates.unreadable, column, '"{cell}" is not a date' + form, "date")
    if none_read:
        notes.append(f"{sheet.title(column)} holds no whole dates, so matches keep their order.")
        return {}
    if dates.note:
        notes.append(dates.note)
    date = _with_years(dates.date, days, verdicts, options)
    if date.has_nulls():
        # People write the date once, on the first row of an evening.
        verdicts.remark(date.is_null().to_numpy(), "Without a whole date, a row has the one above")
        date = date.forward_fill()
    time = dates.time
    if "time" in layout and (stamp is None or not is_a_stamp(sheet.headers[layout["time"]])):
        codes, values = sheet.distinct(layout["time"])
        clock = times_of_day(values).gather(codes)
        # Minutes and seconds may be how long a match took.
        hours = (clock.fill_null(24 * _AN_HOUR).to_numpy() // _AN_HOUR)[~verdicts.dropped]
        # Without "pm", 1:15 may come after 11:30.
        is_unclear = hours.max(initial=0) in (10, 11, 12) and hours.min(initial=12) in range(1, 7)
        if hours.max(initial=0) < 24 and not is_unclear:
            time = date.dt.epoch("us") + clock
    if time is None and stamp is not None and options.is_open("time"):
        # Reports may come days late, but those of one day come in their order.
        time = read_dates(sheet, stamp, dates.order, verdicts.dropped, serial_days=False).time
    return {"date": date} | ({} if time is None else {"time": time.forward_fill()})


def _stamp_beside(sheet: Sheet, column: int) -> pl.Series | None:
    """When a form was filled in, where this column is the day of play."""
    stamps = (at for at, title in enumerate(sheet.headers) if is_a_stamp(title) and at != column)
    return next((sheet.column(at) for at in stamps if sheet.kind(at) == "date"), None)


def _with_years(
    dates: pl.Series, days: pl.Series, verdicts: Verdicts, options: Options
) -> pl.Series:
    """Below "1 Sep 2026", "8 Sep" is of that year and "5 Jan" of the next."""
    if days.dtype != pl.String or dates.null_count() == days.null_count():
        return dates
    year = dates.forward_fill().dt.year().cast(pl.String)
    completed = (days + " " + year).zip_with(dates.is_null(), days)
    read = read_dates(verdicts.sheet, completed, options.dates, verdicts.dropped, serial_days=False)
    step = pl.col("read").forward_fill().diff().dt.total_days()
    turns = (step < _FURTHEST_BACK).cast(int) - (step > _FURTHEST_AHEAD).cast(int)
    frame = pl.DataFrame({"whole": dates, "read": read.date}).with_columns(
        turns=pl.when(pl.col("whole").is_null()).then(turns).fill_null(0),
        run=pl.col("whole").is_not_null().cum_sum(),
    )
    years = pl.format("{}y", pl.col("turns").cum_sum().over("run"))
    return frame.select(pl.coalesce("whole", pl.col("read").dt.offset_by(years))).to_series()


def _from_headings(verdicts: Verdicts, options: Options) -> dict[str, pl.Series]:
    """With no column of dates, a heading that ends in a date heads the matches below it."""
    sheet = verdicts.sheet
    has_others = sheet.book is not None and len(sheet.book.tabs) > 1
    is_labelled = any(role_of(title.partition(":")[0]) == "date" for title in sheet.titles)
    is_labelled |= bool(sheet.book) and _date_in(sheet.tab) == sheet.tab
    rows, text = headings(verdicts)
    if not (sheet.is_table and len(sheet) and (has_others or is_labelled or len(rows))):
        return {}
    found = text.replace({one: _date_in(one) for one in text.unique()})
    days = pl.repeat(None, len(sheet), dtype=pl.String, eager=True).scatter(rows, found)
    # Among other words, a lone title or sheet's name may give the day on which the file was saved.
    if days[0] is None and (has_others or is_labelled or days.count()):
        days[0] = next(filter(None, map(_date_in, (*sheet.titles[::-1], sheet.tab))), None)
    if not days.count():
        return {}
    dates = read_dates(sheet, days, options.dates, days.is_null().to_numpy(), serial_days=False)
    date = _with_years(dates.date, days, verdicts, options).forward_fill()
    return {"date": date} if date.count() else {}


def _date_in(heading: str) -> str | None:
    """The date at the end of "Round 2 - 20 January 2026". Alone, it need have no year."""
    words = heading.strip(" ()").replace("(", " ").split()
    ends = (" ".join(words[-count:]) for count in range(1, min(len(words), _LONGEST_DATE) + 1))
    whole = next((end for end in ends if cells.kind_of(end) == "date"), None)
    if whole:
        return None if _NO_DAY_OF_PLAY.search(heading) else whole
    return heading.strip() if cells.kind_of(f"{heading.strip()} 2000") == "date" else None


def _whole_dates(sheet: Sheet, index: int) -> pl.Series:
    """A date may be spread over the columns year, month and day."""
    column, headers = sheet.column(index), list(map(words_of, sheet.headers))
    if headers[index] != ("day",) or not {("year",), ("month",)} <= set(headers):
        return column
    year, month = (as_text(sheet.column(headers.index((part,)))) for part in ("year", "month"))
    day = as_text(column)
    return year + "-" + month + "-" + day if day.str.contains(r"^\d\d?$").all() else column
