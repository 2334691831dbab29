"""After each kind of write, every route's kept answer is the one that it would give afresh."""

import re
from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client

from formbook.site.caching import middleware
from formbook.site.caching.store import Store
from formbook.site.clubs.models import Site
from tests.site.routes import CALLS

READS = [call for call in CALLS if call.method == "GET"]
WRITES = [call for call in CALLS if call.method != "GET"]
# Between them, these show something of each write that a visitor can see.
WATCHED = ("", "players/<id:player>", "api/v1/matches", "api/v1/clubs")


def answer(call, client, things):
    """All that a browser gets, but for what is random in a form."""
    cookies = deepcopy(client.cookies)
    reply = call.make(client, things)
    client.cookies = cookies
    content = reply.getvalue()
    if reply.cookies:
        content = re.sub(rb'value="[\w-]{24,}"', b"", content)
    varying = ("ETag", "Expires") if reply.cookies else ("Expires",)
    headers = {name: value for name, value in reply.items() if name not in varying}
    return reply.status_code, headers, sorted(reply.cookies), content


def fresh(call, client, things):
    with transaction.atomic():
        return answer(call, client, things)


@pytest.mark.parametrize("private", [False, True])
def test_nobody_is_given_anothers_answer(private, things, request, south, member_of, monkeypatch):
    Site.objects.update_or_create(pk=1, defaults={"private": private})
    people = {role: request.getfixturevalue(role) for role in ("api", "member", "visitor")}
    people["a member elsewhere"] = member_of(south)
    people["a German phone"] = Client(headers={"Accept-Language": "de"})
    people["another host"] = Client(headers={"Host": "127.0.0.1"})
    people["a member in French"] = french = member_of(south)
    french.post("/language", {"language": "fr"})
    people["Ann"] = Client()
    people["Ann"].post("/me", {"player": things["player"]})
    for call in READS:
        if call.route.startswith("desk"):
            continue
        expected = {who: fresh(call, client, things) for who, client in people.items()}
        # Whoever comes first leaves an answer that the others might wrongly get.
        for order in (list(people), list(people)[::-1]):
            monkeypatch.setattr(middleware, "store", Store())
            for who in (*order, order[0]):
                assert answer(call, people[who], things) == expected[who], (call, who)


def test_no_write_leaves_a_stale_answer(things, admin, request, store):
    watched = [call for call in READS if call.route in WATCHED and "format" not in call.data]
    visitor, changed = Client(), 0
    before = [answer(call, visitor, things) for call in watched]
    assert store.size
    # Erasing and signing out would leave the other writes less to do.
    last = ("erase", "sign-out", "password")
    for write in sorted(WRITES, key=lambda call: call.route.endswith(last)):
        role = next(each for each in ("member", "admin", "api") if each in write.allowed)
        write.make(request.getfixturevalue(role), things)
        after = [answer(call, visitor, things) for call in watched]
        assert after == [fresh(call, visitor, things) for call in watched], write
        before, changed = after, changed + (after != before)
    assert changed >= 10
