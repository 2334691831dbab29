"""Taking keys out of a message's text. A reply quotes its receipt, and officers see replies."""

import re

from formbook.site.mail.quotes import own_words

# A link's signature, as Safe Links or Proofpoint may encode it and a mail program may wrap it.
_KEY = re.compile(r"(?:-2D|%(?:25)*2[Dd]|-)(?:(?:[= ]?\n[> ]*)?[0-9a-f]){28}")
_LINK = re.compile(r"(https?://[^/\s<>?]+)[/?][^\s<>]+", re.IGNORECASE)


def without_keys(text: str) -> str:
    return _KEY.sub("…", text)


def without_quoted_links(text: str) -> str:
    """Cut each quoted link to its host. Some scanners swap a link for an opaque one to it."""
    own = {link[0] for link in _LINK.finditer(own_words(text))}
    return _LINK.sub(lambda link: link[0] if link[0] in own else f"{link[1]}/…", text)
