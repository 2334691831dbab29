"""The commands that keep a site safe."""

import os
from itertools import chain
from pathlib import Path

from formbook.cli.console import progress_bar, say
from formbook.cli.options import Switch
from formbook.cli.output import print_text
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.errors import InputError
from formbook.site import boot
from formbook.site.folder import DataFolder
from formbook.wording import plural


@site.command
def backup(file: Path, /, *, data: Data = DEFAULT_DATA) -> None:
    """Save the whole site as one file. The site may be running.

    Args:
        file: The file to write, such as club.backup. An older backup of that name is replaced.
    """
    with boot.site(data, create=False):
        from formbook.site.backups.automatic import delete_expired_backups
        from formbook.site.backups.backup import back_up, has_site_data

        if file.is_file() and file.stat().st_size and not has_site_data():
            raise InputError(
                f"The site in {data} is empty, so its backup will not replace {file}. "
                "Check --data and DATABASE_URL."
            )
        with progress_bar("Backing up"):
            contents = back_up(file, describe=True)
        say(f"Saved {file}: {contents}. Keep it private.", "bold")
        if has_site_data():
            delete_expired_backups()


@site.command
def restore(
    file: Path, /, *, replace: Switch = False, adopt: Switch = False, data: Data = DEFAULT_DATA
) -> None:
    """Bring a site back from a backup: all of it, or none.

    Set DATABASE_URL to restore into PostgreSQL.

    Args:
        file: A backup, from this release or an older one.
        replace: Replace the site that is there, after backing it up.
        adopt: Use a database that is not the data folder's own, as in a move back to SQLite.
    """
    from formbook.site.backups.archive import unpacked

    with (
        unpacked(file) as (manifest, rows),
        boot.site(data, create=True, restoring=True, adopting=adopt),
    ):
        from formbook.site.backups.restore import restore

        with progress_bar("Restoring"):
            done = restore(file, manifest, rows, replace=replace)
    say(f"Restored the site as of {manifest.made:%Y-%m-%d %H:%M} UTC: {done.contents}.", "bold")
    if done.replaced:
        say(f"The site that it replaced is in {done.replaced}")
    if os.environ.get("DATABASE_URL") and (folder := DataFolder(data)).has_sqlite_data:
        say(f"{folder.database} is no longer used. Delete it once you have checked the site.")
    say("Officers must sign in again.")
    if done.has_new_key:
        say("If a server is running here, restart it, so that it knows members' phones.")
    if done.unerased:
        say("These players were erased after the backup, and are back. Erase them again:", "yellow")
        for player in done.unerased:
            say(f"  {player.name}, at /desk/players/{player.pk}/erase", "yellow")
    elif not done.replaced:
        say("If any player was erased after this backup was made, erase them again.")


@site.command
def adopt(*, data: Data = DEFAULT_DATA) -> None:
    """Make a database that holds a site the data folder's own.

    It is the one that DATABASE_URL names, or else the folder's SQLite file. Use this after
    putting a database in place by other means than formbook site restore.
    """
    with boot.site(data, create=False, adopting=True):
        from formbook.site.backups.contents import describe_site
        from formbook.site.backups.ownership import describe_database

        outcome = f"{data} now uses {describe_database(DataFolder(data))}: {describe_site()}."
    say(outcome, "bold")


@site.command
def check(*, data: Data = DEFAULT_DATA) -> None:
    """Verify the database, the ledger and each game's table. A fault makes the exit code 1."""
    with boot.site(data, create=False):
        from formbook.site.backups.check import MOST_FAULTS, find_faults
        from formbook.site.backups.contents import describe_site
        from formbook.site.backups.database import read_snapshot

        with progress_bar("Checking"), read_snapshot():
            if faults := find_faults():
                more = " or more" * (len(faults) == MOST_FAULTS)
                advice = (
                    f"The check found {plural(len(faults), 'fault')}{more}. Keep a copy of the "
                    "data, and restore the latest backup that passes into a new data folder or "
                    "database."
                )
                raise InputError("\n".join([*faults, advice]))
            contents = describe_site()
        print_text(f"The site is sound: {contents}.")


@site.command
def export(folder: Path = Path("formbook-export"), /, *, data: Data = DEFAULT_DATA) -> None:
    """Save each game's matches and opening ratings as CSV, and print the commands that rate them.

    Args:
        folder: Where to write. An earlier export there is replaced, and other files are left alone.
    """
    with boot.site(data, create=False):
        from formbook.site.backups.database import read_snapshot
        from formbook.site.backups.export import export_every_game, export_files
        from formbook.site.backups.export_events import event_files
        from formbook.site.backups.managed_files import sync_files

        with progress_bar("Exporting"):
            with read_snapshot():
                exports, events = export_every_game(), list(event_files())
            if not exports:
                raise InputError("This site has no game yet, so there is nothing to export.")
            count = sync_files(folder, chain(export_files(exports), events), "export")
        say(f"Saved {plural(count, 'file')} in {folder}. For the site's tables, run:", "bold")
        print_text("\n".join(each.command(folder) for each in exports))
