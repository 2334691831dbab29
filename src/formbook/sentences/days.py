"""Dates as they stand in a sentence: "5 March", "last night", "Tuesday", "3/4"."""

import datetime as dt
import re
from contextlib import suppress

from formbook.sentences.model import Setting, UnclearError
from formbook.wording import MONTHS, either, gettext, long_date

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAY = "(?:(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?:19|20)\d\d)?"
_CLOCK = r"(?:(?:t|,? )[012]\d:[0-5]\d(?::\d\d)?z?)?"
CALENDAR = "|".join(
    (
        rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_CLOCK}",
        rf"\d\d?[-/.]\d\d?[-/.]\d{{4}}{_CLOCK}",
        r"\d\d?/\d\d?(?:/\d\d(?:\d\d)?)?(?![/\d])",
        r"\d\d?\.\d\d?\.(?:\d\d(?:\d\d)?)?",
        rf"\d\d?-{_MONTH}(?:-\d\d(?:\d\d)?)?",
        rf"(?:the )?{_DAY}\.? ?(?:of )?{_MONTH}\.?{_YEAR}",
        rf"{_MONTH}\.? (?:the )?{_DAY}(?! ?[-:] ?\d| ?(?:point|pt)){_YEAR}",
    )
)
_DAYS_AGO = {"today": 0, "tonight": 0, "this": 0, "yesterday": 1, "last night": 1}
_VAGUE = (
    "(?:last|this|at the|over the) (?:week|weekend|month|year|season|time)"
    "|the other (?:day|night)"
    rf"|(?:in|last) (?:{_MONTH}{_YEAR}|\d{{4}})|{_MONTH} \d{{4}}|\w+ (?:weeks?|months?|years?) ago"
)
DATE = (
    rf"(?:on |date: ?)?(?:(?:{_WEEKDAY}\.?,? )?(?:{CALENDAR})|(?:last )?{_WEEKDAY}(?:'s)?"
    r"|(?:today|tonight|yesterday|last night)(?:'s)?|this (?:morning|afternoon|evening)"
    rf"|\d\d? days? ago|{_VAGUE})|on the {_DAY}"
)
_CALENDAR_AT_END = re.compile(rf"(?:{CALENDAR})$")
_LEAP_YEARS_APART = 8


def read_date(written: str, setting: Setting) -> dt.date:
    """The day meant by text that matches `DATE`. Without a year, it is the latest such day."""
    text = re.sub(r"^(?:on |date: ?)|'s$", "", written.lower())
    weekday = re.search(rf"\b{_WEEKDAY}\b", text)
    if calendar := _CALENDAR_AT_END.search(text):
        days = _calendar_days(calendar[0], setting)
    elif setting.written_today and not re.fullmatch(_VAGUE, text):
        days = _recent_days(text, setting.today)
    else:
        raise UnclearError(
            gettext('Which day was "%(written)s"? Give the date, such as 5 March 2026.')
            % {"written": written}
        )
    if not days:
        raise UnclearError(gettext('"%(written)s" is not a date.') % {"written": written})
    if weekday:
        named = {day for day in days if _WEEKDAYS[day.weekday()] == weekday[0][:3]}
        if not named:
            # Django's own catalogues have the days of the week.
            day_name = gettext(format(max(days), "%A"))
            raise UnclearError(
                gettext("%(date)s is a %(weekday)s. Which day was it?")
                % {"date": long_date(max(days)), "weekday": day_name}
            )
        days = named
    past = sorted(day for day in days if day <= setting.today)
    if not past:
        raise UnclearError(
            gettext("%(date)s is still to come. Which day was it?") % {"date": long_date(min(days))}
        )
    if len(past) > 1:
        choices = list(map(long_date, past))
        raise UnclearError(
            gettext('Is "%(written)s" %(choices)s? Write the month in words.')
            % {"written": written, "choices": either(choices)},
            choices,
        )
    return past[0]


def is_mere_title(written: str, setting: Setting) -> bool:
    """In a heading, "this week" or a file's "Tuesday ladder" is no date, and no fault."""
    text = written.lower()
    if not setting.written_today:
        return not _CALENDAR_AT_END.search(text)
    now = ("this ", MONTHS[setting.today.month - 1])
    return bool(re.fullmatch(_VAGUE, text)) and text.removeprefix("in ").startswith(now)


def _recent_days(text: str, today: dt.date) -> set[dt.date]:
    recent = (today - dt.timedelta(days) for days in range(text.startswith("last"), 100))
    if number := re.search(r"\d+", text):
        if text.endswith("ago"):
            return {today - dt.timedelta(int(number[0]))}
        return set([day for day in recent if day.day == int(number[0])][:1])
    for words, days in _DAYS_AGO.items():
        if text.startswith(words):
            return {today - dt.timedelta(days)}
    weekday = _WEEKDAYS.index(text.removeprefix("last ")[:3])
    return {next(day for day in recent if day.weekday() == weekday)}


def _calendar_days(text: str, setting: Setting) -> set[dt.date]:
    parts = re.findall(r"\d+", text)[:3]
    numbers: list[int] = list(map(int, parts))
    orders: dict[str, tuple[int | None, int, int]]
    if month := re.search(_MONTH, text):
        year = numbers[1] if numbers[1:] else None
        orders = {"named": (year, MONTHS.index(month[0][:3]) + 1, numbers[0])}
    elif len(parts[0]) == 4 or (setting.dates == "ymd" and len(parts) == 3 and len(parts[2]) < 4):
        orders = {"ymd": (numbers[0], numbers[1], numbers[2])}
    else:
        year = numbers[2] if numbers[2:] else None
        orders = {"dmy": (year, numbers[1], numbers[0]), "mdy": (year, numbers[0], numbers[1])}
        if setting.dates in orders:
            orders = {setting.dates: orders[setting.dates]}
    latest = min(setting.horizon or setting.today, setting.today)
    return set(filter(None, (_day(*order, latest) for order in orders.values())))


def _day(year: int | None, month: int, day: int, latest: dt.date) -> dt.date | None:
    if year is not None and year < 100:
        # The POSIX rule for two digits, as in a column of dates.
        year += 2000 if year < 69 else 1900
    for tried in [year] if year else range(latest.year, latest.year - _LEAP_YEARS_APART - 1, -1):
        with suppress(ValueError):
            if (found := dt.date(tried, month, day)) <= latest or year:
                return found if tried > 999 else None
    return None
