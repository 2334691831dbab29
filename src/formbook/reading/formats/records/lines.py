"""The lines of a file whose meaning lies in its columns."""

import re

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def lines_of(data: bytes) -> list[str]:
    """Without what copying from a web page or a terminal adds."""
    text = _COLOUR_CODE.sub("", data.decode(errors="replace")).replace("\u00a0", " ")
    return text.expandtabs().split("\n")
