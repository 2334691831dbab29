"""The forms on the pages that links in mail lead to."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from formbook.site.mail.questions import Question
from formbook.site.mailbox.limits import LONGEST_WORDS
from formbook.site.mailbox.models import InboundEmail


class LinesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 3, "autocapitalize": "words"})
        super().__init__(max_length=2 * LONGEST_WORDS, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class AnswerForm(forms.Form):
    """A sender confirms their lines as they stand, puts them right, or presses an answer."""

    lines = LinesField(label=gettext_lazy("Your results, one to a line"), required=False)
    answer = forms.ChoiceField(required=False)
    # The email's version when the page was drawn.
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, email: InboundEmail, questions: list[Question], data: Any = None) -> None:
        super().__init__(data, initial={"lines": email.lines, "seen": email.version})
        self._email = email
        self._answers = {each.key: each.lines for asked in questions for each in asked.answers}
        field: Any = self.fields["answer"]
        field.choices = [(key, key) for key in self._answers]

    @property
    def is_stale(self) -> bool:
        """Whether the email has changed since the page was drawn, as after a double tap."""
        if "seen" in self.data:
            return bool(self.data["seen"] != self._email.version)
        return self._email.state != InboundEmail.State.UNCONFIRMED

    def chosen_lines(self) -> str:
        if answer := self.cleaned_data["answer"]:
            return self._answers[answer]
        return str(self.cleaned_data["lines"]) if "lines" in self.data else self._email.lines


class MatchActionForm(forms.Form):
    match = forms.IntegerField()
    do = forms.ChoiceField(
        choices=[(each, each) for each in ("undo", "dispute", "same", "another")]
    )
