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
from formbook.site.lab import concurrency
from formbook.site.lab.scenarios import SCENARIOS
from formbook.site.ledger.models import Counter
from formbook.systems import all_systems

pytestmark = pytest.mark.django_db


def text_of(response):
    assert response.status_code == 200
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def command_of(page):
    return unescape(re.search(r'id="command">(.*?)<', page.text)[1])


@pytest.mark.parametrize(
    "query",
    [
        "",
        "k=12&spread=70&seed=3&draws=0.2",
        "system=fibs&length=7&boost=2",
        "system=trueskill&sides=3&beta=6&untold=1",
        "system=form&untold=1&drift=2&system-drift=60",
        "system=glicko2&drift=5&players=9",
        *(scenario.query for scenario in SCENARIOS.values()),
    ],
)
def test_the_pages_command_gives_its_figures(client, capsys, query):
    page = client.get(f"/lab?{query}")
    assert run([*shlex.split(command_of(page))[1:], "--format", "json"]) == 0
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


def true_ranks(page):
    return sorted(re.findall(r"(Player \d+)</th>.*?<td>(\d+)</td></tr>", page.text))


@pytest.mark.parametrize("name", sorted(all_systems().keys() - {"elo"}))
def test_a_change_of_system_keeps_the_season(client, name):
    pack = f"/lab?{SCENARIOS['pack'].query}&drift=1"
    changed = client.get(f"{pack}&system={name}&was=elo", follow=True)
    assert true_ranks(changed) == true_ranks(client.get(pack)) != []
    assert "These players are nearly equal" in changed.text
    assert "K does better" not in changed.text
    # The old system's parameters go, and going back gives the first pool again.
    address = changed.redirect_chain[-1][0].replace(f"system={name}", f"system=elo&was={name}")
    back = command_of(client.get(address, follow=True))
    pool = re.search(r"--spread (\S+) .*--drift (\S+)$", back).groups()
    assert list(map(float, pool)) == pytest.approx([40, 1], rel=1e-4)


@pytest.mark.parametrize(("name", "spread"), [("glicko", 40), ("fibs", 200)])
def test_the_spread_is_converted_to_the_new_systems_points(client, name, spread):
    # Odds of ten to one take 400 points in Elo and Glicko, and 2,000 in a FIBS match to 1.
    page = client.get(f"/lab?system={name}&was=elo&spread=40", follow=True)
    assert f"--spread {spread}" in command_of(page)


def test_forms_drift_is_not_the_seasons(client):
    page = client.get("/lab?system=form&untold=1&drift=2&system-drift=60")
    assert re.search("--drift 2 .*--set drift=60", command_of(page))
    assert page.text.count('name="drift"') == 1


@pytest.mark.parametrize(
    ("story", "change", "words"),
    [
        ("pack", "spread=200", "nearly equal"),
        ("improver", "system=glicko", "A small K is steady"),
        ("newcomer", "vs=glicko", "triples K"),
        ("newcomer", "vs-boost=1", "triples K"),
    ],
)
def test_a_storys_words_go_when_they_are_no_longer_true(client, story, change, words):
    address = f"/lab/season?{SCENARIOS[story].query}"
    assert words in text_of(client.get(address))
    assert words not in text_of(client.get(f"{address}&{change}"))


@pytest.mark.parametrize(
    ("query", "played", "note"),
    [
        ("draws=0.2&sides=3", "sides=3", "Only two sides can draw"),
        ("players=3&sides=4&team_size=2", "players=8&sides=4&team_size=2", "needs 8 players"),
        ("players=4&follow=9", "players=4", "There is no player 9"),
    ],
)
def test_sliders_that_disagree_still_give_a_season_and_say_how(client, query, played, note):
    page = client.get(f"/lab?{query}")
    assert note in text_of(page)
    assert command_of(page) == command_of(client.get(f"/lab?{played}"))


@pytest.mark.parametrize("path", ["/lab", "/lab/season", "/lab/seasons"])
@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("k=nan", "K must"),
        ("k=1e99", "K must"),
        ("vs=elo&vs-k=-1", "The second system's K must"),
        ("players=100000", 'Players must be a whole number from 2 to 48, not "100000".'),
        ("rounds=1e9", "Matches each must"),
        ("spread=inf", "Spread of the pool must"),
        ("team_size=x", "Players a side must"),
        ("system=x", "no system"),
        ("story=x", "no story"),
        ("seed=-1", "The seed must"),
        ("players=2.5", "whole number"),
    ],
)
def test_a_bad_value_is_named(client, path, query, cause):
    response = client.get(f"{path}?{query}")
    assert response.status_code == 400
    assert cause in unescape(response.text)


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
        **dict.fromkeys(("spread", "drift"), st.sampled_from(["0.2", "80", "400", "2000", "1e4"])),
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
    with concurrency.MANY_SEASONS_SLOTS:
        assert client.get("/lab/seasons").status_code == 429
        assert client.get("/lab").status_code == 200
    slots = concurrency.REDRAW_SLOTS
    with slots, slots, slots:
        assert client.get("/lab/season").status_code == 429
        assert client.get("/healthz").status_code == 200


def test_the_explanation_has_the_published_figures(client):
    text = text_of(client.get("/explained"))
    assert "You expect 0.909 , and your opponent 0.091" in text
    # A favourite by 400 wins .613, .689, .737, .772 and .822 of matches to 1, 3, 5, 7 and 11.
    assert "400 39% 31% 26% 23% 18%" in text
    assert "two newcomers move by 22.4" in text
    assert "email" not in text


def test_the_explanation_uses_the_sites_own_parameters(client, north):
    Game.objects.update(parameters={"start": 1800, "boost": 1})
    text = text_of(client.get("/explained"))
    assert "Everyone starts at 1800" in text
    assert "K is 1 for everyone" in text
    Game(name="Chess").use(fb.Glicko(growth=20)).save()
    assert re.search(
        r"rules here: Glicko.*Growth .* 20 ", text_of(client.get("/explained?game=chess"))
    )


def test_the_explanation_has_a_tab_for_each_game(client, north):
    assert 'aria-label="Games"' not in client.get("/explained").text
    Game(name="Chess").use(fb.Glicko()).save()
    page = client.get("/explained?game=chess&rating-a=1900").text
    assert '<a href="?game=backgammon">' in page
    assert '<a href="?game=chess" aria-current="page">' in page


def test_tables_and_the_report_form_link_to_the_explanation(member):
    for path in ("/", "/clubs/north", "/clubs/north/report"):
        assert 'href="/explained' in member.get(path).text
    assert 'href="/report' in member.get("/explained").text


def test_the_clubs_history_is_replayed_and_nothing_changes(member):
    member.post("/clubs/north/report", {"name0-0": "Ann", "name1-0": "Bob", "length": 5})
    revision = Counter.objects.get().value
    assert "1 Ann 1510 · 1522 5" in text_of(member.get("/lab/replay?system=elo&k=20"))
    assert "1 Ann 1504 · 1522 5" in text_of(member.get("/lab/replay?boost=1"))
    changed = member.get("/lab/replay?system=elo&was=fibs&boost=1")
    assert changed.url == "/lab/replay?system=elo"
    assert Counter.objects.get().value == revision
    assert member.get("/api/v1/ratings").json()["players"][0]["rating"] == pytest.approx(1522.3607)


def test_a_private_site_keeps_its_history_from_the_lab(visitor):
    Site(pk=1, private=True).save()
    assert visitor.get("/lab/replay").status_code == 302


@pytest.mark.parametrize(("query", "has_elo"), [("", True), ("system=fibs", False)])
def test_the_chart_of_k_is_there_only_for_elo(query, has_elo, client):
    page = client.get(f"/lab?{query}").content.decode()
    assert ('id="tradeoff"' in page, "Choose Elo" in page) == (has_elo, not has_elo)
