"""What a type checker makes of users' calls. mypy reads this file, and nothing runs it."""

from typing import assert_type

import formbook as fb


def updates(system: fb.WengLin, form: fb.Form, new: fb.Rating) -> None:
    assert_type(system.update([new, new], ranks=[2, 1]), list[fb.Rating])
    assert_type(system.update([[new, new], [new]], weights=[[1, 0.5], 1]), list[list[fb.Rating]])
    assert_type(form.update(sides=(new, new), points=(3, 1)), list[fb.Rating])
    _, (_, _) = system.update([new, [new, new]], scores=[21, 15])


def tuning(matches: fb.Matches) -> None:
    assert_type(fb.tune(matches, fb.Elo).k, float)
    assert_type(fb.tune(matches, fb.Glicko(period=7), keep=["growth"]), fb.Glicko)
    assert_type(fb.tune(matches, "elo"), fb.System)


def lookups(ratings: fb.Ratings) -> None:
    assert_type(ratings.get("Ann"), fb.Rating | None)
    assert_type(ratings.get("Ann", ratings.system.rating()), fb.Rating)
