"""A small club, and short ways to say what was read."""

import datetime as dt

from formbook.sentences import Kind, Roster, Setting, read_typed

NAMES = [
    *("Sam Vine", "Ann Lee", "Bob Ray", "Cy Young", "Di Marsh", "Jon D", "Jon L"),
    *("Will Hart", "Hope Adams", "Drew Best", "May Wong", "José Díaz", "Mary-Jane O'Neil"),
    *("R2D2", "Иван Петров", "सीता"),
]
ROSTER = Roster((number, name, ["Annie"] * (number == 1)) for number, name in enumerate(NAMES))
# A Wednesday.
TODAY = dt.date(2026, 3, 11)


def verdicts(text, roster=ROSTER, **changes):
    """As Sam's mail to a club that plays to 5, and sometimes to 7 or 11."""
    usual = {"today": TODAY, "sender": 0, "usual_length": 5, "lengths": {5, 7, 11}}
    return read_typed(text, roster, Setting(**usual | changes))


def results(text, **changes):
    return [result for verdict in verdicts(text, **changes) for result in verdict.results]


def told(text, **changes):
    """Each result as "Ann > Bob to 7 on 03-05 unrated", and each other verdict by its kind."""
    said = []
    for verdict in verdicts(text, **changes):
        if verdict.kind in (Kind.ASKED, Kind.FOR_OFFICER):
            assert verdict.question
            assert not verdict.results
            said.append("ask" if verdict.kind == Kind.ASKED else "officer")
        said += map(_story, verdict.results)
    return "; ".join(said)


def question(text, **changes):
    (verdict,) = (verdict for verdict in verdicts(text, **changes) if verdict.kind == Kind.ASKED)
    return verdict


def _story(result):
    sides = ["+".join(map(_name, side)) for side in result.sides]
    story = (" = " if set(result.places) == {1} else " > ").join(sides)
    story += "" if result.length_assumed or result.length == 1 else f" to {result.length}"
    story += f" on {result.date}".replace("2026-", "") if result.date else ""
    return story + ("" if result.rated else " unrated")


def _name(player):
    return NAMES[player].split()[0] if isinstance(player, int) else f"new {player}"
