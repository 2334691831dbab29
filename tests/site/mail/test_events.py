"""Results by email settle pairings, as any others do."""

from formbook.site.ledger.models import Revision
from formbook.site.mail.receiving import receive
from tests.site.events.night import Night, phone
from tests.site.mail.emails import BOB, raw_email


def test_both_players_mail_settles_one_pairing_with_one_match(club, clock, played):
    cup = Night("knockout", ["Ann Lee", "Bob Ray"])
    receive(raw_email("I beat Bob"))
    receive(raw_email("I lost to Ann", BOB))
    assert (played(), cup.winners) == ([("Ann", "Bob")], ["Ann Lee"])


def test_the_loser_s_mail_of_a_first_final_is_not_the_second_final(club, clock):
    cup = Night("double-knockout", ["Ann Lee", "Bob Ray"], length=[9])
    for winner in ("Bob Ray", "Ann Lee"):
        cup.tap(phone(), cup.pairing("Ann Lee", "Bob Ray"), winner)
    receive(raw_email("I lost to Ann", BOB))
    assert (len(cup.played), cup.winners) == (2, [])


def test_mail_with_no_length_has_its_pairing_s(club, clock):
    Night("knockout", ["Ann Lee", "Bob Ray"], length=[9])
    receive(raw_email("I beat Bob"))
    assert Revision.objects.latest("number").length == 9
