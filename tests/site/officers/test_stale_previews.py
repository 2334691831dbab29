"""A confirmation does what its preview showed, or saves nothing and shows it again."""

import pytest

import formbook as fb
from formbook.site.ledger.models import Change, Revision
from tests.site.officers.steps import confirm, do, last_change, merge, press, preview, said, upload
from tests.site.support import database, filled_in, id_of, play

DAY = "2025-03-01"
PASTE = "/desk/clubs/north/paste"
ELO = {name: getattr(fb.Elo(), name) for name in fb.Elo.parameters()}
FILE = "date,winner,loser,length\n2025-02-01,Ann,Fay,5\n2025-02-02,Gus,Fay,5\n"


@pytest.fixture
def night(api):
    pairs = [("Ann", "Bob"), ("Cy", "Bob"), ("Ann", "Di"), ("Ed", "Di")]
    return [play(api, winner, loser, date=DAY) for winner, loser in pairs]


def correction(match, winner, loser):
    form = filled_in(id_of(winner), id_of(loser), date=DAY, reason="Wrong")
    return f"/desk/matches/{match}/correct", form


def shown_again(officer, page):
    before = database()
    reply = press(officer, page)
    assert reply.status_code == 409
    assert "Things have changed" in said(reply)
    assert database() == before
    return reply


def test_an_unrelated_report_holds_back_no_job(night, api, officer, admin):
    def jobs():
        yield PASTE, {"text": "Hal beat Ann\nHal beat Ivy", "date": DAY}
        yield upload(officer, FILE), {}
        yield upload(officer, "Player,Rating,Experience\nJo,1600,50\nAnn,1550,9\n", "table"), {}
        path, form = correction(night[0], "Bob", "Ann")
        yield path, form | {"date": "2025-02-20"}
        yield f"/desk/matches/{night[2]}/move", {"to": night[1]}
        yield f"/desk/matches/{night[3]}/void", {"reason": "Never played"}
        yield f"/desk/matches/{night[3]}/accept", {}
        yield f"/desk/players/{id_of('Ann')}/split", {"match": night[2], "name": "Other Ann"}
        yield f"/desk/players/{id_of('Cy')}/merge", {"b": id_of("Ed"), "keep": "this"}
        yield f"/desk/log/{last_change()}/undo", {}
        yield "/desk/site/games/backgammon/system?system=elo", ELO

    for number, (path, form) in enumerate(jobs()):
        page = preview(admin, path, **form)
        play(api, f"Walk-in {number}", "Bob", date=DAY)
        reported = last_change()
        assert confirm(admin, page) > reported, path


def test_a_stale_merge_does_not_merge_a_third_player(night, officer):
    page = preview(officer, f"/desk/players/{id_of('Ann')}/merge", b=id_of("Cy"), keep="this")
    merge(officer, "Ed", "Cy")
    assert "Merge Ed into Ann?" in said(shown_again(officer, page))


def test_a_stale_void_spares_a_corrected_match_until_it_is_confirmed_again(night, officer):
    page = preview(officer, f"/desk/matches/{night[0]}/void", reason="Wrong winner")
    path, form = correction(night[0], "Bob", "Ann")
    do(officer, path, **form)
    again = shown_again(officer, page)
    assert "Bob beat Ann" in said(again)
    confirm(officer, again)
    assert Revision.objects.of_match(night[0]).last().state == "void"


def test_a_stale_correction_shows_the_one_that_it_would_overwrite(night, officer):
    path, form = correction(night[0], "Bob", "Ann")
    page = preview(officer, path, seen=night[0], **form)
    do(officer, path, **correction(night[0], "Ann", "Ed")[1])
    again = shown_again(officer, page)
    assert "It says: Ann beat Ed" in said(again)
    confirm(officer, again)


def test_a_split_moves_no_more_matches_than_it_showed(night, api, officer):
    play(api, "Ann", "Ed", date="2025-03-02")
    page = preview(officer, f"/desk/players/{id_of('Ann')}/split", last_day=DAY, name="Anne")
    assert "2 matches" in said(page)
    play(api, "Ann", "Cy", date=DAY)
    assert "3 matches" in said(shown_again(officer, page))


@pytest.mark.parametrize("way", ["paste", "import"])
def test_a_newcomer_who_has_arrived_since_is_shown_again(way, night, api, officer):
    if way == "paste":
        page = preview(officer, PASTE, text="Ann beat Fay", date=DAY)
    else:
        page = preview(officer, upload(officer, FILE))
    play(api, "Fay", "Di", date="2025-03-09")
    confirm(officer, shown_again(officer, page))


def test_a_second_press_saves_nothing_more(night, officer):
    page = preview(officer, f"/desk/matches/{night[0]}/void", reason="Never played")
    confirm(officer, page)
    changes = Change.objects.count()
    confirm(officer, page)
    assert Change.objects.count() == changes
