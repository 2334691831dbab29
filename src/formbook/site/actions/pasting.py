"""A night's results, entered as one change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from formbook.site.clubs.keys import digest
from formbook.site.clubs.models import Club, Game, name_keys
from formbook.site.clubs.roles import Actor
from formbook.site.intake.claims import Claim, Who
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import RefusalError, check_runs
from formbook.site.ledger.models import Action, Change, Job, Revision, State
from formbook.site.ledger.writer import Writer

MOST_PASTED = 1000


def add_claims(
    actor: Actor, game: Game, club: Club, claims: Sequence[tuple[int, Claim]], key: str | None
) -> Change:
    """Each claim comes with its line. The same `key` again changes nothing, until an undo."""
    check_runs(actor, club)
    if not 1 <= len(claims) <= MOST_PASTED:
        raise RefusalError(f"Paste from 1 to {MOST_PASTED:,} results at a time.")
    with locked_with_players() as (counter, everyone):
        while key and (earlier := Change.objects.filter(request_key=key).first()):
            if not hasattr(earlier, "undone_by"):
                return earlier
            key = digest(key)
        for line, claim in claims:
            try:
                claim.check(game, club, everyone)
            except RefusalError as refusal:
                raise RefusalError(f"Line {line}: {refusal}") from None
        writer = Writer(counter, actor, club, request=(key, key) if key else None, job=Job.PASTE)
        # A newcomer may be in several of the matches, and is one player.
        added: dict[Who, int] = {}
        for _, claim in claims:
            sides = tuple(tuple(added.get(_key(who), who) for who in side) for side in claim.sides)
            rest = replace(claim, sides=sides)
            rest.spell_newcomers(everyone, writer)
            known = rest.with_ids(everyone, writer)
            added |= dict(zip(map(_key, claim.players), known.players, strict=True))
            writer.add(game, known, State.COUNTED)
        return writer.change


def _key(who: Who) -> Who:
    return who if isinstance(who, int) else name_keys([who])[0]


def already_reported(game: Game, club: Club, claims: Sequence[Claim]) -> list[Revision | None]:
    """For each, a like result of that day that was sent on its own. Each is found only once."""
    sent = Revision.objects.filter(
        game=game,
        club=club,
        action=Action.REPORTED,
        change__in=Change.objects.filter(club=club, job=""),
    )
    current = Revision.objects.filter(
        match__in=sent.values("match"), date__in={claim.date for claim in claims}
    )
    reports: dict[object, list[Revision]] = defaultdict(list)
    for each in current.exclude(state=State.VOID).current().order_by("-match"):
        reports[each.date, each.result.outcome].append(each)
    alike = (reports[claim.date, claim.outcome] for claim in claims)
    return [earlier.pop() if earlier else None for earlier in alike]
