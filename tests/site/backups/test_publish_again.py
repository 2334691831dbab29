"""Publishing over the last run gives the very files that publishing into a new folder does."""

from itertools import count
from pathlib import Path

import pytest

import formbook as fb
from formbook.site.clubs.models import Club, Game, Site
from formbook.site.events.models import Event
from formbook.site.publishing import publish, reuse, selection
from tests.site.backups.support import files_in
from tests.site.events.night import ADMIN, Night
from tests.site.officers.steps import last_change, merge, set_details, undo
from tests.site.support import id_of, patch, play

OUT = Path("public")


@pytest.fixture
def again(command, monkeypatch):
    """Publishes both ways, and returns the files that the run over the last one rendered."""
    rendered, real, folders = [], publish._rendered, count()
    monkeypatch.setattr(publish, "_rendered", lambda *a: rendered.append(a[0].file) or real(*a))

    def again(*options):
        anew = Path(f"anew-{next(folders)}")
        assert command("site", "publish", anew, *options).code == 0
        rendered.clear()
        assert command("site", "publish", OUT, *options).code == 0
        assert files_in(OUT) == files_in(anew)
        return set(rendered)

    # The explanation's charts take most of the time, and are never kept.
    monkeypatch.setattr(selection, "_PUBLIC_VIEWS", ("formbook.site.pages.",))
    return again


@pytest.fixture
def matches(api, clock):
    pairs = (("Ann", "Bob"), ("Cy", "Di"), ("Bob", "Ann"), ("Ed", "Ann"))
    return [play(api, *pair, date=f"2025-01-0{day}") for day, pair in enumerate(pairs, 1)]


def test_one_more_night_renders_only_its_own_matches_and_pairs(matches, api, again):
    again()
    new = play(api, "Cy", "Flo")
    cy, di, flo = map(id_of, ("Cy", "Di", "Flo"))
    pairs = ((cy, di), (di, cy), (cy, flo), (flo, cy))
    assert {name for name in again() if name.startswith(("matches/", "head-to-head/"))} == {
        f"matches/{new}/index.html",
        *(f"head-to-head/a-{a}.b-{b}.html" for a, b in pairs),
    }


def test_no_change_leaves_a_stale_page(matches, api, admin, member, clock, again):
    def system(new):
        Game.objects.get().use(new).save()

    again()
    for change in (
        lambda: patch(api, matches[0], winner="Bob", loser="Ann"),
        lambda: patch(api, matches[2], note="Ed kept the score", score=[5, 1]),
        lambda: play(api, "Ann", "Bob", date="2024-12-01", rated=False),
        lambda: member.post(f"/matches/{matches[1]}/dispute", {"reason": "I won"}),
        lambda: admin.post(f"/desk/players/{id_of('Di')}", {"name": "Diana"}),
        lambda: merge(admin, "Cy", "Bob"),
        lambda: admin.post(f"/desk/players/{id_of('Ed')}/erase", {"name": "Ed"}),
        lambda: api.delete(f"/api/v1/matches/{matches[0]}"),
        lambda: Club.objects.update(usual_length=11, language="de"),
        lambda: Site(pk=1, name="The league").save(),
        lambda: system(fb.Glicko2()),
        lambda: clock.advance(days=400),
    ):
        before = files_in(OUT)
        change()
        again()
        assert files_in(OUT) != before
    again("--latest", 2)
    again()


def test_no_event_or_undoing_leaves_a_stale_page(matches, api, admin, south, again):
    # Form learns from every match, even about those who are not in it.
    Game.objects.get().use(fb.Form()).save()
    again()
    cup = Night("knockout", ["Ann", "Bob", "Cy"])
    again()
    for change in (
        lambda: cup.tap(ADMIN, cup.pairing(*cup.ready[0]), cup.ready[0][0]),
        lambda: undo(admin, last_change()),
        lambda: set_details(admin, id_of("Ann"), name="Anna"),
        lambda: play(api, "Flo", "Gus", club="south", date="2024-12-01"),
        lambda: Club.objects.filter(slug="south").update(language="fr"),
        lambda: merge(admin, "Ed", "Gus"),
        lambda: undo(admin, last_change()),
        lambda: Event.objects.update(state=Event.State.CANCELLED),
    ):
        before = files_in(OUT)
        change()
        again()
        assert files_in(OUT) != before


def test_an_upgrade_or_a_spoilt_file_is_rendered_again(matches, again, monkeypatch):
    everything = again()
    first, second = (f"matches/{match}/index.html" for match in matches[:2])
    (OUT / first).write_text("Spoilt")
    (OUT / second).unlink()
    assert {first, second} <= again() < everything
    monkeypatch.setattr(reuse, "_program", lambda: ["another"])
    assert again() == everything
