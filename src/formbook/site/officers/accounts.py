"""Signing in, and accounts made from invitations. The admin's invitation also sets the site up."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from formbook.site.clubs.keys import open_invitations
from formbook.site.intake.refusals import NotFoundError
from formbook.site.ledger.writer import locked
from formbook.site.officers.account_forms import AccountForm, PasswordForm, SignInForm
from formbook.site.officers.club_forms import ClubForm
from formbook.site.officers.game_forms import WhichGameForm
from formbook.site.web.responses import form_view, posted
from formbook.site.web.scope import scope_of

_BACKEND = "django.contrib.auth.backends.ModelBackend"
_SPENT = "This invitation has been used, or is over 7 days old. Ask for a new one."


class SignIn(LoginView):
    template_name = "officers/sign_in.html"
    authentication_form = SignInForm


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "officers/form.html"
    form_class = PasswordForm
    extra_context = {"heading": "Change your password", "button": "Change it"}
    success_url = reverse_lazy("desk")
    success_message = "Your password is changed."


@login_not_required
@never_cache
@form_view
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    found = open_invitations(secret).select_related("club").first()
    if found is None:
        raise NotFoundError(_SPENT)
    data = posted(request)
    forms: dict[str, Any] = (
        {} if request.user.is_authenticated else {"Your account": AccountForm(data)}
    )
    is_first_start = not scope_of(request).games
    if is_first_start:
        forms["Your club"] = ClubForm(data, prefix="club")
        forms["What you play"] = WhichGameForm(data, prefix="game")
    if data is None or not _all_valid(list(forms.values())):
        context = {"club": found.club, "forms": forms, "is_first_start": is_first_start}
        return render(
            request, "officers/invitation.html", context, status=200 if data is None else 422
        )

    with locked():
        if not open_invitations(secret).delete()[0]:
            raise NotFoundError(_SPENT)
        made = {title: form.save() for title, form in forms.items()}
        user: User = made.get("Your account", request.user)
        if is_first_start:
            made["Your club"].start_with(made["What you play"])
        if club := found.club or made.get("Your club"):
            club.officers.add(user.pk)
        if found.club is None:
            User.objects.filter(pk=user.pk).update(is_superuser=True)
    if "Your account" in made:
        login(request, user, _BACKEND)
    messages.success(
        request,
        "Your site is ready. Give your members the link below." if is_first_start else "Welcome.",
    )
    return redirect("club-settings", club.slug) if is_first_start and club else redirect("desk")


def _all_valid(forms: list[BaseForm]) -> bool:
    return not [form for form in forms if not form.is_valid()]
