import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

from projects.text import fold


def bare_id(text: str) -> str:
    """Ids are not folded: `aB` and `Ab`, or `007` and `7`, may well be two."""
    return unicodedata.normalize("NFC", text).strip()


def item_key(fields: Iterable[str]) -> str:
    """32 hex digits that two items share exactly when their fields are the same after folding."""
    # No stored text holds a NUL, so the fields cannot run into each other.
    return blake2b("\0".join(map(fold, fields)).encode(), digest_size=16).hexdigest()
