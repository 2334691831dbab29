"""The public pages of events, and the players' phones."""

from datetime import timedelta

import pytest
import segno
from selectolax.lexbor import LexborHTMLParser

from formbook.site.clubs.models import Game, Season
from formbook.site.ledger.models import Revision
from tests.site.events.night import ADMIN, Night, counted, last_change, north
from tests.site.support import id_of, patch, report


def texts(client, path, selector):
    reply = client.get(path)
    assert reply.status_code == 200
    return [" ".join(each.text().split()) for each in LexborHTMLParser(reply.text).css(selector)]


def check_in(client, night, name, **fields):
    return client.post(f"/events/{night.id}/check-in", {"a": id_of(name), **fields})


def card(client, night, query=""):
    """The fields that the page's buttons send."""
    page = LexborHTMLParser(client.get(f"/events/{night.id}/play{query}").text)
    return {each.attrs["name"]: each.attrs["value"] for each in page.css(".call [type=hidden]")}


def tap(client, night, fields, result, **more):
    return client.post(f"/events/{night.id}/report", fields | {"result": result, **more})


def test_the_member_link_leads_to_tonight_s_check_in(member, visitor):
    night = Night("knockout", [], drawn=False)
    assert member.get(f"/join/{north().member_key}").url == f"/events/{night.id}/play"
    assert "Cy" in texts(member, f"/events/{night.id}/play", ".choices button")
    check_in(member, night, "Cy", here="yes")
    check_in(member, night, "Di", here="yes")
    assert texts(member, f"/events/{night.id}/play", "h1 small, .call b") == [
        "Cy",
        "You are checked in.",
    ]
    assert check_in(visitor, night, "Ed", here="yes").status_code == 403
    assert texts(visitor, f"/events/{night.id}", "#live p bdi") == ["Cy", "Di"]


def test_a_phone_shows_its_board_and_stakes_and_reports_once(member, member_of):
    night, other = Night("knockout", 4, length=[7, 9]), member_of(north())
    check_in(member, night, "Di")
    check_in(other, night, "Ann")
    # 90 points behind at length 7, Di has a chance of 0.432, and 4√7 points are at stake.
    assert texts(member, f"/events/{night.id}/play", ".call b, .outcomes button") == [
        "Board 1, against Ann, to 7",
        "I won +6.0",
        "Ann won −4.6",
    ]
    mine, theirs = card(member, night), card(other, night)
    for client, fields in ((member, mine), (member, mine), (other, theirs)):
        assert tap(client, night, fields, "0", score="7-3").status_code == 302
    assert (night.played, counted()) == ([("Di", "Ann")], 1)
    assert Revision.objects.earliest("number").result.score == ((7, 3),)
    assert texts(member, f"/events/{night.id}/play", ".call b") == [
        "Your next match is not ready yet."
    ]
    assert texts(other, f"/events/{night.id}/play", ".call b") == [
        "You have no more matches in this event."
    ]


@pytest.mark.parametrize("score", ["3-7", "seven", "7"])
def test_a_wrong_score_saves_nothing(member, score):
    night = Night("knockout", 4, length=7)
    reply = tap(member, night, card(member, night, "?pairing=1"), "1", score=score)
    assert (reply.status_code, counted()) == (422, 0)
    assert LexborHTMLParser(reply.text).css_first("#score").attrs["value"] == score


def test_a_pairing_that_was_swapped_meanwhile_is_not_reported(member):
    night = Night("knockout", 4)
    stale = card(member, night, "?pairing=1")
    night.swap("Ann", "Bob")
    assert (tap(member, night, stale, "1").status_code, counted()) == (409, 0)


def test_only_the_pages_that_a_result_concerns_are_told_to_reload(visitor):
    night = Night("knockout", 8)
    before = visitor.get(f"/events/{night.id}/pulse").json()
    night.win("Ann", "Hal")
    after = visitor.get(f"/events/{night.id}/pulse").json()
    changed = {key for key in before if before[key] != after[key]}
    assert changed == {"all", str(id_of("Ann")), str(id_of("Hal"))}


def test_the_bracket_and_the_chances(visitor):
    night = Night("knockout", 3, length=1)
    night.win("Cy", "Bob")
    path = f"/events/{night.id}"
    assert texts(visitor, path, ".tie:not(.idle) .line") == ["Bob", "Cy ✓", "Ann", "Cy"]
    assert texts(visitor, path, ".places tbody .name") == ["Ann", "Cy", "Bob"]
    ann, cy, bob = texts(visitor, path, ".chance")
    # FIBS gives 58 points a chance of 51.7% at length 1.
    assert (int(ann[:-1]), int(cy[:-1]), bob) == (
        pytest.approx(52, abs=2),
        pytest.approx(48, abs=2),
        "–",
    )


def test_the_cross_tables(visitor):
    league = Night("round-robin", 3)
    league.win("Cy", "Ann")
    league.walkover("Cy", "Bob")
    rows = texts(visitor, f"/events/{league.id}", ".cross tbody tr")
    assert [row.split()[1:] for row in rows] == [["Cy", "1", "+"], ["Ann", "0"], ["Bob", "−"]]
    swiss = Night("swiss", ["Di", "Ed"], rounds=1)
    swiss.win("Ed", "Di")
    assert texts(visitor, f"/events/{swiss.id}", ".cross td small") == ["2", "1"]


def test_a_league_s_matches_can_be_reported_in_any_order(member):
    night = Night("round-robin", 4, fields={"last_day": north().today() + timedelta(60)})
    check_in(member, night, "Ann")
    assert len(texts(member, f"/events/{night.id}/play", ".menu:not(.onwards) a")) == 2
    last = night.pairing("Ann", "Bob")
    tap(member, night, card(member, night, f"?pairing={last.number}"), int(last.a == id_of("Bob")))
    assert night.played == [("Bob", "Ann")]


def test_one_who_withdrew_unplayed_counts_among_the_entrants_but_has_no_place(visitor):
    night = Night("knockout", 5)
    night.withdraw("Cy")
    night.win("Di", "Ed")
    night.win("Ann", "Di")
    night.win("Ann", "Bob")
    assert texts(visitor, "/events", ".menu .facts")[0].endswith("5 players")
    assert "Place 5 of 5" in texts(visitor, f"/players/{id_of('Ed')}", ".menu .facts")
    assert "Place" not in visitor.get(f"/players/{id_of('Cy')}").text


def test_a_champion_is_honoured_and_a_correction_moves_the_title(visitor, api):
    night, today = Night("knockout", 2), north().today()
    season = Season.objects.create(
        club=north(),
        game=Game.objects.get(),
        name="Winter",
        first_day=today,
        last_day=today,
        event_points=[10, 6],
    )
    final = night.win("Ann", "Bob")
    for champion, runner_up in (("Ann", "Bob"), ("Bob", "Ann")):
        assert texts(visitor, f"/events/{night.id}", ".champion a") == [champion]
        assert texts(visitor, "/events", ".menu b") == [champion]
        assert "Champion" in texts(visitor, f"/players/{id_of(champion)}", ".menu .facts")
        assert "Place 2 of 2" in texts(visitor, f"/players/{id_of(runner_up)}", ".menu .facts")
        points = texts(
            visitor, f"/clubs/north/seasons/{season.pk}", "h2 + table tbody :is(th, .rating)"
        )
        assert points == [champion, "10", runner_up, "6"]
        assert patch(api, final, winner="Bob", loser="Ann").status_code == 200


def test_the_television_has_the_public_page_s_code_even_for_an_officer(officer):
    night = Night("open", 8, doubles=True)
    reply = officer.get(f"/events/{night.id}/screen")
    code = segno.make_qr(f"http://testserver/events/{night.id}", error="m")
    shown = LexborHTMLParser(reply.text).css_first(".code").attrs["src"]
    assert shown == code.svg_data_uri(light="white", omitsize=True)
    assert north().member_key not in reply.text
    assert len(texts(officer, f"/events/{night.id}/screen", ".boards li")) == 2


def test_a_cup_has_its_champion_while_the_consolation_goes_on(visitor):
    night = Night("knockout", 4, consolation=True)
    path = f"/events/{night.id}"
    night.win("Ann", "Di"), night.win("Bob", "Cy")
    assert texts(visitor, path, ".champion") == []
    night.win("Bob", "Ann")
    assert texts(visitor, path, ".champion, .chance") == ["Champion Bob"]
    night.win("Di", "Cy")
    assert texts(visitor, path, ".champion") == ["Champion Bob Consolation won by Di"]


def test_lines_join_only_the_ties_that_lead_to_the_next_round(visitor):
    night = Night("knockout", 8)
    path = f"/events/{night.id}"
    assert texts(visitor, path, ".joins h3") == ["Quarter-finals", "Semi-finals"]
    for pair in night.ready:
        night.win(*pair)
    night.swap("Cy", "Di")
    assert texts(visitor, path, ".joins h3") == ["Semi-finals"]


def test_a_finished_league_says_who_goes_up_and_down(visitor):
    night = Night("round-robin", 6, boxes=2, promoted=1)
    path, names = f"/events/{night.id}", ".places .name:has(small)"
    assert texts(visitor, path, names) == []
    night.play_out()
    assert texts(visitor, path, names) == ["Cy relegated", "Di promoted"]


def test_a_phone_finds_the_night_s_other_event_and_its_way_back_from_the_form(member):
    cup, side = Night("knockout", 4), Night("open", ["Ed", "Flo"])
    assert texts(member, f"/events/{side.id}/play", ".mine b") == [cup.event.name]
    match = report(member, id_of("Ann"), id_of("Di"))
    assert texts(member, f"/matches/{match}", ".mine b") == [side.event.name, cup.event.name]


def test_a_name_with_an_accent_is_listed_under_its_letter(visitor):
    night = Night("open", ["Di", "Flo"])
    night.enter("Émile")
    assert texts(visitor, f"/events/{night.id}/play", ".choices button")[3:7] == [
        "Di",
        "Ed",
        "Émile",
        "Flo",
    ]


def test_the_desk_says_that_three_are_too_few_for_a_consolation(officer):
    for drawn in (False, True):
        night = Night("knockout", 3, consolation=True, drawn=drawn)
        (note,) = texts(officer, f"/desk/events/{night.id}", ".notice")
        assert "needs four players" in note


def test_the_desk_lists_each_score_with_the_winner_s_first(officer):
    night = Night("knockout", 4, length=[7])
    night.tap(ADMIN, night.pairing("Ann", "Di"), "Di", (2, 7))
    night.tap(ADMIN, night.pairing("Bob", "Cy"), "Bob", (7, 4))
    assert texts(officer, f"/desk/events/{night.id}", ".event-rows .score") == ["7–4", "7–2"]


def test_a_preview_names_the_pairings_that_open_again_or_are_left_unplayed(officer):
    night = Night("knockout", 4)
    night.walkover("Ann", "Di")
    path = f"/desk/events/{night.id}"
    undoing = officer.post(path, {"job": "undo", "change": last_change().pk, "preview": ""})
    assert "To be played after all: Ann v Di." in undoing.text
    assert "Left unplayed: Bob v Cy." in officer.post(path, {"job": "end", "preview": ""}).text


@pytest.mark.parametrize(
    ("job", "said"),
    [
        (lambda night: night.swap("Cy", "Di"), "Newly paired: Ann v Di and Bob v Cy."),
        (lambda night: night.enter("Zed"), "taken out of the draw: Di v Zed"),
    ],
)
def test_the_preview_of_an_undo_says_what_is_redrawn(officer, job, said):
    night = Night("knockout", 4)
    job(night)
    asked = {"job": "undo", "change": last_change().pk, "preview": ""}
    assert said in officer.post(f"/desk/events/{night.id}", asked).text


def test_a_second_event_of_one_name_leads_to_the_first_and_says_so(officer):
    night = Night("knockout", 4)
    form = {"name": night.event.name, "format": "knockout", "date": north().today(), "length": 5}
    reply = officer.post("/desk/clubs/north/new-event", form)
    assert reply.url == f"/desk/events/{night.id}"
    assert "set up already" in officer.get(reply.url).text
