"""Games rated by Form gain its new parameters. So does the record from which a change is undone."""

from typing import Any

from django.db import migrations

_NEW = {"spread_doubt": 1.2, "pace_doubt": 1.2, "numbers": 120.0, "protect_winners": True}


def _is_of_form(parameters: dict[str, Any]) -> bool:
    # An edit names the system only if that changed too.
    return "form_days" in parameters


def add_parameters(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for game in apps.get_model("clubs", "Game").objects.using(database).filter(system_name="form"):
        game.parameters = _NEW | game.parameters
        game.save(update_fields=["parameters"])
    for edit in apps.get_model("ledger", "Edit").objects.using(database).filter(table="clubs.game"):
        for values in (edit.before, edit.after):
            if values and _is_of_form(values.get("parameters", {})):
                values["parameters"] = _NEW | values["parameters"]
        edit.save(update_fields=["before", "after"])


class Migration(migrations.Migration):
    dependencies = [("clubs", "0003_game_details"), ("ledger", "0002_desk")]

    operations = [migrations.RunPython(add_parameters)]
