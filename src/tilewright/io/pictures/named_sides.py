"""Sides of cells by name, as in "above B2": to ask about those in doubt, and to correct any."""

import re
from collections.abc import Mapping

import numpy as np

from tilewright.errors import InputError, listing, quote
from tilewright.grid import Window, a1_name
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.sheet import THICK, Borders
from tilewright.io.drawn.symbols import FLOOR, WALL
from tilewright.io.pictures.thin_walls import ThinWalls
from tilewright.io.questions import legend_option

DIRECTIONS = {"above": "N", "left of": "W", "below": "S", "right of": "E"}
SIDE_NAME = re.compile(rf"({'|'.join(DIRECTIONS)}) (\S+)")


def with_named_sides(
    lines: ThinWalls, legend: Mapping[str, str], window: Window
) -> tuple[Borders | None, dict[str, str]]:
    """The walls as the legend corrects them, and the rest of that legend.

    It must name every side that is in doubt within the `window`.
    """
    named = {name: found for name in legend if (found := SIDE_NAME.fullmatch(_plain(name)))}
    rest = {name: meaning for name, meaning in legend.items() if name not in named}
    if lines.walls is None or lines.to_ask is None:
        if named:
            raise InputError(
                f"The legend names the side {quote(next(iter(named)))}, but this picture has no "
                "lines between its cells. Leave that entry out."
            )
        return None, rest
    walls, to_ask = (Borders(*map(np.copy, each)) for each in (lines.walls, lines.to_ask))
    rows, cols = walls.sides["N"].shape
    is_named, meanings = Borders.none(rows, cols), Legend(legend, "square")
    for name, found in named.items():
        direction, cell, meaning = DIRECTIONS[found[1]], parse_a1(found[2]), meanings.get(name)
        entry = quote(f"{name}={legend[name]}")
        if not (cell and 0 <= cell.row < rows and cell.col < cols and meaning in (WALL, FLOOR)):
            raise InputError(
                f"Cannot read {entry} in the legend. Name a cell from A1 to "
                f"{a1_name(rows - 1, cols - 1)}, and make its side wall or floor."
            )
        weight = THICK if meaning == WALL else 0
        if is_named.sides[direction][cell] and walls.sides[direction][cell] != weight:
            raise InputError(f"{entry} contradicts another entry for that side. Leave one out.")
        walls.sides[direction][cell], to_ask.sides[direction][cell] = weight, 0
        is_named.sides[direction][cell] = 1
    if meanings.of_border(THICK) != FLOOR:
        _ask_about(to_ask, walls, window)
    return walls, rest


def _plain(name: str) -> str:
    return " ".join(name.lower().split())


def _ask_about(sides: Borders, walls: Borders, window: Window) -> None:
    likeliest = {}
    for word, direction in DIRECTIONS.items():
        for row, col in (np.argwhere(sides.sides[direction][window.slices]) + window[:2]).tolist():
            is_wall = walls.sides[direction][row, col]
            likeliest[f"{word} {a1_name(row, col)}"] = "wall" if is_wall else "floor"
            sides.sides[direction][row, col] = 0  # so that its other cell does not name it too
    if likeliest:
        raise InputError(
            f"Cannot tell whether a wall runs {listing(likeliest)}. Add ",
            legend_option(likeliest),
            ", swapping wall and floor where the picture shows otherwise.",
        )
