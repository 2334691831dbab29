"""A column of dates, read in one order that all its values allow."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.ambiguous import answer
from formbook.reading.cells.numbering import as_text, number_values
from formbook.reading.cells.values import DITTO
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import keys_by_phrase
from formbook.wording import DateOrder, long_date

_MONTHS = keys_by_phrase("months")
# What Polars is to try, on a date's three parts. It would read 24 as a year of four digits too.
_ANY_ORDER = ("%d/%b/%y", "%b/%d/%y", "%d/%b/%Y", "%b/%d/%Y", "%Y/%b/%d", "%Y/%m/%d")
_FORMATS: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d/%m/%y", "%d/%m/%Y", *_ANY_ORDER),
    "mdy": ("%m/%d/%y", "%m/%d/%Y", *_ANY_ORDER),
    "ymd": ("%y/%m/%d", *_ANY_ORDER),
}
# A time has a colon, or else follows a whole date.
_TIME = (
    r"(?:^|[t\s])(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:\.[0-9]+)?))?"
    r"(?:[:.]\d+)*(?: *(?<half>[ap])\.?m\b\.?)? *(?:utc|gmt|z)? *(?<zone>[-+][\d:]{2,5})?"
)
_LOOSE_TIME = r"^(\d{8}|\d+[-/.]\d+[-/.]\d+)[t_ -](\d\d?)[-_.h]?(\d\d)[-_]?(\d\d)?z?$"
# Timestamps as programs write them. Each is distinct, so it is slow to take them apart.
_MACHINE_TIME = r"^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:?\d\d)?$"
# Nothing, or a date that lacks its day or its year.
_PARTIAL = (
    r"^(?:[-? ]*|n/?a|nat|unknown|tb[ad]|.*\?\?.*|\d{4}(?:[-/.]\d\d?)?|\d\d?[-/.]\d\d?\.?"
    rf"|\D*\d*\D*(?:{'|'.join(_MONTHS)})\D*|\D*(?:{'|'.join(_MONTHS)})\D*\d+\D*)$"
)
# Spreadsheets count days from here, and 1927 to 2119 have five digits that start with 1 to 7.
_SPREADSHEET_EPOCH = pl.datetime(1899, 12, 30)


@dataclass(frozen=True)
class Dates:
    """`date` is the day as written. `time` orders matches within it, if they all have one."""

    date: pl.Series
    time: pl.Series | None = None
    unreadable: Array | None = None
    note: str | None = None
    order: DateOrder = "dmy"


def read_dates(
    sheet: Sheet, column: pl.Series, order: DateOrder | None, ignored: Array, *, serial_days: bool
) -> Dates:
    """Rows in `ignored` have no say in the order. `serial_days` allows a spreadsheet's 45321."""
    if column.dtype == pl.Date:
        return Dates(column)
    if column.dtype == pl.Datetime:
        return Dates(column.dt.date(), column.dt.epoch("us"))
    if column.dtype == pl.String and (dates_and_times := _machine_times(column)):
        return dates_and_times
    (codes,), values = number_values([column])
    if values.str.contains(r"^[12]\d{3}-\d\d-\d\d$").all():
        days = values.str.to_date("%F", strict=False)
        if not days.has_nulls():
            return Dates(days.gather(codes))

    text = _spelled_out(values.str.strip_chars().str.to_lowercase(), serial_days)
    days = text.str.replace(_TIME, " ").str.strip_chars()
    readings = _readings(days)
    note = None
    if order is None:
        order, rival = _likeliest(readings[np.unique(codes[~ignored])])
        if rival:
            differs = (readings[order] != readings[rival]).fill_null(False).to_numpy()
            row = int(np.argmax(differs[codes] & ~ignored))
            code = int(codes[row])
            raise sheet.ask(
                f'{sheet.line(row)} has the date "{values[code].strip()}", '
                "and the other dates don't settle it. Which day is that?",
                *[answer(long_date(readings[one][code]), dates=one) for one in (order, rival)],
            )
        if not readings["dmy"].equals(readings["mdy"]):
            note = f"Dates are read as {order}."
    dates, clock = readings[order], times_of_day(text)
    unreadable = (dates.is_null() & ~days.str.contains(f"{_PARTIAL}|{DITTO}")).to_numpy()
    is_timed = dates.count() and (clock.is_not_null() | dates.is_null()).all()
    return Dates(
        dates.gather(codes),
        (dates.dt.epoch("us") + clock).gather(codes) if is_timed else None,
        unreadable[codes] if unreadable.any() else None,
        note,
        order,
    )


def times_of_day(column: pl.Series) -> pl.Series:
    """Microseconds since midnight, in UTC where a zone is given."""
    parts = as_text(column).str.to_lowercase().str.extract_groups(_TIME).struct.unnest()
    hour, minute, second = (pl.col(part).cast(pl.Float64) for part in ("hour", "minute", "second"))
    half, zone = pl.col("half"), pl.col("zone").str.replace(":", "").str.pad_end(5, "0")
    hours = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    offset = zone.cast(pl.Int32, strict=False).fill_null(0)
    minutes = 60 * hours + minute - offset.sign() * (offset.abs() // 100 * 60 + offset.abs() % 100)
    return parts.select(((60 * minutes + second.fill_null(0)) * 1e6).cast(pl.Int64)).to_series()


def _machine_times(column: pl.Series) -> Dates | None:
    """The dates, if all are timestamps in the form of the first."""
    form = re.match(_MACHINE_TIME, column[0] or "") if len(column) else None
    if form is None:
        return None
    zone = "%#z" if form[2] else ""
    times = column.str.to_datetime(f"%F{form[0][10]}%T%.f{zone}", strict=False, cache=False)
    dates = column.str.head(10).str.to_date("%F", strict=False)
    if times.has_nulls() or dates.has_nulls() or (dates.dt.year() < 1000).any():
        return None
    return Dates(dates, times.dt.epoch("us"))


def _spelled_out(text: pl.Series, serial_days: bool) -> pl.Series:
    """Rewrites 20260131, 1 p.m., a spreadsheet's serial days, and Unix seconds or milliseconds."""
    text = text.str.replace(_LOOSE_TIME, "$1 $2:$3:$4").str.strip_suffix(":")
    text = text.str.replace(r"(\d{4},? (?:at )?\d\d?)( ?[ap]\.?m\b)", "$1:00$2")
    text = text.str.replace(r"\bnoon$", "12:00").str.replace(r"\bmidnight$", "0:00")
    # No month is 19 or 20, so the year can't be the first part.
    text = text.str.replace(r"^(\d\d)(\d\d)((?:19|20)\d\d)$", "$1/$2/$3")
    if serial_days:
        text = text.str.replace(r"^(\d\d)(\d\d)(\d\d)$", "$1/$2/$3")
    cell = pl.first().str.replace(r"^(\d{4})(\d\d)(\d\d)(t|\b)", "$1-$2-$3 ")
    number = cell.str.replace(",", ".").cast(pl.Float64, strict=False).clip(0, 1e13)
    moment = (
        pl.when(cell.str.contains(r"^[1-7]\d{4}([.,]\d+)?$") & serial_days)
        .then(_SPREADSHEET_EPOCH + pl.duration(seconds=(number.clip(0, 1e5) * 86400).round()))
        .when(cell.str.contains(r"^\d{9,10}(\.\d+)?$"))
        .then((number.clip(0, 1e10) * 1e6).cast(pl.Int64).cast(pl.Datetime))
        .when(cell.str.contains(r"^\d{12,13}$"))
        .then((number * 1e3).cast(pl.Int64).cast(pl.Datetime))
    )
    return text.to_frame().select(moment.dt.to_string("%F %T%.f").fill_null(cell)).to_series()


def _readings(days: pl.Series) -> pl.DataFrame:
    """Each value's date in each order."""
    (codes,), distinct = number_values([days])
    parts = pl.DataFrame({"parts": [*map(_parts, distinct)]}, {"parts": pl.String})

    def dates(form: str) -> pl.Expr:
        date = pl.first().str.to_date(form, strict=False)
        if "%y" in form:
            # As POSIX has it, 69 is in the 1900s.
            date = pl.when(date.dt.year() == 2069).then(date.dt.offset_by("-100y")).otherwise(date)
        return pl.when(date.dt.year().is_between(1000, 9999)).then(date)

    by_order = {order: pl.coalesce(map(dates, forms)) for order, forms in _FORMATS.items()}
    return parts.select(**by_order)[codes]


def _parts(day: str) -> str:
    """Its numbers and its month, without weekdays and other words. Tuesday may look like March."""
    # A template's example is no day.
    words = re.findall(r"\d+|[^\W\d_]+", "" if day.startswith("e.g.") else day[:100])
    named = [_MONTHS.get(word[:4]) or _MONTHS.get(word[:3]) for word in words]
    last = max((at for at, month in enumerate(named) if month), default=-1)
    if sum(map(str.isdigit, words)) > 2:
        last = -1
    parts = (named[at] if at == last else word * word.isdigit() for at, word in enumerate(words))
    return "/".join(filter(None, parts))


def _likeliest(readings: pl.DataFrame) -> tuple[DateOrder, DateOrder | None]:
    """The order that fits the most values, and any that fits as well but disagrees."""
    best = min(_FORMATS, key=lambda order: readings[order].null_count())
    for rival in _FORMATS:
        one, other = readings[best], readings[rival]
        contests = other.null_count() == one.null_count() and (one != other).any()
        # Most short dates can be read year first, but that scatters them over decades.
        if contests and (rival != "ymd" or _days_spanned(other) < _days_spanned(one)):
            return best, rival
        # One slip of the finger must not turn all the other dates round.
        lone_witness = rival != "ymd" and other.null_count() == one.null_count() + 1
        both = one.is_not_null() & other.is_not_null()
        if lone_witness and both.sum() > 2:
            spans = [_days_spanned(dates.filter(both)) for dates in (other, one)]
            if 4 * spans[0] < spans[1]:
                return best, rival
    return best, None


def _days_spanned(dates: pl.Series) -> int:
    return int(np.ptp(dates.drop_nulls().to_physical().to_numpy()))
