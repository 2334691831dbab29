"""A column of dates, read in one format that is chosen from all its values."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array
from formbook.reading.cells.numbering import as_text, number_values
from formbook.reading.columns.words import words_of
from formbook.reading.sheet import Sheet
from formbook.wording import MONTHS, DateOrder, long_date

# In other languages, where they begin otherwise.
_OTHER_MONTHS = {"ene": 1, "gen": 1, "fév": 2, "mär": 3, "mrt": 3, "maa": 3, "avr": 4, "abr": 4}
_OTHER_MONTHS |= {"mai": 5, "mei": 5, "mag": 5, "giu": 6, "lug": 7, "aoû": 8, "ago": 8, "set": 9}
_OTHER_MONTHS |= {"okt": 10, "ott": 10, "dez": 12, "déc": 12, "dic": 12}
_OTHER_MONTHS |= {"fev": 2, "maj": 5, "out": 10}
_MONTHS = {name: number for number, name in enumerate(MONTHS, 1)} | _OTHER_MONTHS
# Other spellings, as the pattern for dates takes them.
_RESPELLINGS = {
    r"^(\d{4})(\d\d)(\d\d)$": "$1-$2-$3",
    # As in a file's name.
    r"^(\d{4})-?(\d\d)-?(\d\d)[_t -](\d\d)[-_:]?(\d\d)[-_:]?(\d\d)(z?)$": "$1-$2-$3 $4:$5:$6$7",
    r"^(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]": "$1-$2-$3",
    r"^(\d\d?)([a-z]{3})(\d+)$": "$1 $2 $3",
    r"^([a-z]{3} [a-z]{3} \d+) ([\d:]+)(?: [a-z]+)? (\d{4})$": "$3 $1 $2",
    r"^(\d{4}) [a-z]{3} ([a-z]{3} \d+)": "$2 $1",
    " juin ": " jun ",
    " juil": " jul",
}
# Timestamps as programs write them. Each is distinct, so the pattern would be slow on them.
_MACHINE_TIME = r"^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:?\d\d)?$"
_PART = r"\d{1,4}|\p{L}{3,}"
_GAP = r"(?:st|nd|rd|th|er|º)?(?: of | de |[-/., ]+)"
_DATE = (
    r"^(?:\p{L}{2,}\.?,? +)??"
    rf"(?<first>{_PART}){_GAP}(?<second>{_PART}){_GAP}(?<third>\d{{1,4}})\.?"
    r"(?:(?:t|,? +(?:at )?)(?<hour>\d{1,2})[:.](?<minute>\d\d)(?::(?<seconds>\d\d(?:\.\d+)?))?"
    r" *(?:(?<half>[ap])\.?m\.?)? *(?:z|utc|gmt|[a-z]{1,3}t)? *"
    r"(?:(?<zone_hours>[-+]\d\d):?(?<zone_minutes>\d\d)?)?)?$"
)
# Nothing, or a date that lacks its day or its year.
_PARTIAL = (
    r"^(?:[-?]*|n/?a|nat|unknown|.*\?\?.*|\d{4}(?:[-/.]\d\d?)?|\d\d?[/.]\d\d?\.?"
    rf"|(?:{'|'.join(_MONTHS)})\p{{L}}*[-. ]+\d{{1,4}}|\d\d?[-. ]+(?:{'|'.join(_MONTHS)})\p{{L}}*)$"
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


def read_dates(
    sheet: Sheet, index: int, order: DateOrder | None, ignored: Array, *, serial_days: bool
) -> Dates:
    """Rows in `ignored` have no say in the format. `serial_days` allows a spreadsheet's 45321."""
    column = _with_month_and_year(sheet, index)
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
    text = values.str.replace_all(r"\s+", " ").str.strip_chars().str.to_lowercase()
    text = _spelled_out(text, serial_days)
    parts = text.str.extract_groups(_DATE).struct.unnest()
    counted = np.zeros(len(text), bool)
    counted[codes[~ignored] if ignored.any() else slice(None)] = True
    readings = parts.select(**{name: _date_in(name) for name in ("dmy", "mdy", "ymd")})
    note = None
    if order is None:
        order, rival = _likeliest(readings.filter(counted))
        if rival:
            differs = (readings[order] != readings[rival]).fill_null(False).to_numpy()
            row = int(np.argmax(differs[codes] & ~ignored))
            one, other = (readings[name][int(codes[row])] for name in (order, rival))
            raise InputError(
                f'{sheet.place(row)}: the date "{sheet.cell(row, index)}" could be '
                f"{long_date(one)} or {long_date(other)}, and the other dates don't settle it.\n"
                f"Pass --dates {order} or --dates {rival}."
            )
        if not readings["dmy"].equals(readings["mdy"]):
            note = f"Dates are read as {order}."

    dates = readings[order]
    unreadable = (dates.is_null() & ~text.str.contains(_PARTIAL)).to_numpy()
    timed = (parts["hour"].is_not_null() | dates.is_null()).all() and dates.null_count() < len(
        dates
    )
    time = (
        parts.select(dates.dt.epoch("us") + _microseconds_into_day()).to_series() if timed else None
    )
    return Dates(
        dates.gather(codes),
        None if time is None else time.gather(codes),
        unreadable[codes] if unreadable.any() else None,
        note,
    )


def _with_month_and_year(sheet: Sheet, index: int) -> pl.Series:
    """A date may be spread over the columns year, month and day."""
    column, headers = sheet.column(index), list(map(words_of, sheet.headers))
    if headers[index] != ("day",) or not {("year",), ("month",)} <= set(headers):
        return column
    year, month = (as_text(sheet.column(headers.index((part,)))) for part in ("year", "month"))
    day = as_text(column)
    return year + "-" + month + "-" + day if day.str.contains(r"^\d\d?$").all() else column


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
    """Rewrites rarer spellings, a spreadsheet's serial days, and Unix seconds or milliseconds."""
    for spelling, plain in _RESPELLINGS.items():
        text = text.str.replace(spelling, plain)
    if not text.str.contains(r"^\d{5}").any():
        return text
    cell = pl.first()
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


def _date_in(order: str) -> pl.Expr:
    """Each value's date, where `order` decides whatever the value itself leaves open."""
    text = [pl.col(name) for name in ("first", "second", "third")]
    named = [
        part.str.head(3).replace_strict(_MONTHS, default=None, return_dtype=pl.Int32)
        for part in text
    ]
    first, second, third = (
        part.cast(pl.Int32, strict=False).fill_null(month)
        for part, month in zip(text, named, strict=True)
    )
    year_first = (text[0].str.len_chars() == 4) & named[0].is_null()
    if order == "ymd":
        year_first |= (text[2].str.len_chars() <= 2) & named[0].is_null() & named[1].is_null()
    month_first = named[0].is_not_null() | (named[1].is_null() & pl.lit(order == "mdy"))
    year = pl.when(year_first).then(first).otherwise(third)
    # The POSIX rule for two digits: 69 to 99 are in the 1900s.
    year = (
        pl.when(year < 69)
        .then(year + 2000)
        .when(year < 100)
        .then(year + 1900)
        .when(year > 999)
        .then(year)
    )
    month = pl.when(~year_first & month_first).then(first).otherwise(second)
    day = pl.when(year_first).then(third).when(month_first).then(second).otherwise(first)
    return pl.format("{}-{}-{}", year, month, day).str.to_date(
        "%Y-%m-%d", strict=False, cache=False
    )


def _likeliest(readings: pl.DataFrame) -> tuple[DateOrder, DateOrder | None]:
    """The order that fits the most values, and any that fits as well but disagrees."""
    orders: list[DateOrder] = ["dmy", "mdy", "ymd"]
    best = min(orders, key=lambda order: readings[order].null_count())
    for rival in orders:
        one, other = readings[best], readings[rival]
        contests = other.null_count() == one.null_count() and not other.equals(
            one, check_names=False
        )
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


def _microseconds_into_day() -> pl.Expr:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    half = pl.col("half")
    hour = (
        pl.when(half.is_null())
        .then(number("hour"))
        .otherwise(number("hour") % 12 + 12 * (half == "p"))
    )
    zone_sign = pl.when(pl.col("zone_hours").str.starts_with("-")).then(-1).otherwise(1)
    minutes = (
        (hour - number("zone_hours")) * 60 + number("minute") - zone_sign * number("zone_minutes")
    )
    return ((minutes * 60 + number("seconds")) * 1e6).cast(pl.Int64)
