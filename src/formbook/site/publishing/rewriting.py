"""A page's links, pointed at the published files."""

import re
from html import unescape
from urllib.parse import quote

from formbook.site.publishing.published_page import PublishedPage
from formbook.site.publishing.selection import LeftOut, Selection

# Users' text can't pass for an attribute, since its quotation marks are escaped.
_LINK = re.compile(r' (href|src)="([/?][^"]*)"')
_DEAD_NEXT_PAGE = re.compile(r'<a rel="next">.*?</a>')


def rewrite(html: str, page: PublishedPage, selection: Selection) -> tuple[bytes, set[str]]:
    """Return the page's HTML, and the addresses of the pages that it links to.

    Links are relative, so they work under any path and from a disk. One to a page that is left out
    becomes plain text.
    """
    found, to_root = set(), "../" * page.file.count("/")

    def relink(link: re.Match[str]) -> str:
        attribute, address = link[1], unescape(link[2])
        if address.startswith("?"):
            address = quote(page.path) + address
        target = selection.page_for(address)
        if isinstance(target, LeftOut):
            return ""
        found.add(target.address)
        return f' {attribute}="{to_root}{target.quoted_file}{"".join(link[2].partition("#")[1:])}"'

    return _DEAD_NEXT_PAGE.sub("", _LINK.sub(relink, html)).encode(), found
