"""Teams and pairs, against a search of every possibility."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

import formbook as fb
from formbook.systems import all_systems


def pool(figures, system=fb.Elo()):  # noqa: B008
    opening = {f"p{n}": system.rating(float(each), experience=9) for n, each in enumerate(figures)}
    return fb.rate([], system, opening=opening), list(opening)


def spread(ratings, teams):
    strengths = ratings.system.strengths([[ratings[name] for name in team] for team in teams])
    return max(strengths) - min(strengths)


def keeps(teams, together, apart):
    team_of = {name: number for number, team in enumerate(teams) for name in team}
    return (
        max(map(len, teams)) - min(map(len, teams)) <= 1
        and all(len({team_of[name] for name in rule}) == 1 for rule in together)
        and all(len({team_of[name] for name in rule}) == len(rule) for rule in apart)
    )


@pytest.mark.parametrize("seed", range(28))
def test_teams_are_the_best_of_all(seed):
    random, system = np.random.default_rng(seed), list(all_systems().values())[seed % 7]()
    count, teams = int(random.integers(5, 9)), 2 + seed % 3
    ratings, names = pool(random.normal(system.start, system.deviation, count), system)
    rules = [random.choice(names, 2, replace=False).tolist() for _ in range(seed % 4)]
    together, apart = rules[:1], rules[1:]
    splits = (
        [[n for n, at in zip(names, (0, *seats), strict=True) if at == t] for t in range(teams)]
        for seats in product(range(teams), repeat=count - 1)
    )
    best = min(
        (spread(ratings, one) for one in splits if keeps(one, together, apart)), default=None
    )
    if best is None:
        with pytest.raises(fb.InputError):
            fb.balance(ratings, names, teams, together=together, apart=apart)
        return
    made = fb.balance(ratings, names, teams, together=together, apart=apart)
    assert sorted(name for team in made for name in team) == names
    assert keeps(made, together, apart)
    assert spread(ratings, made) == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize(("teams", "size"), [(2, 8), (4, 4), (8, 2)])
def test_sixteen_players_hide_a_perfect_split(teams, size):
    figures = np.random.default_rng(0).normal(0, 200, (teams, size))
    ratings, names = pool((1500 + figures - figures.mean(axis=1, keepdims=True)).T.ravel())
    assert fb.balance(ratings, names, teams) == [names[team::teams] for team in range(teams)]


def test_a_sum_puts_the_best_player_on_the_smaller_team():
    ratings, names = pool([20, 45, 25], fb.TrueSkill())
    assert fb.balance(ratings, names) == [["p0", "p2"], ["p1"]]


@pytest.mark.parametrize(("teams", "most"), [(2, 0.01), (7, 0.5), (20, 3)])
def test_a_hundred_come_close_and_keep_the_rules(teams, most):
    ratings, names = pool(np.random.default_rng(1).normal(1500, 200, 100))
    together, apart = [names[:3], names[2:4], names[10:12]], [names[20 : 20 + teams], names[9:11]]
    made = fb.balance(ratings, names, teams, together=together, apart=apart)
    assert Counter(name for team in made for name in team) == Counter(names)
    assert keeps(made, together, apart)
    assert spread(ratings, made) < most


def test_each_team_gets_one_player_for_each_position():
    ratings, names = pool(np.random.default_rng(2).normal(1500, 200, 100))
    positions = [names[start::5] for start in range(5)]
    made = fb.balance(ratings, names, 20, apart=positions)
    assert keeps(made, [], positions)
    assert spread(ratings, made) < 10


def test_rules_that_only_a_search_can_place_are_kept():
    """The threes must share a team, which giving each group the most room doesn't find."""
    ratings, names = pool(np.random.default_rng(3).normal(1500, 200, 24))
    together = [names[:3], names[3:6], names[6:8], names[8:10]]
    apart = [[names[three], names[two]] for three in (0, 3) for two in (6, 8)]
    assert keeps(fb.balance(ratings, names, together=together, apart=apart), together, apart)


def test_a_thousand_in_fives_come_close_and_keep_the_rules():
    ratings, names = pool(np.random.default_rng(4).normal(1500, 200, 1000))
    couples = [names[at : at + 2] for at in range(0, 400, 2)]
    made = fb.balance(ratings, names, 200, together=couples[::2], apart=couples[1::2])
    assert keeps(made, couples[::2], couples[1::2])
    assert spread(ratings, made) < 1


RING = [["p0", "p1"], ["p1", "p2"], ["p2", "p0"]]


@pytest.mark.parametrize(
    ("count", "given", "message"),
    [
        (4, {"teams": 5}, "4 players can't make 5 teams"),
        (4, {"teams": 1}, "teams must be"),
        (4, {"players": ["p0", "p1", "p0"]}, '"p0" is named twice'),
        (4, {"players": ["p0", "Zed"]}, '"Zed".*newcomers=True'),
        (4, {"players": "p0"}, "must be a list"),
        (4, {"players": ["p0", None]}, "blank"),
        (4, {"together": ["p0", "p1"]}, "Each rule in together must be a list"),
        (4, {"together": RING}, '"p0", "p1" and "p2" can\'t all be together'),
        (4, {"apart": [["p0", "p9"]]}, '"p9", who is not among'),
        (4, {"apart": [["p0", "p1", "p2"]]}, "can't all be apart in 2 teams"),
        (4, {"together": RING[:1], "apart": RING[:1]}, "both together and apart"),
        (6, {"apart": RING}, 'No 2 teams of 3 can keep "p0", "p1" and "p2"'),
        (40, {"apart": RING}, 'No 2 teams of 20 can keep "p0", "p1" and "p2"'),
        (1001, {}, "at most 1,000"),
    ],
)
def test_bad_input_is_named(count, given, message):
    ratings, names = pool(1500 + np.arange(count))
    with pytest.raises(fb.InputError, match=message):
        fb.balance(ratings, **{"players": names} | given)


def test_newcomers_start_where_the_system_says():
    ratings, names = pool([1400, 1490, 1600])
    assert fb.balance(ratings, [*names, "Zed"], newcomers=True) == [["p0", "p2"], ["p1", "Zed"]]
    assert fb.pair_up(ratings, ["Zed", "p1"], newcomers=True) == [("Zed", "p1")]


def pairings(names):
    if not names:
        yield []
    for other in names[1:]:
        for rest in pairings([name for name in names[1:] if name != other]):
            yield [(names[0], other), *rest]


def drawn(pairs):
    return [{"a": a, "b": b, "result": 0.5} for a, b in pairs]


@pytest.mark.parametrize("seed", range(5))
def test_pairs_are_the_closest_without_a_rematch(seed):
    ratings, names = pool(np.random.default_rng(seed).normal(1500, 200, 8))
    last = fb.pair_up(ratings, names)
    ratings = ratings.add(drawn(last))
    fresh = (pairs for pairs in pairings(names) if not set(pairs) & set(last))
    best = min(
        fresh, key=lambda ps: sum((ratings[a].rating - ratings[b].rating) ** 2 for a, b in ps)
    )
    assert fb.pair_up(ratings, names) == best


def test_four_meet_everyone_before_the_oldest_rematch():
    (ratings, names), rounds = pool([1000, 1010, 2000, 2010]), []
    for _ in range(4):
        rounds.append(fb.pair_up(ratings, names))
        ratings = ratings.add(drawn(rounds[-1]))
    assert {pair for pairs in rounds[:3] for pair in pairs} == set(combinations(names, 2))
    assert rounds[3] == rounds[0] == fb.pair_up(ratings, names, recent=0)


def test_the_turn_at_sitting_out_goes_round():
    (ratings, names), out = pool(1500 + 50 * np.arange(7)), []
    for _ in range(14):
        pairs = fb.pair_up(ratings, names)
        out += set(names).difference(*pairs)
        ratings = ratings.add(drawn(pairs))
    assert out == names[::-1] * 2
    assert "p3" not in set().union(*fb.pair_up(ratings, names, sat_out=set(names) - {"p3"}))


def test_a_long_queue_pairs_neighbours_and_then_avoids_them():
    ratings, names = pool(1000 + np.arange(450))
    last = fb.pair_up(ratings, names)
    assert last == list(zip(names[::2], names[1::2], strict=True))
    again = fb.pair_up(ratings.add(drawn(last)), names)
    assert (len(set().union(*again)), set(again) & set(last)) == (450, set())


def test_a_whole_history_fit_serves_too():
    ladder = [{"winner": a, "loser": b} for a, b in combinations("ABCD", 2)]
    fit = fb.smooth(ladder)
    assert fb.balance(fit, list("ABCD")) == [["A", "D"], ["B", "C"]]
    assert fb.pair_up(fit, list("ACBD"), recent=0) == [("A", "B"), ("C", "D")]
    assert fb.pair_up(fit, ["A"]) == []


@pytest.mark.parametrize("make", [fb.balance, fb.pair_up])
@pytest.mark.parametrize(
    ("players", "message"),
    [
        (pd.Series(["Ann", "Bob", float("nan")]), "nan, which is not"),
        (pd.Series(["Ann", "Bob", None], dtype="string"), "<NA>, which is not"),
        (pd.DataFrame({"name": ["Ann", "Bob"], "club": "North"}), "not a whole frame"),
        ([("Ann", "Bob"), "Cy"], "'Bob'., which is not"),
    ],
)
def test_what_is_no_name_is_not_taken_for_a_newcomer(make, players, message):
    with pytest.raises(fb.InputError, match=message):
        make(fb.rate([{"winner": "Ann", "loser": "Bob"}]), players, newcomers=True)


def test_ids_that_pandas_made_floats_are_the_same_players():
    ratings = fb.rate([{"winner": 1, "loser": 2}])
    assert fb.pair_up(ratings, pd.Series([1, None, 2]).dropna(), newcomers=True) == [("1", "2")]
