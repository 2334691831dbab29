"""An event in words, for its picture card, its embed, a calendar and a chat group."""

from django.utils.formats import date_format, time_format
from django.utils.translation import gettext, pgettext

from formbook.site.events.labels import format_name
from formbook.site.events.models import Event
from formbook.site.pages.events.shown import Board, ShownEvent


def event_in_words(event: Event) -> str:
    """Return an event's format, and when it is."""
    when = date_format(event.date)
    if event.last_day and event.last_day != event.date:
        when = f"{when} – {date_format(event.last_day)}"
    if event.start_time and not event.is_drawn:
        when = f"{when}, {time_format(event.start_time)}"
    cancelled = [gettext("Cancelled")] if event.state == Event.State.CANCELLED else []
    return " · ".join([format_name(event), when, *cancelled])


def champions(shown: ShownEvent) -> str:
    """Return who has won, or "" if nobody has."""
    names = [name for _, name in shown.winners]
    if len(names) > 1:
        return gettext("%(names)s share first place.") % {"names": gettext(", ").join(names)}
    return gettext("%(name)s is the champion.") % {"name": names[0]} if names else ""


def board_in_words(shown: ShownEvent, board: Board) -> str:
    versus = pgettext("between two opponents", "v")
    line = f"{board.a} {versus} {board.b}"
    if not shown.is_league:
        words = gettext("Board %(number)s: %(pairing)s")
        line = words % {"number": board.pairing.board, "pairing": line}
    return f"{line} · {board.stage}" if board.stage else line
