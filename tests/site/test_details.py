"""A match keeps its score, context, home side and note, from every way in."""

from io import BytesIO

import polars as pl
import pytest

import formbook as fb
from formbook.site.backups.check import _table_faults
from formbook.site.backups.export import Export
from formbook.site.clubs.models import Game, Token
from formbook.site.digests import digest
from formbook.site.ledger.models import Change
from tests.site.officers.steps import do, said, undo
from tests.site.support import (
    Page,
    allow_every_shape,
    database,
    filled_in,
    get,
    id_of,
    patch,
    play,
    post,
    ratings,
    report,
    send,
)

SETS = [[21, 17], [18, 21], [21, 9]]


def details(api, match):
    found = get(api, f"matches/{match}")
    names = [side["players"][0]["name"] for side in found["sides"]]
    home = None if found["home"] is None else names[found["home"]]
    sets = found["score"] or []
    sets = sets if not sets or isinstance(sets[0], list) else [sets]
    points = {name: [each[side] for each in sets] for side, name in enumerate(names)}
    return points, home, found["context"], found["note"]


def use(system):
    Game.objects.get().use(system).save()


@pytest.mark.parametrize("score", [[7, 3], SETS, [3.5, 2.5], [0, -2]])
@pytest.mark.parametrize("rated", [True, False])
def test_the_api_gives_back_what_it_was_given(score, rated, api):
    given = {"score": score, "home": 0, "context": "Clay", "note": "The final"}
    match = play(api, "Ann", "Bob", rated=rated, **given)
    for found in (get(api, f"matches/{match}"), get(api, "matches")["matches"][0]):
        assert {name: found[name] for name in given} == given


@pytest.mark.parametrize("home", [1, "bob"])
def test_the_score_follows_its_sides(home, api):
    match = play(api, "Ann", "Bob", score=[7, 3], home=home)
    assert details(api, match)[:2] == ({"Ann": [7], "Bob": [3]}, "Bob")


def test_a_correction_keeps_what_it_leaves_out_and_null_clears(api):
    match = play(api, "Ann", "Bob", score=[7, 3], home=0, note="The final")
    patch(api, match, winner="Bob", loser="Ann", context="Clay")
    assert details(api, match) == ({"Ann": [3], "Bob": [7]}, "Ann", "Clay", "The final")
    patch(api, match, score=None, home=None, note=None)
    assert details(api, match) == ({"Ann": [], "Bob": []}, None, "Clay", None)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"score": [3, 7]}, "has the winner behind"),
        ({"score": [7, 3, 1]}, "one number for each side"),
        ({"score": [1e300, 3]}, "at most"),
        ({"score": [7, 3], "draw": True}, "not a draw"),
        ({"home": 2}, "one of the match's sides"),
        ({"home": "Cy"}, "not on one side"),
        ({"note": "a\0b"}, "one line"),
    ],
)
def test_details_that_cannot_be_right_are_refused(given, cause, api):
    allow_every_shape()
    before = database()
    reply = post(api, winner={"new": "Ann"}, loser={"new": "Bob"}, **given)
    assert (reply.status_code, database()) == (422, before)
    assert cause in reply.json()["detail"]


def test_a_key_from_before_there_were_details_still_holds(api):
    post(api, {"Idempotency-Key": "k"}, winner={"new": "Ann"}, loser={"new": "Bob"})
    body = (
        '{"winner":{"new":"Ann"},"loser":{"new":"Bob"},"draw":null,"sides":null,"places":null,'
        '"length":null,"date":null,"rated":null,"club":"north","game":null}'
    )
    stored = Change.objects.values_list("request_key", "request_body").get()
    assert stored == (digest(Token.objects.get().pk, "k"), digest("k", body))


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("5-3", [5, 3]),
        (" 5 – 3 ", [5, 3]),
        ("5:3", [5, 3]),
        ("5 3", [5, 3]),
        ("3½-2½", [3.5, 2.5]),
        ("21-17, 18-21, 21-9", SETS),
        ("7-6(4) 6-4", [[7, 6], [6, 4]]),
        ("", None),
    ],
)
def test_a_score_as_people_type_it(typed, score, member):
    assert get(member, f"matches/{report(member, 'Ann', 'Bob', score=typed)}")["score"] == score


@pytest.mark.parametrize("typed", ["5", "five-three", "3-5", "5-3-1"])
def test_a_score_that_is_unclear_is_asked_for_again(typed, member):
    reply = send(member, filled_in("Ann", "Bob", score=typed))
    assert (reply.status_code, Page(reply).value("score")) == (422, typed)


def test_a_game_says_what_the_form_asks(member):
    def asked():
        page = Page(member.get("/clubs/north/report"))
        return {name for name in ("score", "home") if page.inputs(name)}

    assert asked() == {"score"}
    Game.objects.update(has_scores=False, home_side="white")
    assert asked() == {"home"}
    match = report(member, "Ann", "Bob", home=1)
    assert "Bob had White." in said(member.get(f"/matches/{match}"))


def test_details_show_on_pages_as_text(api, visitor):
    match = play(api, "Ann", "Bob", score=SETS, home=1, context="<i>Clay", note="<b>Final")
    page = visitor.get(f"/matches/{match}")
    for words in ("21–17, 18–21, 21–9", "Bob played at home", "<i>Clay", "<b>Final"):
        assert words in said(page)
    assert "<b>Final" not in page.text
    assert "21–17, 18–21, 21–9" in said(visitor.get("/results"))
    assert "17–21, 21–18, 9–21" in said(visitor.get(f"/players/{id_of('Bob')}"))


def test_an_officer_adds_a_score_and_undoes_that(api, officer):
    match = play(api, "Ann", "Bob", home=1, note="The final")
    path = f"/desk/matches/{match}/correct"
    assert Page(officer.get(path)).value("note") == "The final"
    form = filled_in(id_of("Ann"), id_of("Bob"), score="5-4", note="The final", reason="Found it")
    change = do(officer, path, **form)
    assert details(api, match) == ({"Ann": [5], "Bob": [4]}, "Bob", None, "The final")
    undo(officer, change)
    assert get(api, f"matches/{match}")["score"] is None


def test_a_pasted_score_has_the_winner_first(api, officer):
    do(officer, "/desk/clubs/north/paste", text="Ann v Bob 3-7", date="2025-01-01")
    assert details(api, 1)[0] == {"Ann": [3], "Bob": [7]}


@pytest.mark.parametrize("system", [fb.Fibs(), fb.Elo()])
def test_fibs_and_elo_ignore_scores(system, api):
    use(system)
    match = play(api, "Ann", "Bob")
    before = ratings(api)
    patch(api, match, score=[5, 0], context="Clay")
    assert ratings(api) == before


PLAIN = "date,a,b,result\n2025-01-01,Ann,Bob,1\n2025-01-02,Cy,Ann,0\n2025-01-03,Bob,Cy,1\n"
SCORED = (
    "date,a,b,result,score_a,score_b,context\n"
    "2025-01-01,Ann,Bob,1,5,3,Clay\n2025-01-02,Cy,Ann,0,1,5,Grass\n2025-01-03,Bob,Cy,1,5,4,\n"
)


def test_importing_again_fills_in_details_and_adds_no_match(import_text, api, officer):
    import_text(PLAIN)
    patch(api, 3, winner="Cy", loser="Bob")
    assert "New details for 2 earlier matches" in import_text(SCORED).err
    last = Change.objects.latest("pk")
    assert [details(api, match)[::2] for match in (1, 2, 3)] == [
        ({"Ann": [5], "Bob": [3]}, "Clay"),
        ({"Ann": [5], "Cy": [1]}, "Grass"),
        ({"Bob": [], "Cy": []}, None),
    ]
    import_text(SCORED)
    assert (Change.objects.latest("pk"), get(api, "matches")["total"]) == (last, 3)
    undo(officer, last.pk)
    assert get(api, "matches/1")["score"] is None


def test_a_score_that_changes_in_the_file_is_put_to_an_officer(import_text, api, officer):
    import_text(SCORED)
    import_text(SCORED.replace("5,3", "5,2"))
    officer.post("/desk/matches/4/accept")
    assert (get(api, "matches/1")["score"], get(api, "matches")["total"]) == ([5, 2], 3)


def test_a_files_sets_and_notes_are_kept(import_text, api):
    import_text(
        "date,a,b,score,note\n2025-01-01,Ann,Bob,17-21 21-18 9-21,The final\n"
        "2025-01-02,Cy,Ann,21-3 21-4,\n"
    )
    assert (get(api, "matches/1")["score"], get(api, "matches/1")["note"]) == (SETS, "The final")
    assert details(api, 2)[0] == {"Cy": [21, 21], "Ann": [3, 4]}


def test_a_future_date_is_a_bad_row_like_any_other(import_text, api):
    text = PLAIN + "2999-01-01,Ann,Zed,1\n"
    assert "Line 5: its date is in the future" in import_text(text).err
    done = import_text(text, "--skip-bad")
    assert "line 5 (its date is in the future)" in done.err
    assert sorted(ratings(api)) == ["Ann", "Bob", "Cy"]
    assert "3 new players" in done.err


def test_form_on_the_site_equals_the_library_on_tennis(real_data, import_text, api):
    use(fb.Form())
    Game.objects.update(has_lengths=False)
    lines = (real_data / "sport" / "atp.csv").read_text().splitlines(keepends=True)[:3001]
    for count in (2000, 3001):
        assert import_text("".join(lines[:count])).code == 0
    matches = fb.read(BytesIO("".join(lines).encode()))
    day = matches.span[1]
    form = fb.Form(protect_winners=True)
    expected = fb.rate(matches, form, as_of=day).table.select("player", "rating")
    assert ratings(api, as_of=day) == pytest.approx(dict(expected.rows()), abs=1e-6)


def test_the_export_has_the_details_and_gives_the_same_table(api):
    use(fb.Form())
    play(api, "Ann", "Bob", score=SETS, context="Clay", note="=Walkover, nearly")
    play(api, "Bob", "Cy", score=[7, 3], home=1)
    play(api, "Cy", "Ann")
    ((_, content),) = Export.of(Game.objects.get()).files()
    rows = pl.read_csv(content).select("score_a", "score_b", "context", "sets", "note").rows()
    assert rows == [
        (60, 47, "Clay", "21-17 18-21 21-9", "'=Walkover, nearly"),
        (3, 7, None, None, None),
        (None,) * 5,
    ]
    assert list(_table_faults()) == []


@pytest.mark.parametrize("system", [fb.Fibs(), fb.Glicko2(), fb.Form()], ids=str)
@pytest.mark.parametrize("day", ["2025-06-10", "2025-06-15"])
def test_the_stakes_are_what_is_then_recorded(system, day, clock, api, member):
    use(system)
    for number, winner in enumerate(["Ann", "Bob", "Bob", "Bob"]):
        play(
            api,
            winner,
            "Cy",
            date=f"2025-06-{8 + 2 * number:02}",
            score=[5, number],
            context="Clay",
        )
    form = filled_in("Zed", id_of("Bob"), date=day, score="5-1", context="Clay")
    shown = member.get("/clubs/north/stakes", form).context["stakes"]["players"]
    sides = get(api, f"matches/{send(member, form).url.rpartition('/')[2]}")["sides"]
    recorded = [side["players"][0]["after"] - side["players"][0]["before"] for side in sides]
    assert [seat.change for seat in shown] == pytest.approx(recorded)


def test_each_phone_remembers_its_own_shape(north, member, member_of):
    allow_every_shape()
    report(member, "Ann", "Bob", shape="teams", **{"name0-1": "Cy", "name1-1": "Di"})
    pages = (Page(each.get("/clubs/north/report")) for each in (member, member_of(north)))
    assert [page.value("shape") for page in pages] == ["teams", "duel"]


def test_uneven_sides_are_asked_about(member):
    allow_every_shape()
    form = filled_in("Ann", "Bob", shape="teams", **{"name0-1": "Cy"})
    assert "That is 2 against 1" in said(send(member, form))
    assert send(member, form | {"uneven": "on"}).status_code == 302
