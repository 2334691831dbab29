"""What an officer needs to see beside a match in order to decide on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from formbook.site.intake import amend, duplicates
from formbook.site.ledger.models import Hold, Revision
from formbook.site.standings.named_match import NamedMatch
from formbook.site.web.scope import Scope


class Version(NamedTuple):
    revision: Revision
    match: NamedMatch
    # It has the same outcome as the match under review.
    agrees: bool


@dataclass(frozen=True)
class Review:
    current: Revision
    match: NamedMatch
    # Who sent it.
    first: Revision
    disputes: list[Revision]
    second_reports: list[Version]
    # If it waits: the match that it may repeat.
    twin: Version | None
    may_replace_twin: bool

    @classmethod
    def of(cls, scope: Scope, history: Sequence[Revision]) -> Self:
        current = history[-1]

        def version(other: Revision) -> Version:
            agrees = other.result.outcome == current.result.outcome
            return Version(other, scope.named(other), agrees)

        twin = amend.twin_of(current, scope.player_index)
        seconds = [each for each in duplicates.standing_reports(history) if each.duplicate_of]
        return cls(
            current,
            scope.named(current),
            history[0],
            duplicates.open_disputes(history),
            list(map(version, seconds)),
            version(twin) if twin else None,
            bool(twin and scope.actor.runs(twin.club_id)),
        )

    @property
    def is_changed_row(self) -> bool:
        return self.current.hold == Hold.CHANGED_ROW and self.may_replace_twin

    @property
    def other_versions(self) -> list[Version]:
        return [each for each in self.second_reports if not each.agrees]
