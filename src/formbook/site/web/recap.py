"""A night in words, for its page, its picture card and a chat group."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from formbook.site.clubs.models import Club
from formbook.site.standings.highlights import highlights
from formbook.site.standings.night import Night
from formbook.site.standings.standings import Standings
from formbook.site.web.templatetags.formbook import in_order, signed

_MOST_NAMED = 3


def recap(standings: Standings, club: Club, night: Night) -> list[str]:
    """Return plain sentences in the current language: the number of matches, then the best news.

    Nobody is named for losing, except as the favourite in an upset.
    """
    found, decimals = highlights(standings, club, night), standings.system.decimals
    count = len(night.matches)
    sentences = [
        ngettext("%(count)s match.", "%(count)s matches.", count) % {"count": intcomma(count)}
    ]
    if found.new_leader:
        sentences.append(_("%(name)s is the new leader.") % {"name": found.new_leader})
    if gains := [
        f"{mover.name} {signed(mover.change, decimals)}"
        for mover in night.movers[:_MOST_NAMED]
        if mover.change > 0
    ]:
        sentence = ngettext("Best gain: %(names)s.", "Best gains: %(names)s.", len(gains))
        sentences.append(sentence % {"names": _listed(gains)})
    if night.upset:
        sentences.append(
            _("The upset of the night: %(result)s.") % {"result": night.upset.headline}
        )
    if names := found.first_wins:
        sentence = ngettext("A first win for %(names)s.", "First wins for %(names)s.", len(names))
        sentences.append(sentence % {"names": _listed(names)})
    if names := found.newcomers:
        sentence = ngettext(
            "A first night here for %(names)s.", "First nights here for %(names)s.", len(names)
        )
        sentences.append(sentence % {"names": _listed(names)})
    return list(map(in_order, sentences))


def _listed(names: list[str]) -> str:
    # Translators: this goes between the names in a list.
    named, others = _(", ").join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    if others <= 0:
        return named
    words = ngettext("%(names)s and %(count)s other", "%(names)s and %(count)s others", others)
    return words % {"names": named, "count": intcomma(others)}
