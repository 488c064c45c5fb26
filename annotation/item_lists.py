from collections.abc import Sequence

NAMED = 20


def listed(external_ids: Sequence[str]) -> str:
    """Items for the audit log: the first ids, and how many more there are."""
    more = len(external_ids) - NAMED
    return ", ".join(external_ids[:NAMED]) + (f" … (+{more})" if more > 0 else "")
