"""Logs as clubs keep them, each read with no options. A bar with spaces round it ends a line."""

import pytest

from tests.reading.support import answered, days, notes, read, refusal, skipped, told

LANGUAGES = {
    "Datum;Sieger;Verlierer | 31.01.2026;Bob;Ann",
    "Spieltag;Heimmannschaft;Gastmannschaft;Tore Heim;Tore Gast | 1;Ann;Bob;0;2",
    "Weiß;Schwarz;Ergebnis | Ann;Bob;0:1",
    "Weiß;Schwarz;Gewinner | Ann;Bob;Schwarz",
    "Spieler A;Spieler B;Sätze A;Sätze B | Ann;Bob;1;3",
    "Spieler 1;Spieler 2;1. Satz;2. Satz | Ann;Bob;3:6;4:6",
    "Spiel-Nr.;Spielername;Platz | 1;Ann;2 | 1;Bob;1",
    "Date;Vainqueur;Perdant | 31/01/2026;Bob;Ann",
    "Équipe à domicile;Équipe à l'extérieur;Résultat | Ann;Bob;1 - 3",
    "Joueur 1;Joueur 2;Score joueur 1;Score joueur 2 | Ann;Bob;9;11",
    "Blancs;Noirs;Gagnant | Ann;Bob;Noirs",
    "Partie;Nom du joueur;Points | 1;Ann;12 | 1;Bob;30",
    "Fecha,Ganador,Perdedor | 31/01/2026,Bob,Ann",
    "Equipo local,Equipo visitante,Goles local,Goles visitante | Ann,Bob,0,1",
    "Jugador,Rival,Resultado | Ann,Bob,Derrota",
    "Data;Vincitore;Perdente | 31/01/2026;Bob;Ann",
    "Squadra casa;Squadra ospite;Risultato | Ann;Bob;0-2",
    "Giocatore 1;Giocatore 2;Punti 1;Punti 2 | Ann;Bob;3;7",
    "Datum;Winnaar;Verliezer | 31-1-2026;Bob;Ann",
    "Thuisploeg;Uitploeg;Uitslag | Ann;Bob;1-4",
    "Ronde;Wit;Zwart;Uitslag | 1;Ann;Bob;0-1",
    "Speler 1;Speler 2;Punten speler 1;Punten speler 2 | Ann;Bob;8;10",
}

LOGS = {
    # Two sides.
    "Challenger,Defender,Winner | Ann,Bob,Defender | Ann,Bob,Ann": "Bob > Ann; Ann > Bob",
    "Red,Blue,Winner | Ann,Bob,blue | Ann,Bob,Red wins": "Bob > Ann; Ann > Bob",
    "Player One,Player Two,Who won? | Ann,Bob,Player 2": "Bob > Ann",
    "P1,P2,P1 Score,P2 Score,P1 Elo,P2 Elo | Ann,Bob,3,11,1500,1400": "Bob > Ann",
    "Div,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG | E0,Ann,Bob,1,2,A,1,0": "Bob > Ann",
    "Player (White),Player (Black),Result | Ann,Bob,0-1": "Bob > Ann",
    "Home,Score,,Away | Ann,1,2,Bob": "Bob > Ann",
    "Home,Score,,,Away | Ann,1,-,2,Bob": "Bob > Ann",
    "Player,Frames,Frames,Player | Ann,1,3,Bob": "Bob > Ann",
    "a,b,score | Ann,Bob,21:25:00 | Ann,Bob,03:01": "Bob > Ann; Ann > Bob",
    "Winner,Runner-up | Ann,Bob": "Ann > Bob",
    "Winner,Loser,Notes | Ann,Bob,draw | Ann,Cy,nearly a draw": "Ann = Bob; Ann > Cy",
    "Home,Away,Score,Status | Ann,Bob,0-0,scheduled | Ann,Cy,3-0,forfeit | Cy,Di,0-0,": "Cy = Di",
    "Home,Away,1st,2nd,3rd,Score | Ann,Bob,1-0,0-1,0-1,1-2": "Bob > Ann",
    "Player 1,Place 1,Player 2,Place 2 | Ann,2,Bob,1": "Bob > Ann",
    "P1,P2,Score,,Name,Won,Lost | Ann,Bob,1-2,,Bob,1,0 | ,,,,Ann,0,1": "Bob > Ann",
    "Your name,Opponent's name,Your score,Opponent's score | Ann,Bob,3,11": "Bob > Ann",
    "Who won?,Who lost? | Bob,Ann": "Bob > Ann",
    "Team,Opponent,GF,GA | Ann,Bob,1,2": "Bob > Ann",
    "Team,Opponent,Points For,Points Against | Ann,Bob,1,2": "Bob > Ann",
    "Visitor/Neutral,PTS,Home/Neutral,PTS | Ann,107,Bob,119": "Bob > Ann",
    "Name,Pts.,Result,Pts.,Name | Ann,3,0 - 1,2,Bob | Cy,3,,1,Di": "Bob > Ann",
    "Black,White,Result | Ann,Bob,B+R | Ann,Bob,W+3.5": "Ann > Bob; Bob > Ann",
    "P1,P2,Result | Ann,Bob,Bob wins | Ann,Lee Won,Lee Won": "Bob > Ann; Lee Won > Ann",
    "Player,Opponent,Result | Ann,Bob,L 3-1": "Bob > Ann",
    "Player A,Player B,G1,G2,G3 | Ann,Bob,11-5,5-11,9-11": "Bob > Ann",
    "Player A,Player B,Set 1,,Set 2,,Set 3, | Ann,Bob,6,1,3,6,4,6": "Bob > Ann",
    "P1,P2,Score | Ann,Bob,6/4 3/6 2/6 | Ann,Bob,2-0 (11-5 11-9)": "Bob > Ann; Ann > Bob",
    "Home,Away,HT,FT | Ann,Bob,1-0,1-2": "Bob > Ann",
    "P1,P2,Score 1,Score 2,Played | Ann,Bob,0,0,no | Cy,Di,0,0,yes": "Cy = Di",
    "Player 1,Player 1 Team,Player 2,Player 2 Team,Score | Ann,PSG,Bob,Inter,0-1": "Bob > Ann",
    "Date,Winner,Loser | 3/4,Ann,Bob | 13/4,Bob,Ann": "Ann > Bob; Bob > Ann",
    "Date,Winner,Loser | Mo. 19.01.2026,A,X | 1er février 2026,B,X | mardi 13 janvier 2026,C,X": (
        "C > X; A > X; B > X"
    ),
    "a,b,score a,score b | Ann,Bob,1.200,900 | Ann,Bob,7,9": "Ann > Bob; Bob > Ann",
    # Teams.
    "player1,player2,opponent1,opponent2,result | Ann,Bob,Cy,Di,L": "Cy+Di > Ann+Bob",
    "Winner,Partner,Loser,Partner | Ann,Bob,Cy,Di": "Ann+Bob > Cy+Di",
    "Winners,,Losers, | Ann,Bob,Cy,Di": "Ann+Bob > Cy+Di",
    "Winner,Loser, | Ann,Bob,great game": "Ann > Bob",
    "red_1,red_2,yellow_1,yellow_2,red_score,yellow_score | A,B,C,D,7,10": "C+D > A+B",
    "Blue Att,Blue Def,Red Att,Red Def,Blue Score,Red Score | A,B,C,D,7,10": "C+D > A+B",
    "T1P1,T1P2,T2P1,T2P2,T1 Score,T2 Score | A,B,C,D,7,10": "C+D > A+B",
    "No,Team A,,Team B,,Score, | ,Player 1,Player 2,Player 1,Player 2,A,B | 1,W,X,Y,Z,7,10": (
        "Y+Z > W+X"
    ),
    "Home,,Away, | Name,Score,Name,Score | Ann,1,Bob,2": "Bob > Ann",
    "A1,A2,B1,B2,Winner | Ann,Bob,Cy,Di,Di & Cy": "Cy+Di > Ann+Bob",
    """winners,losers | "['Ann', 'Bob']","['Cy']" """: "Ann+Bob > Cy",
    # Names that only look like teams.
    "Winner,Loser | Serbia & Montenegro,Trinidad & Tobago | Serbia,Montenegro": (
        "Serbia & Montenegro > Trinidad & Tobago; Serbia > Montenegro"
    ),
    "Winner;Loser | Lee, Ann;Ray, Ann | Lee, Bob;Ray, Bob": (
        "Lee, Ann > Ray, Ann; Lee, Bob > Ray, Bob"
    ),
    "Winner,Loser | Texas A&M,Florida A&M": "Texas A&M > Florida A&M",
    # Fields.
    "player0,player1,player2,score0,score1,score2 | Ann,Bob,Cy,3,1,2": "Ann > Cy > Bob",
    "Player A,Player B,Player C,Player D,Player E,Winner | V,W,X,Y,Z,Z": "Z > V = W = X = Y",
    "Year,Round,Player,Points | X,1,Ann,3 | X,1,Bob,5 | Y,1,Cy,4 | Y,1,Di,1": "Bob > Ann; Cy > Di",
    "Game,1st,2nd,3rd,4th | Catan,Cy,Ann,Bob, | Azul,Di,Bob,Cy,Ann": (
        "Cy > Ann > Bob; Di > Bob > Cy > Ann"
    ),
    "First,Second,Third | Cy,Ann,Bob": "Cy > Ann > Bob",
    "Winner,2nd place,3rd place,Last | Cy,Ann,Bob,Di": "Cy > Ann > Bob > Di",
    "1. Platz;2. Platz;3. Platz | Cy;Ann;Bob": "Cy > Ann > Bob",
    "1er;2e;3e | Cy;Ann;Bob": "Cy > Ann > Bob",
    "1º;2º;3º | Cy;Ann;Bob": "Cy > Ann > Bob",
    "Gold,Silver,Bronze | Cy,Ann,Bob": "Cy > Ann > Bob",
    "1st,Score,2nd,Score,3rd,Score | Cy,9,Ann,8,Bob,7": "Cy > Ann > Bob",
    "Track,Ranking | Beach,Cy > Ann > Bob | Castle,Bob > Cy": "Cy > Ann > Bob; Bob > Cy",
    'Game,Players,Winner | Azul,"Ann, Bob, Cy",Bob | Hive,"Ann, Cy",cy': "Bob > Ann = Cy; Cy > Ann",
    "Players,Winner | Ann;Bob;Cy,Ann & Cy | Ann;Bob,Bob | Ann;Cy,draw": (
        "Ann = Cy > Bob; Bob > Ann; Ann = Cy"
    ),
    "Players,Scores | Ann;Bob;Cy,10;30;20": "Bob > Cy > Ann",
    "Players,,,Winner | Ann,Bob,Cy,Cy": "Cy > Ann = Bob",
    "Match,Players,Winner | 1,Ann vs Bob,Bob": "Bob > Ann",
    "Player 1,Player 2,Player 3,Player 4,Winner | Ann,Bob,Cy,,Cy": "Cy > Ann = Bob",
    "First,Second,Third,Winner | Ann,Bob,Cy,Cy": "Cy > Ann = Bob",
    "P1,Score 1,P2,Score 2,P3,Score 3,Winner | Ann,9,Bob,9,Cy,3,Bob": "Bob > Ann > Cy",
    # Races.
    "Race,Name,Result | 1,Cy,25:00 | 1,Ann,19:32 | 1,Bob,21:05 | 1,Di,DNF": "Ann > Bob > Cy > Di",
    "Match,Team,Result | 1,Ann,19:21 | 1,Bob,21:19": "Bob > Ann",
    "Race,Name,Result | 1,Ann,2nd | 1,Bob,1st": "Bob > Ann",
    "Race,Runner,Time | 1,Ann,1:01:07 | 1,Bob,59:30": "Bob > Ann",
    "Heat,Name,Seconds | 1,Ann,61 | 1,Bob,59.2": "Bob > Ann",
    "Round,Player,Strokes | 1,Ann,80 | 1,Bob,72": "Bob > Ann",
    # A name in two columns.
    "Winner First Name,Winner Last Name,Loser First Name,Loser Last Name | Ann,Lee,Ann,Fox": (
        "Ann Lee > Ann Fox"
    ),
    "Event,Name,Surname,Place | 1,Ann,Lee,2 | 1,Ann,Fox,1": "Ann Fox > Ann Lee",
    "Event,Player,Surname,Place | 1,Ann Lee,Lee,2 | 1,Ann Fox,Fox,1": "Ann Fox > Ann Lee",
    "Partie;Nom;Prénom;Points | 1;Lee;Ann;12 | 1;Fox;Ann;30": "Ann Fox > Ann Lee",
    "Ronde;Voornaam;Achternaam;Plaats | 1;Ann;Lee;2 | 1;Ann;Fox;1": "Ann Fox > Ann Lee",
    # Footers and headings.
    "Winner,Loser | Ann,Bob | Cy,Bob | Most wins:,Ann | Matches played,2": "Ann > Bob; Cy > Bob",
    "Date,Winner,Loser | 2026-01-05,Ann,Bob | ,Week 2,Division A | ,Cy,Bob": "Ann > Bob; Cy > Bob",
    "Winner,Loser | Division A,Division B": "Division A > Division B",
    # Remarks.
    "Winner,Loser,Notes | Ann,Bob,void - entered twice | Bob,Ann,Forfeit (Ann ill) | Cy,Bob,Live": (
        "Cy > Bob"
    ),
    'Winner,Loser,Notes | Ann,Bob,"draw, then a play-off"': "Ann > Bob",
    "a,b,score | Ann,Bob,6-3 2-1 ret. | Bob,Cy,6-3 6-4": "Bob > Cy",
    "Home,Away,Score | Ann,Bob,1-1 (3-4 pens) | Ann,Cy,2-2 aet (pens 5-4)": "Bob > Ann; Ann > Cy",
    "Home,Away,HS,AS | Ann,Bob,0,1": "Bob > Ann",
    "Home,Away,HS,AS,FTHG,FTAG | Ann,Bob,20,4,0,1": "Bob > Ann",
    "Your name,Opponent,Did you win? | Ann,Bob,No": "Bob > Ann",
    "model_a,model_b,winner | x,y,model_b | x,z,tie (both bad)": "y > x; x = z",
    '[{"sides": ["Ann", "Bob", "Cy"], "places": [3, 2, 1]}]': "Cy > Bob > Ann",
    '[{"teams": [["Ann", "Bob"], ["Cy", "Di"]], "ranks": [2, 1]}]': "Cy+Di > Ann+Bob",
}  # fmt: skip

# Some words of the right answer, and the matches that follow from it.
ASKED = {
    "Joueur,Adversaire,Résultat | Ann,Bob,V | Ann,Cy,D | Ann,Di,N": (
        '"V" is a win', "Ann > Bob; Cy > Ann; Ann = Di"
    ),
    "Team 1,Team 2,Winner | Ann & Bob,Cy & Di,Ann & Bob | Ann & Cy,Di & Bob,Di & Bob": (
        "A team", "Ann+Bob > Cy+Di; Di+Bob > Ann+Cy"
    ),
    "Winner,Loser | Ann/Bob,Cy/Di | Ann,Cy | Bob,Di": (
        "A team", "Ann+Bob > Cy+Di; Ann > Cy; Bob > Di"
    ),
    "Winners;Losers | Ann, Bob;Cy, Di | Di, Ann;Bob, Cy": (
        "A team", "Ann+Bob > Cy+Di; Di+Ann > Bob+Cy"
    ),
    "P1,P2,P3,P4,Winner 1,Winner 2 | Ann,Bob,Cy,Di,Ann,Cy": ("Yes", "Ann+Cy > Bob+Di"),
    "Winner,Loser 1,Loser 2 | Ann,Bob,Cy": ("alone", "Ann > Bob = Cy"),
    "1st,2nd,3rd | Cy,Ann,Bob | Ann/Bob,,Cy": ("tied", "Cy > Ann > Bob; Ann = Bob > Cy"),
    "Race,Name,Result | 1,Ann,1 | 1,Bob,2 | 1,Cy,3 | 1,Di,4": (
        "places", "Ann > Bob > Cy > Di"
    ),
    "P1,P2,P3,P4,Score 1,Score 2 | Ann,Bob,Cy,Di,10,3 | Ann,Cy,Di,Bob,4,10": (
        "Ann & Bob beat Cy & Di", "Ann+Bob > Cy+Di; Di+Bob > Ann+Cy"
    ),
    "Winner,With,Loser,And | Ann,Bob,Cy,Di | Bob,Cy,Di,Ann": (
        "Ann & Bob against Cy & Di", "Ann+Bob > Cy+Di; Bob+Cy > Di+Ann"
    ),
}  # fmt: skip

UNCLEAR = {
    "winner,loser,count | Ann,Bob,10 | Bob,Ann,1": "how many matches a row stands for",
    "Table,Player,Time | 1,Ann,19:30 | 1,Bob,19:30": "doesn't say who won",
    "Player 1,Rank 1,Player 2,Rank 2 | Ann,14,Bob,3": "Who won?",
    "Players,Winner | 4,Bob": "lists no players",
    "Winner,Loser,,Home,Away,Score | Ann,Bob,,Cy,Di,1-0": "side by side",
    "Players,Winner | Ann;Bobby;Cy,Boby": 'Did you mean "Bobby"?',
    "a,b,score | Ann,Bob,03-Jan | Ann,Bob,2-0": "has made a date of it",
    "Winner,Loser,Notes | Ann,Bob | O'Neil, Jr,Bob": '"O\'Neil, Jr" looks like one name',
    "Winner,Loser,Notes | Ann,Bob | Bob,O'Neil, Jr": '"O\'Neil, Jr" looks like one name',
    "Winner,Loser,Notes | Ann,Bob | Lee, Cy,Bob": '"Lee, Cy" looks like one name',
    'Winner,Loser,Notes | "Lee, Cy",Bob | Bob,Lee, Cy': '"Lee, Cy" looks like one name',
}


@pytest.mark.parametrize("log", sorted(LANGUAGES))
def test_headers_in_other_languages(log):
    matches = read(*log.split(" | "))
    assert told(matches) == ["Bob > Ann"]
    assert "2026" not in log or days(matches) == ["2026-01-31"]


@pytest.mark.parametrize("log", LOGS)
def test_an_ordinary_log_is_read_right(log):
    assert "; ".join(told(read(*log.strip().split(" | ")))) == LOGS[log]


@pytest.mark.parametrize("log", ASKED)
def test_one_answer_settles_a_log(log):
    choice, stories = ASKED[log]
    assert "; ".join(told(answered(log.split(" | "), choice))) == stories


@pytest.mark.parametrize("log", UNCLEAR)
def test_an_unclear_log_is_refused_with_its_cause(log):
    assert UNCLEAR[log] in refusal(*log.split(" | "))


def test_a_stray_space_or_a_note_is_no_split_name():
    matches = read("Winner,Loser,Notes", "Ann, Bob,close", "Bob,Cy, well played", "Cy, Di")
    assert told(matches) == ["Ann > Bob", "Bob > Cy", "Cy > Di"]


def test_a_note_may_be_of_any_length():
    assert told(read("Winner,Loser,Notes", "Ann,Bob," + "long " * 3000)) == ["Ann > Bob"]


def test_teams_in_a_cell_can_be_kept_whole():
    lines = ("Winner,Loser", "Ann & Bob,Cy & Di", "Ann & Cy,Bob & Di")
    assert len(answered(lines, "One name").names) == 4
    assert len(read(*lines, exact_names=True).names) == 4
    assert told(read(*lines, exact_names=True))[0] == "Ann & Bob > Cy & Di"


def test_what_is_converted_is_never_split_again():
    matches = read("Winner,Loser", "Ann & Bob,Cy & Di", "Ann & Cy,Bob & Di", exact_names=True)
    assert told(read(matches.to_frame().write_csv())) == told(matches)


def test_a_field_without_a_winner_or_with_a_player_twice_is_listed():
    matches = read("Players,Winner", "Ann;Bob,", "Ann;Bob;ann,Bob", "Ann;Bob,Ann")
    assert skipped(matches) == {2: "not played", 3: '"Ann" is on both sides'}


def test_times_rank_a_field_where_lower_wins():
    lines = ("race,runner,time", "1,Ann,1:01:07", "1,Bob,59:30", "1,Cy,DNF")
    assert told(read(*lines, columns={"score": "time"}, lower_wins=True)) == ["Bob > Ann > Cy"]


def test_a_first_row_that_may_be_a_header_in_unknown_words_is_asked_about():
    lines, columns = ("Nugalėtojas,Pralaimėtojas", "Ann,Bob", "Bob,Ann"), {"winner": 1, "loser": 2}
    assert "a header or a result?" in refusal(*lines, columns=columns)
    assert len(read(*lines, columns=columns, header=True)) == 2
    assert len(read(*lines, columns=columns, header=False)) == 3


def test_how_long_a_match_took_is_not_its_length():
    assert "length" not in read("Winner,Loser,Length (min)", "Ann,Bob,45").facts


def test_the_day_of_play_outranks_a_forms_timestamp():
    lines = ("Timestamp,Winner,Loser,Date of match", "2026-01-14 19:01:02,Ann,Bob,2026-01-13")
    assert days(read(*lines)) == ["2026-01-13"]


def test_both_halves_of_a_name_given_as_columns_are_one_player():
    lines = ("W First Name,W Last Name,L First Name,L Last Name", "Ann,Lee,Bob,Ray")
    assert told(read(*lines, columns={"winner": [1, 2], "loser": [3, 4]})) == ["Ann Lee > Bob Ray"]


def test_a_winner_with_the_worse_score_is_pointed_out():
    lines = ("P1,P2,Score 1,Score 2,Winner", *["Ann,Cy,11,5,Ann"] * 60, "Ann,Bob,11,5,Bob")
    assert "worse score, and still wins: 1 line, from The file, line 62" in notes(read(*lines))
    assert "worse" not in notes(read(*lines[:2]))


def test_late_reports_do_not_turn_a_form_round():
    lines = (
        "Timestamp,Played on,Winner,Loser",
        "14/01/2026 19:00:00,14/01/2026,Ann,Bob",
        "14/01/2026 20:00:00,07/01/2026,Cy,Di",
        "14/01/2026 20:05:00,07/01/2026,Di,Ann",
    )
    assert told(read(*lines)) == told(read(lines[0], *lines[:0:-1]))
    assert told(read(*lines)) == ["Cy > Di", "Di > Ann", "Ann > Bob"]


@pytest.mark.parametrize("remark", ["(Late)", "(H)", "[GUEST]"])
def test_a_remark_with_a_capital_is_asked_about(remark):
    lines = ("Winner,Loser", "Ann,Bob", f"Bob {remark},Miami (Ohio)", "Miami,Ann")
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Bob > Miami (Ohio)", "Miami > Ann"]


def test_a_leader_beside_a_blank_winner_has_not_won_yet():
    lines = ("A,B,Score,Winner", "Ann,Bob,7-3,Ann", "Cy,Di,3-2,", "Di,Ann,5-7,Ann", "Cy,Bob,7-0,")
    assert told(answered(lines, "doesn't count")) == ["Ann > Bob", "Ann > Di", "Cy > Bob"]
    assert len(answered(lines, "higher score won")) == 4
    assert len(read(*lines[:2], *lines[3:])) == 3


def test_winners_by_their_first_names_take_one_answer():
    rows = ("Ann Lee,Bob Ray,Bob", "Cy Fox,Ann Lee,Cy", "Bob Ray,Cy Fox,Fox", "Ann Lee,Cy Fox,Ann")
    lines = ("Player 1,Player 2,Winner", *rows)
    wins = ["Bob Ray > Ann Lee", "Cy Fox > Ann Lee", "Cy Fox > Bob Ray", "Ann Lee > Cy Fox"]
    assert told(answered(lines, "names the winner")) == wins
    for unclear in ("Ann Lee,Ann Ray,Ann", "Ann Lee,Bob Ray,An"):
        assert "line 6" in refusal(*lines, unclear, columns={"winner": 3})


@pytest.mark.parametrize(
    ("cells", "order"),
    [(("250930", "251007"), "ymd"), (("30092025", "07102025"), None), (("093025", "100725"), None)],
)
def test_dates_without_separators(cells, order):
    matches = read("Date,Winner,Loser", *(f"{cell},Ann,Bob" for cell in cells), dates=order)
    assert days(matches) == ["2025-09-30", "2025-10-07"]
