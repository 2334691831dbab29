"""An event's card and embed, and the calendar. The clock stands at 15 June 2025."""

from datetime import date, time

import pytest

from formbook.site.clubs.models import Club
from formbook.site.events.models import Event
from tests.site.events.night import Night
from tests.site.support import Page

pytestmark = pytest.mark.usefixtures("clock")


def test_a_card_has_the_pairings_and_then_the_standings(north, words_on):
    cup = Night("knockout", 4)
    path = f"/events/{cup.id}/card.png"
    assert words_on(path).endswith("2025 · Semi-finals Board 1: Ann v Di Board 2: Bob v Cy")
    cup.play_out()
    assert "Ann is the champion. 1 Ann 2–0 2 Bob 1–1 3 " in words_on(path)


def test_a_planned_events_card_says_when_it_is(north, words_on, visitor):
    fields = {"start_time": time(19, 30), "last_day": date(2025, 6, 16)}
    cup = Night("swiss", 4, drawn=False, fields=fields, rounds=2)
    assert words_on(f"/events/{cup.id}/card.png").endswith(
        "Cup 1 Swiss · 15 June 2025, 19:30 – 16 June 2025 15 June Sunday 19:30"
    )
    assert visitor.get(f"/events/{cup.id + 1}/card.png").status_code == 404


def test_boards_that_do_not_fit_are_counted(north, words_on, visitor):
    cup = Night("swiss", 12, rounds=2)
    words = words_on(f"/events/{cup.id}/card.png")
    assert (words.count("Board"), words.endswith("… and 2 more")) == (4, True)
    assert "… and 5 more" in visitor.get(f"/events/{cup.id}/embed?rows=1").text


def test_an_embed_has_the_standings_and_the_pairings(north, visitor):
    league = Night("round-robin", 4)
    league.win("Di", "Ann")
    text = Page(visitor.get(f"/events/{league.id}/embed")).text
    assert "1Di1" in text
    assert "Bob" in text.partition("Now playing")[2]


def test_an_events_page_offers_them(north, visitor):
    cup = Night("knockout", 4)
    page = visitor.get(f"/events/{cup.id}").text
    for address in (f"/events/{cup.id}/card.png", f"/events/{cup.id}/embed", "/events.ics"):
        assert address in page


def test_the_calendar_follows_rfc_5545(north, south, game, visitor):
    Club.objects.update(time_zone="Europe/Berlin")

    def add(name, day, club=north, **more):
        return Event.objects.create(
            club=club, game=game, name=name, date=day, format="swiss", **more
        ).pk

    night = add("Blitz; fast, 速い" + "い" * 40, date(2025, 7, 1), start_time=time(19, 30))
    add("League", date(2024, 1, 1), last_day=date(2025, 1, 30), state="cancelled")
    add("Long ago", date(2024, 1, 1))
    add("Elsewhere", date(2025, 7, 1), south)
    reply = visitor.get("/clubs/north/events.ics")
    assert reply["Content-Type"].startswith("text/calendar")
    assert max(map(len, reply.content.split(b"\r\n"))) <= 75
    _, first, second = (
        set(part.split("\r\n")) for part in reply.text.replace("\r\n ", "").split("BEGIN:VEVENT")
    )
    assert first >= {
        f"UID:event-{night}@testserver",
        "DTSTAMP:20250615T000000Z",
        "DTSTART:20250701T173000Z",
        "SUMMARY:Blitz\\; fast\\, 速い" + "い" * 40,
    }
    # A leap year, and 30 days.
    assert second >= {"DTSTART;VALUE=DATE:20240101", "DURATION:P396D", "STATUS:CANCELLED"}
    assert visitor.get("/events.ics").text.count("BEGIN:VEVENT") == 3
