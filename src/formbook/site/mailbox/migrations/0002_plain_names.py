from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mailbox", "0001_initial")]

    operations = [
        migrations.RenameModel("Letter", "InboundEmail"),
        migrations.RenameModel("Notice", "OutboundEmail"),
        migrations.RenameModel("Entry", "EmailedResult"),
        migrations.RenameModel("Chore", "PeriodicTask"),
        migrations.RenameModel("Bookmark", "ImapCursor"),
        migrations.RenameField("EmailedResult", "letter", "email"),
        migrations.RenameField("EmailedResult", "is_echo", "is_duplicate"),
        migrations.RenameField("OutboundEmail", "letter", "in_reply_to"),
        migrations.RenameField("PeriodicTask", "trouble", "error_text"),
        migrations.AlterField(
            "EmailedResult",
            "email",
            models.ForeignKey("mailbox.InboundEmail", models.CASCADE, related_name="results"),
        ),
        migrations.AlterField(
            "OutboundEmail",
            "recipient",
            models.ForeignKey("mailbox.Recipient", models.CASCADE, related_name="outbound_emails"),
        ),
    ]
