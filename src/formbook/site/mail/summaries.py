"""The matches that a notice tells of, as they now stand. Its mail and its page both show these."""

from dataclasses import dataclass

from formbook.site.ledger.models import Revision, State
from formbook.site.mailbox.models import EmailedResult, OutboundEmail
from formbook.site.standings.memory import standings_of
from formbook.site.standings.played import Played, find_match


@dataclass(frozen=True)
class MatchSummary:
    current: Revision
    match: Played
    # If the notice answers the letter that reported it.
    emailed: EmailedResult | None

    @property
    def decimals(self) -> int:
        return self.current.game.system.decimals

    @property
    def remark(self) -> str:
        if self.current.state == State.VOID:
            return "It is void, and counts for nothing."
        duplicate = "Someone had already reported it, so it is recorded once. "
        duplicate = duplicate if self.emailed and self.emailed.is_duplicate else ""
        if self.current.state == State.WAITING:
            why = self.current.change.reason
            return f"{duplicate}It waits for an officer, and moves no rating yet. {why}"
        dispute = "It is disputed, and counts until an officer decides."
        return f"{duplicate}{dispute if self.current.disputed else ''}".strip()


def summaries_of(outbound: OutboundEmail) -> list[MatchSummary]:
    results = outbound.in_reply_to.results.order_by("pk") if outbound.in_reply_to else []
    by_match = dict.fromkeys(outbound.matches) | {emailed.match: emailed for emailed in results}
    revisions = Revision.objects.filter(match__in=by_match).current().order_by("match")
    current = list(revisions.select_related("club", "game", "change"))
    # Read after the revisions, so that they hold every match that counts.
    standings = {game.pk: standings_of(game) for game in {each.game for each in current}}
    return [
        MatchSummary(
            each,
            find_match(standings[each.game_id], each.match, each.club_id, each.result),
            by_match[each.match],
        )
        for each in current
    ]
