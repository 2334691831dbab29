"""An event's settings, as an officer fills them in."""

from typing import Any

from django import forms

from formbook.site.clubs.models import Game
from formbook.site.events.models import MOST_ENTRANTS, Event
from formbook.site.intake.checks import EARLIEST_DATE, LONGEST_LENGTH
from formbook.site.web.forms import NameField, NumbersField, date_field

_MOST_ROUNDS = 100
_LATEST_YEAR = 2999
_KNOCKOUT = ("by_lot", "length", "lower_length")
# The fields that each format takes. They are named as its keywords are.
SETTINGS: dict[str, tuple[str, ...]] = {
    Event.Format.KNOCKOUT: (*_KNOCKOUT, "consolation"),
    Event.Format.DOUBLE_KNOCKOUT: _KNOCKOUT,
    Event.Format.SWISS: ("rounds", "length"),
    Event.Format.ROUND_ROBIN: ("twice", "boxes", "promoted", "length"),
    Event.Format.OPEN: ("doubles", "boards", "rounds", "length"),
}
_ANY_SETTING = {name for names in SETTINGS.values() for name in names}


def _number(label: str, least: int, most: int, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        min_value=least,
        max_value=most,
        required=False,
        help_text=help_text,
        widget=forms.NumberInput({"inputmode": "numeric"}),
    )


def _lengths(label: str, help_text: str) -> NumbersField:
    return NumbersField(1, LONGEST_LENGTH, _MOST_ROUNDS, label=label, help_text=help_text)


def _tick(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=help_text)


class EventForm(forms.Form):
    name = NameField()
    format = forms.ChoiceField(choices=Event.Format, widget=forms.RadioSelect)
    by_lot = _tick("Draw by lot", "Otherwise players are seeded by rating.")
    consolation = _tick("With a consolation", "Whoever loses before the final drops into it.")
    twice = _tick("Everyone meets twice")
    doubles = _tick("Doubles", "Partners rotate, and teams are balanced.")
    rounds = _number(
        "Rounds",
        1,
        _MOST_ROUNDS,
        "If blank, a Swiss has enough to leave one player unbeaten, and open play goes on until "
        "you end it.",
    )
    boxes = _number("Boxes", 1, MOST_ENTRANTS // 2, "If blank, all play in one group.")
    promoted = _number(
        "Players promoted from each box", 0, MOST_ENTRANTS // 4, "As many are relegated."
    )
    boards = _number("Boards", 1, MOST_ENTRANTS, "If blank, there is one for everybody.")
    length = _lengths("Match length", "One number, or one for each round, such as 5, 5, 7, 9.")
    lower_length = _lengths(
        "Match length after a loss",
        "In the consolation or the lower half. If blank, it is the first round's.",
    )
    date = date_field("Date", help_text="No result from before this day counts in the event.")
    start_time = forms.TimeField(
        label="Start time, if you want to give one",
        required=False,
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
    )
    last_day = date_field("Last day, if it runs for longer", required=False)
    earns_points = _tick("It earns season points")

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data, initial=vars(event) | event.settings)
        self._event = event
        for name in _left_out(event.game, is_drawn=event.is_drawn):
            del self.fields[name]
        for name in _ANY_SETTING.intersection(self.fields):
            # The styles hide what the chosen format doesn't take.
            formats = (format for format, names in SETTINGS.items() if name in names)
            self.fields[name].widget.attrs["data-formats"] = " ".join(formats)

    def clean(self) -> None:
        given = self.cleaned_data
        for name in _ANY_SETTING.difference(SETTINGS.get(given.get("format", ""), ())):
            self.errors.pop(name, None)
        for name in ("date", "last_day"):
            if given.get(name) and not EARLIEST_DATE.year <= given[name].year <= _LATEST_YEAR:
                self.add_error(name, "Check the year.")
        if given.get("date") and (given.get("last_day") or given["date"]) < given["date"]:
            self.add_error("last_day", "The last day can't be before the first.")

    @property
    def event_fields(self) -> dict[str, Any]:
        given = self.cleaned_data
        fields = {name: value for name, value in given.items() if name not in _ANY_SETTING}
        if not self._event.is_drawn:
            taken = SETTINGS[given["format"]]
            fields["settings"] = {name: given[name] for name in taken if given.get(name)}
        return fields


def _left_out(game: Game, *, is_drawn: bool) -> set[str]:
    if is_drawn:
        return {"format", *_ANY_SETTING}
    unused = {"length": game.has_lengths, "lower_length": game.has_lengths}
    return {name for name, is_used in (unused | {"doubles": game.has_teams}).items() if not is_used}
