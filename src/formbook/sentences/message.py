"""A whole text: which of its sentences belong together, and the verdict on each."""

from dataclasses import replace

from formbook.sentences import years
from formbook.sentences.context import Context
from formbook.sentences.model import Kind, Setting, Verdict
from formbook.sentences.posts import order_in
from formbook.sentences.roster import Roster
from formbook.sentences.sentence import Sentence
from formbook.sentences.splitting import LONGEST_LINE, Piece, pieces
from formbook.sentences.tokens import Words
from formbook.sentences.words import Tag
from formbook.wording import gettext, gettext_noop

_REPEATED = gettext_noop(
    "A reply's subject repeats an earlier message. If this is a new result, write it again."
)
# Sentences are read again each time that one is joined on, so there has to be an end.
_MOST_JOINED = 400


def read_typed(text: str, roster: Roster, setting: Setting) -> list[Verdict]:
    """A verdict on each sentence of the text, in order."""
    # A file has no roster, by which to tell a chat's results from "Pizza beats curry".
    found = list(pieces(text, may_be_chat=setting.written_today))
    order = order_in({piece.post.day for piece in found if piece.post}, setting)
    context = Context(setting if setting.dates else replace(setting, dates=order))
    # A sentence waits, since the next may finish it.
    waiting: Sentence | None = None
    for piece in found:
        if piece.post:
            context.take(waiting)
            setting, waiting = context.begin_post(piece.post, roster), None
            continue
        unread = piece.quoted or piece.overlong
        sentence = Sentence.read(
            piece.line, piece.line, "" if unread else piece.text, roster, setting
        )
        if not setting.written_today:
            setting = years.below(sentence)
        if unread or piece.reply:
            context.take(waiting)
            context.pass_over(_aside(piece, sentence))
            waiting = None
        elif waiting and (joined := _joined(waiting, sentence, piece, context)):
            waiting = joined
        else:
            context.take(waiting)
            waiting = sentence
    context.take(waiting)
    return context.close()


def _aside(piece: Piece, sentence: Sentence) -> Verdict:
    if piece.overlong:
        question = gettext(
            "This line has over %(most)s characters. Write each result on its own line."
        ) % {"most": f"{LONGEST_LINE:,}"}
        return Verdict(piece.line, piece.text, Kind.ASKED, question=question)
    if sentence.kind in (Kind.UNDERSTOOD, Kind.ASKED):
        return Verdict(piece.line, piece.text, Kind.ASKED, question=gettext(_REPEATED))
    return Verdict(piece.line, piece.text, Kind.NOT_A_RESULT)


def _joined(first: Sentence, second: Sentence, piece: Piece, context: Context) -> Sentence | None:
    """The two as one sentence, if they are halves of one thing."""
    if second.line > first.last_line + 1 or len(first.text) > _MOST_JOINED:
        return None

    roster, setting, text = first.words.roster, first.words.setting, f"{first.text} {second.text}"
    kinds = first.kind, second.kind
    if piece.after_wrap and kinds != (Kind.UNDERSTOOD, Kind.UNDERSTOOD):
        unwrapped = Sentence.read(first.line, second.line, text, roster, setting)
        if unwrapped.parses or not (first.parses or _is_title(first, second) or _heads(second)):
            return unwrapped
    adds = first.kind != Kind.NOT_A_RESULT and _adds_to(first, second, context)
    # "Ann 12" above "Bob 9" is as likely to be the standings as a score.
    if adds or (kinds == (Kind.ASKED, Kind.ASKED) and not second.has(Tag.NUMBER)):
        # The first one's labels stay out, or its note would take the second in.
        words = Words(f"{first.words.text}, {second.text}", roster, setting)
        both = Sentence(first.line, second.line, text, words, first.labels)
        if both.parses and len(both.parses[0]) == max(map(len, first.parses), default=1):
            return both
    return None


def _is_title(first: Sentence, second: Sentence) -> bool:
    """A long title may stand above a result. It ends in "results" or in a place's name."""
    if not (second.parses and second.parses[0][0].sides[0]) or first.has(Tag.HEDGE):
        return False
    last = first.text.split()[-1]
    return last in ("results", "ladder") or not (last.islower() or first.tags.endswith(Tag.KNOWN))


def _heads(sentence: Sentence) -> bool:
    return sentence.is_only_details and sentence.text.endswith(":")


def _adds_to(first: Sentence, second: Sentence, context: Context) -> bool:
    """A date on a line of its own heads what is below it. Other details finish what is above."""
    if not second.is_only_details or _heads(second) or second.says("both", "all"):
        return False
    is_form = first.has(Tag.LOSER)
    if (
        second.line == first.last_line
        or is_form
        or second.has(Tag.SCORE)
        or second.says("it", "that")
    ):
        return True
    is_plural = second.says("pointers", "friendlies", "matches", "games")
    return not (second.has(Tag.DATE, Tag.CLUB) or is_plural or context.headings.came_first)
