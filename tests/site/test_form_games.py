"""A game that is rated by Form."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

import formbook as fb
from formbook.site.clubs.models import Game
from formbook.site.ledger.models import Edit
from tests.site.officers.steps import confirm, preview, undo

NEW_SINCE_0_1 = ("spread_doubt", "pace_doubt", "numbers", "protect_winners")


def use_form(admin, **changed):
    form = {name: each.default for name, each in fb.Form.parameters().items()} | changed
    return confirm(admin, preview(admin, "/desk/site/games/backgammon/system?system=form", **form))


def test_winners_are_protected_whatever_is_asked(north, admin):
    use_form(admin, protect_winners=False)
    assert Game.objects.get().system == fb.Form(protect_winners=True)
    assert "protect_winners" not in admin.get("/desk/site/games/backgammon/system").text


def test_parameters_stored_by_0_1_are_migrated_and_their_change_can_still_be_undone(north, admin):
    def as_in_0_1(parameters):
        return {name: value for name, value in parameters.items() if name not in NEW_SINCE_0_1}

    use_form(admin)
    change = use_form(admin, rust=5)
    Game.objects.update(parameters=as_in_0_1(Game.objects.get().parameters))
    for edit in Edit.objects.filter(table="clubs.game"):
        for values in (edit.before, edit.after):
            values["parameters"] = as_in_0_1(values["parameters"])
        edit.save()

    migration = import_module("formbook.site.clubs.migrations.0004_form_parameters")
    migration.add_parameters(apps, SimpleNamespace(connection=connection))
    assert Game.objects.get().parameters.keys() == fb.Form.parameters().keys()
    assert Game.objects.get().system == fb.Form(rust=5, protect_winners=True)
    undo(admin, change)
    assert Game.objects.get().system == fb.Form(protect_winners=True)
