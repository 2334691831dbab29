"""Following every link from the table, and keeping each page as a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from formbook.errors import InputError
from formbook.site.backups.database import read_snapshot
from formbook.site.backups.managed_files import sync_files
from formbook.site.publishing.client import AnonymousClient
from formbook.site.publishing.published_page import PublishedPage, address_of, page_at
from formbook.site.publishing.reuse import LastRun
from formbook.site.publishing.rewriting import rewrite
from formbook.site.publishing.selection import MOST_PAGES, LeftOut, Selection
from formbook.site.publishing.stamps import Stamps


@dataclass(frozen=True)
class Published:
    files: int
    # What a large site lacks, in sentences.
    left_out: list[str]


def publish(
    folder: Path, *, latest: int, even_if_private: bool = False, url: str = ""
) -> Published:
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise InputError(
            "--url must be where the folder will be, such as https://example.org/ratings, "
            f'not "{url}".'
        )
    if settings.FOLDER.path.resolve().is_relative_to(folder.resolve()):
        raise InputError(
            f"{folder} holds the site's data folder, which must stay private. Choose another."
        )
    with read_snapshot():
        client = AnonymousClient()
        _check_publishable(client, even_if_private=even_if_private)
        selection = Selection(client.scope, latest, url)
        client.absolute, client.has_pair_pages = selection.absolute, selection.has_all
        last_run = LastRun(folder, Stamps(client.scope, selection))
        count = sync_files(folder, _files(client, selection, last_run), "publish")
        last_run.save()
    notes = {
        LeftOut.OLD_MATCH: (
            f"Only a game's latest {latest:,} matches and their nights have pages of their own, "
            "and a game with more has no head-to-head pages. --latest raises that limit."
        ),
        LeftOut.LONG_LIST: f"Lists of matches and re-sorted tables stop after {MOST_PAGES} pages.",
    }
    return Published(count, [note for why, note in notes.items() if why in selection.left_out])


def _check_publishable(client: AnonymousClient, *, even_if_private: bool) -> None:
    scope = client.scope
    if not scope.games:
        raise InputError("This site has no game yet, so there is nothing to publish.")
    if scope.site.private and not even_if_private:
        raise InputError(
            "This site is private, and anyone can read published pages. "
            "To publish it all the same, pass --even-if-private."
        )
    # In this copy of the row, which is never saved.
    scope.site.private = False


def _files(
    client: AnonymousClient, selection: Selection, last_run: LastRun
) -> Iterator[tuple[str, bytes | None]]:
    # With one club nothing links to its table, but people know its address.
    to_visit = ["/", *(address_of(f"/clubs/{club.slug}", {}) for club in client.scope.clubs)]
    seen = set(to_visit)
    while to_visit:
        page = page_at(to_visit.pop())
        content = None
        if (links := last_run.links_if_unchanged(page)) is None:
            content, links = _rendered(page, client, selection)
            last_run.note(page, content, links)
        to_visit += links - seen
        seen |= links
        yield page.file, content


def _rendered(
    page: PublishedPage, client: AnonymousClient, selection: Selection
) -> tuple[bytes, set[str]]:
    if page.is_asset:
        source = finders.find(page.path.removeprefix(settings.STATIC_URL))
        return Path(str(source)).read_bytes(), set()
    reply = client.get(page.address)
    if reply["Content-Type"].startswith("text/html"):
        return rewrite(reply.content.decode(), page, selection)
    return reply.content, set()
