"""Where a map begins and ends on a picture's lattice."""

import numpy as np

from tilewright.board.colors import code_of
from tilewright.grid import Flags, Window
from tilewright.io.drawn.fences import MAX_WALLED_SHARE
from tilewright.io.drawn.geometry import (
    FOUR_WAY,
    RIM_SHARE,
    bounding_box,
    is_ringed,
    rim_sides,
    runs_of,
)
from tilewright.io.drawn.sheet import is_dark
from tilewright.io.pictures.candidate import MAX_END_CELLS, Candidate, read_candidate
from tilewright.io.pictures.edges import EdgedImage
from tilewright.io.pictures.lattice import FEWEST_CELLS, SLACK, Lattice
from tilewright.io.pictures.outer_wall import find_ring, with_lines
from tilewright.io.pictures.strokes import drawn_sides
from tilewright.io.pictures.thin_walls import ThinWalls
from tilewright.io.pictures.wall_color import (
    MANY_OBSTACLES,
    as_dark_rooms,
    as_field,
    as_maze,
    darkest_first,
    with_known_colors,
)
from tilewright.routing import Router

# A closed outer wall has at most so many openings, of so many blocks each.
MAX_OPENINGS, WIDEST_OPENING = 4, 3
# An end may lie this many cells outside a maze.
END_REACH = 2
# On bare paper, lines on less of the sides than this are a curve in a plot, and no maze.
LEAST_WALLED_SHARE = 0.05


def map_around(source: EdgedImage, lattice: Lattice, box: Window) -> Candidate | None:
    """The map whose edges lie in a box of pixels."""
    picture = source.box
    whole, core = lattice.cells_in(picture), lattice.cells_in(box)
    misses = np.abs(np.subtract(lattice.box_of(whole), picture)).reshape(2, 2).max(axis=0)
    # The picture then has no margin, or one of whole cells.
    fills_picture = (misses <= [max(1, SLACK / 2 * axis.pitch) for axis in lattice]).all()
    region = whole if fills_picture else core.grown(1).within(whole)
    if (found := read_candidate(source, lattice, region, core)) is None:
        return None
    candidate, core = found
    if candidate.lines.walls:
        return _map_of_lines(_without_caption(source, candidate.cut(core)))
    return _map_of_blocks(candidate, core, fills_picture=bool(fills_picture))


def map_within(source: EdgedImage, lattice: Lattice, box: Window) -> Candidate | None:
    """The map that is exactly the cells in a box of pixels."""
    if (found := read_candidate(source, lattice, lattice.cells_in(box))) is None:
        return None
    # Stated cells show where the map ends, as a frame does.
    candidate = found[0]._replace(is_framed=True)
    return candidate if candidate.lines.walls else with_known_colors(candidate)


def _without_caption(source: EdgedImage, candidate: Candidate) -> Candidate:
    """Drop a first or last row whose outer wall is text: it has no long edge, and joins no wall."""
    assert candidate.lines.walls is not None
    (across, down), (rows, cols) = candidate.lines.walls, candidate.window.shape
    is_caption = []
    for line, row in ((0, 0), (rows, rows - 1)):
        is_apart = across[line].any() and not down[row].any() and rows > FEWEST_CELLS
        strip = candidate.lattice.moved(line, 0), (0, cols)
        is_caption.append(is_apart and not drawn_sides(source.edges.long(), *strip).across.any())
    return candidate.cut(Window(int(is_caption[0]), 0, rows - int(is_caption[1]), cols))


def _map_of_lines(candidate: Candidate) -> Candidate | None:
    def within(window: Window) -> Candidate:
        return candidate.cut(Window(*(edge // 2 for edge in window)))

    assert candidate.lines.walls is not None
    blocks = with_lines(candidate.lines.walls)
    ring = find_ring(blocks)
    if ring is not None and _is_closed(blocks[ring.slices], widest_gate=1):
        maze = within(ring)
        share = _walled_share(maze)
        if (0 if maze.lines.has_grid else LEAST_WALLED_SHARE) < share <= MAX_WALLED_SHARE:
            return maze._replace(is_closed=True)
        # Its lines are only a frame or a grid, which stood out against the margin.
        no_walls = ThinWalls(has_grid=share > MAX_WALLED_SHARE or maze.lines.has_grid)
        return with_known_colors(maze._replace(lines=no_walls, floor=None, is_framed=True))
    if candidate.lines.has_grid:
        return candidate
    if _is_dark(candidate, candidate.floor):
        return None  # light lines with no wall around them are corridors
    drawn = bounding_box(blocks)
    return drawn and within(drawn)


def _walled_share(candidate: Candidate) -> float:
    """Of the sides between two cells of floor."""
    assert candidate.lines.walls is not None
    (across, down), is_floor = candidate.lines.walls, candidate.palette.indices == candidate.floor
    level = across[1:-1][is_floor[:-1] & is_floor[1:]]
    weights = np.append(level, down[:, 1:-1][is_floor[:, :-1] & is_floor[:, 1:]])
    return np.count_nonzero(weights) / max(len(weights), 1)


def _map_of_blocks(candidate: Candidate, core: Window, *, fills_picture: bool) -> Candidate:
    """The edges in the `core` may be those of a maze alone, or of the blank cells around it too.

    And where the outer wall has the color of the margin, they end before the map does.
    """
    indices, is_drawn_in = candidate.palette.indices, candidate.is_split | candidate.is_inked
    is_clutter = is_drawn_in.copy()
    is_clutter[core.slices] = False
    whole = candidate.window if fills_picture and not is_clutter.any() else core
    is_end = ~np.isin(indices, candidate.main_colors) & ~is_drawn_in
    in_core = candidate.cut(core)
    walls = {wall: (indices == wall) & ~is_clutter for wall in darkest_first(in_core)}

    def holds_all(window: Window, is_there: Flags) -> bool:
        return bool(is_there[whole.slices].sum() <= is_there[window.slices].sum())

    if (rooms := as_dark_rooms(in_core)) is not None:
        assert rooms.wall is not None
        rock = bounding_box(walls[rooms.wall][core.slices]) or rooms.window
        window = _with_rim(walls[rooms.wall], rock.moved(core.top, core.left))
        # Light obstacles on a dark floor are no rock, and the floor goes on beyond them.
        if candidate.is_framed or not holds_all(window, ~np.isin(indices, candidate.main_colors)):
            window = window.joined(core)
        return candidate.cut(window)._replace(wall=rooms.wall, floor=rooms.floor)

    darkest = next(iter(walls), None)
    has_dark_floor = darkest is not None and as_field(in_core).floor == darkest
    # A straight corridor from gate to gate cuts off a part that seems to lie beyond the frame.
    parts = [whole, candidate.window] if candidate.is_framed else [whole]
    tried = [
        (wall, ring.moved(part.top, part.left))
        for part in parts
        for wall, is_wall in walls.items()
        if (ring := find_ring(is_wall[part.slices]))
    ]
    tried += [(wall, _with_rim(is_wall, core)) for wall, is_wall in walls.items()]
    # Ends that lie far outside a ring make it a building in a field.
    closed = [
        (wall, window)
        for wall, window in tried
        if _is_closed(walls[wall][window.slices])
        and holds_all(window.grown(END_REACH).within(candidate.window), is_end)
    ]

    def shuts_ends_out(wall: int, window: Window) -> bool:
        """A corridor that loops inside a maze is a ring too, but has no gate for each end."""
        outside = is_end[whole.slices].sum() - is_end[window.slices].sum()
        return bool(len(_gate_widths(walls[wall][window.slices])) < outside <= MAX_END_CELLS)

    # A caption in the margin makes gaps there, but no gates.
    gated = [box for wall, box in closed if _gate_widths((walls[wall] | is_clutter)[box.slices])]

    def is_corridor(wall: int, window: Window) -> bool:
        """A ring just within another is a corridor if the outer has gates, as no margin does."""
        return shuts_ends_out(wall, window) or window.grown(1) in gated

    for wall, window in sorted(closed, key=lambda each: is_corridor(*each)):
        if maze := as_maze(candidate.cut(window), wall):
            return maze
    # A ring of the lighter color around no maze is more likely a corridor.
    for wall, window in closed:
        if wall == darkest and not has_dark_floor and holds_all(window, walls[wall] & ~is_drawn_in):
            return candidate.cut(window)._replace(is_closed=True)
    if candidate.is_framed or _has_margin(candidate, core):
        whole = core
    elif whole == core and darkest is not None and _is_dark(candidate, darkest):
        whole = core if has_dark_floor else _with_rim(walls[darkest], core)
    return as_field(candidate.cut(whole))


def _has_margin(candidate: Candidate, core: Window) -> bool:
    """Many obstacles, strewn at random, would not leave every side of their field blank."""
    indices, main = candidate.palette.indices, candidate.main_colors
    if not main or not candidate.window.grown(-1).covers(core):
        return False
    return bool(Router(indices[core.slices] != main[0], FOUR_WAY).regions().max() >= MANY_OBSTACLES)


def _is_dark(candidate: Candidate, index: int | None) -> bool:
    return index is not None and is_dark(code_of(candidate.palette.colors[index]))


def _is_closed(is_wall: Flags, widest_gate: int = WIDEST_OPENING) -> bool:
    if not is_ringed(is_wall):
        return False
    gates = _gate_widths(is_wall)
    return len(gates) <= MAX_OPENINGS and max(gates, default=0) <= widest_gate


def _gate_widths(is_wall: Flags) -> list[int]:
    return [end - start for side in rim_sides(is_wall) for start, end in runs_of(~side)]


def _with_rim(is_wall: Flags, window: Window) -> Window:
    """With a row of wall more at each side that has one beyond it, and is not wall itself."""
    edges, wider = list(window), window.grown(1).within(Window(0, 0, *is_wall.shape))
    (rows, cols), (more_rows, more_cols) = window.slices, wider.slices
    strips = *rim_sides(is_wall[more_rows, cols])[:2], *rim_sides(is_wall[rows, more_cols])[2:]
    for edge, own, beyond in zip((0, 2, 1, 3), rim_sides(is_wall[rows, cols]), strips, strict=True):
        if beyond.all() and own.mean() <= RIM_SHARE:
            edges[edge] = wider[edge]
    return Window(*edges)
