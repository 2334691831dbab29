"""From a wheel and from a git URL, Formbook works where it can write to nothing of its own."""

import json
import re
from pathlib import Path
from urllib.parse import urljoin
from zipfile import ZipFile

import pytest

from tests.installation.environments import Environment, read_only
from tests.running import fetch, serving

ROOT = Path(__file__).parents[2]
CLUB = ROOT / "examples" / "club.csv"
from_either = pytest.mark.parametrize("installed", ["wheel", "git_url"], indirect=True)
from_the_wheel = pytest.mark.parametrize("installed", ["wheel"], indirect=True)


@pytest.fixture(scope="module")
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    environment = Environment(folder, request.getfixturevalue(request.param))
    with read_only(environment.folder):
        yield environment


def whole_page(address):
    """Its text, once each static file that it names has been served."""
    page = fetch(address)
    files = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
    assert {".css", ".js"} <= {Path(file).suffix for file in files}
    assert all(fetch(urljoin(address, file)) for file in files)
    return page


def test_the_wheel_holds_every_file_of_the_package(source, wheel):
    files = {str(f.relative_to(source / "src")) for f in source.glob("src/**/*") if f.is_file()}
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files
    for kind in ("/py.typed", "/__init__.pyi", "/templates/", "/static/", "/migrations/0001"):
        assert any(kind in name for name in files), kind


@from_either
def test_it_stands_alone_and_cannot_write(installed):
    def python(code):
        return installed.run("-c", code, program="python")

    package = Path(python("import formbook; print(formbook.__path__[0])").stdout.strip())
    assert package.is_relative_to(installed.folder)
    assert "ModuleNotFoundError" in python("import pytest").stderr
    for folder in (package, installed.home):
        assert "PermissionError" in python(f"open({str(folder / 'new')!r}, 'w')").stderr


@from_either
def test_it_rates(installed, tmp_path):
    (tmp_path / "one.csv").write_text("winner,loser\nAnn,Bob\n")
    done = installed.run("rate", tmp_path / "one.csv", "--set", "k=32", "--format", "json")
    assert [row["rating"] for row in json.loads(done.stdout)["players"]] == [1516, 1484]
    assert "Heron" in installed.run("rate", CLUB).stdout


@from_either
def test_it_serves_the_demo(installed):
    with serving(installed.command("serve", "--demo", "--port", 0), **installed.place) as address:
        best = json.loads(fetch(f"{address}/api/v1/ratings"))["players"][0]["player"]
        assert best in whole_page(address)


@from_either
def test_it_serves_the_lab(installed):
    with serving(installed.command("lab", "--port", 0), **installed.place) as address:
        assert "<svg" in whole_page(address)


@from_either
def test_its_catalogues_work_without_gnu_gettext(installed):
    """Its environment has no PATH, and the checkout that it came from no compiled catalogue."""
    with serving(installed.command("lab", "--port", 0), **installed.place) as address:
        for language, heading in (("de", "Das Labor"), ("ja", "ラボ")):
            assert f">{heading}</h1>" in fetch(address, **{"Accept-Language": language})


@from_the_wheel
def test_a_long_replay_is_compiled_with_nowhere_to_keep_the_code(installed, tmp_path):
    (tmp_path / "long.csv").write_text("winner,loser\n" + "Ann,Bob\nBob,Ann\n" * 500_000)
    code = (
        "import sys, formbook; table = formbook.rate(sys.argv[1]).table\n"
        "print(table['matches'].sum(), 'numba' in sys.modules)"
    )
    done = installed.run("-c", code, tmp_path / "long.csv", program="python")
    assert (done.stdout, done.stderr) == ("2000000 True\n", "")


@from_the_wheel
def test_a_data_folder_that_cannot_be_made_is_explained(installed):
    done = installed.run("serve", "--port", 0)
    assert done.returncode == 1
    assert "formbook-data can't be used: Permission denied" in " ".join(done.stderr.split())


@from_the_wheel
@pytest.mark.parametrize("locked", [".", "site.sqlite3"])
def test_a_read_only_site_is_explained_and_left_whole(locked, installed, tmp_path):
    data = ("--data", tmp_path / "data")
    assert installed.run("site", "import", CLUB, "--club", "North", *data).returncode == 0
    with read_only(tmp_path / "data" / locked):
        for command in (("site", "token"), ("serve", "--port", 0)):
            done = installed.run(*command, *data)
            assert done.returncode == 1
            assert re.search("can't be used: .*(readonly|denied)", " ".join(done.stderr.split()))
    assert installed.run("site", "token", *data).returncode == 0
    assert installed.run("site", "check", *data).returncode == 0
