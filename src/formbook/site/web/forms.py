"""How forms look, and the fields that several of them use."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from django import forms
from django.forms.renderers import DjangoTemplates
from django.http import HttpRequest
from django.template.loader import get_template
from django.utils.translation import gettext, gettext_lazy

from formbook.site.clubs.models import LONGEST_NAME
from formbook.site.intake.checks import LONGEST_LENGTH
from formbook.site.intake.newcomers import tidy_name
from formbook.site.intake.refusals import NotAllowedError, RefusalError
from formbook.site.ledger.models import LONGEST_REASON

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_LENGTH = gettext_lazy("Match length")


class Renderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"

    def get_template(self, template_name: str) -> Any:
        ours = template_name.startswith("forms/")
        return get_template(template_name) if ours else super().get_template(template_name)


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_NAME, **options)

    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        try:
            return tidy_name(text) if text else ""
        except RefusalError as error:
            raise forms.ValidationError(str(error)) from None


class NumbersField(forms.CharField):
    """A list of whole numbers, typed with commas or spaces between them. It may be empty."""

    def __init__(self, least: int, most: int, longest: int, **options: Any) -> None:
        super().__init__(required=False, max_length=10 * longest, **options)
        self._each, self._longest = forms.IntegerField(min_value=least, max_value=most), longest

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        typed = super().clean(value).replace(",", " ").split()
        if len(typed) > self._longest:
            raise forms.ValidationError(f"Give at most {self._longest} numbers.")
        return list(map(self._each.clean, typed))


def length_field(label: "StrOrPromise" = _LENGTH, **options: Any) -> forms.IntegerField:
    widget = forms.NumberInput({"inputmode": "numeric"})
    return forms.IntegerField(
        label=label, min_value=1, max_value=LONGEST_LENGTH, widget=widget, **options
    )


def date_field(label: "StrOrPromise", **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, input_formats=["%Y-%m-%d"], widget=widget, **options)


def reason_field(label: "StrOrPromise", **options: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        max_length=LONGEST_REASON,
        error_messages={"required": gettext_lazy("Give a reason, in a few words.")},
        **options,
    )


def optional_reason_field() -> forms.CharField:
    return reason_field("Reason, if you want one in the log", required=False)


def optional_reason(request: HttpRequest) -> str:
    try:
        return str(optional_reason_field().clean(request.POST.get("reason")))
    except forms.ValidationError:
        raise RefusalError(
            gettext("A reason is plain text of at most %(most)s characters.")
            % {"most": LONGEST_REASON}
        ) from None


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Turn a refusal in the block into an error on the form, unless it is for want of rights."""
    try:
        yield
    except NotAllowedError:
        raise
    except RefusalError as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))


class SearchForm(forms.Form):
    q = forms.CharField(
        label=gettext_lazy("Find a name"), required=False, max_length=200, widget=forms.SearchInput
    )


class ReasonForm(forms.Form):
    reason = reason_field(gettext_lazy("Reason"))
