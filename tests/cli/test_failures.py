"""A failure prints its cause on standard error, nothing on standard output, and is not 0."""

import subprocess
import sys

import pytest

from tests.limits.cap import capped, on_linux


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("rate", 1, "Name a file"),
        ("rate FILE.missing", 1, "no such file"),
        ("rate FILE*.pgn", 1, "no file has a name like this"),
        ("convert FILE* -o FILE", 1, "is being read"),
        ("rate FILE --system eol", 1, "elo"),
        ("rate FILE --set k", 1, "NAME=VALUE"),
        ("rate FILE --set k=lots", 1, "lots"),
        ("rate FILE --column winner", 1, "ROLE=NAME"),
        ("rate FILE --as-of soon", 1, "not a date"),
        ("rate FILE --club Nroth", 1, '"North"'),
        ("rate FILE --format xml", 2, "--help"),
        ("rate FILE --top -1", 2, "--help"),
        ("predict FILE Ann", 1, "two or more sides"),
        ("predict FILE Anne Bob", 1, 'Did you mean "Ann"?'),
        ("history FILE --explain 1", 1, "Name one player"),
        ("history FILE Ann --explain 2", 1, "did not play"),
        ("convert FILE -o FILE.xlsx", 1, ".csv or .parquet"),
        ("convert FILE -o FILE/below.csv", 1, "can't be saved"),
    ],
)
def test_a_mistake_is_explained(formbook, club, line, code, cause):
    done = formbook(*(word.replace("FILE", str(club)) for word in line.split()))
    assert (done.code, done.out) == (code, "")
    assert cause in done.err


@on_linux
def test_running_out_of_memory_is_explained(formbook, tmp_path):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(1 << 32)
    with capped(seconds=20):
        done = formbook("rate", file.name)
    assert (done.code, done.out) == (1, "")
    assert done.err.startswith("There is not enough memory")


def test_an_interruption_is_quiet(club):
    program = (
        "import signal; from formbook import cli; from formbook.cli import work; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        "work.read_quietly = lambda *_, **__: signal.raise_signal(signal.SIGINT); cli.main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "rate", club], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def test_a_closed_pipe_is_quiet(club):
    command = [sys.executable, "-m", "formbook", "rate", club]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141


@on_linux
@pytest.mark.parametrize(
    ("redirection", "cause"),
    [("--format csv >/dev/full", "No space left"), ("- <&-", "Standard input")],
)
def test_a_full_or_closed_stream_is_explained(club, redirection, cause):
    command = ["sh", "-c", f'"$0" -m formbook rate "$1" {redirection}', sys.executable, club]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
