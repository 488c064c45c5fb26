import unicodedata


def fold(text: str) -> str:
    """The form in which text is compared. It defines when two concepts, triples or names are the same."""
    return unicodedata.normalize("NFKC", text).strip().casefold()
