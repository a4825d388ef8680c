"""Follows strokes, and turns them into chains of hexes or of their sides."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cell, Flags, Grid
from tilewright.grid.hex_sides import SIDES, opposite
from tilewright.io.sketches.raster import Numbers, Raster
from tilewright.io.sketches.sampling import Sampler

Masks = NDArray[np.uint8]
Corner = frozenset[tuple[int, int]]  # the three hexes that meet there

# In units. A shorter branch is a bump on a stroke.
SHORTEST_BRANCH = 14
# In units. A river that begins or ends this near to water is joined to it.
SOURCE_REACH, MOUTH_REACH = 3, 12
OFF_STROKE = 2**30


def trace(
    strokes: Flags, raster: Raster, pull: Numbers | None = None, *, loops: bool = False
) -> Iterator[list[Numbers]]:
    """For each stroke, paths of pixels along its middle: the longest, and then its branches.

    This is TEASAR (Sato and others, 2000). A stroke's paths all lead to its pixel with the most
    `pull`, or to one of its ends if none has any. They form a tree, unless it may have `loops`.
    """
    pieces = list(raster.components(strokes, least_area=8))
    if not pieces:
        return
    from_any = raster.steps(raster.flags(np.array([nodes[0] for nodes in pieces])), strokes).ravel()
    roots = []
    for nodes in pieces:
        is_pulled = pull is not None and pull.ravel()[nodes].any()
        scores = (pull.ravel() if pull is not None and is_pulled else from_any)[nodes]
        best = nodes[scores == scores.max()]
        roots.append(best[len(best) // 2])
    depth = sum((raster.erode(strokes, r).astype(np.int32) for r in (1, 2, 3, 4)), np.int32(0))
    rises = np.where(strokes, np.array([16, 8, 4, 2, 1])[depth], OFF_STROKE)
    parents = raster.flood(np.array(roots), np.zeros_like(rises), rises, OFF_STROKE)[1]
    lengths = raster.steps(raster.flags(np.array(roots)), strokes).ravel()
    reach, width = SHORTEST_BRANCH * raster.unit, raster.size[0]
    for nodes in pieces:
        paths: list[Numbers] = []
        while len(nodes):
            path = [int(nodes[lengths[nodes].argmax()])]
            while (parent := parents.item(path[-1])) >= 0:
                path.append(parent)
            if loops and paths:
                earlier = np.concatenate(paths)
                offsets = np.divmod(earlier, width) - np.array(divmod(path[0], width))[:, None]
                distances = np.hypot(*offsets)
                if distances.min() < 1.5 * reach:  # it has met that path from the far side
                    path[:0] = _line(earlier[distances.argmin()], path[0], raster).tolist()
            paths.append(np.array(path))
            ys, xs = np.divmod(nodes, width)
            is_left = np.ones(len(nodes), bool)
            for node in path[:: round(reach / 2)]:
                y, x = divmod(node, width)
                is_left &= (ys - y) ** 2 + (xs - x) ** 2 > reach**2
            nodes = nodes[is_left]
        yield paths


def to_water(path: Numbers, is_water: Flags, raster: Raster) -> Numbers:
    """Carries the ends of a river on into any water that they all but reach."""
    width = raster.size[0]
    for reach in (SOURCE_REACH, MOUTH_REACH):
        path = path[::-1]
        (y, x), far = divmod(int(path[-1]), width), round(reach * raster.unit)
        top, left = max(0, y - far), max(0, x - far)
        ys, xs = np.nonzero(is_water[top : y + far + 1, left : x + far + 1])
        if len(ys):
            middle = round(top + ys.mean()) * width + round(left + xs.mean())
            path = np.concatenate([path, _line(path[-1], middle, raster)])
    return path


def _line(start: int, end: int, raster: Raster) -> Numbers:
    first, last = (np.array(divmod(node, raster.size[0])) for node in (start, end))
    points = np.linspace(first, last, np.abs(last - first).sum() + 1).round().astype(np.intp)
    return np.asarray(points @ (raster.size[0], 1))


def chain_along(path: Numbers, sampler: Sampler) -> list[Cell]:
    """The hexes under a path, less any that it can do without. No three touch each other."""
    grid = sampler.grid
    hexes = sampler.hexes_at(*np.divmod(path, sampler.shape[1]))
    cells = [Cell(*divmod(n, grid.cols)) for n in hexes[np.diff(hexes, prepend=-1) != 0].tolist()]
    if sampler.is_fine:
        cells[1:] = [cell for pair in pairwise(cells) for cell in grid.line(*pair)[1:]]
    last = {cell: index for index, cell in enumerate(cells)}
    chain, index = [cells[0]], last[cells[0]]
    while index < len(cells) - 1:
        ahead = max(last.get(cell, 0) for cell in grid.neighbors(chain[-1]))
        index = ahead if ahead > index else last[cells[index + 1]]
        chain += grid.line(chain[-1], cells[index])[1:]
    return chain


def land_reaches(chain: list[Cell], is_water: Flags, grid: Grid) -> Iterator[list[Cell]]:
    """The parts of a river that are on land, each with the water that it leaves or ends in."""
    shore = [cell for cell in grid.neighbors(chain[-1]) if is_water[cell]]
    if shore and not is_water[chain[-1]]:
        chain = [*chain, shore[0]]
    wet = [index for index, cell in enumerate(chain) if is_water[cell]]
    for first, last in pairwise([-1, *wet, len(chain)]):
        if last - first > 2:
            yield chain[max(first, 0) : last + 1]


def link(masks: Masks, chain: list[Cell], is_water: Flags, grid: Grid, *, is_river: bool) -> None:
    """Adds a chain's links, but none that closes a triangle.

    A river ends where it meets another, and links into water. A road stops at the shore.
    """
    was_line = {cell: bool(masks[cell]) for each in chain for cell in grid.neighbors(each)}
    for cell, after in pairwise(chain):
        if is_river and was_line[after if is_water[cell] else cell]:
            return
        if not is_river and (is_water[cell] or is_water[after]):
            continue
        side = grid.directions.index(grid.direction(cell, after) or "")
        if not any(_are_linked(masks, cell, after, side, turn) for turn in (-1, 1)):
            masks[cell] |= (not is_water[cell]) << side
            masks[after] |= (not is_water[after]) << opposite(side)


def _are_linked(masks: Masks, cell: Cell, after: Cell, side: int, turn: int) -> bool:
    """Whether two neighbors are both linked to the hex on one side of them."""
    toward, back = (side + turn) % SIDES, (opposite(side) - turn) % SIDES
    return bool(masks[cell] >> toward & masks[after] >> back & 1)


def run_along_sides(masks: Masks, chain: list[Cell], is_water: Flags, grid: Grid) -> None:
    """Adds the shortest chain of sides that follows a river from its mouth up to its source."""
    ways: dict[Corner, list[tuple[Corner, Cell, int]]] = {}
    ranks: dict[Corner, int] = {}
    wet, met = set[Corner](), set[Corner]()
    for rank, cell in enumerate(cell for cell in chain if not is_water[cell]):
        around = [grid._across(cell, side) for side in range(SIDES)]
        # A hex off the map is named after the side that leads to it.
        names = [each or (-1 - cell.row, SIDES * cell.col + n) for n, each in enumerate(around)]
        corners = [frozenset((cell, names[side - 1], names[side])) for side in range(SIDES)]
        for side, corner in enumerate(corners):
            ranks.setdefault(corner, rank)
            before, other = around[side - 1], around[side]
            if any(each and is_water[each] for each in (before, other)):
                wet.add(corner)
            sides_there = ((cell, side), (cell, side - 1), (before, side + 1))
            if any(each and masks[each] >> n % SIDES & 1 for each, n in sides_there):
                met.add(corner)
            if other and not is_water[other]:
                following = corners[(side + 1) % SIDES]
                ways.setdefault(corner, []).append((following, cell, side))
                ways.setdefault(following, []).append((corner, cell, side))
    if not ways:
        return
    # The river ends where it first meets another, or else at the last water on its way.
    joins = [ranks[corner] for corner in ways if corner in met]
    last = min(joins) if joins else max(ranks[corner] for corner in ways)
    ends = [
        corner for corner in ways if corner in met or (corner in wet and ranks[corner] >= last - 1)
    ]
    ends = ends or [corner for corner in ways if ranks[corner] == last]
    steps: dict[Corner, tuple[Corner, Cell, int] | None] = dict.fromkeys(ends)
    queue = deque(ends)
    while queue:
        corner = queue.popleft()
        for following, cell, side in ways[corner]:
            if following not in steps:
                steps[following] = corner, cell, side
                queue.append(following)
    step = steps[
        min(steps, key=lambda corner: (ranks[corner], not is_water[chain[0]] or corner not in wet))
    ]
    while step:
        corner, cell, side = step
        masks[cell] |= 1 << side
        masks[grid._across(cell, side)] |= 1 << opposite(side)
        step = steps[corner]
