from collections.abc import Sequence


def erase_mail(player: int, names: Sequence[str], address: str) -> None:
    """Called under the ledger's lock, before the player's own row is blanked."""
