"""An officer's pages for mail that waits."""

from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from formbook.site.clubs.roles import Actor
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import (
    ConflictError,
    NotAllowedError,
    NotFoundError,
    RefusalError,
)
from formbook.site.intake.service import Intake
from formbook.site.ledger.models import Counter, Job
from formbook.site.ledger.writer import locked
from formbook.site.mail.link_forms import LinesField
from formbook.site.mail.parsing import (
    ParsedResult,
    ParsedText,
    ResultParser,
    day_written,
    sender_of,
)
from formbook.site.mail.recording import record_for_officer
from formbook.site.mailbox import outbox
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.site.mailbox.queries import emails_of
from formbook.site.web.forms import date_field
from formbook.site.web.name_choices import NameChoices
from formbook.site.web.responses import form_view, page_of
from formbook.site.web.scope import Scope, scope_of
from formbook.wording import long_date

_REPEATS = (
    "It repeats match {}, of {}. "
    'Take the line out, or if it is another match, tick "Add repeats too".'
)
_CONTRADICTS = (
    "Match {}, of {}, has these players with another result. "
    'Take the line out and correct that match, or if both were played, tick "Add repeats too".'
)


class LinesForm(forms.Form):
    lines = LinesField(
        label="Results to record",
        error_messages={"required": 'Write a result, such as "Ann beat Bob 7-3".'},
    )
    club = forms.ChoiceField(error_messages={"required": "Say where it was played."})
    game = forms.ChoiceField(error_messages={"required": "Say what was played."})
    date = date_field("Date, where a line gives none")
    add = forms.BooleanField(label="Add unknown names as new players", required=False)
    again = forms.BooleanField(label="Add repeats too", required=False)
    # The email's version when the page was drawn.
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, scope: Scope, data: Any) -> None:
        super().__init__(data)
        self._scope, self.actor = scope, scope.actor
        for name, things in (("club", scope.clubs_run), ("game", scope.games)):
            field: Any = self.fields[name]
            if len(things) == 1:
                field.widget = forms.HiddenInput()
            field.choices = [("", "Choose one"), *((each.slug, each.name) for each in things)]

    @classmethod
    def of(cls, scope: Scope, email: InboundEmail) -> "LinesForm":
        """Fill the form in, so that the page opens on what would be recorded."""
        club = email.club or (None if scope.has_clubs else scope.home_club)
        games = club.games_among(scope.games) if club else scope.games
        game = email.game or (games[0] if len(games) == 1 else None)
        return cls(
            scope,
            {
                "lines": email.lines,
                "club": club and club.slug,
                "game": game and game.slug,
                "date": day_written(email, club) if club else email.written.date(),
                "seen": email.version,
            },
        )

    def parser(self, email: InboundEmail, player_index: PlayerIndex) -> ResultParser:
        given = self.cleaned_data
        scope = self._scope.choose(given["club"], given["game"])
        assert scope.club
        return ResultParser(
            player_index,
            scope.game,
            scope.club,
            given["date"],
            sender_of(email, player_index),
            given["add"],
            for_officer=True,
        )

    def names(self, content: ParsedText) -> NameChoices:
        batch = NameBatch.of_results([parsed.result for parsed in content.results])
        return NameChoices(
            self._scope, batch, self.data if isinstance(self.data, QueryDict) else None
        )


@dataclass(frozen=True)
class Preview:
    parser: ResultParser
    content: ParsedText
    questions: list[list[str]]
    has_repeats: bool
    names: NameChoices

    @classmethod
    def of(cls, form: LinesForm, email: InboundEmail, player_index: PlayerIndex) -> "Preview":
        parser = form.parser(email, player_index)
        content = parser.read(form.cleaned_data["lines"])
        if content.fault:
            form.add_error("lines", f"{content.fault.label} Import so many as a file.")
            content = ParsedText()
        names = form.names(content)
        answered = names.applied_to([parsed.result for parsed in content.results])
        results = zip(content.results, answered, strict=True)
        content = replace(
            content, results=[replace(each, result=result) for each, result in results]
        )
        # It is only asked, and writes nothing, so any counter will do.
        intake = Intake(Counter(), player_index, form.actor, parser.game, parser.club, Job.PASTE)
        refused: dict[ParsedResult, str] = {}
        for parsed in content.results:
            try:
                intake.check(parsed.result)
            except RefusalError as refusal:
                refused[parsed] = str(refusal)
        checked = [parsed for parsed in content.results if parsed not in refused]
        twins = intake.twins([parsed.result for parsed in checked])
        for parsed, twin in zip(checked, twins, strict=True):
            if twin and not form.cleaned_data["again"]:
                said = _REPEATS if twin.agrees else _CONTRADICTS
                refused[parsed] = said.format(twin.match.match, long_date(twin.match.date))
        if not (content.results or content.questions() or form.errors):
            form.add_error("lines", 'No line is a result. Write one such as "Ann beat Bob 7-3".')
        ready = [
            each
            for each in content.results
            if each not in refused and set(names.unanswered).isdisjoint(each.new_names)
        ]
        return cls(parser, ParsedText(results=ready), content.questions(refused), any(twins), names)


def _get_email(actor: Actor, number: int) -> InboundEmail:
    email = emails_of(actor).filter(pk=number).first()
    if email is None and InboundEmail.objects.filter(pk=number).exists():
        raise NotAllowedError("Only an officer of its club can see this message.")
    if email is None:
        raise NotFoundError(f"There is no message {number}.")
    return email


@login_required
@require_safe
def email_list(request: HttpRequest) -> HttpResponse:
    shown = emails_of(scope_of(request).actor).exclude(
        state=InboundEmail.State.DONE, text="", subject=""
    )
    is_waiting = "waiting" in request.GET
    shown = shown.filter(state__in=InboundEmail.OPEN) if is_waiting else shown
    page = page_of(request, shown.select_related("club", "player").order_by("-pk"))
    return render(request, "mail/email_list.html", {"page": page, "is_waiting": is_waiting})


@login_required
@form_view
def email_detail(request: HttpRequest, email: int) -> HttpResponse:
    scope, is_sent = scope_of(request), request.method == "POST"
    own = _get_email(scope.actor, email)
    form = LinesForm(scope, request.POST) if is_sent else LinesForm.of(scope, own)
    is_recording = is_sent and "check" not in request.POST
    if is_recording and form.is_valid() and (count := _record(scope.actor, email, form)):
        said = ngettext("Recorded {} result.", "Recorded {} results.", count)
        messages.success(request, said.format(count))
        return redirect("desk")
    context = {
        "email": own,
        "form": form,
        "preview": Preview.of(form, own, scope.player_index) if form.is_valid() else None,
        "is_refused": is_recording,
    }
    return render(request, "mail/email_detail.html", context, status=422 if is_recording else 200)


def _record(actor: Actor, number: int, form: LinesForm) -> int:
    """Record all of the form's lines or none, and return how many results that was."""
    with locked_with_players() as (_, player_index):
        email = _get_email(actor, number)
        if email.state == InboundEmail.State.DONE or form.cleaned_data["seen"] != email.version:
            raise ConflictError("This message was dealt with a moment ago. Look at it again first.")
        preview = Preview.of(form, email, player_index)
        if preview.questions or form.errors or not preview.names.is_valid():
            return 0
        email.club, email.game = preview.parser.club, preview.parser.game
        record_for_officer(actor, email, preview.content.results)
        return len(preview.content.results)


@login_required
@require_POST
def dismiss(request: HttpRequest, email: int) -> HttpResponse:
    with locked():
        own = _get_email(scope_of(request).actor, email)
        is_open = own.state in InboundEmail.OPEN
        if is_open:
            own.state = InboundEmail.State.ASIDE
            own.save(update_fields=["state"])
        is_told = (
            is_open
            and _expects_an_answer(own)
            and outbox.queue(OutboundEmail.Kind.UNRECORDED, own.address, in_reply_to=own)
        )
    messages.success(
        request,
        "Dismissed, and its sender will be told. It is still in the list of mail."
        if is_told and settings.MAIL
        else "Dismissed. It is still in the list of mail.",
    )
    return redirect("desk")


def _expects_an_answer(email: InboundEmail) -> bool:
    """Whether a player or officer sent a report, or was told that an officer would look."""
    if OutboundEmail.objects.filter(in_reply_to=email).exists():
        return True
    unanswered = {Reason.AUTOMATIC, Reason.NO_RESULT, Reason.ALTERED_COPY}
    return email.is_known and unanswered.isdisjoint(email.reasons)
