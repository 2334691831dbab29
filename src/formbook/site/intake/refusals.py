"""Why a change to the ledger was not made. Each kind has its HTTP status."""

from django.utils.translation import gettext

from formbook.errors import InputError
from formbook.site.clubs.models import Club
from formbook.site.clubs.roles import Actor


class RefusalError(InputError):
    """A request that is refused. `field` names the part that is at fault, if one is."""

    status = 422

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class NotAllowedError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409


class TooManyError(RefusalError):
    status = 429


def check_runs(actor: Actor, club: Club | None) -> None:
    """Refuse anyone but the club's officers, or with no club anyone but the admin."""
    if club and not actor.runs(club.pk):
        raise NotAllowedError(gettext("Only an officer of %(club)s can do this.") % {"club": club})
    if not club and not actor.is_admin:
        raise NotAllowedError(gettext("Only the site's admin can do this."))
