"""A subject may be a result, a heading, or the text's own result said again."""

import re

from formbook.sentences import Kind
from formbook.site.mail.parsing import ParsedResult, ResultParser
from formbook.site.mailbox.codes import Reason

_FILLERS = {"v", "vs", "versus", "against", "and", "match", "game", "result", "results"}


def with_subject(subject: str, words: str, parser: ResultParser) -> tuple[str, Reason | None]:
    """Return the lines to read, with no match in them twice, and any reason not to record them."""
    both = f"{subject}\n{words}".strip()
    title = parser.read(subject)
    is_asked = any(sentence.kind == Kind.ASKED for sentence in title.sentences)
    body = parser.read(words) if title.results or is_asked else None
    if not (body and body.results):
        return both, None
    if is_asked:
        # "Ann v Bob" is a title if the text says who won.
        name = parser.player_index.directory.name
        names = " ".join(name(int(who)) for each in body.results for who in each.result.players)
        return words if _words(subject) <= _words(f"{words} {names}") | _FILLERS else both, None
    if all(any(_covers(each, said) for each in body.results) for said in title.results):
        return words, None
    players = [set(said.result.players) for said in title.results]
    repeats = [each for each in body.results if set(each.result.players) in players]
    if not repeats:
        return both, None
    (first, *others), sentence = repeats, repeats[0].sentence
    if not others and len(sentence.results) == 1 and _covers(title.results[0], first):
        rest = [each.text for each in body.sentences if each is not sentence]
        return "\n".join([subject, "", *rest]).strip(), None
    return both, Reason.SUBJECT_DIFFERS


def _covers(fuller: ParsedResult, other: ParsedResult) -> bool:
    """Whether one result says everything that the other does."""
    a, b = fuller.result, other.result
    return (
        a.outcome == b.outcome
        and (not other.length_given or a.length == b.length)
        and (not other.date_given or a.date == b.date)
        and b.score in ((), a.score)
        and (b.rated or not a.rated)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
