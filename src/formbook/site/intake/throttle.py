"""Limits on members and visitors. They are counted in the ledger, so all processes share them."""

from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext

from formbook.site.clubs.models import Club
from formbook.site.clubs.roles import Actor, Role
from formbook.site.intake.refusals import TooManyError
from formbook.site.ledger.models import Change

# In an hour at one club: from one device, and from all, since a device can drop its id.
LIMITS = {Role.VISITOR: (20, 60), Role.MEMBER: (120, 600)}


def check_rate(actor: Actor, club: Club) -> None:
    role = actor.role_at(club.pk)
    if role not in LIMITS:
        return
    recent = Change.objects.filter(club=club, role=role, at__gt=timezone.now() - timedelta(hours=1))
    counts = recent.aggregate(own=Count("pk", filter=Q(device=actor.device)), all=Count("pk"))
    own, club_limit = LIMITS[role]
    if counts["own"] >= own or counts["all"] >= club_limit:
        most = (
            gettext("%(most)s from a device") % {"most": own}
            if counts["own"] >= own
            else gettext("%(most)s at a club") % {"most": club_limit}
        )
        raise TooManyError(
            gettext(
                "Too many reports have come in this past hour: the most is %(most)s. Try "
                "later, or ask an officer to enter it."
            )
            % {"most": most}
        )
