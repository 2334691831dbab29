"""Tables in Markdown documents."""

from tests.reading.support import notes, read, skipped, told

HEAD = ("| Winner | Loser |", "|:--|--:|")


def test_marks_of_display_are_no_part_of_a_name():
    matches = read("# Results", "", *HEAD, r"| **Ann** | [Bob](bob.md) |", r"| `Ann` | C\|D |")
    assert told(matches) == ["Ann > Bob", "Ann > C|D"]


def test_outer_bars_are_optional():
    assert told(read("Winner | Loser", "--- | ---", "Ann | Bob")) == ["Ann > Bob"]


def test_a_row_of_dashes_does_not_make_a_header_of_the_result_above():
    matches = read(*HEAD, "|Ann|Bob|", "|-|-|", "|Cy|Di|")
    assert (told(matches), skipped(matches)) == (["Ann > Bob", "Cy > Di"], {4: "rule row"})


def test_each_table_is_read_by_its_own_header():
    matches = read(*HEAD, "|Ann|Bob|", "", "|Loser|Winner|", "|-|-|", "|Cy|Di|", "", *HEAD, "|E|F|")
    assert told(matches) == ["Ann > Bob", "Di > Cy", "E > F"]


def test_a_table_of_something_else_is_noted_and_not_read():
    matches = read("|Player|Rating|", "|-|-|", "|Ann|1500|", "", *HEAD, "|Ann|Bob|")
    assert told(matches) == ["Ann > Bob"]
    assert "line 1: this table has other columns" in notes(matches)


def test_prose_comments_and_struck_rows_are_no_results():
    below = ("|~~Cy~~|~~Di~~|", "", "Home | About", "<!--", "|Eve|Fay|", "-->", "|Bob|Ann|")
    matches = read(*HEAD, "|Ann|Bob|", *below)
    assert (told(matches), skipped(matches)) == (["Ann > Bob", "Bob > Ann"], {4: "struck out"})


def test_a_result_in_the_place_of_the_header_counts():
    matches = read("|Ann|Bob|", "|-|-|", "|Cy|Di|", columns={"winner": 1, "loser": 2}, header=False)
    assert told(matches) == ["Ann > Bob", "Cy > Di"]
