"""Deciding, for each new result, whether it is a repeat and whether it counts now."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext

from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor, Role
from formbook.site.intake import duplicates
from formbook.site.intake.checks import check_result
from formbook.site.intake.newcomers import Newcomers, Who, identify_players
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import ConflictError
from formbook.site.intake.repeats import DuplicateFinder, Twin
from formbook.site.intake.throttle import check_rate
from formbook.site.ledger.models import Counter, Hold, Job, Revision, State
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer

OLDEST_THAT_COUNTS_AT_ONCE = timedelta(days=7)


class Answer(StrEnum):
    """What someone says of a result that may repeat an earlier match."""

    SAME = "same"
    ANOTHER = "another"
    # It is the same match, and this version is the right one. Only an officer can say so.
    REPLACE = "replace"


class Status(StrEnum):
    RECORDED = "recorded"
    WAITING = "waiting"
    # It is stored as a second report of the outcome's match.
    DUPLICATE = "duplicate"
    # Nothing is stored until the sender says whether it is the outcome's match.
    QUESTION = "question"


@dataclass(frozen=True)
class Outcome:
    status: Status
    # As it now stands.
    match: Revision
    # The id under which this result is stored, or 0. For a duplicate it is not the match's.
    report: int = 0
    # The match did not count until this result came.
    began_to_count: bool = False


class Decision(NamedTuple):
    """The fields of a new result's first revision."""

    state: State
    hold: str = ""
    twin: int | None = None


def decide(twin: Twin | None, answer: Answer | None, hold: str = "") -> Decision:
    """Decide a result's state. A repeat that nobody has answered for is set aside, or waits."""
    if twin is None or answer == Answer.ANOTHER:
        return Decision(State.WAITING if hold else State.COUNTED, hold)
    if twin.agrees or (answer == Answer.SAME and not hold):
        return Decision(State.VOID, hold, twin.match.match)
    return Decision(State.WAITING, hold or Hold.OTHER_WINNER, twin.match.match)


@dataclass(frozen=True)
class Intake:
    """The way in for one sender's results, for one game and club, under the ledger's lock.

    With a `job` they are one change. Otherwise each is a change of its own, as from a phone.
    """

    counter: Counter
    player_index: PlayerIndex
    actor: Actor
    game: Game
    club: Club
    job: Job | None = None
    # A key and a hash of the request, by which it is known if it comes again.
    request: tuple[str, str] | None = None

    def twins(
        self, results: Sequence[Result[Who]], *, is_shared: bool = False
    ) -> list[Twin | None]:
        """Return the match that each result may repeat. Asking writes nothing."""
        finder = DuplicateFinder(
            self.game, self.player_index.standings(self.game), self.writer().draft
        )
        known = [identify_players(result, self.player_index) for result in results]
        return finder.among(finder.candidates(known), known, is_shared=is_shared)

    def check(self, result: Result[Who]) -> None:
        check_result(result, self.game, self.club, self.player_index)

    def take_one(
        self, result: Result[Who], answer: Answer | None = None, asked_about: int | None = None
    ) -> Outcome:
        """Take a result, or ask about its twin. An answer holds only for the match shown."""
        self.check(result)
        is_settled = answer == Answer.ANOTHER and not asked_about
        twin = None if is_settled else self.twins([result])[0]
        if twin and asked_about not in (None, twin.match.match):
            answer = None
        if answer == Answer.SAME and not twin:
            raise ConflictError(
                gettext(
                    "As it now reads, this is like no earlier report, so nothing is saved. Check "
                    "it, and send it again."
                )
            )
        # A report that waited is often sent again once its sender has the member link.
        if twin and not answer and not (twin.is_own and not self._hold(result)):
            return Outcome(Status.QUESTION, twin.match)
        return self.take([(result, twin)], answer)[0]

    def take(
        self, results: Sequence[tuple[Result[Who], Twin | None]], answer: Answer | None = None
    ) -> list[Outcome]:
        """Store checked results, each of which comes with what `twins` found for it."""
        newcomers, batch = Newcomers(self.player_index), self.writer()
        outcomes = []
        for given, twin in results:
            check_rate(self.actor, self.club)
            writer = batch if self.job else self.writer()
            decision = decide(twin, answer, self._hold(given))
            result = newcomers.admit(writer, given, counts=not decision.hold)
            report = writer.add(self.game, result, *decision)
            if twin and report.duplicate_of:
                match = twin.match
                if not (report.hold or twin.is_corrected):
                    match = duplicates.join(writer, match, result)
                outcomes.append(
                    Outcome(Status.DUPLICATE, match, report.match, match.state != twin.match.state)
                )
            elif report.hold:
                outcomes.append(Outcome(Status.WAITING, report, report.match))
            else:
                outcomes.append(Outcome(Status.RECORDED, report, report.match, began_to_count=True))
        return outcomes

    def writer(self) -> Writer:
        return Writer(self.counter, self.actor, self.club, request=self.request, job=self.job)

    def _hold(self, result: Result[Who]) -> str:
        """Return why the result must wait, or "". A leaked member link must do little harm."""
        club, role = self.club, self.actor.role_at(self.club.pk)
        if role != Role.MEMBER:
            return Hold.VISITOR if role == Role.VISITOR else ""
        if club.members_wait:
            return Hold.APPROVAL
        if result.date < club.today() - OLDEST_THAT_COUNTS_AT_ONCE:
            return Hold.OLD
        known = (who for who in result.players if isinstance(who, int))
        is_visited = any(not self.player_index.has_played(player, club.pk) for player in known)
        return Hold.FIRST_HERE if is_visited else ""
