"""A real log, imported, is served with the ratings that `formbook rate` gives it."""

import json

import pytest

from formbook.cli import run
from tests.site.support import get

FIGURES = ("rank", "rating", "deviation", "matches", "wins", "draws", "losses", "experience")


def figures(table):
    return {(row["player"], name): row[name] for row in table["players"] for name in FIGURES}


@pytest.mark.usefixtures("import_text")
@pytest.mark.parametrize(
    ("file", "players"),
    [("backgammon/club-matches.md", 71), ("logs/foosball-office.csv", 48), ("sport/f1.csv", 861)],
    ids=["duels", "teams", "fields"],
)
def test_the_site_and_the_command_agree(file, players, real_data, client, capsys):
    path = str(real_data / file)
    run(["rate", path, "--format", "json"])
    rated = json.loads(capsys.readouterr().out)
    for _ in range(2):
        assert run(["site", "import", path, "--club", "Real"]) == 0
    served = get(client, "ratings", club="real")
    assert (served["system"], served["total"]) == (rated["system"], players)
    assert figures(served) == pytest.approx(figures(rated), abs=1e-9)
