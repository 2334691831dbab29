import pytest

from formbook.site.clubs.models import Game

SWITCHES = ("lengths", "draws", "teams", "fields", "scores")


def added(admin, **answers):
    assert admin.post("/desk/site/new-game", answers).status_code == 302
    game = Game.objects.latest("pk")
    kinds = {name for name in SWITCHES if getattr(game, f"has_{name}")}
    return game.name, game.system_name, kinds, game.home_side


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("table-tennis", ("Table tennis", "elo", {"teams", "scores"}, "")),
        ("foosball", ("Foosball", "weng-lin", {"teams", "scores"}, "")),
        ("board-games", ("Board games", "weng-lin", {"draws", "teams", "fields", "scores"}, "")),
    ],
)
def test_one_answer_settles_the_game(admin, kind, expected):
    assert added(admin, kind=kind) == expected


def test_a_game_may_have_its_own_name(admin):
    assert added(admin, kind="chess", name="Blitz") == ("Blitz", "elo", {"draws"}, "white")


def test_what_is_chosen_under_the_fold_comes_first(admin):
    chosen = {"system": "glicko2", "has_draws": "off", "has_teams": "on", "sides": "off"}
    game = added(admin, kind="chess", name="Bughouse", **chosen)
    assert game == ("Bughouse", "glicko2", {"teams"}, "")


def test_another_game_needs_a_name_and_no_name_is_used_twice(admin):
    assert (
        "Say what the game is called" in admin.post("/desk/site/new-game", {"kind": "another"}).text
    )
    added(admin, kind="pool")
    assert "is taken" in admin.post("/desk/site/new-game", {"kind": "pool"}).text
