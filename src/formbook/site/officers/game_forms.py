"""The forms that add a game, change it, and set its rating system."""

from typing import Any

from django import forms
from django.utils.html import format_html

from formbook.site.clubs.models import FIXED_PARAMETERS, Club, Game
from formbook.site.officers.club_forms import NamedForm
from formbook.site.officers.usual_games import ANOTHER, USUAL_GAMES
from formbook.site.web.forms import NameField
from formbook.systems import all_systems
from formbook.systems.parameters import Parameter
from formbook.systems.system import System

LICENCE_NOTE = "Microsoft restricts the commercial use of TrueSkill. Weng-Lin is free of that."
_SWITCHES = {
    "has_lengths": "Matches have a length, as in backgammon",
    "has_draws": "A match can be drawn",
    "has_teams": "Players can form teams",
    "has_fields": "Three or more can play, and are ranked",
    "has_scores": "The report form asks for a score, which is optional",
}
_SIDES_DIFFER = "Do the sides differ?"
_AS_USUAL = ("", "As usual for the game")


def _option(title: str, about: str) -> str:
    return format_html("<span><b>{}.</b> {}</span>", title, about)


def _game_choices() -> list[tuple[str, str]]:
    return [(key, _option(str(game.name), game.about)) for key, game in USUAL_GAMES.items()]


def _system_choices() -> list[tuple[str, str]]:
    systems = sorted(all_systems().values(), key=lambda kind: kind.name != "fibs")
    return [_AS_USUAL, *((kind.name, _option(kind.title, kind.summary())) for kind in systems)]


class WhichGameForm(NamedForm):
    """A new game. The answer to one question settles whatever is not chosen under the fold."""

    template_name = "forms/which_game.html"

    kind = forms.ChoiceField(
        label="Which game?",
        choices=_game_choices,
        initial="backgammon",
        required=False,
        widget=forms.RadioSelect,
    )
    name = NameField(
        label="Game's name", required=False, help_text="Only if it isn't the name above."
    )
    system = forms.ChoiceField(
        label="Rating system",
        choices=_system_choices,
        initial="",
        required=False,
        widget=forms.RadioSelect,
        help_text=LICENCE_NOTE,
    )
    sides = forms.ChoiceField(
        label=_SIDES_DIFFER,
        required=False,
        choices=[_AS_USUAL, ("off", "No"), *Game.HomeSide.choices],
    )
    field_order = ["kind", "name"]

    class Meta:
        model = Game
        fields = ("name",)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, label in _SWITCHES.items():
            self.fields[name] = forms.ChoiceField(
                label=label, required=False, choices=[_AS_USUAL, ("on", "Yes"), ("off", "No")]
            )

    def folded(self) -> list[forms.BoundField]:
        return [self[name] for name in ("system", *_SWITCHES, "sides")]

    def is_unfolded(self) -> bool:
        return any(field.value() for field in self.folded())

    def clean_name(self) -> str:
        kind = self.cleaned_data.get("kind") or ANOTHER
        if not self.cleaned_data["name"]:
            if kind == ANOTHER:
                raise forms.ValidationError("Say what the game is called.")
            self.cleaned_data["name"] = str(USUAL_GAMES[kind].name)
        return super().clean_name()

    def save(self, commit: bool = True) -> Any:
        answers, game = self.cleaned_data, self.instance
        usual = USUAL_GAMES[answers["kind"] or ANOTHER]
        game.use(all_systems()[answers["system"] or usual.system]())
        for name in _SWITCHES:
            setattr(game, name, answers[name] == "on" if answers[name] else getattr(usual, name))
        game.home_side = "" if answers["sides"] == "off" else answers["sides"] or usual.home_side
        return super().save(commit)


class NewGameForm(WhichGameForm):
    clubs = forms.ModelMultipleChoiceField(
        Club.objects.order_by("name"),
        label="Clubs that play it",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A club's officers can change this in its settings.",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if Club.objects.count() < 2:
            del self.fields["clubs"]

    def save(self, commit: bool = True) -> Any:
        game = super().save(commit)
        game.clubs.set(self.cleaned_data.get("clubs", Club.objects.all()))
        return game


class EditGameForm(NamedForm):
    """A game's settings. A kind of match can't be disallowed, since the ledger may hold some."""

    name = NameField(label="Game")
    home_side = forms.ChoiceField(
        label=_SIDES_DIFFER, required=False, choices=[("", "No"), *Game.HomeSide.choices]
    )

    class Meta:
        model = Game
        fields = ("name", *_SWITCHES, "home_side")
        labels = _SWITCHES

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in ("has_lengths", "has_draws", "has_teams", "has_fields"):
            self.fields[name].disabled = getattr(self.instance, name)


class ParametersForm(forms.Form):
    """A system's own description of its parameters, as a form."""

    def __init__(self, kind: type[System], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.kind = kind
        self.fields.update(
            {
                name: _field_for(parameter)
                for name, parameter in kind.parameters().items()
                if name not in FIXED_PARAMETERS
            }
        )

    def clean(self) -> None:
        if not self.errors:
            try:
                values = self.cleaned_data | FIXED_PARAMETERS
                self.system = self.kind(**{name: values[name] for name in self.kind.parameters()})
            except ValueError as error:
                raise forms.ValidationError(str(error)) from None


def _field_for(parameter: Parameter) -> forms.Field:
    label = parameter.name.replace("_", " ").capitalize()
    if isinstance(parameter.default, bool):
        return forms.BooleanField(
            label=label, help_text=parameter.help, initial=parameter.default, required=False
        )
    initial = int(parameter.default) if float(parameter.default).is_integer() else parameter.default
    return forms.FloatField(
        label=label,
        help_text=parameter.help,
        initial=initial,
        min_value=parameter.low,
        max_value=parameter.high,
    )
