"""Whether the receiving server found that DMARC passed (RFC 8601). In any doubt, it did not."""

import re

_TOKEN = re.compile(r'\s+|"(?:[^"\\]|\\.)*"|[;=]|[^\s"();=\\]+', re.DOTALL)
_IN_COMMENT = re.compile(r"\\.|[()]", re.DOTALL)
_LONGEST_HEADER = 10_000


def dmarc_passed(header: str, authserv_id: str, domain: str) -> bool:
    """`header` is the topmost Authentication-Results, with nothing in it decoded."""
    clauses = _clauses(header.lower()) if len(header) <= _LONGEST_HEADER else None
    if not (clauses and authserv_id and domain):
        return False
    server, *results = clauses
    if [word.strip('"') for word in server] not in (
        [authserv_id.lower()],
        [authserv_id.lower(), "1"],
    ):
        return False
    dmarc = [words for words in results if words and words[0].partition("/")[0] == "dmarc"]
    if len(dmarc) != 1:
        return False
    words = dmarc[0]
    if len(words) % 3 or set(words[1::3]) != {"="}:
        return False
    (method, verdict), *properties = zip(words[::3], words[2::3], strict=True)
    domains = [value.strip('"') for name, value in properties if name == "header.from"]
    return method in ("dmarc", "dmarc/1") and verdict == "pass" and domains == [domain.lower()]


def _clauses(header: str) -> list[list[str]] | None:
    """The words between semicolons, without comments. A quoted string is one word."""
    clauses: list[list[str]] = [[]]
    position: int | None = 0
    while position is not None and position < len(header):
        if header[position] == "(":
            position = _end_of_comment(header, position)
        elif token := _TOKEN.match(header, position):
            position = token.end()
            if token[0] == ";":
                clauses.append([])
            elif not token[0].isspace():
                clauses[-1].append(token[0])
        else:
            return None
    return None if position is None else clauses


def _end_of_comment(header: str, start: int) -> int | None:
    depth = 0
    for mark in _IN_COMMENT.finditer(header, start):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if depth == 0:
            # Servers copy the sender's address into comments, and a quoted one can hold a ")".
            return None if header.count('"', start, mark.end()) % 2 else mark.end()
    return None
