"""Brings the site's catalogues up to date with the source. `make messages` runs this.

It needs GNU gettext.
"""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages
from django.test import override_settings
from django.utils.translation import to_locale

from formbook.site.lab.controls import PARAMETER_CONTEXT, english_label
from formbook.site.settings import LANGUAGE_CODE, LANGUAGES
from formbook.systems import all_systems
from hatch_build import LOCALE, compile_catalogues

PACKAGE = LOCALE.parents[1]
LOCALES = [to_locale(code) for code, _ in LANGUAGES if code != LANGUAGE_CODE]
# These use ngettext for English plurals alone.
_DESK_ONLY = (
    "*/officers/log.py",
    "*/officers/merging.py",
    "*/officers/old_table.py",
    "*/officers/paste.py",
    "*/mail/officer_views.py",
    "*/mail/settings_check.py",
    "*/mail/on_the_*.html",
    "*/parts/name_choices.html",
)


class MakeMessages(makemessages.Command):
    """The rating systems know nothing of translation, so a step's words are found by position."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Step:2"]  # noqa: RUF012


def _words_made_from_code():
    """Python that marks each system's docstring, and each parameter's name and help."""
    for system in all_systems().values():
        yield f"gettext({system.summary()!r})\n"
        for name, parameter in system.parameters().items():
            yield f"gettext({parameter.help!r})\n"
            yield f"pgettext({PARAMETER_CONTEXT!r}, {english_label(name)!r})\n"


def updated(folder):
    """Each catalogue as it should be, by locale. The work is done on a copy, in `folder`."""
    copy = folder / "formbook"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__", "locale"))
    shutil.copytree(LOCALE, folder / "locale")
    with open(copy / "systems" / "__init__.py", "a", encoding="utf-8") as file:
        file.writelines(_words_made_from_code())
    with chdir(folder), override_settings(LOCALE_PATHS=[]):
        call_command(
            MakeMessages(),
            locale=LOCALES,
            add_location="file",
            no_obsolete=True,
            verbosity=0,
            ignore_patterns=list(_DESK_ONLY),
        )
    return {each: polib.pofile(path_of(each, folder / "locale"), wrapwidth=0) for each in LOCALES}


def path_of(locale, folder=LOCALE):
    return folder / locale / "LC_MESSAGES" / "django.po"


def main():
    with TemporaryDirectory() as folder:
        catalogues = updated(Path(folder))
    for locale, catalogue in catalogues.items():
        # A date, or the order of the source, would change the file when no message had changed.
        catalogue.metadata.pop("POT-Creation-Date", None)
        catalogue.sort(key=lambda entry: (entry.occurrences[0], entry.msgid, entry.msgctxt or ""))
        path_of(locale).parent.mkdir(parents=True, exist_ok=True)
        catalogue.save(path_of(locale), newline="\n")
        left = sum(not entry.translated() for entry in catalogue)
        print(f"{locale}: {left} of {len(catalogue)} messages are missing or fuzzy.")
    compile_catalogues()


if __name__ == "__main__":
    settings.configure()
    main()
