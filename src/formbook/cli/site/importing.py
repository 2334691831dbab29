"""formbook site import"""

from typing import TYPE_CHECKING

from formbook.cli.console import progress_bar, say
from formbook.cli.options import Reading
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.cli.work import read_files
from formbook.errors import InputError, plural
from formbook.site import boot

if TYPE_CHECKING:
    from formbook.site.reporting.importing import Imported

_MOST_LISTED = 20


@site.command(name="import")
def import_(
    *files: str,
    club: str,
    game: str | None = None,
    data: Data = DEFAULT_DATA,
    reading: Reading = Reading(),
) -> None:
    """Add a file's matches to a club: all of them, or none.

    Importing a grown copy of the file adds only its new rows.

    Args:
        files: Results, as formbook rate reads them.
        club: The club's name. It is created if need be.
        game: The game's name, if the site has several or none yet.
    """
    matches = read_files(files, reading)
    if "club" in matches.facts and (clubs := matches.facts["club"].drop_nulls().n_unique()) > 1:
        raise InputError(
            f"These results are from {clubs} clubs. Import each club's apart, "
            f'or pass --column club= to put them all under "{club}".'
        )
    with boot.site(data, create=True):
        from formbook.site.reporting.importing import import_matches

        with progress_bar("Importing"):
            done = import_matches(matches, club, game)
        _tell(done)


def _tell(done: "Imported") -> None:
    old = f", and {done.already_there:,} were there already" if done.already_there else ""
    say(
        f"{done.club}, {done.game}: {plural(done.added, 'match')} added{old}. "
        f"{plural(done.new_players, 'new player')}.",
        "bold",
    )
    vanished = [f"match {revision.match} of {revision.date}" for revision in done.vanished]
    for heading, items in (
        ("Joined to the players of these names at other clubs", done.from_other_clubs),
        ("Imported earlier and still counted, but changed or gone in this file", vanished),
        (
            "Waiting for an officer, since they may be those rows, changed",
            [f"line {line}" for line in done.held_lines],
        ),
    ):
        if items:
            more = f", and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
            say(f"{heading}: {', '.join(items[:_MOST_LISTED])}{more}.", "yellow")
