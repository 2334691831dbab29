"""What each button on an event's desk does."""

from collections.abc import Callable
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from formbook.events.swiss import Swiss
from formbook.site.actions import event_moves, events, undoing
from formbook.site.digests import digest
from formbook.site.events.models import MOST_ENTRANTS, Event
from formbook.site.intake.newcomers import Who
from formbook.site.intake.pairing_report import report_pairing
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.intake.service import Status
from formbook.site.ledger.models import EVENT_JOBS, Change, Edit, Revision
from formbook.site.ledger.scores import Score
from formbook.site.officers import log_entries
from formbook.site.officers.previews import JobText, finished, previewed
from formbook.site.web.converters import parse_id
from formbook.site.web.picker import NameBox
from formbook.site.web.scope import Scope
from formbook.site.web.score_field import ScoreField

_RESULTS = {"a": 1, "draw": 0.5, "b": 0}


@dataclass(frozen=True)
class Press:
    """One press of a button, with the form that it sent."""

    request: HttpRequest
    scope: Scope
    event: Event
    # For a walk-in or a latecomer. Any question about the name is left in it.
    box: NameBox

    @property
    def onward(self) -> str:
        return reverse("desk-event", args=[self.event.pk])

    def number(self, field: str, missing: str = "That form is not complete.") -> int:
        if (number := parse_id(self.request.POST.get(field, ""))) is None:
            raise RefusalError(missing)
        return number

    def pairing(self) -> tuple[int, list[int]]:
        """Return a pairing's number, and its players as the officer saw them."""
        return self.number("pairing"), _ids(self.request.POST.get("players", "").split(","))

    def who(self) -> Who:
        if (who := self.box.resolve(self.scope)) is None:
            raise RefusalError(
                "Say who is meant by that name." if self.box.text else "Type a name."
            )
        return who

    def done(self, change: Change | None, message: str) -> HttpResponse:
        return finished(self.request, change, message, self.onward)

    def previewed(self, job: Callable[[], Change | None], text: JobText) -> HttpResponse:
        return previewed(self.request, job, text, onward=self.onward, games=[self.event.game])


def handle(press: Press) -> HttpResponse:
    if (handler := _HANDLERS.get(press.request.POST.get("job", ""))) is None:
        raise RefusalError("That form is not complete.")
    return handler(press)


def ticks(data: QueryDict) -> tuple[list[int], list[int]]:
    """Return whom the officer ticked and unticked. Others may have checked in meanwhile."""
    now, before = _ids(data.getlist("here")), _ids(data.getlist("was"))
    return [each for each in now if each not in before], [
        each for each in before if each not in now
    ]


def undoable(event: Event) -> QuerySet[Change]:
    """Return the jobs on an event that stand, and the single reports that settled its pairings."""
    jobs = Edit.objects.filter(table=Event._meta.label_lower, row=event.pk).values("change")
    reports = Revision.objects.filter(number__in=event.pairings.values("match")).values("change")
    own = Q(pk__in=jobs, job__in=EVENT_JOBS) | Q(pk__in=reports, job="")
    return Change.objects.filter(own, undone_by=None)


def rematches(event: Event, players: int) -> str:
    """Return the warning that a Swiss of this size must have rematches, or ""."""
    if event.format != Event.Format.SWISS or players < 2:
        return ""
    return " ".join(Swiss(range(players), event.settings.get("rounds")).notes)


def _ids(texts: list[str]) -> list[int]:
    return [player for text in texts[: 2 * MOST_ENTRANTS] if (player := parse_id(text))]


def _save_ticks(press: Press) -> Change | None:
    arrived, left = ticks(press.request.POST)
    newcomers = [press.who()] if press.box.text else []
    return events.set_attendance(press.scope.actor, press.event.pk, [*arrived, *newcomers], left)


def _attendance(press: Press) -> HttpResponse:
    return press.done(_save_ticks(press), "Saved.")


def _draw(press: Press) -> HttpResponse:
    _save_ticks(press)
    warning = rematches(press.event, press.event.entrants.count())
    if warning and "warned" not in press.request.POST:
        messages.warning(press.request, "The draw is not made yet. Read the note above its button.")
        return redirect(press.onward)
    return press.done(events.make_draw(press.scope.actor, press.event.pk), "The draw is made.")


def _result(press: Press) -> HttpResponse:
    data, (number, players) = press.request.POST, press.pairing()
    if (result := _RESULTS.get(data.get("winner", ""))) is None:
        raise RefusalError("Say who won.")
    score = _score(data.get("score", ""), result)
    key = digest("pairing", press.event.pk, number, result, score, data.get("key", ""))
    outcome = report_pairing(
        press.scope.actor,
        press.event.pk,
        number,
        players,
        result,
        score,
        request=(key, key) if data.get("key") else None,
    )
    if outcome.match.disputed:
        warning = "Someone has reported another result for that pairing. Decide which stands."
        messages.warning(press.request, warning)
        return redirect("match", outcome.match.match)
    if outcome.status == Status.DUPLICATE:
        messages.success(press.request, "It had been reported already, so it is recorded once.")
        return redirect(press.onward)
    return press.done(outcome.match.change, f"{press.scope.named(outcome.match).headline}.")


def _score(text: str, result: float) -> Score:
    """Read a score that has the winner's points first, and return it with side a's first."""
    try:
        points = ScoreField(required=False, max_length=400).clean(text)
    except forms.ValidationError as error:
        raise RefusalError(" ".join(error.messages)) from None
    sets = (tuple(points[first : first + 2]) for first in range(0, len(points), 2))
    return tuple(each if result else each[::-1] for each in sets)


def _walkover(press: Press) -> HttpResponse:
    if (winner := press.request.POST.get("winner")) not in ("a", "b"):
        raise RefusalError("Say who gets the walkover.")
    change = event_moves.walkover(
        press.scope.actor, press.event.pk, *press.pairing(), int(winner == "a")
    )
    return press.done(change, "The walkover is given. It moves no rating.")


def _swap(press: Press) -> HttpResponse:
    one, other = (press.number(field, "Choose two players to swap.") for field in ("one", "other"))
    change = event_moves.swap(press.scope.actor, press.event.pk, one, other, press.number("seen"))
    return press.done(change, "Swapped.")


def _enter(press: Press) -> HttpResponse:
    change = event_moves.enter(press.scope.actor, press.event.pk, press.who())
    return press.done(change, f"{change and change.player} is in.")


def _withdraw(press: Press) -> HttpResponse:
    player = press.number("player", "Choose a player.")
    change = event_moves.set_withdrawn(press.scope.actor, press.event.pk, player, True)
    return press.done(change, f"{change and change.player} has withdrawn.")


def _reinstate(press: Press) -> HttpResponse:
    player = press.number("player", "Choose a player.")
    change = event_moves.set_withdrawn(press.scope.actor, press.event.pk, player, False)
    return press.done(change, f"{change and change.player} is back.")


def _unsettle(press: Press) -> HttpResponse:
    return press.previewed(
        lambda: event_moves.unsettle(press.scope.actor, press.event.pk, *press.pairing()),
        JobText(
            heading=f"Take this result out of {press.event}?",
            summary="Its pairing will be open again. A match stays rated, as a friendly.",
            button="Take it out",
            done="That pairing is open again.",
        ),
    )


def _follow(press: Press) -> HttpResponse:
    return press.previewed(
        lambda: event_moves.follow_result(
            press.scope.actor, press.event.pk, press.number("pairing")
        ),
        JobText(
            heading="Redraw from this result?",
            summary="The later matches stay rated, as friendlies, and their pairings are redrawn.",
            button="Redraw",
            done="Redrawn.",
        ),
    )


def _settle(press: Press) -> HttpResponse:
    match = press.number("match", "Give the match's number, as on its page.")
    return press.done(
        event_moves.settle(press.scope.actor, press.event.pk, match), "It is counted."
    )


def _end(press: Press) -> HttpResponse:
    return press.previewed(
        lambda: event_moves.set_ended(press.scope.actor, press.event.pk, True),
        JobText(
            heading=f"End {press.event}?",
            summary="Nothing more will be played, and the standings will be final.",
            button="End it",
            done="The event has ended.",
        ),
    )


def _reopen(press: Press) -> HttpResponse:
    change = event_moves.set_ended(press.scope.actor, press.event.pk, False)
    return press.done(change, "The event goes on.")


def _cancel(press: Press) -> HttpResponse:
    return press.previewed(
        lambda: event_moves.cancel(press.scope.actor, press.event.pk),
        JobText(
            heading=f"Call off {press.event}?",
            summary="It will have no champion and earn no points. Its matches stay rated.",
            button="Call it off",
            done="The event is cancelled.",
        ),
    )


def _undo(press: Press) -> HttpResponse:
    """An officer's phone in a room can't reach the log, so an event's changes are undone here."""
    if (change := undoable(press.event).filter(pk=press.number("change")).first()) is None:
        raise ConflictError("That has been undone already, or is no longer part of this event.")
    headline = log_entries.headline(press.scope, change)
    removes_it = change.edits.filter(table=Event._meta.label_lower, before__isnull=True).exists()
    return previewed(
        press.request,
        lambda: undoing.undo(press.scope.actor, change.pk),
        JobText(heading="Undo this?", summary=f"{headline}.", button="Undo it", done="Undone."),
        onward=reverse("club-desk-events", args=[press.event.club.slug])
        if removes_it
        else press.onward,
        games=[press.event.game],
        may_be_undone=False,
    )


_HANDLERS: dict[str, Callable[[Press], HttpResponse]] = {
    "attendance": _attendance,
    "draw": _draw,
    "result": _result,
    "walkover": _walkover,
    "swap": _swap,
    "enter": _enter,
    "withdraw": _withdraw,
    "reinstate": _reinstate,
    "unsettle": _unsettle,
    "follow": _follow,
    "settle": _settle,
    "end": _end,
    "reopen": _reopen,
    "cancel": _cancel,
    "undo": _undo,
}
