import shutil

import pytest

from hatch_build import compile_catalogues
from tests.conftest import cannot_run
from tests.site.languages import made_up
from tests.site.mail.conftest import club, configure, played, postbox  # noqa: F401
from tools import catalogues


def pytest_configure():
    compile_catalogues()


@pytest.fixture(scope="session")
def updated(tmp_path_factory):
    """Each catalogue, as `make messages` would leave it."""
    shutil.which("xgettext") or cannot_run("GNU gettext is not installed.")
    return catalogues.updated(tmp_path_factory.mktemp("catalogues"))


@pytest.fixture(scope="session")
def made_up_folder(updated, tmp_path_factory):
    return made_up.write(updated["de"], tmp_path_factory.mktemp("locale"))


@pytest.fixture
def made_up_language(made_up_folder, settings):
    settings.LOCALE_PATHS = [made_up_folder]
    settings.LANGUAGES = [*settings.LANGUAGES, (made_up.CODE, "Ыы")]
    return made_up.CODE
