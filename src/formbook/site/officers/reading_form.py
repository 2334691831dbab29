"""How an uploaded file is to be read: its options, and what each column holds."""

import re
from collections import defaultdict
from io import BytesIO
from typing import Any

from django import forms
from django.http import QueryDict

from formbook.errors import InputError
from formbook.interface import command_line_spelling
from formbook.matches import Matches
from formbook.reading.ambiguous import Ambiguous, merged
from formbook.reading.columns.roles import FIT_ROLES, ROLES
from formbook.reading.options import Columns
from formbook.reading.preview import Preview, preview
from formbook.reading.read import read_quietly
from formbook.site.clubs.models import Upload
from formbook.site.digests import digest
from formbook.site.officers.reading_answers import Answers, Button

_MOST_COLUMNS = 200
_ROLE_NAMES = {
    "": "Not used",
    "winner": "Winner",
    "loser": "Loser",
    "a": "First side",
    "b": "Second side",
    "home": "Home side",
    "away": "Away side",
    "result": "First side's result",
    "score-a": "First side's score",
    "score-b": "Second side's score",
    "score": "Score, or a set",
    "date": "Date",
    "length": "Match length",
    "match": "Which match a row is of",
    "ranking": "Players in order of finish",
    "players": "Players in no order",
    "fixture": "Both sides, as in Ann v Bob",
    "sentence": "A result in words, as in Ann beat Bob",
    "periods": "Each side's score in turn, to be added up",
    "counts": "Number of matches, or of wins, draws and losses",
    "margin": "First side's lead",
    "opponents": "An opponent in a cross-table",
    "rounds": "A round on a wall chart",
    "time": "Time of day",
}
_ROLE_CHOICES = _ROLE_NAMES | {
    role: role.replace("-", " ").capitalize()
    for role in ROLES
    if role not in (*_ROLE_NAMES, *FIT_ROLES)
}
_DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
# The reader's advice names the command line's options. These are the same things on this page.
_ADVICE = {
    "--column": "Say below what each column holds.",
    "--sheet": "Choose a sheet below.",
    "--skip-bad": "Fix the file, or choose below to skip such rows.",
    "--aliases": "If they are one person, merge them afterwards.",
    "--all-new": "If they are other matches, say below that none was imported before.",
    "--encoding": "If names look wrong, save the file as UTF-8.",
}


def opened(upload: Upload) -> BytesIO:
    file = BytesIO(upload.content)
    file.name = upload.name
    return file


def for_a_page(message: str) -> str:
    """A message from the reader, with its advice put in this page's terms."""

    def reworded(sentence: re.Match[str]) -> str:
        return " " + next((new for old, new in _ADVICE.items() if old in sentence[0]), "")

    for order, words in _DATE_ORDERS.items():
        message = message.replace(f"read as {order}", f"read {words.lower()}")
    lines = (re.sub(r" \(--[^)]*\)", "", line) for line in message.split("\n"))
    sentences = r"(?:^|(?<=\.) )(?:(?!\. ).)*?(?<!\S)--[a-z](?:(?!\. ).)*\.?"
    return "\n".join(re.sub(sentences, reworded, line).strip() for line in lines).strip()


class ReadingForm(forms.Form):
    sheet = forms.ChoiceField(required=False)
    dates = forms.ChoiceField(
        label="Order of dates",
        required=False,
        choices={"": "As they show"} | _DATE_ORDERS,
    )
    header = forms.ChoiceField(
        label="The first row",
        required=False,
        choices={"": "As it looks", "yes": "Is a header", "no": "Is a result"},
    )
    lower_wins = forms.BooleanField(label="The lower score wins", required=False)
    skip_bad = forms.BooleanField(label="Skip rows that can't be understood", required=False)
    all_new = forms.BooleanField(
        label="None of its rows was imported before",
        required=False,
        help_text="For a new sheet that looks like a copy of an earlier one.",
    )

    @command_line_spelling()
    def __init__(self, upload: Upload, posted: QueryDict | None) -> None:
        """Raise `InputError` if the file can't be opened at all."""
        super().__init__(posted.copy() if posted else {})
        self._upload = upload
        self.found = preview(opened(upload))
        self.answers = Answers(upload, self.found, posted)
        self.doubt: Ambiguous | None = None
        sheets = self.found.sheets
        self.fields["sheet"].choices = {"": "Those with results"} | {name: name for name in sheets}  # type: ignore[attr-defined]
        if self.is_valid() and self._options:
            self.found = preview(opened(upload), **self._options)
        if not sheets:
            del self.fields["sheet"]
        self.options = list(self)
        self._add_columns(self.found)

    def _add_columns(self, found: Preview) -> None:
        self.table = digest(found.sheet, found.headers, self.answers.options)[:16]
        data: Any = self.data
        # Answers about another sheet's columns say nothing of these.
        self._as_found = {
            column: role for role, at in reversed(found.roles.items()) for column in at
        }
        for column, header in enumerate(found.headers[:_MOST_COLUMNS], 1):
            cells = (row[column - 1][:30] for row in found.rows[:3])
            self.fields[f"role{column}"] = forms.ChoiceField(
                label=header[:60] or f"Column {column}",
                choices=_ROLE_CHOICES,
                required=False,
                help_text=" · ".join(filter(None, cells)),
            )
            if data.get("table") != self.table:
                data[f"role{column}"] = self._as_found.get(column, "")
        self.columns = [self[name] for name in self.fields if name.startswith("role")]
        self.full_clean()

    @property
    def _options(self) -> dict[str, Any]:
        given = {name: self.cleaned_data.get(name) or None for name in ("sheet", "dates")}
        header = {"yes": True, "no": False}.get(self.cleaned_data["header"])
        ticks = {name: self.cleaned_data[name] for name in ("lower_wins", "skip_bad")}
        chosen = {name: value for name, value in (given | ticks).items() if value}
        return self.answers.options | chosen | ({} if header is None else {"header": header})

    @command_line_spelling()
    def matches(self) -> Matches:
        """It may raise `Ambiguous` too, which is then kept as `doubt`."""
        if not self.is_valid():
            raise InputError("One of the answers below needs another look.")
        if columns := self._columns():
            self.chosen = merged(self._options, {"columns": columns})
        else:
            self.chosen = self._options
        try:
            return read_quietly(opened(self._upload), details=True, **self.chosen)
        except Ambiguous as doubt:
            self.doubt = doubt
            raise
        except InputError as error:
            # The page lists the columns itself.
            cause, listed, _ = str(error).partition("\nName the columns")
            raise InputError(f"{cause} {_ADVICE['--column']}" if listed else cause) from None

    def remember(self) -> None:
        self.answers.remember(self.chosen)

    @property
    def buttons(self) -> list[Button]:
        return self.answers.buttons(self.doubt, self.chosen) if self.doubt else []

    @property
    def asks_for_owner(self) -> bool:
        return bool(self.doubt and "owner" in self.doubt.answers[0].sets)

    def _columns(self) -> Columns | None:
        """What was changed. The rest is left to the headers, which can say more than roles."""
        chosen, detected = defaultdict(list), self.found.roles
        for column, field in enumerate(self.columns, 1):
            if role := self.cleaned_data[field.name]:
                chosen[role].append(column)
        shown = {column: role for column, role in self._as_found.items() if column <= _MOST_COLUMNS}
        if {column: role for role, at in chosen.items() for column in at} == shown:
            return None
        kept = {role for role, at in chosen.items() if sorted(detected.get(role, ())) == at}
        every = {role: chosen.get(role) for role in ROLES if role not in FIT_ROLES}
        changed = {role: at for role, at in every.items() if role not in kept}
        found = preview(opened(self._upload), **merged(self._options, {"columns": changed})).roles
        return changed if {role: sorted(at) for role, at in found.items()} == chosen else every
