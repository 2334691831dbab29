"""The export, put through the command that it prints."""

import csv
import json
import shlex
from datetime import date
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import formbook as fb
from formbook.site.clubs.models import Game, Player
from formbook.site.clubs.roles import Actor
from formbook.site.ledger.models import Action, State
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer, locked
from formbook.site.standings.memory import standings_of
from tests.site.backups.support import files_in, open_at
from tests.site.support import forget_standings, id_of, play, rolled_back

AWKWARD = [
    *("Ann Lee", "ann lee", "ANN LEE", "Ann Lee (#1)", "Ann Lee (#2)", "Zoë", "Straße", "STRASSE"),
    *("7", "007", "7.0", "1e3", "1,200", "3/4", "2025-01-31", "TRUE", "0.5", "1-0"),
    *("Total", "Sum", "total 3", "a", "b", "Player", "Date", "Winner", "#Ann", "w/o"),
    *("Bye", "(bye)", "N/A", "null", "NaN", "TBD", "?", "---", ""),
    *("=1+1", "+Ann", "-1", "@Ann", "'=1+1", "'Ann", 'A "B" C', "Lee, Ann", "a;b;c;d", "a|b|c"),
]
SYSTEMS = [
    fb.Fibs(count_current=True, advantage=12.5),
    fb.Elo(k=1 / 3 + 20, advantage=40),
    fb.Glicko(),
    fb.Glicko2(advantage=30),
    fb.TrueSkill(),
    fb.WengLin(),
    fb.Form(),
]
FIGURES = ("rating", "deviation", "experience", "matches", "wins", "draws", "losses")


@st.composite
def ledgers(draw):
    """Names; opening ratings by seat; and matches as a result by seats, with a state."""
    names = draw(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=7))
    seats, most = range(len(names)), draw(st.sampled_from([2, len(names)]))
    openings = draw(st.dictionaries(st.sampled_from(seats), st.floats(0.9, 1.1), max_size=3))
    matches = []
    for number in range(draw(st.integers(1, 8))):
        players = draw(st.permutations(seats))[: draw(st.integers(2, most))]
        count = draw(st.integers(2, len(players)))
        result = {
            "date": date(2025, draw(st.integers(1, 3)), 1),
            "sides": [players[side::count] for side in range(count)],
            "places": [draw(st.integers(1, count)) for _ in range(count)],
            "length": draw(st.sampled_from([1, 5, 7])),
            "rated": not number or draw(st.sampled_from([True, True, False])),
            "home": draw(st.sampled_from([None, 0, 1])),
            "score": draw(st.lists(st.tuples(*[st.integers(0, 7)] * count), max_size=2)),
            "context": draw(st.sampled_from(["", "Clay", "=grass", "N/A", "7"])),
            "note": draw(st.sampled_from(["", "w/o", "Friendly", 'A "B", C'])),
        }
        states = [State.COUNTED] * 3 + [State.WAITING, State.VOID] * bool(number)
        matches.append((result, draw(st.sampled_from(states))))
    return names, openings, matches


def write(ledger, game, club):
    names, openings, matches = ledger
    with locked() as counter:
        writer = Writer(counter, Actor(is_admin=True), club)
        ids = writer.add_players(names)
        for result, state in matches:
            sides = tuple(tuple(ids[seat] for seat in side) for side in result["sides"])
            revision = writer.add(game, Result(**result | {"sides": sides}), State.COUNTED)
            if state != State.COUNTED:
                writer.revise(revision, Action.VOIDED, state)
    newcomer = game.system.rating()
    for seat, share in openings.items():
        volatility = newcomer.volatility and newcomer.volatility * share
        open_at(club, ids[seat], newcomer.rating * share, newcomer.deviation / 3, volatility)
    forget_standings()


def rated_again(command, line):
    program, *arguments = shlex.split(line)
    done = command(*arguments, "--format", "json")
    assert (program, done.code) == ("formbook", 0), done.err
    return json.loads(done.out)["players"]


def rows_of(file):
    with open(file, encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text))


# Each example rolls its writes back. They are small already, and shrinking one takes minutes.
@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    phases=[Phase.generate],
    max_examples=40,
)
@given(ledgers(), st.sampled_from(SYSTEMS))
def test_the_printed_command_gives_the_sites_table(game, north, command, ledger, system):
    with rolled_back():
        Game.objects.get().use(system).save()
        write(ledger, Game.objects.get(), north)
        again = rated_again(command, command("site", "export", "the export").out)
        by_name = {row["player"]: row for row in again}
        site = standings_of(Game.objects.get()).table().cast({"last_played": str}).to_dicts()
        assert len(again) == len(site)
        for row in site:
            marked = f"{row['player']} (#{row['id']})".strip()
            found = by_name.pop(marked if marked in by_name else row["player"])
            for name in FIGURES:
                assert found[name] == pytest.approx(row[name], rel=1e-12), name
            assert (found["rank"], found["last_played"]) == (row["rank"], row["last_played"])
    for file in Path("the export").glob("*.csv"):
        assert not [cell for row in rows_of(file) for cell in row if cell.startswith(tuple("=+-@"))]


def test_the_files_say_what_was_played(things, api, north, command):
    play(api, "=Di", "Ann", date="2025-01-30", length=7, rated=False, club="south")
    api.delete(f"/api/v1/matches/{things['match']}")
    Player.objects.filter(name="Cy").update(name="bob")
    open_at(north, id_of("Ann"), 1720)
    command("site", "export")
    bob, other = f"Bob (#{id_of('Bob')})", f"bob (#{things['cy']})"
    assert rows_of("formbook-export/backgammon-matches.csv") == [
        ["match", "date", "a", "b", "result", "length", "club", "rated"],
        ["6", "2025-01-30", "'=Di", "Ann", "1.0", "7", "South", "false"],
        ["1", "2025-01-31", "Ann", bob, "1.0", "5", "North", "true"],
        ["2", "2025-01-31", other, "Ann", "1.0", "5", "North", "true"],
    ]
    assert rows_of("formbook-export/backgammon-opening.csv") == [
        ["id", "player", "rating", "deviation", "experience", "volatility"],
        [str(id_of("Ann")), "Ann", "1720.0", "80.0", "650", ""],
    ]


def test_each_game_has_its_files_and_the_download_is_the_same(things, api, admin, command):
    for name in ("Chess", "Go"):
        Game(name=name).use(fb.Elo()).save()
    play(api, "Di", "Ed", game="chess")
    _, chess, go = command("site", "export").out.splitlines()
    assert [row["player"] for row in rated_again(command, chess)] == ["Di", "Ed"]
    assert go == "# go has no rated match yet."

    saved = files_in(Path("formbook-export"))
    del saved[".formbook-export"]
    with ZipFile(BytesIO(admin.get("/desk/site/export").content)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == saved


def test_someone_elses_file_is_not_overwritten(things, command):
    Path("backgammon-matches.csv").write_text("Mine")
    done = command("site", "export", ".")
    assert (done.code, Path("backgammon-matches.csv").read_text()) == (1, "Mine")
    assert "is in the way" in done.err
