import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0009_ranks_and_look"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "service",
                    models.CharField(
                        choices=[
                            ("discord", "Discord"),
                            ("slack", "Slack"),
                            ("telegram", "Telegram"),
                        ],
                        max_length=10,
                    ),
                ),
                ("secret", models.CharField(max_length=300)),
                ("chat", models.CharField(blank=True, max_length=40)),
                ("connected", models.DateTimeField(default=django.utils.timezone.now)),
                ("gets_results", models.BooleanField(default=True)),
                ("gets_pairings", models.BooleanField(default=True)),
                ("gets_champions", models.BooleanField(default=True)),
                ("gets_recap", models.BooleanField(default=True)),
                (
                    "recap_hour",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (18, "18:00 that day"),
                            (22, "22:00 that day"),
                            (24, "Midnight"),
                            (33, "09:00 the next day"),
                        ],
                        default=33,
                    ),
                ),
                ("even_if_private", models.BooleanField(default=False)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "fault",
                    models.CharField(
                        blank=True,
                        choices=[
                            (
                                "no_answer",
                                "{service} could not be reached. Posts wait, and are tried again.",
                            ),
                            (
                                "down",
                                "{service} is not taking posts just now. They wait, and are tried"
                                " again.",
                            ),
                            (
                                "refused",
                                "{service} refused a post. It is tried a few times, and then left"
                                " out.",
                            ),
                            (
                                "gone",
                                "{service} no longer takes posts at this address. They wait until"
                                " you give a new address, or a test post gets through.",
                            ),
                            (
                                "site_error",
                                "A post could not be written. The site's log has the cause.",
                            ),
                        ],
                        max_length=10,
                    ),
                ),
                ("fault_detail", models.CharField(blank=True, max_length=200)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="clubs.club",
                    ),
                ),
                (
                    "connected_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("matches", models.JSONField(default=list)),
                ("queued", models.DateTimeField(default=django.utils.timezone.now)),
                ("due", models.DateTimeField(db_index=True, null=True)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("sent", models.DateTimeField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("results", "Results"),
                            ("recap", "Recap"),
                            ("pairings", "Pairings"),
                            ("champion", "Champion"),
                            ("test", "Test"),
                        ],
                        max_length=10,
                    ),
                ),
                ("day", models.DateField(null=True)),
                ("refusals", models.PositiveSmallIntegerField(default=0)),
                (
                    "game",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="clubs.game",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="chat.group",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
