"""Whatever state numba and its cache are in, a long replay gives the right answer."""

import os
import subprocess
import sys

import numpy as np
import pytest

from formbook.engine import code_cache, runner
from formbook.engine.machine_code import MachineCode, link
from formbook.engine.signatures import signature_of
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
IMPORTED = "import sys; print('numba' in sys.modules)"
DIVISOR = 2
CODE = MachineCode("entry", "none", ["exp"], b"\x7fELF\n\x00")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The folder of an empty cache, for this process and those that it starts."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return next(code_cache._folders())


def test_processes_share_the_cache_and_mend_it(cache):
    command = [sys.executable, "-W", "error", "-c", REPLAY]
    at_once = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [each.communicate()[0].strip() for each in at_once] == [RIGHT, RIGHT]
    assert output_of(REPLAY + IMPORTED) == f"{RIGHT}\nFalse"

    for file in cache.iterdir():
        file.write_bytes(file.read_bytes()[:-100])
    assert output_of(REPLAY + IMPORTED) == f"{RIGHT}\nTrue"
    assert output_of(REPLAY + IMPORTED) == f"{RIGHT}\nFalse"


def test_a_middling_replay_loads_saved_code_but_makes_none(cache):
    middling = f"""
import formbook as fb
from formbook.engine import runner
fb.rate([{{"winner": "Ann", "loser": "Bob"}}] * 20_000).table
print(sum(map(bool, runner._compiled.values())), end=" ")
{IMPORTED}
"""
    assert output_of(middling) == "0 False"
    assert not cache.exists()
    output_of(REPLAY)
    assert output_of(middling) == "2 False"


def test_no_folder_can_be_written(tmp_path):
    # Permissions don't stop root, but nobody can make a folder inside a file.
    (tmp_path / "file").touch()
    assert output_of(REPLAY, NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache")) == RIGHT


def test_a_package_that_cannot_be_written_uses_the_users_folder(tmp_path, monkeypatch):
    (tmp_path / "package").touch()
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setattr(code_cache, "_ENGINE", tmp_path / "package")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "home")
    code_cache.save("key", CODE)
    assert code_cache.load("key") == CODE
    assert list(tmp_path.glob("home/*/key"))


def test_a_file_with_any_byte_changed_or_under_another_name_is_not_loaded(cache):
    code_cache.save("key", CODE)
    assert code_cache.load("key") == CODE
    whole = (cache / "key").read_bytes()
    for at in range(len(whole)):
        (cache / "key").write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert code_cache.load("key") is None
    (cache / "key").write_bytes(whole)
    (cache / "key").rename(cache / "other")
    assert code_cache.load("other") is None


@pytest.mark.parametrize("others", [0o020, 0o002], ids=["the group", "anyone"])
@pytest.mark.parametrize("name", ["", "key"], ids=["folder", "file"])
def test_nothing_is_loaded_that_others_can_write(cache, name, others):
    code_cache.save("key", CODE)
    (cache / name).chmod(0o700 | others)
    assert code_cache.load("key") is None


def test_nothing_is_loaded_that_another_user_owns(cache, monkeypatch):
    code_cache.save("key", CODE)
    monkeypatch.setattr(code_cache, "_USER", os.geteuid() + 1)
    cache.rename(cache.with_name(f"formbook-code-{code_cache._USER}"))
    assert code_cache.load("key") is None


def test_a_link_to_a_folder_is_not_followed(cache):
    code_cache.save("key", CODE)
    cache.symlink_to(cache.rename(cache.with_name("elsewhere")))
    assert code_cache.load("key") is None


def test_the_oldest_files_make_way(cache, monkeypatch):
    monkeypatch.setattr(code_cache, "_MOST_FILES", 2)
    for age, key in enumerate("cab"):
        code_cache.save(key, CODE)
        os.utime(cache / key, (age, age))
    assert sorted(file.name for file in cache.iterdir()) == ["a", "b"]


def halve(numbers, at):
    if at < 0:
        raise IndexError("before the start")
    numbers[at] /= DIVISOR
    return numbers[at]


def test_the_key_changes_with_whatever_the_code_depends_on(monkeypatch):
    def key(numbers):
        code_cache._surroundings.cache_clear()
        return code_cache.key_of(halve, signature_of(halve, (numbers, 0)))

    keys = [key(np.ones(2)), key(np.ones(2, np.float32)), key(np.ones((2, 2)))]
    assert key(np.zeros(9)) == keys[0]
    for name in ("processor", "version", "_source"):
        with monkeypatch.context() as patch:
            patch.setattr(code_cache, name, lambda *_: "another")
            keys.append(key(np.ones(2)))
    monkeypatch.setitem(globals(), "DIVISOR", 3)
    keys.append(key(np.ones(2)))
    monkeypatch.setenv("NUMBA_OPT", "1")
    keys.append(key(np.ones(2)))
    code_cache._surroundings.cache_clear()
    assert len(set(keys)) == len(keys)


def test_compiled_code_raises_its_errors_and_refuses_other_arguments():
    numbers = np.array([8.0, 6.0, 4.0])
    compiled = runner.compiled(halve, (numbers, 0), 0, compile=True)
    assert compiled(numbers, 1) == 3.0
    with pytest.raises(IndexError, match="before the start"):
        compiled(numbers, -1)
    for other in (numbers[::2], numbers.astype(np.float32)):
        with pytest.raises(TypeError, match="contiguous array"):
            compiled(other, 0)
    with pytest.raises(OverflowError):
        compiled(numbers, 2**64)
    assert numbers.tolist() == [8.0, 3.0, 4.0]


def test_code_that_needs_what_this_process_lacks_is_refused():
    with pytest.raises(LookupError, match="no_such_function"):
        link(CODE._replace(needs=["no_such_function"]), ())


def test_numba_is_switched_off():
    assert output_of(REPLAY, NUMBA_DISABLE_JIT="1") == RIGHT


def test_numba_cannot_be_imported(cache):
    broken = """
import sys, warnings
sys.modules["numba"] = None
warnings.simplefilter("default")
warnings.showwarning = lambda message, *_: print(message)
"""
    lines = output_of(broken + REPLAY).splitlines()
    assert "runs uncompiled" in lines[0]
    assert lines[-1] == RIGHT
