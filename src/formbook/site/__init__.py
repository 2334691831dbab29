"""The club site, in Django. Nothing outside this package imports Django."""
