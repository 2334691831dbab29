"""The pages that links in mail lead to.

The link is the only key, so they need no cookie, and a private site opens them. Mail scanners
follow links, so only a POST does anything.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from formbook.site.clubs.roles import Actor
from formbook.site.intake import amend
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import NotAllowedError, NotFoundError, RefusalError
from formbook.site.ledger.models import Revision
from formbook.site.mail import links
from formbook.site.mail.items import Item, items_of
from formbook.site.mail.reading import Reader
from formbook.site.mail.recording import record_as_another, record_for_sender
from formbook.site.mail.senders import Sender
from formbook.site.mailbox.models import Letter, Notice
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import ReasonForm
from formbook.site.web.responses import form_view
from formbook.site.web.scope import scope_of

# Mail is not read as it comes, so this is longer than on the site.
TIME_TO_UNDO = timedelta(days=1)

View = Callable[[HttpRequest, str], HttpResponse]


def _linked(view: View) -> View:
    return login_not_required(csrf_exempt(never_cache(form_view(view))))


@_linked
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        with locked_with_players() as (counter, everyone):
            letter = _letter_to_confirm(token)
            if letter.state == Letter.State.UNCONFIRMED:
                reading = Reader.of(letter, everyone).read(letter.lines)
                record_for_sender(counter, everyone, letter, reading)
        return redirect("mail-confirm", token)
    letter = _letter_to_confirm(token)
    if letter.state != Letter.State.UNCONFIRMED:
        return redirect("mail-results", token)
    game, club = letter.game_and_club
    reading = Reader.of(letter, scope_of(request).at(club.pk, game.pk).everyone).read(letter.lines)
    return render(request, "mail/confirm.html", {"letter": letter, "reading": reading})


def _letter_to_confirm(token: str) -> Letter:
    notice = links.notice_at(token, Notice.Kind.CONFIRM)
    assert notice.letter
    _sender(notice)
    return notice.letter


def _sender(notice: Notice) -> Sender:
    sender = Sender.at(notice.recipient.address)
    if not sender.is_known:
        raise NotFoundError("The address that this link was sent to is no longer on the site.")
    return sender


@dataclass(frozen=True)
class _Row:
    item: Item
    actor: Actor | None
    may_undo: bool
    may_dispute: bool


@_linked
def results(request: HttpRequest, token: str) -> HttpResponse:
    notice = _results_notice(token)
    if notice.letter and notice.letter.state == Letter.State.UNCONFIRMED:
        return redirect("mail-confirm", token)
    sender, everyone, rows = _sender(notice), scope_of(request).everyone, []
    for item in items_of(notice):
        current = item.current
        actor = sender.actor(current.club_id, current.result.players)
        may_undo = actor and _may_undo(actor, item)
        # An officer has the match's own page, and every link would dispute it afresh.
        may_dispute = actor and actor.sender_id and amend.may_dispute(actor, current, everyone)
        rows.append(_Row(item, actor, bool(may_undo), bool(may_dispute)))
    if request.method != "POST":
        return render(request, "mail/results.html", {"rows": rows, "letter": notice.letter})

    match = parse_id(request.POST.get("match", ""))
    row = next((row for row in rows if row.item.match.id == match), None)
    action = request.POST.get("do")
    if action == "another":
        _another(token, match)
    elif not (row and row.actor):
        raise NotAllowedError("This link is not for that match.")
    elif action == "undo" and row.item.entry:
        amend.undo(row.actor, row.item.match.id, TIME_TO_UNDO)
        messages.success(request, "Undone. Every rating is as it was.")
    elif action == "dispute" and row.actor.sender_id:
        form = ReasonForm(request.POST)
        if not form.is_valid():
            raise RefusalError(str(form.errors["reason"][0]))
        amend.dispute(row.actor, row.item.match.id, form.cleaned_data["reason"])
        messages.success(request, "Thank you. An officer will look at it.")
    else:
        raise NotAllowedError("This link can't do that.")
    return redirect("mail-results", token)


def _results_notice(token: str) -> Notice:
    return links.notice_at(token, Notice.Kind.RECEIPT, Notice.Kind.CONFIRM, Notice.Kind.NEWS)


def _may_undo(actor: Actor, item: Item) -> bool:
    revisions = list(Revision.objects.of_match(item.match.id))
    return item.entry is not None and amend.may_undo(actor, revisions, TIME_TO_UNDO)


def _another(token: str, match: int | None) -> None:
    with locked_with_players() as (counter, everyone):
        letter = _results_notice(token).letter
        if entry := letter and letter.entries.filter(match=match or 0, is_echo=True).first():
            record_as_another(counter, everyone, entry, amend.existing(entry.match))


@_linked
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """A mail program's own button posts here too, and may not be redirected (RFC 8058)."""
    recipient = links.recipient_at(token)
    if request.method == "POST":
        recipient.stopped = "resume" not in request.POST
        recipient.save(update_fields=["stopped"])
    return render(request, "mail/stop.html", {"stopped": recipient.stopped})
