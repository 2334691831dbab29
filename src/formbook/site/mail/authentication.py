"""Whether the receiving server found that DMARC passed (RFC 8601). In any doubt, it did not."""

import re
from collections.abc import Sequence
from itertools import takewhile

from formbook.site.mailbox.codes import SenderCheck

Headers = Sequence[tuple[str, str]]

# These two give each check a header of its own, under several names within their domain.
_FASTMAIL, _ICLOUD = "messagingengine.com", "icloud.com"
_RESULTS = "authentication-results"
# RFC 3848: the sender signed in to this server, which then checks nothing and adds no header.
_SUBMITTED = re.compile(r"\bwith (e|utf8)smtps?a\b", re.IGNORECASE)
_TOKEN = re.compile(r'\s+|"(?:[^"\\]|\\.)*"|[;=]|[^\s"();=\\]+', re.DOTALL)
_IN_COMMENT = re.compile(r"\\.|[()]", re.DOTALL)
_LONGEST_HEADER = 10_000


def check_sender(headers: Headers, authserv_id: str, domain: str) -> SenderCheck:
    """Judge a message by its undecoded headers. `domain` is that of its From address."""
    above = list(takewhile(lambda header: header[0] != _RESULTS, headers))
    if len(above) == len(headers) or any(
        name == "received" and _SUBMITTED.search(value) for name, value in above
    ):
        return SenderCheck.NO_HEADER
    own = headers[len(above) :]
    server = _server(own[0][1])
    if not server:
        return SenderCheck.UNNAMED_SERVER if _clauses(own[0][1]) else SenderCheck.NO_VERDICT
    if setting_for(server) != setting_for(authserv_id.lower()):
        return SenderCheck.OTHER_SERVER
    results = [clause for value in _trusted(own, server) for clause in _results(value)]
    return _verdict(results, domain.lower())


def suggested_setting(headers: Headers) -> str:
    """Return the AUTHSERV_ID that would trust a message's topmost header, if one would."""
    return setting_for(next((_server(value) for name, value in headers if name == _RESULTS), ""))


def setting_for(server: str) -> str:
    return next(
        (each for each in (_FASTMAIL, _ICLOUD) if f".{server}".endswith(f".{each}")), server
    )


def _trusted(headers: Headers, server: str) -> list[str]:
    """Return the values that the server itself must have written, from its topmost one down.

    A forger's headers lie beneath the server's, so each rule ends where the server's own do.
    """
    if setting_for(server) == _FASTMAIL:
        # Its headers stand together under one name, and a Received line is below them.
        block = takewhile(lambda each: each[0] == _RESULTS and _server(each[1]) == server, headers)
        return [value for _, value in block]
    if setting_for(server) == _ICLOUD:
        # It writes BIMI, ARC, DMARC, DKIM and SPF in that order, with other headers between.
        block = takewhile(lambda each: each[0] != "received", headers)
        values = [value for name, value in block if name == _RESULTS]
        earlier = (f"bimi.{_ICLOUD}", f"arc.{_ICLOUD}")
        value = next((each for each in values if _server(each) not in earlier), "")
        return [value] if _server(value) == f"dmarc.{_ICLOUD}" else []
    return [headers[0][1]]


def _server(header: str) -> str:
    """Return the header's authserv-id, or "" if it has none or is malformed."""
    words = [word.strip('"') for word in (_clauses(header) or [[]])[0]]
    return words[0] if words and words[1:] in ([], ["1"]) else ""


def _results(header: str) -> list[list[str]]:
    return (_clauses(header) or [])[1:]


def _verdict(results: list[list[str]], domain: str) -> SenderCheck:
    dmarc = [words for words in results if words and words[0].partition("/")[0] == "dmarc"]
    if len(dmarc) != 1:
        return SenderCheck.NO_VERDICT
    words = dmarc[0]
    if len(words) % 3 or set(words[1::3]) != {"="}:
        return SenderCheck.NO_VERDICT
    (method, verdict), *properties = zip(words[::3], words[2::3], strict=True)
    domains = [value.strip('"') for name, value in properties if name == "header.from"]
    passed = method in ("dmarc", "dmarc/1") and verdict == "pass" and domains == [domain]
    return SenderCheck.PASSED if passed and domain else SenderCheck.FAILED


def _clauses(header: str) -> list[list[str]] | None:
    """Return the words between semicolons, without comments. A quoted string is one word."""
    if len(header) > _LONGEST_HEADER:
        return None
    header = header.lower()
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
