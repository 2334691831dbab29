"""Names that may be one player's. They are pointed out, and never joined."""

import re
from unicodedata import normalize

import numpy as np
import polars as pl

from formbook.interface import option
from formbook.matches import Matches

_MOST_PAIRS_SHOWN = 5
_MOST_PAIRS_CHECKED = 200
# Among short names, such as Jan and Jon, one letter makes another person.
_FEWEST_LETTERS_FOR_A_SLIP = 4
_MOST_LETTERS_FOR_A_SLIP = 40


def near_names(matches: Matches) -> list[tuple[str, str]]:
    """Pairs of a rarer and a commoner name that never stand in one match, the likeliest first.

    Each name gives a few keys, and only names that share a key are compared. So the work grows
    with the number of names, and not with its square.
    """
    pairs = _sharing_a_key(matches.names.shown)
    if pairs.is_empty():
        return []
    counts = pl.Series(np.bincount(matches.players, minlength=len(matches.names)))
    played = pl.lit(counts).gather(pl.col("number"))
    pairs = (
        pairs.lazy()
        .with_columns(played=played)
        .sort("played", "number", descending=[True, False])
        .with_columns(
            pl.col("number", "played").first().over("key").name.prefix("usual_"),
            usual_kind=pl.col("kind").first().over("key"),
        )
        .with_columns(kind=pl.max_horizontal("kind", "usual_kind"))
        # A slip is rare, where "Maria" and "Marta" both play often.
        .filter(pl.col("number") != pl.col("usual_number"))
        .filter((pl.col("kind") == 0) | (3 * pl.col("played") <= pl.col("usual_played")))
        .sort("kind", pl.col("played") / pl.col("usual_played"), "number", "usual_number")
        .unique(["number", "usual_number"], maintain_order=True, keep="first")
        .head(_MOST_PAIRS_CHECKED)
        .collect()
    )
    shown = matches.names.shown
    likely = [
        (rare, usual)
        for rare, usual, kind in pairs.select("number", "usual_number", "kind").rows()
        if kind != 1 or _is_a_slip(shown[rare], shown[usual])
    ]
    found = _who_never_met(matches, likely) if likely else []
    return [(shown[rare], shown[usual]) for rare, usual in found]


def _is_a_slip(one: str, other: str) -> bool:
    """One letter is added, changed or moved by one. "Ann L" and "Ann M" are meant to differ."""
    from rapidfuzz.distance import OSA

    initials = [re.findall(r"\s(\w)\.?$", name.casefold()) for name in (one, other)]
    if all(initials) and initials[0] != initials[1]:
        return False
    bare = (re.sub(r"\W", "", normalize("NFKD", name.casefold())) for name in (one, other))
    return OSA.distance(*bare) <= 1


def _sharing_a_key(shown: pl.Series) -> pl.DataFrame:
    """Keys of kind 0 are whole names, of kind 1 lack a letter, and of kind 2 lack the last word."""
    bare = pl.first().str.normalize("NFKD").str.replace_all(r"[\p{M}'’.]", "").str.to_lowercase()
    names = (
        shown.to_frame()
        .lazy()
        .select(words=bare.str.extract_all(r"[\p{L}\p{N}]+"))
        .with_row_index("number")
        .with_columns(key=pl.col("words").list.join(""))
        .filter(pl.col("key").str.contains(r"\p{L}"))
        # Or it would be worked out again for each kind of key.
        .collect()
        .lazy()
    )
    key, words, size = pl.col("key"), pl.col("words"), pl.col("key").str.len_chars()
    several = names.filter(words.list.len() > 1)
    # "Team 1" and "Team 2" are meant to differ.
    slips = names.filter(
        size.is_between(_FEWEST_LETTERS_FOR_A_SLIP, _MOST_LETTERS_FOR_A_SLIP),
        ~key.str.contains(r"\d"),
    )
    slips = slips.select("number", "key", at=pl.int_ranges(size)).explode("at")
    at = pl.col("at")
    whole = pl.concat([names, several.with_columns(key=words.list.sort().list.join(""))])
    # Hashes are far quicker to group than text.
    whole = whole.select("number", key.hash(), kind=0).collect().lazy()
    shorter = several.select(
        "number", key=words.list.head(words.list.len() - 1).list.join("").hash(), kind=2
    )
    keys = pl.concat(
        [
            whole,
            slips.select("number", key=(key.str.head(at) + key.str.slice(at + 1)).hash(), kind=1),
            shorter.join(whole, on="key", how="semi"),
        ]
    ).unique(["number", "key"], keep="first", maintain_order=True)
    return keys.filter(key.is_duplicated()).collect()


def _who_never_met(matches: Matches, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    wanted = np.zeros(len(matches.names), bool)
    wanted[[number for pair in pairs for number in pair]] = True
    seats = np.flatnonzero(wanted[matches.players])
    players, played = matches.players[seats], np.searchsorted(matches.starts, seats, side="right")
    seated = pl.DataFrame({"player": players, "match": played})
    by_player = {key[0]: rows["match"].to_numpy() for key, rows in seated.group_by("player")}
    return [
        (rare, usual)
        for rare, usual in pairs
        if not np.isin(by_player.get(rare, []), by_player.get(usual, [])).any()
    ]


def note_on_near_names(matches: Matches) -> tuple[str, ...]:
    pairs = near_names(matches)
    if not pairs:
        return ()
    shown = "; ".join(f'"{rare}" and "{usual}"' for rare, usual in pairs[:_MOST_PAIRS_SHOWN])
    more = ", and more" * (len(pairs) > _MOST_PAIRS_SHOWN)
    way_out = f"{option(aliases='FILE')} joins them."
    return (f"Near names, rated as different players: {shown}{more}. {way_out}",)
