"""The commands that keep a site safe."""

from pathlib import Path

from formbook.cli.console import progress_bar, say
from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA, Data, Switch, site
from formbook.errors import InputError
from formbook.site import boot
from formbook.wording import plural


@site.command
def backup(file: Path, /, *, data: Data = DEFAULT_DATA) -> None:
    """Save the whole site as one file. The site may be running.

    Args:
        file: The file to write, such as club.backup. An older backup of that name is replaced.
    """
    with boot.site(data, create=False):
        from formbook.site.backups.backup import back_up

        with progress_bar("Backing up"):
            back_up(file)
        say(f"Saved {file}: {_contents()}. Keep it private.", "bold")


@site.command
def restore(file: Path, /, *, replace: Switch = False, data: Data = DEFAULT_DATA) -> None:
    """Bring a site back from a backup: all of it, or none.

    Set DATABASE_URL to restore into PostgreSQL.

    Args:
        file: A backup, from this release or an older one.
        replace: Replace the site that is there, after backing it up.
    """
    from formbook.site.backups.archive import unpacked

    with unpacked(file) as (note, rows), boot.site(data, create=True):
        from formbook.site.backups.restore import restore

        with progress_bar("Restoring"):
            done = restore(file, note, rows, replace=replace)
        say(f"Restored the site as of {note.made:%Y-%m-%d %H:%M} UTC: {_contents()}.", "bold")
        if done.replaced:
            say(f"The site that it replaced is in {done.replaced}")
        say("Officers must sign in again.")
        if done.has_new_key:
            say("If a server is running here, restart it, so that it knows members' phones.")


@site.command
def check(*, data: Data = DEFAULT_DATA) -> None:
    """Verify the database, the ledger and each game's table. A fault makes the exit code 1."""
    with boot.site(data, create=False):
        from formbook.site.backups.check import MOST_FAULTS, find_faults

        with progress_bar("Checking"):
            faults = find_faults()
        if faults:
            more = " or more" * (len(faults) == MOST_FAULTS)
            advice = (
                f"The check found {plural(len(faults), 'fault')}{more}. Keep a copy of the data, "
                "and restore the latest backup that passes into a new data folder or database."
            )
            raise InputError("\n".join([*faults, advice]))
        print_text(f"The site is sound: {_contents()}.")


@site.command
def export(folder: Path = Path("formbook-export"), /, *, data: Data = DEFAULT_DATA) -> None:
    """Save each game's matches and opening ratings as CSV, and print the commands that rate them.

    Args:
        folder: Where to write. An earlier export there is replaced, and other files are left alone.
    """
    with boot.site(data, create=False):
        from formbook.site.backups.database import at_one_moment
        from formbook.site.backups.export import export_every_game, export_files
        from formbook.site.backups.owned import keep_files

        with progress_bar("Exporting"):
            with at_one_moment():
                exports = export_every_game()
            if not exports:
                raise InputError("This site has no game yet, so there is nothing to export.")
            count = keep_files(folder, export_files(exports), "export")
        say(f"Saved {plural(count, 'file')} in {folder}. For the site's tables, run:", "bold")
        print_text("\n".join(each.command(folder) for each in exports))


def _contents() -> str:
    from formbook.site.clubs.models import Club, Game
    from formbook.site.ledger.models import Revision, State

    counts = {
        "game": Game.objects.count(),
        "club": Club.objects.count(),
        "match": Revision.objects.filter(state=State.COUNTED).current().count(),
    }
    return ", ".join(plural(count, noun) for noun, count in counts.items())
