"""Give each club the games that it has played. The one with most matches is its usual one.

This is apart from the new columns, since PostgreSQL can't alter a table in the transaction that
changed its rows.
"""

from collections import Counter, defaultdict
from typing import Any

from django.db import migrations, models


def work_out_games(apps: Any, schema_editor: Any) -> None:
    revisions = apps.get_model("ledger", "Revision").objects
    later = revisions.filter(match=models.OuterRef("match"), number__gt=models.OuterRef("number"))
    counted = revisions.filter(~models.Exists(later), state="counted")
    matches: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for club, game, count in counted.values_list("club", "game").annotate(count=models.Count("pk")):
        matches[club][game] = count
    for model in ("Opening", "Season"):
        for club, game in apps.get_model("clubs", model).objects.values_list("club", "game"):
            matches[club][game] += 0

    every_game = list(apps.get_model("clubs", "Game").objects.values_list("pk", flat=True))
    for club in apps.get_model("clubs", "Club").objects.all():
        counts = matches[club.pk]
        if games := sorted(counts or every_game):
            club.usual_game_id = max(games, key=counts.__getitem__)
            club.save(update_fields=["usual_game"])
            club.games.set(games)


class Migration(migrations.Migration):
    dependencies = [("clubs", "0005_club_games"), ("ledger", "0002_desk")]

    operations = [migrations.RunPython(work_out_games, migrations.RunPython.noop)]
