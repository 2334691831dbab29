"""Following every link from the table, and keeping each page as a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from formbook.errors import InputError
from formbook.site.backups.database import read_snapshot
from formbook.site.backups.managed_files import sync_files
from formbook.site.publishing.places import Place
from formbook.site.publishing.rewriting import rewrite
from formbook.site.publishing.selection import MOST_PAGES, LeftOut, Selection
from formbook.site.publishing.visitor import Visitor


@dataclass(frozen=True)
class Published:
    files: int
    # What a large site lacks, in sentences.
    left_out: list[str]


def publish(folder: Path, *, latest: int, even_if_private: bool = False) -> Published:
    if settings.FOLDER.path.resolve().is_relative_to(folder.resolve()):
        raise InputError(
            f"{folder} holds the site's data folder, which must stay private. Choose another."
        )
    with read_snapshot():
        visitor = Visitor()
        _admit(visitor, even_if_private=even_if_private)
        selection = Selection(visitor.scope, latest)
        count = sync_files(folder, _files(visitor, selection), "publish")
    notes = {
        LeftOut.OLD_MATCH: (
            f"Only a game's latest {latest:,} matches and their nights have pages of their own, "
            "and a game with more has no head-to-head pages. --latest raises that limit."
        ),
        LeftOut.LONG_LIST: f"Lists of matches and re-sorted tables stop after {MOST_PAGES} pages.",
    }
    return Published(count, [note for why, note in notes.items() if why in selection.left_out])


def _admit(visitor: Visitor, *, even_if_private: bool) -> None:
    scope = visitor.scope
    if not scope.games:
        raise InputError("This site has no game yet, so there is nothing to publish.")
    if scope.site.private and not even_if_private:
        raise InputError(
            "This site is private, and anyone can read published pages. "
            "To publish it all the same, pass --even-if-private."
        )
    # In this copy of the row, which is never saved.
    scope.site.private = False


def _files(visitor: Visitor, selection: Selection) -> Iterator[tuple[str, bytes]]:
    # With one club nothing links to its table, but people know its address.
    to_visit = [Place("/"), *(Place(f"/clubs/{club.slug}") for club in visitor.scope.clubs)]
    seen = set(to_visit)
    while to_visit:
        place = to_visit.pop()
        if place.is_asset:
            source = finders.find(place.path.removeprefix(settings.STATIC_URL))
            yield place.file, Path(str(source)).read_bytes()
            continue
        reply = visitor.get(place.address)
        content = reply.content
        if reply["Content-Type"].startswith("text/html"):
            content, found = rewrite(reply.text, place, selection)
            to_visit += found - seen
            seen |= found
        yield place.file, content
