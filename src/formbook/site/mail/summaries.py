"""The matches that an outbound email tells of, as they now stand, for its text and its page."""

from dataclasses import dataclass

from django.utils.translation import gettext

from formbook.site.ledger.models import Hold, Revision, State
from formbook.site.mailbox.models import OutboundEmail
from formbook.site.standings.memory import standings_of
from formbook.site.standings.named_match import NamedMatch, find_match


@dataclass(frozen=True)
class MatchSummary:
    current: Revision
    match: NamedMatch
    # The outbound email answers a message that reported it: first, or as a duplicate.
    is_emailed: bool
    is_duplicate: bool

    @property
    def decimals(self) -> int:
        return self.current.game.system.decimals

    @property
    def is_asked(self) -> bool:
        """Whether the sender can say if it is the match that someone else reported."""
        return self.is_emailed and self.current.hold == Hold.OTHER_WINNER

    @property
    def remark(self) -> str:
        if self.current.state == State.VOID:
            return gettext("It is void, and counts for nothing.")
        sentences = []
        if self.is_duplicate:
            sentences.append(gettext("Someone had already reported it, so it is recorded once."))
        if self.is_asked:
            sentences += [
                self.current.get_hold_display(),
                gettext("Is yours the same match, or another?"),
            ]
        elif self.current.state == State.WAITING:
            why = self.current.get_hold_display()
            sentences += [gettext("It waits for an officer, and moves no rating yet."), why]
        elif self.current.disputed:
            sentences.append(gettext("It is disputed, and counts until an officer decides."))
        return " ".join(sentences)


def summaries_of(outbound: OutboundEmail) -> list[MatchSummary]:
    results = outbound.in_reply_to.results.values("match") if outbound.in_reply_to else []
    reports = list(Revision.objects.filter(match__in=results).current())
    repeated = {each.duplicate_of for each in reports}
    emailed = {each.duplicate_of or each.match for each in reports}
    revisions = (
        Revision.objects.filter(match__in={*outbound.matches, *emailed}).current().order_by("match")
    )
    current = list(revisions.select_related("club", "game", "change"))
    # Read after the revisions, so that they hold every match that counts.
    standings = {game.pk: standings_of(game) for game in {each.game for each in current}}
    return [
        MatchSummary(
            each,
            find_match(standings[each.game_id], each.match, each.club_id, each.result),
            each.match in emailed,
            each.match in repeated,
        )
        for each in current
    ]
