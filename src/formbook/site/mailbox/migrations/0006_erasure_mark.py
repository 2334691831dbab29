"""Erased text is marked by a sign, where it had an English word."""

from typing import Any

from django.db import migrations

_FIELDS = ("address", "name", "message_id", "subject", "text", "attachments", "lines")


def _marked(text: str) -> str:
    return text.replace("[erased]", "███")


def replace_the_word(apps: Any, editor: Any) -> None:
    emails = apps.get_model("mailbox", "InboundEmail").objects
    for email in emails.values("pk", "questions", *_FIELDS).iterator():
        after = {field: _marked(email[field]) for field in _FIELDS}
        questions = [[_marked(line), code] for line, code in email["questions"]]
        if email != email | after | {"questions": questions}:
            emails.filter(pk=email["pk"]).update(questions=questions, **after)
    if editor.connection.vendor == "postgresql":
        # A later migration in the same transaction can't alter a table that has checks pending.
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("mailbox", "0005_results_in_the_ledger")]

    operations = [migrations.RunPython(replace_the_word)]
