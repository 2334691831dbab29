"""The forms for signing in, making an account and changing a password."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy("That username and password don't match. Try again."),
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
