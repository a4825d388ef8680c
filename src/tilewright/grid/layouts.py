"""The five layouts: which cells touch, and what their directions are called."""

from typing import NamedTuple

Step = tuple[int, int]

# The eight surrounding array positions, as (row, col) steps. The kernels number them this way.
COMPASS: dict[str, Step] = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}
COMPASS_STEPS = tuple(COMPASS.values())

FLAT_DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
POINTY_DIRECTIONS = ("NE", "E", "SE", "SW", "W", "NW")


def _steps(compass_points: str) -> tuple[Step, ...]:
    return tuple(COMPASS[point] for point in compass_points.split())


# Where each hex direction leads in the array: from a plain row or column, then a shifted one.
FLAT_STEPS = (_steps("N NE E S W NW"), _steps("N E SE S SW W"))
POINTY_STEPS = (_steps("N E S SW W NW"), _steps("NE E SE S W N"))


class Layout(NamedTuple):
    """How cells are laid out. A hex layout shifts every other row or column by half a cell."""

    directions: tuple[str, ...]
    steps_by_shift: tuple[tuple[Step, ...], tuple[Step, ...]]
    staggers_rows: bool = False
    staggers_cols: bool = False
    shifted_parity: int = 0

    def headings(self, shift: int) -> list[int]:
        """The kernels' number for each direction, from a plain or a shifted cell."""
        return [COMPASS_STEPS.index(step) for step in self.steps_by_shift[shift]]


LAYOUTS = {
    "square": Layout(tuple(COMPASS), (COMPASS_STEPS, COMPASS_STEPS)),
    "even-q": Layout(FLAT_DIRECTIONS, FLAT_STEPS, staggers_cols=True, shifted_parity=0),
    "odd-q": Layout(FLAT_DIRECTIONS, FLAT_STEPS, staggers_cols=True, shifted_parity=1),
    "even-r": Layout(POINTY_DIRECTIONS, POINTY_STEPS, staggers_rows=True, shifted_parity=0),
    "odd-r": Layout(POINTY_DIRECTIONS, POINTY_STEPS, staggers_rows=True, shifted_parity=1),
}
