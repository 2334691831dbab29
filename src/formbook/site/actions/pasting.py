"""A night's results, entered as one change."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor
from formbook.site.digests import digest
from formbook.site.intake.newcomers import Who
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import RefusalError, check_runs
from formbook.site.intake.service import Answer, Intake, Outcome, Status
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.results import Result

MOST_PASTED = 1000


@dataclass(frozen=True)
class Pasted:
    # None if it brought nothing new.
    change: Change | None = None
    # One for each result, unless the very same request had been here before.
    outcomes: list[Outcome] = field(default_factory=list)


def paste_results(
    actor: Actor,
    game: Game,
    club: Club,
    lines: Sequence[tuple[int, Result[Who]]],
    key: str | None = None,
    *,
    add_repeats: bool = False,
) -> Pasted:
    """Record results, each given with its line number, as one change.

    The same `key` again changes nothing, until an undo.
    """
    check_runs(actor, club)
    if not 1 <= len(lines) <= MOST_PASTED:
        raise RefusalError(f"Paste from 1 to {MOST_PASTED:,} results at a time.")
    with locked_with_players() as (counter, player_index):
        while key and (earlier := Change.objects.filter(request_key=key).first()):
            if not hasattr(earlier, "undone_by"):
                return Pasted()
            key = digest(key)
        intake = Intake(
            counter, player_index, actor, game, club, Job.PASTE, (key, key) if key else None
        )
        for line, result in lines:
            try:
                intake.check(result)
            except RefusalError as refusal:
                raise RefusalError(f"Line {line}: {refusal}") from None
        results = [result for _, result in lines]
        found = list(zip(results, intake.twins(results), strict=True))
        known = [twin.match for result, twin in found if twin and twin.has_all_of(result)]
        if len(known) == len(found) and not add_repeats:
            # Otherwise a night that was pasted twice would take two undos.
            return Pasted(None, [Outcome(Status.DUPLICATE, match) for match in known])
        outcomes = intake.take(found, Answer.ANOTHER if add_repeats else None)
        # The ledger is locked, so the latest change is this one.
        return Pasted(Change.objects.latest("pk"), outcomes)
