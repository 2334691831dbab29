"""A page's links, pointed at the published files."""

import re
from functools import lru_cache
from html import unescape
from urllib.parse import quote

from formbook.site.publishing.published_page import PAGES_REMEMBERED, PublishedPage
from formbook.site.publishing.selection import LeftOut, Selection

# Users' text can't pass for an attribute, since its quotation marks are escaped.
_LINK = re.compile(r'( href| src)="([/?][^"]*)"')
_DEAD_NEXT_PAGE = re.compile(r'<a rel="next">.*?</a>')


def rewrite(html: str, page: PublishedPage, selection: Selection) -> tuple[bytes, set[str]]:
    """Return the page's HTML, and the addresses of the pages that it links to.

    Links are relative, so they work under any path and from a disk. One to a page that is left out
    becomes plain text.
    """
    found, to_root = set(), "../" * page.file.count("/")
    # Each link gives three pieces: its attribute, its address, and the text after it.
    pieces = _LINK.split(html)
    for at in range(1, len(pieces), 3):
        address = pieces[at + 1]
        if address[0] == "?":
            address = quote(page.path) + address
        if target := _target(selection, address):
            found.add(target[0])
            pieces[at + 1] = f'="{to_root}{target[1]}"'
        else:
            pieces[at] = pieces[at + 1] = ""
    return _DEAD_NEXT_PAGE.sub("", "".join(pieces)).encode(), found


@lru_cache(PAGES_REMEMBERED)
def _target(selection: Selection, link: str) -> tuple[str, str] | None:
    """Return the address of a link's page, and the new link from the root, if it is published."""
    page = selection.page_for(unescape(link))
    if isinstance(page, LeftOut):
        return None
    return page.address, page.quoted_file + "".join(link.partition("#")[1:])
