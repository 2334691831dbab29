"""An officer's own address."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from formbook.site.intake.refusals import NotAllowedError, TooManyError
from formbook.site.ledger.writer import locked
from formbook.site.mail import links
from formbook.site.mailbox import outbox
from formbook.site.mailbox.models import LONGEST_ADDRESS, OutboundEmail
from formbook.site.web.responses import form_view, posted


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="Your address",
        max_length=LONGEST_ADDRESS,
        required=False,
        help_text="Leave it blank to have none.",
    )
    password = forms.CharField(
        label="Your password on this site",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"address": user.email})
        self._user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not self._user.check_password(password.encode(errors="replace").decode()):
            raise forms.ValidationError("That is not your password.")
        return password


@login_required
@never_cache
@form_view
def own_address(request: HttpRequest) -> HttpResponse:
    """Change an officer's address. It carries their rights, so it takes a password and a link."""
    user = request.user
    assert isinstance(user, User)
    if "proof" in request.GET:
        return _prove(request, user)
    form = AddressForm(user, posted(request))
    if not form.is_valid():
        return render(
            request, "mail/address.html", {"form": form}, status=422 if form.errors else 200
        )
    address = form.cleaned_data["address"].lower()
    with locked():
        if not address:
            _set_address(user, "")
        elif not outbox.queue(OutboundEmail.Kind.PROOF, address, user=user):
            raise TooManyError("That address has been sent enough links for one day.")
    messages.success(
        request,
        f"A link is on its way to {address}. Open it to finish."
        if address
        else "You now have no address here.",
    )
    return redirect("desk")


def _prove(request: HttpRequest, user: User) -> HttpResponse:
    outbound = links.outbound_at(request.GET["proof"], OutboundEmail.Kind.PROOF)
    if outbound.user != user:
        raise NotAllowedError("This link is for another officer's account.")
    address = outbound.recipient.address
    if request.method != "POST":
        return render(request, "mail/address.html", {"to_prove": address})
    with locked():
        _set_address(user, address)
    messages.success(request, f"Your address is now {address}.")
    return redirect("desk")


def _set_address(user: User, address: str) -> None:
    """Store the address, and drop the officer's other links and unsent reminders."""
    User.objects.filter(pk=user.pk).update(email=address)
    OutboundEmail.objects.filter(user=user).delete()
