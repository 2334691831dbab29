"""Asking an officer who is who, among the names in a file, a paste or an email."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django import forms
from django.http import QueryDict

from formbook.site.clubs.models import name_keys
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.doubts import Doubt, check_names
from formbook.site.intake.naming import Choices
from formbook.site.intake.newcomers import Namesake, Who
from formbook.site.ledger.results import Result
from formbook.site.web.picker import club_and_last_match
from formbook.site.web.scope import Scope

MOST_ASKED = 300
# Past this, a long page would be slow to make, so the club's players are not listed.
_MOST_OPTIONS = 20_000
_FEWEST_TO_ANSWER_AT_ONCE = 4
_PREFIX = "names"
# A yes to a new player lapses if someone of that name is added before it is confirmed.
_NEW, _NAMESAKE, _SAME_AS, _JOIN = "new", "namesake", "as:", "join"


class NameForm(forms.Form):
    """One name and its answer. The name is sent too, since the next reading may list others."""

    name = forms.CharField(widget=forms.HiddenInput, strip=False)
    player = forms.CharField(widget=forms.Select, required=False, strip=False)


NameFormSet = forms.formset_factory(NameForm, extra=0, max_num=MOST_ASKED, absolute_max=MOST_ASKED)


class RestForm(forms.Form):
    prefix = _PREFIX

    rest = forms.ChoiceField(
        label="Every name that you leave open is",
        required=False,
        choices=[
            ("", "Still to be answered"),
            (_NEW, "A new player"),
            (_JOIN, "The site's player of that very name, or else a new player"),
        ],
    )


class NameChoices:
    """The questions about a batch's names, and the answers that `data` has for them.

    With `offers_all`, a name that is plainly new can be given to one of the club's players too.
    """

    def __init__(
        self, scope: Scope, batch: NameBatch, data: QueryDict | None, *, offers_all: bool = False
    ) -> None:
        assert scope.club
        self._scope, self._data = scope, data
        check = check_names(batch, scope.game, scope.club, scope.player_index)
        self.members = check.members
        self._doubts = sorted(
            check.doubts, key=lambda doubt: (not doubt.erased, not doubt.needs_answer, doubt.name)
        )
        offers_all = offers_all and bool(scope.player_index.at(scope.club_id).any())
        self._asked = [
            doubt for doubt in self._doubts if offers_all or doubt.needs_answer or doubt.erased
        ][:MOST_ASKED]
        self.new = sum(not (doubt.namesakes or doubt.erased) for doubt in self._doubts)
        self.doubtful = sum(doubt.needs_answer or bool(doubt.erased) for doubt in self._doubts)
        self.rest = RestForm(data) if self.doubtful >= _FEWEST_TO_ANSWER_AT_ONCE else None

    @cached_property
    def unanswered(self) -> list[str]:
        return [doubt.name for doubt in self._doubts if not self._answer(doubt)]

    def is_valid(self) -> bool:
        return not self.unanswered

    @property
    def is_cut_short(self) -> bool:
        return self.doubtful > MOST_ASKED

    @cached_property
    def formset(self) -> Any:
        initial = [
            {"name": doubt.name, "player": self._given(doubt) or _default(doubt)}
            for doubt in self._asked
        ]
        formset = NameFormSet(prefix=_PREFIX, initial=initial)
        members = self._club_players()
        for form, doubt in zip(formset, self._asked, strict=True):
            field = form.fields["player"]
            field.label, field.help_text = doubt.name, self._hint(doubt)
            field.widget.choices = [*self._options(doubt), *members]
        return formset

    @cached_property
    def choices(self) -> Choices:
        """The answers that the names alone would not give."""
        answers = {doubt.name: self._answer(doubt) for doubt in self._doubts}
        chosen: dict[str, int | str | None] = {}
        for name, answer in answers.items():
            other = name
            # A name is only offered fuller or commoner ones, so this comes to an end.
            while answers[other].startswith(_SAME_AS):
                other = answers[other].removeprefix(_SAME_AS)
            if answers[other].isdecimal():
                chosen[name] = int(answers[other])
            elif other != name:
                chosen[name] = other
            elif answer == _NAMESAKE:
                chosen[name] = None
        return chosen

    def applied_to(self, results: Sequence[Result[Who]]) -> list[Result[Who]]:
        """The results with each name as it was answered. One that is still open is a new player."""
        meant: dict[str, Who] = {name: Namesake(name) for name in self.unanswered}
        for name, who in {**self.members, **self.choices}.items():
            meant[name] = who if isinstance(who, int) else Namesake(who or name)
        by_key = dict(zip(name_keys(list(meant)), meant.values(), strict=True))
        typed = list({who for each in results for who in each.players if isinstance(who, str)})
        spellings = zip(typed, name_keys(typed), strict=True)
        answered: dict[Who, Who] = {name: by_key.get(key, name) for name, key in spellings}
        return [
            result.with_players(answered.get(who, who) for who in result.players)
            for result in results
        ]

    @cached_property
    def _sent(self) -> dict[str, str]:
        formset = NameFormSet(self._data, prefix=_PREFIX)
        filled = (form.cleaned_data for form in formset if form.is_valid())
        return {each["name"]: each["player"] for each in filled if each}

    def _given(self, doubt: Doubt) -> str:
        """The answer that was sent for a name, if it is still one that would be offered."""
        answer = self._sent.get(doubt.name, "")
        if not answer:
            return ""
        players = [*doubt.namesakes, *doubt.near_players, *self._member_ids, doubt.erased or ""]
        others = (_SAME_AS + name for name in doubt.near_names)
        return answer if answer in {*map(str, players), *others, _as_new(doubt)} else ""

    def _answer(self, doubt: Doubt) -> str:
        if answer := self._given(doubt) or _default(doubt):
            return answer
        rest = self.rest.cleaned_data["rest"] if self.rest and self.rest.is_valid() else ""
        if rest == _JOIN and doubt.namesakes:
            return str(doubt.namesakes[0]) if len(doubt.namesakes) == 1 else ""
        return _as_new(doubt) if rest else ""

    @cached_property
    def _member_ids(self) -> list[int]:
        player_index = self._scope.player_index
        here = np.flatnonzero(player_index.at(self._scope.club_id)).tolist()
        if len(here) * len(self._asked) > _MOST_OPTIONS:
            return []
        return [player for player in here if player not in player_index.directory.erased]

    def _club_players(self) -> list[Any]:
        shown = self._scope.player_index.directory.name
        options = [(str(player), shown(player)) for player in self._member_ids]
        options.sort(key=lambda option: option[1].casefold())
        return [("The club's players", options)] if options else []

    def _options(self, doubt: Doubt) -> list[tuple[str, str]]:
        shown = self._scope.player_index.directory.name
        new = "A new player of the same name" if doubt.namesakes else "A new player"
        return [
            *([("", "Choose one")] if doubt.needs_answer else []),
            *([(str(doubt.erased), shown(doubt.erased))] if doubt.erased else []),
            *(
                (str(player), f"{shown(player)} ({club_and_last_match(self._scope, player)})")
                for player in (*doubt.namesakes, *doubt.near_players)
            ),
            *((_SAME_AS + name, f"The same person as {name}") for name in doubt.near_names),
            (_as_new(doubt), new),
        ]

    def _hint(self, doubt: Doubt) -> str:
        if doubt.erased:
            return "This name has the matches of a player who was erased, so it is not stored."
        if len(doubt.namesakes) > 1:
            return "Several players have this name."
        if doubt.namesakes:
            return "Someone of this name plays at another club."
        near = [
            *map(self._scope.player_index.directory.name, doubt.near_players),
            *doubt.near_names,
        ]
        return f"Is this {near[0]}?" if near else ""


def _as_new(doubt: Doubt) -> str:
    return _NAMESAKE if doubt.namesakes or doubt.erased else _NEW


def _default(doubt: Doubt) -> str:
    return "" if doubt.needs_answer else str(doubt.erased or _NEW)
