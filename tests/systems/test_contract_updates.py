"""What every system promises of an update."""

from math import isfinite

import pytest

import formbook as fb
from formbook.systems.seating import seat
from tests.systems.cases import (
    every_kind,
    every_shape,
    every_system,
    figures,
    near,
    random_sides,
)


@every_system
def test_the_winner_rises_and_the_loser_falls(system):
    for seed in range(20):
        (a,), (b,) = random_sides(system, [1, 1], seed)
        winner, loser = system.duel(a, b)
        assert winner.rating > a.rating
        assert loser.rating < b.rating


@every_system
def test_a_draw_leaves_equals_level_and_draws_others_together(system):
    new, strong = system.rating(), system.rating(system.start + system.deviation)
    assert figures(system.duel(new, new, 0.5))[::2] == [system.start] * 2
    lower, higher = system.duel(new, strong, 0.5)
    assert new.rating < lower.rating < higher.rating < strong.rating


@every_system
def test_uneven_teams_move_together(system):
    new = system.rating()
    winners, losers = system.update([[new] * 2, [new] * 3])
    assert winners == [winners[0]] * 2
    assert losers == [losers[0]] * 3
    assert winners[0].rating > system.start > losers[0].rating


@every_system
def test_a_field_with_a_tie_ends_in_order_of_place(system):
    first, second, third, joint, last = figures(
        system.update([system.rating()] * 5, [1, 2, 3, 2, 4])
    )[::2]
    assert first > max(second, joint)
    assert min(second, joint) > third > last
    assert second == near(joint, 0.05 if system.name == "trueskill" else 1e-9)


@every_system
@every_shape
def test_experience_grows_by_the_length(system, sizes, ranks):
    sides = random_sides(system, sizes)
    after = system.update(sides, ranks, length=7)
    assert [[player.experience - 7 for player in team] for team in after] == [
        [player.experience for player in team] for team in sides
    ]


@every_system
@pytest.mark.parametrize(("result", "ranks"), [(1, [1, 2]), (0.5, [3, 3]), (0, [9, -1.5])])
def test_every_way_of_rating_a_duel_agrees(system, result, ranks):
    (a,), (b,) = random_sides(system, [1, 1])
    duel = system.duel(a, b, result, length=3)
    assert system.update([a, b], ranks, length=3) == list(duel)
    assert system.update([[a], (b,)], ranks, length=3) == [[duel[0]], [duel[1]]]
    scores = [-rank for rank in ranks]
    by_scores = system.update([a, b], scores=scores, length=3)
    assert by_scores == list(system.duel(a, b, result, length=3, points=scores))

    lineup = seat(system.to_state, [a, b], ranks)
    system.play(lineup, 2, 3.0, 0.0)
    assert figures(map(system.to_rating, lineup.states)) == near(figures(duel))

    rows = [{"a": "Ann", "b": "Bob", "result": result, "length": 3}]
    ratings = fb.rate(rows, system, opening={"Ann": a, "Bob": b})
    assert (ratings["Ann"], ratings["Bob"]) == duel


@every_system
@every_shape
def test_update_and_rate_agree_on_every_shape(system, sizes, ranks):
    sides, rows, opening = random_sides(system, sizes), [], {}
    for number, (team, rank) in enumerate(zip(sides, ranks, strict=True)):
        for player in team:
            name = f"P{len(opening)}"
            opening[name] = player
            rows.append({"match": 1, "player": name, "team": number, "place": rank})
    ratings = fb.rate(rows, system, opening=opening)
    assert figures(ratings[name] for name in opening) == near(figures(system.update(sides, ranks)))


@every_system
@every_shape
def test_the_order_of_listing_does_not_matter(system, sizes, ranks):
    sides = random_sides(system, sizes)
    if system.name == "trueskill" and len(sides) > 2:
        # Its chain links tied sides in the order listed.
        ranks = [rank + side / 10 for side, rank in enumerate(ranks)]
    backwards = system.update([team[::-1] for team in sides[::-1]], ranks[::-1])
    forwards = [team[::-1] for team in backwards[::-1]]
    assert figures(forwards) == near(figures(system.update(sides, ranks)))


@every_kind
@every_shape
def test_advantage_is_a_loan_of_points_to_the_first_side(kind, sizes, ranks):
    plain, points = kind(), kind().deviation / 4
    system, sides = kind(advantage=points), random_sides(plain, sizes)
    # A side is its members' sum in TrueSkill and Weng-Lin, and otherwise their mean.
    each = points / sizes[0] if kind in (fb.TrueSkill, fb.WengLin) else points

    def lend(teams, loan):
        return [[player._replace(rating=player.rating + loan) for player in teams[0]], *teams[1:]]

    repaid = lend(plain.update(lend(sides, each), ranks), -each)
    assert figures(system.update(sides, ranks)) == near(figures(repaid))
    assert system.first_place(sides) == near(plain.first_place(lend(sides, each)))
    assert system.update(sides, ranks, neutral=True) == plain.update(sides, ranks)
    assert system.first_place(sides, neutral=True) == plain.first_place(sides)


@every_system
@every_shape
@pytest.mark.parametrize("gap", [1e6, -1e6])
def test_a_gap_of_a_million_stays_finite(system, sizes, ranks, gap):
    for giant in range(len(sizes)):
        sides = random_sides(system, sizes)
        sides[giant][0] = system.rating(gap)
        after = figures(system.update(sides, ranks))
        assert all(map(isfinite, after))
        assert min(after[1::2]) > 0
        assert sum(system.first_place(sides)) == near(1)
        assert sum(system.chances(*sides[:2], draws=0.2)) == near(1)


@every_system
@every_shape
def test_an_update_leaves_its_arguments_alone(system, sizes, ranks):
    sides, given = random_sides(system, sizes), list(ranks)
    assert system.update(sides, given) == system.update(sides, given)
    assert (sides, given) == (random_sides(system, sizes), ranks)
