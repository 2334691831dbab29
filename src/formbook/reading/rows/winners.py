"""A column that names each match's winner, or the winner's side."""

import re
from functools import reduce

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import Names, fold
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.cells.lists import JOINS, teams
from formbook.reading.cells.numbering import number_values
from formbook.reading.columns.detection import initials_spelled
from formbook.reading.columns.headers import NICKNAMES
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.words import words_of
from formbook.reading.rows.players import without_brackets
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases

# For each side, its columns of players' numbers.
Sides = list[list[Array]]
_SCORE = r" \d+(?: ?[-–:] ?\d+)+"
_HOW = rf"(?: \w+ly| again)?(?:{_SCORE})?(?: (?:by|on|in|to|against|over) .*| \(.*)?"
_WINS = rf"(?i)(\S)[ _](?:(?:wins?|won){_HOW}|(?:beat|def\.?|defeated|by) .*)$"
_LOSES = rf"(?i)(\S) (?:lost|loses|resign(?:s|ed)){_HOW}$"
_SCORE_TO = r"(?i)^\d+ ?[-–:] ?\d+ to "
_WINS_UNPLAYED = (
    rf"(?i)^.+ (?:by |(?:wins?|won|lost|loses) (?:on |\())(?:an? )?{cells.FORFEITED}\)?$"
)
# Before or after a side, as in "Sieg Gast" and "Heimsieg".
_WON = "|".join(word for word in phrases("cells", "win") if len(word) > 3 or word >= "\u0e00")
_A_WIN_FOR = re.compile(rf"^(?:{_WON}) |(?<=.)(?:{_WON})$")
# Before or after a side, as in "3-0 Aff" and "Home (2-1)".
_A_SCORE = re.compile(r"^\d+[-–:]\d+\s+(?=\w)|(?<=\w)\s+\(?\d+[-–:]\d+\)?$")
_KINDS_OF_SIDE = ("team", "player", "side", "p", "t", "agent", "bot", "model", "fighter")
_SIDE_WORDS = {
    "a": ({"1", "a", "first"}, {"2", "b", "second"}),
    "home": ({"1", "h", "home", "white"}, {"2", "a", "away", "black"}),
}


def names_in(said: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The name in each of "Ann won easily" and "Bob resigned", and whether that is the loser's."""
    said = said.str.replace(_WINS_UNPLAYED, "forfeit").str.replace(_SCORE_TO, "")
    return said.str.replace(_LOSES, "$1").str.replace(_WINS, "$1"), said.str.contains(_LOSES)


def results_from_winners(
    sheet: Sheet, layout: Layout, column: int, sides: Sides, names: Names, *, numbered: bool = False
) -> Array:
    """Results from a column that names the winner, or the winner's side."""
    codes, values = sheet.distinct(column)
    # "Ann wins" or "Ann won on time" names Ann, unless someone is called that.
    is_player = names.keys_of(values).is_in(names.keys.implode())
    bare, is_loss = names_in(values)
    is_loss &= ~is_player & (layout.roles.get("loser") != [column])
    values = values.zip_with(is_player, bare)
    words = _words_for_sides(sheet, layout, numbered=numbered)

    def by_word(text: str) -> float:
        # In Go, B+R and W+3.5 say by how much.
        text = _A_SCORE.sub("", re.sub(r"(?<=^[bw])\+.*", "", text))
        word = "".join(words_of(_A_WIN_FOR.sub("", text).removesuffix(".0")))
        if word in words[0] or word in words[1]:
            return float(word in words[0])
        return cells.winner_word(text)

    _, players = names.joined(Names(values))
    # Where a player is called "A" or "2", that is never a side. But "Draw" may still be a draw.
    text = fold(values)
    is_word = (players >= len(names)) | text.is_in(["draw", "tie"]).to_numpy()
    # Nor is a pair of names a word, and there may be very many pairs.
    is_word &= ~text.str.contains(r"\w\w ?[&+/,] ?\w\w").to_numpy()
    spoken = np.full(len(values), cells.UNREADABLE)
    spoken[is_word] = [by_word(word) for word in text.filter(is_word)]
    results = spoken[codes]
    winners = _players_in(values, players, names)
    for result, side in zip((1.0, 0.0), sides, strict=True):
        won = (winners[0] >= 0)[codes]
        for winner in winners:
            named = winner[codes]
            won &= reduce(np.logical_or, (members == named for members in side), named < 0)
        results[won] = result
    if (results == cells.UNREADABLE).any():
        # It may give the winner's id, or the name without its rating.
        cell = fold(without_brackets(values)).gather(codes)
        named_by = [
            np.logical_or.reduce([_same(cell, sheet, at) for at in {*side, *labels}])
            for side, labels in zip(layout.sides, layout.labels, strict=True)
        ]
        is_named = (results == cells.UNREADABLE) & (named_by[0] != named_by[1])
        results = np.where(is_named, named_by[0], results)
    if column in layout.given and (unread := results == cells.UNREADABLE).any():
        strangers = text.set(is_player, None).gather(codes)
        a, b = (_has_as_a_part(strangers, sheet, side) for side in layout.sides)
        results = np.where(unread & (a != b), a, results)
    if is_loss.any():
        return np.where(is_loss.to_numpy()[codes], turned(results), results)
    return results


def _words_for_sides(sheet: Sheet, layout: Layout, *, numbered: bool) -> list[set[str]]:
    """What a winner's cell may call each side, such as "home" or "team1"."""
    headers = initials_spelled(sheet.headers)
    titles = [{word for at in side for word in words_of(headers[at])} for side in layout.sides]
    words = list(map(set, _SIDE_WORDS[layout.pair[0]]))
    for said, columns, own, other in zip(words, layout.sides, titles, titles[::-1], strict=True):
        said |= (own - other) & {*NICKNAMES, "white", "black", "opponent"}
        said |= {word[0] for word in own & {"white", "black"}}
        said |= {f"{kind}{word}" for kind in _KINDS_OF_SIDE for word in said}
        said |= {f"{word}team" for word in said}
        said |= {"".join(words_of(sheet.headers[column])) for column in columns} - {""}
        said -= set() if numbered else {"1", "2"}
    if "opponent" in titles[1]:
        words[0] |= {"me", "i", "us"}
        words[1] |= {"myopponent", "them"}
    if {"red", "blue"} <= titles[0] | titles[1]:
        words["red" in titles[1]].add("r")
    if titles[0] & {"blue", "black"}:
        words[1].discard("b")
    if "white" in titles[0] and "white" not in headers[layout.sides[0][0]].lower():
        # B is for blanc and bianco too.
        words[1].discard("b")
    return words


def turned(results: Array) -> Array:
    """As the other side saw them."""
    return np.where(results >= 0, 1 - results, results)


def _same(said: pl.Series, sheet: Sheet, column: int) -> Array:
    codes, values = sheet.distinct(column)
    return (fold(without_brackets(values)).gather(codes) == said).to_numpy()


def _has_as_a_part(said: pl.Series, sheet: Sheet, side: list[int]) -> Array:
    """The rows in which a side's name has these words in it, as "Ann Lee" has "Ann"."""
    names = (fold(values).gather(codes) for codes, values in map(sheet.distinct, side))
    padded = pl.concat_str(pl.lit(""), *names, pl.lit(""), separator=" ").str.replace_all(",", "")
    found = padded.str.contains(pl.lit(" " + said + " "), literal=True).fill_null(False)
    return pl.select(found).to_series().to_numpy()


def marked_winners(sheet: Sheet, layout: Layout) -> list[Array]:
    """For each side, the rows that its own column marks as won. Nothing if those hold scores."""
    if any((sheet.numbers(column) > 1).any() for column in layout.marks):
        return []
    return [result_cells.marks(sheet.column(column)) == 1 for column in layout.marks]


def named_players(column: pl.Series, names: Names) -> list[Array]:
    """Who each cell names: negative for nobody, and past the last player for a stranger."""
    (codes,), values = number_values([column])
    _, players = names.joined(Names(values))
    return [member[codes] for member in _players_in(values, players, names)]


def _players_in(values: pl.Series, players: Array, names: Names) -> list[Array]:
    """A cell that is no player's name may be several, as in "Ann & Bob"."""
    players = np.where((values == "").to_numpy(), -1, players)
    joined = (players >= len(names)) & values.str.contains(f"(?i){JOINS}|^\\[").to_numpy()
    if not joined.any():
        return [players]
    found: list[Array] = []
    for member in teams([values.set(pl.Series(~joined), None)], JOINS):
        (codes,), spellings = number_values([member])
        numbers = np.where(spellings == "", -1, names.joined(Names(spellings))[1])[codes]
        found.append(numbers if found else np.where(joined, numbers, players))
    return found
