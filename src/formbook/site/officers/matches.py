"""The queue, and putting a match right."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from formbook.site.actions import order
from formbook.site.intake import amend, duplicates
from formbook.site.intake.newcomers import Who
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.intake.service import Answer
from formbook.site.ledger import queries
from formbook.site.ledger.models import Revision, State
from formbook.site.ledger.results import Result
from formbook.site.officers.access import as_officer
from formbook.site.officers.previews import JobText, is_confirmation, previewed
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import ReasonForm, optional_reason_field, reason_field, refusals_on
from formbook.site.web.responses import form_view, game_page, page_of, posted
from formbook.site.web.result_form import ResultForm, in_words, is_sent
from formbook.site.web.review import Review
from formbook.site.web.scope import Scope, scope_of

_PLACES_EACH_WAY = 250
# For each answer: the preview's heading, its button, and what is said afterwards.
_ACCEPTING = {
    None: ("Let this match count?", "Let it count", "That result counts."),
    Answer.ANOTHER: ("Count this as another match?", "Let it count", "Both matches count."),
    Answer.SAME: ("Count this match once?", "Join them", "The two reports are one match."),
    Answer.REPLACE: ("Take this version?", "Take it", "The match now has that version."),
}


class CorrectionForm(ResultForm):
    reason = reason_field("Reason for the correction")


@login_required
@require_safe
def desk(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request).choose()
    page = page_of(request, queries.queue([club.pk for club in scope.clubs_run]))
    club = scope.club if scope.club in scope.clubs_run else next(iter(scope.clubs_run), None)
    items = [Review.of(scope, _history(revision.match)) for revision in page]
    return render(request, "officers/desk.html", {"page": page, "items": items, "club": club})


def _history(match: int) -> list[Revision]:
    return list(Revision.objects.of_match(match).select_related("change__user", "club", "game"))


def _own_match(request: HttpRequest, match: int) -> tuple[Scope, Revision]:
    current = amend.existing(match)
    as_officer(request, current.club.slug)
    return scope_of(request).at(current.club_id, current.game_id), current


def _seen(request: HttpRequest) -> int | None:
    """Return the revision that the officer was looking at. A preview has a stricter check."""
    return None if is_confirmation(request) else parse_id(request.POST.get("seen", ""))


def _onward(request: HttpRequest, match: int) -> str:
    if event := parse_id(request.GET.get("event", "")):
        return reverse("desk-event", args=[event])
    return reverse("desk") if "queue" in request.GET else reverse("match", args=[match])


def _repeat_warnings(scope: Scope, current: Revision, result: Result[Who]) -> list[str]:
    if not (other := amend.match_like(current, result, scope.player_index)):
        return []
    return [
        f"The site has this already, as match {other.match}: {in_words(scope, other.result)} "
        "Go on only if both were played."
    ]


@login_required
@form_view
def correct(request: HttpRequest, match: int) -> HttpResponse:
    scope, current = _own_match(request, match)
    data = request.POST if request.method == "POST" else CorrectionForm.values_of(current.result)
    if request.method != "POST" and "shape" in request.GET:
        data["shape"] = request.GET["shape"]
    sent = is_sent(request)
    form = CorrectionForm(scope, current.club, data, sent=sent, already=current.result)
    status = 422 if sent else 200
    if sent and (result := form.result()):
        reason = form.cleaned_data["reason"]
        before, after = in_words(scope, current.result), in_words(scope, result)
        try:
            return previewed(
                request,
                lambda: amend.correct(scope.actor, match, lambda _: result, reason, _seen(request)),
                JobText(
                    heading="Correct this match?",
                    summary=f"It says: {before} It will say: {after}",
                    button="Save the correction",
                    done="Corrected. Every later rating has been worked out again.",
                    warnings=_repeat_warnings(scope, current, result),
                ),
                games=[scope.game],
                onward=_onward(request, match),
            )
        except RefusalError as refusal:
            form.refuse(refusal)
            status = refusal.status
    return game_page(
        request,
        "officers/correct.html",
        status,
        form=form,
        current=current,
        match=scope.named(current),
        disputes=duplicates.open_disputes(_history(match)),
    )


@login_required
@form_view
def void(request: HttpRequest, match: int) -> HttpResponse:
    scope, current = _own_match(request, match)
    form = ReasonForm(posted(request))
    if form.is_valid():
        return previewed(
            request,
            lambda: amend.void(scope.actor, match, form.cleaned_data["reason"]),
            JobText(
                heading="Void this match?",
                summary=in_words(scope, current.result),
                button="Void it",
                done="Voided. The ratings are as if it had never been played.",
            ),
            games=[scope.game],
            onward=_onward(request, match),
        )
    return game_page(
        request,
        "officers/void.html",
        422 if form.errors else 200,
        form=form,
        match=scope.named(current),
    )


@login_required
@require_POST
def accept(request: HttpRequest, match: int) -> HttpResponse:
    scope, current = _own_match(request, match)
    answer = next((each for each in Answer if each == request.POST.get("answer")), None)
    heading, button, done = _ACCEPTING[answer]
    is_restored = current.state == State.VOID and not current.duplicate_of
    try:
        return previewed(
            request,
            lambda: amend.accept(scope.actor, match, _seen(request), answer),
            JobText(
                heading=heading,
                summary=in_words(scope, current.result),
                button=button,
                done=done,
                warnings=_repeat_warnings(scope, current, current.result) if is_restored else (),
            ),
            games=[scope.game],
            onward=_onward(request, match),
        )
    except amend.TwinError as question:
        messages.warning(request, str(question))
        return redirect("match", match)


class MoveForm(forms.Form):
    to = forms.TypedChoiceField(label="Put it in the place of", coerce=int)
    reason = optional_reason_field()


@login_required
@form_view
def move(request: HttpRequest, match: int) -> HttpResponse:
    scope, current = _own_match(request, match)
    day = list(order.same_day(current).values_list("match", flat=True))
    if match not in day:
        raise ConflictError("Only a match that counts can be reordered.")
    first = max(0, day.index(match) - _PLACES_EACH_WAY)
    near = order.same_day(current)[first : day.index(match) + _PLACES_EACH_WAY + 1]
    places = {
        each.match: f"{number}. {scope.named(each).headline}"
        for number, each in enumerate(near, first + 1)
    }
    form = MoveForm(posted(request), initial={"to": match})
    form.fields["to"].choices = places  # type: ignore[attr-defined]
    with refusals_on(form):
        if form.is_valid():
            to, reason = form.cleaned_data["to"], form.cleaned_data["reason"]
            return previewed(
                request,
                lambda: order.move(scope.actor, match, to, reason),
                JobText(
                    heading=f"Reorder “{scope.named(current).headline}”?",
                    summary=f"It will be match {day.index(to) + 1} of the day.",
                    button="Reorder it",
                    done="Reordered.",
                ),
                games=[scope.game],
                onward=_onward(request, match),
            )
    status = 422 if form.errors else 200
    return game_page(request, "officers/move.html", status, form=form, match=scope.named(current))
