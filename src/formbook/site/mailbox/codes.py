"""The codes that the mail tables store, each with the sentence that is shown for it."""

from django.db.models import TextChoices

from formbook.site.mailbox import limits


class Reason(TextChoices):
    """Why a message, or one line of it, is not recorded."""

    # The message can't be read.
    MALFORMED = "malformed", "It is malformed."
    ENDLESS_HEADERS = "endless_headers", "It is malformed: its headers have no end."
    TOO_LARGE = (
        "too_large",
        f"It is over {limits.LARGEST_MESSAGE // 10**6} MB, or over "
        f"{limits.LARGEST_WITHOUT_ATTACHMENTS // 10**6} MB without its attachments.",
    )
    TOO_MANY_PARTS = "too_many_parts", f"It has more than {limits.MOST_PARTS} parts."
    TOO_MANY_LINES = "too_many_lines", f"It has more than {limits.MOST_PIECES:,} lines."
    TOO_MANY_TAGS = "too_many_tags", f"It has more than {limits.MOST_PIECES:,} HTML tags."
    TEXT_TOO_LONG = "text_too_long", f"Its text is over {limits.LONGEST_TEXT:,} characters."
    TOO_MANY_WORDS = (
        "too_many_words",
        f"It has over {limits.LONGEST_WORDS:,} characters, not counting quotes.",
    )
    TOO_MANY_RESULTS = "too_many_results", f"It has more than {limits.MOST_RESULTS} results."
    SITE_ERROR = "site_error", "The site failed to read it. Its log has the cause."
    NOT_SET_UP = "not_set_up", "The site was not set up."

    # What it says is in doubt.
    UNCLEAR_CLUB = "unclear_club", 'Its club is not clear. Name it on a line that begins "Club:".'
    UNCLEAR_GAME = "unclear_game", 'Its game is not clear. Name it on a line that begins "Game:".'
    SUBJECT_DIFFERS = (
        "subject_differs",
        "Its subject and its text tell of the same players, but differently.",
    )
    NO_RESULT = (
        "no_result",
        'No result was found in it. Write one to a line, such as "I beat Bob 7-3".',
    )
    UNKNOWN_WORDS = (
        "unknown_words",
        "It has words that the site doesn't understand, so its sender is asked to check it.",
    )
    OLD = "old", f"It was written more than {limits.OLDEST_MESSAGE.days} days ago."

    # Who sent it is in doubt.
    AUTOMATIC = "automatic", "It is automatic or list mail, which is never answered."
    NO_SENDER = "no_sender", "It names no sender, or several."
    UNKNOWN_SENDER = "unknown_sender", "No player or officer has that address."
    TOO_MANY_STRANGERS = (
        "too_many_strangers",
        f"More than {limits.MOST_STRANGERS_IN_AN_HOUR} messages from unknown addresses came in "
        "one hour.",
    )
    ALTERED_COPY = "altered_copy", "It may be an altered copy of an earlier message."
    UNPROVED = "unproved", "Its sender may be forged, and has not confirmed it."

    # These are about one line. For the first two, reading the line again gives the detail.
    UNCLEAR = "unclear", "A line of it needs an answer."
    REFUSED = "refused", "A result in it could not be recorded."
    NOT_THEIRS = (
        "not_theirs",
        "Mail counts only for matches that its sender played, so an officer must enter this.",
    )
    # Only a message from before lengths told matches apart has this one.
    OTHER_LENGTH = (
        "other_length",
        "Someone has reported this as a match of another length. "
        "An officer will see whether it is the same one.",
    )
    THROTTLED = "throttled", "Too many reports had come in the past hour."
    ATTACHED = "attached", "Attachments are not read. Write results in the message itself."


class ClubSource(TextChoices):
    """How a message's club was chosen, on a site that has several."""

    ADDRESS = "address", "The club is {club}: the address that you wrote to."
    TEXT = "text", "The club is {club}: named in your message."
    USUAL = "usual", "The club is {club}: your usual club."


class SenderCheck(TextChoices):
    """What a message's headers show of its sender."""

    PASSED = "passed", "Its sender was proved."
    NO_HEADER = (
        "no_header",
        "It has no Authentication-Results header from the receiving server, as often happens "
        "between two mailboxes at one provider.",
    )
    UNNAMED_SERVER = (
        "unnamed_server",
        "Its Authentication-Results header names no server, as with Microsoft 365, so it can't "
        "be told from a forged one. Senders to this mailbox always have to confirm.",
    )
    OTHER_SERVER = (
        "other_server",
        "Its Authentication-Results header is not from the server that "
        "FORMBOOK_MAIL_AUTHSERV_ID names.",
    )
    NO_VERDICT = "no_verdict", "The receiving server gave no clear DMARC verdict on it."
    FAILED = (
        "failed",
        "DMARC did not pass for its sender's domain. Other senders may still be proved.",
    )
    NOT_ADDRESSED = (
        "not_addressed",
        "The site's address is not in its To or Cc, so someone may have passed it on.",
    )
