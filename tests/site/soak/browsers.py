"""Phones and officers' laptops, which send a request again until a server answers it."""

import json
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from random import choice
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser

_PATIENCE = 300
_CSRF = "x" * 32


class Browser:
    """`servers` may be emptied and refilled."""

    def __init__(self, servers, **cookies):
        self._servers, self._cookies = servers, cookies | {"csrftoken": _CSRF}
        # Forms that a server took and never answered.
        self.cut_off = 0

    def get(self, path):
        reply, text = self._send("GET", path)
        assert reply.status < 400, (path, reply.status, text)
        return json.loads(text) if path.startswith("/api/") else text

    def fields(self, path, selector):
        """The hidden fields of a form."""
        found = LexborHTMLParser(self.get(path)).css(f"{selector} [type=hidden]")
        return {each.attrs["name"]: each.attrs["value"] for each in found}

    def post(self, path, **form):
        """It says where the form leads."""
        reply, text = self._send("POST", path, urlencode(form, doseq=True))
        assert reply.status == 302, (path, form, reply.status, text)
        return reply.headers["Location"]

    def _send(self, method, path, body=None):
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                return self._try(method, path, body)
            except (IndexError, OSError, HTTPException) as error:
                if time.monotonic() > deadline:
                    raise
                was_taken = not isinstance(error, (IndexError, ConnectionRefusedError))
                self.cut_off += was_taken and method != "GET"
                time.sleep(0.05)

    def _try(self, method, path, body):
        headers = {
            "Cookie": "; ".join(map("=".join, self._cookies.items())),
            "X-CSRFToken": _CSRF,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        port = choice(self._servers).port
        with closing(HTTPConnection("127.0.0.1", port, timeout=_PATIENCE)) as link:
            link.request(method, path, body, headers)
            reply = link.getresponse()
            text = reply.read().decode()
        cookies = SimpleCookie("; ".join(reply.headers.get_all("Set-Cookie", [])))
        # Messages would pile up, since no redirect is followed.
        self._cookies = self._cookies | {
            name: each.value for name, each in cookies.items() if name != "messages"
        }
        return reply, text
