"""The desk's forms."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.utils.html import format_html

from formbook.site.clubs.models import FIXED_PARAMETERS, Club, Game, Named, Site
from formbook.site.web.forms import NameField, length_field, reason_field
from formbook.site.web.result_form import ResultForm
from formbook.systems import all_systems
from formbook.systems.parameters import Parameter
from formbook.systems.system import System

LICENCE_NOTE = "Microsoft restricts the commercial use of TrueSkill. Weng-Lin is free of that."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password don't match. Try again.",
    }

    def clean_username(self) -> str:
        """Match the username in any case, since phones capitalise the first letter."""
        typed: str = self.cleaned_data["username"]
        return (
            User.objects.filter(username__iexact=typed).values_list("username", flat=True).first()
            or typed
        )


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["username"].help_text = "No spaces. Only officers see it."
        _word_passwords(self.fields["password1"], self.fields["password2"])


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _word_passwords(self.fields["new_password1"], self.fields["new_password2"])


def _word_passwords(first: forms.Field, second: forms.Field) -> None:
    first.help_text = "At least 10 characters."
    second.label, second.help_text = f"{first.label} again", ""


class CorrectionForm(ResultForm):
    reason = reason_field("Reason for the correction")


@cache
def _time_zones() -> list[tuple[str, str]]:
    zones = sorted(
        zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/")
    )
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *zones]]


class _NamedForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField()

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        slug = Named.slug_for(name)
        if any(slug in (other.slug, Named.slug_for(other.name)) for other in others):
            raise forms.ValidationError("That name, or one just like it, is taken.")
        return name


class ClubForm(_NamedForm):
    name = NameField(label="Club's name")
    time_zone = forms.ChoiceField(
        choices=_time_zones, help_text="It decides which day a result belongs to."
    )
    games = forms.ModelMultipleChoiceField(
        Game.objects.order_by("pk"),
        label="Games played here",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one game."},
    )
    usual_game = forms.ModelChoiceField(
        Game.objects.order_by("pk"),
        required=False,
        empty_label="The first that is ticked",
        help_text="The member link and the club's pages open on it.",
    )
    usual_length = length_field(
        "Usual match length",
        initial=5,
        help_text="The report form starts on this, in games that have lengths.",
    )

    class Meta:
        model = Club
        fields = ("name", "time_zone", "games", "usual_game", "usual_length")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        games = list(Game.objects.order_by("pk"))
        if len(games) < 2:
            del self.fields["games"], self.fields["usual_game"]
        elif self.instance.pk:
            self.initial["games"] = self.instance.games_among(games)

    def clean(self) -> None:
        super().clean()
        games, usual = self.cleaned_data.get("games"), self.cleaned_data.get("usual_game")
        if not games or usual in games:
            return
        if usual and len(games) > 1:
            self.add_error("usual_game", "Choose one of the games that are ticked.")
        else:
            self.cleaned_data["usual_game"] = games[0]


class ClubSettingsForm(ClubForm):
    language = forms.ChoiceField(
        choices=lambda: settings.LANGUAGES,
        required=False,
        help_text="For the QR sheet, mail, chat posts and published pages, and for a phone whose "
        "own language the site lacks. All but English are model-translated.",
    )
    idle_days = forms.IntegerField(
        label="Days until a player is idle",
        required=False,
        min_value=1,
        max_value=36500,
        help_text="They then leave the table until they play again. Blank keeps everyone on it.",
    )

    class Meta:
        model = Club
        fields = (*ClubForm.Meta.fields, "language", "idle_days", "members_wait")
        labels = {"members_wait": "Members' reports wait for an officer"}

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.instance.language)


def system_choices() -> list[tuple[str, str]]:
    systems = sorted(all_systems().values(), key=lambda kind: kind.name != "fibs")
    return [
        (
            kind.name,
            format_html("<span><b>{}.</b> {}</span>", kind.title, kind.summary()),
        )
        for kind in systems
    ]


class GameForm(_NamedForm):
    name = NameField(label="Game")
    home_side = forms.ChoiceField(
        label="Do the sides differ?", required=False, choices=[("", "No"), *Game.HomeSide.choices]
    )

    class Meta:
        model = Game
        fields = (
            "name",
            "has_lengths",
            "has_draws",
            "has_teams",
            "has_fields",
            "has_scores",
            "home_side",
        )
        labels = {
            "has_lengths": "Matches have a length, as in backgammon",
            "has_draws": "A match can be drawn",
            "has_teams": "Players can form teams",
            "has_fields": "Three or more can play, and are ranked",
            "has_scores": "The report form asks for a score, which is optional",
        }


class NewGameForm(GameForm):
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


class EditGameForm(GameForm):
    """A game's settings. A kind of match can't be disallowed, since the ledger may hold some."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in ("has_lengths", "has_draws", "has_teams", "has_fields"):
            self.fields[name].disabled = getattr(self.instance, name)


class FirstGameForm(GameForm):
    system = forms.ChoiceField(
        label="Rating system",
        choices=system_choices,
        widget=forms.RadioSelect,
        help_text=LICENCE_NOTE,
    )

    def save(self, commit: bool = True) -> Any:
        self.instance.use(all_systems()[self.cleaned_data["system"]]())
        return super().save(commit)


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


class TokenForm(forms.Form):
    name = NameField(label="What it is for")


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField(
        label="Site's name",
        required=False,
        help_text="With one club, leave it blank to use the club's.",
    )

    class Meta:
        model = Site
        fields = ("name", "private")
        help_texts = {
            "private": "Only officers, and those who have opened a member link, can see anything."
        }
