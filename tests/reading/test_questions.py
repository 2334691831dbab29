"""Files of kinds that people keep, each read at once or after answers, and never wrongly."""

import json
import pickle
from functools import partial

import pytest

import formbook as fb
from tests.reading.answering import readings
from tests.reading.support import answered, question, read, refusal, skipped, told

# Who beat whom, and which of them is named first.
DUELS = [
    ("Ann", "Bob", 1), ("Cy", "Ann", 0), ("Bob", "Cy", 1), ("Di", "Ann", 0), ("Ann", "Cy", 0),
    ("Di", "Bob", 1), ("Cy", "Di", 1), ("Ann", "Bob", 0), ("Bob", "Di", 1), ("Cy", "Bob", 0),
]  # fmt: skip
STORIES = [f"{winner} > {loser}" for winner, loser, _ in DUELS]


def log(header, *forms):
    """`w` beat `l`. `a` is named first, with the score `x`. A second form is for when `b` won."""
    rows = []
    for i, (winner, loser, first) in enumerate(DUELS, 1):
        a, b = (winner, loser) if first else (loser, winner)
        x, y = (11, i % 7) if first else (i % 7, 11)
        cells = {"w": winner, "l": loser, "a": a, "b": b, "x": x, "y": y, "i": i, "d": 12 + i}
        rows.append(forms[0 if first else -1].format(**cells, m=x - y, k=i % 4, r=1400 + 7 * i))
    return [header] * bool(header) + rows


PLAIN = [
    log("rimeur1,rimeur2,score1,score2", "{a},{b},{x},{y}"),
    log("R_fighter,B_fighter,Winner", "{a},{b},Red", "{a},{b},Blue"),
    log("WTeam,WScore,LTeam,LScore,WLoc", "{w},11,{l},3,H"),
    log("hteam,ateam,hscore,ascore", "{a},{b},{x},{y}"),
    log("team_h,team_a,team_h_score,team_a_score", "{a},{b},{x},{y}"),
    log("Corner,Other corner,Winner", "{a},{b},{w}"),
    log("deck_a,deck_b,winner", "{a},{b},{w}"),
    log("team1,team2,toss_winner,result,winner", "{a},{b},{a},runs,{w}"),
    log("home,away,result,home goals,away goals", "{a},{b},after time,{x},{y}"),
    log("p1_id,p1_name,p2_id,p2_name,winner_id", "x{a},{a},x{b},{b},x{w}"),
    log("model_a,model_b,winner_model_a,winner_model_b,winner_tie",
        "{a},{b},1,0,0", "{a},{b},0,1,0"),
    log("Home Abbr,Away Abbr,Home Runs,Away Runs", "{a},{b},{x},{y}"),
    log("Date,Visitor,G,Home,G", "2026-01-{d},{a},{x},{b},{y}"),
    log("Team,Score,Team.1,Score.1", "{a},{x},{b},{y}"),
    log("winner,winner rank points,loser,loser rank points", "{w},{x},{l},{y}"),
    log("Player 1,Player 2,Winner,Pts 1,Pts 2,Score", "{a},{b},{w},{y},{x},6-4 6-2"),
    log("Home,Away,Result", "{a},{b},{w} beat {l} by 4 runs"),
    log("Player 1,Player 2,Result", "{a},{b},P1", "{a},{b},P2"),
    log("Date,Bout,Outcome", "2026-01-{d},{a} vs. {b},W/L", "2026-01-{d},{a} vs. {b},L/W"),
    log("", '{{"players": ["{a}", "{b}"], "score": "{x}-{y}"}}'),
    log("", "{a} {x}, {b} {y}"),
    log("home,away,score,home win,away win", "{a},{b},{x}-{y},1.9,3.3"),
    log("home,away,score", "{a},{b},({x}) 1-1 ({y})"),
    log("日期,主队,客队,主队得分,客队得分", "2026-01-{d},{a},{b},{x},{y}"),
    log("선수A,선수B,승자", "{a},{b},{w}"),
    log("プレイヤー1,プレイヤー2,勝敗", "{a},{b},勝ち", "{a},{b},負け"),
    log("Ev Sahibi,Deplasman,Skor", "{a},{b},{x}-{y}"),
    log("Takım 1,Takım 2,Kazanan", "{a},{b},{w}"),
    log("Зал,Победитель,Проигравший", "x,{w},{l}"),
    log("time_casa,time_fora,gols_time_casa,gols_time_fora", "{a},{b},{x},{y}"),
    log("robot_a,robot_b,winning_robot", "{a},{b},{w}"),
    log("hero_deck,villain_deck,result", "{a},{b},win", "{a},{b},loss"),
    log("home,away,h_score,a_score", "{a},{b},{x},{y}"),
    log("1st team,2nd team,1st team score,2nd team score", "{a},{b},{x},{y}"),
    log("KiteA,KiteB,ScoreA,ScoreB,Kind,Cup,Tier,Heat no", "{a},{b},{x},{y},open,C,1,{r}"),
    log("home,away,result", "{a},{b},home_win", "{a},{b},away_win"),
    log("Koti j,Tulos j,Vieras j", "{a},{x}-{y},{b}"),
    log("", "2026-01-{d},{a},{x}:{y},{b}"),
]  # fmt: skip
ASKED = [
    log("Pvm,Nugal,Pralaim", "2026-01-{d},{w},{l}"),
    log("", "2026-01-{d},{a},{b},1", "2026-01-{d},{a},{b},0"),
    log("", "{i},{a},{b},{x},{y}"),
    log("", "{a},{b},{x},{y},Home"),
    log("", "{a},{x},{b},{y}"),
    log("", "{a} {b} {x} {y}"),
    log("U,V,W", "{a},{b},{w}"),
    log("U,V,Loser", "{a},{b},{l}"),
    log("U,V,W", "{a},{b},1", "{a},{b},2"),
    log("left,right,label", "{a},{b},0", "{a},{b},1"),
    log("a,b,winner", "{a},{b},0", "{a},{b},1"),
    log("a,b,result", "{a},{b},1", "{a},{b},-1"),
    log("a,b,result", "{a},{b},0", "{a},{b},2"),
    log("a,b,result,score a,score b", "{a},{b},0,{x},{y}", "{a},{b},1,{x},{y}"),
    log("Black,White,Score", "{a},{b},{x}-{y}"),
    log("Black,White,Result", "{b},{a},1", "{b},{a},0"),
    log("Away,Home,Result", "{b},{a},1", "{b},{a},0"),
    log("Winner,Loser", "({i}) {w},@ {l}"),
    log("Home,Away,Diff", "{a},{b},{m}"),
    log("Home,Elo,M,Away,Elo,M", "{a},{r},{x},{b},1{r},{y}"),
    log("Date,Fixture,Score", "2026-01-{d},{a} - {b},{x}-{y}"),
    log("Home,Away,Home goals,Away goals,Home points,Away points", "{a},{b},{y},{x},{x},{y}"),
    log("Player 1,Player 2,Score,Victorious", "{a},{b},11-4,x", "{a},{b},11-4,y"),
    log("Player 1,Player 2,Penalty 1,Penalty 2", "{a},{b},{y},{x}"),
    log("Player 1,Player 2,Score 1,Score 2,Champ", "{a},{b},{y},{x},{w}"),
    log("Kisa,Kuka,Sija", "{i},{l},2\n{i},{w},1"),
    log("Kisa,Kuka,Pisteet", "{i},{a},{x}\n{i},{b},{y}"),
    log("Team,Score", "{a},{x}\n{b},{y}\n"),
    log("", "K{k},{a},Final,Win\nK{k},{b},Final,Lose", "K{k},{a},Final,Lose\nK{k},{b},Final,Win"),
    log("Kuka,Paras", "{a}/{b},{w}"),
    log("team1,team2,result", "{w},{l},1\n{l},{w},0"),
    log("match_id,set,a,b,winner", "{i},1,{a},{b},{l}\n{i},2,{a},{b},{w}\n{i},3,{b},{a},{w}"),
    log("date,home,away,hg,ag,scorer",
        "2026-01-{d},{a},{b},{x},{y},Q\n2026-01-{d},{a},{b},{x},{y},Z"),
]  # fmt: skip


@pytest.mark.parametrize("lines", PLAIN, ids=lambda lines: lines[0])
def test_what_headers_and_cells_say_outright_needs_no_question(lines):
    assert told(read(*lines)) == STORIES


@pytest.mark.parametrize("lines", ASKED, ids=lambda lines: " ".join(lines[:2]))
def test_the_rest_is_asked_about_and_right_within_two_answers(lines):
    doubt = question(*lines)
    assert any(told(matches) == STORIES for _, matches in readings(partial(read, *lines), 2)), doubt


@pytest.mark.parametrize("lines", ASKED[9:13], ids=lambda lines: " ".join(lines[:2]))
def test_skipping_bad_rows_hides_no_misunderstood_column(lines):
    question(*lines, skip_bad=True)


def test_a_question_quotes_a_row_and_its_answers_say_who_won():
    lines = ("player1,player2,winner", "Ida,Jon,B", "Jon,Kim,W", "Ida,Kim,B")
    doubt = pickle.loads(pickle.dumps(question(*lines, dates="dmy")))
    assert doubt.question == "Line 2 says: Ida, Jon, B. Who won?"
    answer = next(answer for answer in doubt.answers if answer.text.startswith("Ida won"))
    assert answer.options == {"dates": "dmy", "means": {"B": "win", "W": "loss"}}
    assert "None of these?" in str(doubt)


def test_an_unknown_code_takes_one_question():
    lines = ("a,b,result", "Ann,Bob,W", "Ann,Cy,L", "Bob,Cy,D", "Bob,Ann,P", "Cy,Ann,P")
    matches = answered(lines, "doesn't count")
    assert (told(matches), list(skipped(matches))) == (
        ["Ann > Bob", "Cy > Ann", "Bob = Cy"],
        [5, 6],
    )


@pytest.mark.parametrize(
    ("header", "played", "odd"),
    [
        ("a,b,score a,score b", "2,1", "0,0"),
        ("a,b,score", "2-1", "0 - 0"),
        ("a,b,winner", "Ann", ""),
    ],
)
def test_a_nil_nil_or_a_blank_winner_is_asked_about_where_nothing_else_is_drawn(
    header, played, odd
):
    lines = (header, f"Ann,Bob,{played}", f"Cy,Di,{odd}", f"Ann,Cy,{played}")
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Cy = Di", "Ann > Cy"]
    assert told(answered(lines, "No")) == ["Ann > Bob", "Ann > Cy"]


def test_level_scores_under_winner_and_loser_are_asked_about():
    lines = ("Winner/tie,Loser/tie,Pts,Pts", "Ann,Bob,20,17", "Cy,Di,10,10")
    assert told(answered(lines, "draw")) == ["Ann > Bob", "Cy = Di"]
    assert told(answered(lines, "Cy won")) == ["Ann > Bob", "Cy > Di"]


@pytest.mark.parametrize("dash", ["-", " - "])
def test_partners_with_a_dash_between_them(dash):
    rows = ("Ann-Bob,Cy-Di", "Cy-Ann,Di-Bob")
    matches = answered(("winner,loser", *(row.replace("-", dash) for row in rows)), "A team")
    assert told(matches) == ["Ann+Bob > Cy+Di", "Cy+Ann > Di+Bob"]


@pytest.mark.parametrize("form", ["Hull {} York", "home,away,score\nHull,York,{} (0-0)"])
def test_nil_nil_is_a_draw_beside_other_draws(form):
    lines = (form.format("1-1"), form.format("0-0").split("\n")[-1])
    assert told(read(*lines)) == ["Hull = York"] * 2


@pytest.mark.parametrize(
    ("lines", "choice", "stories"),
    [
        (("home,away,hg,ag,home win", "A,B,2,1,1", "B,C,1,1,0"), "draw", ["A > B", "B = C"]),
        (("white,black,result", "Ann,Bob,½-½", "Cy,Di,0-0"), "No", ["Ann = Bob"]),
        (("a,b,score,notes", "Ann,Bob,2-1,", "Cy,Di,3-0,Di forfeited"), "No", ["Ann > Bob"]),
        (
            ("winner,losers", "Ann,Bob/Cy", "Bob,Ann/Cy"),
            "tied",
            ["Ann > Bob = Cy", "Bob > Ann = Cy"],
        ),
    ],
)
def test_what_may_be_no_plain_win_is_asked_about(lines, choice, stories):
    assert told(answered(lines, choice)) == stories


def test_odds_are_not_taken_for_scores():
    assert question("home,away,home win,away win", "Ann,Bob,1.9,3.3").answers


def test_ones_own_log():
    lines = ("Date,Opponent,For,Against", "2026-01-13,Hull,1,3", "", "2026-01-20,York,3,0")
    assert told(answered(lines, "Me")) == ["Hull > Me", "Me > York"]
    assert told(read(*lines, owner="Bath")) == ["Hull > Bath", "Bath > York"]


@pytest.mark.parametrize(
    "lines",
    [
        (",Ann,Bob,Cy", "Ann,x,1,½", "Bob,0,x,0", "Cy,½,1,x"),
        ("No,Name,1,2,3,Pts", "1,Ann,*,2-0,1-1,4", "2,Bob,,*,0-3,0", "3,Cy,,,*,4"),
        ("No,Name,R1,R2,R3", "1,Ann,W2,D3,B", "2,Bob,L1,B,L3", "3,Cy,B,D1,W2"),
        ("; EV[Cup]", "1 Ann 2+/w0 3=/b0 0+", "2 Bob 1-/b0 0+ 3-/w0", "3 Cy 0+ 1=/w0 2+/b0"),
    ],
)
def test_cross_tables_and_wall_charts(lines):
    assert told(answered(lines, "it is a ")) == ["Ann > Bob", "Ann = Cy", "Cy > Bob"]


def test_spellings_that_meet_are_not_taken_for_one_player():
    lines = ("winner,loser", "aB3x,Cy", "Ab3X,aB3x")
    assert told(answered(lines, "Yes")) == ["aB3x > Cy", "Ab3X > aB3x"]
    assert told(answered(lines, "No")) == ["aB3x > Cy"]


def test_a_list_that_is_left_unread_is_asked_about():
    groups = [{"winner": "Ann", "loser": "Bob"}, {"winner": "Cy", "loser": "Ann"}]
    text = json.dumps(
        {
            "groups": groups,
            "finals": [
                {"home": "Bob", "away": "Cy", "pts": 3},
                {"home": "Ann", "away": "Cy", "pts": 3},
            ],
        }
    )
    assert len(answered([text], "No")) == 2


def test_casual_games_are_skipped_and_variants_asked_about():
    game = (
        '[Event "{}"]\n[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n[Variant "{}"]\n\n1. e4 1-0\n'
    )
    rated, casual = (game.format(f"{kind} Blitz game", "Standard") for kind in ("Rated", "Casual"))
    assert skipped(read(rated, casual)) == {9: "not rated"}
    assert len(answered([casual], "Yes")) == 1
    games = [rated, game.format("Rated Atomic game", "Atomic")]
    assert [len(answered(games, choice)) for choice in ("No", "Yes")] == [1, 2]


def test_a_sheet_of_something_else_is_shown_and_nothing_is_made_up():
    message = refusal("Item,Stock", *(f"Thing {letter},{ord(letter)}" for letter in "abcdefg"))
    assert "1 Item   Thing a | Thing b | Thing c\n   2 Stock  97 | 98 | 99\n" in message
    assert "Who" not in message


def test_details_are_kept_for_those_who_ask():
    lines = ("a,b,winner,score,notes", "Ann,Bob,Bob,6-4 3-6 7-5,close", "Ann,Bob,Ann,6-1,")
    facts = read(*lines, details=True).facts
    assert facts["sets", "note"].rows() == [("4-6 6-3 5-7", "close"), (None, None)]
    assert "sets" not in read(*lines).facts


def test_what_formbook_wrote_raises_no_question():
    header = "match,a,b,result,score_a,score_b,sets,note"
    matches = read(header, "1,Ann,Bob,1.0,14,17,0-6 7-6 7-5,void", "2,Ann,Cy,0.5,0,0,,forfeit")
    assert told(matches) == ["Ann > Bob", "Ann = Cy"]


def test_every_puzzle(real_data):
    folder = real_data / "puzzles"
    for entry in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        reader, most = (
            partial(fb.read, folder / entry["file"], owner=None),
            3 * (entry["reads"] != "as it is"),
        )
        options = {"owner": "Ida"} if "--owner" in entry["note"] else {}
        try:
            found = {
                texts: dict(fb.rate(matches).table["player", "wins"].rows()) | {"": len(matches)}
                for texts, matches in readings(reader, most, **options)
            }
        except fb.InputError:
            assert entry["reads"] == "never wrong", entry["file"]
            continue
        assert entry["wins"] | {"": entry["matches"]} in found.values(), entry["file"]


def test_players_can_be_chosen_from_any_columns():
    lines = ["kerho,opponent,goals for,goals against", "Owls,Larks,2,1", "Owls,Wrens,1,3"]
    matches = answered(lines, "Other columns", "Owls beat Larks")
    assert told(matches) == ["Owls > Larks", "Wrens > Owls"]


def test_partners_who_never_change_are_asked_about():
    lines = ["team a,team b,score", '"Ann, Bob","Cy, Di",6-2', '"Cy, Di","Ann, Bob",6-4']
    assert told(answered(lines, "A team")) == ["Ann+Bob > Cy+Di", "Cy+Di > Ann+Bob"]


@pytest.mark.parametrize("gap", [" ", ""])
def test_fixed_partners_with_a_dash_between_their_full_names(gap):
    one, other = f"Ann{gap}Lee-Bob{gap}Ray", f"Cy{gap}Young-Di{gap}Fox"
    matches = answered(["home,away,score", f"{one},{other},6-2", f"{other},{one},6-4"], "A team")
    assert len(matches.names) == 4


def test_a_double_surname_is_one_name():
    assert told(read("winner,loser", "Ann Lee-Ray,Cy Young-Fox")) == ["Ann Lee-Ray > Cy Young-Fox"]


def test_a_side_that_is_named_twice_is_not_taken_for_a_team():
    lines = [
        "Team 1,Team 2,Winner,Team-1,Team-2",
        "NOR,SWE,NOR,Norway,Sweden",
        "SWE,FIN,FIN,Sweden,Finland",
    ]
    assert told(answered(lines, "NOR against SWE")) == ["NOR > SWE", "FIN > SWE"]


def test_a_row_with_neither_winner_nor_score_is_no_draw():
    matches = read("a,b,score,winner", "Ann,Bob,6-1,Ann", "Cy,Di,,", "Bob,Cy,2-6,Cy")
    assert told(matches) == ["Ann > Bob", "Cy > Bob"]
    assert skipped(matches) == {3: "not played"}


@pytest.mark.parametrize("header", ["white,black,result", "away,home,result", "a,b,result"])
def test_won_may_be_said_of_the_player_who_is_in_every_match(header):
    lines = [header, "Ida,Ann,win", "Bob,Ida,win", "Cy,Ida,loss"]
    assert told(answered(lines, "That of Ida")) == ["Ida > Ann", "Ida > Bob", "Cy > Ida"]
    assert told(answered(lines, "named first")) == ["Ida > Ann", "Bob > Ida", "Ida > Cy"]
