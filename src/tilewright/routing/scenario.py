"""A query with a known answer."""

from typing import NamedTuple

from tilewright.grid import Cell

# Published lengths are rounded, some of them to two decimals.
PUBLISHED_TOLERANCE = 0.006


class Scenario(NamedTuple):
    """A trip across a named map, and the published cost of its best route under `standard`."""

    start: Cell
    goal: Cell
    length: float
    map_name: str
    bucket: int
