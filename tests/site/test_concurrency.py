"""Two servers on one database, with many clients at once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import polars as pl
import pytest

import formbook as fb

CLIENTS, REPORTS_EACH = 8, 8


def test_every_write_is_there_once_and_seen_at_once(installation, tmp_path):
    servers = installation.serve(2)
    (tmp_path / "first.csv").write_text("date,winner,loser,length\n2025-01-01,Ann,Bob,1\n")
    installation.run("site", "import", tmp_path / "first.csv", "--club", "North")
    bearer = {"Authorization": f"Bearer {installation.run('site', 'token').out.strip()}"}
    together = Barrier(CLIENTS, timeout=60)

    def report(client, headers=None, **body):
        """To one server. The other must then show it."""
        body = {"club": "north", "loser": "Ann", **body}
        writer, reader = servers[client % 2], servers[1 - client % 2]
        status, match = writer.call("POST", "/api/v1/matches", body, bearer | (headers or {}))
        assert status == 201, match
        assert match["id"] in [each["id"] for each in reader.get("/api/v1/matches")["matches"]]
        return match["id"]

    def evening(client):
        together.wait()
        retried = report(client, {"Idempotency-Key": "once"}, winner={"new": "Cy"})
        own = [
            # Some are dated back, which makes the servers replay.
            report(client, winner={"new": f"P{client}-{turn}"}, date=f"2025-02-0{1 + turn % 3}")
            for turn in range(REPORTS_EACH)
        ]
        return retried, own

    with ThreadPoolExecutor(CLIENTS) as pool:
        retried, own = zip(*pool.map(evening, range(CLIENTS)), strict=True)

    assert len(set(retried)) == 1
    matches = servers[0].get("/api/v1/matches")["matches"][::-1]
    sent = [1, retried[0], *(match for each in own for match in each)]
    assert sorted(match["id"] for match in matches) == sorted(sent)
    rows = [[*(side["players"][0]["name"] for side in m["sides"]), m["length"]] for m in matches]
    expected = fb.rate(pl.DataFrame(rows, ["winner", "loser", "length"], orient="row"), fb.Fibs())
    assert len(expected) == 3 + CLIENTS * REPORTS_EACH
    for server in servers:
        served = {row["player"]: row["rating"] for row in server.get("/api/v1/ratings")["players"]}
        assert served == pytest.approx({name: expected[name].rating for name in expected})
