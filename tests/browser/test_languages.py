"""Longer words than English has must fit the same screens."""

import pytest

from tests.browser.layout import NARROW, broken_words

LANGUAGES = ["en", "de", "es", "fr", "tr", "ja"]
_TOPS = "(links) => links.map((link) => link.offsetTop)"
_OVERFLOWS = "(element) => element.scrollWidth > element.clientWidth"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_menu_and_a_lessons_table_fit_a_phone(phone, demo, language):
    page = phone(demo, locale=language)
    page.goto("/")
    for width in (320, 360, 375, 390, 412, 430):
        page.set_viewport_size({"width": width, "height": 640})
        tops = page.locator(".masthead nav a").evaluate_all(_TOPS)
        assert tops == tops[:1] * 5, width
    page.set_viewport_size(NARROW)
    assert not page.locator(".tabs a").first.evaluate(_OVERFLOWS)
    page.goto("/explained")
    table = page.locator("#update-shown")
    assert broken_words(page, " ".join(table.locator("tbody th").all_inner_texts()).split()) == []
    assert not table.locator("..").evaluate(_OVERFLOWS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_televisions_headings_leave_room_for_names(phone, demo, language):
    page = phone(demo, locale=language, viewport={"width": 1280, "height": 720})
    page.goto("/events/2/screen")
    name = page.locator(".table tbody .name").first
    name.evaluate("(cell) => cell.textContent = 'Eleni Papadopoulos'")
    assert not name.evaluate(_OVERFLOWS)
