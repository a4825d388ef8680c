"""Units larger than one cell: a block of squares from its top left, or a disk of hexes."""

from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from tilewright.grid import Grid
from tilewright.grid.block import Block
from tilewright.grid.layouts import Step
from tilewright.routing.prices import Prices


class Part(NamedTuple):
    """One cell of a unit: the step to it from a plain or a shifted cell, and its inner sides."""

    steps: tuple[Step, Step]
    inner_sides: int


@cache
def footprint(layout: str, size: int) -> tuple[Part, ...]:
    grid, reach = Grid(4 * size, 4 * size, layout), size - 1
    centers = sorted(
        [(2 * size, 2 * size), (2 * size - 1, 2 * size - 1)], key=lambda c: grid.shift(*c)
    )

    def covered(center: tuple[int, int]) -> list[tuple[int, int]]:
        if grid.is_hex:
            return list(grid.disk(center, reach))
        return [(center[0] + down, center[1] + right) for down, right in np.ndindex(size, size)]

    plain, shifted = (
        [(row - center[0], col - center[1]) for row, col in covered(center)] for center in centers
    )
    cells = covered(centers[0])
    inner_sides = (
        sum(
            1 << side
            for side, way in enumerate(grid.directions)
            if grid.neighbor(cell, way) in cells
        )
        for cell in cells
    )
    return tuple(map(Part, zip(plain, shifted, strict=True), inner_sides))


def price_footprint(prices: Prices, block: Block, size: int) -> Prices:
    """The prices of a window, from those of its whole block. A unit pays for its dearest part."""
    parts = footprint(block.grid.layout, size)
    costs = (
        prices.costs if prices.side_costs is None else prices.by_side(len(block.grid.directions))
    )
    dearest = reduce(np.maximum, (block.at(costs, *part.steps) for part in parts))
    entries = exits = None
    if prices.closed_entries is not None and prices.closed_exits is not None:
        entries, exits = np.zeros((2, *block.window.shape), np.uint8)
        dearest = dearest.copy()
        for steps, inner_sides in parts:
            fences = block.at(prices.closed_exits, *steps)
            dearest[fences & inner_sides != 0] = np.inf  # it cannot stand astride one
            entries |= block.at(prices.closed_entries, *steps)
            exits |= fences
    bridges = prices.bridges
    if bridges is not None:  # every part must be on one
        bridges = reduce(np.bitwise_and, [block.at(bridges, *part.steps) for part in parts])
    whole = Prices(dearest, closed_entries=entries, closed_exits=exits, bridges=bridges)
    return whole if dearest.ndim == 2 else whole.with_costs_by_side(dearest)
