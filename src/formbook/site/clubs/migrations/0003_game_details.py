from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_desk"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="has_scores",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="game",
            name="home_side",
            field=models.CharField(
                blank=True,
                choices=[
                    ("home", "One side is at home"),
                    ("white", "One side has White"),
                    ("first", "One side moves first"),
                ],
                max_length=5,
            ),
        ),
    ]
