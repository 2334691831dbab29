"""After any run of changes, the site shows what `fb.rate` makes of the same matches."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta
from itertools import groupby
from random import Random

import pytest
from django.contrib.auth.models import User

import formbook as fb
from formbook.site.intake.importing import ImportOptions, import_matches
from formbook.site.ledger.models import Revision
from formbook.systems import all_systems
from tests.site.model import Match, Model, as_frame
from tests.site.support import (
    allow_every_shape,
    forget_standings,
    get,
    id_of,
    patch,
    post,
    table,
)

SYSTEMS = {name: kind() for name, kind in all_systems().items()} | {
    "form": fb.Form(protect_winners=True),
    "glicko-weekly": fb.Glicko(period=7),
    "glicko2-monthly": fb.Glicko2(period=30),
}
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
CLUBS = ["north", "south"]
SHAPES = [[1, 1]] * 4 + [[2, 2], [1, 2], [1, 1, 1], [2, 1, 1, 1]]
STEPS = 30
FIGURES = ("rating", "deviation", "matches", "wins", "draws", "losses", "experience", "provisional")


class Season:
    """Does each thing both to the site and to the model."""

    def __init__(self, seed, api, admin, clock):
        self.random, self.api, self.admin, self.clock = Random(seed), api, admin, clock
        self.model, self.files = Model(), defaultdict(list)

    @property
    def today(self):
        return self.clock.now.date()

    def step(self):
        changes = [self.correct, self.correct, self.void, self.void, self.restore, self.dispute]
        choices = [self.report] * 7 + [self.grow_file, self.wait, self.wait]
        self.random.choice(choices + changes * bool(self.model.counted()))()

    def any_match(self):
        random = self.random
        sizes = random.choice(SHAPES)
        # The club grows, so that newcomers keep arriving.
        names = random.sample(NAMES[: 5 + len(self.model.matches) // 3], sum(sizes))
        return Match(
            random.choice(CLUBS),
            self.today - timedelta(random.choice([0, 0, 0, 0, 1, 9, 70])),
            [[names.pop() for _ in range(size)] for size in sizes],
            [random.randint(1, 4) for _ in sizes],
            random.choice([1, 5, 7]),
            rated=random.random() > 0.15,
        )

    def body(self, match):
        known = {name for each in self.model.counted() for name in each.players}
        sides = [[name if name in known else {"new": name} for name in s] for s in match.sides]
        facts = {name: getattr(match, name) for name in ("date", "places", "length", "rated")}
        return {"sides": sides, **facts}

    def report(self):
        match = self.any_match()
        reply = post(self.api, club=match.club, **self.body(match))
        assert reply.status_code == 201, reply.text
        self.model.add(replace(match, id=reply.json()["id"]))

    def correct(self):
        match, new = self.random.choice(self.model.counted()), self.any_match()
        new.date = self.random.choice([new.date, match.date])
        reply = patch(self.api, match.id, **self.body(new))
        assert reply.status_code == 200, reply.text
        self.model.correct(match, new)

    def void(self):
        match = self.random.choice(self.model.counted())
        assert self.api.delete(f"/api/v1/matches/{match.id}").status_code == 200
        match.counts = False

    def restore(self):
        void = [match for match in self.model.matches if not match.counts]
        match = self.random.choice(void or self.model.matches)
        assert self.admin.post(f"/desk/matches/{match.id}/accept").status_code == 302
        match.counts = True

    def dispute(self):
        match = self.random.choice(self.model.counted())
        assert self.admin.post(f"/matches/{match.id}/dispute", {"reason": "No"}).status_code == 302

    def wait(self):
        self.clock.advance(days=self.random.choice([1, 6]))
        # A long season would outlast the session.
        self.admin.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")

    def grow_file(self):
        """The club's file gains a match and its rematch, and is imported again."""
        match = replace(self.any_match(), date=self.today, rated=True)
        self.files[match.club] += [match, match]
        file, options = fb.read(as_frame(self.files[match.club])), ImportOptions(add_repeats=True)
        assert import_matches(file, match.club, options=options).added == 2
        last = Revision.objects.latest("number").match
        for number in (last - 1, last):
            self.model.add(replace(match, id=number))


def lines_of(rows):
    """By name, since players whom only rounding parts may be in either order."""
    return {
        row["player"]: {
            "last": int(str(row["last_played"]).replace("-", "")),
            **{name: row[name] for name in FIGURES},
        }
        for row in rows
    }


def check_table(season, system, club=None, as_of=None):
    day = as_of or season.today
    query = {name: value for name, value in {"club": club, "as_of": as_of}.items() if value}
    shown = table(season.api, **query)
    there = {
        name
        for match in season.model.rated(day)
        if club in (None, match.club)
        for name in match.players
    }
    ratings = season.model.ratings(system, day)
    expected = lines_of(ratings.table.to_dicts()) if there else {}
    assert lines_of(shown) == {name: pytest.approx(expected[name], abs=1e-8) for name in there}
    assert [row["rank"] for row in shown] == [
        1 + sum(other["rating"] > row["rating"] for other in shown) for row in shown
    ]


def check_career(season, history, name):
    rated = season.model.rated()
    rows = [row for row in history if row["player"] == name]
    own = [rated[row["match"] - 1] for row in rows]
    outings = get(season.api, f"players/{id_of(name)}/matches")["matches"][::-1]
    assert [each["id"] for each in outings] == [
        match.id for match in season.model.counted() if name in match.players
    ]
    for column in ("before", "change", "after"):
        shown = [each[column] for each in outings if each["rated"]]
        assert shown == pytest.approx([row[column] for row in rows], abs=1e-8)

    career = get(season.api, f"players/{id_of(name)}")
    outcomes = [match.outcome_for(name) for match in own]
    runs = [(outcome, len(list(run))) for outcome, run in groupby(outcomes)]
    assert career["row"]["recent"] == outcomes[-5:]
    assert career["row"]["change"] == pytest.approx(rows[-1]["change"], abs=1e-8)
    assert (career["streak"]["outcome"], career["streak"]["matches"]) == runs[-1]
    assert career["longest_streaks"] == {
        kind: max((length for outcome, length in runs if outcome == kind), default=0)
        for kind in ("win", "draw", "loss")
    }
    ratings_held = [rows[0]["before"], *(row["after"] for row in rows)]
    assert career["peak"]["rating"] == pytest.approx(max(ratings_held))
    assert career["score"] == pytest.approx(sum(row["result"] for row in rows))
    assert career["expected_score"] == pytest.approx(sum(row["expected"] for row in rows))

    before = {(row["match"], row["player"]): row["before"] for row in history}
    records, beaten = defaultdict(Counter), defaultdict(list)
    for row, match in zip(rows, own, strict=True):
        for side, score in match.rivals_of(name):
            for rival in side:
                records[rival][score] += 1
                if score == 1:
                    beaten[rival].append(before[row["match"], rival])
    assert {
        each["name"]: Counter({1: each["wins"], 0.5: each["draws"], 0: each["losses"]})
        for each in career["opponents"]
    } == records
    best = sorted(map(max, beaten.values()), reverse=True)[:5]
    assert [win["rating"] for win in career["best_wins"]] == pytest.approx(best)


def check_everything(season, system):
    for club in (None, *CLUBS):
        for days_ago in (0, 5, 400):
            as_of = season.today - timedelta(days_ago) if days_ago else None
            check_table(season, system, club, as_of)
    history = season.model.ratings(system, season.today).history.to_dicts()
    for name in {row["player"] for row in history}:
        check_career(season, history, name)


@pytest.mark.parametrize(("seed", "system"), list(enumerate(SYSTEMS.values())), ids=SYSTEMS)
def test_the_site_equals_a_fresh_replay(seed, system, clock, game, south, api, admin):
    game.use(system).save()
    allow_every_shape()
    season = Season(seed, api, admin, clock)
    for _ in range(STEPS):
        season.step()
        check_table(season, system, season.random.choice([None, *CLUBS]))
    check_everything(season, system)
    forget_standings()
    check_everything(season, system)
