"""Lists of names in messages."""

from collections.abc import Iterable

NAMES_LISTED = 6


def listing(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:NAMES_LISTED]) + ", ..." * (len(distinct) > NAMES_LISTED)
