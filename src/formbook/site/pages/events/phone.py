"""A player's phone on the night: checking in, their next match, and its result."""

from dataclasses import dataclass

import numpy as np
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from formbook.events.records import members
from formbook.site.actions import events as jobs
from formbook.site.clubs.models import new_secret
from formbook.site.digests import digest
from formbook.site.events.draws import Paired
from formbook.site.events.models import Event
from formbook.site.intake.pairing_report import as_result, report_pairing
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.service import Outcome, Status
from formbook.site.ledger.models import Action
from formbook.site.pages.events import pulse
from formbook.site.pages.events.shown import Board, ShownEvent
from formbook.site.standings.lists import indices_of
from formbook.site.standings.stakes import at_stake
from formbook.site.web.converters import parse_id
from formbook.site.web.identity import remember_device, remember_player
from formbook.site.web.picker import NameBox, Option, chips
from formbook.site.web.responses import game_page
from formbook.site.web.score_field import ScoreField

_MOST_NAMES = 80
_RECENT_MATCHES = 1000


class PairingForm(forms.Form):
    number = forms.IntegerField(min_value=1, max_value=10**6)
    # As the phone showed them, since an officer may have changed the pairing meanwhile.
    players = forms.RegexField(r"^\d{1,10}(,\d{1,10}){1,3}\Z")
    result = forms.TypedChoiceField(
        choices=[(each, each) for each in ("1", "0.5", "0")], coerce=float
    )
    score = ScoreField(required=False, max_length=100)
    key = forms.CharField(max_length=40)

    def clean_score(self) -> list[float]:
        points: list[float] = self.cleaned_data["score"]
        if len(points) % 2:
            raise forms.ValidationError(_("Give one number for each side, such as 7-3."))
        return points


@dataclass(frozen=True)
class Card:
    """A pairing with its buttons. It is from the phone's owner's side, if they are in it."""

    board: Board
    opponent: str
    partner: str
    has_colours: bool
    # The value that each button sends, its winner, and what it would do to the owner's rating.
    outcomes: list[tuple[str, str, float | None]]

    @classmethod
    def of(cls, shown: ShownEvent, pairing: Paired) -> "Card":
        assert shown.draw
        me, board = shown.scope.me, shown.board(pairing)
        is_b = me in members(pairing.b)
        opponent = board.a if is_b else board.b if me in pairing.players else ""
        winners = {"1": board.a, "0": board.b}
        values = (["0", "1"] if is_b else ["1", "0"]) + ["0.5"] * shown.scope.game.has_draws
        outcomes = []
        for value in values:
            result = as_result(shown.draw, pairing, float(value), ())
            seats = at_stake(shown.scope.standings, result) if opponent else ()
            change = next((seat.change for seat in seats if seat.id == me), None)
            outcomes.append((value, winners.get(value, ""), change))
        own = members(pairing.b if is_b else pairing.a) if opponent else ()
        partner = shown.name(tuple(player for player in own if player != me))
        return cls(board, opponent, partner, result.home is not None, outcomes)


@never_cache
@require_safe
def play(request: HttpRequest, event: int) -> HttpResponse:
    return _page(request, event)


def _page(request: HttpRequest, event: int, status: int = 200, **context: object) -> HttpResponse:
    mark, shown = pulse.position(), ShownEvent.of(request, event)
    scope, me = shown.scope, shown.scope.me
    is_entered = me in dict(shown.entrants)
    row = shown.draw.entrant_rows.get(me or 0) if shown.draw else None
    # Anyone may report for a board whose players have no phone.
    number = parse_id(request.POST.get("number") or request.GET.get("pairing", ""))
    unplayed = shown.play.unplayed if shown.play and shown.is_live else ()
    asked = [each for each in unplayed if each.number == number and (each.board or shown.is_league)]
    pairings = asked or shown.due_from(me)
    is_choosing = not asked and (me is None or "who" in request.GET or "box" in context)
    can_join = shown.event.state == Event.State.PLANNED or (
        shown.is_live and shown.event.format == Event.Format.OPEN
    )
    is_own = is_entered and not is_choosing and not asked
    response = game_page(
        request,
        "pages/events/phone.html",
        status,
        **{"box": NameBox("a")} | context,
        shown=shown,
        watch=me if is_own else pulse.EVERYTHING,
        mark=pulse.player_mark(shown, me) if is_own else mark,
        me=shown.name(me),
        is_here=is_entered and not (row and row.withdrawn),
        is_waiting=me in dict(shown.waiting),
        is_choosing=is_choosing,
        can_join=can_join,
        names=_names(shown, can_join) if is_choosing else (),
        cards=[] if is_choosing else [Card.of(shown, each) for each in pairings[:1]],
        others=[] if is_choosing else list(map(shown.board, pairings[1:])),
        last=_last_match(shown, me),
        role=scope.actor.role_at(shown.event.club_id),
        key=new_secret(),
    )
    remember_device(response, scope.actor)
    return response


def _names(shown: ShownEvent, can_join: bool) -> list[Option]:
    """Return the names to tap: the entrants, and while more may join, the club's latest players."""
    scope, players = shown.scope, [player for player, _ in shown.entrants]
    if can_join:
        log = scope.standings.log
        seats, _ = log.seats_in(indices_of(scope.standings, scope.club_id)[-_RECENT_MATCHES:])
        others = np.flatnonzero(scope.player_index.at(scope.club_id))[:_MOST_NAMES]
        latest = dict.fromkeys([*log.seats["player"][seats][::-1].tolist(), *others.tolist()])
        players += list(latest)[:_MOST_NAMES]
    directory = scope.player_index.directory
    known = {directory.successor(player) for player in players} - set(directory.erased)
    return chips(scope, [player for player, _ in shown.named(known)])


def _last_match(shown: ShownEvent, player: int | None) -> object:
    if not shown.draw:
        return None
    own = (each.number for each in shown.play.drawn if player in each.players)
    last = max((shown.draw.matches.get(number, 0) for number in own), default=0)
    return next(iter(shown.matches([last])), None)


@require_POST
def check_in(request: HttpRequest, event: int) -> HttpResponse:
    """Take a name as the phone's own. With `here`, also say whether they are in the room."""
    scope = ShownEvent.of(request, event).scope
    box, player = NameBox.chosen(request.POST, "a", scope)
    if player is None:
        box.error = box.error or _("Choose a player, or type a name.")
        return _page(request, event, 422, box=box)
    if "here" in request.POST:
        jobs.check_in(scope.actor, event, player, request.POST["here"] == "yes")
    response = redirect("event-play", event)
    # A phone that is passed round for others to check in stays its owner's.
    if scope.me is None or "mine" in request.POST:
        remember_player(response, player)
    elif player != scope.me:
        name = scope.player_index.directory.name(player)
        messages.success(request, _("%(name)s is checked in.") % {"name": name})
    return response


@require_POST
def report(request: HttpRequest, event: int) -> HttpResponse:
    scope, form = ShownEvent.of(request, event).scope, PairingForm(request.POST)
    if not form.is_valid():
        stale = [_("That pairing has changed, so nothing is saved. Look again.")]
        return _page(request, event, 422, fault=form.errors.get("score", stale)[0])
    given = form.cleaned_data
    sets = tuple(zip(given["score"][::2], given["score"][1::2], strict=True))
    key = digest(event, sorted(given.items()))
    try:
        outcome = report_pairing(
            scope.actor,
            event,
            given["number"],
            list(map(int, given["players"].split(","))),
            given["result"],
            # The winner's points are typed first.
            sets if given["result"] else tuple(each[::-1] for each in sets),
            request=(key, key),
        )
    except RefusalError as refusal:
        return _page(request, event, refusal.status, fault=str(refusal))
    messages.success(request, _receipt(outcome, scope.named(outcome.match).headline))
    return redirect(reverse("event-play", args=[event]))


def _receipt(outcome: Outcome, result: str) -> str:
    if outcome.status == Status.WAITING:
        return _("Waiting for an officer: %(result)s.") % {"result": result}
    if outcome.match.action == Action.DISPUTED:
        return _("It is recorded once. An officer will see both versions.")
    if outcome.status == Status.DUPLICATE:
        return _("It had been reported already, so it is recorded once.")
    return _("Recorded: %(result)s.") % {"result": result}
