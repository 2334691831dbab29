import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mailbox", "0003_codes")]

    operations = [
        # PostgreSQL can't alter a table in the transaction that has updated its rows.
        migrations.RemoveField("InboundEmail", "reason"),
        migrations.AlterField(
            "InboundEmail", "club_source", models.CharField(blank=True, max_length=20)
        ),
        migrations.AlterField(
            "OutboundEmail",
            "kind",
            models.CharField(
                choices=[
                    ("receipt", "Receipt"),
                    ("confirm", "Confirm"),
                    ("unrecorded", "Unrecorded"),
                    ("news", "News"),
                    ("reminder", "Reminder"),
                    ("proof", "Proof"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddField("ImapCursor", "first_new_uid", models.BigIntegerField(default=0)),
        migrations.CreateModel(
            "UnfetchedEmail",
            [
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.BigIntegerField()),
                ("first_tried", models.DateTimeField(default=django.utils.timezone.now)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("due", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "cursor",
                    models.ForeignKey(
                        "mailbox.ImapCursor", models.CASCADE, related_name="unfetched"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("cursor", "uid"), name="one_row_for_a_uid")
                ]
            },
        ),
    ]
