"""Setting up a season, and freezing its final list."""

from typing import Any

from formbook.site.clubs.models import Season
from formbook.site.clubs.roles import Actor
from formbook.site.events.points import season_points
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import ConflictError, check_runs
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.writer import Writer, locked
from formbook.site.standings.memory import standings_of
from formbook.site.standings.season import placings


def save_season(actor: Actor, season: Season, **fields: Any) -> Change | None:
    check_runs(actor, season.club)
    with locked() as counter:
        writer = Writer(counter, actor, season.club, job=Job.SEASON)
        if season.pk is None:
            # The form may have been sent twice.
            same = Season.objects.filter(club=season.club, game=season.game, **fields).first()
            if same:
                season.pk = same.pk
                return None
            vars(season).update(fields)
            edits.create(writer, [season])
        else:
            season.refresh_from_db()
            if season.final is not None:
                raise ConflictError("This season is frozen. Reopen it first.")
            edits.update(writer, season, **fields)
        return writer.written


def set_frozen(actor: Actor, season: Season, frozen: bool) -> Change | None:
    check_runs(actor, season.club)
    with locked_with_players() as (counter, _):
        season.refresh_from_db()
        if frozen and season.last_day > season.club.today():
            raise ConflictError(f"This season runs until {season.last_day}. Freeze it then.")
        final = placings(standings_of(season.game), season).to_dicts()
        lists = {"final": final, "final_points": season_points(season) or None}
        writer = Writer(counter, actor, season.club, job=Job.SEASON)
        edits.update(writer, season, **lists if frozen else dict.fromkeys(lists))
        return writer.written


def delete_season(actor: Actor, season: Season) -> Change | None:
    check_runs(actor, season.club)
    with locked() as counter:
        writer = Writer(counter, actor, season.club, job=Job.SEASON)
        edits.delete(writer, Season.objects.filter(pk=season.pk))
        return writer.written
