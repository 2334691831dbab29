"""Keeps a data folder and a backup, for later releases to open.

Run it when a release changes what is stored: python -m tests.site.stored.make NAME
Never make a kept one again, since it stands for what users have.
"""

import json
import os
import sys
import tempfile
from datetime import date
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

from PIL import Image

import formbook as fb
from formbook.site import boot
from tests.site.chat.stand_in import CHAT, TELEGRAM_SECRET
from tests.site.stored.reading import PASSWORD, what_is_there

EXAMPLE = Path(__file__).parents[3] / "examples" / "club.csv"


def fill():
    """One of each kind of thing that a site keeps. It returns an API token."""
    from django.contrib.auth.models import User

    from formbook.site.actions import details, erasure, merging, openings, rules, seasons, undoing
    from formbook.site.clubs import keys
    from formbook.site.clubs.models import Game, Player, Season, Site
    from formbook.site.clubs.roles import Actor
    from formbook.site.intake import amend, reporters
    from formbook.site.intake.importing import import_matches
    from formbook.site.intake.report import report
    from formbook.site.ledger.results import Result
    from formbook.site.mail.receiving import receive

    Site(pk=1, name="Simulated clubs").save()
    first = import_matches(fb.read(EXAMPLE), "Harbour")
    game, club = first.game, first.club
    darts = Game(name="Darts", has_teams=True, has_fields=True, has_draws=True, has_scores=True)
    darts.use(fb.Form()).save()
    field = [
        {"match": 1, "date": "2025-05-01", "player": name, "place": place}
        for name, place in (("Heron", 1), ("Grèbe", 2), ("Чайка", 2))
    ]
    import_matches(fb.read(field), "Old Town", "Darts")
    user = User.objects.create_superuser("admin", password=PASSWORD)
    club.officers.add(user)
    admin, day = Actor(is_admin=True, user_id=user.pk), date(2025, 6, 1)

    def id_of(name):
        return Player.objects.get(name=name).pk

    def play(actor, *sides, rated=True):
        result = Result(day, tuple((who,) for who in sides), (1, 2), 7, rated)
        return report(actor, game, club, result).match.match

    heron, ibis = id_of("Heron"), id_of("Ibis")
    openings.set_openings(
        admin, game, club, {"Stork": game.system.rating(1720, experience=650)}, {}
    )
    details.change_details(admin, heron, "Heron", ["Grey Heron"], "heron@example.org")
    details.set_hidden(admin, club, ibis, True)
    play(admin, "Herron", ibis)
    merging.merge(admin, heron, id_of("Herron"), "A slip")
    merging.split(admin, ibis, [play(admin, ibis, heron)], "Ibis", "Two birds")
    play(admin, "Dodo", heron)
    erasure.erase(admin, id_of("Dodo"))
    play(admin, heron, ibis, rated=False)
    details_of_a_match = {"home": 1, "score": ((3, 1), (0, 3), (3, 2)), "context": "pub"}
    in_full = Result(day, ((heron,), (id_of("Grèbe"),)), (1, 2), note="Final", **details_of_a_match)
    report(admin, darts, club, in_full)
    play(Actor(device="a" * 24), "Stranger", heron)
    amend.void(admin, 1, "Never played")
    undoing.undo(admin, amend.void(admin, 2, "Never played").change_id)
    reporters.dispute(Actor(member_of=frozenset([club.pk]), device="b" * 24), 3, "I won")
    season = Season(club=club, game=game)
    seasons.save_season(admin, season, name="So far", first_day=date(2000, 1, 1), last_day=day)
    seasons.set_frozen(admin, season, True)
    rules.change_club(admin, club, idle_days=36_500, time_zone="Europe/Oslo", language="de")
    receive(b"From: heron@example.org\nTo: results@example.org\n\nI beat Stork 7-3\n")
    keys.invite(club)
    give_a_look_and_a_chat_group(admin, club)
    run_events(admin, game, club, [id_of(name) for name in ("Heron", "Curlew", "Egret", "Gannet")])
    return keys.issue_token("The scoreboard")


def give_a_look_and_a_chat_group(admin, club):
    from formbook.site.actions import rules
    from formbook.site.chat.models import Group
    from formbook.site.clubs import crests

    picture = BytesIO()
    Image.new("RGB", (40, 20), "red").save(picture, "PNG")
    look = {"accent": "#aa0000", "about": "Dienstags", "crest": crests.encoded(picture)}
    rules.change_appearance(admin, club, remove_crest=False, **look)
    Group.objects.create(
        club=club, service="telegram", secret=TELEGRAM_SECRET, chat=CHAT, gets_recap=False
    )


def run_events(admin, game, club, players):
    """A cup is finished and earns a season's points. A Swiss is in its second round."""
    from formbook.site.actions import events, seasons
    from formbook.site.clubs.models import Season
    from formbook.site.events.models import Event
    from formbook.site.intake.report import report
    from formbook.site.ledger.results import Result

    for format, day in (("knockout", date(2025, 7, 1)), ("swiss", date(2025, 7, 8))):
        event = Event(club=club, game=game, name=f"July {format}", date=day, format=format)
        events.add_event(admin, event)
        events.set_attendance(admin, event.pk, players)
        events.make_draw(admin, event.pk)
        for lost in range(3):
            pairing = event.pairings.filter(match=None).earliest("number")
            sides = (pairing.a,), (pairing.b,)
            report(admin, game, club, Result(day, sides, (1, 2), 5, score=((5, lost),)))
    season, days = Season(club=club, game=game), {"first_day": date(2025, 7, 1), "last_day": day}
    seasons.save_season(admin, season, name="July", event_points=[5, 3, 1], **days)


def main(name):
    kept = Path(__file__).with_name(name)
    kept.mkdir()
    os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as data:
        with boot.site(Path(data), create=True):
            from formbook.site.backups.backup import back_up

            token = fill()
            back_up(kept / "site.backup")
            expected = {"token": token, "site": what_is_there(token)}
        (kept / "expected.json").write_text(json.dumps(expected, sort_keys=True) + "\n")
        with ZipFile(kept / "folder.zip", "w", ZIP_LZMA) as folder:
            for file in filter(Path.is_file, Path(data).iterdir()):
                folder.write(file, file.name)


if __name__ == "__main__":
    main(sys.argv[1])
