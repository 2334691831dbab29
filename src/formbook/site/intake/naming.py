"""Which of the site's players each name in a file is."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from formbook.names import fold
from formbook.site.clubs.models import LONGEST_NAME, Club
from formbook.site.clubs.roles import Actor
from formbook.site.intake.aliases import add_aliases, respell
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.writer import Writer

# An officer's answers, by name: a player's id, another name in the batch that is the same new
# player's, or None for a new player.
Choices = Mapping[str, int | str | None]


@dataclass(frozen=True)
class Identified:
    ids: pl.Series
    new_players: int
    from_other_clubs: list[str]


def candidates(names: pl.Series, player_index: PlayerIndex) -> pl.DataFrame:
    """Return the `ids` of the players who have each `name`, as their own or as an alias."""
    directory = player_index.directory
    aliases = [(player, key) for player, _, key in directory.aliases]
    site = pl.concat(
        [
            pl.DataFrame({"key": directory.keys}).with_row_index("id"),
            pl.DataFrame(aliases, {"id": pl.UInt32, "key": pl.String}, orient="row"),
        ]
    ).unique(maintain_order=True)
    known = pl.lit(pl.Series(player_index.at(None))).gather(pl.col("id"))
    site = site.with_columns(known=known)
    # A name that only ever stood in a waiting or void report doesn't make a namesake.
    site = site.filter(
        pl.col("known") | (~pl.col("known").any() & pl.col("key").is_first_distinct()).over("key")
    )
    by_key = site.group_by("key").agg(ids="id")
    found = pl.DataFrame({"name": names, "key": fold(names)}).join(
        by_key, on="key", how="left", maintain_order="left"
    )
    return found.with_columns(pl.col("ids").fill_null([]))


def known_candidates(names: pl.Series, player_index: PlayerIndex) -> pl.Series:
    """Return the ids of those who have each name and have played."""
    known = pl.lit(pl.Series(player_index.at(None))).gather(pl.element())
    return candidates(names, player_index)["ids"].list.eval(pl.element().filter(known))


def provisional_ids(
    names: pl.Series, player_index: PlayerIndex, club: Club, choices: Choices
) -> pl.Series:
    """Return an id for each name, before anything is written.

    A name that nobody at the club has gets the directory's length plus its own position.
    """
    elsewhere = np.flatnonzero(player_index.at(None) & ~player_index.at(club.pk)).tolist()
    here = pl.col("ids").list.eval(pl.element().filter(~pl.element().is_in(elsewhere)))
    chosen = {name: player for name, player in choices.items() if isinstance(player, int)}
    ids = pl.coalesce(
        pl.col("name").replace_strict(chosen, default=None, return_dtype=pl.Int64),
        here.list.first(),
        pl.int_range(pl.len()) + len(player_index.directory),
    )
    return candidates(names, player_index).select(ids).to_series()


def identify(
    names: pl.Series,
    choices: Choices,
    player_index: PlayerIndex,
    actor: Actor,
    club: Club,
    writer: Writer,
) -> Identified:
    """Find each name's player: the one chosen, the site's one of that name, or a new one."""
    _check_spelling(names)
    found = candidates(names, player_index).with_columns(chosen=pl.col("name").is_in(list(choices)))
    _check_certain(found.filter(~pl.col("chosen")))
    erased = player_index.directory.erased
    players = {name: who for name, who in choices.items() if isinstance(who, int)}
    same_as = {name: who for name, who in choices.items() if isinstance(who, str)}
    for player in players.values():
        if not (player in erased or player_index.has_played(player)):
            raise RefusalError(f"There is no player {player}.")
    answer = pl.col("name").replace_strict(players, default=None, return_dtype=pl.UInt32)
    found = found.with_row_index("row").with_columns(
        id=pl.when("chosen").then(answer).otherwise(pl.col("ids").list.first())
    )
    joined = found.drop_nulls("id")
    visiting = (player_index.at(None) & ~player_index.at(club.pk))[joined["id"].to_numpy()]
    unseen = joined.filter(~player_index.at(None)[joined["id"].to_numpy()], ~pl.col("chosen"))
    respell(writer, player_index, unseen.select("id", "name").rows())
    # The reader numbers names in no fixed order, and ids should not depend on that.
    new = found.filter(pl.col("id").is_null(), ~pl.col("name").is_in(list(same_as))).sort("name")
    ids = found["id"].fill_null(0).to_numpy(writable=True)
    ids[new["row"].to_numpy()] = writer.add_players(new["name"].to_list())
    for name, other in same_as.items():
        ids[names.index_of(name)] = ids[names.index_of(other)]

    # The next copy of the file should need no answers.
    shared = set() if actor.is_admin else set(np.flatnonzero(player_index.beyond(club.pk)).tolist())
    matched = found.with_columns(id=ids).filter(
        pl.col("name").is_in([*players, *same_as]), pl.col("ids").list.len() == 0
    )
    add_aliases(
        writer,
        [
            (player, name)
            for player, name in matched.select("id", "name").rows()
            if player not in erased and player not in shared
        ],
    )
    visitors = joined.filter(visiting, ~pl.col("chosen"))["name"].sort().to_list()
    return Identified(pl.Series(ids), len(new), visitors)


def _check_spelling(names: pl.Series) -> None:
    unfit = names.filter((names.str.len_chars() > LONGEST_NAME) | names.str.contains(r"\p{Cc}"))
    if len(unfit):
        raise RefusalError(
            f"The name {unfit[0][:40]!r} is too long, or holds control characters. "
            "Nothing was imported."
        )


def _check_certain(found: pl.DataFrame) -> None:
    count = pl.col("ids").list.len()
    if shared := found.filter(count > 1)["name"].to_list():
        raise RefusalError(
            f'The site has several players called "{min(shared)}", '
            "so these matches could be anyone's. Nothing was imported."
        )
    if twins := found.filter(count == 1, pl.col("key").is_duplicated())["name"].to_list():
        raise RefusalError(
            f'"{min(twins)}" is spelled in several ways that the file takes for different players, '
            "and the site for one. Nothing was imported."
        )
