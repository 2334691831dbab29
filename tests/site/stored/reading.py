"""All that a stored site shows, in a form that can be kept beside it."""

PASSWORD = "the stored site's password"
_NOT_KEPT = ("sessions", "axes", "contenttypes")


def what_is_there(token):
    from django.apps import apps
    from django.contrib.auth.models import User
    from django.test import Client

    from formbook.site.clubs.models import Season
    from formbook.site.ledger.models import Change

    assert User.objects.get().check_password(PASSWORD)
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    # The token must still be known: a void match is voided again, which changes nothing.
    assert client.delete("/api/v1/matches/1").status_code == 200

    def listed(path, name, *figures):
        rows = client.get(f"/api/v1/{path}").json()[name]
        return [[_rounded(row[figure]) for figure in figures] for row in rows]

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
        "season": [[row["id"], _rounded(row["change"])] for row in Season.objects.get().final],
    }


def _rounded(value):
    return round(value, 4) if isinstance(value, float) else value
