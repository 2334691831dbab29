"""Connecting a group. No test here opens a connection, except to the stand-in."""

import logging

import pytest

from formbook.site.backups.export import export_every_game, export_files
from formbook.site.chat.addresses import read_address
from formbook.site.chat.models import Group, Post
from formbook.site.intake.refusals import RefusalError
from tests.site.chat.stand_in import ADDRESSES, DISCORD_SECRET, SLACK_SECRET, TELEGRAM_SECRET
from tests.site.support import database, play

PAGE = "/desk/clubs/north/chat"
_HOOK = f"/api/webhooks/{DISCORD_SECRET}"


@pytest.mark.parametrize(
    ("address", "chat", "read"),
    [
        (f"https://discordapp.com{_HOOK}", "", ("discord", DISCORD_SECRET, "")),
        (f"https://ptb.discord.com{_HOOK}?thread_id=77", "", ("discord", DISCORD_SECRET, "77")),
        (f"https://hooks.slack.com/services/{SLACK_SECRET}", "5", ("slack", SLACK_SECRET, "")),
        (
            f"https://api.telegram.org/bot{TELEGRAM_SECRET}/getMe",
            "@north_club",
            ("telegram", TELEGRAM_SECRET, "@north_club"),
        ),
    ],
)
def test_the_services_own_addresses_are_read(address, chat, read):
    assert read_address(address, chat) == read


@pytest.mark.parametrize(
    "address",
    [
        f"http://discord.com{_HOOK}",
        f"https://discord.com.example{_HOOK}",
        f"https://discord.com@other.example{_HOOK}",
        f"https://other.example/https://discord.com{_HOOK}",
        f"https://discord.com:8443{_HOOK}",
        f"https://discоrd.com{_HOOK}",
        f"https://localhost{_HOOK}",
        f"https://discord.com{_HOOK}/../../users",
        f"https://discord.com{_HOOK}?next=1",
        f"https://discord.com{_HOOK}\n",
        f"https://hooks.slack.com/triggers/{SLACK_SECRET}",
        f"{TELEGRAM_SECRET}@other.example/",
        "",
    ],
)
def test_any_other_address_is_refused(address):
    with pytest.raises(RefusalError, match="not one of the services' own"):
        read_address(address, "-100")


def test_a_form_that_comes_back_has_no_secret(officer):
    reply = officer.post(PAGE, {"address": TELEGRAM_SECRET, "recap_hour": 33})
    assert (reply.status_code, Group.objects.count()) == (422, 0)
    assert "Telegram also needs" in reply.text
    assert "made-up" not in reply.text


@pytest.mark.parametrize("service", ADDRESSES)
def test_the_secret_is_in_one_column_and_nowhere_else(
    service, connect, api, admin, chat, wait, caplog
):
    caplog.set_level(logging.INFO)
    group = connect(service)
    secret = group.secret[-20:]
    play(api, "Ann", "Bob")
    chat.answer_next(None)
    chat.answer_next(400, {"message": f"No route for /{group.secret}"})
    wait(minutes=1)
    wait(minutes=1)
    pages = [admin.get(path).text for path in (PAGE, f"{PAGE}/{group.pk}", "/desk", "/desk/log")]
    assert "No route for" in pages[0]
    assert secret not in str([pages, caplog.text, *export_files(export_every_game())])
    assert str(database()).count(secret) == 1


def test_changing_what_a_group_gets_keeps_its_address(connect, officer, api, chat, wait):
    group = connect()
    play(api, "Ann", "Bob")
    officer.post(f"{PAGE}/{group.pk}", {"gets_recap": "on", "recap_hour": 22})
    play(api, "Ann", "Bob")
    wait(hours=10)
    wait(seconds=1)
    assert [text.splitlines()[1] for text in chat.texts] == ["2 matches."]


def test_disconnecting_forgets_the_address_and_the_posts(connect, officer, api):
    group = connect()
    play(api, "Ann", "Bob")
    officer.post(f"{PAGE}/{group.pk}/remove")
    assert (Group.objects.count(), Post.objects.count()) == (0, 0)


def test_a_group_is_connected_once_and_a_club_has_five(connect, officer):
    def again(chat):
        return officer.post(PAGE, {"address": TELEGRAM_SECRET, "chat": chat, "recap_hour": 33})

    assert [again(chat).status_code for chat in "1123456"] == [302, 409, 302, 302, 302, 302, 409]


def test_an_officer_cant_reach_a_group_through_their_own_club(connect, outsider):
    group = connect()
    for action in ("", "/test", "/remove"):
        assert outsider.post(f"/desk/clubs/south/chat/{group.pk}{action}").status_code == 404
