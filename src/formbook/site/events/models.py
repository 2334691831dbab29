"""An event's stored state. Its results are the ledger's, and its standings are worked out."""

import datetime as dt

from django.db import models

from formbook.site.clubs.models import LONGEST_NAME, Club, Game, Player

MOST_ENTRANTS = 256
MOST_PAIRINGS = 2500


class Event(models.Model):
    class Format(models.TextChoices):
        KNOCKOUT = "knockout"
        DOUBLE_KNOCKOUT = "double-knockout", "Double knockout"
        SWISS = "swiss"
        ROUND_ROBIN = "round-robin", "Round robin or league"
        OPEN = "open", "Open play"

    class State(models.TextChoices):
        # Players are checking in, and there is no draw yet.
        PLANNED = "planned"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    club = models.ForeignKey(Club, models.PROTECT)
    game = models.ForeignKey(Game, models.PROTECT, db_index=False)
    name = models.CharField(max_length=LONGEST_NAME)
    # On the club's calendar and clock.
    date = models.DateField()
    start_time = models.TimeField(null=True)
    last_day = models.DateField(null=True)
    format = models.CharField(max_length=20, choices=Format)
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED, db_index=True)
    # What the officer chose: the format's keywords, with `by_lot` in place of a lot's seed.
    settings = models.JSONField(default=dict)
    # The format's own `options`, once the draw is made.
    options = models.JSONField(null=True)
    # The league of which this is the next cycle. Its standings give the seeding.
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    earns_points = models.BooleanField(default=True)
    # The ledger's last revision at the draw. A match from before then settles nothing.
    since = models.IntegerField(default=0)
    # The counter's stamp at the last change to its rows. It goes back only if they all do, so an
    # undo knows whether anything came after, and no two states share one.
    version = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def is_drawn(self) -> bool:
        return self.options is not None

    def covers(self, day: dt.date) -> bool:
        return self.date <= day <= (self.last_day or day)


class Entrant(models.Model):
    """A player in an event. Until the draw, it says only that they are here."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    seed = models.IntegerField(null=True)
    rating = models.FloatField(null=True)
    box = models.IntegerField(default=1)
    turn = models.IntegerField(default=0)
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["event", "player"], name="entered_once"),)


class Pairing(models.Model):
    """A pairing that has been drawn. It is stored so that nothing redraws what people have seen."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="pairings", db_index=False)
    number = models.IntegerField()
    section = models.CharField(max_length=12, blank=True)
    box = models.IntegerField(default=1)
    round = models.IntegerField()
    # A player's id, or in doubles a list of two. A bye has no `b`.
    a = models.JSONField()
    b = models.JSONField(null=True)
    length = models.IntegerField(null=True)
    board = models.IntegerField(null=True)
    kind = models.CharField(max_length=10)
    # The result for `a` of a bye, a walkover or a forfeit, none of which is a match.
    awarded = models.FloatField(null=True)
    # The id of the match that settled it, which holds the result.
    match = models.IntegerField(null=True, db_index=True)
    # A match that settled it until it was voided or corrected. It does so again if it is put back.
    former = models.IntegerField(null=True, db_index=True)
    # The ledger's last revision when these players were called. No earlier match can be theirs.
    since = models.IntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["event", "number"], name="numbered_once"),)


TABLES = tuple(model._meta.label_lower for model in (Event, Entrant, Pairing))
