"""The players' version of a board: a new board, built up from what is known to be public.

Nothing is copied and then deleted, so whatever this module does not name stays secret. Hidden
cells become rock, and rock holds nothing else, so that the two cannot be told apart.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import IMPASSABLE, STANDARD_TERRAINS, Board, Edit, Room, Terrain, markers
from tilewright.board.costs import ENTRY_COST
from tilewright.board.secrets import secret_cells, secret_corridors, walled_sides
from tilewright.board.terrain import THIN_WALL, WALL, tagged
from tilewright.errors import InputError, unknown_name
from tilewright.grid import Cell, Grid
from tilewright.grid.block import Block
from tilewright.routing import Movement, Router

Flags = NDArray[np.bool_]

ALL_SECRETS = "all that the players do not see"
CORRIDOR, SECRET_DOOR, TRAP = "corridor", "secret_door", "trap"
# The rock of a board whose own `wall` is no area.
ROCK = Terrain("solid_rock", cost=IMPASSABLE, blocks_sight=True)
# What players see in place of these terrains, unless they are declared public.
DISGUISES = {TRAP: None, "locked_door": "door"}
# What is built on the ground, and so goes when its cell is secret.
BUILT, PASSAGES = tagged("built"), tagged("passage")

ENDS = (*markers.START_MARKERS, *markers.GOAL_MARKERS)
PLAYERS_START = re.compile(markers.PLAYER_PREFIX + "[0-9]+")
# The public attributes. The first two kinds describe the ground, and stay on a secret cell.
GROUND_FLAGS = (markers.ROUGH, markers.DARK, markers.PAVED)
GROUND_FACTS = (ENTRY_COST, markers.HEIGHT, markers.MOISTURE, markers.TEMPERATURE, markers.TITLE)
FEATURES = (markers.NAME, markers.FORTIFICATION, markers.DEFENSE, markers.FURNITURE)

FOUR_WAY = Movement(diagonals="never")

ROOMS = "rooms"
# These may be declared for a level that happens to have none.
DECLARABLE = (ROOMS, *DISGUISES, *markers.FINDS)


@dataclass(frozen=True)
class PlayersView:
    """`is_hidden` flags the cells that became rock. `rooms` are those that show whole."""

    board: Board
    is_hidden: Flags
    rooms: tuple[Room, ...]


def players_view(
    board: Board,
    public: str | Iterable[str] = (),
    *,
    explored_from: Cell | None = None,
    in_use: Flags | None = None,
) -> PlayersView:
    """`public` names further markers and attributes to show.

    The dead ends that lead to secret ways are shown where a result has them `in_use`. Someone who
    walks the map gives the cell that it is `explored_from`, and is shown them all, to search them.
    """
    declared = _declared(board, public)
    is_way = secret_ways(board)
    is_hidden = _cut_off(board, is_way, explored_from) if is_way.any() else is_way
    is_secret_spot = secret_cells(board, _whole(board)) & ~is_hidden
    terrain = _public_terrain(board, is_hidden, is_secret_spot, declared)
    if is_hidden.any() and explored_from is None:
        is_hidden = is_hidden | _dead_ends(board, terrain, is_hidden, in_use)
    filling = _rock_around(board, is_hidden)
    rocks = {name: _is_solid(board, [name]) & ~is_hidden for name in _rocks(board, filling)}
    rocks[filling.name] = rocks.get(filling.name, np.False_) | is_hidden
    is_shown = ~np.any(list(rocks.values()), axis=0)
    terrain = {name: np.where(is_shown, masks, 0) for name, masks in terrain.items()}
    for name, cells in rocks.items():
        terrain[name] = terrain.get(name, 0) | cells

    used = [name for name, masks in terrain.items() if masks.any()]
    seen = Board(
        board.grid,
        terrains=[each for each in (*board.own_terrains, filling) if each.name in used],
        edges=board.edges,
        origin=board.origin,
        four_way=board.four_way,
    )
    # A room's links may run through secret doors.
    whole = (room for room in board.rooms if not is_hidden[room.cells.indices].any())
    rooms = tuple(replace(room, links=()) for room in whole)
    with seen.edit() as edit:
        for name in sorted(used):
            _add_terrain(edit, seen, name, terrain[name], is_shown)
        _add_attributes(edit, board, declared, is_shown, is_secret_spot, is_hidden)
        _add_markers(edit, board, declared, is_shown, is_secret_spot)
        if ROOMS in declared:
            edit.set_rooms(rooms)
    return PlayersView(seen, is_hidden, rooms)


def _declared(board: Board, public: str | Iterable[str]) -> list[str]:
    names = [public] if isinstance(public, str) else list(public)
    known = dict.fromkeys((*board.markers, *board.attribute_names, *DECLARABLE))
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise unknown_name("marker or attribute to make public", name, known)
    return names


# Which cells are hidden


def secret_ways(board: Board) -> Flags:
    """Secret doors, and the secret cells that form a passage or a nook in the rock."""
    grid, whole = board.grid, _whole(board)
    is_way = _has(board, [SECRET_DOOR]) | secret_corridors(board, whole)
    is_secret = secret_cells(board, whole)
    if not (is_secret & ~is_way).any():
        return is_way
    # Something secret in a room or in the open would be given away by rock in its place.
    is_solid = _has(board, _barriers(board, "area"))
    patches = _patches(grid, is_secret & ~is_solid)
    is_plain = ~is_secret & ~is_solid
    enclosure = np.zeros(board.shape, int)
    for side, is_walled in walled_sides(board, whole).items():
        enclosure += np.where(is_walled, 1, -1 * grid.neighbor_plane(is_plain, side, outside=False))
    is_enclosed = np.bincount(patches.ravel(), enclosure.ravel()) > 0
    is_enclosed[patches[is_way]] = True
    is_enclosed[0] = False
    joined: Flags = is_way | is_enclosed[patches]
    return joined


def _whole(board: Board) -> Block:
    return Block(board.grid, board.grid.window, 0)


def _barriers(board: Board, kind: str) -> list[str]:
    """Players can see, swim or break their way past any other terrain."""
    present = map(board.terrains.__getitem__, board.layers())
    return [terrain.name for terrain in present if terrain.kind == kind and terrain.is_barrier]


def _cut_off(board: Board, is_way: Flags, explored_from: Cell | None) -> Flags:
    """The secret ways, and the ground that cannot be reached without them."""
    grid, is_barrier = board.grid, _is_solid(board, _barriers(board, "area")) & ~is_way
    skeleton = Board(grid, terrains=[THIN_WALL])
    with skeleton.edit() as edit:
        edit.paint(WALL, is_barrier)
        for name in _barriers(board, "side"):
            edit.set_masks(THIN_WALL, skeleton.masks(THIN_WALL.name) | board.masks(name))
    walk, squeeze = Router(skeleton, FOUR_WAY), Router(skeleton, Movement(diagonals="always"))
    is_joined = squeeze.field(is_way).mask
    is_ground = ~is_barrier & ~is_way
    entrances = [explored_from] if explored_from else _entrances(board, walk, is_joined, is_way)
    is_reached = np.zeros(board.shape, bool)
    if entrances := [cell for cell in entrances if is_ground[cell]]:
        is_reached = walk.field(entrances, avoid=is_way).mask
    # Ground that touches a hidden place only at a corner would be an island that points to it.
    is_hidden = squeeze.field(is_way, avoid=is_reached).mask
    is_hidden |= _outside(board, is_ground & ~is_reached & ~is_hidden, is_hidden)
    # The walls of a hidden room would show its shape if they differ from the rock around.
    is_buried = is_barrier & ~_is_near(grid, is_ground & ~is_hidden) & ~_has(board, [WALL])
    return is_hidden | (is_buried & _is_near(grid, is_hidden))


def _outside(board: Board, is_unreached: Flags, is_hidden: Flags) -> Flags:
    """The blank paper around a hidden room, against which rock would show the room's shape."""
    patches, is_by_edge = _patches(board.grid, is_unreached), np.ones(board.shape, bool)
    is_by_edge[1:-1, 1:-1] = False
    is_by_room = _is_near(board.grid, _is_near(board.grid, is_hidden))
    is_blank = ~_has(board, [name for name in board.layers() if name != TRAP])
    is_blank &= ~_has_end(board)
    around = np.intersect1d(patches[is_by_edge], patches[is_by_room])
    return is_unreached & np.isin(patches, np.setdiff1d(around, patches[~is_blank]))


def _entrances(board: Board, walk: Router, is_joined: Flags, is_way: Flags) -> list[Cell]:
    """Where players come in. Only the ground that `is_joined` to a secret way needs one."""
    is_ground = is_joined & ~is_way
    start = markers.first_of(markers.START_MARKERS, board.markers)
    names = [name for name in board.markers if name == start or PLAYERS_START.fullmatch(name)]
    marked = [cell for name in names for cell in board.markers[name]]
    if marked := [cell for cell in marked if walk.is_free(cell) and not is_way[cell]]:
        return marked
    for stairs in ("stairs_up", "stairs_down"):
        if cells := _cells(is_ground & _has(board, [stairs])):
            is_reached = walk.field(cells[0], avoid=is_way).mask
            # Stairs down are as often what the secret way leads to, and that is the lesser part.
            is_likely = stairs == "stairs_up" or 2 * is_reached.sum() > is_ground.sum()
            if is_likely and all(is_reached[cell] for cell in cells):
                return cells
            break
    first = _cells(is_ground)[:1]
    if not first or walk.field(first, avoid=is_way).mask[is_ground].all():
        return first
    raise InputError(
        f"The secret way at {board.addresses.shown(_cells(is_way)[0])} divides the map, and "
        "nothing says on which side the players come in. Put the marker 'start' there."
    )


def _dead_ends(
    board: Board, terrain: dict[str, NDArray[Any]], is_hidden: Flags, in_use: Flags | None
) -> Flags:
    """The passages that would be left pointing at what is hidden."""
    grid, is_dead = board.grid, np.zeros(board.shape, bool)
    is_open = ~is_hidden & ~_is_solid(board, _barriers(board, "area"))
    is_passage = np.zeros(board.shape, bool)
    for name in terrain.keys() & set(PASSAGES):
        is_passage |= terrain[name] != 0
    if in_use is not None:
        is_passage &= ~in_use
    is_passage &= ~_has_end(board)
    ends = _cells(is_hidden & (_count_beside(grid, is_open) > 0))
    while ends:
        for cell in _beside(grid, ends.pop(), is_open):
            if is_passage[cell] and len(_beside(grid, cell, is_open)) <= 1:
                is_open[cell], is_dead[cell] = False, True
                ends.append(cell)
    return is_dead


def _rock_around(board: Board, is_hidden: Flags) -> Terrain:
    """Walls, or another barrier if more of what players see is walled with that."""
    usual = board.terrains[WALL] if board.terrains[WALL].kind == "area" else ROCK
    others = [board.terrains[name] for name in _barriers(board, "area") if name != WALL]
    if not others or not is_hidden.any():
        return usual
    is_ground = ~is_hidden & ~_has(board, _barriers(board, "area"))
    is_in_view = _is_near(board.grid, is_ground) & ~is_hidden
    in_view = {name: np.count_nonzero(masks * is_in_view) for name, masks in board.layers().items()}
    return max((usual, *others), key=lambda each: int(in_view.get(each.name, 0)))


def _rocks(board: Board, filling: Terrain) -> list[str]:
    """The terrains whose cells must hold nothing else, as hidden cells might be among them."""
    areas = [name for name, terrain in board.terrains.items() if terrain.kind == "area"]
    return [name for name in dict.fromkeys((WALL, filling.name)) if name in areas]


# What the shown cells hold


def _public_terrain(
    board: Board, is_hidden: Flags, is_secret_spot: Flags, declared: Collection[str]
) -> dict[str, NDArray[Any]]:
    """Masks by name. Those of areas only tell where they are."""
    terrain: dict[str, NDArray[Any]] = {}
    for name, masks in board.layers().items():
        shown = name if name in declared else DISGUISES.get(name, name)
        if shown is not None and board.terrains[shown].kind == board.terrains[name].kind:
            is_kept = ~is_hidden & ~_features(board, name, is_secret_spot, is_hidden)
            terrain[shown] = terrain.get(shown, 0) | (masks * is_kept)
    if TRAP in board.layers() and TRAP not in declared:
        _cover_traps(board, terrain, is_hidden)
    return terrain


def _features(board: Board, name: str, is_secret_spot: Flags, is_hidden: Flags) -> Flags:
    """The secret cells where a terrain stands on the ground, and is no part of it."""
    terrain = board.terrains[name]
    if name in BUILT or not is_secret_spot.any():
        return is_secret_spot
    if name in STANDARD_TERRAINS or terrain.kind != "area":
        return np.zeros(board.shape, bool)
    # A jungle goes on into the next cell, and a lair does not.
    return is_secret_spot & ~_is_near(
        board.grid, _has(board, [name]) & ~is_secret_spot & ~is_hidden
    )


def _cover_traps(board: Board, terrain: dict[str, NDArray[Any]], is_hidden: Flags) -> None:
    """A trap may take the place of its cell's terrain, and the gap would give it away."""
    grid, areas = board.grid, [name for name in terrain if board.terrains[name].kind == "area"]
    is_bare = ~is_hidden & ~_has(board, [name for name in areas if name in board.layers()])
    is_bare &= ~_has(board, ["locked_door"])
    is_trap = _has(board, [TRAP]) & is_bare
    barriers = _barriers(board, "area")
    is_ground = ~is_trap & ~is_hidden & ~_has(board, barriers)
    # A world's lone clearing is common, so only a drawing on squares is taken to have lost one.
    for name in () if grid.is_hex else set(areas) - {*BUILT, *PASSAGES, *barriers}:
        is_there = terrain[name] != 0
        is_amid = _is_near(grid, is_there) & ~_is_near(grid, is_ground & ~is_there)
        terrain[name] = terrain[name] | (is_trap & is_amid)
    if np.any(terrain.get(CORRIDOR, 0)):
        for room in board.rooms:
            is_bare[room.cells.indices] = False
        patches = _patches(grid, is_trap & is_bare)
        is_by_floor = _count_beside(grid, is_bare & ~is_trap) > 0
        terrain[CORRIDOR] = terrain[CORRIDOR] | ~np.isin(patches, [0, *patches[is_by_floor]])


def _add_terrain(edit: Edit, seen: Board, name: str, masks: NDArray[Any], is_shown: Flags) -> None:
    kind, grid = seen.terrains[name].kind, seen.grid
    if kind == "area":
        edit.paint(name, masks != 0)
        return
    kept = masks.astype(np.uint16)
    if kind == "line":  # a track that runs into the rock would point at a secret door
        for side in range(len(grid.directions)):
            kept[~grid.neighbor_plane(is_shown, side, outside=True)] &= ~np.uint16(1 << side)
        kept[(masks != 0) & (kept == 0)] = grid.center_mask
    edit.set_masks(name, kept)


def _add_attributes(
    edit: Edit,
    board: Board,
    declared: Collection[str],
    is_shown: Flags,
    is_secret_spot: Flags,
    is_hidden: Flags,
) -> None:
    where = dict.fromkeys((*declared, *FEATURES), is_shown & ~is_secret_spot)
    where |= dict.fromkeys((*GROUND_FLAGS, *GROUND_FACTS), is_shown)
    where[markers.TITLE] = ~is_hidden  # it is the whole map's, and may lie on rock
    for name in board.attribute_names:
        if name in where:
            is_set = board.has_attribute(name) & where[name]
            edit.set_attribute(name, is_set, _narrowed(name, board.attribute(name)[is_set]))


def _narrowed(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """In the simplest type that fits, as a hidden cell's value may have widened the whole plane."""
    if values.dtype.kind not in "bif":
        return values
    if name in GROUND_FLAGS:
        return values.astype(bool)
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return whole if np.array_equal(whole, values) else values


def _is_end(name: str) -> bool:
    return name in ENDS or PLAYERS_START.fullmatch(name) is not None


def _add_markers(
    edit: Edit, board: Board, declared: Collection[str], is_shown: Flags, is_secret_spot: Flags
) -> None:
    is_open = is_shown & ~is_secret_spot
    for name in sorted(board.markers):
        if _is_end(name) or name in (markers.TOWN_MARKER, *declared):
            is_public = is_shown if name in markers.START_MARKERS else is_open
            edit.mark(name, [cell for cell in board.markers[name] if is_public[cell]])


# Planes of cells


def _has(board: Board, terrains: Iterable[str]) -> Flags:
    has_any = np.zeros(board.shape, bool)
    for name in terrains:
        has_any |= board.masks(name) != 0
    return has_any


def _has_end(board: Board) -> Flags:
    """The cells marked as a start or a goal."""
    has_end = np.zeros(board.shape, bool)
    for name in filter(_is_end, board.markers):
        has_end[tuple(np.transpose(board.markers[name]))] = True
    return has_end


def _is_solid(board: Board, terrains: Iterable[str]) -> Flags:
    """Cells of these terrains, but for gates and tunnels, which a road or a river runs through."""
    lines = [name for name in board.layers() if board.terrains[name].kind == "line"]
    return _has(board, terrains) & ~_has(board, lines)


def _cells(flags: Flags) -> list[Cell]:
    return [Cell(row, col) for row, col in np.argwhere(flags).tolist()]


def _is_near(grid: Grid, flags: Flags) -> Flags:
    sides = range(len(grid.directions))
    is_near: Flags = np.any([grid.neighbor_plane(flags, side, outside=False) for side in sides], 0)
    return is_near


def _count_beside(grid: Grid, flags: Flags) -> NDArray[np.int64]:
    planes = [grid.neighbor_plane(flags, side, outside=False) for side in grid.straight_sides]
    counts: NDArray[np.int64] = np.sum(planes, axis=0)
    return counts


def _beside(grid: Grid, cell: Cell, flags: Flags) -> list[Cell]:
    around = (grid.neighbor(cell, grid.directions[side]) for side in grid.straight_sides)
    return [other for other in around if other is not None and flags[other]]


def _patches(grid: Grid, flags: Flags) -> NDArray[np.int32]:
    """A number for each connected group of flagged cells, and 0 for the others."""
    return Router(flags, FOUR_WAY, layout=grid.layout, wrap=grid.wrap).regions()
