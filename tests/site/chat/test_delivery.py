"""A service that is down, slow or unwilling."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from formbook.site.chat import sending
from formbook.site.chat.models import Group, Post
from tests.site.chat.stand_in import ADDRESSES, CHAT, SLACK_SECRET
from tests.site.support import Page, play

PAGE = "/desk/clubs/north/chat"


def winners(chat):
    return re.findall(r"(\w+) beat", "\n".join(chat.texts))


@pytest.mark.parametrize("answer", [(None,), (500, "rollup_error"), (403, "<html>Blocked</html>")])
def test_an_outage_loses_nothing_and_keeps_the_order(answer, connect, api, officer, chat, wait):
    connect()
    chat.answer_next(*answer, times=8)
    for name in ("Ann", "Cy", "Di", "Ed") * 2:
        play(api, name, "Bob")
        wait(minutes=10)
    assert "are tried again" in officer.get("/desk").text
    wait(minutes=10)
    wait(seconds=1)
    assert winners(chat) == ["Ann", "Cy", "Di", "Ed"] * 2
    assert "are tried again" not in officer.get("/desk").text


def test_a_group_that_is_down_holds_up_no_other(connect, api, chat, wait):
    connect("slack")
    connect("discord")
    chat.answer_next(None)
    play(api, "Ann", "Bob")
    wait(seconds=15)
    assert [each.service for each in chat.shown] == ["discord"]


@pytest.mark.parametrize(
    ("service", "body", "headers"),
    [
        ("slack", "rate_limited", {"Retry-After": 90}),
        ("discord", {"message": "You are being rate limited.", "retry_after": 89.5}, {}),
        ("telegram", {"ok": False, "error_code": 429, "parameters": {"retry_after": 90}}, {}),
    ],
)
def test_a_rate_limit_is_waited_out(service, body, headers, connect, api, officer, chat, wait):
    group = connect(service)
    chat.answer_next(429, body, headers)
    play(api, "Ann", "Bob")
    wait(seconds=15)
    assert "will follow" in officer.post(f"{PAGE}/{group.pk}/test", follow=True).text
    wait(seconds=89)
    assert len(chat.paths) == 1
    wait(seconds=1)
    wait(seconds=3)
    assert ["Ann beat Bob" in text for text in chat.texts] == [True, False]


@pytest.mark.parametrize(
    ("service", "headers", "seconds"),
    [
        ("slack", {}, 1),
        ("telegram", {}, 3),
        ("discord", {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 7.5}, 7.5),
    ],
)
def test_posts_are_paced(service, headers, seconds, connect, api, chat, wait):
    connect(service, ("results", "recap"))
    chat.headers = headers
    play(api, "Ann", "Bob")
    wait(days=1)
    wait(seconds=seconds - 0.1)
    assert len(chat.paths) == 1
    wait(seconds=0.1)
    assert len(chat.paths) == 2


@pytest.mark.parametrize("told", ["soon", "-5", "nan", "9" * 400])
def test_a_senseless_wait_is_between_a_minute_and_a_day(told, connect, api, chat, wait):
    connect()
    chat.answer_next(429, "", {"Retry-After": told})
    play(api, "Ann", "Bob")
    wait(seconds=15)
    wait(seconds=59)
    assert chat.texts == []
    wait(days=1)
    assert winners(chat) == ["Ann"]


def test_a_redirect_is_not_followed(connect, api, chat, wait):
    connect()
    chat.answer_next(307, "", {"Location": f"{chat.origin}/services/elsewhere"})
    play(api, "Ann", "Bob")
    wait(seconds=15)
    assert chat.paths == [f"/services/{SLACK_SECRET}"]
    assert Post.objects.waiting().count() == 1


@pytest.mark.parametrize(
    ("service", "wrong", "said"),
    [
        ("discord", {"address": "https://discord.com/api/webhooks/1/" + "x" * 60}, "Unknown Web"),
        ("slack", {"address": "https://hooks.slack.com/services/T1/B1/" + "x" * 24}, "no_service"),
        ("telegram", {"chat": "-5"}, "chat not found"),
    ],
)
def test_a_dead_address_is_left_alone_until_it_is_mended(
    service, wrong, said, connect, api, officer, chat, wait
):
    group = connect(service, **wrong)
    play(api, "Ann", "Bob")
    wait(minutes=1)
    wait(days=1)
    assert len(chat.paths) == 1
    page = " ".join(Page(officer.get(PAGE)).text.split())
    assert said in page
    assert "1 post waits." in page
    form = ADDRESSES[service] | {"gets_results": "on", "recap_hour": 33}
    assert officer.post(f"{PAGE}/{group.pk}", form).status_code == 302
    wait(seconds=1)
    assert "Ann beat Bob" in chat.texts[0]


def test_a_test_post_that_gets_through_frees_the_line(connect, api, officer, chat, wait):
    group = connect()
    chat.answer_next(410, "channel_is_archived", times=2)
    play(api, "Ann", "Bob")
    wait(minutes=1)
    for outcome in ("did not get through", "Slack has taken the test post"):
        wait(minutes=1)
        assert outcome in officer.post(f"{PAGE}/{group.pk}/test", follow=True).text
    wait(seconds=1)
    assert [text[:14] for text in chat.texts] == ["This is a test", "North\nAnn beat"]


def test_a_post_that_is_always_refused_is_left_out(connect, api, officer, chat, wait):
    connect()
    chat.answer_next(400, "invalid_payload", times=5)
    play(api, "Ann", "Bob")
    wait(minutes=1)
    play(api, "Cy", "Bob")
    for _ in range(5):
        wait(minutes=10)
    assert winners(chat) == ["Cy"]
    assert "1 refused post was left out" in officer.get(PAGE).text


def test_telegrams_new_id_for_a_group_is_followed(connect, api, chat, wait):
    connect("telegram")
    chat.answer_next(400, {"ok": False, "parameters": {"migrate_to_chat_id": int(f"{CHAT}99")}})
    play(api, "Ann", "Bob")
    wait(minutes=1)
    wait(seconds=3)
    assert [each.chat for each in chat.shown] == [f"{CHAT}99"]


def test_a_dead_senders_post_is_taken_over_and_not_overtaken(connect, api, chat, wait, clock):
    connect()
    play(api, "Ann", "Bob")
    clock.advance(minutes=1)
    assert Post.objects.next_to_go().claim()
    play(api, "Cy", "Bob")
    wait(minutes=2)
    assert chat.texts == []
    wait(minutes=1)
    wait(seconds=1)
    assert winners(chat) == ["Ann", "Cy"]


def test_a_post_that_cant_be_written_is_tried_again(connect, api, chat, wait, monkeypatch, caplog):
    connect()
    play(api, "Ann", "Bob")
    with monkeypatch.context() as patch:
        patch.setattr(sending, "text_of", lambda _: 1 / 0)
        wait(minutes=1)
    assert "could not be written" in Group.objects.get().advice
    assert "ZeroDivisionError" in caplog.text
    wait(seconds=10)
    assert winners(chat) == ["Ann"]


_QUEUE = """
from formbook.site.chat.models import Group, Post
from formbook.site.clubs.models import Club, Game
from formbook.site.ledger.models import Revision
from django.utils import timezone
group = Group.objects.create(club=Club.objects.get(), service="slack", secret={secret!r})
for match in Revision.objects.order_by("match"):
    Post.objects.create(
        group=group, kind="results", game=match.game, matches=[match.match], due=timezone.now()
    )
"""
_SEND = """
import os
from threading import Event
from formbook.site.chat import sending, services
from formbook.site.chat.models import Post
services.ORIGINS = {{"slack": {origin!r}}}
services._SECONDS_BETWEEN_POSTS["slack"] = 0
ready = pathlib.Path({ready!r})
(ready / str(os.getpid())).mkdir(parents=True)
while len(list(ready.iterdir())) < 2:
    Event().wait(0.01)
while Post.objects.waiting().exists():
    sending.send_what_is_due(Event())
"""


def test_two_processes_send_each_post_once_and_in_order(installation, chat, tmp_path):
    names = [f"Player{number}" for number in range(30)]
    file = tmp_path / "results.csv"
    file.write_text("winner,loser\n" + "".join(f"{name},Bob\n" for name in names))
    assert installation.run("site", "import", file, "--club", "North").code == 0
    installation.python(_QUEUE.format(secret=SLACK_SECRET))
    installation.environment["no_proxy"] = "127.0.0.1"
    code = _SEND.format(origin=chat.origin, ready=str(tmp_path / "ready"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(installation.python, [code, code]))
    assert winners(chat) == names
