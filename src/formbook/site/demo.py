"""Three simulated clubs with two years of play, for looking round. Nobody in them is real."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl
from django.contrib.auth.models import User
from django.utils import timezone

from formbook.matches import Array
from formbook.reading.read import read
from formbook.site.actions import events
from formbook.site.clubs.models import Club, Player, Site, new_secret
from formbook.site.clubs.roles import Actor
from formbook.site.events.draws import Draw
from formbook.site.events.models import Event
from formbook.site.intake.importing import ImportOptions, import_matches
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.report import report
from formbook.site.ledger.results import Result
from formbook.systems.fibs import Fibs

_BIRDS = (
    "Avocet Bittern Curlew Dunlin Egret Fulmar Gannet Heron Ibis Jackdaw Kestrel Linnet Merlin "
    "Nightjar Osprey Petrel Quail Redwing Siskin Teal Veery Wren Whimbrel Yellowlegs Brambling "
    "Chough Dipper Eider Firecrest Goshawk Hobby Knot Lapwing Magpie Oriole Plover"
)
# Each club's name, its night of the week, its usual length, and its members among the birds.
_CLUBS = (
    ("Harbour Club", 1, 5, slice(0, 16)),
    ("Old Town", 3, 7, slice(12, 27)),
    ("Riverside", 5, 5, slice(24, 36)),
)
# Each cup's name, how many days ago it was, its settings, its players and the matches played.
_CUPS = (
    ("Captain's Cup", 9, {"length": [5, 5, 7, 9]}, 11, 10),
    ("Harbour Open", 0, {"length": [5, 5, 7], "consolation": True, "lower_length": [3]}, 13, 7),
)
_WEEKS = 104
_ROUNDS_A_NIGHT = 3
_SPREAD = 130


@dataclass(frozen=True)
class Demo:
    club: Club
    username: str
    password: str


def build_demo(seed: int = 7) -> Demo:
    Site(pk=1, name="Formbook demo: simulated clubs").save()
    today = timezone.localdate()
    random, names = np.random.default_rng(seed), _BIRDS.split()
    strengths = random.normal(0, _SPREAD, len(names))
    # How often each turns up, and the week in which they join.
    keenness = random.beta(2, 2.2, len(names))
    joined = np.where(
        random.random(len(names)) < 0.3, random.integers(0, _WEEKS - 4, len(names)), 0
    )
    for name, weekday, usual_length, members in _CLUBS:
        last_night = today - timedelta((today.weekday() - weekday - 1) % 7 + 1)
        rows = []
        for week in range(_WEEKS):
            # Now and then someone visits from another club.
            chance = np.full(len(names), 0.01)
            chance[members] = keenness[members]
            present = np.flatnonzero((random.random(len(names)) < chance) & (joined <= week))
            night = last_night - timedelta(weeks=_WEEKS - 1 - week)
            rows += [
                (night, names[a], names[b], length)
                for a, b, length in _night(random, present, strengths, usual_length)
            ]
        matches = read(pl.DataFrame(rows, ["date", "winner", "loser", "length"], orient="row"))
        done = import_matches(matches, name, options=ImportOptions(add_repeats=True))

    club = Club.objects.get(name=_CLUBS[0][0])
    demo = Demo(club, "officer", new_secret()[:14])
    user = User.objects.create_user(demo.username, password=demo.password)
    club.officers.add(user)
    officer = Actor(officer_of=frozenset([club.pk]), user_id=user.pk)
    regulars = Player.objects.filter(name__in=names[_CLUBS[0][3]]).order_by("pk")
    strength_of = {player.pk: strengths[names.index(player.name)] for player in regulars}
    for name, days_ago, settings, entrants, matches_played in _CUPS:
        day = today - timedelta(days_ago)
        cup = Event(club=club, game=done.game, name=name, date=day, settings=settings)
        cup.format = Event.Format.KNOCKOUT
        _play_cup(random, officer, cup, dict(list(strength_of.items())[:entrants]), matches_played)

    # Something for the officer's queue.
    player_index = PlayerIndex([done.game])
    regular = int(np.flatnonzero(player_index.at(club.pk))[0])
    report(
        Actor(device=new_secret()),
        done.game,
        club,
        Result(club.today(), (("Sandpiper",), (regular,)), (1, 2), 5),
    )
    return demo


def _play_cup(
    random: np.random.Generator, officer: Actor, cup: Event, strengths: dict[int, float], count: int
) -> None:
    events.add_event(officer, cup)
    events.set_attendance(officer, cup.pk, list(strengths))
    events.make_draw(officer, cup.pk)
    for _ in range(count):
        cup.refresh_from_db()
        pairing = min(Draw.load(cup).play.pairings, key=lambda each: (each.round, each.number))
        a, b, length = pairing.a, pairing.b, pairing.length or 1
        a_wins = random.random() < Fibs().expect(strengths[a] - strengths[b], 0, 2, length)
        sides = ((a,), (b,)) if a_wins else ((b,), (a,))
        score = ((length, int(random.integers(length))),)
        report(officer, cup.game, cup.club, Result(cup.date, sides, (1, 2), length, score=score))


def _night(
    random: np.random.Generator, present: Array, strengths: Array, usual_length: int
) -> list[tuple[int, int, int]]:
    """Winners, losers and lengths."""
    matches = []
    for _ in range(_ROUNDS_A_NIGHT):
        for a, b in random.permutation(present)[: len(present) // 2 * 2].reshape(-1, 2).tolist():
            length = usual_length + int(random.choice([-2, 0, 2], p=[0.1, 0.75, 0.15]))
            a_wins = random.random() < Fibs().expect(strengths[a] - strengths[b], 0, 2, length)
            matches.append((a, b, length) if a_wins else (b, a, length))
    return matches
