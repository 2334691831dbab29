"""What an import did, and how that is told."""

from dataclasses import dataclass, field

from formbook.site.clubs.models import Club, Game
from formbook.site.ledger.models import Change, Revision
from formbook.wording import listing, plural

MOST_LISTED = 20


@dataclass
class ImportReport:
    club: Club
    game: Game
    change: Change | None = None
    added: int = 0
    already_there: int = 0
    # The earlier matches that gained a score, a context or a note.
    completed: int = 0
    new_players: int = 0
    from_other_clubs: list[str] = field(default_factory=list)
    # Pairs of names that may be one player's, in words, and the names that were not stored.
    near_twins: list[str] = field(default_factory=list)
    erased_names: list[str] = field(default_factory=list)
    # Pairs of a line and the match that it may repeat: those left out, and those that wait.
    repeats: list[tuple[int, int]] = field(default_factory=list)
    held: list[tuple[int, int]] = field(default_factory=list)
    # The lines that another of the files has too, and those in which two names are one player.
    copied_lines: list[int] = field(default_factory=list)
    self_play_lines: list[int] = field(default_factory=list)
    # The matches whose rows have changed or gone.
    vanished: list[Revision] = field(default_factory=list)
    # What was assumed or left out, in sentences.
    notes: list[str] = field(default_factory=list)

    def summary(self, added: str = "added") -> str:
        verb = "was" if self.already_there == 1 else "were"
        old = f", and {self.already_there:,} {verb} there already" if self.already_there else ""
        sentences = [
            f"{plural(self.added, 'match')} {added}{old}.",
            f"{plural(self.new_players, 'new player')}.",
        ]
        if self.completed:
            sentences.append(f"New details for {plural(self.completed, 'earlier match')}.")
        return " ".join(sentences)

    @property
    def has_repeats(self) -> bool:
        return bool(self.repeats or self.copied_lines)

    @property
    def remarks(self) -> list[str]:
        lists = {
            "Joined to the players of these names at other clubs: {}.": self.from_other_clubs,
            "Near names, taken for different players: {}. Merge any that are one person.": (
                self.near_twins
            ),
            "Not stored, since these names have the matches of erased players: {}.": (
                self.erased_names
            ),
            "Imported earlier and still counted, but changed or gone in this file: {}.": [
                f"match {revision.match} of {revision.date}" for revision in self.vanished
            ],
            "Waiting for an officer, since each may be an earlier match, told otherwise: {}.": (
                lines_and_matches(self.held)
            ),
            "Not added again, since the site has them already: {}.": lines_and_matches(
                self.repeats
            ),
            "Not added again, since another of these files has them: {}.": _lines(
                self.copied_lines
            ),
            "Skipped, since two of the names are one player: {}.": _lines(self.self_play_lines),
        }
        return self.notes + [
            sentence.format(listing(items, MOST_LISTED))
            for sentence, items in lists.items()
            if items
        ]


def lines_and_matches(pairs: list[tuple[int, int]]) -> list[str]:
    return [f"line {line} (match {match})" for line, match in pairs]


def _lines(numbers: list[int]) -> list[str]:
    return [f"line {number}" for number in numbers]
