"""formbook site: jobs on a site's data. They need no account, and the site may be running."""

# Each module adds its commands.
from formbook.cli.site import access, backups, importing, mail, publish  # noqa: F401
from formbook.cli.site.app import site

__all__ = ["site"]
