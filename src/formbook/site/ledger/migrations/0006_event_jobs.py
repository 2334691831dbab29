from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0005_twins_of_waiting_results"),
    ]

    operations = [
        migrations.AlterField(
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
                    ("event", "Event"),
                    ("attendance", "Attendance"),
                    ("draw", "Draw"),
                    ("swap", "Swap"),
                    ("enter", "Enter"),
                    ("withdraw", "Withdraw"),
                    ("reinstate", "Reinstate"),
                    ("walkover", "Walkover"),
                    ("unsettle", "Unsettle"),
                    ("settle", "Settle"),
                    ("end", "End"),
                    ("reopen", "Reopen"),
                    ("cancel", "Cancel"),
                ],
                max_length=16,
            ),
        ),
    ]
