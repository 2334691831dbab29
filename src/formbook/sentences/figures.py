"""What the numbers in a result say: who won, the length, and how many matches."""

import re

from formbook.lengths import allows, likeliest_length
from formbook.sentences.clauses import DRAW, LOSS, WIN, Clause
from formbook.sentences.model import MOST_REPEATS, Setting, UnclearError
from formbook.sentences.tokens import COUNTS, POINTS, Token
from formbook.sentences.words import Tag
from formbook.systems.lineup import LONGEST_MATCH
from formbook.wording import cannot_end, either, gettext

Score = tuple[float, float]

_IN_WORDS = {word: count for count, word in enumerate(COUNTS, 1)}
_IN_WORDS |= {"dmp": 1, "twice": 2, "thrice": 3}
_MOST_LENGTHS = 3
_CLOCK = re.compile(r"(?:1?\d|2[0-3]):[0-5][05]")


def count_in(token: Token) -> int:
    if digits := re.search(r"\d+", token.key):
        return int(digits[0])
    return next(count for word, count in _IN_WORDS.items() if word in token.key)


def scores_in(clause: Clause, setting: Setting) -> list[Score]:
    """Each set's score, as it was written."""
    if clause.numbers_are_scores and (numbers := clause.all(Tag.NUMBER)):
        return [(float(numbers[0].key), float(numbers[1].key))]
    scores = []
    for token in clause.all(Tag.SCORE):
        first, second = re.findall(POINTS, token.key.replace("1/2", "0.5"))[:2]
        scores.append((float(first), float(second)))
        sets_length = setting.has_lengths and max(scores[-1]) not in setting.lengths
        if _CLOCK.fullmatch(token.key) and (clause.outcome is None or sets_length):
            raise UnclearError(
                gettext('Is "%(text)s" a time or a score? Write a score as 7-3.')
                % {"text": token.text}
            )
    if len(scores) > 1 and setting.has_lengths:
        raise UnclearError(gettext("There are several scores. Write each match on its own line."))
    return scores


def outcome_of(said: float | None, scores: list[Score], *, either_way: bool) -> float:
    """For the first side. `either_way` is for "lost 7-3", which people say as often as "3-7"."""
    lead = sum((first > second) - (first < second) for first, second in scores)
    scored = WIN if lead > 0 else LOSS if lead < 0 else DRAW
    written = " ".join(f"{first:g}-{second:g}" for first, second in scores)
    if said is None and scored == DRAW and (len(scores) > 1 or scores[0] == (0, 0)):
        raise UnclearError(
            gettext("The score %(written)s shows no winner. Say who won, or that they drew.")
            % {"written": written}
        )
    if said is None:
        return scored
    if scores and scored != said and not (either_way and DRAW not in (said, scored)):
        raise UnclearError(
            gettext(
                "The words and the score %(written)s disagree. Who won? Put the winner's "
                "score first."
            )
            % {"written": written}
        )
    return said


def winner_first(scores: list[Score]) -> tuple[Score, ...]:
    """The sets with the winner's points first, however they were written."""
    lead = sum((first > second) - (first < second) for first, second in scores)
    return tuple((second, first) if lead < 0 else (first, second) for first, second in scores)


def length_in(clause: Clause, scores: list[Score], setting: Setting) -> int | None:
    """The length that is given outright, as in "7 points" or "Ann beat Bob 7"."""
    bare = [] if clause.numbers_are_scores else clause.all(Tag.NUMBER)
    for token in bare:
        # It could be a count of matches, as in "I won 3 against Bob" or "Ann beat Bob (2)".
        at_end = token.start >= max(side[-1].end for side in clause.sides if side)
        twice = token.key == "2" and 2 not in setting.lengths
        if twice or not (setting.has_lengths and at_end and token.key.isdigit()):
            raise UnclearError(
                gettext(
                    'What is "%(text)s"? Write a score as 7-3, a length as 7 points, and two '
                    "matches as x2."
                )
                % {"text": token.text}
                if setting.has_lengths
                else gettext('What is "%(text)s"? Write a score as 7-3, and two matches as x2.')
                % {"text": token.text}
            )
    # After 7-6, "DMP" says that the match came down to one game, and not that it was to 1.
    was_close = any(min(score) > 0 for score in scores)
    given = [token for token in clause.all(Tag.LENGTH) if not (was_close and token.key == "dmp")]
    lengths = sorted({count_in(token) for token in (*bare, *given)})
    if len(lengths) > 1:
        raise UnclearError(
            gettext("Was the match to %(lengths)s? Write a score with a dash, as 7-3.")
            % {"lengths": either(lengths)},
            lengths,
        )
    return lengths[0] if lengths else None


def settled_length(
    given: int | None, scores: list[Score], outcome: float, setting: Setting
) -> int | None:
    """The length, checked against the score or taken from it. None if nothing gives one."""
    if not setting.has_lengths:
        return None
    if given is not None and not 1 <= given <= LONGEST_MATCH:
        raise UnclearError(
            gettext("A match's length is from 1 to %(most)s. What was this one's?")
            % {"most": f"{LONGEST_MATCH:,}"}
        )
    if not scores or outcome == DRAW:
        return given
    low, high = sorted(scores[0])
    if given is not None:
        if not allows(low, high, given):
            raise UnclearError(cannot_end(given, high, low))
        return given
    likeliest = likeliest_length(low, high, setting.lengths)
    # A writer can be asked, so it is taken only where it is beyond doubt.
    if likeliest == high and (likeliest in setting.lengths or not setting.lengths):
        return likeliest
    fitting = sorted(length for length in setting.lengths if allows(low, high, length))
    score, top = f"{high:g}-{low:g}", int(high)
    if not fitting:
        raise UnclearError(
            gettext(
                "Was the match to %(length)s? That is not a usual length. If it was, add "
                '"%(length)s points".'
            )
            % {"length": top},
            [top],
        )
    choices = sorted({*fitting[-_MOST_LENGTHS:], top})
    raise UnclearError(
        gettext(
            "Was the match to %(lengths)s? It could have ended %(score)s either way. Add "
            'the length, as in "%(length)s points".'
        )
        % {"lengths": either(choices), "score": score, "length": likeliest},
        choices,
    )


def repeats_in(clause: Clause) -> int:
    counts = [count_in(token) for token in clause.all(Tag.REPEAT)] or [1]
    if len(counts) > 1 or not 1 <= counts[0] <= MOST_REPEATS:
        raise UnclearError(
            gettext("How many matches were there? One line can stand for %(most)s.")
            % {"most": MOST_REPEATS}
        )
    return counts[0]
