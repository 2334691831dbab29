"""The cache keeps nothing from inside a transaction, so these tests commit what they write."""

import pytest

from formbook.site.caching import middleware
from formbook.site.caching.store import Store


@pytest.fixture(autouse=True)
def store(transactional_db, clock, monkeypatch):
    """The clock stands still, since a new minute would empty the cache."""
    monkeypatch.setattr(middleware, "store", Store())
    return middleware.store
