"""A layered dict and its copies are held to plain dicts."""

import pytest
from hypothesis import given

from formbook.events.layered import LayeredDict
from tests.events.playing import RANDOMS


@given(RANDOMS)
def test_no_copy_is_changed_by_another(chance):
    kept = [(LayeredDict([(0, None)]), {0: None})]
    for step in range(150):
        layered, plain = (each.copy() for each in chance.choice(kept[-3:]))
        kept.append((layered, plain))
        layered, plain = chance.choice(kept[-2:])
        if (key := chance.randrange(20)) in plain and chance.random() < 0.5:
            del layered[key], plain[key]
        else:
            layered[key] = plain[key] = step
    for layered, plain in kept:
        assert (dict(layered), len(layered)) == (plain, len(plain))
        assert list(layered.values()) == [plain[key] for key in layered]
        assert [key in layered for key in range(20)] == [key in plain for key in range(20)]


def test_a_deleted_key_is_missing():
    layered = LayeredDict([("a", 1)])
    del layered["a"]
    assert layered.get("a", 2) == 2
    with pytest.raises(KeyError):
        del layered["a"]
