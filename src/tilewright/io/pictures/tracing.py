"""The cells and walls that a picture shows on one lattice, if they make a map at all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.geometry import (
    RIM_SHARE,
    Endpoints,
    WallGuess,
    bounding_box,
    is_ringed,
    rim_sides,
    runs_of,
)
from tilewright.io.drawn.sheet import THICK, Borders, is_dark
from tilewright.io.pictures.colors import Palette, cluster
from tilewright.io.pictures.edges import EdgeMap
from tilewright.io.pictures.lattice import FEWEST_CELLS, SLACK, Axis, Lattice
from tilewright.io.pictures.outer_wall import find_ring, with_lines
from tilewright.io.pictures.sampling import SAMPLED_SHARE, Floats, Lines, Sampler, Samples
from tilewright.scene.palette import code_of

MAX_CELLS_TRACED = 2**21
MAX_CELL_COLORS = 16
# A color on no more cells than this marks an end, and is neither wall nor floor.
MAX_END_CELLS = 2
# A cell has something drawn in it if that much of its width lies in edges, and so many pixels.
INKED_SHARE, FEWEST_INKED_PIXELS = 0.4, 4
# An edge crosses a cell if it is this share of the cell's length.
CROSSING_SHARE = 0.8
# A row is no part of the map if this share of its cells is split, or if that share has letters
# while nearly no other row has.
SPLIT_ROW_SHARE, LETTERED_ROW_SHARE, RARELY = 0.3, 0.6, 0.05
# Up to so many cells and sides may be unclear, or this share of them.
FEW_UNCLEAR, UNCLEAR_SHARE = 4, 0.005
# A wall has at least the ink of a black line this many pixels wide, and that many times a grid's.
THINNEST_WALL, WALL_OVER_GRID = 0.2, 1.7
# A side is unclear if it lies this near to the middle between open and walled.
UNCLEAR_MIDDLE, MARKED_ALLOWANCE = 0.12, 0.04
# Beside walls of blocks, a few lines are a cursor or an outline.
BLOCKS_SHARE = LINES_SHARE = 0.1
MAX_GATES, WIDEST_GATE = 4, 3


class Tracing(NamedTuple):
    """`lattice` is counted from the first cell. `wall` and `floor` are indices of colors, if known."""

    lattice: Lattice
    palette: Palette
    is_inked: Flags
    is_split: Flags
    lines: Borders | None = None
    unclear_lines: Borders | None = None
    has_grid: bool = False
    is_closed: bool = False
    wall: int | None = None
    floor: int | None = None

    @property
    def window(self) -> Window:
        return Window(0, 0, *self.is_split.shape)

    @property
    def box(self) -> Window:
        """In pixels."""
        return self.lattice.box_of(self.window)

    def cut(self, window: Window) -> "Tracing":
        top, left, bottom, right = window
        lines, unclear = (
            each
            and Borders(
                each.across[top : bottom + 1, left:right], each.down[top:bottom, left : right + 1]
            )
            for each in (self.lines, self.unclear_lines)
        )
        return self._replace(
            lattice=self.lattice.moved(top, left),
            palette=self.palette._replace(indices=self.palette.indices[window.slices]),
            is_inked=self.is_inked[window.slices],
            is_split=self.is_split[window.slices],
            lines=lines,
            unclear_lines=unclear,
        )

    def with_own_colors(self) -> "Tracing":
        """Without the colors that only cells beyond its window had."""
        indices, colors = self.palette
        used = np.flatnonzero(np.bincount(indices.ravel())).tolist()
        wall, floor = (used.index(i) if i in used else None for i in (self.wall, self.floor))
        palette = Palette(np.searchsorted(used, indices), [colors[index] for index in used])
        return self._replace(palette=palette, wall=wall, floor=floor)

    @property
    def unclear_cells(self) -> list[Cell]:
        """Those that are split, or lie behind a side that is neither open nor walled."""
        is_unclear = self.is_split.copy()
        if self.unclear_lines is not None:
            across, down = self.unclear_lines
            is_unclear |= (across[:-1] | down[:, :-1]) > 0
            is_unclear[-1] |= across[-1] > 0
            is_unclear[:, -1] |= down[:, -1] > 0
        return [Cell(row, col) for row, col in np.argwhere(is_unclear).tolist()]

    @property
    def main_colors(self) -> list[int]:
        """The commonest first."""
        counts = np.bincount(self.palette.indices.ravel())
        return [int(index) for index in np.argsort(-counts) if counts[index] > MAX_END_CELLS]

    @property
    def is_maze(self) -> bool:
        return self.is_closed and (self.lines is not None or self.wall is not None)

    @property
    def is_map(self) -> bool:
        most = max(FEW_UNCLEAR, UNCLEAR_SHARE * self.window.area)
        colors = len(np.unique(self.palette.indices))
        return (
            min(self.window.shape) >= FEWEST_CELLS
            and (self.lines is not None or colors > 1)
            and colors <= MAX_CELL_COLORS
            and len(self.unclear_cells) <= min(most, self.window.area // 8)
        )


def trace_cells(
    sampler: Sampler, edges: EdgeMap, lattice: Lattice, box: Window, *, is_stated: bool
) -> Tracing | None:
    """The map in and around a box of pixels. If its cells are stated, it is exactly that box."""
    whole, cells = lattice.cells_in(sampler.box), lattice.cells_in(box)
    fills_picture = not is_stated and _is_cut_along_lines(lattice, whole, sampler.box)
    region = cells if is_stated else whole if fills_picture else cells.grown(1).within(whole)
    core = cells.within(region).moved(-region.top, -region.left)
    if min(core.shape) < 1 or region.area > MAX_CELLS_TRACED:
        return None
    lattice = lattice.moved(region.top, region.left)
    samples = Samples(sampler, lattice, region.shape)
    palette = cluster(samples.colors)
    if palette is None:
        return None
    is_split = samples.split_cells(samples.contrast(core))
    is_inked, is_crossed = _drawn_cells(edges, lattice, region.shape)
    is_split[is_crossed] |= ~samples.are_tinted(is_crossed)  # a colored line is a drawn route
    tracing = Tracing(lattice, palette, is_inked, is_split)
    if not is_stated:
        core = _without_clutter(tracing, core)
    if not core.area:
        return None
    tracing = _with_lines(tracing, samples, core)
    if is_stated:
        if tracing.lines is not None:
            return tracing
        walled = (_with_wall(tracing, wall) for wall in tracing.main_colors[:2])
        return next((each for each in walled if each.wall is not None), tracing)
    if tracing.lines is not None:
        return _maze_of_lines(tracing.cut(core))
    return _map_of_blocks(tracing, core, fills_picture)


def _is_cut_along_lines(lattice: Lattice, whole: Window, picture: Window) -> bool:
    """Whether the picture has no margin, or one of whole cells."""
    misses = np.abs(np.subtract(lattice.box_of(whole), picture)).reshape(2, 2).max(axis=0)
    return all(
        miss <= max(1, SLACK / 2 * axis.pitch) for miss, axis in zip(misses, lattice, strict=True)
    )


def _drawn_cells(edges: EdgeMap, lattice: Lattice, shape: tuple[int, int]) -> tuple[Flags, Flags]:
    """The cells with edges well away from their sides, and those that a straight one crosses."""
    counts, is_crossed = np.zeros(shape, np.intp), np.zeros(shape, bool)
    for (at, along, step, *_), (axis, other), turn in zip(
        edges, (lattice, lattice[::-1]), (np.asarray, np.transpose), strict=True
    ):
        own_counts, own_crossed = turn(counts), turn(is_crossed)
        (lanes, offsets), (places, shifts) = (
            np.divmod(pixels - each.first, each.pitch)
            for pixels, each in ((at, axis), (along, other))
        )
        is_kept = (lanes >= 0) & (lanes < len(own_counts)) & _is_well_inside(offsets, axis)
        is_kept &= (places >= 0) & (places < own_counts.shape[1])
        cells = lanes[is_kept].astype(np.intp), places[is_kept].astype(np.intp)
        np.add.at(own_counts, cells, _is_well_inside(shifts[is_kept], other))
        # An edge that wavers between two pixels falls into one pair of them, odd or even.
        for parity in (0, 1):
            keys = np.ravel_multi_index(cells, own_counts.shape) * 2**17
            keys += (at[is_kept] + parity) // 2 * 2 + (step[is_kept] > 0)
            found, lengths = np.unique(keys, return_counts=True)
            is_long = lengths >= max(FEWEST_INKED_PIXELS, CROSSING_SHARE * other.pitch)
            own_crossed[np.unravel_index(found[is_long] // 2**17, own_counts.shape)] = True
    least = max(FEWEST_INKED_PIXELS, INKED_SHARE * min(axis.pitch for axis in lattice))
    return counts >= least, is_crossed


def _is_well_inside(offsets: NDArray[np.float64], axis: Axis) -> Flags:
    reach = SAMPLED_SHARE * (1 - axis.thickness) * axis.pitch / 2 - 0.5
    return np.abs(offsets - axis.pitch / 2) < reach


def _without_clutter(tracing: Tracing, core: Window) -> Window:
    """The longest run of rows and of columns between a program's bars, rulers and captions."""
    is_split, is_inked = tracing.is_split[core.slices], tracing.is_inked[core.slices]
    spans = []
    for axis in (1, 0):
        lettered = is_inked.mean(axis)
        is_clutter = is_split.mean(axis) > SPLIT_ROW_SHARE
        if np.median(lettered) <= RARELY + 2 / is_inked.shape[axis]:
            is_clutter |= lettered > LETTERED_ROW_SHARE
        spans.append(max(runs_of(~is_clutter), key=lambda run: run[1] - run[0], default=(0, 0)))
    (top, bottom), (left, right) = spans
    return Window(top, left, bottom, right).moved(core.top, core.left)


# Walls between cells


def _with_lines(tracing: Tracing, samples: Samples, core: Window) -> Tracing:
    """Where the sides between cells of the commonest color are of two kinds, one kind is walls."""
    indices = tracing.palette.indices[core.slices]
    floor = int(np.bincount(indices.ravel()).argmax())
    is_floor = indices == floor
    are_open = is_floor[:-1] & is_floor[1:], is_floor[:, :-1] & is_floor[:, 1:]

    def between_floor(lines: Lines) -> list[NDArray[np.float32]]:
        across, down = lines.cut(core)
        return [across[1:-1][are_open[0]], down[:, 1:-1][are_open[1]]]

    both = [samples.lines(are_light=are_light) for are_light in (False, True)]
    ink = max(both, key=lambda lines: sum(map(np.sum, between_floor(lines))))
    # The square root brings walls of one and of two pixels nearer to each other than to none.
    inner = np.sqrt(np.concatenate(between_floor(ink)))
    if not len(inner):
        return tracing
    light, heavy = _two_means(inner)
    tracing = tracing._replace(has_grid=bool(np.quantile(inner, 0.25) > 0))
    if heavy**2 < max(THINNEST_WALL, WALL_OVER_GRID * light**2):
        return tracing
    # A wall shows less beside a colored cell or a dot than on bare paper.
    is_marked = np.pad((tracing.palette.indices != floor) | tracing.is_inked, 1)
    is_beside = (
        is_marked[:-1, 1:-1] | is_marked[1:, 1:-1],
        is_marked[1:-1, :-1] | is_marked[1:-1, 1:],
    )
    middle, gap = (light + heavy) / 2, heavy - light
    excess = [
        np.sqrt(each) - middle + MARKED_ALLOWANCE * gap * beside
        for each, beside in zip(ink, is_beside, strict=True)
    ]
    lines = Borders(*((each > 0) * np.uint8(THICK) for each in excess))
    has_blocks = 1 - is_floor.mean() >= BLOCKS_SHARE
    if (has_blocks and np.mean(inner > middle) < LINES_SHARE) or _is_ruled(lines, core, are_open):
        return tracing
    is_unclear = (np.abs(each) < UNCLEAR_MIDDLE * gap for each in excess)
    return tracing._replace(
        lines=lines,
        unclear_lines=Borders(*(each.view(np.uint8) for each in is_unclear)),
        has_grid=tracing.has_grid and light > 0,
        floor=floor,
    )


def _two_means(values: Floats) -> tuple[float, float]:
    """The medians of a lower group and an upper one, by Lloyd's iteration."""
    low, high = np.quantile(values, (0.02, 0.98)).tolist()
    if high**2 < THINNEST_WALL:  # there may be just a few walls
        high = float(values.max())
    for _ in range(8):
        is_high = values > (low + high) / 2
        if is_high.all() or not is_high.any():
            break
        low, high = float(np.median(values[~is_high])), float(np.median(values[is_high]))
    return low, high


def _is_ruled(lines: Borders, core: Window, are_open: tuple[Flags, Flags]) -> bool:
    """Whether the heavy lines run right through, as every fifth does on graph paper."""
    top, left, bottom, right = core
    inner = lines.across[top + 1 : bottom, left:right], lines.down[top:bottom, left + 1 : right].T
    heavy = whole = 0
    for weights, is_open in zip(inner, (are_open[0], are_open[1].T), strict=True):
        counts = np.count_nonzero((weights > 0) & is_open, axis=1)
        heavy, whole = heavy + counts.sum(), whole + counts[counts == is_open.sum(axis=1)].sum()
    return bool(whole >= 0.8 * heavy)


def _maze_of_lines(tracing: Tracing) -> Tracing | None:
    assert tracing.lines is not None and tracing.floor is not None
    blocks = with_lines(np.zeros(tracing.window.shape, bool), tracing.lines)
    ring = find_ring(blocks)
    if ring is not None and _is_closed(blocks[ring.slices], widest_gate=1):
        return tracing.cut(Window(*(edge // 2 for edge in ring)))._replace(is_closed=True)
    if is_dark(code_of(tracing.palette.colors[tracing.floor])) and not tracing.has_grid:
        return None  # light lines with no wall around them are corridors
    drawn = bounding_box(blocks)
    return (
        tracing
        if tracing.has_grid or drawn is None
        else tracing.cut(Window(*(edge // 2 for edge in drawn)))
    )


def _is_closed(is_wall: Flags, widest_gate: int = WIDEST_GATE) -> bool:
    if not is_ringed(is_wall):
        return False
    gates = [end - start for side in rim_sides(is_wall) for start, end in runs_of(~side)]
    return len(gates) <= MAX_GATES and max(gates, default=0) <= widest_gate


# Walls in cells


def _map_of_blocks(tracing: Tracing, core: Window, fills_picture: bool) -> Tracing:
    """The edges in the `core` may be those of a maze alone, or of the blank cells around it too.

    And where the outer wall has the color of the margin, they end before the map does.
    """
    indices, colors = tracing.palette
    is_clutter = tracing.is_split | tracing.is_inked
    is_clutter[core.slices] = False
    whole = tracing.window if fills_picture and not is_clutter.any() else core
    darkest_first = sorted(tracing.cut(core).main_colors[:2], key=lambda index: sum(colors[index]))
    is_end = ~np.isin(indices, tracing.main_colors) & ~tracing.is_split & ~tracing.is_inked
    rings, rims = [], []
    for wall in darkest_first:
        is_wall = (indices == wall) & ~is_clutter
        rims.append((wall, _with_rim(is_wall, core)))
        if ring := find_ring(is_wall[whole.slices]):
            ring = ring.moved(whole.top, whole.left)
            # Ends that lie far outside a ring make it a building in a field.
            if is_end[whole.slices].sum() == is_end[ring.grown(2).within(whole).slices].sum():
                rings.append((wall, ring))
    walled = [
        (wall, _with_wall(tracing.cut(window), wall))
        for wall, window in rings + rims
        if _is_closed(indices[window.slices] == wall)
    ]
    mazes = [each for _, each in walled if each.wall is not None]
    # A ring of the lighter color around no maze is more likely a corridor.
    mazes += [each for wall, each in walled if wall == darkest_first[0]]
    if mazes:
        return mazes[0]
    if whole == core and darkest_first and is_dark(code_of(colors[darkest_first[0]])):
        whole = _with_rim((indices == darkest_first[0]) & ~is_clutter, core)
    return tracing.cut(whole)


def _with_rim(is_wall: Flags, window: Window) -> Window:
    """With a row of wall more at each side that has one beyond it, and is not wall itself."""
    edges, wider = list(window), window.grown(1).within(Window(0, 0, *is_wall.shape))
    sides = zip(rim_sides(is_wall[window.slices]), rim_sides(is_wall[wider.slices]), strict=True)
    for edge, (own, beyond) in zip((0, 2, 1, 3), sides, strict=True):
        if beyond.all() and own.mean() <= RIM_SHARE:
            edges[edge] = wider[edge]
    return Window(*edges)


def _with_wall(tracing: Tracing, wall: int) -> Tracing:
    """A color that rings one web of another is the wall, be it dark or light."""
    is_wall, closed = tracing.palette.indices == wall, tracing._replace(is_closed=True)
    floor = next((index for index in tracing.main_colors if index != wall), None)
    nowhere = np.zeros(is_wall.shape, bool)
    guess = WallGuess(is_wall, ~is_wall, Endpoints("square", nowhere, nowhere))
    is_maze = floor is not None and guess.is_walled_maze()
    return closed._replace(wall=wall, floor=floor) if is_maze else closed
