"""The ledger now keeps each emailed result's own version, that of a second report included."""

from django.db import migrations

_FIELDS = ("is_duplicate", "date", "length", "rated", "date_given", "length_given")


class Migration(migrations.Migration):
    dependencies = [("mailbox", "0004_unfetched_emails")]

    operations = [migrations.RemoveField("EmailedResult", name) for name in _FIELDS]
