"""All that a stored site shows, in a form that can be kept beside it."""

from hashlib import sha256

PASSWORD = "the stored site's password"
_NOT_KEPT = ("sessions", "axes", "contenttypes")


def what_is_there(token):
    from django.apps import apps
    from django.contrib.auth.models import User
    from django.test import Client

    from formbook.site.chat.models import Group, Post
    from formbook.site.clubs.models import Club, Crest, Season
    from formbook.site.ledger.models import Change

    assert User.objects.get().check_password(PASSWORD)
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    # The token must still be known: a void match is voided again, which changes nothing.
    assert client.delete("/api/v1/matches/1").status_code == 200

    def listed(path, name, *figures):
        rows = client.get(f"/api/v1/{path}").json()[name]
        return [[_rounded(row[figure]) for figure in figures] for row in rows]

    def stored(model, fields):
        return [list(row) for row in model.objects.order_by("pk").values_list(*fields.split())]

    def event(id):
        found = client.get(f"/api/v1/events/{id}").json()
        return [
            found["name"],
            found["state"],
            [[each["number"], each["match"], each["score"]] for each in found["pairings"]],
            [[row["name"], row["won"]] for row in found["standings"]],
        ]

    frozen = Season.objects.get(final__isnull=False)
    tables = ("game=backgammon", "game=darts", "club=harbour")
    return {
        "rows": {
            model._meta.label: model._base_manager.count()
            for model in apps.get_models(include_auto_created=True)
            if model._meta.app_label not in _NOT_KEPT and "permission" not in model._meta.db_table
        },
        "tables": [
            listed(
                f"ratings?{table}&as_of=2026-01-01",
                "players",
                "id",
                "player",
                "rating",
                "deviation",
                "experience",
            )
            for table in tables
        ],
        "matches": listed("matches?limit=20", "matches", "id", "date", "length", "rated"),
        "log": [
            [each.job, each.author, each.explanation] for each in Change.objects.order_by("pk")
        ],
        "season": [[row["id"], _rounded(row["change"])] for row in frozen.final],
        "details": listed("matches?game=darts", "matches", "score", "home", "context", "note"),
        "events": [event(id) for (id,) in listed("events", "events", "id")],
        "points": stored(Season, "name event_points"),
        "clubs": stored(Club, "slug language accent about crest usual_game"),
        "crests": [sha256(crest.png).hexdigest() for crest in Crest.objects.all()],
        "groups": stored(Group, "club service secret chat gets_results gets_recap recap_hour"),
        "posts": stored(Post, "group kind event matches"),
    }


def _rounded(value):
    return round(value, 4) if isinstance(value, float) else value


def undo_every_job():
    """Latest first, as an officer must. No match counts afterwards."""
    from formbook.site.actions import undoing
    from formbook.site.clubs.roles import Actor
    from formbook.site.ledger.models import Change, Revision

    for id in Change.objects.order_by("-pk").values_list("pk", flat=True):
        if not undoing.reason_not_undoable(Change.objects.get(pk=id)):
            undoing.undo(Actor(is_admin=True), id)
    assert not Revision.objects.current().filter(state="counted").exists()
