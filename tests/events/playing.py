import random
from collections import Counter

from hypothesis import strategies as st

SIZES = st.integers(2, 130) | st.integers(2, 20)
RANDOMS = st.integers(0, 2**32).map(random.Random)


def field(count):
    """Each player's name is their seed."""
    return list(range(1, count + 1))


def favourite(pairing):
    return 1 if pairing.a < pairing.b else 0


def by_chance(chance, draws=False):
    return lambda pairing: chance.choice([1, 0, 0.5] if draws else [1, 0])


def play_round(event, result=favourite):
    for pairing in event.pairings:
        event = event.record(pairing.a, pairing.b, result=result(pairing))
    return event


def play_out(event, result=favourite):
    while not event.finished:
        assert event.pairings
        event = play_round(event, result)
    return event


def pairs(pairings):
    return [(each.a, each.b) for each in pairings]


def matches(event):
    return [each for each in event.drawn if each.kind == "match"]


def meetings(event):
    return Counter(frozenset(each.players) for each in matches(event))


def places(event):
    return dict(event.standings.select("player", "place").iter_rows())


def colours(event, player):
    played = sorted(matches(event), key=lambda each: each.round)
    return "".join("W" if each.a == player else "B" for each in played if player in each.players)
