"""What holds for any file."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from tests.reading.support import told
from tests.reading.test_names import ODD

HEADERS = [
    "date,winner,loser,length", "a,b,result,rated", "home,away,score,neutral", "a,b,winner,draw",
    "a,b,score_a,score_b", "winner1,winner2,loser1,loser2", "player,opponent,result,date",
    "match,player,team,place", "game,player,score,winner", "race,player,rank,partial_play",
    "player1,score1,player2,score2,player3,score3", "winner,loser,score,time",
    "1st,2nd,3rd,notes", "players,winner,date", "p1,p2,p3,winner", "ranking,date,x", "k,l,m,n",
]  # fmt: skip
CELLS = ["", "", "Ann", "Bob", "Cy", "Total", "BYE", "0", "1", "1", "2", "0.5", "3-1", "w/o", "x",
         "DNF", "inf", "nan", "1e999", "-", "2024-01-05", "03/04/24", "99999", "winner", '"',
         "2024-01-05T10:00:00Z", "1/1/2024 99:99", "\r", "٣",
         "Ann & Bob", "Bob;Cy", " Jr"]  # fmt: skip
ROWS = st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=6), max_size=6)


def read_or_refuse(data, **options):
    try:
        return fb.read(io.BytesIO(data), **options)
    except fb.InputError:
        return None


@settings(max_examples=250)
@given(st.sampled_from(HEADERS), ROWS, st.booleans())
def test_jumbled_cells_give_sound_matches_or_an_input_error(header, rows, markdown):
    width = header.count(",") + 1
    lines = [header.split(","), *[["-"] * width] * markdown, *(row[:width] for row in rows)]
    text = "\n".join(("|" if markdown else ",").join(line) for line in lines)
    if matches := read_or_refuse(text.encode(), skip_bad=True):
        for seats in matches.seats().partition_by("match"):
            assert seats["player"].is_unique().all()
            assert seats["side"].n_unique() > 1


@given(
    st.sampled_from([b"", b"winner,loser\n", b"|a|b|result|\n|-|-|-|\n"]), st.binary(max_size=60)
)
def test_any_bytes_give_matches_or_an_input_error(start, data):
    matches = read_or_refuse(start + data)
    assert matches is None or len(matches) > 0


PLAYERS = st.sampled_from(["Ann", "Bob", "W", "L", "2", *ODD])
DUELS = st.lists(st.tuples(PLAYERS, PLAYERS, st.booleans()).filter(lambda duel: duel[0] != duel[1]))
WRITERS = [
    lambda a, b, won: {"winner": a if won else b, "loser": b if won else a},
    lambda a, b, won: {"a": a, "b": b, "result": int(won)},
    lambda a, b, won: {"Player 1": a, "Player 2": b, "Winner": a if won else b},
    lambda a, b, won: {"home": a, "away": b, "home_score": 9 + won, "away_score": 10 - won},
    lambda a, b, won: {"White": a, "Black": b, "Result": "1-0" if won else "0-1"},
]


@settings(max_examples=150)
@given(DUELS, st.sampled_from(WRITERS), st.sampled_from(",;\t"), st.data())
def test_no_layout_swaps_or_loses_a_result(duels, write, separator, data):
    # "Total" beside a figure that stands nowhere else would be a row of totals.
    duels = [("Ann", "1", True), ("2", "007", True), *duels]
    records = [write(*duel) | {"board": "top"} for duel in duels]
    file = io.StringIO()
    writer = csv.DictWriter(file, data.draw(st.permutations(list(records[0]))), delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    matches = fb.read(io.StringIO(file.getvalue()))
    assert told(matches) == [f"{a} > {b}" if won else f"{b} > {a}" for a, b, won in duels]


NAMES = st.sampled_from(
    ["Ann", "ann", "Bob", "Cy", "Ann & Bob", "Bob & Cy", "Cy [2]", "7", "W", ""]
)
CODES = st.sampled_from(
    ["1", "0", "2", "W", "L", "D", "V", "X", "B", "Ann", "Bob", "2-1", "0-0", ""]
)
FIGURES = st.sampled_from(["0", "0", "1", "2", "11", "-1", ""])
DAYS = st.sampled_from(["2024-01-05", "2024-01-06", "13/01/2024", "03/04/2024", ""])
TABLES = {
    "winner,loser,date": (NAMES, NAMES, DAYS),
    "winner,loser 1,loser 2": (NAMES, NAMES, NAMES),
    "a,b,result": (NAMES, NAMES, CODES),
    "away,home,result": (NAMES, NAMES, CODES),
    "player,opponent,result": (NAMES, NAMES, CODES),
    "player 1,player 2,winner": (NAMES, NAMES, CODES),
    "home,away,score": (NAMES, NAMES, CODES),
    "a,b,score a,score b,result": (NAMES, NAMES, FIGURES, FIGURES, CODES),
    "home,away,hg,ag,home pens,away pens": (NAMES, NAMES, *[FIGURES] * 4),
    "p1,p2,p3,winner": (NAMES, NAMES, NAMES, NAMES),
    "x1,x2,result": (NAMES, NAMES, CODES),
}


def meanings(lines):
    """Each rated line's match and date. None where there is a question, or an error."""
    if matches := read_or_refuse("\n".join(lines).encode()):
        dates = matches.facts.get_column("date", default=[None] * len(matches))
        stories = (story.lower() for story in told(matches))
        return dict(zip(matches.facts["line"], zip(stories, dates, strict=True), strict=True))
    return None


@settings(max_examples=150)
@given(st.sampled_from(sorted(TABLES)), st.data())
def test_more_rows_never_change_what_earlier_rows_mean(header, data):
    rows = data.draw(st.lists(st.tuples(*TABLES[header]).map(",".join), min_size=2, max_size=8))
    lines, before = [header], {}
    for row in rows:
        # A row that raises a question is taken back, so that later rows have their turn.
        if after := meanings([*lines, row]):
            assert {line: one for line, one in after.items() if line <= len(lines)} == before
            lines, before = [*lines, row], after
