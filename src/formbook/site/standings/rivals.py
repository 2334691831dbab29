"""The players whom one player is most likely to measure themselves against."""

from dataclasses import dataclass

from formbook.site.standings.career import Career, Record
from formbook.site.standings.ranking import Ranking

_MOST_MET = 3


@dataclass(frozen=True)
class Rival:
    # The player's own record against them.
    record: Record
    # "above" or "below" for a neighbour in the table, and otherwise "".
    side: str
    # Their rating less the player's.
    lead: float


def rivals(career: Career, table: Ranking) -> list[Rival]:
    """Return the player's neighbours in a table, and then their most frequent opponents."""
    standings, sides = career.standings, _neighbours(table, career.id)
    erased = standings.directory.erased
    met = [each.id for each in career.records(_MOST_MET + len(erased)) if each.id not in erased]
    own = standings.rating(career.id).rating
    return [
        Rival(career.record_against(id), sides.get(id, ""), standings.rating(id).rating - own)
        for id in dict.fromkeys([*sides, *met[:_MOST_MET]])
    ]


def _neighbours(table: Ranking, player: int) -> dict[int, str]:
    """The last of the ranked players is not next to the first of the unranked."""
    row = table.position_of(player)
    if row is None:
        return {}
    return {
        int(table.ids[other]): side
        for side, other in (("above", row - 1), ("below", row + 1))
        if 0 <= other < len(table)
        and (table.rank_at(other) is None) == (table.rank_at(row) is None)
    }
