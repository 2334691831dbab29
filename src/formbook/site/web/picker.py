"""Choosing players: tap a recent one, or type a name and pick from the near ones."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext

from formbook.name_matching import alphabetical
from formbook.site.clubs.models import LONGEST_NAME, name_keys
from formbook.site.intake.newcomers import Namesake, Who, tidy_name
from formbook.site.intake.refusals import RefusalError
from formbook.site.standings.lists import indices_of
from formbook.site.web.converters import parse_id
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import points

_RECENT_PLAYERS = 12
_RECENT_MATCHES = 200
_NEW, _NAMESAKE = "new", "namesake"


@dataclass(frozen=True)
class Option:
    value: str
    name: str
    # What tells them from a namesake.
    detail: str = ""


def recent_players(scope: Scope) -> list[int]:
    """Return the club's latest players, by name, so that each keeps a place on the form.

    The phone's owner comes first.
    """
    log = scope.standings.log
    seats, _ = log.seats_in(indices_of(scope.standings, scope.club_id)[-_RECENT_MATCHES:])
    latest = list(dict.fromkeys(log.seats["player"][seats][::-1].tolist()))
    erased = scope.player_index.directory.erased
    latest = [player for player in latest if player not in erased][:_RECENT_PLAYERS]
    # A club that has taken up a new game knows its members from the old one. They come last.
    members = np.flatnonzero(scope.player_index.at(scope.club_id))[:_RECENT_PLAYERS].tolist()
    others = [player for player in members if player not in latest and player not in erased]
    others = others[: _RECENT_PLAYERS - len(latest)] if scope.game in scope.club_games else []
    name = scope.player_index.directory.name
    listed = sorted(latest + others, key=lambda each: (each in others, alphabetical(name(each))))
    return list(dict.fromkeys([scope.me, *listed])) if scope.me else listed


def chips(scope: Scope, players: list[int]) -> list[Option]:
    names = [scope.player_index.directory.name(player) for player in players]
    keys = name_keys(names)
    shared = Counter(keys)
    return [
        Option(str(player), name, _namesake_details(scope, player) if shared[key] > 1 else "")
        for player, name, key in zip(players, names, keys, strict=True)
    ]


def _namesake_details(scope: Scope, namesake: int) -> str:
    """Describe a namesake. Two may share a club and an evening, so the rating is given too."""
    rating = points(scope.standings.rating(namesake).rating, scope.game.system.decimals)
    return ", ".join(
        filter(
            None,
            (
                club_and_last_match(scope, namesake),
                gettext("rated %(rating)s") % {"rating": rating},
            ),
        )
    )


def club_and_last_match(scope: Scope, player: int) -> str:
    careers = scope.player_index.careers(player)
    if not careers:
        return ""
    last = max((career.last_played for career in careers if career.last_played), default=None)
    club = scope.clubs_by_id[careers[0].clubs[0]]
    if last is None:
        played = gettext("no match yet")
    else:
        day = date_format(last, "SHORT_DATE_FORMAT")
        played = gettext("last played %(day)s") % {"day": day}
    return f"{club}, {played}" if scope.has_clubs else played


@dataclass
class NameBox:
    """One box for a name. An answer carries the typed text, and lapses if that changes."""

    field_name: str
    text: str = ""
    answer: str = ""
    options: list[Option] = field(default_factory=list)
    error: str = ""

    def __post_init__(self) -> None:
        self.text = " ".join(self.text.split())[: LONGEST_NAME + 1]

    @classmethod
    def holding(cls, field_name: str, player: int, scope: Scope) -> Self:
        """Make a box with a known player in it. It offers a choice only if they have a namesake."""
        directory = scope.player_index.directory
        name = directory.name(player)
        box = cls(field_name, name, f"{player}|{name}")
        may_have_one = player < len(directory) and directory.keys[player] in directory.shared_keys
        if may_have_one and len(scope.player_index.called(name)) > 1:
            box.resolve(scope, may_add=False)
        return box

    @classmethod
    def chosen(cls, values: QueryDict, name: str, scope: Scope) -> tuple[Self, int | None]:
        """Return a box for a known player, and who it is. A link gives an id, and a form a name."""
        given = parse_id(values.get(name, ""))
        who: Who | None = given and scope.player_index.directory.successor(given)
        box = cls(name, values.get(f"name{name}", ""), values.get(f"who{name}", ""))
        if not (isinstance(who, int) and scope.player_index.has_played(who)):
            who = box.resolve(scope, may_add=False) if box.text else None
        return (cls.holding(name, who, scope), who) if isinstance(who, int) else (box, None)

    def resolve(self, scope: Scope, *, may_add: bool = True) -> Who | None:
        """Return who is meant.

        If that must be asked, return None and put the question in `error`.
        """
        try:
            name = tidy_name(self.text)
        except RefusalError as refusal:
            self.error = str(refusal)
            return None
        player_index = scope.player_index
        near, same = player_index.near(name), player_index.called(name)
        meant: dict[str, Who] = {f"{player}|{self.text}": player for player in near}
        describe = _namesake_details if len(same) > 1 else club_and_last_match
        self.options = [
            Option(value, player_index.directory.name(player), describe(scope, player))
            for value, player in zip(meant, near, strict=True)
        ]
        if may_add:
            # The answer lapses if someone of this name has been added since it was given.
            add = f"{_NAMESAKE if same else _NEW}|{self.text}"
            meant[add] = Namesake(name) if same else name
            detail = gettext("a new player of the same name") if same else gettext("a new player")
            self.options.append(Option(add, gettext("Add %(name)s") % {"name": name}, detail))
        if self.answer not in meant and len(same) == 1:
            # A twin is never made unasked, and neither is a stranger taken for a member.
            is_ours = (
                player_index.has_played(same[0], scope.club_id)
                and player_index.directory.name(same[0]) == name
            )
            self.answer = f"{same[0]}|{self.text}" if is_ours or not may_add else ""
        if not near and may_add:
            self.answer = f"{_NEW}|{self.text}"
        if self.answer not in meant:
            self.error = (
                gettext("Who do you mean?") if near else gettext("Nobody has a name like that.")
            )
        return meant.get(self.answer)
