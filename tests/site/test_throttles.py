"""Limits on reports and on wrong passwords."""

import pytest
from django.test import Client

from formbook.site.clubs.roles import Role
from formbook.site.intake import throttle
from tests.site.routes import PASSWORD
from tests.site.support import filled_in, play, results, send


@pytest.fixture(autouse=True)
def _low_limits(monkeypatch):
    monkeypatch.setattr(throttle, "LIMITS", dict.fromkeys((Role.VISITOR, Role.MEMBER), (2, 3)))


def statuses(client, count, club="north"):
    forms = (filled_in("Ann", "Bob", echo="another") for _ in range(count))
    return [send(client, form, club).status_code for form in forms]


@pytest.mark.parametrize("role", ["visitor", "member"])
def test_a_device_is_held_to_its_limit_for_an_hour(role, clock, request):
    client = request.getfixturevalue(role)
    assert statuses(client, 3) == [302, 302, 429]
    clock.advance(minutes=59)
    assert statuses(client, 1) == [429]
    clock.advance(minutes=2)
    assert statuses(client, 1) == [302]


def test_new_devices_meet_the_clubs_limit(north, member_of):
    assert [statuses(member_of(north), 1)[0] for _ in range(4)] == [302, 302, 302, 429]


def test_a_flood_of_visitors_stops_neither_members_nor_other_clubs(south, visitor, client, member):
    assert statuses(visitor, 2) + statuses(client, 2) == [302, 302, 302, 429]
    assert statuses(visitor, 1, "south") == statuses(member, 1) == [302]


def test_disputes_count_towards_the_limit(api, member):
    matches = [play(api, "Ann", "Bob") for _ in range(3)]
    replies = [member.post(f"/matches/{match}/dispute", {"reason": "No"}) for match in matches]
    assert [reply.status_code for reply in replies] == [302, 302, 429]


def test_officers_and_tokens_are_not_throttled(api, officer):
    for _ in range(4):
        play(api, "Ann", "Bob")
    statuses(officer, 4)
    assert len(results(api)) == 8


def sign_in(password, address="192.0.2.1", username="north-officer"):
    form = {"username": username, "password": password}
    return Client(REMOTE_ADDR=address).post("/sign-in", form).status_code


def test_ten_wrong_passwords_lock_one_account_at_one_address(clock, officer, outsider):
    assert [sign_in("wrong") for _ in range(10)] == [200] * 9 + [429]
    assert sign_in(PASSWORD) == sign_in(PASSWORD, username=" North-Officer") == 429
    assert sign_in(PASSWORD, address="192.0.2.2") == 302
    assert sign_in(PASSWORD, username="south-officer") == 302
    clock.advance(minutes=16)
    assert sign_in(PASSWORD) == 302


def test_one_ipv6_network_gets_ten_tries(officer):
    assert [sign_in("wrong", f"2001:db8::{host}") for host in range(1, 11)][-2:] == [200, 429]
    assert sign_in(PASSWORD, "2001:db8:0:1::1") == 302
