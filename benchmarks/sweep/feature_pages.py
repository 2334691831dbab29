"""The site's events, sharing and chat, and the desk's questions and old tables."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import forget_peak, peak_megabytes, seconds
from benchmarks.sweep.features import Inputs
from benchmarks.sweep.files import Timing
from benchmarks.sweep.pages import Admin, imported

_PAGES = """
/card.png /embed /results.atom /events.ics /players/{a}/card.png /clubs/{club}/card.png
/clubs/{club}/nights/{day}/card.png /clubs/{club}/seasons/1 /me /events /api/v1/events
/desk/clubs/{club}/events /desk/clubs/{club}/chat
"""
_EVENT_PAGES = """
/events/{event} /events/{event}/screen /events/{event}/play /events/{event}/pulse
/events/{event}/card.png /events/{event}/embed /api/v1/events/{event} /desk/events/{event}
"""


def time_feature_pages(file: Path) -> Iterator[Timing]:
    given = Inputs(file)
    with imported(file):
        from formbook.site.chat.models import Group

        admin = Admin()
        yield from _time_uploads(admin, given)
        # Its posts are queued and written. Nothing here sends them.
        Group.objects.create(club_id=1, service="discord")
        for kind, settings in (("swiss", {}), ("double-knockout", {}), ("open", {"rounds": 4})):
            for name, *cost in _time_event(admin, kind, settings, max(given.size // 4000, 8)):
                yield f"{name}, {kind}", *cost
        yield from admin.time_pages(_PAGES)
        yield from _time_posts()


def _time_uploads(admin: Admin, given: Inputs) -> Iterator[Timing]:
    from django.conf import settings

    from formbook.site.standings.reproducing import MOST_DUELS

    uploads = [("A question about an upload", given.puzzle, "matches", None)]
    if given.matches.all_duels and given.size <= MOST_DUELS:
        uploads.append(("The settings for an old table", given.old_table, "settings", {}))
    for name, file, holds, form in uploads:
        if file.stat().st_size > settings.LARGEST_UPLOAD:
            continue
        with file.open("rb") as content:
            page = admin.client.post("/desk/clubs/c/import", {"file": content, "holds": holds}).url
        forget_peak()
        yield name, admin.timed(page, form), peak_megabytes()


def _time_event(admin: Admin, kind: str, settings: dict, entrants: int) -> Iterator[Timing]:
    from formbook.site.actions import events
    from formbook.site.clubs.models import Club, Game
    from formbook.site.clubs.roles import Actor
    from formbook.site.events.models import Event

    club, actor = Club.objects.get(pk=1), Actor(is_admin=True)
    event = Event(club=club, game=Game.objects.get(), name=kind, date=club.today())
    event.format, event.settings = kind, settings
    events.add_event(actor, event)
    events.set_attendance(actor, event.pk, range(1, entrants + 1))
    forget_peak()
    yield "The draw", seconds(partial(events.make_draw, actor, event.pk), 1), peak_megabytes()
    times = []
    for pairing in event.pairings.filter(kind="match").order_by("number")[:3]:
        form = {"number": pairing.number, "players": f"{pairing.a},{pairing.b}", "result": 1}
        report = admin.timed(f"/events/{event.pk}/report", form | {"score": "5-3", "key": "k" * 32})
        times.append(report + admin.timed(f"/events/{event.pk}"))
    yield "A report with a score, then the event", min(times), peak_megabytes()
    yield from admin.time_pages(_EVENT_PAGES, event=event.pk)


def _time_posts() -> Iterator[Timing]:
    from formbook.site.chat.models import Post
    from formbook.site.chat.wording import text_of

    for kind, post in {post.kind: post for post in Post.objects.all()}.items():
        forget_peak()
        yield f"Writing a chat post: {kind}", seconds(partial(text_of, post), 3), peak_megabytes()
