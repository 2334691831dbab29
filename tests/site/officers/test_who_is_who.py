"""No name is joined to a stranger, or made a near twin, without someone's say."""

import pytest

from formbook.site.clubs.models import Alias, Player
from tests.site.officers.steps import (
    confirm,
    do,
    listed,
    preview,
    refusal,
    said,
    undo,
    upload,
    who_is_who,
)
from tests.site.support import (
    Page,
    database,
    filled_in,
    get,
    id_of,
    play,
    post,
    ratings,
    results,
    send,
)

DAY = "2025-03-01"


class Batch:
    """Matches, each a winner and a loser, on their way in by paste or by file."""

    def __init__(self, client, way, matches):
        self.client, self.path, self.form = client, "/desk/clubs/north/paste", {}
        if way == "paste":
            self.form = {"text": "\n".join(map(" beat ".join, matches)), "date": DAY}
        else:
            rows = "".join(f"{DAY},{winner},{loser}\n" for winner, loser in matches)
            self.path = upload(client, "Date,Winner,Loser\n" + rows)

    def asked(self, **form):
        """The page that asks, on which nothing is saved even if the preview is skipped."""
        before = database()
        page = self.client.post(self.path, self.form | form)
        assert page.status_code == 422
        assert database() == before
        return page

    def answer(self, answers):
        return do(self.client, self.path, **self.form, **who_is_who(self.asked(), answers))


@pytest.fixture(params=["paste", "file"])
def batch(request, officer):
    return lambda *matches: Batch(officer, request.param, matches)


def names():
    return sorted(Player.objects.values_list("name", flat=True))


@pytest.mark.parametrize(("answer", "players"), [("Cy Orr (South", 1), ("A new player", 2)])
def test_another_clubs_player_is_asked_about(api, south, batch, answer, players):
    play(api, "Cy Orr", "Di", club="south", date="2025-01-01")
    night = batch(("Cy Orr", "Ann"), ("Bob", "cy orr"))
    assert "Someone of this name plays at another club" in said(night.asked())
    night.answer({"Cy Orr": answer})
    assert names().count("Cy Orr") == players
    assert (
        get(api, f"players/{Player.objects.filter(name='Cy Orr').last().pk}/matches")["total"]
        == 4 - players
    )


def test_two_newcomers_may_be_one(api, batch):
    night = batch(("Priya", "Ann"), ("Bob", "Priya Shah"), ("P Shah", "Cy"))
    assert night.asked().context["names"].unanswered == ["P Shah", "Priya"]
    night.answer({"Priya": "The same person as Priya Shah", "P Shah": "A new player"})
    assert results(api) == [("Priya Shah", "Ann"), ("Bob", "Priya Shah"), ("P Shah", "Cy")]
    assert len(names()) == 5


def test_two_spellings_follow_one_answer(api, south, batch):
    play(api, "Priya Shah", "Di", club="south", date="2025-01-01")
    night = batch(("Priya", "Ann"), ("Bob", "Priya Shah"))
    night.answer({"Priya": "The same person", "Priya Shah": "Priya Shah (South"})
    assert names() == ["Ann", "Bob", "Di", "Priya Shah"]


def test_a_slip_in_a_members_name_is_asked_about(api, batch):
    play(api, "Zoë Müller", "Bob", date="2025-01-01")
    night = batch(("Bob", "Zoe Mueller"))
    assert "Is this Zoë Müller?" in said(night.asked())
    night.answer({"Zoe Mueller": "Zoë Müller"})
    assert results(api)[1:] == [("Bob", "Zoë Müller")]


@pytest.mark.parametrize(
    ("known", "typed"),
    [
        ("Tom", "Tommy"),
        ("Tom", "Tommy Lee"),
        ("Tom Hart", "Tom Hartington"),
        ("Tom Hart", "Tommy"),
        ("Tom Hart", "Tom Boxing Day"),
    ],
)
def test_a_players_name_and_more_is_asked_about(api, batch, known, typed):
    play(api, known, "Ann", date="2025-01-01")
    night = batch((typed, "Ann"))
    assert f"Is this {known}?" in said(night.asked())
    night.answer({typed: known})
    assert results(api) == [(known, "Ann")] * 2


@pytest.mark.parametrize("new", ["Tom Baker", "Joanna"])
def test_a_shared_first_name_or_a_few_shared_letters_are_no_doubt(api, officer, batch, new):
    play(api, "Tom Hart", "Ann", date="2025-01-01")
    night = batch((new, "Bob"))
    do(officer, night.path, **night.form)
    assert new in names()


def test_two_who_meet_are_two_people(api, officer, batch):
    night = batch(("Anna", "Anne"))
    do(officer, night.path, **night.form)
    assert names() == ["Anna", "Anne"]


def test_the_open_names_can_be_answered_at_once(api, officer, south, batch):
    play(api, "Ann", "Bob", club="south", date="2025-01-01")
    play(api, "Cy", "Di Fox", club="south", date="2025-01-01")
    night = batch(("Ann", "Bob"), ("Cy", "Di Foxe"))
    form = who_is_who(night.asked(), {"Bob": "A new player"}) | {"names-rest": "join"}
    do(officer, night.path, **night.form, **form)
    assert names() == ["Ann", "Bob", "Bob", "Cy", "Di Fox", "Di Foxe"]


def test_an_answer_lapses_if_the_name_is_taken_meanwhile(api, south, batch):
    play(api, "Ann Lee", "Bob", date="2025-01-01")
    night = batch(("Ann Le", "Bob"))
    form = who_is_who(night.asked(), {"Ann Le": "A new player"})
    play(api, "Ann Le", "Di", club="south")
    assert "plays at another club" in said(night.asked(**form))


@pytest.mark.parametrize("answer", ["999", "as:Nobody", "as:Ann Le", "namesake", "٣"])
def test_an_answer_that_was_not_offered_is_no_answer(api, batch, answer):
    play(api, "Ann Lee", "Bob", date="2025-01-01")
    night = batch(("Ann Le", "Bob"))
    night.asked(**who_is_who(night.asked(), {}) | {"names-0-player": answer})


def test_a_files_answers_are_remembered(api, officer):
    play(api, "Ann Lee", "Bob", date="2025-01-01")
    matches = [("Ann", "Bob"), ("Priya", "Bob"), ("Bob", "Priya Shah"), ("Nickname", "Priya")]
    answers = {"Ann": "Ann Lee", "Priya": "The same person", "Nickname": "Bob"}
    change = Batch(officer, "file", matches).answer(answers)
    assert set(ratings(api)) == {"Ann Lee", "Bob", "Priya Shah"}
    assert "0 matches to add" in said(preview(officer, Batch(officer, "file", matches).path))
    undo(officer, change)
    assert not Alias.objects.exists()


def test_a_files_namesakes_must_be_told_apart(api, officer):
    for _ in range(2):
        post(api, winner={"new": "Cy"}, loser={"new": "Di"}, date="2025-01-01")
    file, second = (
        Batch(officer, "file", [("Cy", "Ann")]),
        Player.objects.filter(name="Cy").last().pk,
    )
    assert "Several players have this name" in said(file.asked())
    form = who_is_who(file.asked(), {}) | {"names-0-player": second}
    confirm(officer, preview(officer, file.path, **form))
    assert get(api, f"players/{second}/matches")["total"] == 2


def test_the_command_joins_by_name_and_points_out_near_twins(api, south, import_text):
    play(api, "Cy", "Zoë Müller", club="south", date="2025-01-01")
    done = import_text("Winner,Loser\nCy,Zoe Muller\nPriya,Cy\nCy,Priya Shah\n")
    assert "at other clubs: Cy." in done.err
    assert '"Priya" and "Priya Shah"' in done.err
    assert '"Zoe Muller" and "Zoë Müller"' in done.err
    assert len(names()) == 5


@pytest.mark.parametrize("name", ["Zoë Müller", "zoe muller"])
def test_a_name_in_use_is_taken_only_once_confirmed(api, officer, name):
    play(api, "Zoë Müller", "Bob")
    bob = id_of("Bob")
    path = f"/desk/players/{bob}"
    assert "already a player called Zoë Müller" in refusal(officer, path, name=name)
    assert Page(officer.post(path, {"name": name})).inputs("is_namesake")[0]["type"] == "checkbox"
    assert officer.post(path, {"name": name, "is_namesake": "on"}).status_code == 302
    assert Player.objects.get(pk=bob).name == name
    assert officer.post(path, {"name": name, "aliases": "Bobby"}).status_code == 302


def test_every_search_is_blind_to_accents_and_punctuation(api, officer, member):
    sought = {
        "Zoe": "Zoë Müller",
        "lukasz": "Łukasz Nowak",
        "soren": "Søren Ås",
        "anne marie": "Anne-Marie Roy",
        "osullivan": "Seán O’Sullivan",
    }
    for name in sought.values():
        play(api, name, "Bob")
    for typed, name in sought.items():
        assert [player for _, player in listed(member, q=typed)] == [name]
        assert list(ratings(api, q=typed)) == [name]
        assert name in said(officer.get("/desk/clubs/north/players", {"q": typed}))
        assert name in said(member.get("/head-to-head", {"a": id_of("Bob"), "nameb": typed}))
        assert f'Did you mean "{name}"?' in str(post(api, winner=typed, loser="Bob").json())
        page = Page(send(member, filled_in(typed, id_of("Bob"))))
        assert page.inputs("who0-0")[0]["value"] == f"{id_of(name)}|{typed}"
        assert page.value("who0-0") is None
