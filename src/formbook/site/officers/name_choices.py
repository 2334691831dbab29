"""Asking which of the site's players the names in a file are."""

from typing import Any

import numpy as np
import polars as pl
from django import forms

from formbook.site.clubs.keys import digest
from formbook.site.intake.naming import Choices, candidates
from formbook.site.web.picker import whereabouts
from formbook.site.web.scope import Scope

MOST_ASKED = 300
# Past these, a long page would be slow to make: no near names are sought, and no members listed.
_MOST_COMPARISONS = 300_000
_MOST_OPTIONS = 20_000
_NEW = "new"


class NamesForm(forms.Form):
    """A field for each name that is not simply one of the club's players, doubtful ones first."""

    def __init__(self, scope: Scope, names: pl.Series, data: Any) -> None:
        super().__init__(data)
        self._scope, everyone = scope, scope.everyone
        here, count = everyone.at(scope.club_id), pl.col("ids").list.len()
        known = np.flatnonzero(everyone.at(None)).tolist()
        found = candidates(names, everyone).with_columns(
            pl.col("ids").list.set_intersection(pl.lit(known, pl.List(pl.UInt32)))
        )
        is_member = pl.col("ids").list.first().is_in(np.flatnonzero(here).tolist())
        doubtful = found.filter((count != 1) | ~is_member).sort(-count.cast(int), "name")
        self.members, self.new = len(found) - len(doubtful), len(doubtful.filter(count == 0))
        # With nobody on the site, there is nobody for a name to be.
        asked = doubtful.head(MOST_ASKED if known else 0).select("name", "ids").rows()
        members = np.flatnonzero(here).tolist() if here.sum() * len(asked) <= _MOST_OPTIONS else []
        self._members = sorted(
            (
                (str(player), everyone.directory.name(player))
                for player in members
                if player not in everyone.directory.erased
            ),
            key=lambda option: option[1].casefold(),
        )
        self._names: dict[str, str] = {}
        searches = _MOST_COMPARISONS // max(len(known), 1)
        likely = [
            (name, ids, ids or (everyone.near(name, 3) if number < searches else []))
            for number, (name, ids) in enumerate(asked)
        ]
        for name, ids, near in sorted(likely, key=lambda each: not each[2]):
            self._ask(name, ids, near)
        self.doubts = sum(bool(near) for _, _, near in likely)

    def _ask(self, name: str, same: list[int], likely: list[int]) -> None:
        shown = self._scope.everyone.directory.name
        options: list[Any] = [
            (str(player), f"{shown(player)} ({whereabouts(self._scope, player)})")
            for player in likely
        ]
        if len(same) > 1:
            options = [("", "Choose one"), *options, (_NEW, "A new player")]
            hint = "Several players have this name."
        elif same:
            options = [("", options[0][1]), (_NEW, "A new player of the same name")]
            hint = "Someone of this name plays at another club."
        else:
            options = [("", "A new player"), *options]
            hint = f"Is this {shown(likely[0])}?" if likely else ""
        if self._members:
            options.append(("The club's players", self._members))
        # By the name itself, since another reading of the file may list them in another order.
        field = f"who-{digest(name)[:12]}"
        self._names[field] = name
        self.fields[field] = forms.ChoiceField(
            label=name,
            choices=options,
            required=len(same) > 1,
            help_text=hint,
            error_messages={"required": "Say which player this is."},
        )

    @property
    def choices(self) -> Choices:
        return {
            self._names[field]: None if answer == _NEW else int(answer)
            for field, answer in self.cleaned_data.items()
            if answer
        }
