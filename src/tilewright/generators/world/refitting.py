"""Copies a hand-painted board onto a world's grid, which may be larger or of another layout."""

from dataclasses import replace

import numpy as np

from tilewright.board import Board, Edit, markers
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.queries import cells_where, has_terrain
from tilewright.errors import InputError
from tilewright.generators.flat_grid import ONE, STEP, FlatGrid, Numbers, first_of_each
from tilewright.grid import Cell, Grid
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE, opposite
from tilewright.rng import Rng

WAVER = 3  # its wavelength, in the old cells
# These describe the ground, and so spread over a larger grid. Others stay on one hex each.
SPREADING_ATTRIBUTES = (
    *(markers.HEIGHT, markers.MOISTURE, markers.TEMPERATURE, markers.PAVED, ENTRY_COST),
    markers.SECRET,
    *(markers.COUNTRY, *markers.FEATURE_NAMES),
)


def refit(drawn: Board, flat: FlatGrid, rng: Rng) -> Board:
    """Its areas go on beyond the edge as a world's do, and its lines link both ways."""
    grid = flat.grid
    is_same = (drawn.shape, drawn.grid.layout) == (grid.shape, grid.layout)
    if not is_same:
        _check_nothing_is_lost(drawn, grid)
    (old_rows, old_cols), (rows, cols) = drawn.shape, grid.shape
    under = _cells_under(flat, drawn.shape, rng)

    def moved(cell: Cell) -> Cell:
        return Cell(_scaled(cell.row, old_rows, rows), _scaled(cell.col, old_cols, cols))

    board = Board(grid, terrains=drawn.own_terrains, edges="continue")
    with board.edit() as edit:
        for name, masks in drawn.layers().items():
            terrain = drawn.terrains[name]
            if terrain.kind == "area" and terrain.sprite is None:
                edit.paint(name, masks[under] != 0)
            elif is_same and terrain.kind != "area":
                edit.set_masks(name, masks)
            else:
                edit.paint(name, list(map(moved, cells_where(masks))))
                for start, end in _links(drawn, name) if terrain.kind == "line" else ():
                    edit.link(name, grid.line(moved(start), moved(end)))
        for name in board.layers():
            if board.terrains[name].kind == "line":
                mend_links(flat, board, edit, name)
        for name in drawn.attribute_names:
            is_set, values = drawn.has_attribute(name), drawn.attribute(name)
            if is_same or name in SPREADING_ATTRIBUTES:
                edit.set_attribute(name, is_set[under], values[under][is_set[under]])
            elif not (name in markers.MAP_TEXTS and is_set[0, 0]):
                edit.set_attribute(name, list(map(moved, cells_where(is_set))), values[is_set])
            else:
                edit.set_attribute(name, (0, 0), values[0, 0])
        for name, cells in drawn.markers.items():
            edit.mark(name, list(map(moved, cells)))
        edit.set_places(replace(place, cell=moved(place.cell)) for place in drawn.places)
        edit.set_rooms(drawn.rooms)
    return board


def _scaled(index: int, count: int, new_count: int) -> int:
    """The new row or column that lies at the middle of an old one."""
    return (2 * index + 1) * new_count // (2 * count)


def _cells_under(flat: FlatGrid, old_shape: tuple[int, int], rng: Rng) -> tuple[Numbers, ...]:
    """The old row and col under each hex. Enlarged edges waver, or they would be staircases."""
    under = []
    for indices, old, new in zip(
        np.indices(flat.grid.shape), old_shape, flat.grid.shape, strict=True
    ):
        places = (2 * indices + 1) * old * ONE // (2 * new)
        if new > old:
            # Never so far that the hex in an old cell's middle, where its town goes, leaves it.
            reach = (new - old) * ONE // (2 * new)
            sway = flat.noise(rng, WAVER * STEP * new // old) * reach // ONE
            places += flat.plane(sway.clip(-reach, reach))
        under.append((places // ONE).clip(0, old - 1))
    return tuple(under)


def _check_nothing_is_lost(drawn: Board, grid: Grid) -> None:
    size = f"{drawn.grid.rows:,} rows × {drawn.grid.cols:,} cols"
    if grid.rows < drawn.grid.rows or grid.cols < drawn.grid.cols:
        raise InputError(
            f"The sketch has {size}, and a smaller world would lose some of them. Leave out the "
            "rows and cols, or give more."
        )
    sides = [name for name in drawn.layers() if drawn.terrains[name].kind == "side"]
    if sides or drawn.rooms:
        fix = "Keep its size and layout" if drawn.grid.is_hex else "Draw it on hexes"
        raise InputError(
            f"The sketch's {sides[0] if sides else 'rooms'} cannot be moved from its {size} of "
            f"{drawn.grid.layout} cells to {grid.rows:,} × {grid.cols:,} {grid.layout} hexes. "
            f"{fix}, or erase that."
        )


def _links(board: Board, line: str) -> list[tuple[Cell, Cell]]:
    grid, masks = board.grid, board.masks(line)
    return [
        (cell, other)
        for cell in cells_where(masks)
        for side in range(len(grid.directions))
        if masks[cell] >> side & 1 and (other := grid._across(cell, side))
    ]


def mend_links(flat: FlatGrid, board: Board, edit: Edit, line: str) -> None:
    """Join up the dots that painting a line leaves, and answer each link that goes one way."""
    joins = board.terrains[line].joins
    masks = board.masks(line).ravel().astype(np.int64)
    is_dot, links = masks == CENTER, masks & EVERY_SIDE
    # A link into water, or into another kind of river that links back, needs no other answer.
    is_water = has_terrain(board, lambda each: each.name in joins and each.kind == "area").ravel()
    answers = is_water * EVERY_SIDE
    for partner in joins:
        if partner in board.terrains and board.terrains[partner].kind == "line":
            answers |= board.masks(partner).ravel()
    for side, beyond in enumerate(flat.across(links)):
        links |= (beyond >> opposite(side) & 1) << side & ~answers
    tree = flat.bfs(is_dot, first_of_each(flat.regions(is_dot), np.flatnonzero(is_dot)))
    for node in np.flatnonzero(tree.parents != NOWHERE).tolist():
        side = flat.side_toward(node, parent := tree.parents.item(node))
        links[node] |= 1 << side
        links[parent] |= 1 << opposite(side)
    edit.set_masks(line, flat.plane(np.where(links > 0, links, masks)))
