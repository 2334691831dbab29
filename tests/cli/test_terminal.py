"""What a person sees."""

import io
import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

from formbook.cli.output import print_text

LOG = """date,a,b,result,length
2024-01-05,Alexandra Konstantinovna Featherstonehaugh,李雷,1,5
2024-01-06,李雷,[red]Zoë\x1b[2J,0.5,7
"""
LONG_NAME = "Alexandra Konstantinovna Featherstonehaugh"


@pytest.fixture
def shown(formbook, saved, monkeypatch):
    def shown(width, command, *arguments):
        monkeypatch.delenv("NO_COLOR", raising=False)
        for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(width)}.items():
            monkeypatch.setenv(name, value)
        done = formbook(command, saved(LOG), "--encoding=utf-8", *arguments)
        assert done.code == 0
        return re.sub(r"\x1b\[[\d;]*m", "", done.out)

    return shown


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize(
    "line",
    [["rate"], ["history"], ["history", "李雷", "--explain=1"], ["predict", LONG_NAME, "李雷"]],
)
def test_nothing_is_wider_than_the_terminal(shown, width, line):
    assert max(map(cell_len, shown(width, *line).splitlines())) <= width


def test_wide_letters_keep_the_columns_in_line(shown):
    rows = [line for line in shown(140, "rate").splitlines() if line[:1].isdigit()][1:]
    assert len(rows) == 3
    assert len(set(map(cell_len, rows))) == 1


def test_a_name_is_neither_markup_nor_a_command_to_the_terminal(shown):
    assert "[red]Zoë\ufffd[2J" in shown(140, "rate")


@pytest.mark.parametrize("format", ["table", "csv", "json"])
@pytest.mark.parametrize("command", ["rate", "history", "convert"])
def test_no_format_passes_control_codes_to_a_terminal(
    formbook, saved, monkeypatch, command, format
):
    file = saved("winner,loser\nAnn\x1b]0;title\x07,Bob\x9b2J\u202e\n")
    line = (command, file, "--encoding=utf-8", "--format", format)
    assert format == "table" or "Bob\x9b2J" in formbook(*line).out
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = formbook(*line).out
    assert "Bob\ufffd2J" in shown
    assert shown.replace("\n", "").isprintable()


def test_plain_text_passes_no_control_codes(capsys):
    print_text("From Ann\x1b[2J")
    assert capsys.readouterr().out == "From Ann\ufffd[2J\n"


def test_a_formula_is_never_cut(shown):
    assert "…" not in shown(40, "history", "李雷", "--explain=1")


def test_no_color_is_obeyed(formbook, club, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in formbook("rate", club).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in formbook("rate", club).out


def test_an_ascii_terminal_gets_plain_rules(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    print_text("── Zoë")
    assert sys.stdout.buffer.getvalue() == b"-- Zo?\n"


def test_a_small_plain_file_in_a_pipe_waits_for_no_slow_import(club):
    program = (
        "import os, sys; os.environ.pop('FORCE_COLOR', 0); from formbook.cli import run; "
        "run(sys.argv[1:]); print({'numba', 'chardet', 'rich.console', 'django'} & {*sys.modules})"
    )
    done = subprocess.run([sys.executable, "-c", program, "rate", club], capture_output=True)
    assert done.stdout.splitlines()[-1] == b"set()"
