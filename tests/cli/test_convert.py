"""formbook convert"""

import errno

import pytest

LOGS = {
    "duels": "date;winner;loser;length\n25.1.2024;=1+1;O'Neil, Jr;5\n3.1.2024;'=2;李雷;7\n",
    "home": "home,away,score,neutral,club\n007,7,1-1,no,N\n7,Total,0-2,yes,S\n",
    "teams": "winner1,winner2,loser1,loser2\nAnn,Bob,Cy,\nCy,Ann,Bob,Di\n",
    "fields": "race,player,place\nx,Ann,2\nx,Bob,DNF\nx,Cy,2\ny,Ann,1\ny,Bob,2\n",
    "shares": "match,player,team,place,partial_play\n1,A,x,1,0.5\n1,B,x,1,1\n1,C,y,2,1\n",
}


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize("log", LOGS)
def test_what_is_saved_reads_back_to_the_same_table(formbook, saved, tmp_path, log, suffix):
    source, copy = saved(LOGS[log]), tmp_path / f"copy{suffix}"
    assert formbook("convert", source, "--output", copy).code == 0
    before, after = (formbook("rate", file, "--format=json").json for file in (source, copy))
    assert after["players"] == before["players"]


def test_a_pipe_gets_csv(formbook, saved):
    assert formbook("convert", saved("loser,winner\nAnn,Bob")).out == "a,b,result\nBob,Ann,1.0\n"


def test_a_failed_save_leaves_the_old_file_and_no_draft(formbook, club, saved, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_the_disk)
    old = saved("as it was", "old.parquet")
    done = formbook("convert", club, "-o", old)
    assert (done.code, old.read_text()) == (1, "as it was")
    assert "No space left" in done.err
    assert sorted(file.name for file in old.parent.iterdir()) == ["club.csv", "old.parquet"]


def test_a_source_is_never_overwritten(formbook, club):
    before = club.read_text()
    assert (formbook("convert", club, "-o", club).code, club.read_text()) == (1, before)


def test_sheets_aliases_and_the_header_can_be_given(formbook, saved):
    book = saved('{"old": [["Cy", "Di"]], "new": [["Ann", "Bob"], ["Ed", "Fay"]]}', "log.json")
    options = ("--column=winner=1", "--column=loser=2", "--sheet", "new", "--no-header")
    done = formbook("convert", book, *options, "--aliases", saved("Ed,Ann", "aliases.csv"))
    assert done.out == "a,b,result\nAnn,Bob,1.0\nAnn,Fay,1.0\n"
