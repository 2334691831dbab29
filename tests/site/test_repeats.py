"""One rule for repeats, whichever ways the two results came in."""

from datetime import date, timedelta
from importlib import import_module
from itertools import product
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from formbook.site.clubs.models import Player
from formbook.site.intake.repeats import pair_up
from formbook.site.ledger.models import Change, Revision
from formbook.site.ledger.results import Result
from formbook.site.mail.receiving import receive
from formbook.site.mail_settings import mail_settings
from tests.site.mail.emails import ADDRESS, ANN, BOB, SERVER, raw_email
from tests.site.officers.steps import do, preview, said, undo
from tests.site.support import (
    allow_every_shape,
    filled_in,
    get,
    id_of,
    match_of,
    play,
    report,
    results,
    send,
    state_of,
)

PASTE = "/desk/clubs/north/paste"
TODAY = date(2025, 6, 15)
BEFORE = [("Ann", "Cy"), ("Bob", "Di")]


@pytest.fixture(autouse=True)
def _players(clock, api, north, settings):
    for pair in BEFORE:
        play(api, *pair, date="2025-01-01")
    given = {"FORMBOOK_MAIL_ADDRESS": ADDRESS, "FORMBOOK_MAIL_SMTP": "smtp://127.0.0.1:1"}
    settings.MAIL, settings.MAIL_AUTHSERV_ID = mail_settings(given), SERVER
    for name, address in (("Ann", ANN), ("Bob", BOB)):
        Player.objects.filter(name=name).update(email=address, email_club=north)


def counted(api):
    return results(api)[len(BEFORE) :]


def latest(api):
    return get(api, "matches")["matches"][0]


class Ways:
    """Each sends one result for a sender of its own, who says "the same match" if asked."""

    def __init__(self, request):
        self.fixture = request.getfixturevalue
        self.addresses = [ANN, BOB]

    def form(self, winner, loser, day, score):
        phone = self.fixture("member_of")(self.fixture("north"))
        form = filled_in(winner, loser, date=day, score=score)
        if "the same match, or another?" in send(phone, form).text:
            match_of(send(phone, form | {"echo": "same"}))

    def paste(self, winner, loser, day, score):
        form = {"text": f"{winner} beat {loser} {score}", "date": day}
        self.fixture("officer").post(PASTE, form)

    def file(self, winner, loser, day, score):
        points = score.replace("-", ",") or ","
        row = f"{day},{winner},{loser},5,{points}"
        done = self.fixture("import_text")(
            f"date,winner,loser,length,winner_score,loser_score\n{row}"
        )
        assert done.code == 0, done.err

    def mail(self, winner, loser, day, score):
        receive(raw_email(f"{day}: {winner} beat {loser} {score}", self.addresses.pop()))

    def api(self, winner, loser, day, score):
        points = [int(each) for each in score.split("-")] if score else None
        play(self.fixture("api"), winner, loser, date=str(day), score=points)


@pytest.fixture
def ways(request):
    return Ways(request)


ASKING = ("form", "paste", "file", "mail")
# Two requests to the API are two matches, so it is never the one that is asked.
every_pair = pytest.mark.parametrize(("first", "second"), list(product((*ASKING, "api"), ASKING)))


@every_pair
def test_a_second_report_counts_once_and_brings_its_score(first, second, ways, api):
    getattr(ways, first)("Ann", "Bob", TODAY - timedelta(2), "")
    getattr(ways, second)("Ann", "Bob", TODAY, "5-3")
    assert counted(api) == [("Ann", "Bob")]
    assert latest(api)["score"] == [5, 3]


@every_pair
def test_three_days_later_it_is_a_rematch(first, second, ways, api):
    getattr(ways, first)("Ann", "Bob", TODAY - timedelta(3), "")
    getattr(ways, second)("Ann", "Bob", TODAY, "")
    assert counted(api) == [("Ann", "Bob")] * 2


@every_pair
def test_another_score_is_another_match(first, second, ways, api):
    getattr(ways, first)("Ann", "Bob", TODAY - timedelta(1), "5-0")
    getattr(ways, second)("Ann", "Bob", TODAY, "5-3")
    assert counted(api) == [("Ann", "Bob")] * 2


@every_pair
def test_the_other_winner_from_someone_else_goes_to_an_officer(first, second, ways, api, officer):
    getattr(ways, first)("Ann", "Bob", TODAY - timedelta(1), "")
    getattr(ways, second)("Bob", "Ann", TODAY, "")
    if first == second in ("paste", "file"):
        assert counted(api) == [("Ann", "Bob"), ("Bob", "Ann")]
    else:
        assert counted(api) == [("Ann", "Bob")]
        desk = said(officer.get("/desk"))
        assert "Ann beat Bob" in desk
        assert "Bob beat Ann" in desk


def test_two_phones_either_side_of_midnight(clock, north, member_of, api):
    clock.advance(hours=11, minutes=57)
    report(member_of(north), "Ann", "Bob")
    clock.advance(minutes=3)
    assert "the same match, or another?" in send(member_of(north), filled_in("Ann", "Bob")).text
    assert len(counted(api)) == 1


def test_each_earlier_match_answers_for_one_pasted_line(api, officer):
    for _ in range(2):
        play(api, "Ann", "Bob")
    page = preview(officer, PASTE, text="Ann beat Bob\n" * 3, date=TODAY)
    assert "Add 1 match?" in said(page)
    assert "line 1 (match 3), line 2 (match 4)" in said(page).replace(" and ", ", ")


def test_a_phone_that_has_joined_a_match_can_report_the_rematch(north, member, member_of, api):
    other = member_of(north)
    report(member, "Ann", "Bob")
    report(other, "Ann", "Bob", echo="same")
    report(other, "Ann", "Bob")
    assert counted(api) == [("Ann", "Bob")] * 2


def test_other_partners_are_another_match(north, member, member_of, api):
    allow_every_shape()
    report(member, "Ann", "Bob", shape="teams", **{"name0-1": "Cy", "name1-1": "Di"})
    report(member_of(north), "Ann", "Bob", shape="teams", **{"name0-1": "Di", "name1-1": "Cy"})
    assert len(counted(api)) == 2


def test_a_visitor_who_sends_it_again_with_the_link_makes_one_match(north, visitor, officer, api):
    waiting = report(visitor, "Ann", "Bob")
    visitor.get(f"/join/{north.member_key}")
    assert report(visitor, "Ann", "Bob") == waiting
    officer.post(f"/desk/matches/{waiting}/accept")
    assert counted(api) == [("Ann", "Bob")]


def test_a_member_does_not_publish_a_visitors_note(visitor, member, api):
    waiting = report(visitor, "Ann", "Bob", note="Buy pills", score="5-1")
    report(member, "Ann", "Bob", echo="same")
    match = get(api, f"matches/{waiting}")
    assert (match["state"], match["score"], match["note"]) == ("counted", [5, 1], None)


def test_a_visitor_changes_nothing_in_a_match_that_counts(visitor, member, api):
    match = report(member, "Ann", "Bob")
    before = get(api, f"matches/{match}")
    report(visitor, "Ann", "Bob", echo="same", score="5-1", note="Buy pills")
    report(visitor, "Bob", "Ann")
    assert get(api, f"matches/{match}") == before


def test_the_second_reporter_of_a_waiting_match_sees_it(visitor, client, north):
    client.get("/clubs/north/report")
    waiting = report(visitor, "Ann", "Bob")
    assert "Ann beat Bob" not in said(client.get(f"/matches/{waiting}"))
    report(client, "Ann", "Bob", echo="same")
    assert "Ann beat Bob" in said(client.get(f"/matches/{waiting}"))


@pytest.mark.parametrize(("answer", "matches"), [("same", 1), ("another", 2)])
def test_the_desk_shows_a_twin_before_it_approves(answer, matches, visitor, officer, api):
    waiting = report(visitor, "Ann", "Bob")
    twin = play(api, "Ann", "Bob")
    assert f'href="/matches/{twin}"' in officer.get("/desk").text
    assert "may be match" in said(officer.post(f"/desk/matches/{waiting}/accept", follow=True))
    assert len(counted(api)) == 1
    officer.post(f"/desk/matches/{waiting}/accept", {"answer": answer})
    assert len(counted(api)) == matches
    assert "No result is waiting" in said(officer.get("/desk"))


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_match_stands_until_both_reports_are_undone(order, north, member_of, api):
    phones = member_of(north), member_of(north)
    match = report(phones[0], "Ann", "Bob", note="First")
    report(phones[1], "Ann", "Bob", echo="same", score="5-2")
    page = phones[order[0]].post(f"/matches/{match}/undo", follow=True)
    assert "The match stands" in said(page)
    left = [(None, "First"), ([5, 2], None)][order[1]]
    assert (latest(api)["id"], latest(api)["score"], latest(api)["note"]) == (match, *left)
    phones[order[1]].post(f"/matches/{match}/undo")
    assert counted(api) == []


def test_a_match_waits_if_only_a_visitors_report_is_left(member, visitor, api):
    match = report(member, "Ann", "Bob")
    report(visitor, "Ann", "Bob", echo="same")
    member.post(f"/matches/{match}/undo")
    assert state_of(api, match) == "waiting"


def test_the_same_match_can_be_taken_back(north, member, member_of, api):
    match, other = report(member, "Ann", "Bob"), member_of(north)
    report(other, "Ann", "Bob", echo="same", score="5-2")
    match_of(other.post(f"/matches/{match}/another"))
    assert [each["score"] for each in get(api, "matches")["matches"][:2]] == [[5, 2], None]


@pytest.fixture
def contradicted(north, member, member_of):
    match = report(member, "Ann", "Bob")
    assert report(member_of(north), "Bob", "Ann", echo="same") == match
    return match


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [("replace", [("Bob", "Ann")]), ("another", [("Ann", "Bob"), ("Bob", "Ann")])],
)
def test_an_officer_settles_two_versions(answer, outcome, contradicted, officer, api):
    assert get(api, f"matches/{contradicted}")["disputed"]
    change = do(officer, f"/desk/matches/{contradicted + 1}/accept", answer=answer)
    assert counted(api) == outcome
    assert not get(api, f"matches/{contradicted}")["disputed"]
    undo(officer, change)
    assert counted(api) == [("Ann", "Bob")]


def test_the_other_version_stands_when_the_first_is_undone(contradicted, member, api):
    member.post(f"/matches/{contradicted}/undo")
    assert counted(api) == [("Bob", "Ann")]
    assert not get(api, f"matches/{contradicted}")["disputed"]


def test_an_answer_is_only_about_the_match_that_was_shown(north, member, member_of, api):
    shown, other = report(member, "Ann", "Bob"), member_of(north)
    report(member, "Ann", "Cy")
    for answer in ("same", "another"):
        page = send(other, filled_in("Ann", "Cy", echo=answer, twin=shown))
        assert "the same match, or another?" in page.text
    page = said(send(other, filled_in("Ann", "Di", echo="same", twin=shown)))
    assert "like no earlier report" in page
    assert len(counted(api)) == 2


def test_every_dispute_reaches_the_desk(north, member_of, officer, api):
    match = play(api, "Ann", "Bob")
    for reason in ("I won", "It was to 7", "It was to 7"):
        member_of(north).post(f"/matches/{match}/dispute", {"reason": reason})
    desk = said(officer.get("/desk"))
    assert (desk.count("I won"), desk.count("It was to 7")) == (1, 2)


def test_a_night_pasted_twice_takes_one_undo(officer, api):
    night = {"text": "Ann beat Bob\nAnn beat Bob\nCy beat Di", "date": TODAY}
    change = do(officer, PASTE, **night)
    assert "has them already" in said(officer.post(PASTE, night))
    undo(officer, change)
    assert counted(api) == []


def test_an_undone_paste_leaves_what_a_player_reported_too(officer, member, api):
    change = do(officer, PASTE, text="Ann beat Bob\nCy beat Di", date=TODAY)
    report(member, "Ann", "Bob", echo="same")
    undo(officer, change)
    assert counted(api) == [("Ann", "Bob")]


def test_a_letter_that_both_an_officer_and_its_sender_mend(officer, api):
    email = receive(raw_email("I beat Bobb 5-3")).email
    form = officer.get(f"/desk/mail/{email.pk}").context["form"].data
    officer.post(f"/desk/mail/{email.pk}", form | {"lines": "I beat Bob 5-3"})
    assert counted(api) == [("Ann", "Bob")]
    receive(raw_email("I beat Bob 5-3"))
    assert counted(api) == [("Ann", "Bob")]


def sheet(*rows):
    return "\n".join(["date,winner,loser,length", *(f"2025-06-{row},5" for row in rows)])


def test_a_grown_file_takes_the_next_days_rematch(import_text, api):
    import_text(sheet("01,Ann,Bob", "01,Cy,Di"))
    import_text(sheet("01,Ann,Bob", "01,Cy,Di", "02,Ann,Bob"))
    assert counted(api) == [("Ann", "Bob"), ("Cy", "Di"), ("Ann", "Bob")]


def test_a_row_that_was_left_out_can_be_added_after_all(import_text, api):
    play(api, "Ann", "Bob", date="2025-06-01")
    assert "--add-repeats" in import_text(sheet("02,Ann,Bob")).err
    for _ in range(2):
        import_text(sheet("02,Ann,Bob"), "--add-repeats")
        assert counted(api) == [("Ann", "Bob")] * 2


@pytest.mark.parametrize("changed", ["01,Bob,Ann", "01,Ann,Di", "02,Ann,Bob"])
def test_an_approved_row_replaces_the_one_that_it_was(changed, import_text, officer, api):
    rest = ("01,Cy,Di", "03,Cy,Ann")
    import_text(sheet("01,Ann,Bob", *rest))
    import_text(sheet(changed, *rest))
    desk = officer.get("/desk")
    assert "The file used to say: Ann beat Bob" in said(desk)
    officer.post(f"/desk/matches/{desk.context['items'][0].match.id}/accept")
    day, *players = changed.split(",")
    assert (get(api, "matches/3")["date"], len(counted(api))) == (f"2025-06-{day}", 3)
    assert tuple(players) in counted(api)
    last = Change.objects.latest("pk")
    assert "changed or gone" not in import_text(sheet(changed, *rest)).err
    assert Change.objects.latest("pk") == last


def test_one_match_in_two_files_imported_together(import_text, tmp_path, api):
    other = tmp_path / "other.csv"
    other.write_text(sheet("01,Ann,Bob", "01,Di,Cy"))
    done = import_text(sheet("01,Ann,Bob", "01,Ann,Bob"), str(other))
    assert "another of these files" in done.err
    assert counted(api) == [("Ann", "Bob"), ("Ann", "Bob"), ("Di", "Cy")]


def test_files_of_one_match_each_do_not_pass_for_changes(import_text, api):
    import_text(sheet("01,Ann,Bob"))
    import_text(sheet("01,Ann,Cy"))
    assert counted(api) == [("Ann", "Bob"), ("Ann", "Cy")]


def test_a_merge_reaches_second_reports(north, member, member_of, officer, api):
    match = report(member, "Zed", "Bob")
    report(member_of(north), "Zed", "Bob", echo="same")
    do(officer, f"/desk/players/{id_of('Cy')}/merge", b=id_of("Zed"), keep="this")
    (second,) = officer.get(f"/matches/{match}").context["review"].second_reports
    assert second.match.headline == "Cy beat Bob"


def test_one_score_is_one_match_whatever_length_the_form_was_left_on(member, officer, api):
    report(member, "Ann", "Bob", score="7-3", length=5)
    officer.post(PASTE, {"text": "Ann beat Bob 7-3", "date": TODAY})
    assert len(counted(api)) == 1


def test_a_report_that_was_undone_is_not_a_first_match(north, member, member_of, api):
    match = report(member, "Ann", "Bob")
    report(member_of(north), "Ann", "Bob", echo="same")
    member.post(f"/matches/{match}/undo")
    assert "the same match, or another?" in send(member, filled_in("Ann", "Bob")).text
    assert len(counted(api)) == 1


def test_an_undo_takes_what_was_sent_before_the_link_too(north, visitor, api):
    match = report(visitor, "Ann", "Bob")
    visitor.get(f"/join/{north.member_key}")
    report(visitor, "Ann", "Bob")
    assert "Undone." in said(visitor.post(f"/matches/{match}/undo", follow=True))
    assert state_of(api, match) == "void"


@pytest.mark.parametrize(
    ("other", "is_repeat"), [((2, 1), True), ((31, 22), True), ((2, 0), False), ((3, 1), False)]
)
def test_sets_may_be_given_as_sets_won_or_as_points(other, is_repeat):
    sets, one = (
        Result(TODAY, ((1,), (2,)), (1, 2), score=score)
        for score in (((11, 7), (9, 11), (11, 4)), (other,))
    )
    for new, old in ((sets, one), (one, sets)):
        assert bool(pair_up([new], [(old, 1)])) == is_repeat


@pytest.mark.parametrize("correction", [{"winner": "Bob", "loser": "Ann"}, {"length": 7}])
def test_a_night_pasted_again_leaves_a_corrected_match(correction, officer, api):
    do(officer, PASTE, text="Ann beat Bob to 5", date=TODAY)
    path = f"/api/v1/matches/{latest(api)['id']}"
    corrected = api.patch(path, correction, content_type="application/json").json()
    do(officer, PASTE, text="Ann beat Bob 5-3\nCy beat Di", date=TODAY)
    assert len(counted(api)) == 2
    assert api.get(path).json() == corrected


def test_a_paste_says_what_its_repeats_did(visitor, officer, api):
    waiting, scoreless = report(visitor, "Ann", "Bob"), play(api, "Cy", "Di")
    page = said(preview(officer, PASTE, text="Ann beat Bob\nCy beat Di 5-1", date=TODAY))
    assert f"no longer waiting for an officer: line 1 (match {waiting})" in page
    assert f"details that the site lacked: line 2 (match {scoreless})" in page


@pytest.mark.parametrize("changed", ["02,Ann,Bob", "03,Bob,Ann"])
def test_a_row_that_is_moved_past_the_files_last_day_waits(changed, import_text, officer, api):
    import_text(sheet("01,Cy,Di", "01,Ann,Bob"))
    import_text(sheet("01,Cy,Di", changed))
    assert len(counted(api)) == 2
    assert "The file used to say: Ann beat Bob" in said(officer.get("/desk"))


@pytest.mark.parametrize(
    "imports",
    [
        [("01,Cy,Di", "02,Ann,Bob", "03,Cy,Ann")],
        [("01,Ann,Bob", "01,Cy,Di", "03,Cy,Ann")],
        [("01,Cy,Di", "03,Cy,Ann"), ("01,Cy,Di", "03,Cy,Ann", "04,Ann,Bob")],
    ],
)
def test_one_row_that_is_moved_to_a_much_later_day_waits(imports, import_text, officer, api):
    for rows in imports:
        import_text(sheet(*rows))
    import_text(sheet("01,Cy,Di", "03,Cy,Ann", "13,Di,Bob", "13,Ann,Bob", "14,Di,Ann"))
    assert sorted(counted(api)) == [
        ("Ann", "Bob"), ("Cy", "Ann"), ("Cy", "Di"), ("Di", "Ann"), ("Di", "Bob")
    ]  # fmt: skip
    (item,) = officer.get("/desk").context["items"]
    officer.post(f"/desk/matches/{item.match.id}/accept")
    assert counted(api).count(("Ann", "Bob")) == 1
    assert counted(api)[:2] == [("Cy", "Di"), ("Cy", "Ann")]


def test_the_first_row_waits_when_it_is_moved_to_the_end(import_text, officer, api):
    import_text(sheet("01,Ann,Bob", "02,Cy,Di"))
    import_text(sheet("02,Cy,Di", "13,Ann,Bob"))
    assert len(counted(api)) == 2
    assert "The file used to say: Ann beat Bob" in said(officer.get("/desk"))


def test_a_deleted_row_holds_back_one_rematch_and_no_more(import_text, api):
    rest = ("01,Cy,Di", "03,Cy,Ann")
    import_text(sheet("01,Ann,Bob", *rest))
    assert "0 matches added" in import_text(sheet(*rest, "09,Ann,Bob")).err
    assert "1 match added" in import_text(sheet(*rest, "09,Ann,Bob", "13,Ann,Bob")).err


def test_a_deleted_row_whose_match_is_void_holds_back_nothing(import_text, api):
    rest = ("01,Cy,Di", "03,Cy,Ann")
    import_text(sheet("01,Ann,Bob", *rest))
    api.delete("/api/v1/matches/3")
    assert "1 match added" in import_text(sheet(*rest, "09,Ann,Bob")).err


def test_a_file_of_the_latest_weeks_takes_a_rematch(import_text, api):
    rest = ("08,Cy,Ann", "08,Di,Bob")
    import_text(sheet("01,Ann,Bob", "01,Cy,Di", *rest))
    assert "1 match added" in import_text(sheet(*rest, "14,Ann,Bob")).err


@pytest.mark.parametrize("keep", ["this", "other"])
def test_a_merge_can_give_a_waiting_result_an_earlier_twin(keep, visitor, officer, api):
    play(api, "Zed", "Di", date="2025-01-01")
    twin = play(api, "Ann", "Bob")
    report(visitor, "Zed", "Bob")
    do(officer, f"/desk/players/{id_of('Ann')}/merge", b=id_of("Zed"), keep=keep)
    assert f'href="/matches/{twin}"' in officer.get("/desk").text


def test_the_desk_takes_a_senders_word_that_it_is_another_match(visitor, officer, api):
    play(api, "Ann", "Bob")
    officer.post(f"/desk/matches/{report(visitor, 'Ann', 'Bob', echo='another')}/accept")
    assert len(counted(api)) == 2


def test_a_merge_points_out_a_match_that_both_names_have(officer, api):
    one, other = play(api, "Ann", "Bob"), play(api, "Zed", "Bob")
    play(api, "Zed", "Di")
    page = preview(officer, f"/desk/players/{id_of('Ann')}/merge", b=id_of("Zed"), keep="this")
    assert f"Compare match {one} with {other}." in said(page)


def test_a_correction_or_a_restore_points_out_the_match_that_it_repeats(member, officer):
    void = report(member, "Ann", "Bob")
    do(officer, f"/desk/matches/{void}/void", reason="Not played")
    again, misnamed = report(member, "Ann", "Bob"), report(member, "Ann", "Di")
    warning = f"has this already, as match {again}"
    assert warning in said(preview(officer, f"/desk/matches/{void}/accept"))
    for loser, is_warned in (("Bob", True), ("Cy", False)):
        form = filled_in("Ann", loser, date=TODAY, reason="Wrong name")
        page = said(preview(officer, f"/desk/matches/{misnamed}/correct", **form))
        assert ("Correct this match?" in page, warning in page) == (True, is_warned)


def test_an_import_names_the_game_that_the_site_lacks(import_text):
    assert 'no game "Go"' in import_text(sheet("01,Ann,Bob"), "--game", "Go").err


@pytest.mark.parametrize(
    ("changed", "former"),
    [("01,Bob,Ann", 3), ("01,Ann,Eve", 3), ("02,Ann,Bob", 3), ("01,Ann,Cy", None)],
)
def test_an_upgrade_finds_the_twins_of_waiting_results(changed, former, import_text, visitor, api):
    rest = ("01,Cy,Di", "09,Cy,Ann")
    import_text(sheet("01,Ann,Bob", *rest))
    import_text(sheet(changed, *rest))
    first = play(api, "Ann", "Di")
    report(visitor, "Ann", "Di", echo="another")
    report(visitor, "Bob", "Di")
    Revision.objects.update(twin=None)
    migration = import_module("formbook.site.ledger.migrations.0005_twins_of_waiting_results")
    migration.find_twins(apps, SimpleNamespace(connection=connection))
    waiting = Revision.objects.filter(state="waiting").order_by("number")
    assert [each.twin for each in waiting] == [former, first, None]


_results = st.builds(
    Result,
    st.dates(date(2025, 1, 1), date(2025, 1, 7)),
    st.permutations([(1,), (2,), (3,)]).map(lambda sides: tuple(sides[:2])),
    st.just((1, 2)),
    st.sampled_from([5, 7]),
)


@given(st.lists(_results, max_size=12), st.lists(_results, max_size=12))
def test_no_likeness_is_left_unpaired_and_none_is_used_twice(new, old):
    def alike(one, other):
        near = abs((one.date - other.date).days) <= 2
        return near and (one.sides, one.length) == (other.sides, other.length)

    paired = pair_up(new, [(result, number) for number, result in enumerate(old)])
    assert len(set(paired.values())) == len(paired)
    assert all(alike(new[one], old[other]) for one, other in paired.items())
    for one, other in product(range(len(new)), range(len(old))):
        assert one in paired or other in paired.values() or not alike(new[one], old[other])
