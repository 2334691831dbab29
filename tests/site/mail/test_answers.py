"""Questions that a sender can answer, and words that they must see before a result counts."""

import pytest
from django.test import Client

from formbook.site.clubs.models import Site
from formbook.site.mail.receiving import receive
from tests.site.mail.emails import ANN, BOB, raw_email
from tests.site.mail.servers import link_in
from tests.site.support import Page

pytestmark = pytest.mark.usefixtures("clock", "club")


@pytest.fixture
def plays_to_5(club, monkeypatch):
    """The club's two matches, both to 5, are enough to know its lengths by."""
    monkeypatch.setattr("formbook.site.standings.lists._FEWEST_TO_KNOW_LENGTHS", 0)


def opened(mail, page):
    """Open a mail's link with no cookie. Return its page, and a function that sends its form."""
    browser, link = Client(enforce_csrf_checks=True), link_in(mail, page)
    shown = Page(browser.get(link))
    path = link.replace("/results/", "/confirm/")
    return shown, lambda **data: browser.post(path, {"seen": shown.value("seen"), **data})


@pytest.mark.parametrize(("dmarc", "page"), [("pass", "mail/results"), ("none", "mail/confirm")])
@pytest.mark.parametrize(("button", "length"), [(0, 5), (1, 7)])
def test_a_length_is_asked_and_answered(dmarc, page, button, length, plays_to_5, postbox, played):
    Site.objects.update_or_create(pk=1, defaults={"private": True})
    receive(raw_email("Hi,\nI beat Bob 7-3.\nAnn", dmarc=dmarc))
    shown, send = opened(postbox.collect()[ANN], page)
    assert "Was the match to 5 or 7?" in shown.text
    answers = [each["value"] for _, each in shown.elements if each.get("name") == "answer"]
    for _ in range(2):
        assert send(answer=answers[button]).status_code == 302
    assert played("length") == [("Ann", "Bob", length)]


def test_a_corrected_line_is_recorded_once_and_by_the_senders_rights(postbox, played):
    receive(raw_email("Ann v Bob"))
    _, send = opened(postbox.collect()[ANN], "mail/results")
    assert send(lines="Nothing").status_code == 422
    for _ in range(2):
        send(lines="I lost to Bob\r\nCy beat Di")
    assert played() == [("Bob", "Ann")]


def test_news_gives_no_way_to_report(postbox, client, played):
    receive(raw_email("I beat Bob\nAnn v Cy"))
    link = link_in(postbox.collect()[BOB], "mail/results").replace("/results/", "/confirm/")
    assert client.post(link, {"lines": "Bob beat Ann"}).status_code == 404


@pytest.mark.parametrize(
    "text",
    [
        "I beat Di 5-3\nsorry, meant Bob not Di",
        "I beat Di 5-3\nI lost to Cy\n\nsorry, meant Bob not Di",
        "I beat Di 5-3\n\nMake that Bob",
        "I beat Di 5-3\nBob, rather",
        "I beat Di 5-3\nBob",
        "I beat Di 5-3\nThanks but it was really Bob",
        "I beat Di 5-3\nperdón, era Bob",
        "I beat Di 5-3\nWe only played for fun",
        "I beat Di 5-3\n\nCheers,\nAnn\n\nthat was Bob, come to think of it",
        "I beat Di 5-3\n\nCheers,\nAnn\n\nP.S. the other one",
        "Thanks\nI beat Di 5-3\nthe opposite",
        "I beat Di 5-3\nThanks\nthis was for practise",
        "Here is what I dreamed up\nI beat Di 5-3",
        "I beat Di 5-3\n\nCheers\nAnn\n\nturns out the boot was on the other foot",
        "I beat Di 5-3\n\nAnn\nVice Versa",
        "I beat Di 5-3\n\nSent from my iPhone so it autocorrected Bob to Di",
        "I beat Di 5-3\nGood game, Bob",
        "I beat Di 5-3\nHope you can hold this back",
        "I beat Di 5-3\nThanks for the warm-up",
        "I beat Di 5-3 ❌",
        "I beat Di 5-3\n\nCheers\nAnn\n3-5",
    ],
)
def test_other_words_are_shown_to_the_sender_first(text, postbox, played):
    stored = receive(raw_email(text)).email
    assert played() == []
    page = "mail/confirm" if stored.state == "unconfirmed" else "mail/results"
    shown, send = opened(postbox.collect()[ANN], page)
    assert text.split()[-1] in shown.text
    send(lines="I beat Bob 5-3")
    assert played() == [("Ann", "Bob")]


@pytest.mark.parametrize("subject", ["My prediction for Thursday", "Cancelled", "Just testing"])
def test_a_subject_may_take_a_result_back(subject, played):
    assert receive(raw_email("I beat Bob", subject=subject)).email.state != "done"
    assert played() == []


def test_the_sender_may_let_it_stand(postbox, played):
    receive(raw_email("I beat Bob. The dice were kind."))
    shown, send = opened(postbox.collect()[ANN], "mail/confirm")
    assert "Ann Lee beat Bob Ray" in shown.text
    send()
    assert played() == [("Ann", "Bob")]


@pytest.mark.parametrize(
    "text",
    [
        "Hi Cy,\n\nI beat Bob\n\nThanks,\nAnn",
        "Hello everyone!\nHope you're all well.\nI beat Bob\nSee you next week\nA.",
        "Dear Mr Secretary,\n\nHere are the results:\nI beat Bob\n\nYours sincerely\nAnn Lee",
        "Morning all\nI beat Bob\nThanks for organising!\n- Ann",
        "I beat Bob\n\nSent from my iPhone, sorry for typos",
        "I beat Bob\n\nGet Outlook for Android",
        "I beat Bob\n\nAnn Lee\nSenior Engineer | Acme Ltd\n+44 20 7946 0000\nwww.acme.example",
        "I beat Bob\nBest\nAnnie\nTreasurer, North\n\nPlease consider the environment",
        "I beat Bob\n\nThis email and any attachments are confidential. If you are not the\n"
        "intended recipient, you may not copy it.",
        "Hallo zusammen,\nI beat Bob\nViele Grüße\nAnn\nVon meinem iPhone gesendet",
        "Please record the following:\nI beat Bob\nGood game Bob!\nAnn (she/her)\nann.example",
        "Great night!\nI beat Bob :)\ncheers ann",
        "Hi folks, hope everyone got home safe in the snow.\nI beat Bob\nAnn x",
        "Sorry for the delay.\nI beat Bob\nThanks for a lovely evening, and for the mince pies.",
        "I beat Bob\nThat was fun. Looking forward to the next one.\nUntil next week",
        "I beat Bob\nPhoto attached. Let me know if you need anything else.",
        "I beat Bob\n\nAnn Lee MSc CEng\nPrincipal Engineer\n14 Mill Lane, Leeds LS1 4AB",
        "I beat Bob\n\nGet Outlook for Android<https://aka.example/AAb9ysg>",
    ],
)
def test_greetings_and_signatures_hold_nothing_up(text, played):
    assert receive(raw_email(text, subject="Backgammon stuff")).email.state == "done"
    assert played() == [("Ann", "Bob")]


@pytest.mark.parametrize(
    ("raw", "is_told"),
    [
        (raw_email("Cy beat Di"), True),
        (raw_email("I beat Bob", dmarc=None), True),
        (raw_email("Cy beat Di", "eve@five.example"), False),
        (raw_email("I beat Bob", Auto_Submitted="auto-replied"), False),
        (raw_email("Thanks!", subject="Re: Recorded"), False),
    ],
    ids=range(5),
)
def test_a_sender_is_told_of_a_dismissal_once(raw, is_told, admin, postbox):
    stored = receive(raw).email
    postbox.collect()
    for _ in range(2):
        admin.post(f"/desk/mail/{stored.pk}/dismiss")
    subjects = {to: mail["Subject"] for to, mail in postbox.collect().items()}
    assert subjects == ({ANN: "Your message is set aside"} if is_told else {})
