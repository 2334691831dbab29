"""The `site` commands and the data folder, in real processes."""

import os
import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection

from tests.site.processes import finished

FILE = "date,winner,loser,length\n2025-01-10,Ann,Bob,5\n"


@pytest.fixture
def results(tmp_path):
    (tmp_path / "results.csv").write_text(FILE)
    return tmp_path / "results.csv"


def test_from_a_file_to_a_served_site(installation, results):
    # Two first starts at once must not both make the tables, or both add the match.
    imports = [installation.start("site", "import", results, "--club", "North") for _ in range(2)]
    assert [finished(each).code for each in imports] == [0, 0]
    commands = (["token"], ["invite", "--club", "north"], ["invite", "--club", "West"])
    token, officer, nobody = map(finished, [installation.start("site", *c) for c in commands])
    assert (token.err, len(token.out.split())) == ("", 1)
    assert nobody.code == 1
    assert "The clubs are: North." in nobody.err

    (server,) = installation.serve()
    assert server.get("/api/v1/matches")["total"] == 1
    assert "North" in server.get(officer.out.strip())
    bearer = {"Authorization": f"Bearer {token.out.strip()}"}
    assert server.call("DELETE", "/api/v1/matches/1", headers=bearer)[0] == 200
    if os.name == "posix":
        for file in ["secret-key"] + ["site.sqlite3"] * (connection.vendor == "sqlite"):
            assert (installation.data / file).stat().st_mode & 0o077 == 0


def test_a_mistyped_folder_is_an_error_and_is_not_made(installation, tmp_path):
    commands = (["token"], ["import", tmp_path / "missing.csv", "--club", "North"])
    token, imported = map(finished, [installation.start("site", *each) for each in commands])
    assert (token.code, token.out, imported.code) == (1, "", 1)
    assert "There is no site in" in token.err
    assert not installation.data.exists()


@pytest.mark.parametrize("url", ["mysql://localhost/site", "postgresql://localhost:port/site"])
def test_a_bad_database_url_is_explained(url, installation, results):
    installation.environment["DATABASE_URL"] = url
    done = installation.run("site", "import", results, "--club", "North")
    assert done.code == 1
    assert "DATABASE_URL" in done.err
    assert "Traceback" not in done.err


def test_data_from_a_newer_formbook_is_refused(installation, results, request):
    installation.run("site", "import", results, "--club", "North")

    def execute(statement):
        if connection.vendor == "postgresql":
            connection.cursor().execute(statement)
        else:
            with closing(sqlite3.connect(installation.data / "site.sqlite3")) as file, file:
                file.execute(statement)

    request.addfinalizer(lambda: execute("DELETE FROM django_migrations WHERE name = '9999_new'"))
    execute(
        "INSERT INTO django_migrations (app, name, applied) "
        "VALUES ('ledger', '9999_new', '2030-01-01')"
    )
    done = installation.run("site", "token")
    assert (done.code, done.out) == (1, "")
    assert "from a newer Formbook" in done.err


def test_no_migration_is_missing(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out
