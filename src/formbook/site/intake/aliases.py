"""Other names for a player, and other spellings."""

from collections.abc import Iterable, Sequence

from formbook.site.clubs.models import Alias, Player, name_keys
from formbook.site.intake.players import PlayerIndex
from formbook.site.ledger import edits
from formbook.site.ledger.writer import Writer


def respell(writer: Writer, player_index: PlayerIndex, named: Iterable[tuple[int, str]]) -> None:
    """Store each name as the first result that counts spells it."""
    for player, name in named:
        if not player_index.has_played(player) and player_index.directory.name(player) != name:
            Player.objects.filter(pk=player, key=name_keys([name])[0]).update(name=name)
            writer.count_edit()


def add_aliases(writer: Writer, named: Sequence[tuple[int, str]]) -> None:
    """Give each player the name that is paired with them, unless it is already theirs."""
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
