"""Messages as people's programs write them, and where and when their results belong."""

from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import formbook as fb
from formbook.site.clubs.models import Club, Game
from formbook.site.mail import receiving
from formbook.site.mail.message import parse
from formbook.site.mail.quotes import own_words
from formbook.site.mail.receiving import receive
from tests.site.mail.emails import ANN, BOB, message, raw_email
from tests.site.support import allow_every_shape, id_of, play, report

WIN = [("Ann", "Bob")]
OLD = "I lost to Cy"
GMAIL = "On Sat, 14 Jun 2025 at 21:07, Ann Lee <ann@one.example> wrote:"


def with_body(kind, body, encoding="8bit"):
    head = raw_email("").partition(b"Content-Type")[0]
    return head + f"Content-Type: {kind}\nContent-Transfer-Encoding: {encoding}\n\n".encode() + body


@pytest.mark.parametrize(
    "text",
    [
        f"I beat Bob\n\n{GMAIL}\n> {OLD}",
        f"{GMAIL}\n> {OLD}\n\nI beat Bob",
        f"{GMAIL}\n> {OLD}\nI beat Bob\n>> {OLD}\n> {OLD}",
        f"I beat Bob\nOn Sat, 14 Jun 2025 at 21:07, Ann Lee <\nann@one.example> wrote:\n\n> {OLD}",
        f"On Sat, 14 Jun 2025 at 21:07, Ann Lee <ann@one.example>\nwrote:\n> {OLD}\nI beat Bob",
        f"On Saturday I beat Bob\n{GMAIL}\n> {OLD}",
        f"14 June 2025: I beat Bob\n{GMAIL}\n> {OLD}",
        f"I beat Bob\n\n   On Saturday, 14 June 2025, 21:07:00 BST, Ann Lee wrote:\n\n{OLD}",
        f"Am 14.06.25 um 21:07 schrieb Ann Lee:\n> {OLD}\nI beat Bob",
        f"la 14. kesäk. 2025 klo 21.07 Ann Lee (ann@one.example) kirjoitti:\n> {OLD}\nI beat Bob",
        f"I beat Bob\n\n-----Original Message-----\nFrom: Ann Lee\n\n{OLD}",
        f"I beat Bob\n________________\nFrom: Ann Lee\nSent: 14 June 2025 21:07\nTo: Club\n\n{OLD}",
        f"Result: I beat Bob\nVon: Ann <{ANN}>\nGesendet: 14. Juni 2025 21:07\nAn: Club\n\n{OLD}",
        f"I beat Bob\n\n*De :* Ann Lee\n*Envoyé :* 14 juin 2025 21:07\n*Objet :* {OLD}\n\n{OLD}",
        f"I beat Bob\n\nLähettäjä: Ann\nLähetetty: 14. kesäkuuta 2025 21.07\nAihe: x\n\n{OLD}",
        f"I beat Bob\n\n发件人：Ann Lee\n发送时间：2025年6月14日 21:07\n收件人：Club\n\n{OLD}",
        f"I beat Bob\n\nBegin forwarded message:\n\n{OLD}",
        f"I beat Bob\n\n---- On Sat, 14 Jun 2025 21:07:00 +0100 Ann <{ANN}> wrote ---\n\n{OLD}",
        f"I beat Bob\n---- On Sat, 14 Jun 2025 21:07:00 +0100 Ann\n<{ANN}> wrote ----\n{OLD}",
        f"I beat Bob\n\n---- Ann Lee wrote ----\n\n{OLD}",
        f"I beat Bob\n\n-------- Ursprüngliche Nachricht --------\n{OLD}",
        f"I beat Bob\n\n>>> Ann Lee <{ANN}> 14/06/2025 21:07 >>>\n{OLD}",
        f"I beat Bob\n\n>>> Ann Lee 6/14/2025\n9:07 PM >>>\n{OLD}",
        f"I beat Bob\n\nOn 14 June 2025, Ann Lee wrote\n{OLD}",
        f">>> {OLD}\n>> {OLD}\nI beat Bob",
        "--- Results ---\nI beat Bob",
        f"~~{OLD}~~\nI beat " + "".join(f"{each}\u0336" for each in "Cy ") + "Bob",
        "Hello all,\n\n- I beat Bob\n\nBest regards,\nAnn\n\nSent from my phone",
        "Lovely evening.\n\nThanks,\nAnn\n\nP.S. I beat Bob",
        "Lovely evening.\n-- \nAnn, who says: Ann beats Di\n\nPS: I beat Bob",
        f"Ann Lee\nEmail: {ANN}\nOffice: upstairs\nWeb: one.example\n\nPS I beat Bob",
        "Winner: Ann\nLoser: Bob\nDate: 14 June 2025",
        "I beat Bob\n\n| I beat Di",
        f"I beat Bob\n-------- Original message --------From: Bob <{BOB}> Subject: x I beat Di",
    ],
)
def test_only_the_senders_own_words_are_read(text, clock, club, played):
    assert receive(raw_email(text)).email.state == "done"
    assert played() == WIN


@pytest.mark.parametrize(
    "raw",
    [
        with_body("text/html", b"<style>p{}</style><div>I&nbsp;beat\n<b>Bob</b></div>"),
        with_body("text/html", f"<p>{GMAIL}</p><blockquote>{OLD}</blockquote>I beat Bob".encode()),
        with_body("text/html", b"<ul><li>I beat Bob<li><s>I beat Cy</s></ul>--&nbsp;<br>I beat Di"),
        with_body("text/html", b"<table><tr><td>Ann</td><td>7</td><td>Bob</td><td>3</td></table>"),
        with_body("text/plain; format=flowed", b"I beat \nBob\n"),
        with_body("text/plain; format=flowed; delsp=yes", b"I beat B \nob\n"),
        with_body("text/plain; charset=utf-16", b64encode("I beat Bob".encode("utf-16")), "base64"),
        with_body("text/plain; charset=nonsense", b"Ol\xe1!\nI beat Bob\0"),
    ],
    ids=range(8),
)
def test_each_kind_of_body(raw, club, played):
    receive(raw)
    assert played() == WIN


@pytest.mark.parametrize(
    "html",
    [
        'I beat <span style="TEXT-DECORATION: line-through"><span>Cy</span> Young</span> Bob',
        '<div style="text-decoration-line:underline line-through">I beat Cy</div>I beat Bob',
        "<style>p.a, .b { text-decoration: line-through }</style>"
        '<p class="c a">I beat Cy</p><p><i class=b>I beat Di</i></p><p class=c>I beat Bob</p>',
        '<ul><li style="text-decoration:line-through">I beat Cy<li>I beat Bob</ul>',
        '<ul><li style="text-decoration:line-through">I beat Cy</ul>I beat Bob',
        '<div style="display: none">I beat Cy</div><img style="display:none">I beat Bob',
    ],
)
def test_what_is_struck_out_or_hidden_is_not_read(html):
    assert parse(with_body("text/html", html.encode())).text.split() == ["I", "beat", "Bob"]


def test_the_plain_version_does_not_bring_back_what_is_struck_out():
    mail = message("I beat Bob")
    mail.add_alternative("<p><s>I beat Bob</s></p>", subtype="html")
    assert parse(mail.as_bytes()).text == ""


def test_two_versions_are_one_text_and_an_attachment_waits(club, played):
    mail = message("I beat Bob")
    mail.add_alternative("<p>I beat Bob</p>", subtype="html")
    mail.add_attachment(b"", "image", "png", filename="logo.png")
    mail.add_attachment(OLD, filename="more.txt")
    stored = receive(mail.as_bytes()).email
    assert played() == WIN
    assert (stored.state, stored.questions[0][0]) == ("waiting", "more.txt")


@pytest.mark.parametrize(
    ("subject", "text", "matches", "state"),
    [
        ("I beat Bob 7-3", "", [("Ann", "Bob", 7)], "done"),
        ("I beat Bob 7-3", "I beat Bob 7-3", [("Ann", "Bob", 7)], "done"),
        ("I beat Bob", "Ann beat Bob 7-3", [("Ann", "Bob", 7)], "done"),
        ("I beat Bob 7-3", "Hello. I beat Bob.", [("Ann", "Bob", 7)], "done"),
        ("I beat Bob", "7-3", [("Ann", "Bob", 7)], "done"),
        ("Ann v Bob", "I beat Bob 7-3", [("Ann", "Bob", 7)], "done"),
        ("I beat Bob", "I beat Cy", [("Ann", "Bob", 5), ("Ann", "Cy", 5)], "done"),
        ("Ann v Cy", "I beat Bob", [("Ann", "Bob", 5)], "waiting"),
        ("Re: I beat Cy", "I beat Bob", [("Ann", "Bob", 5)], "done"),
        ("I beat Bob", "Bob beat me", [], "waiting"),
        ("Correction", "I beat Bob", [], "waiting"),
    ],
)
def test_a_result_in_the_subject(subject, text, matches, state, club, played):
    assert receive(raw_email(text, subject=subject)).email.state == state
    assert played("length") == matches


def test_several_results_with_dates_and_doubles(clock, club, played):
    allow_every_shape()
    receive(raw_email("- yesterday I lost to Cy 2-7\n- Ann & Di beat Bob & Cy\n- I beat Bob x2"))
    assert played("date", "length") == [
        ("Cy", "Ann", "2025-06-14", 7),
        ("Ann+Di", "Bob+Cy", "2025-06-15", 5),
        *[("Ann", "Bob", "2025-06-15", 5)] * 2,
    ]


@pytest.mark.parametrize(
    ("written", "text", "day"),
    [
        ("Sat, 14 Jun 2025 01:32:00 +0000", "I beat Bob", "2025-06-13"),
        ("Sat, 14 Jun 2025 01:32:00 +0000", "I beat Bob yesterday", "2025-06-12"),
        ("Sat, 14 Jun 2025 01:32:00 -0400", "I beat Bob", "2025-06-14"),
        ("Fri, 31 Dec 9999 23:59:00 -1200", "I beat Bob", "2025-06-15"),
        ("Thu, 1 Jan 1970 00:00:00 +0000", "I beat Bob", "2025-06-15"),
        (None, "I beat Bob", "2025-06-15"),
    ],
)
def test_the_day_is_the_messages_in_the_clubs_time_zone(written, text, day, clock, club, played):
    Club.objects.update(time_zone="America/New_York")
    receive((f"Date: {written}\n".encode() if written else b"") + raw_email(text, Date=None))
    assert played("date") == [("Ann", "Bob", day)]


@pytest.fixture
def two_clubs(club, south, api):
    """Ann and Bob have played at both, and more at North."""
    for where in ("north", "south"):
        play(api, "Ann Lee", "Bob Ray", club=where, rated=False, date="2025-01-02")


@pytest.mark.parametrize(
    ("text", "more", "where", "why"),
    [
        ("I beat Bob", {"to": "Results+South@club.example"}, "south", "the address"),
        ("I beat Bob", {"to": "south@club.example"}, "south", "the address"),
        ("I beat Bob", {"X_Original_To": "results+south@club.example"}, "south", "the address"),
        ("I beat Bob at South", {}, "south", "named in your message"),
        ("Club: South\nI beat Bob", {}, "south", "named in your message"),
        ("I beat Bob", {"subject": "Results from South"}, "south", "named in your message"),
        ("I beat Bob", {"Cc": "south@elsewhere.example"}, "north", "your usual club"),
    ],
)
def test_the_club(text, more, where, why, two_clubs, played, postbox):
    receive(raw_email(text, **more))
    assert played("club") == [("Ann", "Bob", where)]
    assert f"The club is {where.title()}: {why}" in postbox.collect()[ANN].get_content()


def test_two_clubs_in_one_message_wait(two_clubs, played, officer):
    receive(raw_email("I beat Bob at South\nI lost to Bob at North"))
    assert played() == []
    assert "Its club is not clear" in officer.get("/desk").text


def test_the_game_is_the_one_named_or_the_only_one_played(club, api, played):
    Game(name="Chess").use(fb.Elo()).save()
    assert receive(raw_email("I beat Bob")).email.game.name == "Backgammon"
    assert receive(raw_email("Game: chess\nI beat Cy")).email.game.name == "Chess"
    assert "Its game is not clear" in receive(raw_email("I beat Di")).email.reason
    assert played() == WIN


def test_a_game_may_be_named_as_the_pages_translate_it(club, api, played):
    Game(name="Chess").use(fb.Elo()).save()
    for name, loser in (("Schach", "Bob"), ("Échecs", "Cy"), ("チェス", "Di")):
        email = receive(raw_email(f"Game: {name}\nI beat {loser}")).email
        assert (email.game.name, email.reason) == ("Chess", "")
    Game(name="Schach").use(fb.Elo()).save()
    assert receive(raw_email("Game: Schach\nI lost to Bob")).email.game.name == "Schach"


def test_the_game_and_the_club_settle_each_other(club, game, north, south, api):
    chess = Game(name="Chess").use(fb.Elo())
    chess.save()
    north.start_with(game)
    south.start_with(chess)
    play(api, "Ann Lee", "Cy Young", club="south", game="chess", date="2025-01-01")
    assert receive(raw_email("Club: South\nI beat Cy")).email.game == chess
    assert receive(raw_email("Game: Chess\nI lost to Cy")).email.club == south
    assert "Its game is not clear" in receive(raw_email("I beat Di")).email.reason


@pytest.mark.parametrize(
    ("anns", "bobs", "matches"),
    [
        (["I beat Bob 7-3"], ["lost to Ann"], 1),
        (["I beat Bob x2"], ["I lost to Ann x2"], 2),
        (["I beat Bob"], ["I lost to Ann x2"], 2),
        (["I beat Bob"], ["I lost to Ann", "I lost to Ann"], 2),
        (["I beat Bob", "I beat Bob"], [], 2),
        (["I beat Bob yesterday"], ["I lost to Ann"], 1),
        (["I beat Bob"], ["I lost to Ann yesterday"], 1),
        (["I beat Bob yesterday"], ["I lost to Ann today"], 1),
        (["I beat Bob 3 days ago"], ["I lost to Ann today"], 2),
        # The second waits until its sender says whether it is the same match.
        (["I beat Bob"], ["I beat Ann"], 1),
    ],
)
def test_both_players_may_write(anns, bobs, matches, club, played):
    for sender, texts in ((ANN, anns), (BOB, bobs)):
        for text in texts:
            assert receive(raw_email(text, sender)).email.state == "done"
    assert len(played()) == matches


def test_one_may_write_and_the_other_tap(club, member, played):
    report(member, id_of("Ann Lee"), id_of("Bob Ray"))
    receive(raw_email("I beat Bob"))
    assert played() == WIN


def test_each_may_write_to_their_own_club(two_clubs, played):
    receive(raw_email("I beat Bob"))
    receive(raw_email("I lost to Ann", BOB, to="results+south@club.example"))
    assert played() == WIN


def test_a_players_word_lets_a_visitors_report_count(club, visitor, played):
    report(visitor, id_of("Ann Lee"), id_of("Bob Ray"), length=7)
    receive(raw_email("I beat Bob"))
    assert played("length") == [("Ann", "Bob", 7)]


def test_another_length_is_another_match(club, played):
    receive(raw_email("I beat Bob 7-3"))
    receive(raw_email("I lost to Ann 3-5", BOB))
    assert played("length") == [("Ann", "Bob", 7), ("Ann", "Bob", 5)]


def nested(depth):
    parts = (f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(depth))
    return with_body("multipart/mixed; boundary=0", "".join(parts).encode())


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: b"", "malformed"),
        (lambda: b"\xff\0 I beat Bob", "malformed"),
        (lambda: with_body("multipart/mixed; boundary=gone", b"I beat Bob"), "malformed"),
        (lambda: nested(3000), "more than 100 parts"),
        (lambda: raw_email("I beat Bob") + b"\n" * 5_000_000, "over 5 MB"),
        (lambda: raw_email("I beat Bob") + b"\r" * 100_001, "more than 100,000 lines"),
        (lambda: with_body("text/html", b"<" * 100_001), "more than 100,000 HTML tags"),
        (lambda: b"Comments: none\n" * 20_000 + raw_email("I beat Bob"), "headers have no end"),
        (lambda: raw_email("I beat Bob\n" * 201), "more than 200 results"),
        (lambda: raw_email("I beat Bob\n" + "la\n" * 11_000), "over 30,000 characters"),
    ],
    ids=range(10),
)
def test_what_cant_be_read_waits_with_its_reason(make, why, club, played, officer):
    receive(make())
    assert why in officer.get("/desk").text
    receive(raw_email("I beat Bob"))
    assert played() == WIN


def test_a_long_quote_is_no_fault(club, played):
    receive(raw_email("I beat Bob\n\n" + f"> {OLD}\n" * 15_000))
    assert played() == WIN


def test_a_fault_of_the_sites_own_sets_the_message_aside(club, monkeypatch, played, officer):
    record = receiving.record_for_sender
    monkeypatch.setattr(receiving, "record_for_sender", lambda *given: (record(*given), 1 / 0))
    stored = receive(raw_email("I beat Bob")).email
    assert played() == []
    assert "I beat Bob" in officer.get(f"/desk/mail/{stored.pk}").text


SCRAPS = [
    *(f"{name}: " for name in ("From", "To", "Date", "Subject", "Content-Transfer-Encoding")),
    *("Content-Type: multipart/alternative; boundary=b", "Content-Type: text/html; charset="),
    *("\n", "\n\n", "\n--b\n", "base64", "=?utf-7?q?+2AA-?=", ANN, GMAIL, "<![", "&#xd800;"),
    *'"<>(),;:@\\\0é',
]


@given(st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join))
def test_any_bytes_give_text_that_a_database_can_store(scraps):
    read = parse(scraps.encode("latin-1"))
    text = "".join([read.address, read.name, read.subject, read.text, own_words(read.text)])
    assert b"\0" not in text.encode()
