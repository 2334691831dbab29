"""Hints to the processor. They do nothing in plain Python; the compiler gives them their effect."""

from collections.abc import Sequence


def fetch_early(cells: Sequence[object], index: int) -> None:
    """Start bringing a cell into the cache, because it will soon be wanted."""
