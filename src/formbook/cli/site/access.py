"""The commands that let someone in."""

from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.errors import InputError
from formbook.site import boot


@site.command
def token(*, data: Data = DEFAULT_DATA) -> None:
    """Print a new API token, which has the admin's rights."""
    with boot.site(data, create=False):
        from formbook.site.clubs.keys import issue_token

        print_text(issue_token())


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
