import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0010_season_points"),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("date", models.DateField()),
                ("start_time", models.TimeField(null=True)),
                ("last_day", models.DateField(null=True)),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("knockout", "Knockout"),
                            ("double-knockout", "Double knockout"),
                            ("swiss", "Swiss"),
                            ("round-robin", "Round robin or league"),
                            ("open", "Open play"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="planned",
                        max_length=10,
                    ),
                ),
                ("settings", models.JSONField(default=dict)),
                ("options", models.JSONField(null=True)),
                ("earns_points", models.BooleanField(default=True)),
                ("since", models.IntegerField(default=0)),
                ("version", models.IntegerField(default=0)),
                (
                    "club",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="clubs.club"),
                ),
                (
                    "follows",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="events.event",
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
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.IntegerField(null=True)),
                ("rating", models.FloatField(null=True)),
                ("box", models.IntegerField(default=1)),
                ("turn", models.IntegerField(default=0)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="clubs.player",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="events.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("event", "player"), name="entered_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("section", models.CharField(blank=True, max_length=12)),
                ("box", models.IntegerField(default=1)),
                ("round", models.IntegerField()),
                ("a", models.JSONField()),
                ("b", models.JSONField(null=True)),
                ("length", models.IntegerField(null=True)),
                ("board", models.IntegerField(null=True)),
                ("kind", models.CharField(max_length=10)),
                ("awarded", models.FloatField(null=True)),
                ("match", models.IntegerField(db_index=True, null=True)),
                ("former", models.IntegerField(db_index=True, null=True)),
                ("since", models.IntegerField(default=0)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairings",
                        to="events.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("event", "number"), name="numbered_once")
                ],
            },
        ),
    ]
