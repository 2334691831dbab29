import json
from typing import NamedTuple

import pytest

from formbook.cli import run

CLUB = """date,winner,loser,club
2024-01-05,Ann,Bob,North
2024-01-05,Cy,Cy,North
2024-02-01,Cy,Di,South
"""


class Done(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def formbook(capsys, monkeypatch):
    """Runs a command line in this process."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def formbook(*arguments):
        code = run(list(map(str, arguments)))
        return Done(code, *capsys.readouterr())

    return formbook


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="results.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return saved


@pytest.fixture
def club(saved):
    """Two matches between newcomers, and a row that is skipped."""
    return saved(CLUB, "club.csv")
