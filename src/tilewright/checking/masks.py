"""Faults in masks: areas that disagree with their neighbors, and links that lead nowhere."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.board.areas import area_masks
from tilewright.board.contents import MaskPlane
from tilewright.checking.fault import Fault
from tilewright.grid import Cell, Grid

# Of one kind on one terrain. The last one listed counts the rest.
MOST_FAULTS_LISTED = 1000


def mask_faults(board: Board) -> Iterator[Fault]:
    # Copies, as another thread may be editing.
    terrains = dict(board.terrains)
    layers = {name: masks.copy() for name, masks in board.layers().items() if name in terrains}
    for name, masks in layers.items():
        kind = terrains[name].kind
        if kind == "area":
            right = area_masks(board.grid, masks != 0, board.edges == "continue")
            describe = partial(_describe_area, board, name, masks, right)
            yield from _listed("area-mask", masks != right, describe)
        elif kind == "line":
            loose = _loose_ends(board.grid, terrains, name, layers)
            describe = partial(_describe_link, board, name, loose)
            yield from _listed("one-sided-link", loose != 0, describe)


def _loose_ends(
    grid: Grid, terrains: dict[str, Terrain], name: str, layers: dict[str, MaskPlane]
) -> MaskPlane:
    """The links of a line that nothing answers. One that leaves the map needs no answer."""
    masks = layers[name]
    every_side = masks.dtype.type(grid.center_mask - 1)
    answers = masks.copy()
    for partner in layers.keys() & set(terrains[name].joins):
        is_line = terrains[partner].kind == "line"
        answers |= layers[partner] if is_line else (layers[partner] != 0) * every_side
    answered = np.zeros_like(masks)
    for side in range(len(grid.directions)):
        across = grid.neighbor_plane(answers, side, outside=every_side)
        answered |= (across >> grid.opposite_side(side) & 1) << side
    loose: MaskPlane = masks & every_side & ~answered
    return loose


def _describe_area(board: Board, name: str, masks: MaskPlane, right: MaskPlane, cell: Cell) -> str:
    found, wanted = (board.grid.mask_name(plane[cell]) for plane in (masks, right))
    return f"The {name} at {cell} has the mask {found}, but its neighbors make it {wanted}."


def _describe_link(board: Board, name: str, loose: MaskPlane, cell: Cell) -> str:
    sides = board.grid.mask_name(loose[cell]).replace("_", ", ")
    return f"The {name} at {cell} leads {sides}, but nothing there links back."


def _listed(
    kind: str, is_faulty: NDArray[np.bool_], describe: Callable[[Cell], str]
) -> Iterator[Fault]:
    numbers = np.flatnonzero(is_faulty)
    unlisted = len(numbers) - MOST_FAULTS_LISTED
    for count, number in enumerate(numbers[:MOST_FAULTS_LISTED].tolist(), start=1):
        cell = Cell(*divmod(number, is_faulty.shape[1]))
        message = describe(cell)
        if count == MOST_FAULTS_LISTED and unlisted > 0:
            message += f" {unlisted:,} more like this are not listed."
        yield Fault(kind, cell, message)
