"""A club's chat groups, and the posts that are queued for them."""

from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from formbook.site.clubs.models import Club, Game
from formbook.site.outbox.models import Outgoing, OutgoingQuerySet

MOST_GROUPS = 5


class Service(models.TextChoices):
    DISCORD = "discord"
    SLACK = "slack"
    TELEGRAM = "telegram"


class Fault(models.TextChoices):
    """What went wrong with a group's last post."""

    NO_ANSWER = "no_answer", "{service} could not be reached. Posts wait, and are tried again."
    DOWN = "down", "{service} is not taking posts just now. They wait, and are tried again."
    REFUSED = "refused", "{service} refused a post. It is tried a few times, and then left out."
    GONE = (
        "gone",
        "{service} no longer takes posts at this address. They wait until you give a new address, "
        "or a test post gets through.",
    )
    SITE_ERROR = "site_error", "A post could not be written. The site's log has the cause."


class Group(models.Model):
    class RecapHour(models.IntegerChoices):
        """Hours from the start of the day of play, on the club's clock."""

        AFTERNOON = 18, "18:00 that day"
        EVENING = 22, "22:00 that day"
        MIDNIGHT = 24, "Midnight"
        MORNING = 33, "09:00 the next day"

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    service = models.CharField(max_length=10, choices=Service)
    # The secret part of the address. No host is stored, so none but the service's can be reached.
    secret = models.CharField(max_length=300)
    # Telegram's id of the chat, or Discord's of a thread.
    chat = models.CharField(max_length=40, blank=True)
    connected = models.DateTimeField(default=timezone.now)
    connected_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    gets_results = models.BooleanField(default=True)
    gets_pairings = models.BooleanField(default=True)
    gets_champions = models.BooleanField(default=True)
    gets_recap = models.BooleanField(default=True)
    recap_hour = models.PositiveSmallIntegerField(choices=RecapHour, default=RecapHour.MORNING)
    even_if_private = models.BooleanField(default=False)

    # The service's rate limit allows nothing before this.
    rests_until = models.DateTimeField(default=timezone.now)
    fault = models.CharField(max_length=10, choices=Fault, blank=True)
    # What the service said, without the secret.
    fault_detail = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.get_service_display()

    @property
    def advice(self) -> str:
        return Fault(self.fault).label.format(service=self) if self.fault else ""


class PostQuerySet(OutgoingQuerySet):
    def in_line(self) -> Self:
        """Keep the posts that have joined their group's line, and are not yet sent."""
        return self.waiting().filter(queued__lte=timezone.now()).exclude(kind=Post.Kind.TEST)

    def next_to_go(self) -> Self:
        """Keep the first post of each group that may be posted to now.

        A claimed post stays first until it is sent, so processes can't overtake one another.
        A test goes outside the line, since it must show whether a blocked line can move.
        """
        queued = models.OuterRef("queued")
        ahead = Post.objects.in_line().filter(
            models.Q(queued__lt=queued) | models.Q(queued=queued, pk__lt=models.OuterRef("pk")),
            group=models.OuterRef("group"),
        )
        rested = Group.objects.filter(rests_until__lte=timezone.now())
        return self.due().filter(
            models.Q(kind=Post.Kind.TEST, group__in=rested)
            | models.Q(~models.Exists(ahead), group__in=rested.exclude(fault=Fault.GONE))
        )


class Post(Outgoing):
    """A post to go out. A recap's `queued` is the hour at which it will join the line."""

    FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=10), timedelta(minutes=10)

    class Kind(models.TextChoices):
        RESULTS = "results"
        RECAP = "recap"
        PAIRINGS = "pairings"
        CHAMPION = "champion"
        TEST = "test"

    group = models.ForeignKey(Group, models.CASCADE, related_name="posts")
    kind = models.CharField(max_length=10, choices=Kind)
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    # An event's id. Its `matches` are then the numbers of its pairings, or its champions' ids.
    event = models.IntegerField(null=True)
    # The night of a recap.
    day = models.DateField(null=True)
    # How often it has been refused, or could not be written. An outage doesn't count.
    refusals = models.PositiveSmallIntegerField(default=0)

    objects = PostQuerySet.as_manager()
