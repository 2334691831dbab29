"""Invitations and API tokens. Each is shown once, and only its hash is kept."""

from datetime import timedelta

from axes.utils import reset as reset_lockouts
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from formbook.errors import InputError
from formbook.site.clubs.models import Club, Invitation, Token, new_secret
from formbook.site.digests import digest

INVITATION_LIFE = timedelta(days=7)


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def invite(club: Club | None) -> str:
    """Create an invitation and return its secret. An admin's replaces any earlier one."""
    secret = new_secret()
    if club is None:
        Invitation.objects.filter(club=None).delete()
    Invitation.objects.create(
        digest=digest(secret), club=club, expires=timezone.now() + INVITATION_LIFE
    )
    return secret


def open_invitations(secret: str) -> QuerySet[Invitation]:
    return Invitation.objects.filter(digest=digest(secret), expires__gt=timezone.now())


def open_invitations_to(club: Club) -> QuerySet[Invitation]:
    return Invitation.objects.filter(club=club, expires__gt=timezone.now())


def issue_token(name: str = "") -> str:
    # The prefix keeps it from starting with a hyphen, and lets a secret scanner know it.
    secret = f"formbook_{new_secret()}"
    Token.objects.create(digest=digest(secret), name=name)
    return secret


def reset_password(username: str | None) -> tuple[str, str]:
    """Return the account's name and its new password, which signs it out everywhere."""
    accounts = User.objects.order_by("username")
    wanted = (
        accounts.filter(username__iexact=username)
        if username
        else accounts.filter(is_superuser=True)
    )
    if len(wanted) != 1:
        names = ", ".join(account.username for account in accounts)
        raise InputError(
            f"Name one of the accounts: {names}."
            if names
            else "This site has no account yet. formbook site invite makes the admin's."
        )
    account, secret = wanted[0], new_secret()
    account.set_password(secret)
    account.save(update_fields=["password"])
    reset_lockouts()
    return account.username, secret


def find_token(secret: str) -> Token | None:
    return Token.objects.filter(digest=digest(secret), revoked=False).first()
