"""What a cell's text means as a number, a yes or no, a place or a result."""

import re
import unicodedata
from math import inf, isfinite, nan

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.numbering import as_text, number_values, per_value

# Stand-ins for a value. They are far below any real one, and NaN is a blank.
UNREADABLE, FORFEIT = -inf, -1e308
# Ahead of every real place, and behind it.
FIRST, UNFINISHED = -1e300, 1e308


def _words(listed: str) -> set[str]:
    return set(listed.split(", "))


CALLED_OFF = _words("unplayed, not played, postponed, p-p, cancelled, canceled, abandoned, void")
CALLED_OFF |= _words("scheduled, pending, unfinished, in progress, abgesagt, verlegt, annulé")
CALLED_OFF |= _words("reporté, aplazado, suspendido, rinviata, annullata, afgelast, uitgesteld")
_BLANKS = _words(", -, –, —, --, -:-, *, ?, na, n/a, #n/a, nan, null, none, tbd, v, vs, bye, dns")
_BLANKS |= CALLED_OFF
_FORFEIT = re.compile(
    r"\+ ?[-/:] ?-|- ?[-/:] ?\+|\+-|-\+|[01]f ?- ?[01]f"
    r"|(?:[\d :-]+ \(?)?(?:w/o|w\.o\.|wo|walk[ -]?over|forfeit(?:ed)?|ff|default|no[ -]?show"
    r"|kampflos|forfait)\)?"
)
_NOT_FINISHED = {"dnf", "dq", "dsq", "ret", "retired", "nc"}
DRAW_WORDS = {"d", "draw", "drawn", "drew", "t", "tie", "tied", "x", "=", "remis", "unentschieden"}
DRAW_WORDS |= _words("nul, nulle, match nul, égalité, empate, tablas, pareggio, patta, gelijk")
DRAW_WORDS |= _words("gelijkspel, remise, stalemate")
_WINS = _words("sieg, gewonnen, victoire, gagné, victoria, ganado, vittoria, vinta, winst, victory")
_LOSSES = _words(
    "niederlage, verloren, défaite, perdu, derrota, perdido, sconfitta, persa, verlies"
)
# Win, loss and draw by their initials, where those mean something else in English.
_INITIALS = ("vdn", "vde", "snu", "snr", "gpe", "gpn", "vpn", "wvg", "wvr")
_RESULTS = {
    **dict.fromkeys(_WINS, 1.0),
    **dict.fromkeys(_LOSSES, 0.0),
    **dict.fromkeys(("1", "1.0", "1,0", "w", "win", "wins", "won", "true", "yes", "y"), 1.0),
    **dict.fromkeys(
        ("0", "0.0", "0,0", "l", "loss", "lose", "loses", "lost", "false", "no", "n"), 0.0
    ),
    **dict.fromkeys((*DRAW_WORDS, "0.5", ".5", "0,5", ",5", "½", "1/2"), 0.5),
}
_SWITCHES = {
    **dict.fromkeys(_words("oui, vrai, sí, si, sì, verdadero, vero, waar, ✓, ✔"), 1.0),
    **dict.fromkeys(_words("non, faux, falso, nee, onwaar"), 0.0),
    **dict.fromkeys(
        ("1", "true", "t", "yes", "y", "x", "ja", "wahr", "rated", "neutral", "draw"), 1.0
    ),
    **dict.fromkeys(("0", "false", "f", "no", "n", "nein", "falsch", "unrated", "casual"), 0.0),
}

_SCORE = r"(1/2|\d+(?:[.,]5)?½?|½)"
# One set, perhaps with a tie-break in brackets.
# A spreadsheet that takes 25:21 for a time saves it as 25:21:00.
_SET = re.compile(
    rf"\[?{_SCORE}(?:\(\d+\))? *(?:[-–—−:x]|to) *{_SCORE}(?::00)?\]?(?: *\(\d+\))?(?:[ ,;/]+|$)"
)
# Extra time, and a half-time score or a shoot-out.
_AFTERWORD = re.compile(r"(?:\(?(?:a\.?e\.?t\.?|ot|n\.v\.)\)? *)?(?P<aside>\(\d+ *[-–:] *\d+\))?")
_CLOCK = r"^\s*[012]?\d:[0-5][05]\s*$"
_SPACED = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3})")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")


def stand_in(text: str) -> float:
    return nan if text in _BLANKS else FORFEIT if _FORFEIT.fullmatch(text) else UNREADABLE


def numbers(column: pl.Series, *, continental: bool = False) -> Array:
    """Floats, with stand-ins. `continental` sources write 1.200 for twelve hundred."""
    if column.dtype.is_numeric():
        values = column.cast(pl.Float64).to_numpy()
    else:
        column = as_text(column)
        plain = column.cast(pl.Float64, strict=False)
        points = continental and _groups_thousands(column, ".")
        if points or plain.null_count() > column.null_count():
            mark = (
                "." if points else "," if not continental and _groups_thousands(column, ",") else ""
            )
            return per_value(column, lambda text: _number(text.lower(), mark))
        values = plain.to_numpy()
    return values if values.max(initial=0) < inf else np.where(values == inf, UNREADABLE, values)


def _groups_thousands(column: pl.Series, mark: str) -> bool:
    marked = column.filter(column.str.contains(mark, literal=True))
    grouped = rf"^\s*[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^{mark}\d]\d+)?\s*$"
    return len(marked) > 0 and marked.str.contains(grouped).all()


def _number(text: str, thousands: str) -> float:
    digits = unicodedata.normalize("NFKC", text.replace("½", ".5")).replace(thousands, "")
    digits = _SPACED.sub("", digits).replace(",", ".").replace("−", "-")
    if _PLAIN_NUMBER.fullmatch(digits) and isfinite(number := float(digits)):
        return number
    return stand_in(text)


def scores(column: pl.Series, values: Array) -> Array:
    """One side's scores, given as `numbers` read them. A column without any may say W, D or L."""
    if column.dtype.is_numeric() or (values > FORFEIT).any():
        return values
    return per_value(column, lambda text: _RESULTS.get(text.lower(), stand_in(text.lower())))


def lengths(column: pl.Series) -> Array:
    """Match lengths such as 7, 7pt and DMP, with stand-ins. Money play is 0."""
    if column.dtype.is_numeric():
        return numbers(column)

    def length(text: str) -> float:
        named = {"dmp": 1, "money": 0, "unlimited": 0}
        return named.get(text, _number(re.sub(r"(?<=\d)[ -]?p(oin)?t?s?$", "", text), ""))

    return per_value(column, lambda text: length(text.lower()))


def is_result(text: str) -> bool:
    return text.lower() in _RESULTS


def switches(column: pl.Series) -> Array:
    """1 for yes and 0 for no, with stand-ins."""
    if column.dtype == pl.Boolean:
        return column.cast(pl.Float64).to_numpy()
    return per_value(
        column, lambda text: _SWITCHES.get(text.lower().removesuffix(".0"), stand_in(text.lower()))
    )


def places(column: pl.Series) -> Array:
    """Places such as 2, 2nd and =2, with stand-ins. Those who didn't finish tie for last."""
    if column.dtype.is_numeric():
        return numbers(column)

    def place(text: str) -> float:
        found = re.fullmatch(r"(?:[=#p]|t-?)?(\d{1,15}(?:[.,]\d+)?)(?:st|nd|rd|th|[.=t])?", text)
        if found:
            return float(found[1].replace(",", "."))
        return UNFINISHED if text in _NOT_FINISHED else _number(text, "")

    return per_value(column, lambda text: place(text.lower()))


def results(column: pl.Series) -> Array:
    """1, ½ or 0 for the first side, with stand-ins. A score such as 3-1 is a result too."""
    if column.dtype.is_numeric():
        values = numbers(column)
        known = (values == 1) | (values == 0) | (values == 0.5)
        return values if known.all() else np.where(known | np.isnan(values), values, UNREADABLE)

    (codes,), values = number_values([column])
    texts = [text.strip().lower() for text in values.to_list()]
    letters = {text for text in texts if len(text) == 1 and text.isalpha()}
    initials = next((one for one in _INITIALS if set(one[:2]) <= letters <= set(one)), "")

    def result(text: str) -> float:
        if len(text) == 1 and text in initials:
            return (1, 0, 0.5)[initials.index(text)]
        if text in _RESULTS:
            return _RESULTS[text]
        if (number := _number(text, "")) in (0, 0.5, 1):
            return number
        lead = _lead_in_sets(text)
        return 0.5 + 0.5 * float(np.sign(lead)) if lead > FORFEIT else lead

    return _without_kick_offs(column, np.array([*map(result, texts)], float)[codes])


def winner_word(text: str) -> float:
    """What a winner's cell says if it is no name: ½ for a draw, or a stand-in."""
    return 0.5 if text in DRAW_WORDS else stand_in(text)


def winner_words(column: pl.Series) -> Array:
    return per_value(column, lambda text: winner_word(text.lower()))


def leads_in_sets(column: pl.Series) -> Array:
    """From cells such as 6-3 or 6-3 4-6 7-5: the first side's sets less the other's."""
    return _without_kick_offs(column, per_value(column, lambda text: _lead_in_sets(text.lower())))


def _without_kick_offs(column: pl.Series, values: Array) -> Array:
    """Among scores such as 2-1, 19:45 is the time at which a match will start."""
    if column.dtype != pl.String or not column.str.contains(":", literal=True).any():
        return values
    clock = column.str.contains(_CLOCK).fill_null(False)
    others = column.filter(~clock)
    if others.str.contains(r"\d:\d").any() or not others.str.contains(r"\d *[-–] *\d").any():
        return values
    return np.where(clock.to_numpy(), nan, values)


def totals_of_sets(column: pl.Series) -> Array:
    """Three rows: each side's points over all sets, and the first's lead in sets. NaN if none."""

    def totals(text: str) -> tuple[float, float, float]:
        sets, _ = _sets(text.lower())
        if not sets or min(map(min, sets)) < 0:
            return nan, nan, nan
        return sum(one for one, _ in sets), sum(other for _, other in sets), _lead(sets)

    return per_value(column, totals).reshape(-1, 3).T


def _sets(text: str) -> tuple[list[tuple[float, float]], int]:
    """The sets with which a cell begins, and where they end."""
    sets, position = [], 0
    while found := _SET.match(text, position):
        first, second = (_number(score.replace("1/2", "½"), "") for score in found.groups())
        sets.append((first, second))
        position = found.end()
    return sets, position


def _lead(sets: list[tuple[float, float]]) -> int:
    return sum((first > second) - (first < second) for first, second in sets)


def _lead_in_sets(text: str) -> float:
    sets, position = _sets(text)
    lead = _lead(sets)
    rest = _AFTERWORD.fullmatch(text, position)
    # After a level score, one in brackets could be a shoot-out or the score at half-time.
    return lead if position and rest and (lead or not rest["aside"]) else stand_in(text)


def standings(column: pl.Series, role: str, *, lower_wins: bool, continental: bool) -> Array:
    """A column of places, scores or results as figures where lower is better, with stand-ins."""
    if role == "place":
        return places(column)
    values = results(column) if role == "result" else numbers(column, continental=continental)
    if lower_wins and role == "score":
        return values if values.min(initial=0) > FORFEIT else _with_times(column, values)
    return np.where(values > FORFEIT, -values, values)


def _with_times(column: pl.Series, values: Array) -> Array:
    """Where lower wins, a score may be a time such as 21:07, and someone may not have finished."""

    def seconds(text: str) -> float:
        if not re.fullmatch(r"\d{1,4}(?::[0-5]\d){1,2}(?:[.,]\d+)?", text):
            return UNFINISHED if text.lower() in _NOT_FINISHED else UNREADABLE
        parts = reversed(text.replace(",", ".").split(":"))
        return sum(float(part) * 60.0**power for power, part in enumerate(parts))

    return np.where(values == UNREADABLE, per_value(column, seconds), values)
