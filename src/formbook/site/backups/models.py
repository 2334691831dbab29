from uuid import uuid4

from django.db import models


class DatabaseIdentity(models.Model):
    """The one row by which a data folder knows its database.

    It belongs to the database and not to the site, so a backup omits it and a restore keeps it.
    """

    uuid = models.UUIDField(default=uuid4)
