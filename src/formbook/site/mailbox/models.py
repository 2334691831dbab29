"""The tables of incoming mail, outgoing mail and the tasks that move them."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from formbook.site.clubs.models import Club, Game, Player
from formbook.site.digests import digest
from formbook.site.mailbox.codes import ClubSource, Reason
from formbook.site.outbox.models import Outgoing, OutgoingQuerySet

LONGEST_ADDRESS = 254


class InboundEmail(models.Model):
    """A message that came in. Its text expires, and the hash that detects a copy is kept."""

    class State(models.TextChoices):
        # It waits for an officer.
        WAITING = "waiting"
        # It waits for its sender to confirm, or for an officer.
        UNCONFIRMED = "unconfirmed"
        # Automatic mail, and what an officer has dismissed. It can still be recorded.
        ASIDE = "aside"
        DONE = "done"

    OPEN = (State.WAITING, State.UNCONFIRMED)

    # A hash of who wrote what and when, which is the same in each delivery of one message.
    identity = models.CharField(max_length=64, unique=True)
    state = models.CharField(max_length=12, choices=State, db_index=True)
    received = models.DateTimeField(default=timezone.now, db_index=True)
    written = models.DateTimeField()
    # Its address was a player's or an officer's, and so is not for every club's officers to see.
    is_known = models.BooleanField(default=False)
    # The SenderCheck that its headers were given.
    sender_check = models.CharField(max_length=20, blank=True)
    # Its sender is proved, by DMARC or by a link that was sent to them.
    proved = models.BooleanField(default=False)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # With none, it is the admin's.
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+")
    # A ClubSource, if the site has several clubs.
    club_source = models.CharField(max_length=20, blank=True)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="+")

    address = models.CharField(max_length=LONGEST_ADDRESS, blank=True, db_index=True)
    name = models.TextField(blank=True)
    message_id = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)
    # Only their names are kept.
    attachments = models.TextField(blank=True)
    # The sender's own words that are still to be recorded.
    lines = models.TextField(blank=True)
    # The Reasons why it is not done, and pairs of a line and the Reason for that line.
    reasons = models.JSONField(default=list)
    questions = models.JSONField(default=list)

    @property
    def reason(self) -> str:
        """Why the email is not done, in sentences."""
        codes = dict.fromkeys([*self.reasons, *(code for _, code in self.questions)])
        return " ".join(str(Reason(code).label) for code in codes)

    @property
    def why_club(self) -> str:
        return ClubSource(self.club_source).label % {"club": self.club} if self.club_source else ""

    @property
    def version(self) -> str:
        """A hash that changes when any of the email's lines is recorded."""
        return digest(self.lines, self.results.count())

    @property
    def is_answerable(self) -> bool:
        """Whether its sender can still put its lines right, on the page that their link opens."""
        return self.state in self.OPEN and bool(self.game_id and self.club_id)

    @property
    def gist(self) -> str:
        """The part of the email that is most to the point, on one line."""
        asked = [line for line, _ in self.questions]
        lines = asked or (self.lines or f"{self.subject}\n{self.text}")[:300].split("\n")
        return " · ".join(filter(str.strip, lines)) or "A message"

    @property
    def game_and_club(self) -> tuple[Game, Club]:
        """The game and the club, for an email that is known to have both."""
        assert self.game
        assert self.club
        return self.game, self.club


class EmailedResult(models.Model):
    """A result in an email, and its id in the ledger, where it may be a duplicate of a match."""

    email = models.ForeignKey(InboundEmail, models.CASCADE, related_name="results")
    match = models.IntegerField(db_index=True)


class Recipient(models.Model):
    """An address that the site has had cause to write to."""

    address = models.CharField(max_length=LONGEST_ADDRESS, unique=True)
    # They want only answers to their own messages.
    stopped = models.BooleanField(default=False)


class OutboundEmailQuerySet(OutgoingQuerySet):
    """django-stubs finds a manager only in the module of its model."""


class OutboundEmail(Outgoing):
    """An email to go out."""

    FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=1), timedelta(hours=4)

    class Kind(models.TextChoices):
        RECEIPT = "receipt"
        CONFIRM = "confirm"
        # It says that a message can't be used, or was dismissed, and repeats nothing of it.
        UNRECORDED = "unrecorded"
        # It tells of results that someone else reported.
        NEWS = "news"
        REMINDER = "reminder"
        # It proves an officer's new address.
        PROOF = "proof"

    UNASKED = (Kind.NEWS, Kind.REMINDER)

    kind = models.CharField(max_length=12, choices=Kind)
    recipient = models.ForeignKey(Recipient, models.CASCADE, related_name="outbound_emails")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    in_reply_to = models.ForeignKey(InboundEmail, models.CASCADE, null=True, related_name="+")
    # The server's code, if it last refused this email.
    refusal = models.PositiveSmallIntegerField(null=True)

    objects = OutboundEmailQuerySet.as_manager()


class PeriodicTask(models.Model):
    """A task that recurs, and that one process at a time runs."""

    name = models.CharField(max_length=12, unique=True)
    due = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    # The code of its last failure, and what the mail server said.
    error = models.CharField(max_length=20, blank=True)
    error_detail = models.TextField(blank=True)


class ImapCursor(models.Model):
    """How far an IMAP folder has been read."""

    # A hash of the account, the folder and its UIDVALIDITY.
    folder = models.CharField(max_length=64, unique=True)
    next_uid = models.BigIntegerField()
    # Messages below this were in the folder before the site first looked.
    first_new_uid = models.BigIntegerField(default=0)


class UnfetchedEmail(models.Model):
    """A message that the server would not hand over. It is tried until it leaves the folder."""

    cursor = models.ForeignKey(ImapCursor, models.CASCADE, related_name="unfetched")
    uid = models.BigIntegerField()
    first_tried = models.DateTimeField(default=timezone.now)
    tries = models.PositiveIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("cursor", "uid"), name="one_row_for_a_uid"),)
