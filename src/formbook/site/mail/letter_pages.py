"""An officer's pages for mail that waits."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from formbook.site.clubs.keys import digest
from formbook.site.clubs.roles import Actor
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import (
    ConflictError,
    NotAllowedError,
    NotFoundError,
    RefusalError,
)
from formbook.site.ledger.writer import locked
from formbook.site.mail.echoes import Echoes
from formbook.site.mail.intake import LONGEST_WORDS
from formbook.site.mail.reading import Reader, Reading, Understood, day_written, sender_of
from formbook.site.mail.recording import record_for_officer
from formbook.site.mailbox.models import Letter
from formbook.site.mailbox.queries import letters_of
from formbook.site.web.forms import date_field
from formbook.site.web.responses import form_view, page_of
from formbook.site.web.scope import Scope, scope_of
from formbook.wording import long_date, plural


class LinesForm(forms.Form):
    lines = forms.CharField(
        label="Results to record",
        max_length=2 * LONGEST_WORDS,
        widget=forms.Textarea({"rows": 3, "autocapitalize": "words"}),
        error_messages={"required": 'Write a result, such as "Ann beat Bob 7-3".'},
    )
    club = forms.ChoiceField(error_messages={"required": "Say where it was played."})
    game = forms.ChoiceField(error_messages={"required": "Say what was played."})
    date = date_field("Date, where a line gives none")
    add = forms.BooleanField(label="Add unknown names as new players", required=False)
    again = forms.BooleanField(label="Add repeats too", required=False)
    # What the letter held when the page was drawn.
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, scope: Scope, data: Any) -> None:
        super().__init__(data)
        self._scope = scope
        for name, things in (("club", scope.clubs_run), ("game", scope.games)):
            field: Any = self.fields[name]
            if len(things) == 1:
                field.widget = forms.HiddenInput()
            field.choices = [("", "Choose one"), *((each.slug, each.name) for each in things)]

    @classmethod
    def of(cls, scope: Scope, letter: Letter) -> "LinesForm":
        """Filled in, so that the page opens on what would be recorded."""
        club = letter.club or (None if scope.has_clubs else scope.home_club)
        game = letter.game or (None if scope.has_games else scope.game)
        return cls(
            scope,
            {
                "lines": letter.lines,
                "club": club and club.slug,
                "game": game and game.slug,
                "date": day_written(letter, club) if club else letter.written.date(),
                "seen": version_of(letter),
            },
        )

    def reader(self, letter: Letter, everyone: PlayerIndex) -> Reader:
        given = self.cleaned_data
        scope = self._scope.choose(given["club"], given["game"])
        assert scope.club
        return Reader(
            everyone,
            scope.game,
            scope.club,
            given["date"],
            sender_of(letter, everyone),
            given["add"],
        )


@dataclass(frozen=True)
class Preview:
    reader: Reader
    reading: Reading
    questions: list[list[str]]
    has_repeats: bool

    @classmethod
    def of(cls, form: LinesForm, letter: Letter, everyone: PlayerIndex) -> "Preview":
        reader = form.reader(letter, everyone)
        reading = reader.read(form.cleaned_data["lines"])
        if reading.fault:
            form.add_error("lines", f"{reading.fault} Import so many as a file.")
            reading = Reading()
        echoes, has_repeats = Echoes(reader.game), False
        refused: dict[Understood, str] = {}
        for understood in reading.results:
            try:
                understood.claim.check(reader.game, reader.club, everyone)
            except RefusalError as refusal:
                refused[understood] = str(refusal)
            if earlier := echoes.take(understood):
                has_repeats = True
                if not form.cleaned_data["again"]:
                    refused[understood] = (
                        f"It repeats match {earlier.match}, of {long_date(earlier.date)}. "
                        'Take the line out, or if it is another match, tick "Add repeats too".'
                    )
        if not (reading.results or reading.questions() or form.errors):
            form.add_error("lines", 'No line is a result. Write one such as "Ann beat Bob 7-3".')
        ready = [each for each in reading.results if each not in refused]
        return cls(reader, Reading(results=ready), reading.questions(refused), has_repeats)


def version_of(letter: Letter) -> str:
    return digest(letter.lines, letter.entries.count())


def _own_letter(actor: Actor, number: int) -> Letter:
    letter = letters_of(actor).filter(pk=number).first()
    if letter is None and Letter.objects.filter(pk=number).exists():
        raise NotAllowedError("Only an officer of its club can see this message.")
    if letter is None:
        raise NotFoundError(f"There is no message {number}.")
    return letter


@login_required
@require_safe
def letters(request: HttpRequest) -> HttpResponse:
    shown = letters_of(scope_of(request).actor).exclude(
        state=Letter.State.DONE, text="", subject=""
    )
    is_waiting = "waiting" in request.GET
    shown = shown.filter(state__in=Letter.OPEN) if is_waiting else shown
    page = page_of(request, shown.select_related("club", "player").order_by("-pk"))
    return render(request, "mail/letters.html", {"page": page, "is_waiting": is_waiting})


@login_required
@form_view
def letter(request: HttpRequest, letter: int) -> HttpResponse:
    scope, is_sent = scope_of(request), request.method == "POST"
    own = _own_letter(scope.actor, letter)
    form = LinesForm(scope, request.POST) if is_sent else LinesForm.of(scope, own)
    is_recording = is_sent and "check" not in request.POST
    if is_recording and form.is_valid() and (count := _record(scope.actor, letter, form)):
        messages.success(request, f"Recorded {plural(count, 'result')}.")
        return redirect("desk")
    context = {
        "letter": own,
        "form": form,
        "preview": Preview.of(form, own, scope.everyone) if form.is_valid() else None,
        "is_refused": is_recording,
    }
    return render(request, "mail/letter.html", context, status=422 if is_recording else 200)


def _record(actor: Actor, number: int, form: LinesForm) -> int:
    """All of its lines, or none."""
    with locked_with_players() as (_, everyone):
        letter = _own_letter(actor, number)
        if letter.state == Letter.State.DONE or form.cleaned_data["seen"] != version_of(letter):
            raise ConflictError("This message was dealt with a moment ago. Look at it again first.")
        preview = Preview.of(form, letter, everyone)
        if preview.questions or form.errors:
            return 0
        letter.club, letter.game = preview.reader.club, preview.reader.game
        record_for_officer(actor, letter, preview.reading.results)
        return len(preview.reading.results)


@login_required
@require_POST
def dismiss(request: HttpRequest, letter: int) -> HttpResponse:
    with locked():
        own = _own_letter(scope_of(request).actor, letter)
        Letter.objects.filter(pk=own.pk, state__in=Letter.OPEN).update(state=Letter.State.ASIDE)
    messages.success(request, "Dismissed. It is still in the list of mail.")
    return redirect("desk")
