"""A score as people type it."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from formbook.site.ledger.scores import Score, format_score, parse_number

# A dash after a number parts it from the next, and any other is a minus sign.
_NUMBER = re.compile(r"(-?\d{1,12}(?:\.\d+)?)\s*[-:/]?")
_TIE_BREAK = re.compile(r"(?<=\d)\s*\(\d+(?:[-:]\d+)?\)")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))


class ScoreField(forms.CharField):
    """A score as typed. Its value is a flat list, since only the form knows the sides' number."""

    default_error_messages = {
        "invalid": gettext_lazy("Write a score as 7-3, and sets as 21-17, 18-21, 21-9.")
    }

    def clean(self, value: Any) -> list[float]:
        text = super().clean(value).translate(_DASHES)
        text = _TIE_BREAK.sub("", re.sub(r"(?<=\d)½", ".5", text).replace("½", "0.5"))
        if re.search(r"[^\s,;]", _NUMBER.sub("", text)):
            raise forms.ValidationError(self.error_messages["invalid"])
        return list(map(parse_number, _NUMBER.findall(text)))


def as_typed(score: Score) -> str:
    is_field = any(len(points) > 2 for points in score)
    return format_score(score, ", ", "; ") if is_field else format_score(score, "-", ", ")
