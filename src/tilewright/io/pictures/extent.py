"""Where a map begins and ends on a picture's lattice, and which of its colors is the wall."""

import numpy as np

from tilewright.grid import Flags, Window
from tilewright.io.drawn.fences import MAX_WALLED_SHARE
from tilewright.io.drawn.geometry import (
    CONNECTED_SHARE,
    FOUR_WAY,
    RIM_SHARE,
    SMALLEST_MAZE,
    Endpoints,
    WallGuess,
    bounding_box,
    is_ringed,
    is_thick,
    rim_sides,
    runs_of,
)
from tilewright.io.drawn.sheet import Borders, is_dark
from tilewright.io.pictures.candidate import Candidate, read_candidate
from tilewright.io.pictures.edges import EdgedImage
from tilewright.io.pictures.lattice import SLACK, Lattice
from tilewright.io.pictures.outer_wall import find_ring, with_lines
from tilewright.io.pictures.thin_walls import ThinWalls
from tilewright.routing import Router
from tilewright.scene.palette import code_of

# A closed outer wall has at most so many openings, of so many blocks each.
MAX_OPENINGS, WIDEST_OPENING = 4, 3
# An end may lie this many cells outside a maze.
END_REACH = 2
# In an open field, this share of the floor is connected.
OPEN_SHARE = 0.6
# And no obstacle there has more than this share of the walls.
SCATTERED_SHARE = 0.5
MANY_OBSTACLES = 12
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
    if lines := candidate.cut(core).lines.walls:
        return _map_of_lines(candidate.cut(core), lines)
    return _map_of_blocks(candidate, core, fills_picture=bool(fills_picture))


def map_within(source: EdgedImage, lattice: Lattice, box: Window) -> Candidate | None:
    """The map that is exactly the cells in a box of pixels."""
    if (found := read_candidate(source, lattice, lattice.cells_in(box))) is None:
        return None
    return found[0] if found[0].lines.walls else _with_known_colors(found[0])


def _with_known_colors(candidate: Candidate) -> Candidate:
    """With the wall and the floor of a map of blocks, where its layout tells."""
    mazes = (_with_wall(candidate, wall) for wall in _darkest_first(candidate))
    maze = next((each for each in mazes if each.wall is not None), None)
    return _as_dark_rooms(candidate) or maze or _as_field(candidate)


def _map_of_lines(candidate: Candidate, lines: Borders) -> Candidate | None:
    def within(window: Window) -> Candidate:
        return candidate.cut(Window(*(edge // 2 for edge in window)))

    blocks = with_lines(lines)
    ring = find_ring(blocks)
    if ring is not None and _is_closed(blocks[ring.slices], widest_gate=1):
        maze = within(ring)
        share = _walled_share(maze)
        if (0 if maze.lines.has_grid else LEAST_WALLED_SHARE) < share <= MAX_WALLED_SHARE:
            return maze._replace(is_closed=True)
        # Its lines are only a frame or a grid, which stood out against the margin.
        no_walls = ThinWalls(has_grid=share > MAX_WALLED_SHARE or maze.lines.has_grid)
        return _with_known_colors(maze._replace(lines=no_walls, floor=None, is_framed=True))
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
    walls = {wall: (indices == wall) & ~is_clutter for wall in _darkest_first(candidate.cut(core))}

    if (rooms := _as_dark_rooms(candidate.cut(core))) is not None:
        assert rooms.wall is not None
        rock = bounding_box(walls[rooms.wall][core.slices]) or rooms.window
        window = _with_rim(walls[rooms.wall], rock.moved(core.top, core.left))
        return candidate.cut(window)._replace(wall=rooms.wall, floor=rooms.floor)

    def holds_all(window: Window, is_there: Flags) -> bool:
        return bool(is_there[whole.slices].sum() <= is_there[window.slices].sum())

    darkest = next(iter(walls), None)
    has_dark_floor = darkest is not None and _as_field(candidate.cut(core)).floor == darkest
    # A straight corridor from gate to gate cuts off a part that seems to lie beyond the frame.
    tried = [
        (wall, ring.moved(part.top, part.left))
        for part in dict.fromkeys([whole, candidate.window if candidate.is_framed else whole])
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
    for wall, window in closed:
        if (maze := _with_wall(candidate.cut(window), wall)).wall is not None:
            return maze
    # A ring of the lighter color around no maze is more likely a corridor.
    for wall, window in closed:
        if wall == darkest and not has_dark_floor and holds_all(window, walls[wall] & ~is_drawn_in):
            return candidate.cut(window)._replace(is_closed=True)
    if candidate.is_framed or _has_margin(candidate, core):
        whole = core
    elif whole == core and darkest is not None and _is_dark(candidate, darkest):
        whole = core if has_dark_floor else _with_rim(walls[darkest], core)
    return _as_field(candidate.cut(whole))


def _has_margin(candidate: Candidate, core: Window) -> bool:
    """Many obstacles, strewn at random, would not leave every side of their field blank."""
    indices, main = candidate.palette.indices, candidate.main_colors
    if not main or not candidate.window.grown(-1).covers(core):
        return False
    return bool(Router(indices[core.slices] != main[0], FOUR_WAY).regions().max() >= MANY_OBSTACLES)


def _end_cells(candidate: Candidate) -> Flags | None:
    """Those of a map of blocks in two colors, if it has two."""
    main = candidate.main_colors
    if candidate.lines.walls or len(main) != 2:
        return None
    is_colored = ~np.isin(candidate.palette.indices, main)
    kinds = is_colored, is_colored | candidate.is_inked
    return next((is_end for is_end in kinds if is_end.sum() == 2), None)


def _as_dark_rooms(candidate: Candidate) -> Candidate | None:
    """Dark is the floor if it is one web of rooms that holds both ends, and is no outer wall."""
    if (is_end := _end_cells(candidate)) is None:
        return None
    floor, wall = _darkest_first(candidate)
    is_dark_cell, is_rock = (candidate.palette.indices == index for index in (floor, wall))
    regions = Router(is_dark_cell | is_end, FOUR_WAY).regions()
    first, second = regions[is_end]
    is_room = is_dark_cell & (regions == first)
    web = bounding_box(is_room)
    if first != second or web is None or is_ringed(is_room[web.slices]) or not is_thick(is_room):
        return None
    # A room gives an end two neighbors or more, as does a corridor that leads on.
    around = np.pad(is_room, 1).astype(np.uint8)
    neighbors = around[:-2, 1:-1] + around[2:, 1:-1] + around[1:-1, :-2] + around[1:-1, 2:]
    is_held = (neighbors[is_end] >= 2).all() and not is_rock[is_end].any()
    is_main = is_room.sum() >= CONNECTED_SHARE * is_dark_cell[web.slices].sum()
    # Dark walls around light rooms are such a web too, but they shut the ends off from the margin.
    light = Router(np.pad(~is_room, 1, constant_values=True), FOUR_WAY).regions()
    is_shut_in = (light[1:-1, 1:-1][is_end] != light[0, 0]) & (neighbors[is_end] < 4)
    is_rooms = is_held and is_main and not is_shut_in.all()
    return candidate._replace(wall=wall, floor=floor) if is_rooms else None


def _as_field(candidate: Candidate) -> Candidate:
    """Of two colors, the commoner is the floor if it holds the ends among scattered obstacles.

    So it is if it is the lighter, and the other walls both ends in together.
    """
    if (is_end := _end_cells(candidate)) is None:
        return candidate
    floor, wall = candidate.main_colors
    is_walked = (candidate.palette.indices != wall) | is_end
    regions = Router(is_walked, FOUR_WAY).regions()
    sizes = np.bincount(regions.ravel())[regions[is_end]]
    obstacles = np.bincount(Router(~is_walked, FOUR_WAY).regions().ravel(), minlength=2)[1:]
    holds_ends = sizes.max() >= OPEN_SHARE * is_walked.sum() and sizes.min() > 1
    is_scattered = obstacles.max() <= SCATTERED_SHARE * obstacles.sum()
    first, second = regions[is_end]
    is_walled_in = first == second and first not in np.concatenate(rim_sides(regions))
    is_floor = (holds_ends and is_scattered) or (
        is_walled_in and wall == _darkest_first(candidate)[0]
    )
    return candidate._replace(wall=wall, floor=floor) if is_floor else candidate


def _darkest_first(candidate: Candidate) -> list[int]:
    """The two commonest colors, either of which may be the wall."""
    return sorted(candidate.main_colors[:2], key=lambda index: sum(candidate.palette.colors[index]))


def _is_dark(candidate: Candidate, index: int | None) -> bool:
    return index is not None and is_dark(code_of(candidate.palette.colors[index]))


def _is_closed(is_wall: Flags, widest_gate: int = WIDEST_OPENING) -> bool:
    if not is_ringed(is_wall):
        return False
    gates = [end - start for side in rim_sides(is_wall) for start, end in runs_of(~side)]
    return len(gates) <= MAX_OPENINGS and max(gates, default=0) <= widest_gate


def _with_rim(is_wall: Flags, window: Window) -> Window:
    """With a row of wall more at each side that has one beyond it, and is not wall itself."""
    edges, wider = list(window), window.grown(1).within(Window(0, 0, *is_wall.shape))
    (rows, cols), (more_rows, more_cols) = window.slices, wider.slices
    strips = *rim_sides(is_wall[more_rows, cols])[:2], *rim_sides(is_wall[rows, more_cols])[2:]
    for edge, own, beyond in zip((0, 2, 1, 3), rim_sides(is_wall[rows, cols]), strips, strict=True):
        if beyond.all() and own.mean() <= RIM_SHARE:
            edges[edge] = wider[edge]
    return Window(*edges)


def _with_wall(candidate: Candidate, wall: int) -> Candidate:
    """A color that rings one web of another is the wall, be it dark or light."""
    is_wall = candidate.palette.indices == wall
    floor = next((index for index in candidate.main_colors if index != wall), None)
    nowhere = np.zeros(is_wall.shape, bool)
    guess = WallGuess(is_wall, ~is_wall, Endpoints("square", nowhere, nowhere))
    colors = candidate.palette.colors
    # Light rooms in dark rock, with a light margin, have that shape too.
    has_rooms = floor is not None and sum(colors[wall]) > sum(colors[floor]) and is_thick(is_wall)
    # A margin shows where a picture's maze ends, so even a small one with gates is no field.
    is_maze = floor is not None and not has_rooms and guess.is_walled_maze(SMALLEST_MAZE)
    return candidate._replace(is_closed=True, wall=wall, floor=floor) if is_maze else candidate
