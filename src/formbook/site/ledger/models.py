"""The ledger's tables: its counter, and each change with its revisions and edits."""

from datetime import datetime
from typing import Self
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from formbook.site.clubs.models import Club, Game, Player, Token
from formbook.site.clubs.roles import Role
from formbook.site.ledger.results import Result, from_columns

LONGEST_REASON = 300
LONGEST_NOTE = 200
LONGEST_CONTEXT = 60


class State(models.TextChoices):
    COUNTED = "counted"
    WAITING = "waiting"
    VOID = "void"


class Hold(models.TextChoices):
    """Why a result waits for an officer."""

    VISITOR = "visitor", gettext_lazy("It was sent without the club's member link.")
    APPROVAL = "approval", gettext_lazy("At this club an officer approves each report.")
    OLD = "old", gettext_lazy("It is more than a week old.")
    FIRST_HERE = (
        "first-here",
        gettext_lazy("It is the first match here for a player from another club."),
    )
    CHANGED_ROW = (
        "changed-row",
        gettext_lazy("It may be an earlier row of the imported file, changed."),
    )
    OTHER_WINNER = (
        "other-winner",
        gettext_lazy("Someone else has reported these players with another result."),
    )


class Action(models.TextChoices):
    REPORTED = "reported", pgettext_lazy("what was done to a match", "Reported")
    IMPORTED = "imported", pgettext_lazy("what was done to a match", "Imported")
    # From a row without a date, which was given one. A later import must not look for that date.
    IMPORTED_UNDATED = "undated", pgettext_lazy("what was done to a match", "Imported")
    # Its row was imported again, with details that it lacked.
    REIMPORTED = (
        "reimported",
        pgettext_lazy("what was done to a match", "Given more details by an import"),
    )
    APPROVED = "approved", pgettext_lazy("what was done to a match", "Approved")
    CORRECTED = "corrected", pgettext_lazy("what was done to a match", "Corrected")
    VOIDED = "voided", pgettext_lazy("what was done to a match", "Voided")
    UNDONE = "undone", pgettext_lazy("what was done to a match", "Undone")
    RESTORED = "restored", pgettext_lazy("what was done to a match", "Restored")
    DISPUTED = "disputed", pgettext_lazy("what was done to a match", "Disputed")
    UPHELD = "upheld", pgettext_lazy("what was done to a match", "Upheld")
    # A second report of the match let it count, or brought what the first one lacked.
    CONFIRMED = "confirmed", pgettext_lazy("what was done to a match", "Confirmed")
    COMPLETED = "completed", pgettext_lazy("what was done to a match", "Given more details")
    # Its first report, or a later one, was taken away. It stands on the others.
    WITHDRAWN = "withdrawn", pgettext_lazy("what was done to a match", "First report undone")
    RESTATED = "restated", pgettext_lazy("what was done to a match", "Second report taken away")
    # It turned out to be a second report of another match, or not to be one.
    JOINED = "joined", pgettext_lazy("what was done to a match", "Joined to another match")
    SEPARATED = "separated", pgettext_lazy("what was done to a match", "Made a match of its own")
    MOVED = "moved", pgettext_lazy("what was done to a match", "Moved within its day")
    # One of its players was merged or split.
    REASSIGNED = "reassigned", pgettext_lazy("what was done to a match", "Given another player")
    # As it was before a change that has been undone.
    PUT_BACK = "put-back", pgettext_lazy("what was done to a match", "Put back")


class Job(models.TextChoices):
    """What a change was, where its revisions' action doesn't say."""

    IMPORT = "import"
    PASTE = "paste"
    OPENING = "opening"
    VOID_DEVICE = "void-device"
    DETAILS = "details"
    HIDE = "hide"
    SHOW = "show"
    MERGE = "merge"
    SPLIT = "split"
    ERASE = "erase"
    CLUB = "club"
    OFFICER = "officer"
    SYSTEM = "system"
    SEASON = "season"
    UNDO = "undo"
    # From here to CANCEL, they are about an event.
    EVENT = "event"
    ATTENDANCE = "attendance"
    DRAW = "draw"
    SWAP = "swap"
    ENTER = "enter"
    WITHDRAW = "withdraw"
    REINSTATE = "reinstate"
    WALKOVER = "walkover"
    UNSETTLE = "unsettle"
    SETTLE = "settle"
    END = "end"
    REOPEN = "reopen"
    CANCEL = "cancel"


EVENT_JOBS = tuple(Job)[tuple(Job).index(Job.EVENT) : tuple(Job).index(Job.CANCEL) + 1]
# These leave the match as it was, so no table changes.
REMARKS = (Action.DISPUTED, Action.UPHELD)
NEEDS_OFFICER = models.Q(state=State.WAITING) | models.Q(disputed=True)
HAS_TWIN = models.Q(twin__isnull=False)


class Counter(models.Model):
    """The one row that every writer locks. It holds the number of the last revision."""

    value = models.IntegerField(default=0)
    # Rises with whatever else can change a table: names, opening ratings, who is hidden.
    edits = models.IntegerField(default=0)
    # Tells one ledger from another that has reached the same number.
    ledger = models.UUIDField(default=uuid4)

    @property
    def stamp(self) -> int:
        """A number that rises with every write."""
        return self.value + self.edits


class Change(models.Model):
    """One write: who made it, when and why."""

    # With none, it reaches past any one club, and only the admin sees it.
    club = models.ForeignKey(Club, models.PROTECT, db_index=False, null=True)
    job = models.CharField(max_length=16, choices=Job, blank=True)
    # Whom it is about. In a merge the other is the record that goes, and in a split the new one.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    other = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")
    at = models.DateTimeField(default=timezone.now)
    role = models.PositiveSmallIntegerField(choices=Role)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    token = models.ForeignKey(Token, models.SET_NULL, null=True)
    sender = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    device = models.CharField(max_length=40, blank=True)
    reason = models.CharField(max_length=LONGEST_REASON, blank=True)
    # Hashes of the sender's key and of the request, to know it when it comes again.
    request_key = models.CharField(max_length=64, null=True, unique=True)
    request_body = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = (models.Index(fields=["club", "at"]),)

    @property
    def local_time(self) -> datetime:
        """The time on the club's clock. It has no zone, or a template would turn it to UTC."""
        zone = ZoneInfo(self.club.time_zone if self.club else "UTC")
        return self.at.astimezone(zone).replace(tzinfo=None)

    @property
    def explanation(self) -> str:
        """The reason that was given, or why the report that this change made had to wait."""
        if self.reason or self.job:
            return self.reason
        report = self.revision_set.filter(action=Action.REPORTED, state=State.WAITING).first()
        return report.get_hold_display() if report else ""

    @property
    def author(self) -> str:
        if self.user:
            return str(self.user.get_username())
        if self.sender:
            return gettext("%(name)s, by email") % {"name": self.sender}
        if self.role == Role.ADMIN:
            return gettext("the API") if self.token_id else gettext("the command line")
        return {Role.VISITOR: gettext("a visitor"), Role.MEMBER: gettext("a member")}.get(
            Role(self.role), gettext("an officer")
        )


class Edit(models.Model):
    """What a change did to one row that is not a match, so that it can be shown and undone."""

    change = models.ForeignKey(Change, models.PROTECT, related_name="edits")
    # Such as "clubs.alias".
    table = models.CharField(max_length=40)
    row = models.IntegerField()
    # If the row is about a player, erasing them deletes this.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # The fields that changed. None is a row that was not there.
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, encoder=DjangoJSONEncoder)


class RevisionQuerySet(models.QuerySet["Revision"]):
    def current(self) -> Self:
        later = Revision.objects.filter(
            match=models.OuterRef("match"), number__gt=models.OuterRef("number")
        )
        return self.filter(~models.Exists(later))

    def duplicates(self) -> Self:
        """Keep the second reports that stand, oldest first."""
        return self.filter(HAS_TWIN, state=State.VOID).current().order_by("match")

    def of_match(self, match: int) -> Self:
        """Keep one match's revisions, oldest first."""
        return self.filter(match=match).select_related("change").order_by("number")


class Revision(models.Model):
    """A whole match as it stood after one change. A match's id is its first revision's number."""

    number = models.IntegerField(primary_key=True)
    match = models.IntegerField(db_index=True)
    change = models.ForeignKey(Change, models.PROTECT)
    action = models.CharField(max_length=12, choices=Action)
    state = models.CharField(max_length=8, choices=State)
    disputed = models.BooleanField(default=False)
    game = models.ForeignKey(Game, models.PROTECT, db_index=False)
    club = models.ForeignKey(Club, models.PROTECT, db_index=False)
    # The club's local date, then a site-wide position within it, give the playing order.
    date = models.DateField()
    position = models.IntegerField()
    # "7,9;4,12" and "1;2": players 7 and 9 beat players 4 and 12.
    sides = models.TextField()
    places = models.TextField()
    length = models.PositiveIntegerField()
    rated = models.BooleanField()
    # The first side was at home.
    advantage = models.BooleanField()
    length_assumed = models.BooleanField(default=False, db_default=False)
    score = models.TextField(default="", db_default="")
    # These two are users' text. Erasure rewrites them, and nothing else changes a revision.
    context = models.CharField(max_length=LONGEST_CONTEXT, default="", db_default="")
    note = models.CharField(max_length=LONGEST_NOTE, default="", db_default="")
    hold = models.CharField(max_length=12, choices=Hold, default="", db_default="")
    # Another match's id. If this one is void, it is a duplicate: a second report of that match.
    # If it waits, it may be one.
    twin = models.IntegerField(null=True)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["club"], condition=NEEDS_OFFICER, name="needs_officer"),
            models.Index(fields=["twin"], condition=HAS_TWIN, name="has_twin"),
        )

    @property
    def result(self) -> Result:
        return from_columns(vars(self))

    @property
    def duplicate_of(self) -> int | None:
        return self.twin if self.state == State.VOID else None
