"""formbook balance and formbook pair-up. In the club, Ann beat Bob and Cy beat Di."""


def test_balance_keeps_a_rule(formbook, club):
    done = formbook(
        "balance", club, "ann", "Bob", "Cy", "Di", "--apart", "Ann+bob", "--format", "json"
    )
    teams = [(team["players"], team["strength"]) for team in done.json["teams"]]
    assert teams == [(["Ann", "Di"], 1500), (["Bob", "Cy"], 1500)]


def test_players_come_from_a_file_and_may_be_new(formbook, club, saved):
    here = saved("\ufeffAnn\r\n\r\nZoë\r\nBob\r\n", "here.txt")
    assert "--newcomers" in formbook("balance", club, "--players", here).err
    assert "Ann, Bob" in formbook("balance", club, "--players", here, "--newcomers").out


def test_pair_up_says_who_sits_out(formbook, club):
    done = formbook("pair-up", club, "Ann", "bob", "Cy", "--sat-out", "Cy", "--format", "json").json
    assert done["pairs"] == [{"a": "Ann", "b": "Cy", "expected": 0.5}]
    assert done["sits_out"] == "Bob"
    assert "Cy sits out." in formbook("pair-up", club, "Ann", "Bob", "Cy").out
