"""A maze's outer wall: where it runs, where its gates are, and keeping routes from going around."""

import math
from functools import reduce
from itertools import chain, combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from tilewright.board import Board
from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.fences import FENCE, fence_borders
from tilewright.io.drawn.geometry import (
    FOUR_WAY,
    RIM_SHARE,
    SMALLEST_MAZE_WITH_GATES,
    blocks_of,
    bounding_box,
    is_ringed,
    is_thick,
    runs_of,
)
from tilewright.io.drawn.sheet import Borders
from tilewright.io.pictures.edges import connected_groups
from tilewright.routing import Router

# With more openings than this, it is a cluster of obstacles and no maze.
MAX_GATES = 16
# A maze within a page frame has at least this share of the walls there, and of the page's area.
FRAMED_WALL_SHARE, FRAMED_AREA_SHARE = 0.75, 0.2
# A corridor takes up at most this share of a maze's width.
CORRIDOR_SHARE = 0.15
# An outer wall may be ragged by one cell in so many of its length.
RAGGEDNESS = 64
# One that is no rectangle runs along this share of its outline.
WALLED_SHARE = 0.8
# A gate takes up at most this share of a side.
WIDEST_GATE_SHARE = 1 / 3
# Openings are one gate if a speck of up to one cell in so many parts them.
GATE_GAP = 512
# An opening is a dent if it leads to less than this share of the floor.
SMALLEST_REGION_SHARE = 0.05
# A picture is sampled down to about so many cells or lines, where a rough answer will do.
CELLS_WALKED, LINES_SAMPLED = 2**18, 256


def with_lines(lines: Borders) -> Flags:
    """A maze of lines as one of blocks: a cell for each post, each line and each cell."""
    across, down = lines.across > 0, lines.down > 0
    blocks = np.zeros((2 * len(down) + 1, 2 * across.shape[1] + 1), bool)
    for part in (slice(0, -1, 2), slice(1, None, 2), slice(2, None, 2)):
        blocks[::2, part] |= across
        blocks[part, ::2] |= down
    return blocks


def _walls_of(board: Board) -> Flags:
    """Where walls lie between cells, these are the blocks of `with_lines`."""
    return with_lines(fence_borders(board, 1)) if board.four_way else board.masks("wall") != 0


def find_ring(is_wall: Flags) -> Window | None:
    """The rectangular outer wall around most of the walls, without what sticks out of it."""
    inner = _without_page_frame(is_wall)
    # If nothing within a seeming page frame is ringed, that frame is the outer wall.
    return _ring_of(inner) or (None if inner is is_wall else _ring_of(is_wall))


def _ring_of(is_wall: Flags) -> Window | None:
    block = _largest_block(is_wall)
    if block is None:
        return None
    rows, cols = (np.flatnonzero(is_wall[block.slices].mean(axis) > RIM_SHARE) for axis in (1, 0))
    if not (len(rows) and len(cols)):
        return None
    ring = Window(int(rows[0]), int(cols[0]), int(rows[-1]) + 1, int(cols[-1]) + 1)
    ring = ring.moved(block.top, block.left)
    walls = is_wall[ring.slices]
    return ring if is_ringed(walls) and walls.sum() >= FRAMED_WALL_SHARE * is_wall.sum() else None


def gates_of(board: Board) -> list[Cell]:
    """The middle cell of each gap in the outer wall. A gap in a line has the cell behind it."""
    if board.grid.is_hex:
        return []
    is_wall = np.pad(_walls_of(board), 1)
    is_inside = _inside_outer_wall(is_wall)
    if is_inside is None:
        return []
    middles = [gate[len(gate) // 2] for gate in _find_gates(is_wall, is_inside)[0]]
    if board.four_way:  # with the padding, cells have even rows and columns, from 2
        sides = [(middle - middle % 2, middle + middle % 2) for middle in middles]
        middles = [(first if is_inside[tuple(first)] else last) // 2 for first, last in sides]
    return [Cell(row - 1, col - 1) for row, col in np.reshape(middles, (-1, 2)).tolist()]


def fence_off_margin(board: Board) -> bool:
    """Keep routes from walking around a maze, and return whether that took any fences.

    The margin stays floor, as a route may begin anywhere in it. Each of its cells belongs to the
    nearest gate in the outer wall, and a fence runs wherever the cells of two gates meet.
    """
    is_wall = _walls_of(board)
    is_inside = None if board.grid.is_hex else _inside_outer_wall(is_wall)
    if is_inside is None or is_inside.all():
        return False
    is_margin = ~(is_inside | is_wall)
    cells = np.s_[1::2, 1::2] if board.four_way else np.s_[:, :]
    terrains = (masks for name, masks in board.layers().items() if name != FENCE)
    if any(masks.any(where=is_margin[cells]) for masks in terrains):
        return False
    gates, regions = _find_gates(is_wall, is_inside)
    # Two dents in an obstacle are no way through it.
    entered = [regions[tuple(gate[0])] for gate in gates]
    gates = [gate for gate, region in zip(gates, entered, strict=True) if entered.count(region) > 1]
    if not (2 <= len(gates) <= MAX_GATES and _is_walled_in(is_wall, is_inside)):
        return False
    is_margin = ~is_wall & ~reduce(np.logical_or, (regions == region for region in set(entered)))
    nearest = _nearest_gates(is_margin, gates)[cells]
    with board.edit() as edit:
        masks, has_fences = board.masks(FENCE).copy(), False
        for (side, opposite), first, second in (
            ("SN", np.s_[:-1], np.s_[1:]),
            ("EW", np.s_[:, :-1], np.s_[:, 1:]),
        ):
            is_cut = (
                (nearest[first] != nearest[second]) & (nearest[first] > 0) & (nearest[second] > 0)
            )
            masks[first][is_cut] |= board.grid.mask(side)
            masks[second][is_cut] |= board.grid.mask(opposite)
            has_fences |= bool(is_cut.any())
        edit.set_masks(FENCE, masks)
    return has_fences


def _is_walled_in(is_wall: Flags, is_inside: Flags) -> bool:
    """Strewn obstacles have an outline too, but much of it is open, and it is no rectangle."""
    box = bounding_box(is_inside)
    assert box is not None
    if is_ringed(is_wall[box.slices]):
        return True
    walled = is_wall[is_inside & _is_beside(~is_inside, outside=True)].mean()
    return bool(walled >= WALLED_SHARE and min(box.shape) >= SMALLEST_MAZE_WITH_GATES)


def _is_beside(plane: Flags, *, outside: bool = False) -> Flags:
    around = np.pad(plane, 1, constant_values=outside)
    return np.asarray(around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:])


def _nearest_gates(is_margin: Flags, gates: list[NDArray[np.intp]]) -> NDArray[np.uint8]:
    """For each cell of the margin, the number of the gate that is the shortest walk away, from 1.

    A large picture is walked in blocks of cells, as the line between two gates need not be exact.
    """
    apart = min(
        np.abs(a[:, None] - b[[0, -1]]).max(axis=2).min() for a, b in combinations(gates, 2)
    )
    side = max(1, min(math.isqrt(is_margin.size // CELLS_WALKED), apart // 4))
    sources = np.concatenate(gates) // side
    is_walked = np.asarray(Image.fromarray(is_margin).convert("L").reduce(side)) > 0
    is_walked[tuple(sources.T)] = True
    sources, firsts = np.unique(sources, axis=0, return_index=True)
    numbers = np.repeat(np.arange(1, len(gates) + 1), list(map(len, gates)))[firsts]
    source = Router(is_walked, FOUR_WAY).field(sources).source_index
    nearest = np.append(numbers, 0).astype(np.uint8)[source].repeat(side, 0).repeat(side, 1)
    return np.asarray(nearest[: len(is_margin), : is_margin.shape[1]] * is_margin)


def _inside_outer_wall(is_wall: Flags) -> Flags | None:
    """The cells between the walls of the largest block, if it looks closed from all four sides.

    It need not be a rectangle. Smaller blocks are captions.
    """
    is_wall = _without_page_frame(is_wall)
    block = _largest_block(is_wall)
    if block is None:
        return None
    walls, turned = is_wall[block.slices], _transposed(is_wall[block.slices])
    depths = [_depths(seen) for seen in (walls, walls[:, ::-1], turned, turned[:, ::-1])]
    left, right, top, bottom = depths
    (height, width), is_inside = block.shape, np.zeros(is_wall.shape, bool)
    rows, cols = np.arange(height, dtype=np.int32)[:, None], np.arange(width, dtype=np.int32)
    is_between = (cols >= left[:, None]) & (cols < width - right[:, None])
    is_between |= (rows >= top) & (rows < height - bottom)
    turned, raggedness = _transposed(is_between), max(block.shape) // RAGGEDNESS
    outline = [_depths(seen) for seen in (is_between, is_between[:, ::-1], turned, turned[:, ::-1])]
    if any(np.mean(a - b <= raggedness) <= RIM_SHARE for a, b in zip(depths, outline, strict=True)):
        return None
    # The slivers between the bumps of a ragged wall are margin, or routes would creep along them.
    left, right, top, bottom = (np.minimum(each, _running_median(each)) for each in depths)
    if raggedness:
        is_between &= (cols >= left[:, None]) & (cols < width - right[:, None])
        is_between &= (rows >= top) & (rows < height - bottom)
    is_inside[block.slices] = is_between
    return is_inside


def _transposed(plane: Flags) -> Flags:
    """Pillow does it several times faster than NumPy copies a transposed view."""
    image = Image.fromarray(np.ascontiguousarray(plane).view(np.uint8))
    return np.asarray(image.transpose(Image.Transpose.TRANSPOSE)).view(bool)


def _depths(plane: Flags) -> NDArray[np.int32]:
    """How far into each row its first true cell lies, or the row's length."""
    first = plane.argmax(axis=1)
    return np.asarray(
        np.where(plane[np.arange(len(plane)), first], first, plane.shape[1]), np.int32
    )


def _running_median(values: NDArray[np.int32]) -> NDArray[np.int32]:
    reach = math.ceil(len(values) * WIDEST_GATE_SHARE)
    windows = sliding_window_view(np.pad(values, reach, "reflect"), 2 * reach + 1)
    return np.asarray(np.median(windows[:, :: 1 + reach // 32], axis=1), np.int32)


def _without_page_frame(is_wall: Flags) -> Flags:
    """The walls inside a closed frame, if a maze stands free within it. Otherwise all the walls."""
    frame = _largest_block(is_wall)
    if frame is None:
        return is_wall
    paper = bounding_box(~is_wall[frame.slices])
    page = frame if paper is None else paper.moved(frame.top, frame.left)
    if not frame.grown(-1).covers(page):  # the block has an opening, so it is no closed frame
        return is_wall
    is_inner = np.zeros_like(is_wall)
    is_inner[page.slices] = is_wall[page.slices]
    maze = _largest_block(is_inner)
    if maze is None or not page.grown(-1).covers(maze):
        return is_wall
    walls = is_inner[maze.slices]
    is_large = maze.area >= FRAMED_AREA_SHARE * page.area
    is_main = walls.sum() >= FRAMED_WALL_SHARE * is_inner.sum()
    # A hut in a walled yard has no walls within its outline, and can be walked around.
    return is_inner if _is_winding(walls) and is_large and is_main else is_wall


def _is_winding(walls: Flags) -> bool:
    """Whether some row or column crosses more walls than those of an outline."""
    step = 1 + max(walls.shape) // LINES_SAMPLED
    return any(len(runs_of(line)) > 2 for line in chain(walls[1:-1:step], walls.T[1:-1:step]))


def _largest_block(is_wall: Flags) -> Window | None:
    """With any parts that a straight corridor from gate to gate cuts off."""
    # In a narrow maze that corridor is too large a share for the rule below, but thin walls tell.
    outline = bounding_box(is_wall)
    if outline and is_ringed(is_wall[outline.slices]) and not is_thick(is_wall):
        return outline
    blocks = blocks_of(is_wall)
    largest = max(blocks, key=lambda block: block.area, default=None)
    for block in blocks:
        if largest and (block[::2] == largest[::2] or block[1::2] == largest[1::2]):
            joined = largest.joined(block)
            gap = (joined.area - largest.area - block.area) / joined.area
            largest = (
                joined
                if gap <= CORRIDOR_SHARE and _is_winding(is_wall[largest.slices])
                else largest
            )
    return largest


def _find_gates(
    is_wall: Flags, is_inside: Flags
) -> tuple[list[NDArray[np.intp]], NDArray[np.int32]]:
    """The cells of each opening in the outer wall, and the regions of the floor inside.

    An opening that leads to next to none of the floor is a mere dent.
    """
    is_floor = is_inside & ~is_wall
    places = np.flatnonzero(is_floor & _is_beside(~(is_inside | is_wall)))
    regions = Router(is_floor, FOUR_WAY).regions()
    sample = regions.ravel()[:: 1 + 2 * (regions.size // CELLS_WALKED)]
    sizes = np.bincount(sample, minlength=regions.max() + 1)
    is_large = sizes >= SMALLEST_REGION_SHARE * sizes[1:].sum()
    is_large[0] = False
    cells = np.stack(np.divmod(places[is_large[regions.flat[places]]], is_wall.shape[1]), axis=1)
    if not len(cells):
        return [], regions
    openings = connected_groups(cells[:, 0], cells[:, 1], 1 + max(is_wall.shape) // GATE_GAP)
    gates = [cells[openings == number] for number in np.unique(openings)[: MAX_GATES + 1]]
    return gates, regions
