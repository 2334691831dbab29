"""The shapes that a result can have, and a sentence as a run of them."""

import re
from dataclasses import dataclass
from itertools import pairwise

from formbook.sentences.tokens import Token, Tokens, tags_of
from formbook.sentences.words import Tag, shape

MOST_PARSES = 16
# With this limit, splitting a sentence takes time in proportion to its length.
LONGEST_CLAUSE = 40
WIN, DRAW, LOSS = 1.0, 0.5, 0.0

_DETAILS = {Tag.LENGTH, Tag.REPEAT, Tag.DATE, Tag.CLUB, Tag.UNRATED}
_FIGURES = {Tag.SCORE, Tag.NUMBER}
_JOINTS = Tag.COMMA + Tag.AND + Tag.DASH
_GAP = "[COMMA AND DASH]*"
_MET = f"(?: <a>? (?: VERSUS | PLAYED WITH? | DASH ) <b> | <one> AND <other> PLAYED ) {_GAP}"
_NAMED = "(?P<named> SIDE | HE )"

# What each shape says of its first side, or of the side that it names. Figures are left out.
_WORDED = [
    (shape(template), outcome)
    for template, outcome in (
        ("<a>? (?: BEAT | WON COMMA* VERSUS ) <b>", WIN),
        ("<a>? (?: [BEAT BEATEN] BY | LOST COMMA* [TO VERSUS] ) <b>", LOSS),
        ("<a>? DREW COMMA* [WITH VERSUS] <b>", DRAW),
        ("WON FOR <a> VERSUS <b>", WIN),
        (f"<a> WON {_GAP} <b> LOST", WIN),
        (f"<a> LOST {_GAP} <b> WON", LOSS),
        (f"WINNER {_GAP} <a> {_GAP} LOSER {_GAP} <b>", WIN),
        (f"LOSER {_GAP} <a> {_GAP} WINNER {_GAP} <b>", LOSS),
        ("DREW FOR <a> AND <b>", DRAW),
        (f"<a> AND <b> {_GAP} DREW", DRAW),
        (f"{_MET} WE? DREW", DRAW),
        (f"{_MET} {_NAMED}? (?: WON | BEAT [HE ME] )", WIN),
        (f"{_MET} {_NAMED}? LOST", LOSS),
        (f"{_MET} (?: WINNER {_GAP} | TO ) {_NAMED}", WIN),
    )
]
# Shapes in which the figures say who won.
_SCORED = [
    shape(template)
    for template in (
        f"<a>? (?: VERSUS | PLAYED ) <b> (?: {_GAP} SCORE )+",
        f"<a> DASH <b> (?: {_GAP} SCORE )+",
        "(?P<a> KNOWN ) (?P<b> KNOWN ) COMMA? SCORE+",
        "<a> [COMMA DASH]? SCORE+ [COMMA DASH VERSUS]? <b>",
        "SCORE COMMA? <a> VERSUS <b>",
        "<a> [COMMA DASH]? NUMBER [COMMA DASH VERSUS]? <b> [COMMA DASH]? NUMBER",
        "<a> NUMBER VERSUS NUMBER <b>",
    )
]
# Only for known names, since a new one might end in its number.
_BOTH_SCORES = shape("(?P<a> KNOWN ) NUMBER (?: BEAT | (?P<lost> LOST TO )) (?P<b> KNOWN ) NUMBER")
_BARE_OVER = shape("<a> VERSUS <b>")
_LISTED = shape("<a> COMMA <b> (?: COMMA+ [NUMBER SCORE] )?")
_ANOTHER_OPPONENT = shape("TO? <b> COMMA? SCORE+")
_RANKED = shape(f"(?: PLACE {_GAP} SIDE {_GAP} ){{2,}} | (?: SIDE {_GAP} PLACE {_GAP} ){{2,}}")
# "Ann 20, Bob 19, Cy 25, Di 10" may be one game, two, or the standings.
_TABLE = shape("(?: NUMBER COMMA [KNOWN WORD]+ ){3} NUMBER")
_ONE_SIDE = shape("MEMBER (?: AND MEMBER )*")
# Where one result may end and another begin. A detail between commas belongs to the first.
_CUT = shape(
    "[COMMA AND DASH] (?! [COMMA AND DASH SCORE NUMBER] | $"
    " | [LENGTH REPEAT CLUB UNRATED] (?: [COMMA AND DASH] | $ )) | SCORE (?= [KNOWN WORD ME] )"
)
# Only these say that it was the writer who played, and that the match is over.
_NEEDS_NO_SUBJECT = re.compile(r"beat|won|lost|drew|fell|went|bt|vs?$|managed|\w+e[dn]\b")


@dataclass(frozen=True)
class Clause:
    """One result in words. An empty first side is the subject before it, or else the writer."""

    sides: tuple[Tokens, ...]
    # For the first side, or for `named`. None where the figures or the places decide.
    outcome: float | None
    # Everything but the fillers.
    tokens: Tokens
    named: Tokens = ()
    # Each side has its own number, as in "Ann 7 Bob 3".
    numbers_are_scores: bool = False
    # It borrows its verb, as the end of "I beat Bob 7-3 and Cy 7-5" does.
    continues: bool = False

    def all(self, tag: Tag) -> list[Token]:
        return [token for token in self.tokens if token.tag == tag]


def parses(tokens: Tokens) -> list[tuple[Clause, ...]]:
    """Each way to read the whole sentence as results. Its chat is already left out."""
    tags = tags_of(tokens)
    if _TABLE.search(tags):
        return []
    cuts = [cut.end() for cut in _CUT.finditer(tags)]
    runs: dict[int, list[tuple[Clause, ...]]] = {0: [()]}
    for end in (*cuts, len(tags)):
        found = [
            (*run, clause)
            for start in range(max(end - LONGEST_CLAUSE, 0), end)
            if start in runs and (clause := _clause(tokens[start:end], first=not start))
            for run in runs[start]
        ]
        if found:
            runs[end] = found[: MOST_PARSES + 1]
    return runs.get(len(tags), []) if tags else []


def _clause(tokens: Tokens, *, first: bool) -> Clause | None:
    figured = _trimmed(tuple(token for token in tokens if token.tag not in _DETAILS))
    worded = _trimmed(tuple(token for token in figured if token.tag not in _FIGURES))
    clause = _with_figures(figured, tokens, first) or _in_words(worded, tokens)
    if clause is None or not all(map(_is_unbroken, (*clause.sides, clause.named))):
        return None
    if first and not clause.sides[0] and not _NEEDS_NO_SUBJECT.match(worded[0].key):
        return None
    return clause


def _with_figures(core: Tokens, tokens: Tokens, first: bool) -> Clause | None:
    tags = tags_of(core)
    if found := _BOTH_SCORES.fullmatch(tags):
        outcome = LOSS if found["lost"] else WIN
        return Clause(_sides(found, core), outcome, tokens, numbers_are_scores=True)
    over = any(token.key == "over" for token in core)
    if not over and (found := _first_scored(tags)):
        return Clause(_sides(found, core), None, tokens, numbers_are_scores=True)
    if first and (found := _LISTED.fullmatch(tags)):
        return Clause(_sides(found, core), WIN, tokens) if _is_list(tokens) else None
    if not first and (found := _ANOTHER_OPPONENT.fullmatch(tags)):
        return Clause(((), _part(found, "b", core)), None, tokens, continues=True)
    if Tag.PLACE in tags and _RANKED.fullmatch(tags):
        sides = tuple(core[side.start() : side.end()] for side in _ONE_SIDE.finditer(tags))
        return Clause(sides, None, tokens) if len(sides) == tags.count(Tag.PLACE) else None
    return None


def _first_scored(tags: str) -> re.Match[str] | None:
    if Tag.SCORE not in tags and Tag.NUMBER not in tags:
        return None
    return next(filter(None, (pattern.fullmatch(tags) for pattern in _SCORED)), None)


def _is_list(tokens: Tokens) -> bool:
    """Two names alone may be anything, and after a date two strangers may be a place."""
    tags = set(tags_of(tokens))
    has_more = tags & {Tag.LENGTH, *_FIGURES} or (Tag.DATE in tags and Tag.WORD not in tags)
    commas = [token.key for token in tokens if token.tag == Tag.COMMA]
    return bool(has_more) and ":" not in commas[Tag.DATE in tags :] and set(commas) <= set(",;|:")


def _in_words(core: Tokens, tokens: Tokens) -> Clause | None:
    tags = tags_of(core)
    if (found := _BARE_OVER.fullmatch(tags)) and core[found.end("a")].key == "over":
        return Clause(_sides(found, core), WIN, tokens)
    for pattern, outcome in _WORDED:
        if found := pattern.fullmatch(tags):
            clause = Clause(_sides(found, core), outcome, tokens, _part(found, "named", core))
            return clause if _says_who(clause, core) else None
    return None


def _says_who(clause: Clause, core: Tokens) -> bool:
    """ "Ann v Bob won" names no winner, though "Ann played Bob and won" does."""
    if clause.named or clause.outcome == DRAW or core[-1] in clause.sides[1]:
        return True
    after = core.index(clause.sides[1][-1]) + 1
    if core[after].tag in (Tag.WON, Tag.LOST) and {Tag.WON, Tag.LOST} <= set(tags_of(core)):
        return True
    played = Tag.PLAYED in tags_of(core[:after]) and core[after].tag in _JOINTS
    return (played or not clause.sides[0]) and Tag.ME not in tags_of(core[after:])


def _sides(found: re.Match[str], core: Tokens) -> tuple[Tokens, Tokens]:
    return (
        _part(found, "a", core) or _part(found, "one", core),
        _part(found, "b", core) or _part(found, "other", core),
    )


def _part(found: re.Match[str], group: str, core: Tokens) -> Tokens:
    return core[slice(*found.span(group))] if group in found.re.groupindex else ()


def _trimmed(tokens: Tokens) -> Tokens:
    tags = tags_of(tokens)
    return tokens[len(tags) - len(tags.lstrip(_JOINTS)) : len(tags.rstrip(_JOINTS))]


def _is_unbroken(side: Tokens) -> bool:
    return all(one.end == other.start for one, other in pairwise(side))
