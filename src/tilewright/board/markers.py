"""Marker names that mean something to Tilewright."""

from collections.abc import Container, Iterable

# In order of preference, when a command is not told where to go.
START_MARKERS = ("start", "U", "S", "@")
GOAL_MARKERS = ("goal", "Res", "G", "F", "E")
BASE_MARKER = "B"
# Text and CSV files carry a route as this marker.
ROUTE_MARKER = "route"
KEY_PREFIX = "key:"
LOCK_PREFIX = "lock:"


def first_of(names: Iterable[str], markers: Container[str]) -> str | None:
    """The first of `names` that is among `markers`."""
    return next((name for name in names if name in markers), None)
