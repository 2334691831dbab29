"""The calculator, alone and opened from a match."""

import re
from html import unescape
from urllib.parse import urlencode

import pytest

import formbook as fb
from formbook.engine.history import match_inputs
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
from formbook.site.clubs.models import Site
from formbook.site.lab.calculator import Calculation
from formbook.systems import all_systems
from tests.site.support import allow_every_shape, named, post

pytestmark = pytest.mark.django_db

SYSTEMS = [*(kind() for kind in all_systems().values()), fb.Glicko2(period=30)]
# The day of the month, the sides and their places.
MATCHES = [
    (1, [["Ann"], ["Bob"]], [1, 2]),
    (1, [["Cy"], ["Ann"]], [1, 2]),
    (2, [["Ann", "Di"], ["Bob", "Cy"]], [2, 1]),
    (9, [["Bob"], ["Cy"], ["Ann"], ["Di"]], [2, 1, 2, 4]),
    (9, [["Ann", "Bob"], ["Cy"], ["Di", "Eve"]], [3, 1, 2]),
    (20, [["Di"], ["Ann"]], [1, 1]),
    (21, [["Cy"], ["Di"]], [1, 2], {"score": [7, 2], "home": 1, "context": "Clay"}),
    (22, [["Di"], ["Cy"]], [1, 2], {"score": [7, 6], "context": "Clay"}),
]


def record(api, day, sides, places, details=None):
    sides = [[named(name) for name in side] for side in sides]
    reply = post(
        api, date=f"2025-03-{day:02}", sides=sides, places=places, length=7, **details or {}
    )
    assert reply.status_code == 201, reply.text
    return reply.json()["id"]


def workings(page):
    assert page.status_code == 200, page.text
    return re.findall(r'<table class="working">.*?</table>', page.text, re.DOTALL)


def ratings_after(page):
    found = (re.findall(r"<td>([^<]*)</td>", table)[-1] for table in workings(page))
    return [float(text) for text in found]


def form_values(page):
    """What a browser without scripts sends when nothing has been changed."""
    form = page.text.partition('action="#calculator"')[2].partition("</form>")[0]
    return dict(re.findall(r'<input type="\w+" name="([^"]+)" value="([^"]*)"', form))


def test_the_published_example(client):
    page = client.get("/explained/calculator?rating-b=1925&length=7")
    assert ratings_after(page)[0] == 1541.53


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.label())
def test_a_match_opens_on_its_own_figures(client, api, game, system):
    game.use(system).save()
    allow_every_shape()
    for number in [record(api, *match) for match in MATCHES]:
        page = client.get(f"/matches/{number}")
        link = unescape(re.search(r'href="(/explained\?[^"]*)#calculator"', page.text)[1])
        calculator = client.get(link)
        assert workings(calculator) == workings(page) != []
        sent = client.get(f"/explained/calculator?{urlencode(form_values(calculator))}")
        assert workings(sent) == workings(page)


@pytest.mark.parametrize("system", SYSTEMS[:-1], ids=lambda system: system.label())
def test_changed_figures_give_what_the_library_gives(client, api, game, system):
    game.use(system).save()
    allow_every_shape()
    number = record(api, 1, [["Ann", "Bob"], ["Cy"], ["Di"]], [1, 2, 3])
    new, strong = system.rating(), system.rating(system.start * 1.1)
    page = client.get(
        "/explained", {"match": number, "rating-c": strong.rating, "place-a": 3, "length": 3}
    )
    team, *others = system.update([[new, new], strong, new], [3, 2, 3], length=3, neutral=True)
    expected = [player.rating for player in (*team, *others)]
    assert ratings_after(page) == pytest.approx(expected, rel=1e-4)


def test_a_score_and_a_ground_stay_until_the_result_is_changed():
    row = {"home": "Ann", "away": "Bob", "score_a": 5, "score_b": 0, "context": "clay"}
    system, matches = fb.Form(advantage=40), fb.read([row])
    inputs = match_inputs(
        matches, replay(Roster.opening(system, {}, exact=False), matches, history=True), 0
    )
    new, strong = system.rating(), system.rating(1600)

    def change(**query):
        return Calculation.of(system, inputs, None, query).workings[0][1].change

    def expected(*duel, **score):
        return pytest.approx(system.duel(*duel, context="clay", **score)[0].rating - duel[0].rating)

    assert change() == expected(new, new, 1, points=(5, 0))
    assert change(**{"rating-b": "1600"}) == expected(new, strong, 1, points=(5, 0))
    assert change(result="0") == expected(new, new, 0)


@pytest.mark.parametrize(
    ("query", "status", "message"),
    [
        ("experience-a=-1", 400, "First player's experience must be a whole number from 0 to"),
        ("match=1&rating-b=x", 400, "Bob's rating must be a number"),
        ("length=0", 400, "Match length must be"),
        ("match=x", 400, "The match's number must be"),
        ("match=99", 404, "Match 99 moves no rating"),
    ],
)
def test_an_error_uses_the_pages_words(client, api, query, status, message):
    query = query.replace("match=1&", f"match={record(api, *MATCHES[0])}&")
    page = client.get(f"/explained/calculator?{query}", headers={"X-Parts": "1"})
    assert page.status_code == status
    assert message in page.text


def test_a_private_site_keeps_its_matches_from_the_calculator(visitor, api):
    number = record(api, *MATCHES[0])
    Site(pk=1, private=True).save()
    for path in ("/explained", "/explained/calculator"):
        assert visitor.get(path, {"match": number}).status_code == 302
