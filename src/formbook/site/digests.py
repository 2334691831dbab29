"""One hash for secrets, cache keys and telling whether two things are the same."""

import hashlib


def digest(*parts: object) -> str:
    """Hash plain values. Tokens and mail are stored under the result, so it must never change."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
