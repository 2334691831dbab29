"""The words for formats, rounds and tie-breaks."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from formbook.events.records import Pairing
from formbook.site.events.models import Event


def format_name(event: Event) -> str:
    if is_league(event):
        return _("League")
    return {
        Event.Format.KNOCKOUT: _("Knockout"),
        Event.Format.DOUBLE_KNOCKOUT: _("Double knockout"),
        Event.Format.SWISS: pgettext("a tournament's format", "Swiss"),
        Event.Format.ROUND_ROBIN: _("Round robin"),
        Event.Format.OPEN: _("Open play"),
    }[Event.Format(event.format)]


def is_league(event: Event) -> bool:
    """A round robin over several days, whose matches have no boards and come in any order."""
    return event.format == Event.Format.ROUND_ROBIN and (event.last_day or event.date) > event.date


def section_name(section: str) -> str:
    return {
        "main": _("Main draw"),
        "consolation": _("Consolation"),
        "upper": _("Winners' half"),
        "lower": _("Losers' half"),
        "final": _("Grand final"),
    }[section]


def round_name(section: str, round: int, last: int = 0) -> str:
    """Name a round within its section, whose `last` round is the final."""
    if section == "final":
        return pgettext("a round", "Final") if round == 1 else _("Second final")
    if round == last:
        return pgettext("a round", "Final")
    if section == "main" and last - round in (1, 2):
        return _("Semi-finals") if last - round == 1 else _("Quarter-finals")
    return _("Round %(number)s") % {"number": round}


def stage_name(pairing: Pairing, last_rounds: Mapping[str, int]) -> str:
    """Name a pairing's round, with its section unless that is the main one."""
    section = pairing.section
    stage = round_name(section, pairing.round, last_rounds.get(section, 0))
    is_apart = section in ("consolation", "upper", "lower")
    return f"{section_name(section)} · {stage}" if is_apart else stage


def tie_break_name(code: str) -> str:
    return {
        "head_to_head": _("head to head"),
        "buchholz": _("Buchholz (the opponents' points)"),
        "difference": _("score difference"),
    }[code]
