"""Reading stored mail."""

from django.db.models import QuerySet

from formbook.site.clubs.roles import Actor
from formbook.site.mailbox.models import Letter


def letters_of(actor: Actor) -> QuerySet[Letter]:
    """Those that they may see. A letter of no club is the admin's alone."""
    letters = Letter.objects.all()
    return letters if actor.is_admin else letters.filter(club__in=actor.officer_of)


def open_letters(actor: Actor) -> QuerySet[Letter]:
    return letters_of(actor).filter(state__in=Letter.OPEN).order_by("pk")


def letters_waiting(actor: Actor) -> int:
    return open_letters(actor).count()
