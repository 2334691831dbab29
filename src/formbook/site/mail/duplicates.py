"""Knowing a match that someone else has already reported, since often both players write."""

from collections import defaultdict
from datetime import timedelta

from django.utils import timezone

from formbook.site.clubs.models import Club, Game
from formbook.site.ledger.models import Action, Change, Revision, State
from formbook.site.mail.parsing import ParsedResult
from formbook.site.mailbox.models import EmailedResult

# A member's report counts at once for a week, and may then wait a while to be confirmed.
_MEMORY = timedelta(days=14)
# A line without a date may be about last night, or the night before.
_DELAY = timedelta(days=2)


class DuplicateFinder:
    """Recent reports, at any club, each of which can be echoed once.

    Those that came from `but`, an address, are left out: the same again from there is a rematch.
    """

    def __init__(self, game: Game, but: str = "") -> None:
        since = timezone.now() - _MEMORY
        changes = Change.objects.filter(club__in=Club.objects.all(), at__gt=since)
        reports = Revision.objects.filter(change__in=changes, action=Action.REPORTED, game=game)
        matches = reports.values("match")
        results = EmailedResult.objects.filter(match__in=matches)
        own = results.filter(email__address=but).values("match") if but else []
        undated = results.filter(is_duplicate=False, date_given=False)
        self._undated = set(undated.values_list("match", flat=True))
        self._reports: dict[object, list[Revision]] = defaultdict(list)
        current = Revision.objects.filter(match__in=matches).exclude(match__in=own).current()
        for revision in current.exclude(state=State.VOID).order_by("match"):
            self._reports[revision.result.outcome].append(revision)

    def take(self, parsed: ParsedResult) -> Revision | None:
        """The likeliest, which may be of another length."""
        claim = parsed.claim
        alike = self._reports[claim.outcome]
        earlier = min(
            (each for each in alike if self._may_be_one_day(each, parsed)),
            key=lambda each: (abs(each.date - claim.date), each.length != claim.length),
            default=None,
        )
        if earlier:
            alike.remove(earlier)
        return earlier

    def _may_be_one_day(self, report: Revision, parsed: ParsedResult) -> bool:
        gap = parsed.claim.date - report.date
        later_is_undated = not parsed.date_given if gap.days > 0 else report.match in self._undated
        return not gap or (abs(gap) <= _DELAY and later_is_undated)
