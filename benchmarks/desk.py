"""An officer's import, against a bare bulk insert of the same rows into the same table."""

import multiprocessing
import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from pathlib import Path

from benchmarks import logs
from benchmarks.measure import Finding

REPEATS = 3


def _import_and_insert(matches: int) -> tuple[float, float]:
    """Seconds for each. The import is the confirmation, which reads the file and saves it."""
    from formbook.site import boot

    os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as folder, boot.site(Path(folder), create=True):
        from django.contrib.auth.models import User
        from django.test import Client

        import formbook as fb
        from formbook.site.clubs.models import Club, Game

        Game(name="Games").use(fb.Elo()).save()
        officer = Client(headers={"Host": "localhost"})
        officer.force_login(User.objects.create_superuser("admin"))
        # The first import warms the process up.
        for club, count in (("first", 100), ("bench", matches)):
            Club.objects.create(name=club)
            file = BytesIO(logs.duels(count).write_csv().encode())
            page = officer.post(f"/desk/clubs/{club}/import", {"file": file, "holds": "matches"})
            # The second file has the first club's players too.
            answers = {"names-rest": "join"}
            preview = officer.post(page.url, answers | {"preview": ""}).text
            (digest,) = re.findall(r'name="preview_digest" value="(\w+)"', preview)
            start = time.perf_counter()
            if officer.post(page.url, answers | {"preview_digest": digest}).status_code != 302:
                raise RuntimeError("The import was refused.")
        return time.perf_counter() - start, _bare_insert(Path(folder), matches)


def _bare_insert(folder: Path, matches: int) -> float:
    with closing(sqlite3.connect(folder / "site.sqlite3")) as site:
        rows = site.execute("SELECT * FROM ledger_revision LIMIT -1 OFFSET 100").fetchall()
        schema = site.execute("SELECT sql FROM sqlite_master WHERE tbl_name = 'ledger_revision'")
        statements = [sql for (sql,) in schema if sql]
    if len(rows) != matches:
        raise RuntimeError(f"{len(rows)} of {matches} matches were imported.")
    with closing(sqlite3.connect(folder / "bare.sqlite3")) as bare:
        bare.executescript(";".join(["PRAGMA journal_mode=WAL", *statements]))
        start = time.perf_counter()
        with bare:
            slots = ",".join("?" * len(rows[0]))
            bare.executemany(f"INSERT INTO ledger_revision VALUES ({slots})", rows)
        return time.perf_counter() - start


def _best(matches: int) -> tuple[float, float]:
    # Django starts once in a process, and each run needs an empty site.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        runs = pool.map(_import_and_insert, [matches] * REPEATS, chunksize=1)
    imports, inserts = zip(*runs, strict=True)
    return min(imports), min(inserts)


def run() -> Iterator[Finding]:
    (small, bare), (large, _) = _best(100_000), _best(1_000_000)
    yield Finding(
        "Importing an upload of 100,000 matches",
        f"{small:.2f} s",
        f"a bare bulk insert, {bare:.2f} s",
        small / bare,
        at_most=5,
    )
    yield Finding(
        "The same, of 1M", f"{large:.1f} s", f"100,000, {small:.2f} s", large / small, at_most=12
    )
