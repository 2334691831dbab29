"""A file's matches, checked against the site's limits and spelled as the ledger spells them."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
from django.utils import timezone

from formbook.engine.draws import drawn
from formbook.matches import Array, Matches, Skipped
from formbook.reading.rows.players import without_absentees
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.checks import EARLIEST_DATE, LONGEST_LENGTH, MOST_PLAYERS
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.models import LONGEST_CONTEXT, LONGEST_NOTE, Action
from formbook.site.ledger.results import BETWEEN_MEMBERS, BETWEEN_SIDES
from formbook.site.ledger.scores import BETWEEN_POINTS


def shapes_of(matches: Matches) -> pl.DataFrame:
    """Return which of a game's features each match uses."""
    sides = matches.side_counts
    return pl.DataFrame(
        {
            "has_draws": drawn(matches),
            "has_teams": matches.sizes > sides,
            "has_fields": sides > 2,
        }
    )


def usable_matches(matches: Matches, game: Game, *, skip_bad: bool = False) -> Matches:
    """Return the matches if the site can take them all, or with `skip_bad` those it can."""
    if "club" in matches.facts and (clubs := matches.facts["club"].drop_nulls().n_unique()) > 1:
        raise RefusalError(
            f"These results are from {clubs} clubs. Import each club's apart, or leave that "
            "column out to put them all under one. Pass --column club= for that."
        )
    if matches.has_partial_play:
        raise RefusalError(
            "The site keeps no partial play, so that column must be left out. "
            "Pass --column partial-play= for that."
        )
    lines = matches.facts["line"]
    for used in shapes_of(matches):
        if not getattr(game, used.name) and used.any():
            raise RefusalError(
                f"Line {lines.filter(used)[0]}: there are no {used.name.removeprefix('has_')} in "
                f"{game} on this site. The admin can allow them. Nothing was imported."
            )
    causes = _beyond_limits(matches)
    bad = causes.is_not_null().arg_true()
    if len(bad) and (not skip_bad or len(bad) == len(matches)):
        raise RefusalError(f"Line {lines[bad[0]]}: {causes[bad[0]]}. Nothing was imported.")
    if not len(bad):
        return matches
    skipped = (Skipped("", lines[row], causes[row]) for row in bad)
    usable = without_absentees(matches.take(causes.is_null().arg_true().to_numpy()))
    return replace(usable, skipped=(*matches.skipped, *skipped))


def _beyond_limits(matches: Matches) -> pl.Series:
    """Return the limit that each match passes, or null."""
    # The club's time zone may not be set yet, and somewhere it is already tomorrow.
    latest = (timezone.now() + timedelta(hours=14)).date()
    facts = pl.DataFrame(
        {"size": matches.sizes, "length": matches.fact("length"), "date": _dates(matches)}
    )
    limits = {
        f"the site takes at most {MOST_PLAYERS} players in a match": pl.col("size") > MOST_PLAYERS,
        f"the site takes lengths up to {LONGEST_LENGTH}": pl.col("length") > LONGEST_LENGTH,
        "its date is in the future": pl.col("date") > latest,
        f"its date is before {EARLIEST_DATE.year}": pl.col("date") < EARLIEST_DATE,
    }
    causes = (pl.when(passed).then(pl.lit(cause)) for cause, passed in limits.items())
    return facts.select(pl.coalesce(causes)).to_series()


def _dates(matches: Matches) -> pl.Series:
    return matches.facts.get_column(
        "date", default=pl.repeat(None, len(matches), dtype=pl.Date, eager=True)
    )


def spelled_rows(matches: Matches, ids: pl.Series, lengths: Array, club: Club) -> pl.DataFrame:
    """Spell all the matches at once for the ledger, as `Result.as_columns` spells one."""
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
    dates = _dates(matches)
    return spelled.with_columns(
        *matches.facts.select(pl.col("^(line|file)$")),
        row=pl.int_range(pl.len()),
        date=dates.fill_null(day_for_undated(matches, club)),
        action=pl.when(dates.is_null())
        .then(pl.lit(Action.IMPORTED_UNDATED.value))
        .otherwise(pl.lit(Action.IMPORTED.value)),
        length=pl.Series(lengths, dtype=pl.Int32),
        length_assumed="length" not in matches.facts,
        rated=True,
        advantage=advantage,
        score=_scores(matches, advantage),
        context=_one_line(matches, "context", LONGEST_CONTEXT),
        note=_one_line(matches, "note", LONGEST_NOTE),
    )


def _scores(matches: Matches, advantage: pl.Series) -> pl.Expr:
    """Spell the scores for the ledger, turned round where the sides are."""
    if "score_a" not in matches.facts:
        return pl.lit("")
    a, b = (
        pl.col(name).cast(pl.String).str.strip_suffix(".0").replace("-0", "0")
        for name in ("score_a", "score_b")
    )
    score = pl.concat_str(a, b, separator=BETWEEN_POINTS)
    if "sets" in matches.facts:
        score = pl.col("sets").str.replace_all(r"(\d)-", f"${{1}}{BETWEEN_POINTS}").fill_null(score)
    turned = score.str.replace_all(rf"(\S+){BETWEEN_POINTS}(\S+)", f"${{2}}{BETWEEN_POINTS}${{1}}")
    first, last = matches.places[matches.starts[:-1]], matches.places[matches.starts[1:] - 1]
    score = pl.when(pl.Series(first > last) & ~advantage).then(turned).otherwise(score)
    is_number = (
        pl.col("score_a").cast(float).is_finite() & pl.col("score_b").cast(float).is_finite()
    )
    return pl.lit(matches.facts.select(pl.when(is_number).then(score).fill_null("")).to_series())


def _one_line(matches: Matches, name: str, longest: int) -> pl.Expr:
    if name not in matches.facts:
        return pl.lit("")
    text = matches.facts[name].cast(pl.String).fill_null("")
    text = text.str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars()
    cut = text.str.head(longest - 1) + "…"
    return pl.lit(cut.zip_with(text.str.len_chars() > longest, text))


def without_notes_on(rows: pl.DataFrame, players: Collection[int]) -> pl.DataFrame:
    """Blank the notes on these players' matches, since a note may name them."""
    seated = pl.col("sides").str.extract_all(r"\d+")
    is_theirs = seated.list.eval(pl.element().is_in(list(map(str, players)))).list.any()
    return rows.with_columns(note=pl.when(is_theirs).then(pl.lit("")).otherwise("note"))


def day_for_undated(matches: Matches, club: Club) -> date:
    return matches.span[0] if matches.span else club.today()


def has_a_player_twice(matches: Matches, ids: pl.Series) -> pl.Series:
    """Mark the matches in which two of the file's names are one player."""
    twice = np.zeros(len(matches), bool)
    if ids.n_unique() < len(ids):
        match = np.repeat(np.arange(len(matches)), matches.sizes)
        seats = pl.DataFrame({"match": match, "player": ids.gather(matches.players)})
        twice[match[seats.is_duplicated().to_numpy()]] = True
    return pl.Series(twice)
