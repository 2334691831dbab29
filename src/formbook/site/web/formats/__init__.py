"""Where the site departs from Django's date formats."""
