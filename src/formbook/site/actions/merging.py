"""Two records that are one person, and one record that is two."""

from collections.abc import Collection

import polars as pl

from formbook.site.actions.event_players import hand_over, merge_entrants
from formbook.site.actions.rights import active_player, own_club
from formbook.site.clubs.models import Alias, Opening, Player
from formbook.site.clubs.roles import Actor
from formbook.site.intake.aliases import add_aliases
from formbook.site.intake.newcomers import tidy_name
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.intake.repeats import pair_up
from formbook.site.ledger import edits, queries
from formbook.site.ledger.models import Action, Change, Job, State
from formbook.site.ledger.results import has_player, results_of, with_players_replaced
from formbook.site.ledger.writer import Writer


def merge(actor: Actor, kept: int, gone: int, reason: str = "") -> Change:
    """Give `kept` the other player's matches, and their names as aliases."""
    if kept == gone:
        raise RefusalError("Choose two different players.")
    with locked_with_players() as (counter, player_index):
        club = own_club(actor, [kept, gone], player_index)
        stays, goes = active_player(kept), active_player(gone)
        rows = _matches_of(gone)
        met = rows.filter(has_player(kept), pl.col("state") != State.VOID.value)
        if len(met):
            raise RefusalError(
                f"{stays} and {goes} were both in match {met['match'][0]}, on {met['date'][0]}, so "
                "they can't be one person. If that match is wrong, correct or void it first."
            )
        writer = Writer(counter, actor, club, reason, job=Job.MERGE, player_id=kept, other_id=gone)
        merge_entrants(counter, writer, kept, gone)
        moved = with_players_replaced(rows.filter(~has_player(kept)), {gone: kept})
        writer.revise_rows(moved, Action.REASSIGNED)
        _transfer_records(writer, stays, goes)
        return writer.change


def repeats_after_merge(kept: int, gone: int) -> list[tuple[int, int]]:
    """Return the pairs of matches that may be one, reported once under each player's name."""
    counted = pl.col("state") == State.COUNTED.value
    theirs = _matches_of(kept).filter(counted, ~has_player(gone))
    moved = with_players_replaced(
        _matches_of(gone).filter(counted, ~has_player(kept)), {gone: kept}
    )
    pairs = []
    for (game,), rows in moved.group_by("game"):
        others = theirs.filter(game=game)
        found = pair_up(results_of(rows), zip(results_of(others), others["match"], strict=True))
        pairs += [(other, rows["match"][position]) for position, other in found.items()]
    return sorted(pairs)


def _transfer_records(writer: Writer, stays: Player, goes: Player) -> None:
    aliases = list(Alias.objects.filter(player=goes))
    add_aliases(
        writer, [(stays.pk, name) for name in (goes.name, *(each.name for each in aliases))]
    )
    edits.delete(writer, aliases)
    for opening in Opening.objects.filter(player=goes):
        if Opening.objects.filter(player=stays, game=opening.game_id).exists():
            edits.delete(writer, [opening])
        else:
            edits.update(writer, opening, player_id=stays.pk)
    if not stays.email:
        edits.update(writer, stays, email=goes.email, email_club_id=goes.email_club_id)
    edits.update(writer, goes, merged_into_id=stays.pk, key="", email="", email_club_id=None)


def split(
    actor: Actor, player: int, matches: Collection[int], name: str, reason: str = ""
) -> Change:
    """Give the chosen matches to a new player."""
    name = tidy_name(name, "name")
    if not matches:
        raise RefusalError("Tick the matches that were the other person's.")
    with locked_with_players() as (counter, player_index):
        club = own_club(actor, [player], player_index)
        record = active_player(player)
        rows = _matches_of(player).filter(pl.col("match").is_in(list(matches)))
        if len(rows) < len(set(matches)) or (club and (rows["club"] != club.pk).any()):
            raise ConflictError(f"One of those matches is not {record}'s here. Look again.")
        (new,) = Writer(counter, actor, club).add_players([name])
        Player.objects.filter(pk=new).update(split_from=player)
        writer = Writer(counter, actor, club, reason, job=Job.SPLIT, player_id=player, other_id=new)
        hand_over(counter, writer, player, new, set(matches))
        writer.revise_rows(with_players_replaced(rows, {player: new}), Action.REASSIGNED)
        return writer.change


def _matches_of(player: int) -> pl.DataFrame:
    return queries.as_frame(queries.with_player(player).current(), whole=True)
