"""formbook site import"""

from formbook.cli.console import progress_bar, say
from formbook.cli.options import Reading, Switch
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.site import boot


@site.command(name="import")
def import_(
    *files: str,
    club: str,
    game: str | None = None,
    all_new: Switch = False,
    add_repeats: Switch = False,
    data: Data = DEFAULT_DATA,
    reading: Reading = Reading(),
) -> None:
    """Add a file's matches to a club: all of them, or none.

    Importing a grown copy of the file adds only its new rows.

    Args:
        files: Results, as formbook rate reads them.
        club: The club's name. It is created if need be.
        game: The game's name, if the site has several or none yet.
        all_new: No row of it was imported before, however like an earlier file it is.
        add_repeats: A row that looks like a match on the site is another match.
    """
    # The other site commands start sooner without the reader.
    from formbook.cli.work import read_files

    matches = read_files(files, reading, details=True)
    with boot.site(data, create=True):
        from formbook.site.intake.importing import ImportOptions, import_matches

        with progress_bar("Importing", "Saving") as progress:
            options = ImportOptions(all_new, add_repeats)
            done = import_matches(matches, club, game, progress, options, skip_bad=reading.skip_bad)
    say(f"{done.club}, {done.game}: {done.summary()}", "bold")
    for remark in done.remarks:
        say(remark, "yellow")
    if done.has_repeats:
        say("If those are other matches, run this again with --add-repeats.", "yellow")
