"""A club's crest, accent colour and lines about itself."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse

from formbook.errors import InputError
from formbook.site.actions import rules
from formbook.site.clubs import crests
from formbook.site.clubs.models import LONGEST_ABOUT
from formbook.site.officers.access import as_officer
from formbook.site.officers.previews import finished
from formbook.site.web.accent import USUAL_ACCENT
from formbook.site.web.responses import form_page, form_view, posted
from formbook.site.web.scope import scope_of


class LinesField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        """A browser counts a line's end as one character, and sends two."""
        return "\n".join((super().to_python(value) or "").splitlines())


class AppearanceForm(forms.Form):
    file = forms.FileField(
        label="Crest",
        required=False,
        help_text=f"A PNG, JPEG, WebP or GIF of up to {crests.LARGEST_FILE >> 20} MB and "
        f"{crests.LONGEST_SIDE:,} pixels a side. It is also the icon on a phone's home screen.",
        widget=forms.FileInput(
            {
                "accept": "image/png,image/jpeg,image/webp,image/gif",
                "data-largest": crests.LARGEST_FILE,
                "data-too-large": crests.TOO_LARGE,
            }
        ),
    )
    remove_crest = forms.BooleanField(label="Take the crest down", required=False)
    accent = forms.RegexField(
        r"\A#[0-9a-fA-F]{6}\Z",
        label="Accent colour",
        required=False,
        widget=forms.ColorInput,
        help_text="For buttons, gains and charts. It is made darker or lighter wherever text "
        "would be hard to read.",
        error_messages={"invalid": f"Give a colour such as {USUAL_ACCENT}."},
    )
    usual_accent = forms.BooleanField(label="Go back to the usual green", required=False)
    about = LinesField(
        label="About the club",
        required=False,
        max_length=LONGEST_ABOUT,
        widget=forms.Textarea({"rows": 5}),
        help_text=f"Such as when and where you meet, in up to {LONGEST_ABOUT} characters. It "
        "stands under the table, and web addresses become links.",
    )

    def clean_file(self) -> bytes | None:
        file: UploadedFile | None = self.cleaned_data["file"]
        if file is None:
            return None
        if (file.size or 0) > crests.LARGEST_FILE:
            raise forms.ValidationError(crests.TOO_LARGE)
        try:
            return crests.encoded(file)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


@login_required
@form_view
def appearance(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    initial = {"accent": own.accent or USUAL_ACCENT, "about": own.about}
    form = AppearanceForm(posted(request), request.FILES or None, initial=initial)
    for name, is_wanted in (("remove_crest", own.crest_id), ("usual_accent", own.accent)):
        if not is_wanted:
            del form.fields[name]
    if not form.is_valid():
        return form_page(request, "officers/appearance.html", club=own, form=form)
    given = form.cleaned_data
    accent = given["accent"].lower()
    change = rules.change_appearance(
        scope_of(request).actor,
        own,
        accent="" if given.get("usual_accent") or accent == USUAL_ACCENT else accent,
        about=given["about"],
        crest=given["file"],
        remove_crest=given.get("remove_crest", False),
    )
    return finished(request, change, "Saved.", request.path)
