import math
import random

import pytest

import formbook as fb
from tests.analysis import old_clubs
from tests.analysis.old_clubs import club_of, elo_ratings, played

SMALL = (16, 200)


@pytest.fixture(scope="module")
def results():
    return played(random.Random(1), draws=0.1, size=SMALL)


def rounded(ratings):
    return {name: round(rating) for name, rating in ratings.items()}


def parameters(system):
    return {name: getattr(system, name) for name in system.parameters()}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", old_clubs.KINDS)
def test_another_programs_table_gives_back_its_settings(kind, seed):
    club = club_of(kind, seed, SMALL)
    found = fb.reproduce(club.results, club.table())
    assert (found.fit, found.matched) == ("exact", len(club.ratings))
    assert type(found.system) is type(club.system)
    assert parameters(found.system) == pytest.approx(parameters(club.system))


def test_a_backgammon_clubs_published_table(real_data):
    folder = real_data / "backgammon"
    found = fb.reproduce(folder / "club-matches.md", folder / "club-ratings.md")
    assert found.system == fb.Fibs(start=1800, boost=1)
    assert found.verdict == "These settings match 71 of 71."


@pytest.mark.parametrize(
    ("shown", "note"),
    [(math.floor, "rounds down"), (lambda rating: 5 * round(rating / 5), "")],
    ids=["rounded down", "to the nearest 5"],
)
def test_the_tables_own_rounding_is_allowed_for(results, shown, note):
    table = {name: shown(each) for name, each in elo_ratings(results, 1200, 24).items()}
    found = fb.reproduce(results, table)
    assert (found.fit, found.system) == ("exact", fb.Elo(start=1200, k=24))
    assert note in " ".join(found.notes)


def test_a_table_of_the_best_few_with_other_spellings(results):
    names = ["José Núñez", "Robert Hart", "Priya Shah", "Ann Lee", "Mia Wong", "Jon Doe", "Jon Dee"]
    order = sorted((ratings := elo_ratings(results, 1000, 20)), key=ratings.get, reverse=True)
    own = dict(zip(order, names, strict=False))
    named = [row | {side: own.get(row[side], row[side]) for side in "ab"} for row in results]
    listed = ["Jose Nunez", "Rob Hart", "Shah, Priya", "ANN LEE", "Mia Wong", "Jon D", "Zed"]
    found = fb.reproduce(
        named, dict(zip(listed, map(round, map(ratings.get, order)), strict=False))
    )
    assert (found.verdict, found.system) == (
        "These settings match 5 of 5.",
        fb.Elo(start=1000, k=20),
    )
    # "Jon D" could be either of two.
    assert found.absent == ("Jon D", "Zed")
    assert '"Rob Hart" for "Robert Hart"' in found.notes[0]
    assert "only 5 players" in found.notes[-1]


def test_ratings_that_were_set_by_hand_are_named(results):
    table = rounded(elo_ratings(results, 1600, 40))
    table["Player 3"] += 50
    table["Player 7"] -= 200
    found = fb.reproduce(results, table)
    assert (found.fit, found.system) == ("partial", fb.Elo(start=1600, k=40))
    assert found.verdict == "These settings match only 14 of 16. The others: Player 7 and Player 3."


def test_a_table_that_is_older_than_the_last_results(results):
    found = fb.reproduce(results, rounded(elo_ratings(results[:-30], 1400, 50)))
    assert (found.fit, found.system, found.later) == ("exact", fb.Elo(start=1400, k=50), 30)


def test_a_program_that_rounded_each_change_is_close_and_no_more(results):
    found = fb.reproduce(results, elo_ratings(results, 1200, 32, each_change=round))
    assert (found.fit, found.system) == ("close", fb.Elo(start=1200))
    assert found.verdict.startswith("No settings give this table exactly.")


@pytest.mark.parametrize("players", [4, 16])
def test_nothing_fits_a_table_of_other_results(results, players):
    others = elo_ratings(played(random.Random(2), size=SMALL), 1500, 32)
    found = fb.reproduce(results, dict(list(rounded(others).items())[:players]))
    assert found.fit == "none"
    assert found.verdict.startswith("No settings fit this table.")


def test_experience_shows_that_results_are_missing(results):
    games = {
        name: sum(name in row.values() for row in results) for name in elo_ratings(results, 0, 1)
    }
    table = [
        {"player": name, "rating": rating, "experience": games[name]}
        for name, rating in rounded(elo_ratings(results, 1500, 32)).items()
    ]
    lost = results[150]
    note = fb.reproduce(results[:150] + results[151:], table, "elo").notes[-1]
    assert "don't cover the same matches" in note
    assert [name for name in games if f"{name} " in note.replace(".", " ")] in (
        [lost["a"], lost["b"]],
        [lost["b"], lost["a"]],
    )


def test_a_system_and_its_parameters_can_be_held(results):
    table = rounded(elo_ratings(results, 1200, 24))
    assert fb.reproduce(results, table, fb.Elo(k=24)).system == fb.Elo(start=1200, k=24)
    assert fb.reproduce(results, table, "elo", keep=["start", "k", "boost"]).fit == "none"
    with pytest.raises(fb.InputError, match="Form is not searched"):
        fb.reproduce(results, table, "form")


def test_a_table_of_strangers_is_refused(results):
    with pytest.raises(fb.InputError, match="These are not: Ann, Bob and Cy"):
        fb.reproduce(results, {"Ann": 1500, "Bob": 1400, "Cy": 1600, "Player 1": 1500})


def test_teams_and_fields(results):
    draw, peer = random.Random(3), old_clubs.trueskill.TrueSkill(draw_probability=0)
    rows, states = [], {f"P{number}": peer.create_rating() for number in range(12)}
    for match in range(60):
        names = draw.sample(list(states), 5)
        sides = [names[:2], names[2:3], names[3:]]
        for side in peer.rate([{name: states[name] for name in side} for side in sides]):
            states |= side
        rows += [
            {"match": match, "player": name, "team": place, "place": place}
            for place, side in enumerate(sides, 1)
            for name in side
        ]
    found = fb.reproduce(rows, {name: round(each.mu, 2) for name, each in states.items()})
    assert (found.fit, found.system) == ("exact", fb.TrueSkill(draw_probability=0))


def test_fields_of_single_players_from_another_start():
    draw, peer = random.Random(5), old_clubs.trueskill.TrueSkill(40, draw_probability=0)
    rows, states = [], {f"P{number}": peer.create_rating() for number in range(12)}
    for match in range(40):
        names = draw.sample(list(states), 4)
        for side in peer.rate([{name: states[name]} for name in names]):
            states |= side
        rows += [{"match": match, "player": name, "place": at} for at, name in enumerate(names, 1)]
    found = fb.reproduce(rows, {name: round(each.mu, 2) for name, each in states.items()})
    assert (found.fit, found.system) == ("exact", fb.TrueSkill(start=40, draw_probability=0))


def test_a_table_too_large_to_fit_whole_is_checked_whole():
    draw = random.Random(6)
    pairs = (draw.sample(range(24_000), 2) for _ in range(30_000))
    results = [{"a": f"P{a}", "b": f"P{b}", "result": 1} for a, b in pairs]
    table = {name: round(each, 1) for name, each in elo_ratings(results, 1200, 24).items()}
    by_hand = draw.sample(list(table), 20)
    found = fb.reproduce(results, table | {name: table[name] + 30 for name in by_hand}, "elo")
    assert (found.system, found.compared) == (fb.Elo(start=1200, k=24), len(table))
    assert set(found.table.filter(matches=False)["player"]) == set(by_hand)


@pytest.mark.parametrize(
    ("centre", "spread"),
    [(0, 1e-4), (-3000, 100), (0.5, 0.2), (0, 2e8), (9e8, 1)],
)
def test_a_table_on_any_scale_gets_an_answer(centre, spread):
    draw = random.Random(4)
    results = played(draw, size=(8, 30))
    table = {name: draw.gauss(centre, spread) for name in elo_ratings(results, 0, 1)}
    assert fb.reproduce(results, table).fit == "none"
    with pytest.raises(fb.InputError, match="the same rating"):
        fb.reproduce(results, dict.fromkeys(table, centre))
