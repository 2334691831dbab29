"""The log stops storing words that nobody typed. Its edits say which season or officer it was."""

from typing import Any

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace


def drop_the_words(apps: Any, editor: Any) -> None:
    changes = apps.get_model("ledger", "Change").objects
    changes.filter(job="season", reason__startswith="The season is ").update(reason="")
    changes.filter(job="officer").update(reason="")
    defaults = ("Corrected through the API", "Voided through the API")
    changes.filter(token__isnull=False, reason__in=defaults).update(reason="")
    marked = Replace("reason", Value("[erased]"), Value("███"))
    changes.filter(reason__contains="[erased]").update(reason=marked)
    if editor.connection.vendor == "postgresql":
        # A later migration in the same transaction can't alter a table that has checks pending.
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("ledger", "0003_whole_result")]

    operations = [migrations.RunPython(drop_the_words)]
