"""What the API tells of a small league, worked out by hand."""

import pytest

import formbook as fb
from formbook.site.clubs.models import Game
from formbook.site.standings.memory import standings_of
from formbook.systems import all_systems
from tests.site.support import get, id_of, play, post, ratings, table

# Elo with K = 32. Ann goes to 1516, loses to a newcomer, and Bob and Di then play elsewhere.
FAVOURITE = 1 / (1 + 10 ** (-16 / 400))
ANN, CY = 1516 - 32 * FAVOURITE, 1500 + 32 * FAVOURITE


@pytest.fixture
def league(game, south, api):
    game.use(fb.Elo(k=32)).save()
    return [
        play(api, "Ann", "Bob", date="2025-01-10"),
        play(api, "Cy", "Ann", date="2025-01-17", club="south"),
    ]


def names(client, **query):
    return [row["player"] for row in table(client, **query)]


def test_a_line_of_the_table(league, visitor):
    line = table(visitor)[1]
    assert line.pop("margin") == pytest.approx(1.96 * line.pop("deviation"), rel=1e-4)
    assert line == {
        "id": id_of("Ann"),
        "rank": 2,
        "player": "Ann",
        "rating": pytest.approx(ANN),
        "matches": 2,
        "wins": 1,
        "draws": 0,
        "losses": 1,
        "experience": 12,
        "provisional": True,
        "last_played": "2025-01-17",
        "change": pytest.approx(ANN - 1516),
        "recent": ["win", "loss"],
    }


def test_a_club_lists_those_who_played_there_with_their_one_rating(league, visitor):
    assert ratings(visitor, club="north") == pytest.approx({"Ann": ANN, "Bob": 1484})
    assert ratings(visitor, club="south") == pytest.approx({"Cy": CY, "Ann": ANN})


def test_the_table_as_of_a_date(league, visitor):
    assert ratings(visitor, as_of="2025-01-10") == pytest.approx({"Ann": 1516, "Bob": 1484})
    assert table(visitor, as_of="2025-01-09") == []


def test_search_sort_and_paging(league, visitor):
    assert names(visitor, q="AN") == ["Ann"]
    assert names(visitor, sort="-name") == ["Cy", "Bob", "Ann"]
    assert names(visitor, limit=1, offset=1) == ["Ann"]
    assert get(visitor, "ratings", limit=0)["total"] == 3


def test_level_players_share_a_rank_with_the_more_experienced_first(game, api):
    game.use(fb.Elo()).save()
    play(api, "Ann", "Bob", length=1)
    play(api, "Cy", "Di", length=9)
    ranks = [(row["rank"], row["player"]) for row in table(api)]
    assert ranks == [(1, "Cy"), (1, "Ann"), (3, "Di"), (3, "Bob")]


def test_a_history_is_newest_first_and_can_hide_matches_elsewhere(league, visitor):
    def history(**query):
        matches = get(visitor, f"players/{id_of('Ann')}/matches", **query)["matches"]
        return [tuple(each[name] for name in ("id", "club", "before", "after")) for each in matches]

    home, away = (league[0], "north", 1500, 1516), (league[1], "south", 1516, pytest.approx(ANN))
    assert history() == history(club="south") == [away, home]
    assert history(club="south", elsewhere="false") == history(limit=1) == [away]


def test_a_career(league, visitor):
    career = get(visitor, f"players/{id_of('Ann')}")
    assert career["peak"] == {"rating": 1516, "date": "2025-01-10", "match": league[0]}
    assert (career["score"], career["expected_score"]) == (1, pytest.approx(0.5 + FAVOURITE))
    assert [(win["name"], win["rating"]) for win in career["best_wins"]] == [("Bob", 1500)]
    assert [point["rating"] for point in career["chart"]] == pytest.approx([1500, 1516, ANN])
    assert sorted(career["clubs"]) == ["north", "south"]


def test_head_to_head(league, visitor):
    reply = get(visitor, "head-to-head", a=id_of("Ann"), b=id_of("Bob"))
    chance = 1 / (1 + 10 ** ((1484 - ANN) / 400))
    stakes = [reply["a"][name] for name in ("expected", "change_on_win", "change_on_loss")]
    assert stakes == pytest.approx([chance, 32 * (1 - chance), -32 * chance])
    assert reply["b"]["expected"] == pytest.approx(1 - chance)
    assert (reply["record"]["wins"], reply["record"]["losses"]) == (1, 0)
    assert [match["id"] for match in reply["matches"]] == league[:1]


@pytest.mark.parametrize("system", all_systems().values())
def test_the_stakes_are_the_librarys_changes(game, api, system):
    game.use(system()).save()
    for day, loser in enumerate(("Bob", "Cy", "Di", "Ed"), 1):
        play(api, "Ann", loser, date=f"2025-0{day}-10")
    a, b = id_of("Bob"), id_of("Ann")
    reply = get(api, "head-to-head", a=a, b=b, length=3)
    ratings = list(map(standings_of(game).rating, (a, b)))
    terms = {"length": 3, "neutral": True}
    assert reply["a"]["expected"] == pytest.approx(system().predict(*ratings, **terms))
    for places, outcomes in {(1, 2): "win loss", (1, 1): "draw draw", (2, 1): "loss win"}.items():
        explained = system().explain(ratings, places, **terms)
        for side, outcome, each in zip("ab", outcomes.split(), explained, strict=True):
            assert reply[side][f"change_on_{outcome}"] == pytest.approx(each.change)


def test_results_by_club_and_by_day(league, visitor):
    def ids(**query):
        return [match["id"] for match in get(visitor, "matches", **query)["matches"]]

    assert ids() == league[::-1]
    assert ids(club="north") == ids(date="2025-01-10") == league[:1]


def test_a_match_opens_to_its_arithmetic(league, visitor):
    workings = get(visitor, f"matches/{league[1]}")["arithmetic"]
    (steps,) = (each["steps"] for each in workings if each["player"] == id_of("Ann"))
    for figure in (FAVOURITE, ANN - 1516):
        assert pytest.approx(figure) in [step["value"] for step in steps]


def test_a_night(league, api):
    play(api, "Di", "Ed", date="2025-01-24")
    night = get(api, "clubs/north/nights/2025-01-10")
    assert [(each["name"], each["change"]) for each in night["movers"]] == [
        ("Ann", 16),
        ("Bob", -16),
    ]
    assert (night["previous"], night["next"], night["upset"]) == (None, "2025-01-24", None)


def test_clubs_and_games(league, visitor):
    assert [club["slug"] for club in get(visitor, "clubs")] == ["north", "south"]
    (game,) = get(visitor, "games")
    assert (game["slug"], game["system"], game["parameters"]["k"]) == ("backgammon", "elo", 32)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("ratings?club=west", 404),
        ("players/99999", 404),
        ("nowhere", 404),
        ("ratings?limit=-1", 422),
        ("ratings?sort=height", 422),
        ("ratings?as_of=soon", 422),
        ("head-to-head?a=1", 422),
    ],
)
def test_a_bad_request_says_why_in_json(path, status, league, visitor):
    reply = visitor.get(f"/api/v1/{path}")
    assert reply.status_code == status
    assert isinstance(reply.json()["detail"], str)


def test_a_mistyped_parameter_does_not_pass_for_a_missing_one(league, visitor):
    reply = visitor.get("/api/v1/ratings?clubs=north")
    assert reply.status_code == 422
    assert reply.json()["detail"] == 'This route has no parameter "clubs". Did you mean "club"?'


def test_a_wrong_method_is_told_the_right_ones(league, visitor):
    reply = visitor.delete("/api/v1/ratings")
    assert (reply.status_code, reply["Allow"]) == (405, "GET, HEAD")
    assert reply.json() == {"detail": "This address takes only GET, HEAD."}


def test_head_answers_as_get_does(league, visitor):
    assert visitor.head("/api/v1/ratings").status_code == 200
    assert visitor.head("/api/v1/matches/999").status_code == 404


def test_a_player_who_has_only_lost_peaked_at_the_start(api):
    match = play(api, "Ann", "Bob", date="2025-01-10")
    peak = get(api, f"players/{id_of('Bob')}")["peak"]
    assert peak == {"rating": 1500, "date": "2025-01-10", "match": match}


def test_a_tie_in_a_field_is_shown_in_a_game_without_draws(api, visitor):
    Game.objects.update(has_fields=True)
    post(api, sides=[{"new": name} for name in ("Ann", "Bob", "Cy")], places=[1, 2, 2])
    assert "<td>0</td><td>1</td><td>0</td>" in visitor.get(f"/players/{id_of('Bob')}").text
