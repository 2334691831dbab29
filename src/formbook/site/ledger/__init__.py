"""Matches, as revisions that are only ever added. No other package writes them."""
