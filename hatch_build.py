"""Compiles the site's catalogues when the package is built, or installed from a checkout.

polib does it, so that nobody needs GNU gettext to install Formbook.
"""

from pathlib import Path

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LOCALE = Path(__file__).parent / "src" / "formbook" / "site" / "locale"


def compile_catalogues():
    """A fuzzy or missing translation is left out, so that the English is shown."""
    for source in LOCALE.glob("*/LC_MESSAGES/django.po"):
        polib.pofile(source).save_as_mofile(source.with_suffix(".mo"))


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version, build_data):
        compile_catalogues()
        # Otherwise they would be left out, as all that git ignores is.
        build_data["artifacts"].append("*.mo")
