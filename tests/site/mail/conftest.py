"""A site with mail, whose players have addresses, and a real SMTP server on loopback."""

from threading import Event

import pytest

from formbook.site.clubs.models import Player
from formbook.site.mail.service import do_what_is_due
from formbook.site.mail_settings import mail_settings
from tests.site.mail.emails import ADDRESS, ANN, BOB, CY, SERVER
from tests.site.mail.servers import PASSWORD, Dovecot, Postbox
from tests.site.support import play

SITE = "https://ratings.example"


@pytest.fixture
def postbox():
    with Postbox() as postbox:
        yield postbox


@pytest.fixture
def dovecot():
    with Dovecot() as dovecot:
        yield dovecot


@pytest.fixture
def configure(settings, postbox):
    def configure(**values):
        given = {"ADDRESS": ADDRESS, "SMTP": postbox.url} | values
        settings.MAIL = mail_settings({f"FORMBOOK_MAIL_{name}": given[name] for name in given})
        settings.MAIL_AUTHSERV_ID, settings.MAIL_LINKS = SERVER, SITE

    return configure


@pytest.fixture
def club(north, api, configure):
    """Ann Lee, Bob Ray, Cy Young and Di Fox are known at North, and nobody's rating has moved."""
    play(api, "Ann Lee", "Bob Ray", rated=False, date="2025-01-01")
    play(api, "Cy Young", "Di Fox", rated=False, date="2025-01-01")
    for name, address in (("Ann Lee", ANN), ("Bob Ray", BOB), ("Cy Young", CY)):
        Player.objects.filter(name=name).update(email=address, email_club=north)
    configure()
    return north


@pytest.fixture
def poll(club, dovecot, configure, clock):
    configure(IMAP=dovecot.url, PASSWORD=PASSWORD)

    def poll():
        clock.advance(minutes=11)
        do_what_is_due(Event())

    return poll


@pytest.fixture
def played(api):
    """The rated matches that count, oldest first, as winner, loser and any facts asked for."""

    def played(*facts):
        matches = api.get("/api/v1/matches", {"limit": 500}).json()["matches"]
        return [
            (
                *("+".join(each["name"].split()[0] for each in side["players"]) for side in sides),
                *(match[fact] for fact in facts),
            )
            for match in reversed(matches)
            if match["rated"] and (sides := match["sides"])
        ]

    return played
