"""The form that connects a chat group, and chooses what it gets."""

from typing import Any

from django import forms
from django.utils import timezone

from formbook.site.chat.addresses import read_address
from formbook.site.chat.models import Group
from formbook.site.web.forms import refusals_on


class GroupForm(forms.ModelForm):  # type: ignore[type-arg]
    address = forms.CharField(
        label="Webhook address, or Telegram bot token",
        max_length=400,
        # This widget never shows a value, even when the form comes back with a fault.
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is a secret, and won't be shown again.",
    )
    chat = forms.CharField(label="For Telegram, the group's id", required=False, max_length=40)

    field_order = ["address", "chat"]

    class Meta:
        model = Group
        labels = {
            "gets_results": "Results, as they come",
            "gets_pairings": "An event's pairings",
            "gets_champions": "An event's champion",
            "gets_recap": "The night's recap",
            "recap_hour": "Post the recap at",
            "even_if_private": "Post there although this site is private",
        }
        fields = list(labels)

    def __init__(self, *args: Any, is_private: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        # A box that is not shown must keep its value.
        if not is_private:
            del self.fields["even_if_private"]
        if self.instance.pk:
            self.fields["address"].required = False
            self.fields["address"].help_text = "Leave it empty to keep the one that is stored."

    def clean(self) -> None:
        group, given = self.instance, self.cleaned_data
        if address := given.get("address"):
            with refusals_on(self):
                group.service, group.secret, group.chat = read_address(
                    address, given.get("chat", "")
                )
                group.connected, group.fault, group.fault_detail = timezone.now(), "", ""
        elif given.get("chat") and group.pk:
            self.add_error("address", "To post to another Telegram group, paste the token again.")
