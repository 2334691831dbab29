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
from formbook.site.mail.items import Item, items_of
from formbook.site.mail.links import link, token_of
from formbook.site.mail.quotes import MARGIN
from formbook.site.mailbox.models import Letter, Notice
from formbook.site.mailbox.queries import letters_waiting
from formbook.site.standings.played import Seat, Side
from formbook.site.web.identity import officer
from formbook.site.web.templatetags.formbook import fine, signed
from formbook.wording import plural

_MOST_QUESTIONS = 20


@dataclass(frozen=True)
class Words:
    subject: str
    paragraphs: list[str]


def words_for(notice: Notice) -> Words | None:
    """None if there is no longer anything to say."""
    return _WRITERS[notice.kind](notice)


def _receipt(notice: Notice) -> Words | None:
    letter, items = notice.letter, items_of(notice)
    assert letter
    paragraphs = _matches(items)
    if items:
        if letter.why_club:
            paragraphs.append(f"The club is {letter.club}: {letter.why_club}.")
        echoes = [item.entry and item.entry.is_echo for item in items]
        offers = (
            not all(echoes) and "A slip? Undo it within a day.",
            any(echoes) and "If yours was a second match, say so here.",
        )
        page = link("mail-results", token_of(notice))
        paragraphs.append(f"{' '.join(offer for offer in offers if offer)}\n{page}")
    if letter.state in Letter.OPEN:
        paragraphs += _left_over(letter)
    if not paragraphs:
        return None
    if not items:
        return Words("Nothing is recorded yet", paragraphs)
    counts = all(item.current.state == State.COUNTED for item in items)
    rest = ", and a question" if letter.state in Letter.OPEN else ""
    return Words(
        f"{'Recorded' if counts else 'Received'}: {plural(len(items), 'result')}{rest}", paragraphs
    )


def _left_over(letter: Letter) -> list[str]:
    asked = [f"{_marked(line, '>')}\n{_marked(why)}" for line, why in letter.questions]
    more = len(asked) - _MOST_QUESTIONS
    return [
        "This is not recorded:" if asked else "Your message is not recorded:",
        *(asked[:_MOST_QUESTIONS] or [_marked(letter.reason)]),
        *([f"There is more: {plural(more, 'line')}."] if more > 0 else []),
        "An officer will look at it. Or send just that part again, put right.",
    ]


def _confirm(notice: Notice) -> Words | None:
    """It repeats nothing of the letter, which anyone may have written."""
    if not notice.letter or notice.letter.state != Letter.State.UNCONFIRMED:
        return None
    return Words(
        "Please confirm your report",
        [
            "A report has come from your address. Anyone can put an address on a message, so "
            f"look at it and confirm that it is yours:\n{link('mail-confirm', token_of(notice))}",
            "If it is not, do nothing. No rating has moved.",
        ],
    )


def _news(notice: Notice) -> Words | None:
    sent = notice.recipient.notices.filter(kind=Notice.Kind.NEWS, sent__isnull=False)
    told = {match for matches in sent.values_list("matches", flat=True) for match in matches}
    # A match that came and went before they heard of it is no news.
    items = [
        item
        for item in items_of(notice)
        if item.current.state == State.COUNTED or item.match.id in told
    ]
    if not items:
        return None
    if all(item.current.state == State.VOID for item in items):
        return Words(f"Void: {plural(len(items), 'result')} of yours", _matches(items))
    page = link("mail-results", token_of(notice))
    return Words(
        f"Reported: {plural(len(items), 'result')} of yours",
        [*_matches(items), f"Not right? Dispute it, and an officer will decide:\n{page}"],
    )


def _reminder(notice: Notice) -> Words | None:
    assert notice.user
    actor = officer(notice.user)
    counts = {"result": results_waiting(actor).count(), "message": letters_waiting(actor)}
    waiting = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
    if not waiting:
        return None
    return Words(
        f"On your desk: {waiting}", [f"Waiting for an officer: {waiting}.\n{link('desk')}"]
    )


def _proof(notice: Notice) -> Words:
    page = f"{link('own-address')}?proof={token_of(notice)}"
    return Words(
        "Please confirm your address",
        [
            f"An officer has given this address as theirs. If that was you, confirm it:\n{page}",
            "If it was not, do nothing.",
        ],
    )


def _matches(items: list[Item]) -> list[str]:
    has_clubs, has_games = Club.objects.count() > 1, Game.objects.count() > 1
    paragraphs = []
    for item in items:
        match, game, entry = item.match, item.current.game, item.entry
        is_usual = (
            entry and not (entry.is_echo or entry.length_given) and entry.length == match.length
        )
        facts = [
            format_date(match.date, "l j F Y"),
            has_clubs and f"at {item.current.club}",
            has_games and game.name,
            game.has_lengths
            and f"to {match.length}" + " (the club's usual length)" * bool(is_usual),
            not match.rated and "not rated",
        ]
        seats = [_seat(item, side, seat) for side in match.ranked for seat in side.players]
        heading = ", ".join(str(fact) for fact in facts if fact)
        paragraphs.append("\n".join(map(_marked, [heading, *seats, item.remark])).strip())
    return paragraphs


def _seat(item: Item, side: Side, seat: Seat) -> str:
    match, decimals = item.match, item.decimals
    fate = "who drew" if match.drawn else "who won" if side.place == 1 else "who lost"
    fate = f"in place {side.place} of {len(match.sides)}" if len(match.sides) > 2 else fate
    if seat.change is None:
        return f"{seat.name}, {fate}"
    before, after = fine(seat.before, decimals), fine(seat.after, decimals)
    return f"{seat.name}, {fate}: {before} → {after} ({signed(seat.change, decimals)})"


def _marked(text: str, mark: str = MARGIN) -> str:
    """In lines too short for a mail program to break."""
    return fill(text[:500], 68, initial_indent=f"{mark} ", subsequent_indent=f"{mark} ")


_WRITERS: dict[str, Callable[[Notice], Words | None]] = {
    Notice.Kind.RECEIPT: _receipt,
    Notice.Kind.CONFIRM: _confirm,
    Notice.Kind.NEWS: _news,
    Notice.Kind.REMINDER: _reminder,
    Notice.Kind.PROOF: _proof,
}
