"""An officer runs a night from the desk's pages."""

import pytest

from formbook.site.actions import events
from formbook.site.clubs.models import Player, Season
from formbook.site.events.models import Event
from formbook.site.events.points import season_points
from formbook.site.intake import amend
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.models import Counter
from tests.site.events.night import ADMIN, NAMES, Night, add_members, counted, phone, send
from tests.site.officers.steps import confirm, do, preview, refusal, said
from tests.site.support import Page, allow_every_shape, filled_in, id_of, report

pytestmark = pytest.mark.usefixtures("north")
NEW = "/desk/clubs/north/new-event"


def start(officer, north, path=NEW, **form):
    usual = {"name": "Club cup", "format": "knockout", "date": north.today()}
    reply = officer.post(path, usual | form)
    assert reply.status_code == 302, said(reply)
    return reply.url


def press(officer, path, job, **form):
    reply = officer.post(path, {"job": job, **form}, follow=True)
    assert reply.redirect_chain, said(reply)
    return said(reply)


def desk(night):
    return f"/desk/events/{night.id}"


def on(pairing, **form):
    return {"pairing": pairing.number, "players": ",".join(map(str, pairing.players)), **form}


def test_a_knockout_of_thirteen_has_three_byes_and_twelve_matches(officer, north):
    add_members()
    path = start(officer, north, length="5, 5, 7, 9")
    press(officer, path, "draw", here=[id_of(name) for name in NAMES[:13]])
    byes = Event.objects.get().pairings.filter(kind="bye").values_list("a", flat=True)
    assert sorted(byes) == sorted(map(id_of, ["Ann", "Bob", "Cy"]))
    met = []
    while lines := officer.get(path).context["ready"]:
        line = lines[0]
        better = "a" if NAMES.index(line.a) < NAMES.index(line.b) else "b"
        press(officer, path, "result", **on(line.pairing, winner=better))
        met.append(({line.a, line.b}, line.pairing.length))
    assert (counted(), met[0][1], met[-1]) == (12, 5, ({"Ann", "Bob"}, 9))
    assert "Ann won." in said(officer.get(path))


def test_a_new_event_starts_from_last_times_settings(officer, north):
    start(
        officer, north, by_lot="on", consolation="on", length="5, 7", start_time="19:30", boxes="x"
    )
    form = Page(officer.get(NEW))
    names = ("name", "format", "by_lot", "consolation", "length", "start_time", "twice")
    assert list(map(form.value, names)) == [
        "Club cup",
        "knockout",
        "on",
        "on",
        "5, 7",
        "19:30",
        None,
    ]


def test_a_form_sent_twice_starts_one_event(officer, north):
    assert start(officer, north) == start(officer, north)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"length": "5, seven"}, "Enter a whole number"),
        ({"length": "0"}, "greater than or equal to 1"),
        ({"last_day": "2001-01-01"}, "can't be before the first"),
        ({"date": "9999-12-31"}, "Check the year"),
    ],
)
def test_a_wrong_setting_is_refused(wrong, cause, officer, north):
    form = {"name": "Cup", "format": "swiss", "date": north.today()}
    assert cause in refusal(officer, NEW, **form | wrong)


def test_the_set_up_says_that_a_swiss_must_have_rematches_before_it_is_drawn(officer, north):
    add_members()
    path = start(officer, north, format="swiss", rounds=6)
    shown = press(officer, path, "draw", here=[id_of(name) for name in NAMES[:4]])
    assert "so 6 rounds will have rematches" in shown
    assert not Event.objects.get().is_drawn
    assert "The draw is made" in press(officer, path, "draw", warned="")


def test_an_officers_ticks_leave_alone_whoever_checked_in_meanwhile(officer):
    night = Night("knockout", ["Ann", "Bob"], drawn=False)
    events.check_in(phone(), night.id, id_of("Cy"))
    was = [id_of("Ann"), id_of("Bob")]
    press(officer, desk(night), "attendance", was=was, here=[id_of("Ann"), id_of("Di")])
    assert sorted(night.event.entrants.values_list("player__name", flat=True)) == [
        "Ann",
        "Cy",
        "Di",
    ]


def test_ticks_that_come_after_the_draw_are_refused_unless_it_has_those_players(officer):
    night = Night("knockout", ["Ann", "Bob"])
    assert "Nothing needs changing" in press(officer, desk(night), "draw", here=id_of("Ann"))
    late = refusal(officer, desk(night), 409, job="draw", here=id_of("Cy"))
    assert "Add a latecomer" in late


def test_a_walk_in_near_a_members_name_is_asked_about(officer):
    night = Night("knockout", ["Ann"], drawn=False)
    page = officer.post(desk(night), {"job": "attendance", "namenew": "bob", "here": id_of("Cy")})
    assert "Who do you mean?" in said(page)
    assert str(id_of("Cy")) in page.context["ticked"]
    assert Player.objects.count() == len(NAMES)


def test_a_walk_in_is_known_at_once_and_a_members_report_of_them_counts(officer, member, api):
    night = Night("knockout", ["Ann"], drawn=False)
    press(officer, desk(night), "draw", namenew="Quentin Zhu")
    new = id_of("Quentin Zhu")
    for path in ("/players/", "/desk/players/", "/api/v1/players/", "/head-to-head?b=1&a="):
        assert officer.get(f"{path}{new}").status_code == 200, path
    assert officer.get("/desk/clubs/north/players").status_code == 200
    assert member.post("/me", {"player": new}, follow=True).status_code < 500
    report(member, "Quentin Zhu", id_of("Ann"))
    assert night.winners == ["Quentin Zhu"]


def test_a_member_checks_in_only_the_clubs_players_and_only_in_time(south):
    night = Night("swiss", ["Ann"], drawn=False)
    before = Counter.objects.get().edits
    assert events.check_in(phone(), night.id, id_of("Bob"))
    assert Counter.objects.get().edits > before
    assert events.check_in(phone(), night.id, id_of("Bob")) is None
    stranger = Player.objects.create(name="Zed", key="zed")
    with pytest.raises(RefusalError, match="new to the club"):
        events.check_in(phone(), night.id, stranger.pk)
    events.make_draw(ADMIN, night.id)
    with pytest.raises(RefusalError, match="has closed"):
        events.check_in(phone(), night.id, id_of("Cy"))


def test_open_play_takes_check_ins_all_night_and_doubles_are_team_matches(officer):
    allow_every_shape()
    night = Night("open", 3, doubles=True)
    assert night.ready == []
    events.check_in(phone(), night.id, id_of("Di"))
    assert [sorted(map(sorted, (each.split(" & ") for each in pair))) for pair in night.ready] == [
        [["Ann", "Di"], ["Bob", "Cy"]]
    ]
    (pairing,) = night.draw.play.pairings
    press(officer, desk(night), "result", **on(pairing, winner="b", score="21-17 21-9"))
    assert night.draw.pairing(pairing.number).score == (26, 42)
    events.check_in(phone(), night.id, id_of("Di"), here=False)
    assert night.ready == []


def test_a_walkover_is_never_rated(officer):
    cup = Night("knockout", 2)
    for _ in range(2):
        press(officer, desk(cup), "walkover", **on(cup.pairing("Ann", "Bob"), winner="b"))
    assert (counted(), cup.winners) == (0, ["Bob"])


def test_a_swap_pressed_twice_is_one_swap(officer):
    cup = Night("knockout", 4)
    form = {"one": id_of("Di"), "other": id_of("Cy"), "seen": cup.event.version}
    for _ in range(2):
        press(officer, desk(cup), "swap", **form)
    assert cup.ready == [("Ann", "Cy"), ("Bob", "Di")]


def test_a_refusal_names_the_players(officer):
    cup = Night("knockout", 4)
    form = {"job": "swap", "one": id_of("Ann"), "other": id_of("Di"), "seen": 1}
    assert "Ann and Di are not in two unplayed" in refusal(officer, desk(cup), 409, **form)


def test_a_preview_says_what_is_kept_and_what_is_redrawn(officer):
    cup = Night("knockout", 4)
    first = cup.win("Ann", "Di")
    cup.win("Bob", "Cy")
    form = filled_in(id_of("Di"), id_of("Ann"), reason="Di won")
    page = preview(officer, f"/desk/matches/{first}/correct?event={cup.id}", **form)
    assert "Kept as played, latest first: Bob v Cy and Ann v Di." in said(page)
    assert "taken out of the draw: Ann v Bob. Newly paired: Di v Bob." in said(page)
    confirm(officer, page)
    assert cup.ready == [("Bob", "Di")]


def test_a_preview_is_shown_again_if_the_final_was_played_meanwhile(officer):
    cup = Night("knockout", 4)
    first = cup.win("Ann", "Di")
    cup.win("Bob", "Cy")
    page = preview(officer, f"/desk/matches/{first}/void", reason="A slip")
    cup.win("Ann", "Bob")
    with pytest.raises(AssertionError, match="Things have changed"):
        confirm(officer, page)


def test_on_a_clash_the_officer_chooses_and_no_match_is_dropped(officer):
    cup = Night("knockout", 4)
    first = cup.win("Ann", "Di")
    cup.win("Bob", "Cy"), cup.win("Ann", "Bob")
    form = filled_in(id_of("Di"), id_of("Ann"), reason="Di won")
    page = preview(officer, f"/desk/matches/{first}/correct", **form)
    clash = "The result of Ann v Di does not agree with who went on to play Ann v Bob."
    assert clash in said(page)
    confirm(officer, page)
    assert clash in said(officer.get(desk(cup)))
    assert cup.winners == ["Ann"]
    followed = do(officer, desk(cup), job="follow", pairing=cup.pairing("Ann", "Di").number)
    assert (cup.ready, counted()) == ([("Bob", "Di")], 3)
    do(officer, f"/desk/log/{followed}/undo")
    assert cup.winners == ["Ann"]


def test_a_voided_match_whose_winner_played_on_can_be_entered_again():
    cup = Night("knockout", 8)
    first = cup.win("Ann", "Hal")
    cup.win("Di", "Ed"), cup.win("Ann", "Di")
    amend.void(ADMIN, first, "The wrong length")
    send(ADMIN, "Ann", "Hal")
    assert ("Ann", "Hal") in cup.played


def test_a_leagues_next_cycle_follows_promotion_and_relegation(officer, north):
    league = Night("round-robin", 6, fields={"name": "Ladder 1"}, boxes=2, promoted=1)
    league.play_out()
    path = f"{NEW}?follows={league.id}"
    assert Page(officer.get(path)).value("name") == "Ladder 2"
    path = start(officer, north, path, format="round-robin", boxes=2, promoted=1)
    press(officer, path, "draw")
    top = Event.objects.latest("pk").entrants.filter(box=1).values_list("player__name", flat=True)
    assert sorted(top) == ["Ann", "Bob", "Di"]


def test_the_desk_is_fetched_again_only_once_something_has_changed(officer):
    cup = Night("knockout", 4)
    shown = {"shown": officer.get(desk(cup)).context["position"]}
    assert officer.get(desk(cup), shown).status_code == 204
    cup.win("Ann", "Di")
    assert officer.get(desk(cup), shown).status_code == 200


def test_a_season_awards_points_for_places_and_freezes_them(officer, north):
    today = north.today()
    form = {"name": "Now", "first_day": today, "last_day": today, "fewest_matches": 1}
    officer.post("/desk/clubs/north/new-season", form | {"event_points": "10, 6, 3"})
    Night("knockout", 4).play_out()
    Night("round-robin", ["Bob", "Cy", "Di", "Ed"], boxes=2).play_out()
    Night("knockout", 2, fields={"earns_points": False}).play_out()
    unfinished = Night("swiss", ["Flo", "Gus"])
    expected = [(1, "Bob", 16), (2, "Ann", 10), (3, "Cy", 9), (4, "Di", 6), (5, "Ed", 0)]

    def table():
        rows = season_points(Season.objects.get())
        return [(row["rank"], Player.objects.get(pk=row["id"]).name, row["points"]) for row in rows]

    assert table() == expected
    officer.post(f"/desk/clubs/north/seasons/{Season.objects.get().pk}/freeze")
    unfinished.play_out()
    assert table() == expected


def test_the_log_names_each_job(officer):
    cup = Night("knockout", 3)
    cup.enter("Di"), cup.swap("Di", "Cy"), cup.walkover("Cy", "Ann"), cup.withdraw("Bob")
    do(officer, desk(cup), job="cancel")
    lines = officer.get("/desk/log").context["lines"]
    assert [headline for _, headline in lines[:8]] == [
        "Cancelled Cup 1",
        "Withdrew Bob from Cup 1",
        "Gave Cy a walkover against Ann in Cup 1",
        "Swapped Di and Cy in Cup 1",
        "Added Di to Cup 1",
        "Made the draw for Cup 1",
        "Cup 1: checked in Ann, Bob and Cy",
        "Set up Cup 1",
    ]
    assert {officer.get(f"/desk/log/{change.pk}").status_code for change, _ in lines} == {200}
