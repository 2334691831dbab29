"""Finding a name despite its case, accents, punctuation and small slips.

These functions search and suggest. They never decide who is who: `names.fold` does that.
"""

import unicodedata

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

# Out of 100. "Jon" scores 90 against "Jon D", and "Anne Lea" 80 against "Ann Lee".
_WORTH_OFFERING = 74
# The full comparison is slow, so a quick one first picks this many names for it.
_SHORTLIST = 10_000
# Among short names, such as Jan and Jon, one letter makes another person.
_FEWEST_LETTERS_FOR_A_SLIP, _FEWEST_FOR_TWO_SLIPS = 4, 8
_MOST_LETTERS_FOR_A_SLIP = 40
_LETTERS_IN_A_SHORT_FORM = 3
_FEWEST_LETTERS_IN_A_NAME, _MOST_LETTERS_IN_A_NAME = 2, 100
# This keeps the work in step with the number of names, however many are alike.
_MOST_WITH_ONE_KEY = 30


def simplified(names: pl.Series) -> pl.Series:
    """Names as words of small ASCII letters and digits: "Łukasz O'Neil" is "lukasz oneil"."""
    foreign = names.str.contains(r"[^\x00-\x7f]").arg_true()
    if len(foreign):
        names = names.clone().scatter(foreign, list(map(anyascii, names.gather(foreign))))
    bare = names.str.to_lowercase().str.replace_all("['`]", "")
    return bare.str.replace_all("[^a-z0-9]+", " ").str.strip_chars()


def simplify(name: str) -> str:
    return str(simplified(pl.Series([name]))[0])


def alphabetical(name: str) -> str:
    """Return a key that sorts Özgür among the Os, and not after Z."""
    return unicodedata.normalize("NFKD", name.casefold())


def equal_to(text: str, names: pl.Series) -> pl.Series:
    """A mask of the simplified names that have just this text's letters and digits."""
    letters = names.str.replace_all(" ", "", literal=True)
    return (letters == simplify(text).replace(" ", "")) & (letters != "")


def containing(text: str, names: pl.Series) -> pl.Series:
    """A mask of the simplified names that hold this text. "annemarie" finds "anne marie" too."""
    wanted = simplify(text)
    if not wanted:
        return pl.repeat(False, len(names), eager=True)
    respaced = r"\b" + " ?".join(wanted.replace(" ", ""))
    return names.str.contains(f"{wanted}|{respaced}")


def nearest(text: str, names: pl.Series, most: int) -> list[int]:
    """The positions of the simplified names that are worth offering for this text, best first."""
    wanted = simplify(text)
    rows: NDArray[np.intp] = np.arange(len(names))
    if len(rows) > _SHORTLIST:
        likeness = process.cdist([wanted], names.to_list(), scorer=fuzz.ratio)[0]
        likeness += 100 * containing(text, names).to_numpy()
        rows = np.sort(np.argpartition(-likeness, _SHORTLIST)[:_SHORTLIST])
    shortlist = names.gather(rows).to_list()
    found = process.extract(
        wanted, shortlist, scorer=fuzz.WRatio, score_cutoff=_WORTH_OFFERING, limit=most
    )
    return [int(rows[index]) for _, _, index in found]


def near_twins(names: pl.Series, others: pl.Series) -> pl.DataFrame:
    """The positions, `name` and `other`, of simplified names that may be one person's.

    That is the same letters, the same words in another order, a part such as "Priya" or "P Shah"
    of "Priya Shah", a short form such as "Rob Hart" of "Robert Hart", or a slip. "Team 1" and
    "Team 2" are meant to differ, and so are "Jon D" and "Jon L". The likeliest pairs come first.
    """
    mine, theirs = _described(names), _described(others)
    pairs = (
        _keys(mine)
        .join(_keys(theirs).group_by("key", "is_part").head(_MOST_WITH_ONE_KEY), on="key")
        # Two people may share a first name or a surname.
        .filter(~(pl.col("is_part") & pl.col("is_part_right")))
        .group_by(name="position", other="position_right")
        .agg(is_certain=(pl.col("is_whole") | pl.col("is_part")).any())
        .collect()
        .join(mine, left_on="name", right_on="position")
        .join(theirs, left_on="other", right_on="position")
    )
    slips = process.cpdist(pairs["letters"], pairs["letters_right"], scorer=OSA.distance)
    return (
        pairs.with_columns(slips=pl.Series(slips, dtype=pl.Int32))
        .filter(pl.col("is_certain") | _is_a_short_form() | _is_a_slip())
        .sort("name", "slips", "other")
        .select("name", "other")
    )


def extensions(names: pl.Series, others: pl.Series) -> pl.DataFrame:
    """The positions, `name` and `other`, of simplified names that hold another and more.

    "Tommy" begins with "Tom", and "Big Tom" has it as a word. "Team 12" is not "Team 1" and more.
    """
    text, words, start, size = map(pl.col, ("text", "words", "start", "size"))
    mine, theirs = (
        _described(each).lazy().with_columns(text=words.list.join(" ")) for each in (names, others)
    )
    mine = mine.filter(text.str.len_chars() <= _MOST_LETTERS_IN_A_NAME)
    letters = pl.int_ranges(_FEWEST_LETTERS_IN_A_NAME, text.str.len_chars())
    beginnings = mine.with_columns(size=letters).explode("size")
    runs = (
        mine.with_columns(start=pl.int_ranges(1, words.list.len()))
        .explode("start")
        .with_columns(size=pl.int_ranges(1, words.list.len() - start + 1))
        .explode("size")
        .drop_nulls("size")
    )
    parts = pl.concat(
        [
            beginnings.select("position", "digits", text.str.head(size)),
            runs.select("position", "digits", text=words.list.slice(start, size).list.join(" ")),
        ]
    )
    return (
        parts.join(theirs.group_by("text").head(_MOST_WITH_ONE_KEY), on=["text", "digits"])
        .sort("position", -text.str.len_chars().cast(int), "position_right")
        .select(name="position", other="position_right")
        .collect()
    )


def _described(names: pl.Series) -> pl.DataFrame:
    words = pl.col("text").str.split(" ")
    return (
        pl.DataFrame({"text": names})
        .with_row_index("position")
        .filter(pl.col("text") != "")
        .select(
            "position",
            words=words,
            first=words.list.first(),
            last=words.list.last(),
            letters=pl.col("text").str.replace_all(" ", "", literal=True),
            digits=pl.col("text").str.replace_all(r"\D+", ""),
        )
    )


def _keys(described: pl.DataFrame) -> pl.LazyFrame:
    """A few keys for each name. Only names that share a key are compared."""
    words, first, last, letters = map(pl.col, ("words", "first", "last", "letters"))
    count, size = words.list.len(), letters.str.len_chars()
    everyone = described.lazy()
    several = everyone.filter(count > 1)
    # A generated name, such as "player 17", has no slips.
    spelled = everyone.filter(pl.col("digits") == "", size <= _MOST_LETTERS_FOR_A_SLIP)

    def keyed(rows: pl.LazyFrame, key: pl.Expr, kind: str) -> pl.LazyFrame:
        # Hashes are far quicker to join than text.
        return rows.select(
            "position",
            key=pl.concat_str(key, "digits", separator="|").hash(),
            is_whole=kind == "whole",
            is_part=kind == "part",
        )

    parts = (first, last, first + last.str.head(1), first.str.head(1) + last)
    longer_parts = (
        first + last,
        words.list.head(count - 1).list.join(""),
        words.list.slice(1).list.join(""),
    )
    gap = pl.col("gap")
    gaps = spelled.select("position", "letters", "digits", gap=pl.int_ranges(size + 1))
    less_a_letter = letters.str.head(gap) + letters.str.slice(gap + 1)
    consonants = letters.str.replace_all("[aeiouyh]", "").str.replace_all("[kq]", "c")
    short_form = first.str.head(_LETTERS_IN_A_SHORT_FORM) + " " + last
    return pl.concat(
        [
            keyed(everyone, letters, "whole"),
            keyed(several, words.list.sort().list.join(""), "whole"),
            *(keyed(several, part, "part") for part in parts),
            *(keyed(several.filter(count > 2), part, "part") for part in longer_parts),
            keyed(gaps.explode("gap"), "slip:" + less_a_letter, "likeness"),
            keyed(spelled.filter(count > 1), "sound:" + consonants, "likeness"),
            keyed(several, "short:" + short_form, "likeness"),
        ]
    )


def _both(column: str) -> tuple[pl.Expr, pl.Expr]:
    return pl.col(column), pl.col(f"{column}_right")


def _is_a_short_form() -> pl.Expr:
    (first, other_first), (last, other_last) = _both("first"), _both("last")
    begins_it = first.str.starts_with(other_first) | other_first.str.starts_with(first)
    return begins_it & (last == other_last) & (first != last) & (other_first != other_last)


def _is_a_slip() -> pl.Expr:
    size = pl.max_horizontal(each.str.len_chars() for each in _both("letters"))
    allowed = (size >= _FEWEST_LETTERS_FOR_A_SLIP).cast(int) + (size >= _FEWEST_FOR_TWO_SLIPS)
    initials_differ = pl.any_horizontal(
        (one.str.len_chars() == 1) & (other.str.len_chars() == 1) & (one != other)
        for one, other in (_both("first"), _both("last"))
    )
    return (pl.col("slips") <= allowed) & ~initials_differ & (pl.col("digits") == "")
