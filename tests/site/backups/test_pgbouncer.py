"""A site behind the real PgBouncer, which lends each transaction any of its connections."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.db import connection

from tests.site.backups.support import FIRST_RELEASE, succeed
from tests.site.backups.test_hosting import free_ports, program

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL.")

CONFIG = """
[databases]
site = host={HOST} port={PORT} dbname={name} user={USER} password={PASSWORD}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {folder}/users
pool_mode = transaction
; No transaction gets the connection that the last one had.
server_round_robin = 1
min_pool_size = 3
"""


@pytest.fixture
def pooled(installation):
    """An installation with a new database, which it reaches through PgBouncer."""
    own, (port,) = connection.settings_dict, free_ports(1)
    name = f"{own['NAME']}_pooled"
    with ExitStack() as stack:
        connection.cursor().execute(f"CREATE DATABASE {name}")
        stack.callback(connection.cursor().execute, f"DROP DATABASE {name} WITH (FORCE)")
        folder = Path(stack.enter_context(TemporaryDirectory()))
        (folder / "users").write_text('"{USER}" "{PASSWORD}"'.format(**own))
        (folder / "config").write_text(CONFIG.format(**own, name=name, port=port, folder=folder))
        command = [program("pgbouncer"), "--quiet", folder / "config"]
        if os.getuid() == 0:
            # It refuses to run as root.
            subprocess.run(["chown", "-R", "nobody", folder], check=True)
            command[1:1] = ["--user", "nobody"]
        pooler = stack.enter_context(subprocess.Popen(command))
        stack.callback(pooler.terminate)
        while pooler.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        url = "postgresql://{USER}:{PASSWORD}@127.0.0.1:{port}/site".format(**own, port=port)
        installation.environment["DATABASE_URL"] = url
        yield installation


def test_a_site_starts_again_and_works_in_transaction_mode(pooled, tmp_path):
    succeed(pooled, "restore", FIRST_RELEASE)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database "
            "WHERE locktype = 'advisory' AND datname LIKE '%_pooled'"
        )
        assert cursor.fetchone() == (0,)
    bearer = {"Authorization": f"Bearer {succeed(pooled, 'token').out.strip()}"}
    (server,) = pooled.serve()
    for _ in range(5):
        report = {"winner": "Ann", "loser": "Bob", "length": 3}
        club = server.get("/api/v1/clubs")[0]["slug"]
        assert server.call("POST", "/api/v1/matches", report | {"club": club}, bearer)[0] == 201
    assert server.get("/api/v1/matches")["total"] == 7
    assert "7 matches" in succeed(pooled, "backup", tmp_path / "site.backup").err
