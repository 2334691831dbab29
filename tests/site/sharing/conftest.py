from types import SimpleNamespace

import pytest

from formbook.site.sharing import cards
from tests.site.support import Page


@pytest.fixture
def words_on(visitor, monkeypatch):
    """What a card would say."""

    def words_on(path, **options):
        seen = []
        monkeypatch.setattr(cards, "draw", lambda html, *_: seen.append(html) or b"")
        assert visitor.get(path, **options).status_code == 200
        return " ".join(Page(SimpleNamespace(text=seen[0].replace("<", " <"))).text.split())

    return words_on
