"""What each notice says.

A notice may come back in a reply, and must not read as a result. So matches and questions stand
behind a margin, which marks a quote, and no line names both sides of a match.
"""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import fill

from django.utils.dateformat import format as format_date

from formbook.site.clubs.models import Club, Game
from formbook.site.ledger.models import State
from formbook.site.mail.housekeeping import results_waiting
from formbook.site.mail.links import link, token_of
from formbook.site.mail.quotes import MARGIN
from formbook.site.mail.summaries import MatchSummary, summaries_of
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from formbook.site.mailbox.queries import emails_waiting
from formbook.site.standings.played import Seat, Side
from formbook.site.web.identity import officer
from formbook.site.web.templatetags.formbook import fine, signed
from formbook.wording import plural

_MOST_QUESTIONS = 20


@dataclass(frozen=True)
class Draft:
    subject: str
    paragraphs: list[str]


def draft_for(outbound: OutboundEmail) -> Draft | None:
    """None if there is no longer anything to say."""
    return _WRITERS[outbound.kind](outbound)


def _receipt(outbound: OutboundEmail) -> Draft | None:
    email, summaries = outbound.in_reply_to, summaries_of(outbound)
    assert email
    paragraphs = _matches(summaries)
    if summaries:
        if email.why_club:
            paragraphs.append(f"The club is {email.club}: {email.why_club}.")
        duplicates = [summary.emailed and summary.emailed.is_duplicate for summary in summaries]
        offers = (
            not all(duplicates) and "A slip? Undo it within a day.",
            any(duplicates) and "If yours was a second match, say so here.",
        )
        page = link("mail-results", token_of(outbound))
        paragraphs.append(f"{' '.join(offer for offer in offers if offer)}\n{page}")
    if email.state in InboundEmail.OPEN:
        paragraphs += _left_over(email)
    if not paragraphs:
        return None
    if not summaries:
        return Draft("Nothing is recorded yet", paragraphs)
    counts = all(summary.current.state == State.COUNTED for summary in summaries)
    rest = ", and a question" if email.state in InboundEmail.OPEN else ""
    return Draft(
        f"{'Recorded' if counts else 'Received'}: {plural(len(summaries), 'result')}{rest}",
        paragraphs,
    )


def _left_over(email: InboundEmail) -> list[str]:
    asked = [f"{_marked(line, '>')}\n{_marked(why)}" for line, why in email.questions]
    more = len(asked) - _MOST_QUESTIONS
    return [
        "This is not recorded:" if asked else "Your message is not recorded:",
        *(asked[:_MOST_QUESTIONS] or [_marked(email.reason)]),
        *([f"There is more: {plural(more, 'line')}."] if more > 0 else []),
        "An officer will look at it. Or send just that part again, put right.",
    ]


def _confirm(outbound: OutboundEmail) -> Draft | None:
    """It repeats nothing of the letter, which anyone may have written."""
    if not outbound.in_reply_to or outbound.in_reply_to.state != InboundEmail.State.UNCONFIRMED:
        return None
    return Draft(
        "Please confirm your report",
        [
            "A report has come from your address. Anyone can put an address on a message, so "
            f"look at it and confirm that it is yours:\n{link('mail-confirm', token_of(outbound))}",
            "If it is not, do nothing. No rating has moved.",
        ],
    )


def _news(outbound: OutboundEmail) -> Draft | None:
    sent = outbound.recipient.outbound_emails.filter(
        kind=OutboundEmail.Kind.NEWS, sent__isnull=False
    )
    told = {match for matches in sent.values_list("matches", flat=True) for match in matches}
    # A match that came and went before they heard of it is no news.
    summaries = [
        summary
        for summary in summaries_of(outbound)
        if summary.current.state == State.COUNTED or summary.match.id in told
    ]
    if not summaries:
        return None
    if all(summary.current.state == State.VOID for summary in summaries):
        return Draft(f"Void: {plural(len(summaries), 'result')} of yours", _matches(summaries))
    page = link("mail-results", token_of(outbound))
    return Draft(
        f"Reported: {plural(len(summaries), 'result')} of yours",
        [*_matches(summaries), f"Not right? Dispute it, and an officer will decide:\n{page}"],
    )


def _reminder(outbound: OutboundEmail) -> Draft | None:
    assert outbound.user
    actor = officer(outbound.user)
    counts = {"result": results_waiting(actor).count(), "message": emails_waiting(actor)}
    waiting = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
    if not waiting:
        return None
    return Draft(
        f"On your desk: {waiting}", [f"Waiting for an officer: {waiting}.\n{link('desk')}"]
    )


def _proof(outbound: OutboundEmail) -> Draft:
    page = f"{link('own-address')}?proof={token_of(outbound)}"
    return Draft(
        "Please confirm your address",
        [
            f"An officer has given this address as theirs. If that was you, confirm it:\n{page}",
            "If it was not, do nothing.",
        ],
    )


def _matches(summaries: list[MatchSummary]) -> list[str]:
    has_clubs, has_games = Club.objects.count() > 1, Game.objects.count() > 1
    paragraphs = []
    for summary in summaries:
        match, game, emailed = summary.match, summary.current.game, summary.emailed
        is_usual = (
            emailed
            and not (emailed.is_duplicate or emailed.length_given)
            and emailed.length == match.length
        )
        facts = [
            format_date(match.date, "l j F Y"),
            has_clubs and f"at {summary.current.club}",
            has_games and game.name,
            game.has_lengths
            and f"to {match.length}" + " (the club's usual length)" * bool(is_usual),
            not match.rated and "not rated",
        ]
        seats = [_seat(summary, side, seat) for side in match.ranked for seat in side.players]
        heading = ", ".join(str(fact) for fact in facts if fact)
        paragraphs.append("\n".join(map(_marked, [heading, *seats, summary.remark])).strip())
    return paragraphs


def _seat(summary: MatchSummary, side: Side, seat: Seat) -> str:
    match, decimals = summary.match, summary.decimals
    fate = "who drew" if match.drawn else "who won" if side.place == 1 else "who lost"
    fate = f"in place {side.place} of {len(match.sides)}" if len(match.sides) > 2 else fate
    if seat.change is None:
        return f"{seat.name}, {fate}"
    before, after = fine(seat.before, decimals), fine(seat.after, decimals)
    return f"{seat.name}, {fate}: {before} → {after} ({signed(seat.change, decimals)})"


def _marked(text: str, mark: str = MARGIN) -> str:
    """In lines too short for a mail program to break."""
    return fill(text[:500], 68, initial_indent=f"{mark} ", subsequent_indent=f"{mark} ")


_WRITERS: dict[str, Callable[[OutboundEmail], Draft | None]] = {
    OutboundEmail.Kind.RECEIPT: _receipt,
    OutboundEmail.Kind.CONFIRM: _confirm,
    OutboundEmail.Kind.NEWS: _news,
    OutboundEmail.Kind.REMINDER: _reminder,
    OutboundEmail.Kind.PROOF: _proof,
}
