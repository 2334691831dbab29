"""Every message is translated, and no translation can break a page."""

import re
from collections import Counter

import polib
import pytest

from tools.catalogues import LOCALES, PACKAGE, path_of


def markup(text):
    """Its placeholders, and its tags with their number."""
    return set(re.findall(r"%(?!%)(?:\(\w+\))?.?", text.replace("%%", ""))), Counter(
        re.findall(r"<[^>]*>|[<>]", text)
    )


@pytest.mark.parametrize("locale", LOCALES)
def test_every_message_in_the_source_is_translated(locale, updated):
    """`make messages` adds what is missing. A fuzzy entry does not count as translated."""
    stored = polib.pofile(path_of(locale)).translated_entries()
    in_the_source = {(each.msgctxt, each.msgid, each.msgid_plural) for each in updated[locale]}
    assert in_the_source
    assert not in_the_source - {(each.msgctxt, each.msgid, each.msgid_plural) for each in stored}


@pytest.mark.parametrize("locale", LOCALES)
def test_a_translation_keeps_its_placeholders_and_tags(locale):
    entries = polib.pofile(path_of(locale)).translated_entries()
    assert entries
    for entry in entries:
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert markup(text) in (markup(entry.msgid), markup(entry.msgid_plural or entry.msgid))
            # A template does not escape its own text, which may stand in an attribute.
            assert '"' not in re.sub(r"<[^>]*>", "", text), text


def test_nothing_is_marked_inside_an_f_string():
    """GNU gettext does not look there before version 0.23."""
    sources = {path: path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    assert [path for path, text in sources.items() if re.search(r"\{\w*gettext\(", text)] == []
