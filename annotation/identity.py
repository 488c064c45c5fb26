from collections.abc import Iterable
from hashlib import blake2b

from projects.text import fold


def item_key(fields: Iterable[str]) -> str:
    """32 hex digits that two items share exactly when their fields are the same after folding."""
    # No stored text holds a NUL, so the fields cannot run into each other.
    return blake2b("\0".join(map(fold, fields)).encode(), digest_size=16).hexdigest()
