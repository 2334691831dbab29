"""formbook event: run a cup, a league or a club night from a file."""

# Each module adds its commands.
from formbook.cli.event import changes, showing, starting  # noqa: F401
from formbook.cli.event.app import event

__all__ = ["event"]
