"""formbook event show, and formbook event results"""

from dataclasses import asdict
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook.cli.event.app import EventFile, RatedBy, event
from formbook.cli.options import OUTPUT, Format, Reading, Switch
from formbook.cli.output import Column, as_json, figures, print_data, print_table, print_text
from formbook.cli.rules import Rules
from formbook.cli.work import rate_files
from formbook.events.event import Event
from formbook.events.knockout import Knockout
from formbook.events.records import Pairing, Side, members
from formbook.events.storage import load_event
from formbook.spreadsheet import guarded_csv
from formbook.wording import listing, plural

_FORMS = {"points": "g", "buchholz": "g", "difference": "g", "chance": ".1%"}
_TIE_BREAKS = {
    "buchholz": "Buchholz",
    "head_to_head": "head to head",
    "difference": "score difference",
}
_NEEDED = ("box", "place", "player", "points", "chance")


@event.command(sort_key=1)
def show(
    file: EventFile,
    /,
    *,
    all: Switch = False,
    ratings: RatedBy = None,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Print the standings, and who is to play whom.

    Args:
        all: List every pairing that has been drawn, with its number and result.
        ratings: Results by which to rate the players, for each one's chance of winning.
        format: A table to read, or data for a program. CSV has the standings alone.
    """
    running = load_event(file)
    table = running.standings
    if ratings:
        firsts = rate_files(ratings, rules, reading).outlook(running).filter(place=1)
        table = table.join(firsts.select("player", "chance"), "player", maintain_order="left")
    pairings = running.drawn if all else running.pairings
    if format == "json":
        state = {"format": running.name, "finished": running.finished, "winners": running.winners}
        print_data(as_json({**state, "standings": table, "pairings": list(map(asdict, pairings))}))
    elif format == "csv":
        print_data(guarded_csv(table))
    else:
        _print_standings(running, table)
        print_text("")
        print_pairings(running, all=all)


@event.command(sort_key=8)
def results(file: EventFile, /) -> None:
    """Print the matches played as CSV, which `formbook rate` reads."""
    frame = load_event(file).results
    teams = pl.selectors.list().cast(pl.List(pl.String)).list.join(" & ")
    print_data(guarded_csv(frame.with_columns(teams)))


def _print_standings(running: Event, table: pl.DataFrame) -> None:
    left = table.filter("withdrawn")["player"].to_list()
    columns = [
        Column(
            each.name.capitalize(),
            figures(each, _FORMS.get(each.name, "")),
            left=each.name == "player",
            dispensable=0 if each.name in _NEEDED else 1,
        )
        for each in table.drop("withdrawn")
        if each.name != "difference" or any(pairing.score for pairing in running.drawn)
    ]
    order = ["points", *(_TIE_BREAKS[name] for name in running.tie_breaks)]
    footer = [f"Places go by {', then '.join(order)}."] if running.tie_breaks else []
    footer += [f"Withdrawn: {listing(left)}."] if left else []
    title = running.name.replace("-", " ").capitalize()
    print_table("Standings", f"{title}, {plural(len(table), 'player')}", columns, footer)


def _named(side: Side) -> str:
    return " & ".join(map(str, members(side)))


def _outcome(pairing: Pairing) -> str:
    if pairing.kind == "bye":
        return "bye"
    if pairing.kind != "match":
        return (
            f"walkover to {_named(pairing.winner)}" if pairing.result is not None else "both left"
        )
    if pairing.score:
        return "{:g}-{:g}".format(*pairing.score)
    return {1: "1-0", 0.5: "draw", 0: "0-1", None: ""}[pairing.result]


def print_pairings(running: Event, *, all: bool = False) -> None:
    """Those that are ready to be played, or all that have been drawn."""
    pairings = running.drawn if all else running.pairings
    footer = [f"Waiting: {listing(running.waiting, 20)}."] if running.waiting else []
    if running.finished:
        winners = running.winners
        footer.append(f"Finished. First place: {listing(winners)}." if winners else "Finished.")
    for clash in running.clashes if isinstance(running, Knockout) else ():
        later = listing([each.number for each in clash.later])
        footer.append(
            f"{clash.went_on} has played on from pairing {clash.pairing.number}, so the draw"
            f" stands. To change that, take back {later} too."
        )
    if not pairings:
        print_text("\n".join(footer))
        return
    columns = [
        Column("No.", [str(each.number) if all else "" for each in pairings]),
        Column("Board", [str(each.board or "") for each in pairings]),
        Column("Round", [f"{each.section} {each.round}".strip() for each in pairings]),
        Column("Player", [_named(each.a) for each in pairings], left=True),
        Column("Against", [_named(each.b) for each in pairings], left=True),
        Column("To", [str(each.length or "") if each.kind == "match" else "" for each in pairings]),
        Column("Result", [_outcome(each) for each in pairings], left=True),
    ]
    subtitle = f"{len(running.pairings):,} ready to play"
    print_table("Pairings", subtitle, [each for each in columns if any(each.cells)], footer)
