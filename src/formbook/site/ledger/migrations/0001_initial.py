import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Counter",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.IntegerField(default=0)),
                ("ledger", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Visitor"), (1, "Member"), (2, "Officer"), (3, "Admin")]
                    ),
                ),
                ("device", models.CharField(blank=True, max_length=40)),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("request_key", models.CharField(max_length=64, null=True, unique=True)),
                ("request_body", models.CharField(blank=True, max_length=64)),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="clubs.club"
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="clubs.token"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("number", models.IntegerField(primary_key=True, serialize=False)),
                ("match", models.IntegerField(db_index=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("reported", "Reported"),
                            ("imported", "Imported"),
                            ("undated", "Imported"),
                            ("approved", "Approved"),
                            ("corrected", "Corrected"),
                            ("voided", "Voided"),
                            ("undone", "Undone"),
                            ("restored", "Restored"),
                            ("disputed", "Disputed"),
                            ("upheld", "Upheld"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("counted", "Counted"), ("waiting", "Waiting"), ("void", "Void")],
                        max_length=8,
                    ),
                ),
                ("disputed", models.BooleanField(default=False)),
                ("date", models.DateField()),
                ("position", models.IntegerField()),
                ("sides", models.TextField()),
                ("places", models.TextField()),
                ("length", models.PositiveIntegerField()),
                ("rated", models.BooleanField()),
                ("advantage", models.BooleanField()),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="ledger.change"
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="clubs.club"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="clubs.game"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["club", "at"], name="ledger_chan_club_id_1d2af7_idx"),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("state", "waiting"), ("disputed", True), _connector="OR"),
                fields=["club"],
                name="needs_officer",
            ),
        ),
    ]
