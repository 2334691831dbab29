"""A remembered fragment is the text that would be rendered afresh."""

import pytest
from django.template import Context, engines
from django.test import Client

import formbook as fb
from formbook.site.clubs.models import Club, Game, Site
from formbook.site.web.templatetags import fragments
from tests.site.events.night import Night
from tests.site.routes import CALLS
from tests.site.support import play

READS = [call for call in CALLS if call.method == "GET" and not call.is_api]


@pytest.fixture
def checked(monkeypatch):
    """Every fragment is rendered both ways. This lists their templates."""
    real, seen = fragments._Remembered.render, []

    def render(node, context):
        text = real(node, context)
        assert text == node.nodelist.render(context)
        seen.append(node.origin.template_name)
        return text

    monkeypatch.setattr(fragments._Remembered, "render", render)
    return seen


def test_no_reader_or_route_gets_anothers_fragment(things, admin, member, checked):
    german = Client(headers={"Accept-Language": "de"})
    for call in READS:
        for client in (admin,) if call.route.startswith("desk") else (admin, member, german):
            call.make(client, things)
    assert {"base.html", "pages/table.html", "pages/match.html"} <= set(checked)


def test_no_change_leaves_a_stale_fragment(things, api, admin, visitor, checked):
    player = f"/players/{things['player']}?club=north"
    paths = ("/", "/clubs/north?sort=name", f"/matches/{things['first']}", player)
    for change in (
        lambda: None,
        lambda: Club.objects.filter(slug="north").update(name="Northern", accent="#aa0000"),
        lambda: Site(pk=1, name="The league").save(),
        lambda: Night("knockout", ["Ann", "Bob"]),
        lambda: Game.objects.update(has_draws=True, has_lengths=False),
        lambda: Game(name="Chess").use(fb.Elo()).save(),
        lambda: Club.objects.update(usual_game=Game.objects.latest("pk")),
        lambda: play(api, "Di", "Ann", game="chess"),
        lambda: Site.objects.update(private=True),
    ):
        change()
        for path in paths:
            assert admin.get(path).status_code == 200
            assert visitor.get(path, follow=True).status_code == 200
    assert checked


def test_memory_is_bounded():
    source = "{% remember text %}{{ text }}{% endremember %}"
    template = engines["django"].engine.from_string(source)
    (node,) = template.nodelist
    for text in (*map(str, range(fragments.MOST_TEXTS + 5)), "x" * fragments.LONGEST_TEXT):
        assert template.render(Context({"text": text})) == text
    assert list(node._texts.values()) == [str(fragments.MOST_TEXTS + each) for each in range(5)]
