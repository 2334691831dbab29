"""The lab and the explanation, as the server gives them."""

import json
import re
import shlex
from html import unescape

import pytest
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import formbook as fb
from formbook.analysis.stories import STORIES
from formbook.cli import run
from formbook.site.clubs.models import Game, Site
from formbook.site.lab import turns
from formbook.site.lab.views import TALES
from formbook.site.ledger.models import Counter
from formbook.systems import all_systems

pytestmark = pytest.mark.django_db


def text_of(response):
    assert response.status_code == 200
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


@pytest.mark.parametrize(
    "query",
    [
        "",
        "k=12&spread=70&seed=3&draws=0.2",
        "system=fibs&length=7&boost=2",
        "system=trueskill&sides=3&beta=6&untold=1",
        "system=glicko2&drift=5&players=9",
        *(tale.query for tale in TALES.values()),
    ],
)
def test_the_pages_command_gives_its_figures(client, capsys, query):
    page = client.get(f"/lab?{query}")
    command = unescape(re.search(r'id="command">(.*?)<', page.text)[1])
    assert run([*shlex.split(command)[1:], "--format", "json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    places = 2 if "trueskill" in query else 0
    assert f"ρ {figures['rho']:.2f} How sure: ± {figures['margin']:.{places}f}" in text_of(page)
    for row in figures["players"]:
        assert f"{row['player']} {row['rating']:.{places}f} {row['margin']:.{places}f}" in text_of(
            page
        )


def test_many_seasons_agree_with_the_library(client):
    expected = fb.simulate(fb.Elo(k=32), spread=50, rounds=30, seasons=200)
    text = text_of(client.get("/lab/seasons?spread=50&rounds=30"))
    assert "over 200 seasons ends at ρ 0.54" in text
    assert f"held the truth {expected.coverage:.1%}" in text
    assert "the best K is about" in text


@pytest.mark.parametrize("name", all_systems())
def test_any_system_stands_beside_another(client, name):
    text = text_of(
        client.get(f"/lab?system=weng-lin&vs={name}&sides=3&team_size=2&rounds=5&untold=1")
    )
    assert text.count("Order right") == 2
    assert all_systems()[name].title in text


def test_the_start_of_the_season_knows_nothing(client):
    text = text_of(client.get("/lab/season?at=0"))
    assert "ρ 0.00 How sure: ± 392" in text


def test_a_tight_pack_is_told_that_its_band_grew(client):
    assert "The ± has grown" in text_of(client.get("/lab?spread=30&k=64"))
    assert "The ± has grown" not in text_of(client.get("/lab"))


def test_a_change_of_system_drops_the_old_ones_scale(client):
    assert "--system trueskill --rounds 60 --spread 8 " in text_of(
        client.get("/lab?system=trueskill&was=elo&spread=200&k=9")
    )


@pytest.mark.parametrize("path", ["/lab", "/lab/season", "/lab/seasons"])
@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("k=nan", "k must"),
        ("k=1e99", "k must"),
        ("players=100000", "players must"),
        ("rounds=1e9", "rounds must"),
        ("spread=inf", "spread must"),
        ("system=x", "no system"),
        ("story=x", "no story"),
        ("seed=-1", "seed must"),
        ("players=3&sides=4", "need 4 players"),
        ("sides=3&draws=0.2", "two sides"),
        ("players=2.5", "whole number"),
    ],
)
def test_a_bad_value_is_named(client, path, query, cause):
    response = client.get(f"{path}?{query}")
    assert response.status_code == 400
    assert cause in response.text


_EDGES = st.sampled_from(["0", "1", "2", "3", "0.0001", "0.5", "999999", "-1", "nan", "", "\0"])
_QUERIES = st.fixed_dictionaries(
    {
        "players": st.integers(2, 9),
        "rounds": st.integers(1, 4),
        "story": st.sampled_from(["", *STORIES]),
    },
    optional={
        **dict.fromkeys(("system", "vs"), st.sampled_from(list(all_systems()))),
        **dict.fromkeys(
            ("k", "beta", "deviation", "vs-deviation", "untold", "sides", "at", "follow"), _EDGES
        ),
    },
)


@given(_QUERIES)
@settings(max_examples=150, suppress_health_check=list(HealthCheck))
def test_any_small_season_is_drawn_or_refused(query):
    response = Client().get("/lab/season", query)
    assert response.status_code in (200, 400)
    assert response.status_code == 400 or not re.search(r"\b(nan|inf)\b", response.text)


@pytest.mark.parametrize(
    "query",
    [
        "players=2&rounds=1",
        "players=3&rounds=2&story=two-clubs",
        "k=0&players=2&rounds=1&story=newcomer",
    ],
)
def test_the_smallest_seasons_have_their_bands(client, query):
    assert "over 200 seasons" in text_of(client.get(f"/lab/seasons?{query}"))


def test_a_busy_lab_refuses_more_seasons_and_still_draws_a_page(client):
    with turns.SLOW:
        assert client.get("/lab/seasons").status_code == 429
        assert client.get("/lab").status_code == 200
    with turns.QUICK, turns.QUICK, turns.QUICK:
        assert client.get("/lab/season").status_code == 429
        assert client.get("/healthz").status_code == 200


def test_the_explanation_has_the_published_figures(client):
    text = text_of(client.get("/explained"))
    assert "You expect 0.909 , and your opponent 0.091" in text
    # A favourite by 400 wins .613, .689, .737, .772 and .822 of matches to 1, 3, 5, 7 and 11.
    assert "400 39% 31% 26% 23% 18%" in text
    assert "two newcomers move by 22.4" in text
    assert "email" not in text


def test_the_calculator_works_the_published_example(client):
    assert "Rating after R′ = R + Δ 1541.53" in text_of(
        client.get("/explained/calculator?rating-b=1925&length=7")
    )


def test_the_explanation_uses_the_sites_own_parameters(client, north):
    Game.objects.update(parameters={"start": 1800, "boost": 1})
    text = text_of(client.get("/explained"))
    assert "Everyone starts at 1800" in text
    assert "K is 1 for everyone" in text
    Game(name="Chess").use(fb.Glicko(growth=20)).save()
    assert re.search(
        r"rules here: Glicko.*Growth .* 20 ", text_of(client.get("/explained?game=chess"))
    )


@pytest.mark.parametrize("name", all_systems())
def test_a_match_opens_the_calculator_on_its_own_numbers(member, game, name):
    game.use(all_systems()[name]()).save()
    for winner, loser in (("Ann", "Bob"), ("Ann", "Bob"), ("Bob", "Ann")):
        page = member.post(
            "/clubs/north/report", {"name0-0": winner, "name1-0": loser, "length": 7}, follow=True
        )
    calculator = member.get(
        unescape(re.search(r'href="(/explained\?[^"]*)#calculator"', page.text)[1])
    )
    after = r"Rating after R′ = R \+ Δ (\S+)"
    assert re.findall(after, text_of(calculator)) == re.findall(after, text_of(page)) != []


def test_tables_and_the_report_form_link_to_the_explanation(member):
    for path in ("/", "/clubs/north", "/clubs/north/report"):
        assert 'href="/explained' in member.get(path).text
    assert 'href="/report' in member.get("/explained").text


def test_the_clubs_history_is_replayed_and_nothing_changes(member):
    member.post("/clubs/north/report", {"name0-0": "Ann", "name1-0": "Bob", "length": 5})
    revision = Counter.objects.get().value
    assert "1 Ann 1510 · 1522 5" in text_of(member.get("/lab/replay?system=elo&k=20"))
    assert "1 Ann 1504 · 1522 5" in text_of(member.get("/lab/replay?boost=1"))
    assert Counter.objects.get().value == revision
    assert member.get("/api/v1/ratings").json()["players"][0]["rating"] == pytest.approx(1522.3607)


def test_a_private_site_keeps_its_history_from_the_lab(visitor):
    Site(pk=1, private=True).save()
    assert visitor.get("/lab/replay").status_code == 302
