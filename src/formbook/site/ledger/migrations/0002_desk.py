import django.core.serializers.json
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_desk"),
        ("ledger", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="job",
            field=models.CharField(
                blank=True,
                choices=[
                    ("import", "Import"),
                    ("paste", "Paste"),
                    ("opening", "Opening"),
                    ("void-device", "Void Device"),
                    ("details", "Details"),
                    ("hide", "Hide"),
                    ("show", "Show"),
                    ("merge", "Merge"),
                    ("split", "Split"),
                    ("erase", "Erase"),
                    ("club", "Club"),
                    ("officer", "Officer"),
                    ("system", "System"),
                    ("season", "Season"),
                    ("undo", "Undo"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="other",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="clubs.player",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="clubs.player",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="sender",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="clubs.player",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="undoes",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="undone_by",
                to="ledger.change",
            ),
        ),
        migrations.AddField(
            model_name="counter",
            name="edits",
            field=models.IntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="change",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="clubs.club",
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="action",
            field=models.CharField(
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
                    ("moved", "Moved within its day"),
                    ("reassigned", "Given another player"),
                    ("put-back", "Put back"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("table", models.CharField(max_length=40)),
                ("row", models.IntegerField()),
                (
                    "before",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder, null=True
                    ),
                ),
                (
                    "after",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder, null=True
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="edits",
                        to="ledger.change",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="clubs.player",
                    ),
                ),
            ],
        ),
    ]
