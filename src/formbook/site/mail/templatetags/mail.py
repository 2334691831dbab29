"""What other apps' pages show of mail."""

import re
from textwrap import fill
from typing import Any
from unicodedata import east_asian_width
from urllib.parse import quote, urlencode

from django import template
from django.conf import settings
from django.utils.translation import get_language, gettext

from formbook.site.clubs.models import Club
from formbook.site.mail.quotes import MARGIN
from formbook.site.mailbox.models import OutboundEmail
from formbook.site.mailbox.queries import emails_of, open_emails, unfetched_emails
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import in_order

register = template.Library()
register.simple_tag(in_words)
register.simple_tag(unfetched_emails)


@register.filter
def as_written(text: str) -> str:
    """Make each line with English in it run from the left, and leave the others alone."""
    return "\n".join(
        in_order(line) if re.search("[A-Za-z]", line) else line for line in text.split("\n")
    )


@register.filter
def behind_margin(text: str, mark: str = MARGIN) -> str:
    """Mark each line as quoted, and wrap it too short for a mail program to break."""
    lines = filter(str.strip, text.split("\n"))
    margin = f"{mark} "
    return "\n".join(
        fill(each[:500], _width(each), initial_indent=margin, subsequent_indent=margin)
        for each in lines
    )


def _width(line: str) -> int:
    """Japanese and Chinese characters take two columns each."""
    return 34 if any(east_asian_width(letter) in "WF" for letter in line) else 68


_MOST_ON_THE_DESK = 10


@register.simple_tag
def how_to_write(scope: Scope, club: Club | None) -> dict[str, str]:
    assert settings.MAIL
    address = (
        settings.MAIL.tagged(club.mail_tag) if club and scope.has_clubs else settings.MAIL.address
    )
    length = club.length_for(scope.game) if club else scope.usual_length
    # The name is nobody's, so that an example sent as it stands records nothing.
    if get_language() == settings.LANGUAGE_CODE:
        example = "I beat NAME" + (f" {length}-{length // 2}" if scope.game.has_lengths else "")
    else:
        # Only English verbs are understood, and this has none.
        example = gettext("WINNER %(won)s LOSER %(lost)s") % {"won": length, "lost": length // 2}
    body = f"Game: {scope.game}\r\n{example}" if scope.has_games else example
    query = urlencode({"subject": "Result", "body": body}, quote_via=quote)
    return {"address": address, "example": example, "link": f"mailto:{quote(address, '@')}?{query}"}


@register.simple_tag
def mail_on_the_desk(scope: Scope) -> dict[str, Any]:
    waiting = open_emails(scope.actor).select_related("club", "player")
    count = waiting.count()
    return {
        "emails": waiting[:_MOST_ON_THE_DESK],
        "count": count,
        "has_more": count > _MOST_ON_THE_DESK,
        "is_used": scope.has_mail or emails_of(scope.actor).exists(),
    }


@register.simple_tag
def mail_health() -> dict[str, Any]:
    # Django imports every library of tags to render any page, and this brings in the mail clients.
    from formbook.site.mail.tasks import task_errors

    assert settings.MAIL
    return {
        "address": settings.MAIL.address,
        "errors": task_errors(settings.MAIL),
        "unsent": OutboundEmail.objects.exclude(due=None).count(),
        "refused": OutboundEmail.objects.exclude(refusal=None).count(),
    }
