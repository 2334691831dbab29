"""A request to a route, and the roles that may make it."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site.support import JSON

# Who may make a request. The match in a path is North's, and `member` reported it.
TOKEN = frozenset({"api"})
REPORTER = frozenset({"member"})
ADMIN = frozenset({"admin"})
OFFICER = ADMIN | {"officer"}
ACCOUNT = OFFICER | {"outsider"}
MEMBER = OFFICER | {"member"}
ANYONE = ACCOUNT | MEMBER | TOKEN | {"visitor"}


@dataclass(frozen=True, repr=False)
class Call:
    method: str
    # As urls.py spells it.
    route: str
    allowed: frozenset = ANYONE
    data: dict = field(default_factory=dict)
    # Which of the site's things stands in the path, where that is not the parameter's own name.
    thing: str = ""
    file: bytes = b""

    def __repr__(self):
        return f"{self.method} /{self.route}"

    @property
    def is_api(self):
        return self.route.startswith("api/")

    def path(self, things):
        return "/" + re.sub(
            r"<(?:\w+:)?(\w+)>", lambda part: str(things[self.thing or part[1]]), self.route
        )

    def values(self, things):
        return {
            name: value.format_map(things) if isinstance(value, str) else value
            for name, value in self.data.items()
        }

    def make(self, client, things, **changes):
        path, data = self.path(things), self.values(things) | changes
        if self.method in ("GET", "DELETE"):
            return client.generic(self.method, f"{path}?{urlencode(data, errors='surrogatepass')}")
        if self.is_api:
            return getattr(client, self.method.lower())(path, data, JSON)
        if self.file:
            fields = {
                name: str(text).encode(errors="replace").decode() for name, text in data.items()
            }
            return client.post(path, fields | {"file": SimpleUploadedFile("log.csv", self.file)})
        form = urlencode(data, errors="surrogatepass")
        return client.post(path, form, "application/x-www-form-urlencoded")


def form_calls(route, allowed, data, thing=""):
    return Call("GET", route, allowed, thing=thing), Call("POST", route, allowed, data, thing)
