"""The forms that add a club, and change its settings."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings

from formbook.site.clubs.models import Club, Game, Named
from formbook.site.web.forms import NameField, length_field


@cache
def _time_zones() -> list[tuple[str, str]]:
    zones = sorted(
        zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/")
    )
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *zones]]


class NamedForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField()

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        slug = Named.slug_for(name)
        if any(slug in (other.slug, Named.slug_for(other.name)) for other in others):
            raise forms.ValidationError("That name, or one just like it, is taken.")
        return name


class ClubForm(NamedForm):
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
    experience_for_rank = forms.IntegerField(
        label="Experience needed for a rank",
        required=False,
        min_value=0,
        max_value=100_000,
        help_text="It counts matches, or their lengths in a game that has them. Players with less "
        "are listed below the rest. With 0, everyone is ranked.",
    )

    class Meta:
        model = Club
        fields = (
            *ClubForm.Meta.fields,
            "language",
            "idle_days",
            "experience_for_rank",
            "members_wait",
        )
        labels = {"members_wait": "Members' reports wait for an officer"}

    def clean_experience_for_rank(self) -> int:
        return int(self.cleaned_data["experience_for_rank"] or 0)

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.instance.language)
