"""Which cells are secret, and which of those are corridors. For routes and players' maps."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilewright.board.board import Board
from tilewright.board.markers import NAME, SECRET
from tilewright.board.nearby import attribute_in, block_of, masks_in, terrains_near, widened
from tilewright.board.places import Place
from tilewright.board.queries import has_name_of_cell
from tilewright.board.terrain import Terrain, tagged
from tilewright.grid import Cell, Flags
from tilewright.grid.block import Block
from tilewright.grid.layouts import Step

# Secret floor that stretches from wall to wall is a passage up to this width, and then a hall.
WIDEST_PASSAGE = 16
# A shorter zigzag of hexes between two walls may be only a corner of a room.
SHORTEST_ZIGZAG = 3
DENIALS = ("", "0", "0.0", "false", "no")


def is_walling(terrain: Terrain) -> bool:
    """Whether it can be the wall of a passage. A hex between two peaks is only a pass."""
    return terrain.is_barrier and "country" not in terrain.tags


def secret_cells(board: Board, block: Block) -> Flags:
    """Any value but those in DENIALS counts: text is likely a note of what the secret is."""
    is_set, values = attribute_in(board, SECRET, block) or (np.zeros(block.shape, bool), None)
    if values is not None:
        is_set[is_set] = [str(each).casefold() not in DENIALS for each in values[is_set].tolist()]
    return is_set


def _secret_town_cells(board: Board) -> set[Cell]:
    """Each named cell with a secret place of the same name, and its town's unnamed cells."""
    found = {each.cell for each in board.places if each.secret and has_name_of_cell(board, each)}
    is_named = board.has_attribute(NAME)
    towns = [masks for terrain, masks in board._planes() if "town" in terrain.tags]

    def is_built(cell: Cell) -> bool:
        return any(masks[cell] for masks in towns)

    stack = list(filter(is_built, found))
    while stack:
        for cell in board.grid.neighbors(stack.pop()):
            if cell not in found and is_built(cell) and not is_named[cell]:
                found.add(cell)
                stack.append(cell)
    return found


def secret_features(board: Board) -> Flags:
    """The cells with the attribute `secret`, and the towns that a secret place stands for."""
    is_secret = secret_cells(board, Block(board.grid, board.grid.window, 0))
    for cell in _secret_town_cells(board):
        is_secret[cell] = True
    return is_secret


def places_to_draw(board: Board) -> tuple[Place, ...]:
    """The board's places, with what a secret cell hides, towns too, as secret ones."""
    places, hidden = list(board.places), _secret_town_cells(board)
    if SECRET in board.attribute_names:
        is_set = board.has_attribute(SECRET)
        numbers = np.flatnonzero(is_set & board.has_attribute(NAME)).tolist()
        named = [Cell(*divmod(number, board.grid.cols)) for number in numbers]
        for cell in (*named, *(each.cell for each in places)):
            if is_set[cell] and secret_cells(board, block_of(board, cell)).item():
                hidden.add(cell)
        listed = {each.cell for each in places if has_name_of_cell(board, each)}
        for cell in sorted(hidden.intersection(named) - listed):
            if (name := str(board.attribute(NAME)[cell])).strip():
                places.append(Place(cell, name))
    return tuple(replace(each, secret=True) if each.cell in hidden else each for each in places)


def secret_corridors(board: Board, block: Block) -> Flags:
    """The secret cells that are a corridor, a door, or a passage between two walls."""
    is_secret = secret_cells(board, block)
    if not is_secret.any():
        return is_secret
    grid, wide = board.grid, widened(block)
    passages = tagged("passage", among=board.terrains)
    is_passage = np.any([masks_in(board, name, block) for name in passages], axis=0)
    if is_passage[is_secret].all():  # as on a generated level
        return is_secret
    is_off_map = ~wide.take(np.broadcast_to(True, grid.shape), False)
    steps = list(zip(*grid._layout_table.steps_by_shift, strict=True))
    walls = walled_sides(board, block)
    is_passage |= _spans_walls(board, block)
    # At a bend, or across a wider passage, the open cells around it fall into separate runs.
    is_shut, is_also_secret = is_off_map.copy(), secret_cells(board, wide)
    for terrain in _walls_near(board, block):
        if terrain.kind == "area":
            is_shut |= masks_in(board, terrain.name, wide) != 0
    ring = np.array([wide.at(is_shut, *step) for step in steps])
    for side in grid._straight_sides:
        ring[side] |= wide.at(is_also_secret, *steps[side])
    runs = np.count_nonzero(ring & ~np.roll(ring, 1, axis=0), axis=0)
    is_passage |= (runs > 1) & np.any(list(walls.values()), axis=0)
    corridors: Flags = is_secret & is_passage
    return corridors


def _spans_walls(board: Board, block: Block) -> Flags:
    """Cells in a line of secret cells from a wall to another wall, or to the map's edge."""
    grid, around = board.grid, Block(board.grid, block.window, block.margin + WIDEST_PASSAGE)
    wide = widened(around)
    plain, shifted = grid._layout_table.steps_by_shift
    is_secret, walls = wide.at(secret_cells(board, wide)), walled_sides(board, around)
    is_off_map = ~wide.take(np.broadcast_to(True, grid.shape), False)

    def run_lengths(is_last: Flags, steps: tuple[Step, Step]) -> NDArray[np.uint8]:
        """How many secret cells follow each one by these steps, up to a cell that `is_last`."""
        lengths = np.full(around.shape, WIDEST_PASSAGE, np.uint8)
        is_found = is_last & is_secret
        for length in range(WIDEST_PASSAGE):
            if not is_found.any():
                break
            lengths[is_found] = length
            is_found = wide.at(np.pad(is_found, 1), *steps) & is_secret & (lengths > length)
        return lengths[WIDEST_PASSAGE:-WIDEST_PASSAGE, WIDEST_PASSAGE:-WIDEST_PASSAGE]

    # A line leaves a plain cell by one side, and a shifted hex by another. Those differ only for
    # the zigzag of hexes along a row or a column.
    lines = [(a, b) for a in walls for b in walls if a == b or plain[a] == shifted[b]]
    to_wall, to_edge = {}, {}
    for a, b in lines:
        steps = plain[a], shifted[b]
        to_wall[a, b] = run_lengths(np.where(wide.shifts(), walls[b], walls[a]), steps)
        to_edge[a, b] = run_lengths(wide.at(is_off_map, *steps), steps)
    spans = np.zeros(block.shape, bool)
    for a, b in lines:
        back = grid._opposite_side(b), grid._opposite_side(a)
        widths = to_wall[a, b] + 1 + np.minimum(to_wall[back], to_edge[back])
        spans |= (widths <= WIDEST_PASSAGE) & (widths >= (1 if a == b else SHORTEST_ZIGZAG))
    return spans


def _walls_near(board: Board, block: Block) -> list[Terrain]:
    return list(filter(is_walling, terrains_near(board, block.window, block.margin + 1)))


def walled_sides(board: Board, block: Block) -> dict[int, Flags]:
    """For each straight side, the cells that have a wall on it or in the cell beyond it."""
    grid, wide = board.grid, widened(block)
    steps = list(zip(*grid._layout_table.steps_by_shift, strict=True))
    walls = {side: np.zeros(block.shape, bool) for side in grid._straight_sides}
    for terrain in _walls_near(board, block):
        masks = masks_in(board, terrain.name, wide)
        for side, is_walled in walls.items():
            beyond = wide.at(masks, *steps[side])
            if terrain.kind == "side":
                beyond = (beyond >> grid._opposite_side(side) | wide.at(masks) >> side) & 1
            is_walled |= beyond != 0
    return walls
