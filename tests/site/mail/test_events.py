"""Results by email settle pairings, as any others do."""

from formbook.site.mail.receiving import receive
from tests.site.events.night import Night
from tests.site.mail.emails import BOB, raw_email


def test_both_players_mail_settles_one_pairing_with_one_match(club, clock, played):
    cup = Night("knockout", ["Ann Lee", "Bob Ray"])
    receive(raw_email("I beat Bob"))
    receive(raw_email("I lost to Ann", BOB))
    assert (played(), cup.winners) == ([("Ann", "Bob")], ["Ann Lee"])
