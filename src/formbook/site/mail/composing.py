"""Putting an outbound email into words, from the templates in mail/outbound.

An email may come back in a reply, and must not read as a result. So matches and questions stand
behind a margin, which marks a quote, and no line names both sides of a match.
"""

import re
from collections.abc import Callable
from email.utils import formataddr
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import translation

from formbook.site.clubs.models import Club, Game, Site
from formbook.site.intake.players import PlayerIndex
from formbook.site.ledger.models import Revision, State
from formbook.site.mail.housekeeping import results_waiting
from formbook.site.mail.links import link, token_of
from formbook.site.mail.questions import MOST_QUESTIONS, questions_of
from formbook.site.mail.summaries import summaries_of
from formbook.site.mail_settings import MailSettings
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.site.mailbox.queries import emails_waiting
from formbook.site.web.identity import officer
from formbook.site.web.languages import usual_language

Kind = OutboundEmail.Kind
Context = dict[str, Any]


def compose(mail: MailSettings, outbound: OutboundEmail) -> EmailMessage | None:
    """Return the message to send, or None if there is no longer anything to say."""
    with translation.override(_language(outbound)):
        return _compose(mail, outbound)


def _language(outbound: OutboundEmail) -> str:
    """Return the language of the club concerned. Mail about the desk is English, as the desk is."""
    if outbound.kind in (Kind.REMINDER, Kind.PROOF):
        return settings.LANGUAGE_CODE
    if outbound.in_reply_to and outbound.in_reply_to.club:
        return usual_language([outbound.in_reply_to.club])
    played_at = Revision.objects.filter(match__in=outbound.matches).current().values("club")
    return usual_language(list(Club.objects.filter(pk__in=played_at) or Club.objects.all()))


def _compose(mail: MailSettings, outbound: OutboundEmail) -> EmailMessage | None:
    context = _CONTEXTS[outbound.kind](outbound)
    if context is None:
        return None
    clubs, stop = list(Club.objects.all()[:2]), link("mail-stop", token_of(outbound.recipient))
    title = Site.load().title(clubs)
    context |= {
        "template": f"mail/outbound/{outbound.kind}.txt",
        "email": outbound.in_reply_to,
        "has_clubs": len(clubs) > 1,
        "has_games": Game.objects.count() > 1,
        "title": title,
        "stop": stop,
    }
    # A template's first line is its subject, and its tags leave blank lines behind.
    lines = render_to_string("mail/outbound/base.txt", context).strip().split("\n")
    subject, *body = map(str.rstrip, lines)
    return EmailMessage(
        subject,
        re.sub(r"\n{3,}", "\n\n", "\n".join(body)).strip() + "\n",
        formataddr((title, mail.address)),
        [outbound.recipient.address],
        headers=_headers(mail, outbound, stop),
    )


def _headers(mail: MailSettings, outbound: OutboundEmail, stop: str) -> dict[str, str]:
    answered = outbound.in_reply_to
    headers = {
        "Content-Language": translation.get_language(),
        "Auto-Submitted": "auto-replied" if answered else "auto-generated",
        # Exchange looks only at this.
        "X-Auto-Response-Suppress": "All",
        "List-Unsubscribe": f"<{stop}>",
        # It is the same in each try, so that a mailbox can drop a second copy.
        "Message-ID": f"<{outbound.pk}.{outbound.queued:%Y%m%d%H%M%S%f}@{mail.domain}>",
    }
    if stop.startswith("https:"):
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    if answered and answered.message_id:
        headers |= dict.fromkeys(("In-Reply-To", "References"), answered.message_id)
    return headers


def _receipt(outbound: OutboundEmail) -> Context | None:
    email, summaries = outbound.in_reply_to, summaries_of(outbound)
    assert email
    is_open = email.state in InboundEmail.OPEN
    if not (summaries or is_open):
        return None
    player_index = PlayerIndex(list(Game.objects.all())) if email.questions else None
    questions = questions_of(email, player_index) if player_index else []
    duplicates = [each.is_duplicate for each in summaries]
    return {
        "summaries": summaries,
        "all_count": all(each.current.state == State.COUNTED for each in summaries),
        "has_own": not all(duplicates),
        "has_duplicates": any(duplicates) or any(each.is_asked for each in summaries),
        "is_open": is_open,
        "questions": questions[:MOST_QUESTIONS],
        "more": len(questions[MOST_QUESTIONS:]),
        "link": link("mail-results", token_of(outbound)),
    }


def _confirm(outbound: OutboundEmail) -> Context | None:
    """The request repeats nothing of the message, which anyone may have written."""
    if not outbound.in_reply_to or outbound.in_reply_to.state != InboundEmail.State.UNCONFIRMED:
        return None
    return {"link": link("mail-confirm", token_of(outbound))}


def _unrecorded(outbound: OutboundEmail) -> Context | None:
    """This too repeats nothing of the message."""
    if not outbound.in_reply_to or outbound.in_reply_to.state == InboundEmail.State.DONE:
        return None
    return {"link": link("mail-results", token_of(outbound))}


def _news(outbound: OutboundEmail) -> Context | None:
    sent = outbound.recipient.outbound_emails.filter(kind=Kind.NEWS, sent__isnull=False)
    told = {match for matches in sent.values_list("matches", flat=True) for match in matches}
    # A match that came and went before they heard of it is no news.
    summaries = [
        each
        for each in summaries_of(outbound)
        if each.current.state == State.COUNTED or each.match.id in told
    ]
    if not summaries:
        return None
    return {
        "summaries": summaries,
        "all_void": all(each.current.state == State.VOID for each in summaries),
        "link": link("mail-results", token_of(outbound)),
    }


def _reminder(outbound: OutboundEmail) -> Context | None:
    assert outbound.user
    actor = officer(outbound.user)
    counts = {"results": results_waiting(actor).count(), "emails": emails_waiting(actor)}
    return {**counts, "link": link("desk")} if any(counts.values()) else None


def _proof(outbound: OutboundEmail) -> Context:
    return {"link": f"{link('own-address')}?proof={token_of(outbound)}"}


_CONTEXTS: dict[str, Callable[[OutboundEmail], Context | None]] = {
    Kind.RECEIPT: _receipt,
    Kind.CONFIRM: _confirm,
    Kind.UNRECORDED: _unrecorded,
    Kind.NEWS: _news,
    Kind.REMINDER: _reminder,
    Kind.PROOF: _proof,
}
