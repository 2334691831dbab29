"""Every route, tried in every role."""

from copy import deepcopy

import pytest
from django.test import Client

from formbook.site.clubs.models import Site
from tests.site.calls import ANYONE
from tests.site.routes import CALLS, all_routes
from tests.site.support import database, rolled_back

# A private site must let people in, and these tell nothing of its clubs' play.
DOORS = (
    "join/",
    "language",
    "sign-",
    "invitation/",
    "healthz",
    "robots.txt",
    "api/v1/docs",
    "api/v1/openapi.json",
)
# Their links are signed, and are the only key that they take.
SIGNED = "mail/"


def is_refused(reply):
    return reply.status_code in (401, 403) or reply.get("Location", "").startswith("/sign-in?")


def outcomes(client, things, calls=CALLS):
    """Each call, its reply and whether it changed the database. Each finds the site as it was."""
    before, cookies = database(), client.cookies
    for call in calls:
        client.cookies = deepcopy(cookies)
        with rolled_back():
            reply = call.make(client, things)
            changed = database() != before
        yield call, reply, changed


def test_every_route_is_tried():
    # The API's root is always 404.
    assert {call.route for call in CALLS} == set(all_routes()) - {"api/v1/"}


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_a_role_may_do_what_is_its_due_and_no_more(role, things, admin, request):
    for call, reply, changed in outcomes(request.getfixturevalue(role), things):
        if role in call.allowed:
            assert reply.status_code < 400, call
            assert not is_refused(reply), call
        else:
            assert is_refused(reply), call
        if call.method == "GET" or role not in call.allowed:
            assert not changed, call
        elif call.route in ("me", "language") or "mine" in call.data:
            assert reply.cookies, call
        elif call.route != "sign-out":
            assert changed, call


def test_a_get_never_does_the_work_of_a_post(things, admin):
    before = database()
    for call in CALLS:
        admin.get(call.path(things), call.values(things))
    assert database() == before


def test_no_form_is_taken_without_its_csrf_token(things, admin, member):
    forged = Client(enforce_csrf_checks=True)
    forged.cookies.update({**admin.cookies, **member.cookies})
    posts = [call for call in CALLS if call.method == "POST" and not call.is_api]
    posts = [call for call in posts if not call.route.startswith(SIGNED)]
    for call, reply, changed in outcomes(forged, things, posts):
        assert (reply.status_code, changed) == (403, False), call


def test_a_private_site_shows_a_stranger_nothing(things, visitor):
    Site.objects.create(pk=1, private=True)
    inside = [call for call in CALLS if not call.route.startswith((*DOORS, SIGNED))]
    for call, reply, changed in outcomes(visitor, things, inside):
        assert is_refused(reply), call
        assert not changed, call
        assert "Ann" not in reply.text, call


@pytest.mark.parametrize("path", ["/sign-in", "/nowhere", "/join/wrong", "/api/v1/nowhere"])
def test_a_private_sites_doors_name_no_player(path, things, visitor):
    Site.objects.create(pk=1, private=True)
    reply = visitor.get(path)
    assert reply.status_code in (200, 404)
    assert "Ann" not in reply.text


@pytest.mark.parametrize("role", ["member", "outsider"])
@pytest.mark.parametrize("path", ["/", "/?format=csv", "/api/v1/ratings"])
def test_members_and_officers_read_a_private_site(role, path, things, request):
    Site.objects.create(pk=1, private=True)
    assert "Ann" in request.getfixturevalue(role).get(path).text


def test_a_token_reads_a_private_sites_api(things, api):
    Site.objects.create(pk=1, private=True)
    assert "Ann" in api.get("/api/v1/ratings").text
