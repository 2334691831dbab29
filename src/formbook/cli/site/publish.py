"""formbook site publish"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from formbook.cli.console import progress_bar, say
from formbook.cli.options import Switch
from formbook.cli.site.app import DEFAULT_DATA, Data, site
from formbook.site import boot
from formbook.wording import plural


@site.command
def publish(
    folder: Path,
    /,
    *,
    latest: Annotated[int, Parameter(metavar="N", validator=validators.Number(gte=0))] = 10_000,
    url: str = "",
    even_if_private: Switch = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Write the public pages as a static site, for any web host.

    Args:
        folder: Where to write. Earlier pages there are replaced, and other files are left alone.
        latest: How many of each game's matches get a page of their own.
        url: The address that the folder will have. With it, picture cards and feeds are published.
        even_if_private: Publish a private site, whose pages anyone may then read.
    """
    with boot.site(data, create=False):
        from formbook.site.publishing.publish import publish

        with progress_bar("Publishing"):
            done = publish(folder, latest=latest, even_if_private=even_if_private, url=url)
        say(f"Published {plural(done.files, 'file')}. Open {folder / 'index.html'}", "bold")
        for note in done.left_out:
            say(note, "yellow")
