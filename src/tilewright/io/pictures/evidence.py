"""How well a picture's edges bear out a candidate: its score, and whether it is the whole map."""

import math

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Window
from tilewright.io.drawn.geometry import is_framed, is_thick
from tilewright.io.drawn.sheet import Borders
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.edges import EdgedImage, EdgeMap
from tilewright.io.pictures.lattice import FEWEST_CELLS, THICK_SHARE, Lattice
from tilewright.io.pictures.marks import Mark
from tilewright.io.pictures.sampling import sides_between
from tilewright.io.pictures.strokes import drawn_sides, used_lines

# Of `Axis.fit`. Blocks need less, as their colors are checked too, and they may hold letters.
LEAST_FIT_OF_LINES, LEAST_FIT_OF_BLOCKS = 0.75, 0.5
# A score grows with this power of the pitch, as finer lattices fit more edges by chance.
PITCH_POWER = 0.25
# A walled maze beats a wider reading that takes in its caption too.
MAZE_BONUS = 2
# And a framed field beats one that takes in labels or a toolbar.
FRAME_BONUS = 1.5
# A map must have this share of the strong edges around it, or it may be a part of something askew.
COVERED_SHARE = 0.85
# One that has an outer wall, a frame or a grid shows where it ends, and needs less.
BOUNDED_COVERED_SHARE = 0.5
# Unless it is a walled maze, it must also have this share of the whole picture's strong edges.
MAIN_SHARE = 0.25
# A map of this many cells is no chance likeness.
FEW_CELLS = 64
# A map goes on if this share of its own walls lies within so many cells beyond it.
BEYOND_SHARE, CELLS_BEYOND = 0.12, 6
# Only the middle of one block's side counts as a long edge, which is this share of it.
LONG_SIDE_SHARE = 0.25
# Edges on fewer lines than this fit many lattices, unless those are nearly all the lines there are.
FEWEST_LINES_DRAWN = 6
# But a walled maze shows its pitch once it uses more than this share of its lines.
MAZE_LINES_SHARE = 0.5
# A lattice with this coherence fits exactly, but for blur and rounding.
EXACT_COHERENCE = 0.97
# Cells are oblong from this ratio of their sides.
OBLONG = 1.25
# This share of the lines between oblong cells must have an edge.
OBLONG_LINES_SHARE = 0.7
# A wall may end this share of a side from a post, besides its own thickness.
POST_SLACK = 0.15
# Walls are as thick one way as the other, to within this many pixels.
UNEVEN_WALLS = 2
# A dot lies on a line if its middle is within this share of a cell of it.
ON_A_LINE = 0.15
# An arrow or a caption may make so many sides of the outer wall look partly walled.
RAGGED_SIDES = 1
# With a grid, this share of the blocks' sides has an edge. A maze's walls give half of them one.
GRIDDED_SHARE = 0.8


def score_of(source: EdgedImage, candidate: Candidate) -> float:
    """The weight of the edges that lie on its lines, less the others. 0 if they fit badly."""
    edges = source.edges.within(with_outer_lines(candidate)).without_marks()
    total = 0.0
    for each, axis in zip(edges, candidate.lattice, strict=True):
        fit = axis.fit(each, has_lines=candidate.lines.has_grid or bool(candidate.lines.walls))
        if fit < (LEAST_FIT_OF_LINES if candidate.lines.walls else LEAST_FIT_OF_BLOCKS):
            return 0
        total += fit * axis.coherence**2 * each.weight.sum() * axis.pitch**PITCH_POWER
    # The outline of a few cells outweighs all within it, and fits many lattices.
    if candidate.lines.walls and candidate.window.area < FEW_CELLS:
        inside = candidate.box.grown(-round(candidate.lattice.smaller_pitch / 3))
        for each, axis in zip(edges.within(inside).long(), candidate.lattice, strict=True):
            if len(each.at) and axis.fit(each, has_lines=True) < LEAST_FIT_OF_BLOCKS:
                return 0
    return total * _bonus(candidate)


def gain_of(coarser: Candidate, finer: Candidate) -> float:
    """The factor by which a score grows when the same edges are read on a coarser lattice."""
    wider = math.pow(coarser.lattice.area / finer.lattice.area, PITCH_POWER / 2)
    return wider * _bonus(coarser) / _bonus(finer)


def _bonus(candidate: Candidate) -> float:
    if candidate.is_maze:
        return MAZE_BONUS
    return FRAME_BONUS if candidate.is_framed else 1


def shows_its_pitch(source: EdgedImage, candidate: Candidate) -> bool:
    """Whether enough of its lines are drawn. One bar in a frame does not tell the cells around it.

    Any bars at all fit a lattice that is fine enough one way, so oblong cells need more.
    """
    shape, lines = np.array(candidate.window.shape), candidate.lines
    if _is_plain_block_maze(candidate):
        return True
    if lines.walls and not lines.has_grid:
        sides = sides_of(source.edges.without_marks(), candidate)
        drawn = _count_lines(Borders(*map(np.minimum, sides, lines.walls)))
    else:
        drawn = _count_lines(sides_of(source.edges, candidate))
    ended = np.zeros_like(drawn)
    needs_more = (drawn <= shape).any() or candidate.lattice.aspect >= OBLONG
    walls = lines.walls if needs_more and candidate.is_clear_maze else None
    if walls and _ends_at_posts(source, candidate, walls):
        ended = np.array([each.sum() for each in used_lines(walls)])
    drawn = np.maximum(drawn, ended)
    is_few = drawn < FEWEST_LINES_DRAWN
    # The outer two may be the picture's own edges.
    is_enough = ~is_few | (drawn >= shape - 1)
    if candidate.is_clear_maze:
        is_enough |= drawn > MAZE_LINES_SHARE * shape
    if lines.walls:
        is_enough &= drawn > MAZE_LINES_SHARE * (shape + 1)
    if candidate.lattice.aspect >= OBLONG:
        is_enough &= ~is_few | (drawn >= shape)
        # Letters in the middles of cells have short edges on the lines of half the pitch.
        long = _long_sides_of(source.edges, candidate)
        is_enough &= np.maximum(_count_lines(long), ended) >= OBLONG_LINES_SHARE * shape
    return bool(is_enough.all() and drawn.min() >= FEWEST_CELLS)


def _is_plain_block_maze(candidate: Candidate) -> bool:
    """Whether its walls and corridors are all one cell wide, as they are on no finer lattice."""
    is_wall, lattice = candidate.palette.indices == candidate.wall, candidate.lattice
    is_even = all(axis.thickness < THICK_SHARE for axis in lattice)
    if candidate.lines.walls or not is_even or lattice.coherence < EXACT_COHERENCE:
        return False
    return candidate.is_clear_maze and not (is_thick(is_wall) or is_thick(~is_wall))


def _ends_at_posts(source: EdgedImage, candidate: Candidate, walls: Borders) -> bool:
    """Whether its walls end at posts, and not partway along a side. Then ends show the pitch."""
    lattice, shape, edges = candidate.lattice, candidate.window.shape, source.edges.without_marks()
    thinner, thicker = sorted(axis.line_width for axis in lattice)
    if thicker > thinner + UNEVEN_WALLS and lattice.aspect >= OBLONG:
        return False  # a wrong pitch makes up for its misfit with thicker walls
    slack = POST_SLACK + max(axis.thickness for axis in lattice)
    begun = drawn_sides(source.strong.without_marks(), lattice, shape, slack)
    whole = drawn_sides(edges, lattice, shape, 1 - slack)
    level, upright = sides_between(candidate.palette.indices == candidate.floor, outside=True)
    sides = zip(walls, begun, whole, (level.T, upright), strict=True)
    across, down = (blank & (wall | part > 0) & (full == 0) for wall, part, full, blank in sides)
    is_even_within = not (across[1:-1].any() or down[:, 1:-1].any())
    return is_even_within and bool(across.sum() + down.sum() <= RAGGED_SIDES)


def is_refuted_by(candidate: Candidate, mark: Mark) -> bool:
    """A dot lies within a cell. On an inner line of a few loosely fitted cells, it refutes them."""
    if candidate.window.area >= FEW_CELLS or candidate.lattice.coherence >= EXACT_COHERENCE:
        return False
    is_inside = candidate.box.covers(mark.box)
    pairs = zip(candidate.lattice, mark.middle, strict=True)
    return is_inside and any(axis.distance_to(at) < ON_A_LINE for axis, at in pairs)


def is_piece_of_wall(candidate: Candidate, mark: Mark) -> bool:
    """Faint colored walls break into blobs, which run along the lines for more than a cell."""
    rows, cols = candidate.lattice
    if not candidate.lines.walls or max(mark.box.shape) <= max(rows.pitch, cols.pitch):
        return False
    distances = np.minimum(rows.distance_to(mark.ys + 0.5), cols.distance_to(mark.xs + 0.5))
    return with_outer_lines(candidate).covers(mark.box) and bool((distances < ON_A_LINE).all())


def has_gridded_walls(source: EdgedImage, candidate: Candidate) -> bool:
    """Whether its lines are blocks on a grid of half the pitch, which takes a little off each."""
    if not candidate.lines.walls or max(axis.thickness for axis in candidate.lattice) < THICK_SHARE:
        return False
    halved = Lattice(*(axis.halved() for axis in candidate.lattice))
    rows, cols = candidate.window.shape
    sides = drawn_sides(source.edges, halved, (2 * rows + 1, 2 * cols + 1), LONG_SIDE_SHARE)
    return all(each.mean() > GRIDDED_SHARE for each in sides)


def _count_lines(sides: Borders) -> NDArray[np.intp]:
    """The level lines and the upright ones that have any of these sides."""
    return np.array([sides.across.any(axis=1).sum(), sides.down.any(axis=0).sum()])


def is_whole_map(source: EdgedImage, candidate: Candidate, box: Window) -> bool:
    """Whether it is more than a part of something larger that fits the lattice by chance."""
    is_large = candidate.window.area >= FEW_CELLS
    if candidate.is_maze and is_large:
        return True
    is_bounded = candidate.is_framed or candidate.lines.has_grid
    if not (candidate.is_closed or (is_bounded and is_large)):
        return covers(source, candidate, source.box)
    return (
        not _has_walls_beyond(source, candidate)
        and covers(source, candidate, source.box, MAIN_SHARE)
        and covers(source, candidate, box if is_large else source.box, BOUNDED_COVERED_SHARE)
    )


def has_drawn_rim(source: EdgedImage, candidate: Candidate) -> bool:
    """Whether straight edges run around it, and no caption that has a wall's amount of ink."""
    return is_framed(_long_sides_of(source.strong, candidate))


def _has_walls_beyond(source: EdgedImage, candidate: Candidate) -> bool:
    """Whether there are walls just beyond it, where its grid has merely faded.

    Walls have edges both ways, and a toolbar has long ones only one way.
    """
    wider, inner = candidate.window.grown(CELLS_BEYOND), np.s_[CELLS_BEYOND:-CELLS_BEYOND]
    lattice = candidate.lattice.moved(wider.top, wider.left)
    own = sides_of(source.strong, candidate)
    around = drawn_sides(source.strong.long(), lattice, wider.shape, LONG_SIDE_SHARE)
    for each in around:
        each[inner, inner] = 0
    return any(
        all(b[band].sum() > BEYOND_SHARE * a.sum() for a, b in zip(own, around, strict=True))
        for band in (np.s_[inner, :], np.s_[:, inner])
    )


def covers(
    source: EdgedImage, candidate: Candidate, box: Window, share: float = COVERED_SHARE
) -> bool:
    """Whether it has that share of the strong edges that a box has."""
    weight_in = source.strong.weight_in
    return weight_in(with_outer_lines(candidate)) >= share * weight_in(box)


def sides_of(edges: EdgeMap, candidate: Candidate) -> Borders:
    """Those of its cells' sides that have an edge."""
    return drawn_sides(edges, candidate.lattice, candidate.window.shape)


def _long_sides_of(edges: EdgeMap, candidate: Candidate) -> Borders:
    return drawn_sides(edges.long(), candidate.lattice, candidate.window.shape, LONG_SIDE_SHARE)


def with_outer_lines(candidate: Candidate) -> Window:
    """Its pixels, with the outer halves of its outer lines."""
    return candidate.box.grown(math.ceil(max(axis.pitch for axis in candidate.lattice) / 3))
