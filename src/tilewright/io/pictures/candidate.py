"""The cells and walls that a picture shows on one lattice."""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.geometry import blocks_of, bounding_box, rim_sides, runs_of
from tilewright.io.drawn.sheet import Borders
from tilewright.io.pictures.colors import Palette, cluster
from tilewright.io.pictures.edges import EdgedImage
from tilewright.io.pictures.lattice import FEWEST_CELLS, SMALLEST_LINED, Lattice
from tilewright.io.pictures.outer_wall import with_lines
from tilewright.io.pictures.sampling import Lines, Samples
from tilewright.io.pictures.strokes import drawn_cells, drawn_sides
from tilewright.io.pictures.thin_walls import ThinWalls, find_thin_walls

MAX_CELLS_READ = 2**21
MAX_CELL_COLORS = 16
# A color on no more cells than this marks an end, and is neither wall nor floor.
MAX_END_CELLS = 2
# A row is a toolbar or a caption if this share of its cells is split.
SPLIT_ROW_SHARE = 0.3
# It is a ruler if this share is lettered, while in the usual row no more than RARELY are.
LETTERED_ROW_SHARE, RARELY = 0.6, 0.05
# More such rows than this are a pattern, such as a plot's grid through the middles of cells.
MAX_RULERS = 2
# A title bar lacks at least this share of the grid lines that cross the other rows.
UNRULED_SHARE = 0.5
# A frame runs along this share of each of its sides, and holds that share of all the edges.
UNBROKEN_SHARE, FRAMED_SHARE = 0.9, 0.85
# If this share of the cells is not paper, the walls are blocks, and a thin line is decoration.
BLOCKS_SHARE = 0.1
# So many cells may be unclear in a map that shows where it ends, as an arrow may lie on them.
FEW_UNCLEAR = 4
# In a large maze this share may be, and in a small one no more than that.
MAZE_UNCLEAR_SHARE, MAX_UNCLEAR_SHARE = 0.005, 0.125
# On a halved lattice, every other cell is narrow once the two widths differ by this share.
UNEVEN_CELLS = 0.4


class Candidate(NamedTuple):
    """`lattice` is counted from the first cell.

    A cell is inked if something is drawn in it, and split if a wall seems to run through it. A map
    is framed if a line runs all around it, and closed if it has an outer wall.
    `wall` and `floor` are indices of colors, where known.
    """

    lattice: Lattice
    palette: Palette
    is_inked: Flags
    is_split: Flags
    lines: ThinWalls = ThinWalls()
    is_framed: bool = False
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

    def cut(self, window: Window) -> "Candidate":
        return self._replace(
            lattice=self.lattice.moved(window.top, window.left),
            palette=self.palette._replace(indices=self.palette.indices[window.slices]),
            is_inked=self.is_inked[window.slices],
            is_split=self.is_split[window.slices],
            lines=self.lines.cut(window),
        )

    def with_own_colors(self) -> "Candidate":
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
        if self.lines.borderline is not None:
            across, down = self.lines.borderline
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
        return self.is_closed and (self.lines.walls is not None or self.wall is not None)

    @property
    def is_clear_maze(self) -> bool:
        return self.is_maze and not self.unclear_cells

    @property
    def has_narrow_cells(self) -> bool:
        """Whether lines are read as cells."""
        return any(axis.is_halved and axis.thickness > UNEVEN_CELLS for axis in self.lattice)

    @property
    def is_map(self) -> bool:
        """Whether it has walls, a few flat colors, and next to nothing that is unclear."""
        if min(self.window.shape) < FEWEST_CELLS:
            return False
        area, colors = self.window.area, len(np.unique(self.palette.indices))
        most_unclear = FEW_UNCLEAR if self.is_closed or self.is_framed or self.lines.has_grid else 0
        if self.is_maze:
            most_unclear = max(most_unclear, int(MAZE_UNCLEAR_SHARE * area))
        is_clear = len(self.unclear_cells) <= min(most_unclear, MAX_UNCLEAR_SHARE * area)
        # Two dots on bare paper are no map, and the walls around them must have been missed.
        has_more_than_ends = (
            len(self.main_colors) > 1 or self.lines.has_grid or self.is_inked.sum() > MAX_END_CELLS
        )
        # Lines that are read as narrow cells must show by their layout whether they are the walls.
        if self.has_narrow_cells and not (self.lines.walls or self.wall is not None):
            return False
        has_walls = self.lines.walls is not None or (colors > 1 and has_more_than_ends)
        return has_walls and colors <= MAX_CELL_COLORS and is_clear


def read_candidate(
    source: EdgedImage, lattice: Lattice, region: Window, core: Window | None = None
) -> tuple[Candidate, Window] | None:
    """The cells of a `region` of the lattice, and the part of them in which the map must lie.

    That is what is left of a `core` without the clutter around it, or else the whole region.
    """
    shape, lattice = region.shape, lattice.moved(region.top, region.left)
    inner = (core or region).within(region).moved(-region.top, -region.left)
    if min(inner.shape) < 1 or region.area > MAX_CELLS_READ:
        return None
    has_room_for_lines = lattice.smaller_pitch >= SMALLEST_LINED
    frame, sides = None, None
    if core is not None and has_room_for_lines:
        sides = drawn_sides(source.edges, lattice, shape)
        frame = _find_frame(sides, inner)
        inner = frame or inner
    samples = Samples(source.image, lattice, shape)
    palette = cluster(samples.colors)
    if palette is None:
        return None
    paper = int(np.bincount(palette.indices[inner.slices].ravel()).argmax())
    is_paper, contrast = palette.indices == paper, samples.contrast(inner)
    is_inked, is_crossed = drawn_cells(source.strong, lattice, shape)
    if 1 - is_paper[inner.slices].mean() >= BLOCKS_SHARE:
        is_crossed &= samples.striped_cells(contrast)
    is_split = samples.split_cells(contrast)
    is_split[is_crossed] |= ~samples.are_tinted(is_crossed)  # a colored line is a drawn route
    candidate = Candidate(lattice, palette, is_inked, is_split)
    if frame is None and core is not None:
        inner = _without_clutter(candidate, inner)
    if sides is not None and inner.area:
        inner = _without_headings(is_inked, sides, inner)
    if not inner.area:
        return None
    if has_room_for_lines:
        lines = find_thin_walls(samples, palette.colors[paper], is_paper, inner)
        candidate = candidate._replace(lines=lines, floor=paper if lines.walls else None)
    return candidate._replace(is_framed=frame is not None), inner


def _find_frame(sides: Borders, core: Window) -> Window | None:
    """The outline of a plot or of a grid. What lies beyond it are labels and buttons."""
    is_drawn = with_lines(Borders(*Lines(*sides).cut(core)))
    block = max(blocks_of(is_drawn), key=lambda each: each.area, default=None)
    if block is None or is_drawn[block.slices].sum() < FRAMED_SHARE * is_drawn.sum():
        return None
    if min(side.mean() for side in rim_sides(is_drawn[block.slices])) < UNBROKEN_SHARE:
        return None
    frame = Window(*(edge // 2 for edge in block)).moved(core.top, core.left)
    return frame if frame.area else None


def _without_headings(is_inked: Flags, sides: Borders, frame: Window) -> Window:
    """The cells within a frame, less a table's row and column headings or a window's title bar."""
    is_lettered, down = is_inked[frame.slices], Lines(*sides).cut(frame).down[:, 1:-1]
    body = is_lettered[MAX_RULERS:, MAX_RULERS:]
    if min(body.shape) < FEWEST_CELLS or body.mean() > 2 * RARELY:
        return frame
    lacks_grid = down[1:].mean() - down[0].mean() > UNRULED_SHARE
    has_title = lacks_grid and is_lettered[0].sum() > MAX_END_CELLS
    is_row, is_col = (_are_rulers(is_lettered, axis) for axis in (1, 0))
    top = max(np.flatnonzero(is_row[:MAX_RULERS]).max(initial=-1) + 1, has_title)
    return frame._replace(top=frame.top + int(top), left=frame.left + int(is_col[0]))


def _are_rulers(is_inked: Flags, axis: int) -> Flags:
    """The rows or columns that are mostly lettered, and not by two dots in a small maze."""
    least = max(MAX_END_CELLS, LETTERED_ROW_SHARE * is_inked.shape[axis])
    return np.asarray(is_inked.sum(axis) > least)


def _without_clutter(candidate: Candidate, core: Window) -> Window:
    """The longest run of rows and of columns between a program's bars, rulers and captions."""
    for axis in (1, 0):
        part = candidate.cut(core)
        is_clutter = part.is_split.mean(axis) > SPLIT_ROW_SHARE
        is_ruler = _are_rulers(part.is_inked, axis)
        is_rare = np.median(part.is_inked.mean(axis)) <= RARELY + 2 / core.shape[axis]
        if is_rare and len(runs_of(is_ruler)) <= MAX_RULERS:
            is_clutter |= is_ruler
        if axis == 1:
            is_clutter |= _caption_rows(part)
        first, last = max(runs_of(~is_clutter), key=lambda run: run[1] - run[0], default=(0, 0))
        if axis == 1:
            core = core._replace(top=core.top + first, bottom=core.top + last)
        else:
            core = core._replace(left=core.left + first, right=core.left + last)
        if not core.area:
            break
    return core


def _caption_rows(candidate: Candidate) -> Flags:
    """Rows above or below all the blocks that have more lettered cells than two ends would."""
    is_inked, is_caption = candidate.is_inked, np.zeros(len(candidate.is_inked), bool)
    # The commonest color is the paper's. A blurred caption gives cells a third.
    is_block = np.isin(candidate.palette.indices, candidate.main_colors[1:2])
    is_block &= ~is_inked & ~candidate.is_split
    if is_block.sum() > 2 * MAX_END_CELLS and (blocks := bounding_box(is_block)):
        rows, cols = blocks.slices
        is_caption = is_inked[:, cols].sum(axis=1) > MAX_END_CELLS
        is_caption[rows] = False
    return is_caption
