"""The rules that every ledger keeps, whatever wrote it."""

from collections.abc import Iterator

import polars as pl
from django.db.models import Max, Min

from formbook.site.clubs.models import Opening, Player
from formbook.site.ledger.models import Action, Counter, Revision, State
from formbook.site.ledger.queries import as_frame, counts_now
from formbook.site.ledger.results import BETWEEN_MEMBERS, BETWEEN_SIDES
from formbook.site.ledger.scores import BETWEEN_POINTS, BETWEEN_SETS

_SIDE = rf"[0-9]{{1,9}}({BETWEEN_MEMBERS}[0-9]{{1,9}})*"
_SIDES = rf"^{_SIDE}({BETWEEN_SIDES}{_SIDE})+$"
_PLACES = rf"^[0-9]{{1,4}}({BETWEEN_SIDES}[0-9]{{1,4}})+$"
_POINTS = r"-?[0-9.]+(e[-+]?[0-9]+)?"
_SET = rf"{_POINTS}({BETWEEN_POINTS}{_POINTS})+"
_SCORE = rf"^({_SET}({BETWEEN_SETS}{_SET})*)?$"
# SQLite lets any column hold anything.
_UNREADABLE = (ValueError, TypeError, OverflowError, pl.exceptions.PolarsError)


def ledger_faults() -> Iterator[str]:
    try:
        revisions = as_frame(Revision.objects.all())
    except _UNREADABLE:
        yield f"Revision {_first_unreadable()}: its date or a number can't be read."
        return
    yield from _numbering_faults(revisions["number"])
    yield from _where(revisions, _rules_of_form())
    # The rest can be read only from rows that are well formed.
    well_formed = revisions.filter(
        pl.col("sides").str.contains(_SIDES), pl.col("places").str.contains(_PLACES)
    )
    yield from _place_faults(well_formed)
    yield from _player_faults(well_formed)
    for opening in Opening.objects.filter(player__merged_into__isnull=False).order_by("pk"):
        yield (
            f"{opening.game}, player {opening.player_id}: has an opening rating, "
            "but was merged into another."
        )


def _first_unreadable() -> int:
    low, high = Revision.objects.aggregate(Min("number"), Max("number")).values()
    while low < high:
        middle = (low + high) // 2
        try:
            as_frame(Revision.objects.filter(number__range=(low, middle)))
            low = middle + 1
        except _UNREADABLE:
            high = middle
    return int(low)


def _numbering_faults(numbers: pl.Series) -> Iterator[str]:
    counted = Counter.objects.filter(pk=1).values_list("value", flat=True).first() or 0
    last = numbers[-1] if len(numbers) else 0
    if counted != last:
        yield f"The counter: it stands at {counted}, but the last revision is {last}."
    steps = pl.DataFrame({"before": numbers.shift(fill_value=0), "number": numbers})
    for before, number in steps.filter(pl.col("number") != pl.col("before") + 1).iter_rows():
        yield f"Revision {number}: the one before it is {before}, so the numbering is broken."


def _rules_of_form() -> dict[str, pl.Expr]:
    """Map each fault's cause to the condition that a sound revision satisfies."""
    match, number = pl.col("match"), pl.col("number")
    sides, places = pl.col("sides").str, pl.col("places").str
    return {
        "its match has no first revision": (
            match.is_in(number.filter(match == number).implode()) & (match <= number)
        ),
        'its state "{state}" is unknown': pl.col("state").is_in(State.values),
        'its action "{action}" is unknown': pl.col("action").is_in(Action.values),
        "its date can't be read": pl.col("date").is_not_null(),
        "its length is {length}": pl.col("length") >= 1,
        'its sides "{sides}" are not two or more lists of players': sides.contains(_SIDES),
        'its score "{score}" is not sets of numbers': pl.col("score").str.contains(_SCORE),
        'its places "{places}" are not one for each side': places.contains(_PLACES)
        & (places.count_matches(BETWEEN_SIDES) == sides.count_matches(BETWEEN_SIDES)),
    }


def _place_faults(revisions: pl.DataFrame) -> Iterator[str]:
    def is_ranking(text: str) -> bool:
        places = [int(place) for place in text.split(BETWEEN_SIDES)]
        ranked = sorted(places)
        return all(place == 1 + ranked.index(place) for place in places)

    wrong = [text for text in revisions["places"].unique() if not is_ranking(text)]
    rule = ~pl.col("places").is_in(wrong)
    yield from _where(revisions, {'its places "{places}" are not like 1, 2, 2, 4': rule})


def _player_faults(revisions: pl.DataFrame) -> Iterator[str]:
    players = dict(Player.objects.values_list("pk", "merged_into"))
    merged = [player for player, into in players.items() if into]
    listed = pl.col("sides").str.replace_all(BETWEEN_SIDES, BETWEEN_MEMBERS)
    seats = revisions.select(
        "number",
        "match",
        counts=counts_now(),
        player=listed.str.split(BETWEEN_MEMBERS).cast(pl.List(pl.Int32)),
    ).explode("player")
    player, moot = pl.col("player"), ~pl.col("counts")
    seat = pl.col("number").cast(pl.Int64) * 2**32 + player
    rules = {
        "there is no player {player}": player.is_in(list(players)),
        "player {player} was merged into another": moot | ~player.is_in(merged),
        "player {player} is in it twice": moot | seat.is_first_distinct(),
    }
    yield from _where(seats, rules)


def _where(rows: pl.DataFrame, rules: dict[str, pl.Expr]) -> Iterator[str]:
    for cause, holds in rules.items():
        for row in rows.filter(~holds.fill_null(False)).iter_rows(named=True):
            yield f"Match {row['match']}, revision {row['number']}: {cause.format(**row)}."
