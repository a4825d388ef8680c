"""Sides of cells by name, as in "above B2": to ask about those in doubt, and to correct any."""

import re
from collections.abc import Mapping

import numpy as np

from tilewright.errors import InputError, Option, listing, quote
from tilewright.grid import a1_name
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.sheet import THICK, Borders

DIRECTIONS = {"above": "N", "left of": "W", "below": "S", "right of": "E"}
SIDE_NAME = re.compile(rf"({'|'.join(DIRECTIONS)}) (\S+)", re.IGNORECASE)
WEIGHTS = {"floor": 0, "wall": THICK}


def with_named_sides(walls: Borders, doubtful: Borders, legend: Mapping[str, str]) -> Borders:
    """The walls, with the sides that the legend names. It must name all that are doubtful."""
    walls, doubtful = (Borders(*map(np.copy, each)) for each in (walls, doubtful))
    rows, cols = walls.sides["N"].shape
    for name, meaning in legend.items():
        if not (found := SIDE_NAME.fullmatch(name)):
            continue
        direction, cell = DIRECTIONS[found[1].lower()], parse_a1(found[2])
        if cell is None or not (0 <= cell.row < rows and cell.col < cols) or meaning not in WEIGHTS:
            raise InputError(
                f"Cannot read {quote(f'{name}={meaning}')} in the legend. Name a cell from A1 to "
                f"{a1_name(rows - 1, cols - 1)}, and make its side wall or floor."
            )
        walls.sides[direction][cell], doubtful.sides[direction][cell] = WEIGHTS[meaning], 0
    likeliest = {}
    for word, direction in DIRECTIONS.items():
        for row, col in np.argwhere(doubtful.sides[direction]).tolist():
            is_wall = walls.sides[direction][row, col]
            likeliest[f"{word} {a1_name(row, col)}"] = "wall" if is_wall else "floor"
            doubtful.sides[direction][row, col] = 0  # so that its other cell does not name it too
    if likeliest:
        raise InputError(
            f"Cannot tell whether a wall runs {listing(likeliest)}. Add ",
            Option("legend", ",".join(map("=".join, likeliest.items()))),
            ", swapping wall and floor where the picture shows otherwise.",
        )
    return walls
