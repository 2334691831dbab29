"""Both players and an officer report each pairing at once, while servers die and the chat fails."""

import re
import sys
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from random import Random
from threading import Event
from unittest.mock import patch

import pytest

from tests.site.chat.stand_in import ADDRESSES, StandIn
from tests.site.mail.servers import eventually
from tests.site.soak import chatting
from tests.site.soak.browsers import Browser
from tests.site.soak.clients import counted, facts_of
from tests.site.soak.conftest import (
    IS_FULL,
    PLAYERS,
    assert_sound,
    ratings_at,
    replay_of_export,
)
from tests.site.soak.killing import kill

# The full size keeps under a club's 600 reports an hour from members.
ENTRANTS = 12 if IS_FULL else 8
FORMATS = ["swiss", "knockout", "double-knockout", "round-robin"] * 2 if IS_FULL else ["swiss"]
# The rounds of each event in which the servers are killed.
FATAL = (1, 2, 3) if IS_FULL else (2,)
RESULTS = "/clubs/north/results"
_PATIENCE = 120

_SET_UP = """
from django.contrib.auth.models import User
from django.test import Client
from formbook.site.clubs.models import Club
Club.objects.update(member_key="k" * 24)
for name in ("one", "two"):
    browser, user = Client(), User.objects.create_superuser(name)
    browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
    pathlib.Path(sys.argv[1], name).write_text(browser.cookies["sessionid"].value)
"""
# This stands for the 3 minutes after which a dead process's claim on a post lapses.
_LAPSE = """
from django.utils import timezone
from formbook.site.chat.models import Post
Post.objects.waiting().exclude(tries=0).update(due=timezone.now())
"""


class StallingChat(StandIn):
    """While it is stalled it takes calls, and later hangs up on them unread."""

    def __init__(self):
        self.is_working, self.holds_a_call = Event(), Event()
        self.is_working.set()
        super().__init__()

    def finish_request(self, request, address):
        if self.is_working.is_set():
            super().finish_request(request, address)
        else:
            self.holds_a_call.set()
            self.is_working.wait(_PATIENCE)


class ClubNights:
    def __init__(self, site, chat, pool):
        self._site, self._chat, self._pool = site, chat, pool
        self._random, self._points = Random(1), count(100)
        site.python(_SET_UP)
        self.servers = self._serve()
        self.visitor = Browser(self.servers)
        self.officers = [
            Browser(self.servers, sessionid=(site.data / name).read_text())
            for name in ("one", "two")
        ]
        self.phones = {player: Browser(self.servers) for player in range(1, ENTRANTS + 1)}
        for phone in self.phones.values():
            phone.get(f"/join/{'k' * 24}")
        gets = {f"gets_{each}": "on" for each in ("results", "pairings", "champions")}
        self.officers[0].post("/desk/clubs/north/chat", **ADDRESSES["slack"], **gets, recap_hour=33)
        # By event and pairing: the winner, loser and score. No two matches have the same score.
        self.played, self.kills = {}, Counter()

    def _serve(self):
        launcher = [sys.executable, chatting.__file__, self._chat.origin]
        with patch.object(self._site, "launcher", launcher):
            return self._site.serve(2)

    def run(self, event, format):
        self.officers[0].post(
            "/desk/clubs/north/new-event", name=f"Cup {event}", format=format, date="2025-03-01"
        )
        path = f"/events/{event}/check-in"
        self._all((each.post, path, {"a": id, "here": "yes"}) for id, each in self.phones.items())
        self._all((each.post, f"/desk/events/{event}", {"job": "draw"}) for each in self.officers)
        for round in count(1):
            pairings = self.visitor.get(f"/api/v1/events/{event}")["pairings"]
            if not (ready := [each for each in pairings if each["ready"]]):
                return
            self._play_round(event, ready, is_fatal=round in FATAL)

    def _all(self, calls):
        for done in [self._pool.submit(call, path, **form) for call, path, form in calls]:
            done.result()

    def _play_round(self, event, ready, *, is_fatal):
        reports = [report for pairing in ready for report in self._reports(event, pairing)]
        self._random.shuffle(reports)
        self._chat.answer_next(self._random.choice([None, 500, 503]))
        if is_fatal:
            self._chat.holds_a_call.clear()
            self._chat.is_working.clear()
        first, *others = reports
        self._report(event, *first)
        if is_fatal:
            assert self._chat.holds_a_call.wait(_PATIENCE)
        sending = [self._pool.submit(self._report, event, *report) for report in others]
        if is_fatal:
            self._crash(sending)
        for each in sending:
            each.result()

    def _reports(self, event, pairing):
        """Each sender has the form on their screen before any of them sends it."""
        (a,), (b,), number = pairing["a"], pairing["b"], pairing["number"]
        result, score = self._random.randrange(2), [next(self._points), self._random.randrange(5)]
        winner, loser = (a, b) if result else (b, a)
        self.played[event, number] = winner["name"], loser["name"], score
        typed = {"score": "{}-{}".format(*score)}
        for phone in (self.phones[a["id"]], self.phones[b["id"]]):
            form = phone.fields(f"/events/{event}/play?pairing={number}", ".call")
            yield number, phone, f"/events/{event}/report", form | typed | {"result": result}
        form = {"job": "result", "pairing": number, "players": f"{a['id']},{b['id']}"}
        form |= typed | {"winner": "ba"[result], "key": "key"}
        yield number, self._random.choice(self.officers), f"/desk/events/{event}", form

    def _report(self, event, number, browser, path, form):
        """What is acknowledged shows at once, on pages that a visitor has just had cached."""
        self._look(event, number)
        browser.post(path, **form)
        pairing, page = self._look(event, number)
        *_, score = self.played[event, number]
        assert sorted(pairing["score"]) == sorted(score)
        assert "{}–{}".format(*score) in page

    def _look(self, event, number):
        pairings = self.visitor.get(f"/api/v1/events/{event}")["pairings"]
        (pairing,) = (each for each in pairings if each["number"] == number)
        return pairing, self.visitor.get(RESULTS)

    def _crash(self, sending):
        self.kills["in all"] += 1
        self.kills["in a transaction"] += kill(
            self._site,
            self.servers,
            aimed=True,
            writes_are_over=lambda: all(map(Future.done, sending)),
        )
        self._chat.is_working.set()
        assert_sound(self._site)
        self._site.python(_LAPSE)
        self.servers[:] = self._serve()


@pytest.fixture
def nights(site):
    site.environment["no_proxy"] = "127.0.0.1"
    with StallingChat() as chat, ThreadPoolExecutor(3 * ENTRANTS // 2) as pool:
        try:
            yield ClubNights(site, chat, pool), chat
        finally:
            chat.is_working.set()


def assert_is_whole(event, format, played, matches):
    settled = {each["number"]: each["match"] for each in event["pairings"] if each["match"]}
    own = {number: facts for (id, number), facts in played.items() if id == event["id"]}
    assert {number: matches[match] for number, match in settled.items()} == own
    sizes = {
        "swiss": [ENTRANTS // 2 * (ENTRANTS - 1).bit_length()],
        "knockout": [ENTRANTS - 1],
        "double-knockout": [2 * ENTRANTS - 2, 2 * ENTRANTS - 1],
        "round-robin": [ENTRANTS * (ENTRANTS - 1) // 2],
    }
    assert (event["state"], len(own) in sizes[format]) == ("finished", True)
    wins = Counter(winner for winner, _, _ in own.values())
    assert +Counter({row["name"]: row["won"] for row in event["standings"]}) == wins


def results_told(posts):
    """The scores that the posts give, and how many more results they only count."""
    text = "\n".join(posts)
    scores = [list(map(int, each)) for each in re.findall(r"(\d+)–(\d+)", text)]
    return scores, sum(map(int, re.findall(r"and (\d+) more", text)))


def test_no_result_or_post_is_lost_or_doubled(site, nights, tmp_path):
    nights, chat = nights
    for event, format in enumerate(FORMATS, 1):
        nights.run(event, format)
    champions = re.compile(r"Cup (\d+)\n(.*) (?:is the champion|share first place)")
    eventually(lambda: f"{event}" in dict(champions.findall("\n".join(chat.texts))), _PATIENCE)
    cut_off = sum(each.cut_off for each in [*nights.phones.values(), *nights.officers])
    print(
        f"{len(nights.played)} pairings, kills {dict(nights.kills)}, {cut_off} reports cut off, "
        f"{len(chat.texts)} posts of {len(chat.paths)} tried."
    )

    # A kill between the service's answer and its recording is the one way to post twice.
    posts = list(dict.fromkeys(chat.texts))
    assert len(chat.texts) - len(posts) <= nights.kills["in all"]
    scores, more = results_told(posts)
    assert len({won for won, _ in scores}) == len(scores) == len(nights.played) - more
    assert all(score in [each for *_, each in nights.played.values()] for score in scores)
    told = champions.findall("\n".join(posts))
    assert [int(event) for event, _ in told] == list(range(1, len(FORMATS) + 1))

    expected = replay_of_export(site, tmp_path / "export")
    for server in nights.servers:
        matches = {}
        for id, match in counted(server).items():
            winner, loser, _, score = facts_of(match)
            matches[id] = winner, loser, score
            assert not server.get(f"/api/v1/matches/{id}")["disputed"]
        assert len(matches) == len(PLAYERS) // 2 + len(nights.played)
        for format, (id, names) in zip(FORMATS, told, strict=True):
            event = server.get(f"/api/v1/events/{id}")
            assert_is_whole(event, format, nights.played, matches)
            assert names == ", ".join(each["name"] for each in event["winners"])
        assert ratings_at(server) == pytest.approx(expected)
    assert_sound(site)
