"""A match's score: how the ledger spells it, how people read it, and its totals for the engine."""

import polars as pl

# For each set, the points of each side. Most matches are one set.
Score = tuple[tuple[float, ...], ...]

# "21;17 18;21" is two sets. A hyphen would be taken for a minus sign.
BETWEEN_POINTS, BETWEEN_SETS = ";", " "


def parse_score(text: str) -> Score:
    return tuple(tuple(map(parse_number, each.split(BETWEEN_POINTS))) for each in text.split())


def parse_number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() else value


def format_score(
    score: Score, between_points: str = BETWEEN_POINTS, between_sets: str = BETWEEN_SETS
) -> str:
    return between_sets.join(
        between_points.join(str(value).removesuffix(".0") for value in points) for points in score
    )


def score_in_words(score: Score) -> str:
    """Spell a score as in "21–17, 18–21"."""
    # The reader negates scores of which the lower wins, and people know them as positive.
    if all(value <= 0 for points in score for value in points):
        score = tuple(tuple(map(abs, points)) for points in score)
    is_field = any(len(points) > 2 for points in score)
    text = format_score(score, ", ", "; ") if is_field else format_score(score, "–", ", ")
    return text.replace("-", "−")


def totals() -> list[pl.Expr]:
    """Work out the engine's `score_a` and `score_b` from the column `score`. A field has none."""
    score = pl.col("score")
    has_two_sides = (
        score.str.count_matches(BETWEEN_POINTS) == score.str.count_matches(BETWEEN_SETS) + 1
    )
    values = score.str.extract_all(rf"[^{BETWEEN_POINTS}{BETWEEN_SETS}]+").cast(pl.List(pl.Float64))
    return [
        pl.when(has_two_sides).then(values.list.gather_every(2, side).list.sum()).alias(name)
        for side, name in enumerate(("score_a", "score_b"))
    ]
