"""Merging, splitting, erasing, checking, exporting and the API all know about events."""

import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest

from formbook.site.actions import details, erasure, event_moves, events, merging
from formbook.site.backups.check_events import event_faults
from formbook.site.backups.export_events import event_files
from formbook.site.clubs.models import Game
from formbook.site.events.models import Entrant, Event, Pairing
from formbook.site.intake.refusals import ConflictError
from formbook.site.standings import memory
from tests.site.events.night import ADMIN, Night, phone, undo
from tests.site.officers.steps import do
from tests.site.support import database, get, id_of

pytestmark = pytest.mark.usefixtures("north")


def merge(kept, gone):
    return merging.merge(ADMIN, id_of(kept), id_of(gone))


def directory():
    return memory.standings_of(Game.objects.earliest("pk")).directory


def test_a_draw_has_no_name_read_again():
    night = Night("swiss", 4, drawn=False)
    names = directory().names
    events.make_draw(ADMIN, night.id)
    assert directory().names is names


def test_another_process_sees_a_new_name_among_jobs_on_an_event():
    night = Night("swiss", 4, drawn=False)
    ann, behind = id_of("Ann"), dict(memory._cached)
    events.set_attendance(ADMIN, night.id, ["Walk In"])
    assert directory().name(id_of("Walk In")) == "Walk In"
    details.change_details(ADMIN, ann, "Annie", [])
    events.make_draw(ADMIN, night.id)
    memory._cached.update(behind)
    assert [directory().name(each) for each in (ann, id_of("Walk In"))] == ["Annie", "Walk In"]


def test_a_merge_hands_over_a_title_and_its_undo_hands_it_back(officer):
    cup, planned = Night("knockout", 4), Night("swiss", ["Ann", "Nan"], drawn=False)
    cup.play_out()
    before = cup.rows(), planned.rows()
    merged = do(officer, f"/desk/players/{id_of('Nan')}/merge", b=id_of("Ann"), keep="this")
    assert (cup.winners, planned.event.entrants.count()) == (["Nan"], 1)
    undo(merged)
    assert (cup.rows(), planned.rows()) == before


def test_a_merge_is_undone_after_others_have_played_but_not_once_its_player_has():
    cup = Night("knockout", 8)
    cup.win("Ann", "Hal"), cup.win("Bob", "Gus")
    first, second = merge("Nan", "Ann"), merge("Max", "Bob")
    cup.win("Cy", "Flo"), cup.win("Max", "Cy")
    undo(first)
    assert ("Ann", "Hal") in cup.played
    with pytest.raises(ConflictError, match="would divide Max's matches in Cup 1"):
        undo(second)


@pytest.mark.parametrize(("kept", "gone"), [("Ann", "Di"), ("Di", "Ann")])
def test_of_two_merged_entrants_the_one_who_has_not_played_drops_out(kept, gone):
    league = Night("round-robin", 4)
    league.win("Ann", "Bob")
    merge(kept, gone)
    assert (league.played, len(league.table)) == ([(kept, "Bob")], 3)
    league.play_out()
    assert len(league.played) == 3


@pytest.mark.parametrize(("kept", "gone"), [("Ann", "Di"), ("Di", "Ann")])
def test_two_merged_entrants_who_have_both_played_keep_their_results(kept, gone):
    league = Night("round-robin", 5)
    league.win("Ann", "Bob"), league.win("Di", "Cy")
    league.withdraw("Ann")
    before = league.played
    merged = merge(kept, gone)
    assert league.played == sorted([(gone, "Bob"), (kept, "Cy")])
    league.win("Bob", "Cy")
    undo(merged)
    assert league.played == sorted([*before, ("Bob", "Cy")])
    merge(kept, gone)
    league.tap(phone(), league.pairing(kept, "Ed"), kept)
    assert (kept, "Ed") in league.played


def test_a_split_takes_all_of_a_players_matches_in_an_event_or_none(officer):
    cup = Night("knockout", 4)
    friendly, semi = cup.win("Ann", "Nan"), cup.win("Ann", "Di")
    cup.win("Bob", "Cy")
    final = cup.win("Ann", "Bob")
    with pytest.raises(ConflictError, match=f"leave match {final} behind"):
        merging.split(ADMIN, id_of("Ann"), [semi], "Ann B")
    merging.split(ADMIN, id_of("Ann"), [friendly], "Ann C")
    assert cup.winners == ["Ann"]
    split = do(officer, f"/desk/players/{id_of('Ann')}/split", match=[semi, final], name="Ann B")
    assert cup.winners == ["Ann B"]
    undo(split)
    assert cup.winners == ["Ann"]


def test_an_erased_walk_in_is_named_nowhere_and_stays_champion():
    cup = Night("knockout", 3, fields={"name": "The Quentin Zhu cup"})
    cup.enter("Quentin Zhu")
    cup.win("Quentin Zhu", "Ann"), cup.win("Bob", "Cy"), cup.win("Quentin Zhu", "Bob")
    player = id_of("Quentin Zhu")
    erasure.erase(ADMIN, player)
    assert "quentin" not in str(database()).lower()
    assert cup.winners == [f"Former player {player}"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda: Pairing.objects.filter(match=None).delete(), "are not what its entrants"),
        (lambda: Event.objects.update(state="finished"), "are not what its entrants"),
        (lambda: Pairing.objects.update(match=1), "the result of 2 pairings"),
        (lambda: Pairing.objects.filter(match=None).update(match=99), "match 99 does not count"),
        (lambda: Entrant.objects.filter(seed=2).delete(), "who is not entered"),
        (lambda: Event.objects.update(options={}), "can't be read"),
        (lambda: Event.objects.update(options=None), "has no draw"),
    ],
)
def test_check_finds_a_damaged_event(damage, cause):
    Night("knockout", 4).win("Ann", "Di")
    damage()
    assert cause in next(event_faults())


def test_the_export_has_pairings_and_standings_with_names_kept_as_text(admin):
    assert list(event_files()) == []
    cup = Night("knockout", 3, fields={"name": "=1+1"})
    match = cup.win("Cy", "Bob")
    cup.walkover("Cy", "Ann")
    archive = ZipFile(BytesIO(admin.get("/desk/site/export").getvalue()))

    def columns(file, *names):
        rows = csv.DictReader(StringIO(archive.read(file).decode("utf-8-sig")))
        return [tuple(row[name] for name in names) for row in rows]

    assert columns("events.csv", "name", "state") == [("'=1+1", "finished")]
    assert columns("event-pairings.csv", "a", "b", "kind", "match") == [
        ("Ann", "", "bye", ""),
        ("Bob", "Cy", "match", str(match)),
        ("Ann", "Cy", "walkover", ""),
    ]
    assert columns("event-standings.csv", "place", "player") == [
        ("1", "Cy"),
        ("2", "Ann"),
        ("3", "Bob"),
    ]


def test_the_api_gives_an_events_pairings_and_standings(visitor, south):
    planned, cup = Night("swiss", ["Di"], drawn=False), Night("knockout", 3, length=[5, 7])
    match = cup.win("Cy", "Bob")
    assert [each["id"] for each in get(visitor, "events")["events"]] == [cup.id, planned.id]
    assert get(visitor, "events", state="running")["total"] == 1
    assert get(visitor, "events", club="south")["total"] == 0
    assert get(visitor, f"events/{planned.id}")["entrants"][0]["name"] == "Di"
    _, semi, final = get(visitor, f"events/{cup.id}")["pairings"]
    assert (semi["a"][0]["name"], semi["result"], semi["match"]) == ("Bob", 0, match)
    assert (final["ready"], final["length"], final["result"]) == (True, 7, None)
    cup.win("Ann", "Cy")
    found = get(visitor, f"events/{cup.id}")
    assert found["winners"] == [{"id": id_of("Ann"), "name": "Ann"}]
    assert [row["name"] for row in found["standings"]] == ["Ann", "Cy", "Bob"]
    event_moves.cancel(ADMIN, cup.id)
    assert get(visitor, f"events/{cup.id}")["winners"] == []
