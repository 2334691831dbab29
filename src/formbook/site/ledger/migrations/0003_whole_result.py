"""A revision holds a match's score, context and note, why it waits, and any match it repeats."""

from typing import Any

from django.db import migrations, models

# These sentences were stored as a change's reason.
_HOLDS = {
    "visitor": "It was sent without the club's member link.",
    "approval": "At this club an officer approves each report.",
    "old": "It is more than a week old.",
    "first-here": "It is the first match here for a player from another club.",
    "changed-row": "It may be an earlier row of the imported file, changed.",
}


def store_holds_as_codes(apps: Any, editor: Any) -> None:
    revisions = apps.get_model("ledger", "Revision").objects
    firsts = revisions.filter(state="waiting", number=models.F("match"))
    for hold, sentence in _HOLDS.items():
        held = firsts.filter(change__reason=sentence)
        revisions.filter(state="waiting", match__in=held.values("match")).update(hold=hold)
        changes = apps.get_model("ledger", "Change").objects
        changes.filter(pk__in=held.values("change")).update(reason="")
    # An erasure may have blanked the sentence. The result must wait all the same.
    revisions.filter(state="waiting", hold="").update(hold="approval")
    if editor.connection.vendor == "postgresql":
        # A later migration in the same transaction can't alter a table that has checks pending.
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_desk"),
        ("ledger", "0002_desk"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="context",
            field=models.CharField(db_default="", default="", max_length=60),
        ),
        migrations.AddField(
            model_name="revision",
            name="hold",
            field=models.CharField(
                choices=[
                    ("visitor", "It was sent without the club's member link."),
                    ("approval", "At this club an officer approves each report."),
                    ("old", "It is more than a week old."),
                    ("first-here", "It is the first match here for a player from another club."),
                    ("changed-row", "It may be an earlier row of the imported file, changed."),
                    (
                        "other-winner",
                        "Someone else has reported these players with another result.",
                    ),
                ],
                db_default="",
                default="",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="length_assumed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="revision",
            name="note",
            field=models.CharField(db_default="", default="", max_length=200),
        ),
        migrations.AddField(
            model_name="revision",
            name="score",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="revision",
            name="twin",
            field=models.IntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="revision",
            name="action",
            field=models.CharField(
                choices=[
                    ("reported", "Reported"),
                    ("imported", "Imported"),
                    ("undated", "Imported"),
                    ("reimported", "Given more details by an import"),
                    ("approved", "Approved"),
                    ("corrected", "Corrected"),
                    ("voided", "Voided"),
                    ("undone", "Undone"),
                    ("restored", "Restored"),
                    ("disputed", "Disputed"),
                    ("upheld", "Upheld"),
                    ("confirmed", "Confirmed"),
                    ("completed", "Given more details"),
                    ("withdrawn", "First report undone"),
                    ("restated", "Second report taken away"),
                    ("joined", "Joined to another match"),
                    ("separated", "Made a match of its own"),
                    ("moved", "Moved within its day"),
                    ("reassigned", "Given another player"),
                    ("put-back", "Put back"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("twin__isnull", False)), fields=["twin"], name="has_twin"
            ),
        ),
        migrations.RunPython(store_holds_as_codes),
    ]
