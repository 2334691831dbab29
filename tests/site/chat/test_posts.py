"""What a group is told, and when. The clock starts at noon UTC on 15 June 2025."""

import re

import pytest

from formbook.site.actions.dry_run import dry_run
from formbook.site.actions.erasure import erase
from formbook.site.chat.models import Post
from formbook.site.clubs.models import Club, Game, Site
from formbook.site.clubs.roles import Actor
from tests.site.chat.stand_in import ADDRESSES
from tests.site.support import id_of, play, report

SERVICES = list(ADDRESSES)


@pytest.mark.parametrize("service", SERVICES)
def test_a_result_is_posted_once_on_a_site_without_mail(
    service, connect, api, chat, wait, settings
):
    settings.MAIL, settings.PUBLIC_URL = None, "https://club.example"
    connect(service)
    match = play(api, "Ann", "Bob", length=1, score=[1, 0])
    wait(seconds=15)
    wait(hours=1)
    # Newcomers at 1 point move by 4 × 5 × ½.
    assert chat.texts == [
        f"North\nAnn beat Bob 1–0 (+10.0, −10.0)\nhttps://club.example/matches/{match}"
    ]


def test_another_clubs_result_is_not_posted(connect, south, api, chat, wait):
    connect()
    play(api, "Ann", "Bob", club="south")
    wait(days=2)
    assert chat.texts == []


def test_a_slip_that_is_undone_at_once_is_never_posted(connect, member, api, chat, wait):
    connect(gets=("results", "recap"))
    match = play(api, "Ann", "Bob")
    wait(seconds=10)
    assert api.delete(f"/api/v1/matches/{match}?reason=Slip").status_code == 200
    wait(seconds=10)
    wait(days=1)
    assert (chat.texts, Post.objects.waiting().count()) == ([], 0)


def test_a_slip_just_before_a_post_goes_has_its_time_too(connect, api, chat, wait):
    connect()
    play(api, "Ann", "Bob")
    wait(seconds=3)
    slips = [play(api, "Cy", "Di")]
    wait(seconds=14)
    slips.append(play(api, "Ed", "Flo"))
    for slip in slips:
        assert api.delete(f"/api/v1/matches/{slip}?reason=Slip").status_code == 200
        wait(seconds=13)
    assert [text.count(" beat ") for text in chat.texts] == [1]


def test_a_fields_result_says_whose_each_change_is(connect, api, chat, wait):
    Game.objects.update(system_name="elo", parameters={}, has_lengths=False, has_fields=True)
    connect()
    body = {"club": "north", "sides": [{"new": name} for name in ("Ann", "Bob", "Cy")]}
    assert api.post("/api/v1/matches", body, "application/json").status_code == 201
    wait(seconds=15)
    assert re.search(r"Ann won a field of 3 \(Ann \+.*, Bob .*, Cy −", chat.texts[0])


def test_a_visitors_report_is_posted_when_it_is_approved(connect, visitor, officer, chat, wait):
    connect()
    match = report(visitor, "Ann", "Bob")
    wait(minutes=5)
    assert chat.texts == []
    officer.post(f"/desk/matches/{match}/accept", {"seen": match, "revision": match})
    wait(minutes=5)
    assert ["Ann beat Bob" in text for text in chat.texts] == [True]


def test_a_correction_is_not_posted_again(connect, api, chat, wait):
    connect()
    match = play(api, "Ann", "Bob")
    wait(minutes=5)
    body = {"length": 9, "reason": "Typo"}
    assert api.patch(f"/api/v1/matches/{match}", body, "application/json").status_code == 200
    wait(minutes=5)
    assert len(chat.texts) == 1


def test_a_preview_queues_nothing(connect, api, game):
    connect(gets=("results", "recap"))
    shown = dry_run(lambda: (play(api, "Ann", "Bob"), Post.objects.count()), [])
    assert (shown.outcome[1], Post.objects.count()) == (2, 0)


def test_an_import_and_old_results_are_not_news(connect, api, import_text):
    connect(gets=("results", "recap"))
    assert import_text("date,winner,loser\n2025-06-15,Ann,Bob\n").code == 0
    play(api, "Ann", "Bob", date="2025-06-07")
    assert not Post.objects.exists()


def test_a_long_run_of_results_is_one_post(connect, api, chat, wait):
    connect()
    for _ in range(20):
        play(api, "Ann", "Bob")
    wait(seconds=15)
    (text,) = chat.texts
    assert (text.count("Ann beat Bob"), text.splitlines()[-1]) == (15, "… and 5 more")


def test_results_that_keep_coming_gather_for_two_minutes(connect, api, chat, wait):
    connect()
    for _ in range(9):
        play(api, "Ann", "Bob")
        wait(seconds=15)
    assert [text.count("Ann beat Bob") for text in chat.texts] == [1, 8]


def test_the_recap_alone_comes_at_its_hour_on_the_clubs_clock(connect, api, chat, wait):
    Club.objects.update(time_zone="Asia/Tokyo")
    connect(gets=("recap",))
    play(api, "Ann", "Bob")
    play(api, "Cy", "Di")
    # It is 21:00 in Tokyo.
    wait(hours=11, minutes=59)
    assert chat.texts == []
    wait(minutes=1)
    (text,) = chat.texts
    assert text.startswith("North · 15 June 2025\n2 matches.\n")
    play(api, "Ann", "Cy", date="2025-06-15")
    wait(days=1)
    assert len(chat.texts) == 1


def test_a_recap_waits_for_play_to_end(connect, api, chat, wait, clock):
    connect(gets=("recap",), recap_hour=18)
    clock.advance(hours=5, minutes=50)
    for _ in range(3):
        play(api, "Ann", "Bob")
        wait(minutes=20)
    wait(minutes=10)
    assert [text.splitlines()[1] for text in chat.texts] == ["3 matches."]


def test_a_recap_that_is_still_to_come_holds_up_no_result(connect, api, chat, wait):
    connect(gets=("results", "recap"))
    for _ in range(2):
        play(api, "Ann", "Bob")
        wait(minutes=5)
    assert len(chat.texts) == 2


@pytest.mark.parametrize("days", [(10, 11, 12), (12, 11, 10)])
def test_of_past_nights_entered_together_only_the_last_has_a_recap(days, connect, api, chat, wait):
    connect(gets=("recap",))
    for day in days:
        play(api, "Ann", "Bob", date=f"2025-06-{day}")
    for _ in days:
        wait(hours=1)
    assert [text.splitlines()[0] for text in chat.texts] == ["North · 12 June 2025"]


def test_a_post_is_in_the_clubs_language(connect, api, chat, wait):
    Club.objects.update(language="de")
    connect(gets=("recap",))
    play(api, "Ann", "Bob", length=1)
    wait(days=1)
    assert "15. Juni 2025" in chat.texts[0]
    assert "+10,0" in chat.texts[0]


def test_a_player_erased_while_a_post_waits_is_not_named(connect, api, chat, wait):
    connect(gets=("results", "recap"))
    play(api, "Annabel", "Bob")
    erase(Actor(is_admin=True), id_of("Annabel"))
    wait(days=1)
    wait(minutes=1)
    assert len(chat.texts) == 2
    assert "Annabel" not in str(chat.texts)


@pytest.mark.parametrize("service", SERVICES)
def test_a_name_pings_nobody(service, connect, api, chat, wait):
    connect(service, ("results", "recap"))
    play(api, "@everyone <!channel>", "<@123> @some_member")
    wait(days=1)
    wait(minutes=1)
    assert [each.pings for each in chat.shown] == [[], []]


@pytest.mark.parametrize(
    ("service", "shown"),
    [
        ("discord", "\\*\\*A\\*\\* \\[b\\](https:\u200b//c) \\<d\\> &"),
        ("slack", "**A** [b](https:\u200b//c) &lt;d&gt; &amp;"),
        ("telegram", "**A** [b](https:\u200b//c) <d> &"),
    ],
)
def test_a_name_stays_text(service, shown, connect, api, chat, wait):
    connect(service)
    play(api, "**A** [b](https://c) <d> &", "Bob")
    wait(minutes=1)
    assert f"\n{shown} beat Bob" in chat.texts[0]


def test_a_name_is_no_link_or_command(connect, api, chat, wait):
    connect("telegram")
    play(api, "/stop club.example", "J.R. Smith/Jones", length=1)
    wait(minutes=1)
    line = "/\u200bstop club.\u200bexample beat J.R. Smith/Jones (+10.0, −10.0)"
    assert chat.texts[0].splitlines()[1] == line


def test_the_longest_names_fit_discords_limit(connect, api, chat, wait):
    connect("discord")
    for _ in range(15):
        play(api, "A" + "*🎲" * 59, "B" + "_" * 119)
    wait(minutes=1)
    (text,) = chat.texts
    assert len(text.encode("utf-16-le")) // 2 <= 2000
    assert text.endswith(f"… and {15 - text.count(' beat ')} more")


def test_a_private_site_posts_only_where_an_officer_has_allowed_it(connect, api, chat, wait):
    connect("slack")
    play(api, "Ann", "Bob")
    Site.objects.create(pk=1, private=True)
    connect("discord", even_if_private="on")
    play(api, "Ann", "Bob")
    wait(minutes=5)
    assert [each.service for each in chat.shown] == ["discord"]
