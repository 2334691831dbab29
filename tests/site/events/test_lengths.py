"""A result that gives no length is rated at its pairing's. North usually plays to 5."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from formbook.site.ledger.models import Revision
from tests.site.events.night import Night, counted, phone
from tests.site.officers.steps import do
from tests.site.support import filled_in, id_of, play, report, send

pytestmark = pytest.mark.usefixtures("north")


def lengths():
    return list(Revision.objects.current().order_by("match").values_list("length", flat=True))


def starting_length(client):
    page = LexborHTMLParser(client.get("/clubs/north/report").text)
    return page.css_first("[name=length][checked]").attrs["value"] or ""


def test_the_api_takes_the_pairing_s_length_unless_it_is_told_another(api):
    Night("knockout", 8, length=[7])
    play(api, "Ann", "Hal")
    play(api, "Ann", "Bob")
    play(api, "Bob", "Gus", length=3)
    play(api, "Cy", "Flo", score=[5, 3])
    play(api, "Di", "Ed", rated=False)
    assert lengths() == [7, 5, 3, 5, 5]


def test_a_pairing_s_length_stands_where_the_score_allows_it(api):
    Night("knockout", 4, length=[3])
    play(api, "Ann", "Di", score=[5, 2])
    play(api, "Bob", "Cy", score=[5, 3])
    assert lengths() == [3, 5]


def test_a_paste_gives_each_round_its_own_length(officer, north):
    cup = Night("knockout", 4, length=[7, 9])
    form = {"text": "Ann beat Di\nCy beat Bob\nCy beat Ann\nEd beat Flo", "date": north.today()}
    preview = officer.post("/desk/clubs/north/paste", form | {"preview": ""}).text
    assert "for 3 matches of an event" in preview
    assert "for 1 match, so the usual 5" in preview
    do(officer, "/desk/clubs/north/paste", **form)
    assert (lengths(), cup.winners) == ([7, 7, 9, 5], ["Cy"])


def test_the_form_starts_on_the_pairing_s_length_only_where_that_may_differ(member, clock):
    Night("knockout", ["Cy", "Di"], length=[5])
    assert starting_length(member) == "5"
    Night("knockout", 2, length=[9])
    report(member, id_of("Ann"), id_of("Bob"), length=starting_length(member))
    report(member, id_of("Ed"), id_of("Flo"), length=starting_length(member))
    assert lengths() == [9, 5]
    clock.advance(days=2)
    assert starting_length(member) == "5"


def test_the_form_as_it_starts_does_not_double_a_match_of_another_length(member):
    cup = Night("knockout", 2, length=[9])
    cup.tap(phone(), cup.pairing("Ann", "Bob"), "Ann")
    reply = send(member, filled_in(id_of("Ann"), id_of("Bob"), length=starting_length(member)))
    assert "Is this the same match, or another?" in reply.text
    assert counted() == 1


def test_no_link_to_an_event_pushes_the_question_off_a_phone(member):
    cup = Night("knockout", 4)
    cup.win("Ann", "Di")
    assert "see your match" in member.get("/clubs/north/report").text
    assert "see your match" not in send(member, filled_in(id_of("Ann"), id_of("Di"))).text
