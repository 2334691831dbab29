from django.conf import settings
from django.db import models
from django.utils import timezone

from formbook.site.clubs.models import Club, Game, Player

LONGEST_ADDRESS = 254


class InboundEmail(models.Model):
    """A message that came in. Its words go in time, and its identity stays."""

    class State(models.TextChoices):
        # For an officer.
        WAITING = "waiting"
        # For its sender to confirm, or for an officer.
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
    # By DMARC, or by its Confirm link.
    proved = models.BooleanField(default=False)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # With none, it is the admin's.
    club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+")
    why_club = models.CharField(max_length=80, blank=True)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="+")

    address = models.CharField(max_length=LONGEST_ADDRESS, blank=True, db_index=True)
    name = models.TextField(blank=True)
    message_id = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)
    # Their names only.
    attachments = models.TextField(blank=True)
    # The sender's own words that are still to be recorded.
    lines = models.TextField(blank=True)
    # Why it is not done, and pairs of a line and what is asked about it.
    reason = models.TextField(blank=True)
    questions = models.JSONField(default=list)

    @property
    def gist(self) -> str:
        """What is most to the point, on one line."""
        asked = [line for line, _ in self.questions]
        lines = asked or (self.lines or f"{self.subject}\n{self.text}")[:300].split("\n")
        return " · ".join(filter(str.strip, lines)) or "A message"

    @property
    def game_and_club(self) -> tuple[Game, Club]:
        """Of a letter whose lines can be read."""
        assert self.game
        assert self.club
        return self.game, self.club


class EmailedResult(models.Model):
    """A result in a letter, and the match that it is in the ledger."""

    email = models.ForeignKey(InboundEmail, models.CASCADE, related_name="results")
    match = models.IntegerField(db_index=True)
    # Someone else had reported the match, so this added nothing.
    is_duplicate = models.BooleanField()
    date = models.DateField()
    length = models.PositiveIntegerField()
    rated = models.BooleanField()
    # Whether the letter said so itself.
    date_given = models.BooleanField()
    length_given = models.BooleanField()


class Recipient(models.Model):
    """An address that the site has had cause to write to."""

    address = models.CharField(max_length=LONGEST_ADDRESS, unique=True)
    # They want only answers to their own messages.
    stopped = models.BooleanField(default=False)


class OutboundEmail(models.Model):
    """A message to go out. It holds ids only, and is put into words when it is sent."""

    class Kind(models.TextChoices):
        RECEIPT = "receipt"
        CONFIRM = "confirm"
        # Of results that someone else reported.
        NEWS = "news"
        REMINDER = "reminder"
        # Of an officer's new address.
        PROOF = "proof"

    UNASKED = (Kind.NEWS, Kind.REMINDER)

    kind = models.CharField(max_length=12, choices=Kind)
    recipient = models.ForeignKey(Recipient, models.CASCADE, related_name="outbound_emails")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    in_reply_to = models.ForeignKey(InboundEmail, models.CASCADE, null=True, related_name="+")
    matches = models.JSONField(default=list)
    queued = models.DateTimeField(default=timezone.now)
    # When to try next. It is None once the notice is sent or given up.
    due = models.DateTimeField(null=True, db_index=True)
    tries = models.PositiveIntegerField(default=0)
    sent = models.DateTimeField(null=True)
    # The server's code, if it last refused this notice.
    refusal = models.PositiveSmallIntegerField(null=True)


class PeriodicTask(models.Model):
    """A job that comes round, which one process at a time takes."""

    name = models.CharField(max_length=12, unique=True)
    due = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    error_text = models.TextField(blank=True)


class ImapCursor(models.Model):
    """How far an IMAP folder has been read."""

    # A hash of the account, the folder and its UIDVALIDITY.
    folder = models.CharField(max_length=64, unique=True)
    next_uid = models.BigIntegerField()
