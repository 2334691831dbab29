"""The words that picture cards, link previews, embeds, feeds and chat posts have in common."""

from collections.abc import Sequence

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.formats import date_format, time_format
from django.utils.translation import gettext, ngettext, pgettext

from formbook.site.events.labels import format_name
from formbook.site.events.models import Event
from formbook.site.pages.events.shown import Board, ShownEvent
from formbook.site.web.scope import Scope


def joined_by_dots(*parts: object) -> str:
    """Join the parts that are not empty."""
    return " · ".join(str(part) for part in parts if part)


def and_more(count: int) -> str:
    words = ngettext("… and %(count)s more", "… and %(count)s more", count)
    return words % {"count": intcomma(count)}


def table_title(scope: Scope) -> str:
    return gettext("%(game)s ratings") % {"game": scope.game}


def table_in_words(scope: Scope, players: int) -> str:
    words = ngettext(
        "%(count)s player, rated by %(system)s.", "%(count)s players, rated by %(system)s.", players
    )
    return words % {"count": intcomma(players), "system": scope.game.system.title}


def results_title(scope: Scope) -> str:
    return gettext("Results at %(club)s") % {"club": scope.table_club or scope.title}


def event_in_words(event: Event) -> str:
    """Return an event's format, and when it is."""
    when = date_format(event.date)
    if event.start_time and not event.is_drawn:
        when = f"{when}, {time_format(event.start_time)}"
    if event.last_day and event.last_day != event.date:
        when = f"{when} – {date_format(event.last_day)}"
    is_cancelled = event.state == Event.State.CANCELLED
    return joined_by_dots(format_name(event), when, is_cancelled and gettext("Cancelled"))


def champions(shown: ShownEvent) -> str:
    """Return who has won, or "" if nobody has."""
    names = [name for _, name in shown.winners]
    if len(names) > 1:
        return gettext("%(names)s share first place.") % {"names": gettext(", ").join(names)}
    return gettext("%(name)s is the champion.") % {"name": names[0]} if names else ""


def boards_in_words(shown: ShownEvent, boards: Sequence[Board]) -> tuple[str, list[str]]:
    """Return the round that all the boards share, and a line each. If none is, each has its own."""
    stages = {board.stage for board in boards}
    shared = stages.pop() if len(stages) == 1 else ""
    return shared, [
        joined_by_dots(_pairing(shown, each), not shared and each.stage) for each in boards
    ]


def _pairing(shown: ShownEvent, board: Board) -> str:
    versus = pgettext("between two opponents", "v")
    line = f"{board.a} {versus} {board.b}"
    if shown.is_league:
        return line
    words = gettext("Board %(number)s: %(pairing)s")
    return words % {"number": board.pairing.board, "pairing": line}
