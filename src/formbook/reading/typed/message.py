"""A whole text: what its sentences mean beside one another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from formbook.reading.typed.days import read_date
from formbook.reading.typed.figures import count_in
from formbook.reading.typed.model import Kind, Setting, UnclearError, Verdict
from formbook.reading.typed.results import Heading
from formbook.reading.typed.roster import Roster
from formbook.reading.typed.sentence import Sentence
from formbook.reading.typed.splitting import LONGEST_LINE, Piece, pieces
from formbook.reading.typed.tokens import Words
from formbook.reading.typed.words import Tag, shape

__all__ = ["LONGEST_LINE", "read_typed"]

_TO_AN_OFFICER = "This asks for a change, so it goes to an officer."
_REPEATED = "A reply's subject repeats an earlier message. If this is a new result, write it again."
_OVERLONG = f"This line has over {LONGEST_LINE:,} characters. Write each result on its own line."
_ONLY_DETAILS = shape("[SCORE LENGTH REPEAT DATE CLUB UNRATED COMMA DASH AND PLAYED WE FOR]+")
_MOST_JOINED = 400
_MOST_WORDS_IN_A_TITLE = 12


def read_typed(text: str, roster: Roster, setting: Setting) -> list[Verdict]:
    """A verdict on each sentence of the text, in order."""
    reader = _Reader(roster, setting)
    for piece in pieces(text):
        reader.take(piece)
    return reader.close()


@dataclass
class _Reader:
    roster: Roster
    setting: Setting

    def __post_init__(self) -> None:
        self.verdicts: list[Verdict] = []
        self.context = _Context(self.setting)
        # The last sentence waits, since the next may finish it. So does its last line's number.
        self.waiting: Sentence | None = None
        self.last_line = 0

    def take(self, piece: Piece) -> None:
        sentence = self._sentence(piece.line, "" if piece.quoted or piece.overlong else piece.text)
        if piece.quoted or piece.overlong or piece.reply:
            self._settle()
            asked = piece.overlong or sentence.kind in (Kind.UNDERSTOOD, Kind.ASKED)
            question = (_OVERLONG if piece.overlong else _REPEATED) if asked else ""
            kind = Kind.ASKED if asked else Kind.NOT_A_RESULT
            self.verdicts.append(Verdict(piece.line, piece.text, kind, question=question))
        elif joined := self._joined(sentence, piece):
            self.waiting = joined
        else:
            self._settle(sentence if piece.line <= self.last_line + 1 else None)
            self.waiting = sentence
        self.last_line = piece.line

    def close(self) -> list[Verdict]:
        self._settle()
        # A club that is named once, even at the end, is the whole message's.
        clubs = {verdict.club for verdict in self.verdicts} - {None}
        if len(clubs) == 1 and self.context.club:
            return [replace(verdict, club=self.context.club) for verdict in self.verdicts]
        return self.verdicts

    def _sentence(self, line: int, text: str, read_as: str | None = None) -> Sentence:
        return Sentence(line, text, Words(read_as or text, self.roster, self.setting))

    def _joined(self, sentence: Sentence, piece: Piece) -> Sentence | None:
        """The waiting sentence and this one, if they are halves of one thing."""
        first = self.waiting
        if not first or piece.line > self.last_line + 1 or len(first.text) > _MOST_JOINED:
            return None
        text, kinds = f"{first.text} {sentence.text}", (first.kind, sentence.kind)
        if piece.after_wrap and kinds != (Kind.UNDERSTOOD, Kind.UNDERSTOOD):
            whole = self._sentence(first.line, text)
            if first.kind != Kind.UNDERSTOOD or whole.parses:
                return whole
        # A date or a length on a line of its own heads the results below it.
        adds = _ONLY_DETAILS.fullmatch(sentence.tags) and (
            piece.line == self.last_line or sentence.has(Tag.SCORE) or _is_form(first)
        )
        if (adds and first.kind != Kind.NOT_A_RESULT) or kinds == (Kind.ASKED, Kind.ASKED):
            whole = self._sentence(first.line, text, f"{first.words.text}, {sentence.text}")
            if whole.parses and len(whole.parses[0]) == max(map(len, first.parses), default=1):
                return whole
        return None

    def _settle(self, following: Sentence | None = None) -> None:
        if sentence := self.waiting:
            self.verdicts.append(self.context.verdict(sentence, following, self.last_line))
        self.waiting = None


def _is_form(sentence: Sentence) -> bool:
    """As in "Winner: Ann", "Loser: Bob", "Length: 7", each on its line."""
    return sentence.has(Tag.LOSER)


class _Context:
    """What earlier sentences say of later ones."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.heading = Heading()
        self.club: str | None = None
        # Questions that a heading leaves open for the results below it, by what they concern.
        self.doubts: dict[Tag, UnclearError] = {}
        self.last_result_line: int | None = None

    def verdict(self, sentence: Sentence, following: Sentence | None, last_line: int) -> Verdict:
        kind = sentence.kind
        clubs = [token.key for token in sentence.all(Tag.CLUB)]
        if kind in (Kind.NOT_A_RESULT, Kind.FOR_OFFICER):
            self._learn(sentence)
        verdict = Verdict(sentence.line, sentence.text, kind, club=clubs[0] if clubs else self.club)
        if kind == Kind.NOT_A_RESULT:
            return verdict
        self._end_block(sentence, last_line)
        afterthought = following if following and not following.parses else None
        if Tag.CORRECTION in self.doubts or Kind.FOR_OFFICER in (
            kind,
            _takes_back(afterthought, last_line),
        ):
            return replace(verdict, kind=Kind.FOR_OFFICER, question=_TO_AN_OFFICER)
        try:
            results = sentence.results(self.heading)
            if len(set(clubs)) > 1:
                raise UnclearError("Two clubs are named. Give each its own line.", clubs)
            for doubt in self._open_doubts(sentence, afterthought, last_line):
                raise doubt.with_traceback(None)
        except UnclearError as doubt:
            return replace(verdict, kind=Kind.ASKED, question=doubt.question, choices=doubt.choices)
        return replace(verdict, results=results)

    def _open_doubts(
        self, sentence: Sentence, afterthought: Sentence | None, last_line: int
    ) -> Iterator[UnclearError]:
        yield from (doubt for tag, doubt in self.doubts.items() if not sentence.has(tag))
        if afterthought is None:
            return
        qualifies = afterthought.line == last_line and (
            afterthought.tags == Tag.HEDGE
            or (
                afterthought.has(Tag.LENGTH, Tag.UNRATED, Tag.REPEAT, Tag.DATE, Tag.SCORE)
                and not afterthought.has(Tag.KNOWN)
                and (afterthought.has(Tag.UNRATED) or not afterthought.has(Tag.HEDGE))
            )
        )
        if qualifies or afterthought.has(Tag.JOKE):
            yield UnclearError(
                f'Does "{afterthought.text[:80]}" change this result? Write it all in one sentence.'
            )

    def _end_block(self, sentence: Sentence, last_line: int) -> None:
        """A heading such as "Predictions:" reaches as far as the first gap after a result."""
        if self.last_result_line is not None and sentence.line > self.last_result_line + 1:
            self.doubts.pop(Tag.HEDGE, None)
            self.doubts.pop(Tag.CORRECTION, None)
        if sentence.kind != Kind.FOR_OFFICER:
            self.last_result_line = last_line

    def _learn(self, sentence: Sentence) -> None:
        """Takes from a sentence that is no result whatever it says of those below."""
        if sentence.kind == Kind.FOR_OFFICER:
            if not sentence.has(Tag.KNOWN) or sentence.text.endswith((":", ".")):
                self._doubt_block(Tag.CORRECTION, _TO_AN_OFFICER)
            return
        quoted = f'"{sentence.text[:80]}"'
        is_title = len(sentence.tokens) <= _MOST_WORDS_IN_A_TITLE and sentence.text[-1] not in ".!?"
        if sentence.has(Tag.HEDGE, Tag.QUERY, Tag.JOKE):
            if sentence.text.endswith(":") or sentence.has(Tag.JOKE) or sentence.tags == Tag.HEDGE:
                self._doubt_block(
                    Tag.HEDGE, f"This follows {quoted}. Was it played? If so, send it alone."
                )
            return
        self._learn_club(sentence)
        if not sentence.has(Tag.DATE, Tag.LENGTH, Tag.UNRATED):
            if "rated" in sentence.words.keys:
                self.heading = replace(self.heading, rated=True)
                self.doubts.pop(Tag.UNRATED, None)
            return
        sure = (is_title and not sentence.has(Tag.ME)) or _ONLY_DETAILS.fullmatch(sentence.tags)
        self.doubts.pop(Tag.HEDGE, None)
        for tag in (Tag.DATE, Tag.LENGTH, Tag.UNRATED):
            if tokens := sentence.all(tag):
                self.doubts.pop(tag, None)
                try:
                    if not sure or len({token.key for token in tokens}) > 1:
                        raise UnclearError(
                            f'Does "{tokens[0].text}" in {quoted} apply to this result? '
                            "Say so beside it, or send it alone."
                        )
                    self._head(tag, sentence)
                except UnclearError as doubt:
                    self.doubts[tag] = doubt

    def _head(self, tag: Tag, sentence: Sentence) -> None:
        token = sentence.all(tag)[0]
        if tag == Tag.DATE:
            # A new day starts afresh: last week's friendlies say nothing of it.
            fresh = self.heading.date is None
            date = read_date(token.text, self.setting)
            self.heading = replace(self.heading, date=date, rated=self.heading.rated or not fresh)
        elif tag == Tag.LENGTH:
            self.heading = replace(self.heading, length=count_in(token))
        else:
            self.heading = replace(self.heading, rated=False)

    def _learn_club(self, sentence: Sentence) -> None:
        if clubs := sentence.all(Tag.CLUB):
            self.club = clubs[0].key
            self.doubts.pop(Tag.CLUB, None)
        elif self.setting.clubs and sentence.words.keys[:2] == ["club", ":"]:
            self.doubts[Tag.CLUB] = UnclearError(
                f'"{sentence.text[:80]}" names no club here. Which club was it?',
                sorted(self.setting.clubs)[:8],
            )

    def _doubt_block(self, tag: Tag, question: str) -> None:
        self.doubts[tag] = UnclearError(question)
        self.last_result_line = None


def _takes_back(afterthought: Sentence | None, last_line: int) -> Kind | None:
    """FOR_OFFICER for a result that is followed by "Sorry, I meant Cy"."""
    if afterthought and (
        afterthought.line == last_line
        or afterthought.has(Tag.ME)
        or not afterthought.has(Tag.KNOWN)
    ):
        return afterthought.kind if not afterthought.text.endswith(":") else None
    return None
