"""A sentence's clauses as results."""

import datetime as dt
import re
from dataclasses import dataclass

from formbook.sentences import figures
from formbook.sentences.clauses import DRAW, LOSS, WIN, Clause
from formbook.sentences.days import read_date
from formbook.sentences.labels import Labels
from formbook.sentences.model import Result, Side, UnclearError
from formbook.sentences.sides import identity, members_of, read_side, the_sender
from formbook.sentences.tokens import Token, Words
from formbook.sentences.words import Tag
from formbook.wording import gettext, gettext_noop

NAMED_TWICE = gettext_noop("The same player is named twice. Who played?")

_DATE_OR_SCORE = re.compile(r"(\d+)/(\d+)")


@dataclass(frozen=True)
class Heading:
    """What the lines above say of every result below them."""

    date: dt.date | None = None
    length: int | None = None
    rated: bool = True


def read_clauses(
    clauses: tuple[Clause, ...], words: Words, heading: Heading, labels: Labels
) -> tuple[Result, ...]:
    if labels and len(clauses) > 1:
        raise UnclearError(
            gettext(
                "Which match is the side, context or note for? Write each match on its own line."
            )
        )
    results: list[Result] = []
    subject: Side = ()
    said: float | None = None
    for clause, date in zip(clauses, _dates(clauses, words), strict=True):
        sides = [read_side(side, words) for side in clause.sides]
        subject = sides[0] = sides[0] or subject or (the_sender(words),)
        _check_sides(sides)
        scores = figures.scores_in(clause, words.setting)
        home = labels.home(clause)
        if ranks := clause.all(Tag.PLACE):
            places, outcome = _places(ranks, words), WIN
        else:
            said = said if clause.continues else _said(clause, sides, words)
            outcome = figures.outcome_of(said, scores, either_way=said == LOSS)
            places = {WIN: [1, 2], DRAW: [1, 1], LOSS: [2, 1]}[outcome]
            # Chess players give White's score first, wherever White is named.
            is_bare_score = said is None and clause.all(Tag.SCORE)
            if home and labels.has_colour and is_bare_score and outcome != DRAW:
                raise UnclearError(gettext("Who won? Name White first, or say who beat whom."))
        if len(set(places)) == 1 and not words.setting.has_draws:
            raise UnclearError(gettext("This game has no draws. Who won?"))
        given = figures.length_in(clause, scores, words.setting)
        given = heading.length if given is None else given
        length = figures.settled_length(given, scores, outcome, words.setting)
        assumed = length is None and words.setting.has_lengths
        order = sorted(range(len(sides)), key=places.__getitem__)
        result = Result(
            tuple(sides[index] for index in order),
            tuple(sorted(places)),
            words.setting.usual_length if assumed else length or 1,
            assumed,
            date or heading.date,
            heading.rated and not clause.all(Tag.UNRATED),
            figures.winner_first(scores),
            None if home is None else order.index(home),
            labels.text("context"),
            labels.text("note"),
        )
        results += [result] * figures.repeats_in(clause)
    if len(clauses) > 1 and clauses[-1].all(Tag.UNRATED) and results[0].rated:
        raise UnclearError(
            gettext("Which of these are not rated? Write each match on its own line.")
        )
    return tuple(results)


def _check_sides(sides: list[Side]) -> None:
    players = [identity(player) for side in sides for player in side]
    if len(set(players)) < len(players):
        raise UnclearError(gettext(NAMED_TWICE))
    if len(set(map(len, sides))) > 1:
        raise UnclearError(
            gettext(
                "The sides differ in size. Name every player, or write each match on its own line."
            )
        )


def _places(ranks: list[Token], words: Words) -> list[int]:
    places = list(map(figures.count_in, ranks))
    ordered = sorted(places)
    if len(places) > 2 and not words.setting.has_fields:
        raise UnclearError(
            gettext("A match of this game has two sides. Write each match on its own line.")
        )
    if any(
        place not in (rank, *ordered[rank - 2 : rank - 1]) for rank, place in enumerate(ordered, 1)
    ):
        raise UnclearError(gettext("Some places are missing. Give them all, from 1st."))
    return places


def _said(clause: Clause, sides: list[Side], words: Words) -> float | None:
    """What the words say of the first side."""
    if not clause.named or clause.outcome is None:
        return clause.outcome
    if clause.named[0].tag == Tag.HE:
        # "He" is clear only where the other side is the writer's.
        named = [words.setting.sender not in side for side in sides]
    else:
        players = set(map(identity, read_side(clause.named, words)))
        named = [players == set(map(identity, side)) for side in sides]
    if named[0] == named[1]:
        who = words.between(clause.named[0].start, clause.named[-1].end)
        raise UnclearError(
            gettext('Which side is "%(who)s"? Write it as "Ann beat Bob".') % {"who": who}
        )
    return clause.outcome if named[0] else 1 - clause.outcome


def _dates(clauses: tuple[Clause, ...], words: Words) -> list[dt.date | None]:
    """A date holds until the next. The only one, at the very end, holds for all."""
    dates: list[dt.date | None] = []
    for clause in clauses:
        tokens = clause.all(Tag.DATE)
        for token in tokens:
            _refuse_possible_score(token, clause)
        days = {read_date(token.text, words.setting) for token in tokens}
        if len(days) > 1:
            raise UnclearError(gettext("There are two dates. Which day was it?"), sorted(days))
        dates.append(days.pop() if days else dates[-1] if dates else None)
    last = clauses[-1]
    if dates[-1] and not any(dates[:-1]) and last.all(Tag.DATE)[0].start > last.sides[-1][0].start:
        return [dates[-1]] * len(dates)
    return dates


def _refuse_possible_score(date: Token, clause: Clause) -> None:
    scored = clause.numbers_are_scores or clause.all(Tag.SCORE)
    if _DATE_OR_SCORE.fullmatch(date.key) and date != clause.tokens[0] and not scored:
        raise UnclearError(
            gettext('Is "%(text)s" a date or a score? Write a score as 7-3, and a date as 7 March.')
            % {"text": date.text}
        )


def unevenness(clauses: tuple[Clause, ...]) -> int:
    """How many clauses set sides of different sizes against each other."""
    return sum(
        len({len(members_of(side)) for side in clause.sides if side}) > 1 for clause in clauses
    )
