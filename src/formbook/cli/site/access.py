"""The commands that let someone in."""

from formbook.cli.console import say
from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.errors import InputError
from formbook.site import boot


@site.command
def token(*, name: str = "", data: Data = DEFAULT_DATA) -> None:
    """Print a new API token, which has the admin's rights.

    Args:
        name: What it is for, so that the admin knows which to revoke.
    """
    with boot.site(data, create=False):
        from formbook.site.clubs.keys import issue_token
        from formbook.site.intake.newcomers import tidy_name

        print_text(issue_token(tidy_name(name) if name else ""))


@site.command
def invite(*, club: str | None = None, data: Data = DEFAULT_DATA) -> None:
    """Print the path of a one-time invitation. Put the site's address before it.

    Args:
        club: The club to be an officer of. Without it, the invitation makes an admin.
    """
    with boot.site(data, create=False):
        from formbook.site.clubs import keys
        from formbook.site.clubs.models import Club

        chosen = None if club is None else Club.named(club)
        if club is not None and chosen is None:
            raise InputError(
                f'There is no club "{club}". The clubs are: '
                f"{', '.join(map(str, Club.objects.all()))}."
            )
        print_text(f"/invitation/{keys.invite(chosen)}")


@site.command
def password(username: str | None = None, *, data: Data = DEFAULT_DATA) -> None:
    """Give an account a new password, and print it. It also lifts any lock-out.

    Args:
        username: The account. It can be left out if the site has one admin.
    """
    with boot.site(data, create=False):
        from formbook.site.clubs.keys import reset_password

        name, secret = reset_password(username)
        say(f"The password of {name} is now this. Sign in, and change it on the desk.")
        print_text(secret)
