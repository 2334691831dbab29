"""Programs that write to a site and remember what it acknowledged."""

import time
from http.client import HTTPException
from random import Random

from tests.site.soak.conftest import PLAYERS

_PATIENCE = 300


class Writer:
    """It reports, corrects and voids its own matches. `servers` may be emptied and refilled."""

    def __init__(self, number, servers, bearer, *, outages=False):
        self._number, self._random = number, Random(number)
        self._servers, self._bearer, self._outages = servers, bearer, outages
        # By match: its winner, loser, length and score; or None once it is void.
        self.matches, self.writes = {}, 0
        # Writes that a server took and never answered.
        self.cut_off = 0

    def write(self):
        live = [match for match, facts in self.matches.items() if facts]
        chance = self._random.random()
        if chance < 0.7 or not live:
            match = self._report()
        elif chance < 0.9:
            match = self._random.choice(live)
            winner, loser, length, (_, lost) = self.matches[match]
            facts = {"length": length + 1, "score": [length + 1, lost]}
            self._send("PATCH", f"/api/v1/matches/{match}", facts)
            self.matches[match] = winner, loser, *facts.values()
        else:
            match = self._random.choice(live)
            self._send("DELETE", f"/api/v1/matches/{match}")
            self.matches[match] = None
        self.writes += 1
        self._look_at(match)

    def _report(self):
        winner, loser = self._random.sample(PLAYERS, 2)
        score = [5, self._random.randrange(5)]
        body = {"club": "north", "winner": winner, "loser": loser, "length": 5, "score": score}
        if self._random.random() < 0.1:
            # A late entry makes every process replay.
            body["date"] = f"2025-02-{self._random.randint(1, 28):02}"
        key = {"Idempotency-Key": f"{self._number}-{self.writes}"}
        match = self._send("POST", "/api/v1/matches", body, key)["id"]
        assert match not in self.matches
        self.matches[match] = winner, loser, 5, score
        return match

    def _send(self, *request):
        """Now and then the reply is taken to be lost, and the request goes again."""
        reply = self._call(*request)
        if self._random.random() < 0.2:
            assert self._call(*request)["id"] == reply["id"]
        return reply

    def _look_at(self, match):
        seen = self._call("GET", f"/api/v1/matches/{match}")
        # A rating beside a name shows that the process's table has the match too.
        is_rated = seen["sides"][0]["players"][0]["after"] is not None
        assert (facts_of(seen) if is_rated else None) == self.matches[match]
        assert seen["state"] == ("counted" if is_rated else "void")
        if is_rated:
            # The cache may hold this page as it was before a correction.
            won, lost = seen["score"]
            assert f"{won}–{lost}" in self._call("GET", f"/matches/{match}")

    def _call(self, method, path, body=None, headers=None):
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                server = self._random.choice(self._servers)
                status, reply = server.call(method, path, body, self._bearer | (headers or {}))
            except (IndexError, OSError, HTTPException) as error:
                if not self._outages or time.monotonic() > deadline:
                    raise
                was_taken = not isinstance(error, (IndexError, ConnectionRefusedError))
                self.cut_off += was_taken and method != "GET"
                time.sleep(0.05)
            else:
                assert status < 300, (method, path, status, reply)
                return reply


def facts_of(match):
    names = (side["players"][0]["name"] for side in match["sides"])
    return *names, match["length"], match["score"]


def counted(server, club="north"):
    """Every match that counts at a club, by id."""
    found, path = {}, f"/api/v1/matches?club={club}&limit=25000"
    while page := server.get(f"{path}&offset={len(found)}")["matches"]:
        found |= {match["id"]: match for match in page}
    return found


def assert_has_just_these(site, server, writers):
    """Each acknowledged write is there, once, and nothing else is."""
    acknowledged = {id: facts for each in writers for id, facts in each.matches.items() if facts}
    served = {id: facts_of(match) for id, match in counted(server).items() if id > len(PLAYERS) / 2}
    assert served == acknowledged
    site.python(
        "from formbook.site.ledger.models import Revision\n"
        "stored = Revision.objects.exclude(change__token=None).count()\n"
        f"assert stored == {sum(each.writes for each in writers)}, stored"
    )
