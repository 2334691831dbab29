"""The matches that a notice tells of, as they now stand. Its mail and its page both show these."""

from dataclasses import dataclass

from formbook.site.ledger.models import Revision, State
from formbook.site.mailbox.models import Entry, Notice
from formbook.site.standings.memory import standings_of
from formbook.site.standings.played import Played, find_match


@dataclass(frozen=True)
class Item:
    current: Revision
    match: Played
    # If the notice answers the letter that reported it.
    entry: Entry | None

    @property
    def decimals(self) -> int:
        return self.current.game.system.decimals

    @property
    def remark(self) -> str:
        if self.current.state == State.VOID:
            return "It is void, and counts for nothing."
        echo = "Someone had already reported it, so it is recorded once. "
        echo = echo if self.entry and self.entry.is_echo else ""
        if self.current.state == State.WAITING:
            why = self.current.change.reason
            return f"{echo}It waits for an officer, and moves no rating yet. {why}"
        dispute = "It is disputed, and counts until an officer decides."
        return f"{echo}{dispute if self.current.disputed else ''}".strip()


def items_of(notice: Notice) -> list[Item]:
    entries = notice.letter.entries.order_by("pk") if notice.letter else []
    by_match = dict.fromkeys(notice.matches) | {entry.match: entry for entry in entries}
    revisions = Revision.objects.filter(match__in=by_match).current().order_by("match")
    current = list(revisions.select_related("club", "game", "change"))
    # Read after the revisions, so that they hold every match that counts.
    standings = {game.pk: standings_of(game) for game in {each.game for each in current}}
    return [
        Item(
            each,
            find_match(standings[each.game_id], each.match, each.club_id, each.result),
            by_match[each.match],
        )
        for each in current
    ]
