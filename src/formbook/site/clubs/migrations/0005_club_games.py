from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("clubs", "0004_form_parameters")]

    operations = [
        migrations.AddField(
            model_name="club",
            name="games",
            field=models.ManyToManyField(related_name="clubs", to="clubs.game"),
        ),
        migrations.AddField(
            model_name="club",
            name="usual_game",
            field=models.ForeignKey(
                null=True, on_delete=models.PROTECT, related_name="+", to="clubs.game"
            ),
        ),
    ]
