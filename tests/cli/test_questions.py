"""The reader's questions, in a terminal and in a script."""

import io
import json
import shlex

import pytest

LOG = """date,player1,player2,winner
03/04/2026,Ida,Jon,B
04/04/2026,Jon,Kim,W
05/04/2026,Ida,Kim,B
"""


@pytest.fixture
def typing(monkeypatch, capsys):
    """Makes a terminal of standard input and error, with these lines typed."""

    def typing(*lines):
        keyboard = io.StringIO("".join(f"{line}\n" for line in lines))
        monkeypatch.setattr(keyboard, "isatty", lambda: True)
        monkeypatch.setattr("sys.stdin", keyboard)
        monkeypatch.setattr("sys.stderr.isatty", lambda: True)
        monkeypatch.setenv("TERM", "dumb")

    return typing


def test_a_script_gets_the_arguments_for_each_answer(formbook, saved):
    command = ["rate", saved(LOG), "--format", "json"]
    for words in ("3 April", "Ida won"):
        done = formbook(*command)
        answers = json.loads(done.out)["answers"]
        assert done.code == 1
        command += next(one["options"] for one in answers if words in one["text"])
    assert command[4:] == ["--dates", "dmy", "--means", "B=win", "--means", "W=loss"]
    assert [row["player"] for row in formbook(*command).json["players"]] == ["Ida", "Kim", "Jon"]


def test_an_answer_may_replace_a_role_that_was_given(formbook, saved):
    rows = "".join(
        f"Ann,Bob,note {number},{name}\n" for number, name in enumerate(["Ann", "Bob"] * 3)
    )
    command = ["convert", saved("a,b,x,y\n" + rows), "--column", "winner=x", "--format=json"]
    options = json.loads(formbook(*command).out)["answers"][0]["options"]
    assert [row["result"] for row in formbook(*command, *options).json["rows"]] == [1, 0] * 3


def test_without_a_terminal_the_message_has_the_commands_own_options(formbook, saved):
    done = formbook("rate", saved("a,b,result\nAnn,Bob,1\nAnn,Cy,-1\n"))
    assert (done.code, done.out) == (1, "")
    assert "--means 1=win --means=-1=loss" in done.err


def test_a_terminal_asks_confirms_and_prints_the_command(formbook, saved, typing):
    path = saved(LOG)
    typing("1", "what?", "2", "y")
    done = formbook("convert", path, "--format", "csv")
    assert "line 2 says: 03/04/2026, Ida, Jon, B. Who won?" in " ".join(done.err.split())
    assert "Line 3: Kim beat Jon" in done.err
    command = shlex.split(done.err.partition("needs no questions:")[2].splitlines()[1])
    typing()
    assert formbook(*command[1:]).out == done.out
    assert "2026-04-03,Ida,Jon,1.0" in done.out


@pytest.mark.parametrize(("typed", "code"), [(["3"], 1), (["1", "2", "n"], 1), ([], 130)])
def test_none_of_these_or_a_no_ends_the_run(formbook, saved, typing, typed, code):
    typing(*typed)
    done = formbook("rate", saved(LOG))
    assert (done.code, done.out) == (code, "")


def test_a_terminal_asks_for_the_owners_name(formbook, saved, typing):
    typing("Ida Lee", "")
    done = formbook("convert", saved("opponent,result\nJon,W\n"), "--format", "csv")
    assert "Ida Lee,Jon,1.0" in done.out
    assert "--owner 'Ida Lee'" in done.err
