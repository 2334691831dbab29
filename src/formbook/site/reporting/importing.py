"""Importing a file's matches: all of them, or none."""

from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np
import polars as pl
from django.utils import timezone

from formbook.errors import InputError
from formbook.library import default_system
from formbook.matches import Matches
from formbook.site.clubs.models import LONGEST_NAME, Club, Game, name_keys
from formbook.site.clubs.roles import Actor
from formbook.site.ledger.models import Action, Counter, Revision, State
from formbook.site.ledger.results import BETWEEN_MEMBERS, BETWEEN_SIDES
from formbook.site.ledger.writer import Writer
from formbook.site.reporting.claims import EARLIEST_DATE, LONGEST_LENGTH, MOST_PLAYERS, tidy_name
from formbook.site.reporting.fingerprints import compare
from formbook.site.reporting.players import Everyone
from formbook.site.reporting.report import locked_with_players

_COMMAND_LINE = Actor(is_admin=True)
_HELD = "It may be an earlier row of the imported file, changed."


@dataclass
class Imported:
    club: Club
    game: Game
    added: int = 0
    already_there: int = 0
    new_players: int = 0
    from_other_clubs: list[str] = field(default_factory=list)
    # The file's lines that wait for an officer, and the matches whose rows have changed or gone.
    held_lines: list[int] = field(default_factory=list)
    vanished: list[Revision] = field(default_factory=list)


def import_matches(matches: Matches, club_name: str, game_name: str | None = None) -> Imported:
    """Creates the club, and on an empty site the game, if need be."""
    if matches.has_partial_play:
        raise InputError(
            "The site keeps no partial play. Pass --column partial-play= to leave it out."
        )
    with locked_with_players() as (counter, everyone):
        shapes = _shapes(matches)
        game = _game(matches, shapes, game_name)
        _check_rows(matches, shapes, game)
        done = Imported(_club(matches, club_name), game)
        rows = _rows(matches, _player_ids(matches, everyone, done, counter), done.club)
        comparison = compare(rows, game, done.club)
        sure, held = comparison.new.filter(~pl.col("suspect")), comparison.new.filter("suspect")
        for part, state, reason in ((sure, State.COUNTED, ""), (held, State.WAITING, _HELD)):
            writer = Writer(counter, _COMMAND_LINE, done.club, reason)
            writer.add_rows(game, part.with_columns(state=pl.lit(state.value)))
        done.added, done.already_there = len(sure), len(rows) - len(comparison.new)
        done.held_lines = held["line"].to_list()
        done.vanished = _still_counted(comparison.vanished["match"].to_list())
        return done


def _shapes(matches: Matches) -> pl.DataFrame:
    """For each match, which of a game's features it uses."""
    first = matches.starts[:-1]
    sides = np.add.reduceat(matches.leads, first, dtype=np.int64)
    drawn = matches.places[first] == matches.places[matches.starts[1:] - 1]
    return pl.DataFrame(
        {
            "has_draws": (sides == 2) & drawn,
            "has_teams": matches.sizes > sides,
            "has_fields": sides > 2,
        }
    )


def _game(matches: Matches, shapes: pl.DataFrame, name: str | None) -> Game:
    games = list(Game.objects.order_by("pk"))
    if not games:
        has_lengths = "length" in matches.facts
        name = tidy_name(name or ("Backgammon" if has_lengths else "Games"))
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


def _club(matches: Matches, name: str) -> Club:
    usual_length = int(np.bincount(matches.fact("length")).argmax())
    return Club.named(name) or Club.objects.create(name=tidy_name(name), usual_length=usual_length)


def _check_rows(matches: Matches, shapes: pl.DataFrame, game: Game) -> None:
    faults = [
        (
            shapes[feature].to_numpy(),
            f"{game} has no {feature.removeprefix('has_')} on this site. The admin can allow them.",
        )
        for feature in shapes.columns
        if not getattr(game, feature)
    ]
    faults.append(
        (matches.sizes > MOST_PLAYERS, f"the site takes at most {MOST_PLAYERS} players in a match.")
    )
    faults.append(
        (matches.fact("length") > LONGEST_LENGTH, f"the site takes lengths up to {LONGEST_LENGTH}.")
    )
    if "date" in matches.facts:
        # The club's time zone may not be set yet, and somewhere it is already tomorrow.
        latest = (timezone.now() + timedelta(hours=14)).date()
        dates = matches.facts["date"]
        faults.append(((dates > latest).fill_null(False).to_numpy(), "its date is in the future."))
        faults.append(
            (
                (dates < EARLIEST_DATE).fill_null(False).to_numpy(),
                f"its date is before {EARLIEST_DATE.year}.",
            )
        )
    for rows, cause in faults:
        if rows.any():
            raise InputError(
                f"Line {matches.facts['line'][int(rows.argmax())]}: {cause} Nothing was imported."
            )


def _player_ids(
    matches: Matches, everyone: Everyone, done: Imported, counter: Counter
) -> pl.Series:
    """Each name's player: the site's one of that name, or a new one."""
    shown = matches.names.shown
    if unfit := shown.filter(
        (shown.str.len_chars() > LONGEST_NAME) | shown.str.contains(r"\p{Cc}")
    ).to_list():
        raise InputError(
            f"The name {unfit[0][:40]!r} is too long, or holds control characters. "
            "Nothing was imported."
        )
    site = pl.DataFrame(
        {
            "key": everyone.directory.keys,
            "known": everyone.at(None),
            "here": everyone.at(done.club.pk),
        }
    )
    # A name that only ever stood in a waiting or void report doesn't make a namesake.
    site = site.with_row_index("id").filter(
        pl.col("known") | (~pl.col("known").any() & pl.col("key").is_first_distinct()).over("key")
    )
    names = pl.DataFrame({"name": shown, "key": pl.Series(name_keys(shown.to_list()))})
    found = names.join(site, on="key", how="left", maintain_order="left")
    if len(found) > len(names):
        name = found.filter(pl.col("name").is_duplicated())["name"][0]
        raise InputError(
            f'The site has several players called "{name}", '
            "so these matches could be anyone's. Nothing was imported."
        )
    if twins := found.drop_nulls("id").filter(pl.col("id").is_duplicated())["name"].to_list():
        raise InputError(
            f'"{min(twins)}" is spelled in several ways that the file takes for different players, '
            "and the site for one. Nothing was imported."
        )
    done.from_other_clubs = found.filter(pl.col("known") & ~pl.col("here"))["name"].sort().to_list()
    # The reader numbers names in no fixed order, and ids should not depend on that.
    new = found.with_row_index("row").filter(pl.col("id").is_null()).sort("name")
    done.new_players = len(new)
    ids = Writer(counter, _COMMAND_LINE, done.club).add_players(new["name"].to_list())
    numbers = found["id"].fill_null(0).to_numpy(writable=True)
    numbers[new["row"].to_numpy()] = ids
    return pl.Series(numbers)


def _rows(matches: Matches, ids: pl.Series, club: Club) -> pl.DataFrame:
    """The matches as the ledger spells them: as `Result.in_order` would, for all at once."""
    advantage = pl.Series(np.array(matches.fact("advantage")))
    seats = matches.seats().select(
        "match", "side", "place", player=ids.cast(pl.String).gather(matches.players)
    )
    if len(seats) > matches.leads.sum():
        seats = seats.group_by("match", "side", maintain_order=True).agg(
            pl.col("place").first(), pl.col("player").str.join(BETWEEN_MEMBERS)
        )
    at_home = advantage.gather(seats["match"] - 1)
    spelled = (
        seats.sort("match", pl.when(at_home).then(0).otherwise("place"), maintain_order=True)
        .group_by("match", maintain_order=True)
        .agg("player", pl.col("place").cast(pl.String))
        .select(
            sides=pl.col("player").list.join(BETWEEN_SIDES),
            places=pl.col("place").list.join(BETWEEN_SIDES),
        )
    )
    dates = matches.facts.get_column(
        "date", default=pl.Series([None] * len(matches), dtype=pl.Date)
    )
    return spelled.with_columns(
        line=matches.facts["line"],
        date=dates.fill_null(matches.span[0] if matches.span else club.today()),
        action=pl.when(dates.is_null())
        .then(pl.lit(Action.IMPORTED_UNDATED.value))
        .otherwise(pl.lit(Action.IMPORTED.value)),
        length=pl.Series(np.array(matches.fact("length"), np.int32)),
        rated=True,
        advantage=advantage,
    )


def _still_counted(matches: list[int]) -> list[Revision]:
    """Those that no officer has dealt with since."""
    first = Revision.objects.current().filter(state=State.COUNTED).in_bulk(matches)
    return sorted(first.values(), key=lambda revision: revision.number)
