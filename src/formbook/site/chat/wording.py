"""Putting a post into words, as things stand when it is sent.

So a match that has been undone is left out, and an erased player is never named.
"""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext

from formbook.site.chat.models import Post
from formbook.site.chat.text import Text
from formbook.site.events import draws
from formbook.site.ledger.models import Revision, State
from formbook.site.pages.events.shown import ShownEvent
from formbook.site.sharing.words import boards_in_words, champions, joined_by_dots
from formbook.site.standings.named_match import NamedMatch, find_match
from formbook.site.standings.night import night
from formbook.site.web.recap import recap
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import signed

MOST_RESULTS = 15
# An older SQLite takes no more values in one query.
_IDS_AT_A_TIME = 900


def text_of(post: Post) -> Text | None:
    """Return the post's text in the active language, or None if nothing is left to say."""
    club, scope = post.group.club, Scope(HttpRequest())
    if post.kind == Post.Kind.TEST:
        said = gettext("This is a test. News of %(club)s will be posted here.")
        return Text(said % {"club": club})
    assert post.game_id
    scope.at(club.pk, post.game_id)
    if post.event:
        return _event_news(scope, post, post.event)
    return _results(scope, post) if post.kind == Post.Kind.RESULTS else _recap(scope, post)


def _results(scope: Scope, post: Post) -> Text | None:
    standing = Revision.objects.filter(state=State.COUNTED, club=scope.club, game=scope.game)
    counted = [
        revision
        for start in range(0, len(post.matches), _IDS_AT_A_TIME)
        for revision in standing.filter(match__in=post.matches[start : start + _IDS_AT_A_TIME])
        .current()
        .order_by("match")
    ]
    if not counted:
        return None
    matches = [
        find_match(scope.standings, each.match, each.club_id, each.result)
        for each in counted[:MOST_RESULTS]
    ]
    page = reverse("match", args=[matches[0].id]) if len(counted) == 1 else scope.link("results")
    lines = [_result(scope, match) for match in matches]
    return Text(_heading(scope), lines, _address(page), len(counted) - len(matches))


def _result(scope: Scope, match: NamedMatch) -> str:
    decimals = scope.game.system.decimals
    # A headline names two sides in this order, but of a field only its winners.
    changes = ", ".join(
        f"{seat.name if len(match.sides) > 2 else ''} {signed(seat.change, decimals)}".strip()
        for side in match.ranked
        for seat in side.players
        if seat.change is not None
    )
    line = f"{match.headline} {match.score_line} ({changes or gettext('not rated')})"
    is_today = scope.club and match.date == scope.club.today()
    return line if is_today else f"{date_format(match.date, 'MONTH_DAY_FORMAT')}: {line}"


def _recap(scope: Scope, post: Post) -> Text | None:
    assert scope.club
    assert post.day
    found = night(scope.standings, scope.club.pk, post.day)
    if not len(found.matches):
        return None
    return Text(
        joined_by_dots(_heading(scope), date_format(post.day)),
        recap(scope.standings, scope.club, found),
        _address(scope.link("club-night", scope.club.slug, post.day)),
    )


def _event_news(scope: Scope, post: Post, number: int) -> Text | None:
    event, draw = draws.read(number) or (None, None)
    if not (event and draw):
        return None
    shown = ShownEvent(scope, event, draw)
    if post.kind == Post.Kind.CHAMPION:
        is_same = sorted(draw.play.winners) == post.matches
        stage, lines = "", [champions(shown)] if is_same and shown.winners else []
    else:
        called = [board for board in shown.boards if board.pairing.number in post.matches]
        stage, lines = boards_in_words(shown, called)
    address = _address(reverse("event", args=[number]))
    return Text(joined_by_dots(scope.club, event, stage), lines, address) if lines else None


def _heading(scope: Scope) -> str:
    return joined_by_dots(scope.club, scope.has_games and scope.game)


def _address(path: str) -> str:
    """Without a public address, a link would lead a member's phone nowhere."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else ""
