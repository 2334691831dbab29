"""A page of the live site, made to stand without a server."""

from collections.abc import Iterator
from urllib.parse import urlencode, urljoin

from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from selectolax.lexbor import LexborHTMLParser, LexborNode

from formbook.site.publishing.published_page import PublishedPage
from formbook.site.publishing.selection import LeftOut, Selection

_OF_NO_USE = ", ".join(
    (
        "details.find, script, noscript, meta[name=htmx-config], input, [data-error]",
        # A night's text for sharing, which has the server's address.
        "h2:has(> [for=share]), #share, p:has(> [data-copies=share])",
        "[data-shares], [data-embed]",
        # The explanation's tabs, its calculator, and how to report.
        "nav.learn, #calculator, a[href='#calculator'], form[action='#calculator']",
        ".prose > h3:has(+ p > a[href*='/report']), .prose > p:has(> a[href*='/report'])",
    )
)


def rewrite(
    html: str, page: PublishedPage, selection: Selection
) -> tuple[bytes, set[PublishedPage]]:
    """Return the page's HTML without what needs a server, and the pages that it links to."""
    document = LexborHTMLParser(html)
    for button in document.css("form button.switch"):
        _as_link(button)
    _remove(document, _OF_NO_USE)
    # Their charts stay, at the values shown.
    for form in document.css("form.lesson, form:has(a.switch)"):
        _as_block(form)
    _remove(document, "form")
    sheet = format_html('<link rel="stylesheet" href="{}">', static("formbook/published.css"))
    document.css("head")[0].insert_child(_node(sheet))
    found = set(_relink(document, page, selection))
    _remove(document, "p:empty, li:empty")
    return str(document.html).encode(), found


def _relink(
    document: LexborHTMLParser, page: PublishedPage, selection: Selection
) -> Iterator[PublishedPage]:
    gone = []
    for attribute in ("href", "src"):
        for node in document.css(f"[{attribute}^='/'], [{attribute}^='?']"):
            address = str(node.attrs[attribute])
            if address.startswith("?"):
                address = urljoin(PublishedPage(page.path).address, address)
            target = selection.page_for(address)
            if isinstance(target, PublishedPage):
                _, mark, anchor = address.partition("#")
                node.attrs[attribute] = page.link_to(target) + mark + anchor
                yield target
            elif _is_navigation(node, target):
                gone.append(node)
            else:
                del node.attrs[attribute]
    for node in gone:
        node.decompose()


def _is_navigation(link: LexborNode, why: LeftOut) -> bool:
    """Whether a link such as "Report" can go. A result, or words in a sentence, must stay."""
    if why is LeftOut.OLD_MATCH:
        return link.parent is not None and link.parent.attrs.get("class") == "heading"
    return not link.text()[:1].islower()


def _as_link(switch: LexborNode) -> None:
    """Replace a switch with a link to the page that its form would ask for."""
    form = switch
    while form.tag != "form" and form.parent:
        form = form.parent
    fields = [*form.css("input[type=hidden]"), switch]
    query = urlencode({field.attrs.sget("name"): field.attrs.sget("value") for field in fields})
    _, mark, anchor = str(form.attrs.get("action", "")).partition("#")
    link = format_html(
        '<a class="switch" role="switch" aria-checked="{}" href="?{}">{}</a>',
        switch.attrs["aria-checked"],
        query + mark + anchor,
        switch.text(),
    )
    switch.replace_with(_node(link))


def _as_block(form: LexborNode) -> None:
    # The parser's own output is escaped already.
    content = mark_safe(form.inner_html)
    form.replace_with(_node(format_html('<div class="{}">{}</div>', form.attrs["class"], content)))


def _node(html: str) -> LexborNode:
    return LexborHTMLParser(html).css("head > *, body > *")[0]


def _remove(document: LexborHTMLParser, selector: str) -> None:
    # Innermost first, since a node goes with its parent.
    for node in reversed(document.css(selector)):
        node.decompose()
