"""Keeps routes from walking around a maze that is pictured with a margin.

The margin stays floor, as a trip may begin anywhere in it. Each of its cells belongs to the nearest
gate in the outer wall, and a fence runs wherever the cells of two gates meet.
"""

import numpy as np

from tilewright.board import Board
from tilewright.io.drawn.blocks import RIM_SHARE, blocks_of
from tilewright.io.drawn.evidence import FOUR_WAY, Plane
from tilewright.io.drawn.fences import FENCE, fence_masks
from tilewright.io.drawn.sheet import Borders
from tilewright.routing import Router

# With more openings than this, it is a cluster of obstacles and no maze.
MOST_GATES = 16


def fence_off_margin(board: Board) -> bool:
    """Returns whether there was a margin to walk around in."""
    is_wall = board.masks("wall") != 0
    is_inside = None if board.grid.is_hex else _inside_outer_wall(is_wall)
    if is_inside is None or is_inside.all():
        return False
    is_margin = ~is_inside & ~is_wall
    gates = _gates(is_inside & ~is_wall, is_margin)
    is_blank = not any(masks[is_margin].any() for masks in board.layers().values())
    if not (is_blank and 2 <= len(gates) <= MOST_GATES):
        return False
    nearest, steps = np.zeros(board.shape, np.uint8), np.full(board.shape, np.inf)
    for number, gate in enumerate(gates, start=1):
        own = Router(is_margin | gate, FOUR_WAY).field(gate).cost
        nearest[(own < steps) & is_margin] = number
        steps = np.minimum(steps, own)
    lines = Borders.none(*board.shape)
    for inner, first, second in (
        (lines.across[1:-1], nearest[:-1], nearest[1:]),
        (lines.down[:, 1:-1], nearest[:, :-1], nearest[:, 1:]),
    ):
        inner[:] = (first != second) & (first > 0) & (second > 0)
    masks = fence_masks(lines, [1], board)
    with board.edit() as edit:
        edit.set_masks(FENCE, board.masks(FENCE) | masks)
    return bool(masks.any())


def _inside_outer_wall(is_wall: Plane) -> Plane | None:
    """The cells between the walls of the largest block, if it looks closed from all four sides.

    It need not be a rectangle. Smaller blocks are captions.
    """
    blocks = blocks_of(is_wall)
    if not blocks:
        return None
    block = max(blocks, key=lambda each: each.area)
    walls, is_inside = is_wall[block.slices], np.zeros(is_wall.shape, bool)
    inner = is_inside[block.slices]
    for lines, between in ((walls, inner), (walls.T, inner.T)):
        after_first = np.logical_or.accumulate(lines, axis=1)
        between |= after_first & np.logical_or.accumulate(lines[:, ::-1], axis=1)[:, ::-1]
    for turns in range(4):
        seen, solid = np.rot90(inner, turns), np.rot90(walls, turns)
        if solid[np.arange(len(seen)), seen.argmax(axis=1)].mean() <= RIM_SHARE:
            return None
    return is_inside


def _gates(is_floor: Plane, is_margin: Plane) -> list[Plane]:
    """The openings that lead through to another. A dent in the outer wall is none."""
    around = np.pad(is_margin, 1)
    is_open = is_floor & (
        around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
    )
    if not is_open.any():
        return []
    openings, regions = Router(is_open, "king").regions(), Router(is_floor, FOUR_WAY).regions()
    pairs = np.unique(np.stack([regions[is_open], openings[is_open]]), axis=1)
    through = np.unique(pairs[1][np.bincount(pairs[0])[pairs[0]] > 1])
    return [openings == number for number in through[: MOST_GATES + 1]]
