"""What the page is told of the board, and of one cell."""

import math
import re
from itertools import islice

from tilewright.board import Board
from tilewright.board.markers import NAME
from tilewright.drawing import styles_for
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell
from tilewright.routing import Router
from tilewright.scene import captions
from tilewright.studio.messages import Json
from tilewright.studio.tools import corner_point

MOST_SHOWN = 2000


def board_facts(board: Board, plan: CellShape) -> Json:
    grid, recipe = board.grid, board.recipe
    return {
        "type": "board",
        "rows": grid.rows,
        "cols": grid.cols,
        "words": captions.grid_in_words(grid),
        "directions": grid.directions,
        "size": plan.geometry.size,
        "cellSize": plan.size,
        "centers": plan.first_centers(),
        "outline": plan.outline,
        "styles": styles_for(board),
        "terrains": [
            {"name": name, "kind": terrain.kind} for name, terrain in board.terrains.items()
        ],
        "recipe": recipe and recipe._asdict(),
    }


def room_facts(board: Board, plan: CellShape) -> Json:
    """With the markers, which the page draws itself over a Tiled map's own art."""
    outlines = (room.outline for room in board.rooms[:MOST_SHOWN])
    marked = ((name, cell) for name, cells in board.markers.items() for cell in cells)
    return {
        "type": "rooms",
        "outlines": [[corner_point(corner, plan) for corner in item.corners] for item in outlines],
        "markers": [
            {"name": name, "center": plan.geometry.center(cell)}
            for name, cell in islice(marked, MOST_SHOWN)
        ],
    }


def cell_facts(board: Board, cell: Cell | None, router: Router, plan: CellShape) -> Json | None:
    if cell is None:
        return None
    tile, grid = board.tile(cell), board.grid
    return {
        "cell": cell,
        "address": board.addresses.short_name(cell),
        "center": plan.geometry.center(cell),
        "terrains": [
            {"name": name, "mask": mask, "sides": grid.mask_name(mask)}
            for name, mask in tile.terrain.items()
        ],
        # As text, since JSON has neither NaN nor every whole number.
        "attributes": {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in tile.attributes.items()
        },
        "markers": tile.markers,
        "cost": _cost_in_words(cell, router),
    }


def _cost_in_words(cell: Cell, router: Router) -> str:
    """What a straight step into it costs. Roads and escarpments make that depend on the side."""
    grid = router.grid
    around = (grid.neighbor(cell, grid.directions[side]) for side in grid.straight_sides)
    costs = {router.step_cost(other, cell) for other in around if other is not None} - {math.inf}
    if not costs:
        return "no way in" if router.is_free(cell) else "impassable"
    return "cost " + " to ".join(map(captions.cost_in_words, sorted({min(costs), max(costs)})))


def typed_value(board: Board, name: str, text: str) -> bool | int | float | str:
    """A typed value is a flag or a number if it looks like one, unless the attribute holds text."""
    if name == NAME or (name in board.attribute_names and board.attribute(name).dtype == object):
        return text
    if name not in board.attribute_names and re.match(r"0\d", text):  # a code such as 007
        return text
    if text.strip().lower() in ("true", "false"):
        return text.strip().lower() == "true"
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
