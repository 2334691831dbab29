"""Importing a file's matches: all of them, or none."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from formbook.engine.replay import Progress
from formbook.errors import InputError
from formbook.library import default_system
from formbook.matches import Matches
from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor
from formbook.site.intake import import_rows
from formbook.site.intake.claims import tidy_name
from formbook.site.intake.fingerprints import compare, erased_among, imports_at
from formbook.site.intake.naming import Choices, identify, unknown_names
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.ledger.models import Change, Job, Revision, State
from formbook.site.ledger.writer import Writer
from formbook.wording import listing, plural

_COMMAND_LINE = Actor(is_admin=True)
_STATES = {False: State.COUNTED.value, True: State.WAITING.value}
_MOST_LISTED = 20
_HELD = "It may be an earlier row of the imported file, changed."


@dataclass
class Imported:
    club: Club
    game: Game
    change: Change | None = None
    added: int = 0
    already_there: int = 0
    new_players: int = 0
    from_other_clubs: list[str] = field(default_factory=list)
    # The file's lines that wait for an officer, that had been reported on the site, and that are
    # left out because two of their names are one player.
    held_lines: list[int] = field(default_factory=list)
    reported_lines: list[int] = field(default_factory=list)
    self_play_lines: list[int] = field(default_factory=list)
    # The matches whose rows have changed or gone.
    vanished: list[Revision] = field(default_factory=list)
    # What was assumed or left out, in sentences.
    notes: list[str] = field(default_factory=list)

    def summary(self, added: str = "added") -> str:
        verb = "was" if self.already_there == 1 else "were"
        old = f", and {self.already_there:,} {verb} there already" if self.already_there else ""
        return (
            f"{plural(self.added, 'match')} {added}{old}. {plural(self.new_players, 'new player')}."
        )

    @property
    def remarks(self) -> list[str]:
        lists = {
            "Joined to the players of these names at other clubs": self.from_other_clubs,
            "Imported earlier and still counted, but changed or gone in this file": [
                f"match {revision.match} of {revision.date}" for revision in self.vanished
            ],
            "Waiting for an officer, since they may be those rows, changed": _lines(
                self.held_lines
            ),
            "Not added again, since they were reported on the site": _lines(self.reported_lines),
            "Skipped, since two of the names are one player": _lines(self.self_play_lines),
        }
        return self.notes + [
            f"{heading}: {listing(items, _MOST_LISTED)}."
            for heading, items in lists.items()
            if items
        ]


def _lines(numbers: list[int]) -> list[str]:
    return [f"line {number}" for number in numbers]


def import_matches(
    matches: Matches,
    club_name: str,
    game_name: str | None = None,
    progress: Progress | None = None,
    *,
    all_new: bool = False,
) -> Imported:
    """For the command line. It creates the club, and on an empty site the game, if need be."""
    with locked_with_players():
        known = Club.named(club_name)
        others = [] if known else list(Club.objects.values_list("name", flat=True))
        game, club = _game(matches, game_name), known or _new_club(matches, club_name)
        done = add_batch(_COMMAND_LINE, game, club, matches, {}, progress, all_new=all_new)
    if others:
        done.notes.insert(0, f"{club} is a new club, beside {listing(others, _MOST_LISTED)}.")
    return done


def add_batch(
    actor: Actor,
    game: Game,
    club: Club,
    matches: Matches,
    choices: Choices,
    progress: Progress | None = None,
    *,
    all_new: bool = False,
) -> Imported:
    """Adds the rows that are new, as one change. `all_new` says that none was imported before."""
    import_rows.check_rows(matches, game)
    with locked_with_players() as (counter, everyone):
        writer = Writer(counter, actor, club, job=Job.IMPORT)
        choices = _with_the_erased(matches, game, club, everyone) | dict(choices)
        named = identify(matches.names.shown, choices, everyone, actor, club, writer)
        rows = import_rows.spelled_rows(matches, named.ids, game, club)
        self_play = import_rows.has_a_player_twice(matches, named.ids)
        imports = Revision.objects.none() if all_new else imports_at(game, club)
        comparison = compare(rows.filter(~self_play), imports, game, club)
        new, held = comparison.new, comparison.new.filter("suspect")
        if len(held):
            Change.objects.filter(pk=writer.change.pk).update(reason=_HELD)
        state = pl.col("suspect").replace_strict(_STATES, return_dtype=pl.String)
        writer.add_rows(game, new.with_columns(state=state), progress)
        return Imported(
            club,
            game,
            writer.written,
            added=len(new) - len(held),
            already_there=len(rows) - int(self_play.sum()) - len(new),
            new_players=named.new_players,
            from_other_clubs=named.from_other_clubs,
            held_lines=held["line"].to_list(),
            reported_lines=comparison.reported["line"].to_list(),
            self_play_lines=rows["line"].filter(self_play).to_list(),
            vanished=_still_counted(comparison.vanished["match"].to_list()),
            notes=list(_notes(matches, game, club)) if len(new) else [],
        )


def _notes(matches: Matches, game: Game, club: Club) -> Iterator[str]:
    if game.has_lengths and "length" not in matches.facts:
        yield f"The file gives no lengths, so the club's usual {club.length_for(game)} is taken."
    if game.system.new_pool and {"score_a", "context"} & set(matches.facts.columns):
        yield f"The site keeps no scores or contexts, so {game.system.title} goes by who won."


def _with_the_erased(
    matches: Matches, game: Game, club: Club, everyone: PlayerIndex
) -> dict[str, int | None]:
    """The file may still name someone who was erased. That must not bring them back."""
    if not everyone.directory.erased:
        return {}
    names = matches.names.shown
    ids, first_unknown = unknown_names(names, everyone)
    found = erased_among(
        import_rows.spelled_rows(matches, ids, game, club),
        game,
        club,
        everyone.directory,
        first_unknown,
    )
    return {names[int(ids.index_of(unknown) or 0)]: erased for unknown, erased in found.items()}


def _game(matches: Matches, name: str | None) -> Game:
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
    chosen = Game.named(name) if name else games[0] if len(games) == 1 else None
    if chosen is None:
        raise InputError(
            f"Say which game these matches are of, with --game: {', '.join(map(str, games))}."
        )
    return chosen


def _new_club(matches: Matches, name: str) -> Club:
    club = Club(name=tidy_name(name))
    if "length" in matches.facts:
        club.usual_length = int(np.bincount(matches.fact("length")).argmax())
    club.save()
    return club


def _still_counted(matches: list[int]) -> list[Revision]:
    """Those that no officer has dealt with since."""
    first = Revision.objects.current().filter(state=State.COUNTED).in_bulk(matches)
    return sorted(first.values(), key=lambda revision: revision.number)
