"""The pages that links in mail lead to.

The link is the only key, so they need no cookie, and a private site opens them. Mail scanners
follow links, so only a POST does anything.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from formbook.site.clubs.roles import Actor
from formbook.site.intake import reporters
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import NotAllowedError, NotFoundError, RefusalError
from formbook.site.intake.service import Answer
from formbook.site.ledger.models import Revision
from formbook.site.mail import links
from formbook.site.mail.courtesies import unknown_lines
from formbook.site.mail.link_forms import AnswerForm, MatchActionForm
from formbook.site.mail.parsing import ResultParser
from formbook.site.mail.questions import questions_of
from formbook.site.mail.recording import record_for_sender
from formbook.site.mail.senders import Sender
from formbook.site.mail.summaries import MatchSummary, summaries_of
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.site.web.forms import ReasonForm
from formbook.site.web.responses import form_view
from formbook.site.web.scope import scope_of

# Mail is not read as it comes, so this is longer than on the site.
TIME_TO_UNDO = timedelta(days=1)

_ANSWERS = (OutboundEmail.Kind.RECEIPT, OutboundEmail.Kind.CONFIRM, OutboundEmail.Kind.UNRECORDED)

View = Callable[[HttpRequest, str], HttpResponse]


def _linked(view: View) -> View:
    return login_not_required(csrf_exempt(never_cache(form_view(view))))


@_linked
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    """Show a sender what would be recorded, and take their word or their correction."""
    email = _answered_email(token)
    form = _answer(request, token) if request.method == "POST" else None
    if form:
        return render(
            request, "mail/confirm.html", _answering(request, token, email, form), status=422
        )
    if request.method == "POST" or email.state != InboundEmail.State.UNCONFIRMED:
        return redirect("mail-results", token)
    return render(request, "mail/confirm.html", _answering(request, token, email))


def _answer(request: HttpRequest, token: str) -> AnswerForm | None:
    """Record the lines that the sender has settled on, or return the form with its errors."""
    with locked_with_players() as (counter, player_index):
        email = _answered_email(token)
        form = AnswerForm(email, questions_of(email, player_index), request.POST)
        if form.is_stale or not email.is_answerable:
            return None
        if not form.is_valid():
            return form
        content = ResultParser.of(email, player_index).read(form.chosen_lines())
        if content.fault or not (content.results or content.questions()):
            form.add_error("lines", (content.fault or Reason.NO_RESULT).label)
            return form
        record_for_sender(counter, player_index, email, content)
        return None


def _answering(
    request: HttpRequest, token: str, email: InboundEmail, form: AnswerForm | None = None
) -> dict[str, Any]:
    """Return the context of mail/answer_form.html."""
    context: dict[str, Any] = {"email": email, "token": token}
    if not email.is_answerable:
        return context
    game, club = email.game_and_club
    scope = scope_of(request).at(club.pk, game.pk)
    questions = questions_of(email, scope.player_index)
    context |= {"email_scope": scope, "questions": questions}
    if email.state == InboundEmail.State.UNCONFIRMED:
        parser = ResultParser.of(email, scope.player_index)
        content, asked = parser.read(email.lines), {question.line for question in questions}
        unknown = unknown_lines(email, content, parser)
        context["results"] = [each for each in content.results if each.sentence.text not in asked]
        context["unknown_lines"] = [line for line in unknown if line not in asked]
    return context | {"form": form or AnswerForm(email, questions)}


def _answered_email(token: str) -> InboundEmail:
    outbound = links.outbound_at(token, *_ANSWERS)
    assert outbound.in_reply_to
    _sender(outbound)
    return outbound.in_reply_to


def _sender(outbound: OutboundEmail) -> Sender:
    sender = Sender.at(outbound.recipient.address)
    if not sender.is_known:
        raise NotFoundError(
            gettext("The address that this link was sent to is no longer on the site.")
        )
    return sender


@dataclass(frozen=True)
class _Row:
    summary: MatchSummary
    actor: Actor | None
    may_undo: bool
    may_dispute: bool

    @property
    def dispute_form(self) -> ReasonForm:
        return ReasonForm(auto_id=f"%s-{self.summary.match.id}")


@_linked
def results(request: HttpRequest, token: str) -> HttpResponse:
    outbound = _results_email(token)
    if outbound.in_reply_to and outbound.in_reply_to.state == InboundEmail.State.UNCONFIRMED:
        return redirect("mail-confirm", token)
    sender, player_index, rows = _sender(outbound), scope_of(request).player_index, []
    for summary in summaries_of(outbound):
        current = summary.current
        actor = sender.actor(current.club_id, current.result.players)
        may_undo = actor and _may_undo(actor, summary)
        # An officer has the match's own page, and every link would dispute it afresh.
        may_dispute = (
            actor and actor.sender_id and reporters.may_dispute(actor, current, player_index)
        )
        rows.append(_Row(summary, actor, bool(may_undo), bool(may_dispute)))
    if request.method != "POST":
        email = outbound.in_reply_to
        context = _answering(request, token, email) if email else {}
        return render(request, "mail/results.html", context | {"rows": rows})

    pressed = MatchActionForm(request.POST)
    if not pressed.is_valid():
        raise NotAllowedError(gettext("This link can't do that."))
    match, action = pressed.cleaned_data["match"], pressed.cleaned_data["do"]
    row = next((row for row in rows if row.summary.match.id == match), None)
    if not (row and row.actor):
        raise NotAllowedError(gettext("This link is not for that match."))
    if action in (Answer.SAME, Answer.ANOTHER) and row.summary.is_emailed:
        reporters.answer_for(row.actor, match, Answer(action), TIME_TO_UNDO)
    elif action == "undo" and row.summary.is_emailed:
        after = reporters.undo(row.actor, match, TIME_TO_UNDO)
        messages.success(request, reporters.undone_message(after))
    elif action == "dispute" and row.actor.sender_id:
        form = ReasonForm(request.POST)
        if not form.is_valid():
            raise RefusalError(str(form.errors["reason"][0]))
        reporters.dispute(row.actor, row.summary.match.id, form.cleaned_data["reason"])
        messages.success(request, gettext("Thank you. An officer will look at it."))
    else:
        raise NotAllowedError(gettext("This link can't do that."))
    return redirect("mail-results", token)


def _results_email(token: str) -> OutboundEmail:
    return links.outbound_at(token, *_ANSWERS, OutboundEmail.Kind.NEWS)


def _may_undo(actor: Actor, summary: MatchSummary) -> bool:
    revisions = list(Revision.objects.of_match(summary.match.id))
    return summary.is_emailed and bool(reporters.own_report(actor, revisions, TIME_TO_UNDO))


@_linked
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """Stop or resume mail. A mail program may post here, and takes no redirect (RFC 8058)."""
    recipient = links.recipient_at(token)
    if request.method == "POST":
        recipient.stopped = "resume" not in request.POST
        recipient.save(update_fields=["stopped"])
    return render(request, "mail/stop.html", {"stopped": recipient.stopped})
