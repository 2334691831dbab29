"""What is asked about an email's lines, in words, and the answers that a button can give."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from formbook.sentences import Verdict
from formbook.site.digests import digest
from formbook.site.intake.checks import check_result
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import RefusalError
from formbook.site.mail.parsing import ResultParser
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.models import InboundEmail

# Each question's answers cost a reading of its line, and a receipt has room for no more.
MOST_QUESTIONS = 20


class Answer(NamedTuple):
    length: int
    # The email's lines, with that length written into the one that was asked about.
    lines: str

    @property
    def key(self) -> str:
        return digest(self.lines)


@dataclass(frozen=True)
class Question:
    line: str
    text: str
    answers: tuple[Answer, ...] = ()


def questions_of(email: InboundEmail, player_index: PlayerIndex) -> list[Question]:
    """Put the email's stored codes into words. Reading its lines again gives the detail."""
    if not (email.game and email.club and email.state in InboundEmail.OPEN):
        return []
    parser = ResultParser.of(email, player_index)
    content = parser.read(email.lines)
    asked = [sentence for sentence in content.sentences if sentence.question]
    detailed = {
        each.text: Question(
            each.text, each.question, _answers(parser, email, each) if n < MOST_QUESTIONS else ()
        )
        for n, each in enumerate(asked)
    }
    for parsed in content.results:
        try:
            check_result(parsed.result, parser.game, parser.club, player_index)
        except RefusalError as refusal:
            detailed[parsed.sentence.text] = Question(parsed.sentence.text, str(refusal))
    if email.state == InboundEmail.State.UNCONFIRMED:
        return list(detailed.values())
    return [
        detailed[line]
        if line in detailed and code in (Reason.UNCLEAR, Reason.REFUSED)
        else Question(line, str(Reason(code).label))
        for line, code in email.questions
    ]


def _answers(parser: ResultParser, email: InboundEmail, sentence: Verdict) -> tuple[Answer, ...]:
    """Return each of the question's lengths that makes a result of its line."""
    place = re.search(rf"{re.escape(sentence.text)}$", email.lines, re.MULTILINE)
    answers = []
    for choice in filter(str.isdecimal, sentence.choices):
        line = f"{sentence.text.rstrip('.!')}, {choice} points"
        if place and parser.read(line).results:
            lines = email.lines[: place.start()] + line + email.lines[place.end() :]
            answers.append(Answer(int(choice), lines))
    return tuple(answers)
