"""Sides of cells that a picture shows neither open nor walled. They are asked about by name."""

from collections.abc import Iterator, Mapping

import numpy as np

from tilewright.errors import InputError, Option, listing
from tilewright.grid import a1_name
from tilewright.io.drawn.sheet import THICK, Borders

ANSWERS = {"floor": 0, "wall": THICK}


def with_answers(
    walls: Borders, doubtful: Borders, legend: Mapping[str, str]
) -> tuple[Borders, list[str]]:
    """The walls as the legend has these sides, and the names of its entries that say so."""
    given = {name.lower(): name for name in legend}
    walls, answered, likeliest = Borders(*map(np.copy, walls)), [], {}
    for plane, place, name in _named_sides(doubtful):
        key = given.get(name.lower(), "")
        if legend.get(key) in ANSWERS:
            walls[plane][place] = ANSWERS[legend[key]]
            answered.append(key)
        else:
            likeliest[name] = "wall" if walls[plane][place] else "floor"
    if likeliest:
        raise InputError(
            f"The picture is too blurred to tell whether a wall runs {listing(likeliest)}. Add ",
            Option("legend", ",".join(map("=".join, likeliest.items()))),
            ", swapping wall and floor where you see otherwise. Or use a sharper picture.",
        )
    return walls, answered


def _named_sides(sides: Borders) -> Iterator[tuple[int, tuple[int, int], str]]:
    rows, cols = len(sides.down), sides.across.shape[1]
    for row, col in np.argwhere(sides.across).tolist():
        word = "above" if row < rows else "below"
        yield 0, (row, col), f"{word} {a1_name(min(row, rows - 1), col)}"
    for row, col in np.argwhere(sides.down).tolist():
        word = "left of" if col < cols else "right of"
        yield 1, (row, col), f"{word} {a1_name(row, min(col, cols - 1))}"
