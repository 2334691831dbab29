"""Serving the site with waitress."""

from formbook.site.server.running import prepare, run

__all__ = ["prepare", "run"]
