"""Deciding what becomes of each of a file's rows, and writing them all at once."""

from dataclasses import dataclass

import polars as pl

from formbook.engine.replay import Progress
from formbook.site.intake import duplicates
from formbook.site.intake.changed_rows import changed_rows
from formbook.site.intake.fingerprints import Comparison, compare, imports_at, lineage_of_players
from formbook.site.intake.import_repeats import copies_between_files, former_versions, twins_of_rows
from formbook.site.intake.import_report import ImportReport
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.repeats import DuplicateFinder, Twin
from formbook.site.intake.service import Decision, decide
from formbook.site.ledger import queries
from formbook.site.ledger.models import Action, Hold, Revision, State
from formbook.site.ledger.results import DETAILS, Result, with_players_replaced
from formbook.site.ledger.writer import Writer
from formbook.site.standings.standings import Standings

_DECISIONS = {"row": pl.Int64, "state": pl.String, "hold": pl.String, "twin": pl.Int32}


@dataclass(frozen=True)
class RowImporter:
    """The importer of one file's rows. It works under the ledger's lock, and fills in a report."""

    writer: Writer
    standings: Standings
    report: ImportReport
    all_new: bool
    add_repeats: bool

    def run(self, rows: pl.DataFrame, progress: Progress | None) -> None:
        game, club, report = self.report.game, self.report.club, self.report
        if not self.add_repeats:
            is_copy = pl.col("row").is_in(copies_between_files(rows))
            report.copied_lines, rows = (
                rows.filter(is_copy)["line"].to_list(),
                rows.filter(~is_copy),
            )
        found = compare(rows, Revision.objects.none() if self.all_new else imports_at(game, club))
        if found.redated:
            raise RefusalError(
                f"These results seem to have been imported before, from match {found.redated} on, "
                "but only one of the two copies has dates. To replace that one, undo it in the "
                "log first. If they are other matches, pass --all-new."
            )
        # For each earlier row that was taken for a second report, the match that it repeats.
        joined = queries.duplicates_among(Revision.objects.filter(club=club))
        report.vanished = _untouched(found.vanished)
        twins = {} if self.add_repeats else self._twins(found, joined)
        decisions = {row: decide(twin, None) for row, (_, twin) in twins.items()}
        decisions |= self._changed_rows(found, joined, list(twins))

        decided = pl.DataFrame(
            [(row, *each) for row, each in decisions.items()], _DECISIONS, orient="row"
        )
        new = found.new.join(decided, "row", "left", maintain_order="left").with_columns(
            pl.col("state").fill_null(State.COUNTED.value), pl.col("hold").fill_null("")
        )
        self.writer.add_rows(game, new, progress)
        report.added = len(new) - len(decided)
        report.repeats, report.held = (
            new.filter(state=state.value).select("line", "twin").rows()
            for state in (State.VOID, State.WAITING)
        )
        report.already_there = len(found.known) + len(report.repeats)

        for result, twin in twins.values():
            if twin.agrees and not twin.is_corrected:
                report.completed += duplicates.join(self.writer, twin.match, result) != twin.match
        self._fill_in(found.known.filter("lacks"))
        if self.add_repeats:
            self._count_those_left_out(found.known.filter(pl.col("match").is_in(list(joined))))

    def _twins(self, found: Comparison, joined: dict[int, int]) -> dict[int, tuple[Result, Twin]]:
        game, club = self.report.game, self.report.club
        if found.new.is_empty():
            return {}
        # Each of these matches is accounted for by a row that the file has, or had.
        but = {*found.known["match"], *(revision.match for revision in self.report.vanished)}
        if self.all_new or found.new["written_date"].is_null().all():
            # Two files without dates get the same day, which says nothing about their rows.
            but |= set(imports_at(game, club).values_list("match", flat=True))
        but |= {joined[match] for match in but & joined.keys()}
        finder = DuplicateFinder(game, self.standings, self.writer.draft)
        return twins_of_rows(found.new, finder, former_versions(game, club), but)

    def _changed_rows(
        self, found: Comparison, joined: dict[int, int], settled: list[int]
    ) -> dict[int, Decision]:
        """Return the rows that wait, since each may be a vanished one."""
        # A match that a changed row has replaced is not missing that row.
        replaced = [joined[match] for match in set(found.known["match"]) & joined.keys()]
        vanished = found.vanished.filter(~pl.col("match").is_in(replaced))
        is_open = ~pl.col("match").is_in(self._dealt_with(vanished, joined))
        pairs = changed_rows(
            found.new.filter(~pl.col("row").is_in(settled)),
            vanished.with_columns(pl.col("may_be_later") & is_open),
            found.last_date,
        )
        return {
            row: Decision(State.WAITING, Hold.CHANGED_ROW, joined.get(match, match))
            for row, match in pairs.items()
        }

    def _dealt_with(self, vanished: pl.DataFrame, joined: dict[int, int]) -> list[int]:
        """Return those that are void or were asked about, so that not every rematch waits."""
        now = queries.current_revisions(vanished.filter("may_be_later")["match"])
        if not now:
            return []
        asked = Revision.objects.filter(club=self.report.club, hold=Hold.CHANGED_ROW)
        twins = set(asked.values_list("twin", flat=True))
        return [
            match
            for match, each in now.items()
            if match in twins or (each.state == State.VOID and match not in joined)
        ]

    def _fill_in(self, known: pl.DataFrame) -> None:
        """Give earlier matches the details that their rows have and they lack."""
        if known.is_empty():
            return
        own = Revision.objects.filter(game=self.report.game, club=self.report.club)
        now = queries.as_frame(own, whole=True).filter(
            pl.col("match").is_last_distinct(), pl.col("state") != State.VOID.value
        )
        people = with_players_replaced(now.select("sides"), lineage_of_players())["sides"]
        # The details may not fit a match whose players or winner have been corrected.
        alike = ["match", "people", "places"]
        both = now.with_columns(people=people).join(
            known.select(*alike, *DETAILS), alike, suffix="_given", maintain_order="left"
        )
        gained = ((pl.col(name) == "") & (pl.col(f"{name}_given") != "") for name in DETAILS)
        filled = both.filter(pl.any_horizontal(gained)).with_columns(
            pl.col(name).replace("", None).fill_null(pl.col(f"{name}_given")) for name in DETAILS
        )
        self.writer.revise_rows(filled, Action.REIMPORTED)
        self.report.completed += len(filled)

    def _count_those_left_out(self, known: pl.DataFrame) -> None:
        """Count the rows that an earlier import took for repeats."""
        for row in queries.current_revisions(known["match"]).values():
            # A row that an officer has joined to its match is settled.
            if row.number == row.match:
                duplicates.separate(self.writer, row)
                self.report.added += 1
                self.report.already_there -= 1


def _untouched(vanished: pl.DataFrame) -> list[Revision]:
    """Return the matches that still count as their rows had them."""
    current = queries.current_revisions(vanished["match"])
    as_imported = vanished.select("match", "date", "sides", "places", "length").rows()
    return [
        now
        for match, *facts in as_imported
        if (now := current[match]).state == State.COUNTED
        and [now.date, now.sides, now.places, now.length] == facts
    ]
