"""Other names for a player."""

from collections.abc import Sequence

from formbook.site.clubs.models import Alias, Player, name_keys
from formbook.site.ledger import edits
from formbook.site.ledger.writer import Writer


def add_aliases(writer: Writer, named: Sequence[tuple[int, str]]) -> None:
    """Pairs of a player and a name. A name that is already theirs is left out."""
    players = {player for player, _ in named}
    taken = {
        *Player.objects.filter(pk__in=players).values_list("pk", "key"),
        *Alias.objects.filter(player__in=players).values_list("player", "key"),
    }
    new = []
    for (player, name), key in zip(named, name_keys([name for _, name in named]), strict=True):
        if (player, key) not in taken:
            taken.add((player, key))
            new.append(Alias(player_id=player, name=name, key=key))
    edits.create(writer, new)
