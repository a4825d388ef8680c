"""Works out which of a marker's objects went where, from its cells before and after an edit."""

from collections.abc import Sequence

import numpy as np

from tilewright.grid import Cell


def pair_nearest(left: Sequence[Cell], entered: Sequence[Cell]) -> dict[Cell, Cell]:
    """For cells that a marker has `left`, the ones that it moved to. The shortest moves go first.

    Objects of one name may differ in their fields, as a key and a potion that are both an Item.
    """
    if not (left and entered):
        return {}
    origins, is_taken, moves = np.array(left), np.zeros(len(left), bool), {}

    def distances(cell: Cell) -> np.ndarray:
        return np.where(is_taken, np.inf, np.hypot(*(origins - cell).T))

    for cell in sorted(entered, key=lambda cell: distances(cell).min())[: len(left)]:
        nearest = int(distances(cell).argmin())
        moves[left[nearest]], is_taken[nearest] = cell, True
    return moves
