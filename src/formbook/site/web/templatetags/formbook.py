"""Figures and links for templates."""

import re
from datetime import date
from functools import cache, lru_cache
from typing import Any

from django import template
from django.template import Context, defaultfilters
from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language, gettext, ngettext, pgettext

from formbook.site.clubs.models import Club
from formbook.site.web.scope import Scope
from formbook.wording import local_number

register = template.Library()

# Hebrew, Arabic and their neighbours, with the joined forms of their letters.
_LETTERS = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_RIGHT_TO_LEFT = re.compile(rf"{_LETTERS}(?:[ .'\"’\u200c-]+{_LETTERS})*")


@register.filter
def points(value: float | None, decimals: int = 0, mark: str = "") -> str:
    return "" if value is None else local_number(f"{value:.{decimals}f}", mark)


@register.filter
def signed(value: float | None, decimals: int = 0, mark: str = "") -> str:
    """Format a change. It has a decimal even where ratings have none."""
    if value is None:
        return ""
    size = fine(abs(value), decimals, mark)
    return size if not size.strip("0.,") else f"{'+' if value > 0 else '−'}{size}"


@register.filter
def fine(value: float | None, decimals: int = 0, mark: str = "") -> str:
    """Format a rating that stands beside a change."""
    return points(value, max(decimals, 1), mark)


@register.filter
def trend(value: float | None) -> str:
    return "up" if value and value > 0 else "down"


@register.filter
def percent(value: float, decimals: int = 0) -> str:
    return gettext("%(number)s%%") % {"number": points(value * 100, decimals)}


@register.filter
def figure(value: float, mark: str = "") -> str:
    return local_number(f"{value:.6g}", mark)


@register.filter("date", expects_localtime=True)
def remembered_date(value: Any, pattern: Any = None) -> str:
    """Django's own filter. A list of matches has the same few days many times."""
    if type(value) is not date:
        return defaultfilters.date(value, pattern)
    return day_in(get_language(), value, pattern and str(pattern))


@lru_cache(maxsize=4096)
def day_in(language: str, day: date, pattern: str | None) -> str:
    return defaultfilters.date(day, pattern)


@register.filter
def in_order(text: object) -> str:
    """Put a left-to-right mark on each side of any name that runs the other way.

    Otherwise "A beat B 7-3" is shown as "A beat 3-7 B", or even from its end.
    """
    return _RIGHT_TO_LEFT.sub("\u200e\\g<0>\u200e", str(text))


@register.filter
def longest_word(name: str) -> int:
    return max(map(len, name.replace("-", "- ").split()), default=0)


@register.filter
@lru_cache(maxsize=4096)
def width(name: str) -> str:
    """Return a class for a table's row whose name may not fit beside its figures on a phone."""
    longest = longest_word(name)
    return "longer" if longest > 14 else "long" if longest > 9 else ""


@register.filter
def size(number: int) -> int:
    return abs(number)


@register.filter
def movement(places: int | None) -> str:
    """Draw the places that a player has gained in a week. With None, they are new to the table."""
    return movement_in(get_language(), places)


@lru_cache(maxsize=1024)
def movement_in(language: str, places: int | None) -> str:
    if places is None:
        return format_html('<small class="moved up">{}</small>', pgettext("in the table", "new"))
    if places > 0:
        sign, label = "▲", ngettext("up %(count)s place", "up %(count)s places", places)
    else:
        sign, label = "▼", ngettext("down %(count)s place", "down %(count)s places", -places)
    mark = '<small class="moved {}" role="img" aria-label="{}">{}{}</small>'
    return format_html(mark, trend(places), label % {"count": abs(places)}, sign, abs(places))


@register.filter
def marks(recent: list[str]) -> str:
    """Draw recent outcomes as dots. They are cached, since a table has a hundred rows of them."""
    return marks_in(get_language(), tuple(recent))


@cache
def marks_in(language: str, recent: tuple[str, ...]) -> str:
    words = {"win": gettext("win"), "draw": gettext("draw"), "loss": gettext("loss")}
    label = ", ".join(words[outcome] for outcome in recent)
    dots = format_html_join("", '<i class="{}"></i>', ((outcome,) for outcome in recent))
    return format_html('<span class="form" role="img" aria-label="{}">{}</span>', label, dots)


@register.filter
def at(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping[key]


@register.simple_tag(takes_context=True)
def link(context: Context, name: str, *args: object, **query: object) -> str:
    scope: Scope = context["scope"]
    return scope.link(name, *args, **query)


@register.simple_tag(takes_context=True)
def link_to_club(context: Context, name: str, club: Club | None = None) -> str:
    scope: Scope = context["scope"]
    return scope.link_to_club(name, club)
