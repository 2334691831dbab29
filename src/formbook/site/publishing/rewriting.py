"""A page's links, pointed at the published files."""

import re
from html import unescape

from formbook.site.publishing.published_page import PublishedPage
from formbook.site.publishing.selection import Selection

# Users' text can't pass for an attribute, since its quotation marks are escaped.
_LINK = re.compile(r' (href|src)="([/?][^"]*)"')
_DEAD_NEXT_PAGE = re.compile(r'<a rel="next">.*?</a>')


def rewrite(
    html: str, page: PublishedPage, selection: Selection
) -> tuple[bytes, set[PublishedPage]]:
    """Return the page's HTML, and the pages that it links to.

    A link to a page that is left out becomes plain text.
    """
    found = set()

    def relink(link: re.Match[str]) -> str:
        attribute, address = link.groups()
        if "&" in address:
            address = unescape(address)
        if address.startswith("?"):
            address = PublishedPage(page.path).address + address
        target = selection.page_for(address)
        if not isinstance(target, PublishedPage):
            return ""
        found.add(target)
        return f' {attribute}="{page.link_to(target)}{"".join(link[2].partition("#")[1:])}"'

    return _DEAD_NEXT_PAGE.sub("", _LINK.sub(relink, html)).encode(), found
