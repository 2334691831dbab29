"""Whatever state numba and its cache are in, a long replay gives the right answer."""

from tests.engine.logs import output_of

REPLAY = """
import formbook as fb
from formbook.engine.replay import replay
from formbook.engine.roster import Roster
matches = fb.read([{"winner": "Ann", "loser": "Bob"}])
roster = replay(Roster.opening(fb.Elo(), {}, exact=False), matches, compile=True).roster
print(sorted(roster.states[:, 0].tolist()))
"""
RIGHT = "[1484.0, 1516.0]"


def only_in(folder):
    """Keeps numba from falling back on other folders."""
    return {
        "NUMBA_CACHE_DIR": str(folder),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }


def test_the_cache_is_reused_and_may_be_damaged(tmp_path):
    assert output_of(REPLAY, **only_in(tmp_path)) == RIGHT
    report = output_of(REPLAY, **only_in(tmp_path), NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in report
    assert "data saved" not in report
    assert report.endswith(RIGHT)

    for file in tmp_path.rglob("*.nb[ic]"):
        file.write_bytes(file.read_bytes()[:100])
    assert output_of(REPLAY, **only_in(tmp_path)) == RIGHT


def test_no_folder_can_be_written(tmp_path):
    # Permissions don't stop root, but nobody can make a folder inside a file.
    (tmp_path / "file").touch()
    assert output_of(REPLAY, **only_in(tmp_path / "file" / "cache")) == RIGHT


def test_numba_is_switched_off():
    assert output_of(REPLAY, NUMBA_DISABLE_JIT="1") == RIGHT


def test_numba_cannot_be_imported():
    broken = """
import sys, warnings
sys.modules["numba"] = None
warnings.simplefilter("default")
warnings.showwarning = lambda message, *_: print(message)
"""
    lines = output_of(broken + REPLAY).splitlines()
    assert "runs uncompiled" in lines[0]
    assert lines[-1] == RIGHT
