"""Reporting, correcting and voiding through the API."""

import pytest
from django.test import Client

import formbook as fb
from formbook.site.clubs.keys import issue_token
from formbook.site.clubs.models import Game
from tests.site.support import (
    allow_every_shape,
    database,
    get,
    id_of,
    patch,
    play,
    post,
    results,
    state_of,
)

DUEL = {"winner": "Ann", "loser": "Bob"}
KEY = {"Idempotency-Key": "table-3-round-1"}


@pytest.fixture
def first(clock, api):
    return play(api, "Ann", "Bob", length=3, date="2025-01-01")


def facts(match):
    return match["club"], match["date"], match["length"], match["rated"]


def test_a_report_gives_201_and_counts_at_once(first, api):
    reply = post(api, winner="bob", loser=id_of("Ann"), length=7, date="2025-01-31")
    assert reply.status_code == 201
    assert facts(get(api, f"matches/{reply.json()['id']}")) == ("north", "2025-01-31", 7, True)
    assert results(api) == [("Ann", "Bob"), ("Bob", "Ann")]


def test_the_date_is_today_and_the_length_is_the_clubs_usual(first, south, api):
    assert facts(post(api, club="south", **DUEL).json()) == ("south", "2025-06-15", 7, True)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"winner": "Anne"}, 'There is no player "Anne". Did you mean "Ann"?'),
        ({"winner": 999}, "There is no player 999"),
        ({"winner": "BOB"}, "Bob can't be in one match twice"),
        ({"winner": {"new": "Cy"}, "date": "2025-06-16"}, "in the future"),
        ({"date": 0}, "date: write it as 2026-01-31"),
        ({"length": 0}, "length: "),
        ({"length": True}, "length: "),
        ({"lenght": 7}, "lenght: "),
        ({"club": "norht"}, 'There is no club "norht"'),
        ({"club": ""}, "club: "),
        ({"loser": None}, "both winner and loser"),
        ({"sides": ["Ann", "Bob"]}, "not both"),
        ({"places": [1]}, "a place for each side"),
        ({"draw": True}, "no draws"),
        ({"winner": ["Ann", {"new": "Cy"}]}, "no teams"),
    ],
    ids=str,
)
def test_a_bad_report_gives_422_and_its_cause(fault, cause, first, api):
    before = database()
    reply = post(api, **DUEL | fault)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert database() == before


def test_namesakes_must_be_given_by_id(first, api):
    post(api, winner={"new": "Ann"}, loser="Bob")
    reply = post(api, **DUEL)
    assert reply.status_code == 422
    assert "Give an id" in reply.json()["detail"]


def test_with_several_games_a_report_names_one(first, api):
    Game(name="Chess").use(fb.Elo()).save()
    assert post(api, **DUEL).status_code == 422
    assert post(api, winner="Bob", loser="Ann", game="chess").json()["length"] == 1
    assert (results(api), results(api, game="chess")) == ([("Ann", "Bob")], [("Bob", "Ann")])


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Basic {token}", "{token}"])
def test_only_a_bearer_token_writes(header, first, client):
    sent = {"Authorization": header.format(token=issue_token())}
    assert post(client, sent, **DUEL).status_code == 401


def test_a_retry_with_the_same_key_is_the_same_match(api):
    body = {"winner": {"new": "Ann"}, "loser": {"new": "Bob"}}
    once, again = post(api, KEY, **body), post(api, KEY, **body)
    assert (again.status_code, again.json()) == (201, once.json())
    assert len(results(api)) == 1


def test_a_retry_does_not_revive_a_void_match(first, api):
    api.delete(f"/api/v1/matches/{post(api, KEY, **DUEL).json()['id']}")
    assert post(api, KEY, **DUEL).json()["state"] == "void"


def test_a_key_is_for_one_request_of_one_token(first, api):
    post(api, KEY, **DUEL)
    assert post(api, KEY, **DUEL, length=9).status_code == 422
    other = Client(headers={"Authorization": f"Bearer {issue_token()}"})
    assert post(other, KEY, **DUEL).status_code == 201
    assert len(results(api)) == 3


def test_a_refused_request_does_not_spend_its_key(first, api):
    assert post(api, KEY, **DUEL, date="2999-01-01").status_code == 422
    assert post(api, KEY, **DUEL).status_code == 201


def test_a_correction_changes_only_what_it_names(first, api):
    assert facts(patch(api, first, length=9).json()) == ("north", "2025-01-01", 9, True)
    assert facts(patch(api, first, loser={"new": "Cy"}).json()) == ("north", "2025-01-01", 9, True)
    assert results(api) == [("Ann", "Cy")]


def test_a_correction_that_changes_nothing_writes_nothing(first, api):
    before = database()
    assert patch(api, first, club="north", game="backgammon", **DUEL).status_code == 200
    assert database() == before


def test_a_draw_becomes_a_win_only_if_the_winner_is_named(first, api):
    allow_every_shape()
    assert [side["place"] for side in patch(api, first, draw=True).json()["sides"]] == [1, 1]
    assert patch(api, first, draw=False).status_code == 422
    assert [side["place"] for side in patch(api, first, **DUEL).json()["sides"]] == [1, 2]


@pytest.mark.parametrize(
    "fault", [{"club": "south"}, {"date": "2025-06-16"}, {"length": 0}], ids=str
)
def test_a_bad_correction_gives_422(fault, first, south, api):
    assert patch(api, first, **fault).status_code == 422


def test_a_match_is_voided_once_and_then_cannot_be_corrected(first, api, visitor):
    assert [api.delete(f"/api/v1/matches/{first}").status_code for _ in range(2)] == [200, 200]
    assert (results(api), state_of(api, first)) == ([], "void")
    assert visitor.get(f"/api/v1/matches/{first}").status_code == 404
    assert patch(api, first, length=9).status_code == 409


def test_a_match_that_does_not_exist_gives_404(api):
    assert patch(api, 1, length=9).status_code == api.delete("/api/v1/matches/1").status_code == 404
