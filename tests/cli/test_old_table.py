RESULTS = "winner,loser\nAnn,Bob\nCy,Di\nEd,Flo\nAnn,Cy\n"
# With K at 40: each first match moves 20 points, and so does the last, which is between equals.
TABLE = "Name,Elo\nAnn,1240\nBob,1180\nCy,1200\nDi,1180\nEd,1220\nFlo,1180\n"


def test_the_options_that_give_a_table(formbook, saved):
    done = formbook("tune", saved(RESULTS), "--match", saved(TABLE, "table.csv"))
    assert (done.code, done.out) == (0, "--system elo --set start=1200 --set k=40\n")
    assert done.err.endswith("These settings match 6 of 6.\n")


def test_a_chess_ladders_settings(formbook, real_data):
    folder = real_data / "chess-ladder"
    columns = (f"--column={pair}" for pair in ("date=1", "a=2", "b=3", "result=4"))
    table = ("--match", folder / "ratings.csv", "--format", "json")
    found = formbook("tune", folder / "games.csv", *columns, *table).json
    assert (found["options"], found["fit"], found["matched"]) == ("--system elo", "exact", 17)


def test_no_options_are_printed_when_nothing_fits(formbook, saved):
    table = "Name,Elo\nAnn,1003\nBob,1891\nCy,1207\nDi,1660\nEd,1344\nFlo,1502\n"
    done = formbook("tune", saved(RESULTS), "--match", saved(table, "table.csv"))
    assert (done.code, done.out) == (1, "")
    assert "No settings fit this table." in done.err


def test_opening_ratings_far_from_the_start_are_questioned(formbook, saved):
    rate = ("rate", saved(RESULTS), "--opening", saved(TABLE, "table.csv"))
    assert "Did you mean to add --set start=1200?" in formbook(*rate).err
    assert "Did you mean" not in formbook(*rate, "--set", "start=1200").err
