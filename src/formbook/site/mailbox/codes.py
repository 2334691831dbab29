"""The codes that the mail tables store, each with the sentence that is shown for it."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import TextChoices
from django.utils.functional import lazy
from django.utils.translation import (
    gettext,
    gettext_lazy,
    gettext_noop,
)

from formbook.site.mailbox import limits


def _filled_in(message: str, **numbers: int) -> str:
    return gettext(message) % {name: intcomma(number) for name, number in numbers.items()}


_with_limits = lazy(_filled_in, str)


class Reason(TextChoices):
    """Why a message, or one line of it, is not recorded."""

    # The message can't be read.
    MALFORMED = "malformed", gettext_lazy("It is malformed.")
    ENDLESS_HEADERS = "endless_headers", gettext_lazy("It is malformed: its headers have no end.")
    TOO_LARGE = (
        "too_large",
        _with_limits(
            gettext_noop("It is over %(most)s MB, or over %(without)s MB without its attachments."),
            most=limits.LARGEST_MESSAGE // 10**6,
            without=limits.LARGEST_WITHOUT_ATTACHMENTS // 10**6,
        ),
    )
    TOO_MANY_PARTS = (
        "too_many_parts",
        _with_limits(gettext_noop("It has more than %(most)s parts."), most=limits.MOST_PARTS),
    )
    TOO_MANY_LINES = (
        "too_many_lines",
        _with_limits(gettext_noop("It has more than %(most)s lines."), most=limits.MOST_PIECES),
    )
    TOO_MANY_TAGS = (
        "too_many_tags",
        _with_limits(gettext_noop("It has more than %(most)s HTML tags."), most=limits.MOST_PIECES),
    )
    TEXT_TOO_LONG = (
        "text_too_long",
        _with_limits(
            gettext_noop("Its text is over %(most)s characters."), most=limits.LONGEST_TEXT
        ),
    )
    TOO_MANY_WORDS = (
        "too_many_words",
        _with_limits(
            gettext_noop("It has over %(most)s characters, not counting quotes."),
            most=limits.LONGEST_WORDS,
        ),
    )
    TOO_MANY_RESULTS = (
        "too_many_results",
        _with_limits(gettext_noop("It has more than %(most)s results."), most=limits.MOST_RESULTS),
    )
    SITE_ERROR = "site_error", gettext_lazy("The site failed to read it. Its log has the cause.")
    NOT_SET_UP = "not_set_up", gettext_lazy("The site was not set up.")

    # What it says is in doubt.
    UNCLEAR_CLUB = (
        "unclear_club",
        gettext_lazy('Its club is not clear. Name it on a line that begins "Club:".'),
    )
    UNCLEAR_GAME = (
        "unclear_game",
        gettext_lazy('Its game is not clear. Name it on a line that begins "Game:".'),
    )
    SUBJECT_DIFFERS = (
        "subject_differs",
        gettext_lazy("Its subject and its text tell of the same players, but differently."),
    )
    NO_RESULT = (
        "no_result",
        gettext_lazy('No result was found in it. Write one to a line, such as "I beat Bob 7-3".'),
    )
    UNKNOWN_WORDS = (
        "unknown_words",
        gettext_lazy(
            "It has words that the site doesn't understand, so its sender is asked to check it."
        ),
    )
    OLD = (
        "old",
        _with_limits(
            gettext_noop("It was written more than %(most)s days ago."),
            most=limits.OLDEST_MESSAGE.days,
        ),
    )

    # Who sent it is in doubt.
    AUTOMATIC = "automatic", gettext_lazy("It is automatic or list mail, which is never answered.")
    NO_SENDER = "no_sender", gettext_lazy("It names no sender, or several.")
    UNKNOWN_SENDER = "unknown_sender", gettext_lazy("No player or officer has that address.")
    TOO_MANY_STRANGERS = (
        "too_many_strangers",
        _with_limits(
            gettext_noop("More than %(most)s messages from unknown addresses came in one hour."),
            most=limits.MOST_STRANGERS_IN_AN_HOUR,
        ),
    )
    ALTERED_COPY = "altered_copy", gettext_lazy("It may be an altered copy of an earlier message.")
    UNPROVED = "unproved", gettext_lazy("Its sender may be forged, and has not confirmed it.")

    # These are about one line. For the first two, reading the line again gives the detail.
    UNCLEAR = "unclear", gettext_lazy("A line of it needs an answer.")
    REFUSED = "refused", gettext_lazy("A result in it could not be recorded.")
    NOT_THEIRS = (
        "not_theirs",
        gettext_lazy(
            "Mail counts only for matches that its sender played, so an officer must enter this."
        ),
    )
    # Only a message from before lengths told matches apart has this one.
    OTHER_LENGTH = (
        "other_length",
        gettext_lazy(
            "Someone has reported this as a match of another length. An officer will see "
            "whether it is the same one."
        ),
    )
    THROTTLED = "throttled", gettext_lazy("Too many reports had come in the past hour.")
    ATTACHED = (
        "attached",
        gettext_lazy("Attachments are not read. Write results in the message itself."),
    )


class ClubSource(TextChoices):
    """How a message's club was chosen, on a site that has several."""

    ADDRESS = "address", gettext_lazy("The club is %(club)s: the address that you wrote to.")
    TEXT = "text", gettext_lazy("The club is %(club)s: named in your message.")
    USUAL = "usual", gettext_lazy("The club is %(club)s: your usual club.")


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
