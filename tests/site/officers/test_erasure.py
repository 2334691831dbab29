"""An erased player's name is nowhere, no rating moves, and no file brings them back."""

import os
import re
from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import date
from html import unescape
from io import BytesIO
from random import Random
from urllib.parse import urlsplit

import pytest
from anyascii import anyascii

import formbook as fb
from formbook.site.actions import details, merging, openings, pasting, seasons, undoing
from formbook.site.actions.erasure import erase
from formbook.site.backups.check_ledger import ledger_faults
from formbook.site.clubs.models import Club, Game, Player, Season
from formbook.site.clubs.roles import Actor
from formbook.site.intake import amend
from formbook.site.intake.importing import add_batch
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.report import report
from formbook.site.ledger import queries
from formbook.site.ledger.models import Change, Job, Revision
from formbook.site.ledger.results import Result
from formbook.site.standings.memory import standings_of
from tests.site.officers.steps import DAY, HEAD, PASTE, do, merge, refusal, undo, upload, who_is_who
from tests.site.support import (
    Page,
    database,
    forget_standings,
    get,
    id_of,
    patch,
    play,
    results,
)

ADMIN = Actor(is_admin=True)
NAME = "Żelda O’Quill"
SPELLINGS = [NAME, "Zelda O'Quil", "zelda oquill", "Z. O'Quill", "Zelda"]
TRACES = re.compile("zeld|quil")


def traces(text):
    plain = anyascii(unescape(text)).lower()
    return [plain[max(each.start() - 60, 0) : each.end() + 20] for each in TRACES.finditer(plain)]


def stored():
    """Sessions and keys are random letters, which may spell anything."""
    rows = (row for label, rows in database().items() if "sessions" not in label for row in rows)
    text = str(
        [{name: value for name, value in row.items() if name not in _RANDOM} for row in rows]
    )
    # JSON columns escape their accents.
    return re.sub(r"\\+u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), text)


_RANDOM = ("password", "member_key", "device")


def figures():
    return standings_of(Game.objects.get()).table().drop("player").sort("id").to_dicts()


def pages(client):
    """Each page of matches, players, seasons and the log that links lead to."""
    queue = deque(["/", "/results", "/desk", "/desk/log", "/clubs/north/seasons"])
    queue += ["/desk/clubs/north/players?q=e", "/api/v1/matches", "/api/v1/ratings"]
    queue += [
        f"/matches/{match}" for match in set(Revision.objects.values_list("match", flat=True))
    ]
    seen = set(queue)
    while queue:
        reply = client.get(path := queue.popleft())
        if reply.status_code == 200:
            yield path, re.sub(r'name="(csrfmiddlewaretoken|key)" value="[^"]*"', "", reply.text)
            for tag, attributes in Page(reply).elements:
                link = urlsplit(attributes.get("href") or "").path if tag == "a" else ""
                if (
                    re.search(r"/(players|log|seasons)/\d+$|/nights/[\d-]+$", link)
                    and link not in seen
                ):
                    seen.add(link)
                    queue.append(link)


class Officer:
    """Does things at random, in which one player's name turns up wherever it can be typed."""

    def __init__(self, seed):
        self.random, self.game = Random(seed), Game.objects.get()
        self.club = Club.objects.get(slug="north")
        rows = f"2025-03-01,{NAME},Bob,5\n2025-03-01,Cy,Di,5\n2025-03-02,Ed,Cy,5\n"
        add_batch(ADMIN, self.game, self.club, fb.read(BytesIO((HEAD + rows).encode())), {})
        self.player = id_of(NAME)

    def words(self):
        frame = self.random.choice(["{}", "At {}'s house", "{} Cup", "Thanks, {}!"])
        return frame.format(self.random.choice([*SPELLINGS, "O Quill", "ZELDA", "nobody"]))

    def other(self):
        return self.random.choice([id_of(name) for name in ("Bob", "Cy", "Di", "Ed")])

    def result(self, winner=None):
        day, winner = date(2025, 3, self.random.randint(1, 4)), winner or self.other()
        sides = (winner,), (self.other(),)
        return Result(day, sides, (1, 2), 5, context=self.words(), note=self.words())

    def match(self):
        return self.random.choice(list(Revision.objects.current().order_by("match"))).match

    def paste(self):
        result = self.result(self.random.choice([self.player, None]))
        pasting.paste_results(ADMIN, self.game, self.club, [(1, result)])

    def report_twice(self):
        result = self.result(self.random.choice([self.player, None]))
        pasting.paste_results(ADMIN, self.game, self.club, [(1, replace(result, note=""))])
        pasting.paste_results(ADMIN, self.game, self.club, [(1, result)])

    def misspell(self):
        """The slip is put right in one of three ways."""
        slip = self.result(self.random.choice(SPELLINGS[1:]))
        made = report(ADMIN, self.game, self.club, slip).match
        twin, way = made.result.players[0], self.random.randrange(3)
        right = made.result.with_players([self.player, made.result.players[1]])
        with suppress(RefusalError):
            if way == 0:
                return amend.correct(ADMIN, made.match, lambda _: right, self.words())
            if way == 1:
                return merging.merge(ADMIN, self.player, twin, self.words())
        return amend.void(ADMIN, made.match, self.words())

    def correct(self):
        def noted(current):
            return replace(current.result, note=self.words(), context=self.words())

        amend.correct(ADMIN, self.match(), noted, self.words())

    def void(self):
        amend.void(ADMIN, self.match(), self.words())

    def merge_and_unmerge(self):
        pair = self.random.sample([self.player, self.other()], 2)
        undoing.undo(ADMIN, merging.merge(ADMIN, *pair, self.words()).pk, self.words())

    def split_and_rejoin(self):
        theirs = [each.match for each in queries.with_player(self.player).current()][:1]
        change = merging.split(ADMIN, self.player, theirs, "Zeldy the Younger", self.words())
        undoing.undo(ADMIN, change.pk)

    def rename(self):
        name = self.random.choice(SPELLINGS[:3])
        details.change_details(ADMIN, self.player, name, ["Quilly"], "zelda@example.org")

    def merge_twice_and_unmerge(self):
        first = merging.merge(ADMIN, (kept := self.other()), self.player)
        with suppress(RefusalError):
            undoing.undo(ADMIN, merging.merge(ADMIN, self.other(), kept).pk)
        undoing.undo(ADMIN, first.pk)

    def open_with(self):
        rating = self.game.system.rating(1600)
        openings.set_openings(
            ADMIN, self.game, self.club, {"Zeldinha": rating}, {"Zeldinha": self.player}
        )

    def season(self):
        season = Season.objects.first() or Season(club=self.club, game=self.game)
        span = {"first_day": date(2025, 1, 1), "last_day": date(2025, 4, 1), "fewest_matches": 1}
        seasons.set_frozen(ADMIN, season, False) if season.pk else None
        seasons.save_season(ADMIN, season, name=self.words(), **span)
        seasons.set_frozen(ADMIN, season, True)
        if self.random.random() < 0.3:
            seasons.delete_season(ADMIN, season)

    def undo(self):
        """A merge that is undone leaves two people, of whom only one asks to be erased."""
        standing = Change.objects.filter(
            undone_by=None, job__in=(Job.PASTE, Job.DETAILS, Job.SEASON)
        )
        if last := standing.order_by("pk").last():
            undoing.undo(ADMIN, last.pk, self.words())

    def act(self, steps):
        actions = [
            *(self.paste, self.report_twice, self.misspell, self.correct, self.void, self.rename),
            *(
                self.merge_and_unmerge,
                self.split_and_rejoin,
                self.merge_twice_and_unmerge,
                self.open_with,
            ),
            *(self.season, self.undo),
        ]
        for action in self.random.choices(actions, k=steps):
            with suppress(RefusalError):
                action()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 4))))
def test_no_trace_is_left_after_any_actions(seed, game, admin):
    game.use(fb.Form()).save()
    officer = Officer(seed)
    officer.act(20)
    before = figures()
    assert traces(stored())
    erase(ADMIN, officer.player)
    assert traces(stored()) == []
    shown = dict(pages(admin))
    assert any("Former player" in text for text in shown.values())
    assert {path: found for path, text in shown.items() if (found := traces(text))} == {}
    assert figures() == [pytest.approx(row) for row in before]
    forget_standings()
    assert figures() == [pytest.approx(row) for row in before]
    assert list(ledger_faults()) == []
    assert {"Bob", "Cy", "Di", "Ed"} <= set(Player.objects.values_list("name", flat=True))


def test_contexts_stay_apart_and_together_as_they_were(api):
    play(api, "Zelda Quill", "Bob")
    contexts = ["Zelda's house", "ZELDA'S HOUSE", "Quill's house", "███'s house", "Clay"]
    matches = [play(api, "Bob", "Cy", context=context) for context in contexts]
    erase(ADMIN, id_of("Zelda Quill"))
    after = [get(api, f"matches/{match}")["context"].lower() for match in matches]
    assert traces(str(after)) == []
    assert (after[0], len(set(after)), after[3:]) == (after[1], 4, ["███'s house", "clay"])


def test_an_undone_merge_does_not_make_the_other_name_theirs(api, officer):
    play(api, "Zelda Quill", "Bob")
    match = play(api, "Ann Lee", "Cy", note="Ann Lee's first win")
    undo(officer, merge(officer, "Zelda Quill", "Ann Lee"))
    erase(ADMIN, id_of("Zelda Quill"))
    assert get(api, f"matches/{match}")["note"] == "Ann Lee's first win"


def test_a_nickname_that_was_corrected_goes_too(api):
    play(api, "Ann Lee", "Bob")
    patch(api, play(api, "Zeldy", "Bob"), winner="Ann Lee")
    erase(ADMIN, id_of("Ann Lee"))
    assert traces(stored()) == []


@pytest.fixture
def erased(api, officer):
    """A player whose matches were pasted, with no lengths, and who has been erased."""
    do(officer, PASTE, text="Zelda Quill beat Bob\nCy beat Zelda Quill\nBob beat Cy", date=DAY)
    erase(ADMIN, player := id_of("Zelda Quill"))
    return f"Former player {player}"


@pytest.mark.parametrize("way", ["command", "desk"])
@pytest.mark.parametrize("day", [DAY, "2025-02-28"])
def test_a_file_does_not_bring_back_a_pasted_player(way, day, erased, api, officer, import_text):
    rows = [(day, "Zelda Quill", "Bob"), (day, "Cy", "Z Quill"), (day, "Bob", "Cy")]
    rows = (
        rows
        if day == DAY
        else [tuple(each.replace("Z Q", "Zelda Q") for each in row) for row in rows]
    )
    file = "Date,Winner,Loser,Length\n" + "".join(f"{','.join(row)},7\n" for row in rows)
    file += "2025-03-08,Di,Bob,5\n2025-03-08,Zelda Quill,Di,5\n"
    if way == "command":
        assert "matches of erased players" in import_text(file).err
    else:
        path = upload(officer, file)
        do(officer, path, **who_is_who(officer.get(path), {}))
    assert traces(stored()) == []
    assert results(api)[3:] == [("Di", "Bob"), (erased, "Di")]


def test_a_night_pasted_again_does_not_bring_them_back(erased, officer):
    words = refusal(officer, PASTE, text="Zelda Quill beat Bob\nCy beat Zelda Quill", date=DAY)
    assert "Not added again" in words
    assert "a player who was erased" in words


def test_an_officer_can_say_that_it_is_someone_else(erased, api, officer):
    form = {"text": "Flo beat Bob\nCy beat Flo", "date": DAY}
    do(officer, PASTE, **form, **who_is_who(officer.post(PASTE, form), {"Flo": "A new player"}))
    assert results(api)[3:] == [("Flo", "Bob"), ("Cy", "Flo")]


def test_a_newcomer_with_one_like_match_is_not_taken_for_them(erased, api, import_text):
    import_text(HEAD + f"{DAY},Flo,Bob,5\n{DAY},Flo,Cy,5\n")
    assert results(api)[3:] == [("Flo", "Bob"), ("Flo", "Cy")]
