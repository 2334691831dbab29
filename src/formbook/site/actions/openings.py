"""Starting from an old table."""

from collections.abc import Mapping

import polars as pl

from formbook.site.actions.rights import check_only_at
from formbook.site.clubs.models import Club, Game, Opening
from formbook.site.clubs.roles import Actor
from formbook.site.intake.naming import Choices, identify
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import RefusalError, check_runs
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.writer import Writer
from formbook.systems.rating import Rating


def set_openings(
    actor: Actor,
    game: Game,
    club: Club,
    ratings: Mapping[str, Rating],
    choices: Choices,
    start: float | None = None,
) -> Change | None:
    """Set opening ratings. A player who has one already gets the new one.

    With `start`, the game's newcomers begin there. That is the admin's to do, and to undo.
    """
    owner = club if start is None else None
    check_runs(actor, owner)
    if not ratings:
        raise RefusalError("That table has no players.")
    with locked_with_players() as (counter, player_index):
        writer = Writer(counter, actor, owner, job=Job.OPENING)
        if start is not None:
            game = Game.objects.get(pk=game.pk)
            edits.update(writer, game, parameters=game.parameters | {"start": start})
        names = pl.Series(list(ratings))
        ids = identify(names, choices, player_index, actor, club, writer).ids
        if twice := names.filter(ids.is_duplicated()).to_list():
            raise RefusalError(f'"{twice[0]}" and "{twice[1]}" are one player, listed twice.')
        check_only_at(actor, club, ids, player_index)
        old = {row.player_id: row for row in Opening.objects.filter(game=game)}
        new = []
        for player, rating in zip(ids, ratings.values(), strict=True):
            if player in old:
                edits.update(writer, old[player], **rating._asdict())
            else:
                new.append(Opening(game=game, club=club, player_id=player, **rating._asdict()))
        edits.create(writer, new)
        return writer.written
