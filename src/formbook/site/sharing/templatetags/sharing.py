"""A page's link preview and its Share button. Each tag takes the kind of page that it is on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext

from formbook.site.sharing.drawing import HEIGHT, WIDTH
from formbook.site.sharing.embeds import USUAL_ROWS
from formbook.site.sharing.links import own_link
from formbook.site.sharing.words import (
    event_in_words,
    joined_by_dots,
    results_title,
    table_in_words,
    table_title,
)
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import in_order

register = template.Library()

# In pixels: an embed's heading, summary and foot, and each of its rows.
_EMBED_FRAME, _EMBED_ROW = 160, 39


@dataclass(frozen=True)
class LinkPreview:
    title: str
    description: str
    page: str
    card: str = ""
    embed: str = ""
    feed: str = ""
    calendar: str = ""


def _table(scope: Scope, context: Context) -> LinkPreview:
    return LinkPreview(
        f"{scope.table_club or scope.title}: {table_title(scope)}",
        table_in_words(scope, context["players"]),
        scope.link("table"),
        card=own_link(scope, "card", v=_version(scope)),
        embed=own_link(scope, "embed"),
        feed=own_link(scope, "feed"),
    )


def _results(scope: Scope, context: Context) -> LinkPreview:
    feed = own_link(scope, "feed")
    return LinkPreview(results_title(scope), str(scope.game), scope.link("results"), feed=feed)


def _night(scope: Scope, context: Context) -> LinkPreview:
    assert scope.club
    place = scope.club.slug, context["night"].date
    return LinkPreview(
        f"{scope.club}, {date_format(place[1])}",
        context["summary"],
        scope.link("club-night", *place),
        card=scope.link("club-night-card", *place, v=_version(scope)),
    )


def _player(scope: Scope, context: Context) -> LinkPreview:
    career = context["career"]
    return LinkPreview(
        career.name,
        joined_by_dots(scope.table_club or scope.title, scope.game),
        scope.link("player", career.id),
        card=scope.link("player-card", career.id, v=_version(scope)),
    )


def _event(scope: Scope, context: Context) -> LinkPreview:
    event = context["event"]
    return LinkPreview(
        event.name,
        joined_by_dots(scope.clubs_by_id[event.club_id], event_in_words(event)),
        reverse("event", args=[event.pk]),
        card=reverse("event-card", args=[event.pk], query={"v": _version(scope)}),
        embed=reverse("event-embed", args=[event.pk]),
        calendar=own_link(scope, "calendar", game=None),
    )


def _events(scope: Scope, context: Context) -> LinkPreview:
    title = f"{scope.table_club or scope.title}: " + gettext("Events")
    return LinkPreview(
        title, "", scope.link("events"), calendar=own_link(scope, "calendar", game=None)
    )


_PAGES: dict[str, Callable[[Scope, Context], LinkPreview]] = {
    "table": _table,
    "results": _results,
    "night": _night,
    "player": _player,
    "event": _event,
    "events": _events,
}


def _version(scope: Scope) -> int:
    """Return a version for a card's address. Chat services would keep showing an old picture."""
    return 0 if scope.is_published else scope.stamp


@register.inclusion_tag("sharing/link_preview.html", takes_context=True)
def link_preview(context: Context, page: str) -> dict[str, Any]:
    scope: Scope = context["scope"]
    if scope.site.private:
        return {}
    shared = _PAGES[page](scope, context)
    return {
        "shared": shared,
        "published": scope.is_published,
        "address": scope.absolute(shared.page),
        "image": shared.card and scope.absolute(shared.card),
        "width": str(WIDTH),
        "height": str(HEIGHT),
    }


@register.inclusion_tag("sharing/buttons.html", takes_context=True)
def share_buttons(context: Context, page: str) -> dict[str, Any]:
    scope: Scope = context["scope"]
    if scope.site.private:
        return {}
    shared = _PAGES[page](scope, context)
    frame = shared.embed and format_html(
        '<iframe src="{}" title="{}" width="100%" height="{}" style="border:0;color-scheme:light" '
        'loading="lazy"></iframe>',
        scope.absolute(shared.embed),
        in_order(shared.title),
        _EMBED_FRAME + _EMBED_ROW * USUAL_ROWS,
    )
    return {
        "shared": shared,
        "address": scope.absolute(shared.page),
        "frame": frame,
        # A published site has cards only for its latest nights and their players.
        "has_card": shared.card and scope.absolute(shared.card),
        "published": scope.is_published,
    }
