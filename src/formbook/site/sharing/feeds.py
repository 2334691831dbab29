"""An Atom feed of results."""

import re

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from formbook.site.ledger.models import REMARKS, Revision
from formbook.site.sharing.access import public_scope
from formbook.site.sharing.links import own_link
from formbook.site.sharing.words import joined_by_dots, results_title
from formbook.site.standings.lists import results
from formbook.site.web.templatetags.formbook import in_order

RESULTS_IN_A_FEED = 50
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@require_safe
def results_feed(request: HttpRequest, club: str | None = None) -> HttpResponse:
    scope = public_scope(request).choose(club)
    feed = Atom1Feed(
        title=_for_xml(joined_by_dots(results_title(scope), scope.has_games and scope.game)),
        link=scope.absolute(scope.link("results")),
        description=None,
        language=get_language(),
        author_name=_for_xml(scope.table_club or scope.title),
        feed_url=(address := scope.absolute(own_link(scope, "feed"))),
        feed_guid=address,
    )
    matches = results(scope.standings, scope.club_id)[:RESULTS_IN_A_FEED]
    revisions = Revision.objects.filter(match__in=[match.id for match in matches])
    times = list(
        revisions.exclude(action__in=REMARKS).order_by("number").values_list("match", "change__at")
    )
    reported, changed = dict(reversed(times)), dict(times)
    for match in matches:
        words = render_to_string("parts/match_in_words.txt", {"match": match, "game": scope.game})
        link = scope.absolute(reverse("match", args=[match.id]))
        if not link:
            # A published site may have no page for it.
            continue
        feed.add_item(
            title=_for_xml(f"{match.headline} {match.score_line}".strip()),
            link=link,
            # Atom's summary is HTML.
            description=escape(_for_xml(words.strip())),
            unique_id=link,
            pubdate=reported[match.id],
            updateddate=changed[match.id],
            categories=[_for_xml(scope.clubs_by_id[match.club])],
        )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


def _for_xml(text: object) -> str:
    return in_order(_NOT_IN_XML.sub("", str(text)))
