"""The names in a batch that only a person can put a player to."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.name_matching import extensions, near_twins, simplified
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.erased_names import erased_names
from formbook.site.intake.naming import known_candidates, provisional_ids
from formbook.site.intake.players import PlayerIndex

_MOST_OFFERED = 5


@dataclass(frozen=True)
class Doubt:
    """The players and new names that a name may mean. With none, it is a new player's."""

    name: str
    # The players of this very name: one at another club, or several.
    namesakes: list[int] = field(default_factory=list)
    near_players: list[int] = field(default_factory=list)
    # Other names in the batch that are not yet the club's.
    near_names: list[str] = field(default_factory=list)
    # The erased player whose matches this name has.
    erased: int | None = None

    @property
    def needs_answer(self) -> bool:
        return not self.erased and bool(self.namesakes or self.near_players or self.near_names)


@dataclass(frozen=True)
class NameCheck:
    # The names that belong to one of the club's players and to nobody else.
    members: dict[str, int]
    # One for each other name.
    doubts: list[Doubt]


def check_names(batch: NameBatch, game: Game, club: Club, player_index: PlayerIndex) -> NameCheck:
    ids = known_candidates(batch.names, player_index)
    is_member = (ids.list.len() == 1) & ids.list.first().is_in(
        np.flatnonzero(player_index.at(club.pk)).tolist()
    )
    members = dict(
        zip(batch.names.filter(is_member), ids.list.first().filter(is_member), strict=True)
    )
    others = (~is_member).arg_true()
    if others.is_empty():
        return NameCheck(members, [])
    erased = erased_names(batch, game, club, player_index, {})
    players, names = _near(batch, others, club, player_index)
    doubts = [
        Doubt(
            name,
            namesakes,
            [player for player in players[position] if player not in namesakes][:_MOST_OFFERED],
            [other for other in names[position] if other not in erased][:_MOST_OFFERED],
            erased.get(name),
        )
        for position, name, namesakes in zip(
            others, batch.names[others], ids[others].to_list(), strict=True
        )
    ]
    return NameCheck(members, doubts)


def _near(
    batch: NameBatch, positions: pl.Series, club: Club, player_index: PlayerIndex
) -> tuple[dict[int, list[int]], dict[int, list[str]]]:
    """Find the players, and the other such names, that are near the names at these positions."""
    directory, ids = player_index.directory, provisional_ids(batch.names, player_index, club, {})
    counts = np.bincount(batch.seats["name"].drop_nulls(), minlength=len(batch.names))
    # Of two new names, the one that is asked about is the shorter, or else the rarer.
    new = (
        pl.DataFrame({"position": positions, "text": simplified(batch.names[positions])})
        .with_columns(id=ids[positions], count=counts[positions], name=batch.names[positions])
        .sort(pl.col("text").str.count_matches(" "), "count", "name", descending=True)
    )
    known = np.flatnonzero(player_index.at(None))
    aliases = [
        (player, key) for player, _, key in directory.aliases if player_index.has_played(player)
    ]
    texts = pl.concat(
        [
            directory.simplified[known],
            simplified(pl.Series([key for _, key in aliases], dtype=pl.String)),
            new["text"],
        ]
    )
    owners = pl.Series([*known.tolist(), *(player for player, _ in aliases), *new["id"]])
    old, is_member = texts.head(len(texts) - len(new)), player_index.at(club.pk)[known]
    pairs = pl.concat(
        [
            near_twins(new["text"], texts),
            extensions(new["text"], old),
            _first_names_extended(new["text"], old.head(len(known)), is_member),
        ]
    ).with_columns(rival=pl.col("other").cast(int) - len(old))
    pairs = pairs.filter(pl.col("rival") < pl.col("name"))
    pairs = pairs.with_columns(player=new["id"][pairs["name"]], other=owners[pairs["other"]])
    players, names = defaultdict(list), defaultdict(list)
    apart = _who_never_met(pairs, batch, ids).unique(["name", "other"], maintain_order=True)
    for row, other, rival in apart.select("name", "other", "rival").iter_rows():
        if rival < 0:
            players[new["position"][row]].append(other)
        else:
            names[new["position"][row]].append(new["name"][rival])
    return players, names


def _first_names_extended(names: pl.Series, players: pl.Series, is_member: Array) -> pl.DataFrame:
    """Pair "Tommy" and "Tom Boxing Day" with the club's only Tom. "Tom Baker" is another Tom."""
    firsts = players.str.split(" ").list.first().set(pl.Series(~is_member), "")
    is_two_words = names.str.count_matches(" ") == 1
    return extensions(names.set(is_two_words, ""), firsts.set(firsts.is_duplicated(), ""))


def _who_never_met(pairs: pl.DataFrame, batch: NameBatch, ids: pl.Series) -> pl.DataFrame:
    """Drop the pairs who are in one match, since they are two people."""
    if pairs.is_empty():
        return pairs
    seats = batch.seated(ids).select("match", "player")
    met = seats.join(pairs, on="player", how="semi").join(
        seats.rename({"player": "other"}).join(pairs, on="other", how="semi"), on="match"
    )
    return pairs.join(met, on=["player", "other"], how="anti", maintain_order="left")
