from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0009_ranks_and_look"),
    ]

    operations = [
        migrations.AddField(
            model_name="season",
            name="event_points",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="season",
            name="final_points",
            field=models.JSONField(null=True),
        ),
    ]
