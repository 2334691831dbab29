from contextlib import nullcontext

import pytest

from formbook.cli import run
from formbook.site import boot
from formbook.site.folder import DataFolder
from tests.cli.conftest import Done


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    """The data folder of the site that runs in this process."""
    settings.FOLDER = DataFolder(tmp_path / "own-data")
    settings.FOLDER.path.mkdir()
    settings.FOLDER.secret_file.write_text("the-folders-key")
    return settings.FOLDER


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `formbook` in this process, on the test's own database and in an empty folder."""
    monkeypatch.setattr(boot, "site", lambda *_, **__: nullcontext())
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        code = run(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return Done(code, out, " ".join(err.split()))

    return command
