"""Importing a file's matches: all of them, or none."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from django.utils.formats import date_format

from formbook.engine.replay import Progress
from formbook.errors import InputError
from formbook.library import default_system
from formbook.matches import Matches
from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor
from formbook.site.intake import import_rows
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.checks import check_contexts
from formbook.site.intake.doubts import check_names
from formbook.site.intake.erased_names import erased_names
from formbook.site.intake.import_report import MOST_LISTED, ImportReport
from formbook.site.intake.import_service import RowImporter
from formbook.site.intake.lengths import lengths_of
from formbook.site.intake.naming import Choices, identify
from formbook.site.intake.newcomers import tidy_name
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.ledger.models import Job
from formbook.site.ledger.writer import Writer
from formbook.wording import listing

_COMMAND_LINE = Actor(is_admin=True)


@dataclass(frozen=True)
class ImportOptions:
    # No row was imported before, however like an earlier file this one is.
    all_new: bool = False
    # A row that looks like a match on the site is another match.
    add_repeats: bool = False


def import_matches(
    matches: Matches,
    club_name: str,
    game_name: str | None = None,
    progress: Progress | None = None,
    options: ImportOptions = ImportOptions(),
    *,
    skip_bad: bool = False,
) -> ImportReport:
    """Import for the command line, creating the club and an empty site's game if need be."""
    with locked_with_players():
        known = Club.named(club_name)
        others = [] if known else list(Club.objects.values_list("name", flat=True))
        game = _game(matches, game_name, known)
        club = known or _new_club(matches, club_name, game)
        usable = import_rows.usable_matches(matches, game, skip_bad=skip_bad)
        twins = _near_twins(usable, game, club, PlayerIndex(list(Game.objects.all())))
        done = add_batch(_COMMAND_LINE, game, club, usable, {}, progress, options)
    done.near_twins = twins
    if skipped := usable.skipped[len(matches.skipped) :]:
        lines = [f"line {row.line} ({row.reason})" for row in skipped]
        done.notes.insert(0, f"Skipped: {listing(lines, MOST_LISTED)}.")
    if others:
        done.notes.insert(0, f"{club} is a new club, beside {listing(others, MOST_LISTED)}.")
    return done


def add_batch(
    actor: Actor,
    game: Game,
    club: Club,
    matches: Matches,
    choices: Choices,
    progress: Progress | None = None,
    options: ImportOptions = ImportOptions(),
) -> ImportReport:
    """Add what is new of the matches that `usable_matches` gave, as one change."""
    with locked_with_players() as (counter, player_index):
        writer = Writer(counter, actor, club, job=Job.IMPORT)
        # The file may still name someone who was erased. That must not bring them back.
        erased = player_index.directory.erased
        recognised = (
            erased_names(NameBatch.of_matches(matches), game, club, player_index, choices)
            if erased
            else {}
        )
        choices = {**recognised, **choices}
        named = identify(matches.names.shown, choices, player_index, actor, club, writer)
        lengths, notes = lengths_of(matches, game, club, player_index.standings(game))
        rows = import_rows.spelled_rows(matches, named.ids, lengths, club)
        if erased and "note" in matches.facts:
            rows = import_rows.without_notes_on(rows, erased)
        if "context" in matches.facts:
            check_contexts(filter(None, rows["context"].unique()), game, player_index)
        self_play = import_rows.has_a_player_twice(matches, named.ids)
        report = ImportReport(
            club,
            game,
            new_players=named.new_players,
            from_other_clubs=named.from_other_clubs,
            erased_names=sorted(recognised),
            self_play_lines=rows["line"].filter(self_play).to_list(),
        )
        importer = RowImporter(writer, player_index.standings(game), report, **vars(options))
        importer.run(rows.filter(~self_play), progress)
        report.change = writer.written
        if report.added:
            report.notes += notes
        if report.added and not matches.span:
            today = date_format(import_rows.day_for_undated(matches, club))
            report.notes.append(f"The file gives no dates, so its matches are dated {today}.")
        return report


def _near_twins(matches: Matches, game: Game, club: Club, player_index: PlayerIndex) -> list[str]:
    """List the new names that are near others, since the command line can't ask."""
    check = check_names(NameBatch.of_matches(matches), game, club, player_index)
    pairs = (
        (doubt.name, [*map(player_index.directory.name, doubt.near_players), *doubt.near_names][0])
        for doubt in check.doubts
        if doubt.needs_answer and not doubt.namesakes
    )
    return [f'"{name}" and "{other}"' for name, other in sorted(pairs)]


def _game(matches: Matches, name: str | None, club: Club | None) -> Game:
    games = list(Game.objects.order_by("pk"))
    if not games:
        has_lengths = "length" in matches.facts
        name = tidy_name(name or ("Backgammon" if has_lengths else "Games"))
        shapes = import_rows.shapes_of(matches)
        game = Game(
            name=name, has_lengths=has_lengths, **shapes.select(pl.all().any()).row(0, named=True)
        )
        game.use(default_system(matches)()).save()
        return game
    likely = club.games_among(games) if club else games
    chosen = Game.named(name) if name else likely[0] if len(likely) == 1 else None
    if chosen is None:
        unknown = f'The site has no game "{name}". Its admin can add one. ' if name else ""
        choices = ", ".join(map(str, games))
        raise InputError(f"{unknown}Say which game these matches are of, with --game: {choices}.")
    return chosen


def _new_club(matches: Matches, name: str, game: Game) -> Club:
    club = Club(name=tidy_name(name))
    if "length" in matches.facts:
        club.usual_length = int(np.bincount(matches.fact("length")).argmax())
    club.start_with(game)
    return club
