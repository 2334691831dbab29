"""The matches that an outbound email tells of, as they now stand, for its text and its page."""

from dataclasses import dataclass

from formbook.site.ledger.models import Revision, State
from formbook.site.mailbox.models import EmailedResult, OutboundEmail
from formbook.site.standings.memory import standings_of
from formbook.site.standings.played import Played, find_match


@dataclass(frozen=True)
class MatchSummary:
    current: Revision
    match: Played
    # It is set if the outbound email answers the message that reported the match.
    emailed: EmailedResult | None

    @property
    def decimals(self) -> int:
        return self.current.game.system.decimals

    @property
    def is_duplicate(self) -> bool:
        return bool(self.emailed and self.emailed.is_duplicate)

    @property
    def has_usual_length(self) -> bool:
        """Whether the message gave no length, so that the club's usual one was taken."""
        emailed = self.emailed
        is_assumed = emailed and not (emailed.is_duplicate or emailed.length_given)
        return bool(emailed and is_assumed and emailed.length == self.match.length)

    @property
    def remark(self) -> str:
        if self.current.state == State.VOID:
            return "It is void, and counts for nothing."
        sentences = []
        if self.is_duplicate:
            sentences.append("Someone had already reported it, so it is recorded once.")
        if self.current.state == State.WAITING:
            why = self.current.change.reason
            sentences += ["It waits for an officer, and moves no rating yet.", why]
        elif self.current.disputed:
            sentences.append("It is disputed, and counts until an officer decides.")
        return " ".join(sentences)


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
