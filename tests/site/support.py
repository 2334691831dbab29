"""What people and programs do at the site, and what they then see."""

from contextlib import contextmanager
from functools import cache
from html.parser import HTMLParser
from uuid import uuid4

from django.apps import apps
from django.db import connection, transaction

from formbook.site.clubs.models import Game, Player
from formbook.site.ledger.models import Counter, Revision

JSON = "application/json"


def get(client, path, **query):
    reply = client.get(f"/api/v1/{path}", query)
    assert reply.status_code == 200, reply.content
    return reply.json()


def post(api, headers=None, **body):
    return api.post("/api/v1/matches", {"club": "north", **body}, JSON, headers=headers)


def patch(api, match, **body):
    return api.patch(f"/api/v1/matches/{match}", body, JSON)


def named(name):
    """A player as the API takes one, who is added if need be."""
    return name if Player.objects.filter(name=name).exists() else {"new": name}


def play(api, winner, loser, **facts):
    """Records a match through the API, and returns its id."""
    reply = post(api, winner=named(winner), loser=named(loser), **facts)
    assert reply.status_code == 201, reply.content
    return reply.json()["id"]


def filled_in(winner, loser, **fields):
    """A fresh report form. A name is typed, and an id is tapped."""
    form = {"key": uuid4().hex, "length": 5}
    for side, who in enumerate((winner, loser)):
        form[f"name{side}-0" if isinstance(who, str) else f"side{side}"] = who
    return form | fields


def send(client, form, club="north"):
    return client.post(f"/clubs/{club}/report", form)


def match_of(reply):
    assert reply.status_code == 302, " ".join(Page(reply).text.split())
    return int(reply.url.rpartition("/")[2])


def report(client, winner, loser, club="north", **fields):
    """Records a match through the form, and returns its id."""
    return match_of(send(client, filled_in(winner, loser, **fields), club))


def id_of(name):
    return Player.objects.get(name=name).pk


def table(client, **query):
    return get(client, "ratings", **query)["players"]


def ratings(client, **query):
    return {row["player"]: row["rating"] for row in table(client, **query)}


def results(client, **query):
    """The matches that count, oldest first, as the names on each side."""
    return [
        tuple("+".join(player["name"] for player in side["players"]) for side in match["sides"])
        for match in reversed(get(client, "matches", **query)["matches"])
    ]


def state_of(api, match):
    return get(api, f"matches/{match}")["state"]


def allow_every_shape():
    Game.objects.update(has_draws=True, has_teams=True, has_fields=True)


def database():
    """Every row of every table, but for the counter's, which `forget_standings` changes."""
    tables = {}
    with connection.cursor() as cursor:
        for label, query in _table_queries().items():
            cursor.execute(query)
            columns = [column[0] for column in cursor.description]
            tables[label] = [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]
    return tables


@cache
def _table_queries():
    """Writing the SQL costs more than running it."""
    return {
        model._meta.label: str(model._base_manager.order_by("pk").query)
        for model in apps.get_models(include_auto_created=True)
        if model is not Counter
    }


@contextmanager
def rolled_back():
    revisions = Revision.objects.count()
    with transaction.atomic():
        yield
        wrote = Revision.objects.count() > revisions
        transaction.set_rollback(True)
    if wrote:
        forget_standings()


def forget_standings():
    """Standings that were kept for another ledger are worked out again from nothing."""
    Counter.objects.update(ledger=uuid4())


class Page(HTMLParser):
    """A page as a browser parses it."""

    def __init__(self, reply):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(reply.text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def inputs(self, name):
        return [each for tag, each in self.elements if tag == "input" and each.get("name") == name]

    def value(self, name):
        """What the form would send for a field."""
        return next(
            (
                each.get("value", "on")
                for each in self.inputs(name)
                if "checked" in each or each.get("type") not in ("radio", "checkbox")
            ),
            None,
        )
