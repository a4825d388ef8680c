"""The players' version of a board: a new board, built up from what is known to be public.

Nothing is copied and then deleted, so whatever this module does not name stays secret.

- A secret way is a secret door or passage. It and the ground that lies behind it are hidden: they
  become rock. No rock holds anything else, so hidden cells cannot be told from real rock. Only
  a place shows on a wall, such as a tower, if that wall lies beside the ground that is shown.
- Any other cell with the attribute `secret` has a secret feature, such as a lair in a forest. Its
  ground is shown, and what stands on it is not.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import (
    STANDARD_TERRAINS,
    Board,
    Edit,
    Place,
    Room,
    Terrain,
    markers,
)
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.places import COMMAND
from tilewright.board.queries import (
    cells_where,
    has_name_of_cell,
    has_tag,
    has_terrain,
    has_town,
    is_beside,
)
from tilewright.board.secrets import secret_cells, secret_corridors, secret_features, walled_sides
from tilewright.board.terrain import THIN_WALL, WALL, Tag, tagged
from tilewright.errors import InputError, unknown_name
from tilewright.grid import Cell, Flags
from tilewright.grid.block import Block
from tilewright.routing import Movement, Router
from tilewright.scene.geography import REGION_ATTRIBUTES
from tilewright.scene.rock import (
    FOUR_WAY,
    connected_components,
    is_area_barrier,
    rock_for_players,
    without_gates,
)

# Each terrain's masks, by its name. For an area, only whether a mask is zero matters.
Layers = dict[str, NDArray[Any]]

ALL_SECRETS = "all that the players do not see"
# What players see in place of the terrains with these tags, unless they are made public.
DISGUISES: dict[Tag, str | None] = {"trap": None, "locked": "door"}

ENDS = (*markers.START_MARKERS, *markers.GOAL_MARKERS)
# The public attributes. Those of the ground are shown even on a cell with a secret feature.
GROUND_FLAGS = (markers.ROUGH, markers.DARK, markers.PAVED)
GROUND_VALUES = (ENTRY_COST, markers.HEIGHT, markers.MOISTURE, markers.TEMPERATURE)
FEATURES = (markers.NAME, markers.FORTIFICATION, markers.DEFENSE, markers.FURNITURE)
PUBLIC_ATTRIBUTES = (
    *GROUND_FLAGS,
    *GROUND_VALUES,
    *REGION_ATTRIBUTES,
    *FEATURES,
    *markers.MAP_TEXTS,
)
ROOMS, NOTES, ART = "rooms", "notes", "art"
# These may be made public even for a level that happens to have none.
ALWAYS_KNOWN = (ROOMS, NOTES, ART, *markers.FINDS)


@dataclass(frozen=True)
class PlayersView:
    """`is_hidden` flags the cells that became rock, and `is_rock` those and all other rock.

    `rooms` are those with no hidden cell.
    """

    board: Board
    is_hidden: Flags
    is_rock: Flags
    rooms: tuple[Room, ...]


def players_view(
    board: Board,
    public: str | Iterable[str] = (),
    *,
    explored_from: Cell | None = None,
    in_use: Flags | None = None,
) -> PlayersView:
    """`public` names further markers and attributes to show.

    A dead end that leads only to a secret way is hidden too, except on the cells that a route or
    another result has `in_use`. Given the cell that the map is `explored_from`, every dead end is
    shown, so that the explorer can search it.
    """
    public = _check_public_names(board, public)
    is_way = secret_ways(board)
    is_hidden = _hidden_cells(board, is_way, explored_from) if is_way.any() else is_way
    has_secret_feature = secret_features(board) & ~is_hidden
    layers = _public_layers(board, is_hidden, has_secret_feature, public)
    if is_hidden.any() and explored_from is None:
        is_hidden = is_hidden | _dead_ends(board, layers, is_hidden, in_use)

    rocks, is_rock = rock_for_players(board, layers, is_hidden)
    is_shown = ~is_rock
    layers = {name: np.where(is_shown, masks, 0) for name, masks in layers.items()}
    for terrain, cells in rocks.items():
        layers[terrain.name] = layers.get(terrain.name, 0) | (cells & is_rock)

    used = [name for name, masks in layers.items() if masks.any()]
    seen = Board(
        board.grid,
        terrains=[each for each in (*board.own_terrains, *rocks) if each.name in used],
        edges=board.edges,
        origin=board.origin,
        four_way=board.four_way,
    )
    # A room's links may run through secret doors.
    rooms = tuple(
        replace(room, links=(), note=_public_note(room.note, public))
        for room in board.rooms
        if not is_hidden[room.cells.indices].any()
    )
    shows_features = is_shown & ~has_secret_feature
    where_public = dict.fromkeys((*public, *FEATURES), shows_features)
    where_public |= dict.fromkeys((*GROUND_FLAGS, *GROUND_VALUES, *REGION_ATTRIBUTES), is_shown)
    for name in markers.MAP_TEXTS:  # public even where their cell is rock
        cell = board._contents.text_cell(name)
        if cell == (0, 0) or (cell is not None and not (is_hidden | has_secret_feature)[cell]):
            where_public[name] = where_public.get(name, np.zeros(board.shape, bool)).copy()
            where_public[name][cell] = True
    with seen.edit() as edit:
        for name in sorted(used):
            _add_terrain(edit, seen, name, layers[name], is_shown)
        for name in board.attribute_names:
            if name in where_public:
                is_set = board.has_attribute(name) & where_public[name]
                edit.set_attribute(name, is_set, _narrow_type(name, board.attribute(name)[is_set]))
        for name in sorted(board.markers):
            if is_public_marker(name) or name in public:
                is_public = is_shown if name in markers.START_MARKERS else shows_features
                edit.mark(name, [cell for cell in board.markers[name] if is_public[cell]])
        if ROOMS in public:
            edit.set_rooms(rooms)
        if board.places:
            is_in_view = is_beside(board.grid, is_shown, corners=True) & ~is_hidden
            may_show = (is_shown | is_in_view) & ~has_secret_feature
            shown = (each for each in board.places if may_show[each.cell])
            places = (replace(each, note=_public_note(each.note, public)) for each in shown)
            edit.set_places(_public_places(seen, places))
    return PlayersView(seen, is_hidden, is_rock, rooms)


def _public_note(note: str, public: Collection[str]) -> str:
    """Without a command, from whose seed players could make a dungeon and see all its secrets."""
    if NOTES not in public:
        return ""
    return COMMAND.sub("", note).strip() if COMMAND.search(note) else note


def _public_places(seen: Board, places: Iterable[Place]) -> Iterator[Place]:
    """A town's note without its text is left out, as it would show which towns have one."""
    is_town = has_town(seen)
    for place in places:
        is_note = is_town[place.cell] and has_name_of_cell(seen, place)
        if not place.secret and (place.icon or place.note or not is_note):
            yield place


def _check_public_names(board: Board, public: str | Iterable[str]) -> list[str]:
    names = [public] if isinstance(public, str) else list(public)
    disguised = tagged(*DISGUISES, among=board.terrains)
    known = dict.fromkeys((*board.markers, *board.attribute_names, *disguised, *ALWAYS_KNOWN))
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise unknown_name("marker or attribute to make public", name, known)
    return names


# Which cells are hidden


def secret_ways(board: Board) -> Flags:
    """Secret doors, and the secret cells that form a passage or a nook in the rock."""
    grid, whole_map = board.grid, Block(board.grid, board.grid.window, 0)
    is_way = has_tag(board, "secret") | secret_corridors(board, whole_map)
    is_secret = secret_cells(board, whole_map)
    if not (is_secret & ~is_way).any():
        return is_way
    # A nook is a group of secret cells with more wall than floor around it. Any other group stays
    # ground, as rock in the middle of a room or a field would give it away.
    is_barrier = has_terrain(board, is_area_barrier)
    groups = connected_components(grid, is_secret & ~is_barrier)
    is_floor = ~is_secret & ~is_barrier
    enclosure = np.zeros(board.shape, int)
    for side, is_walled in walled_sides(board, whole_map).items():
        enclosure += np.where(
            is_walled, 1, -1 * grid._neighbor_plane(is_floor, side, outside=False)
        )
    is_nook = np.bincount(groups.ravel(), enclosure.ravel()) > 0
    is_nook[groups[is_way]] = True
    is_nook[0] = False
    ways: Flags = is_way | is_nook[groups]
    return ways


def _hidden_cells(board: Board, is_way: Flags, explored_from: Cell | None) -> Flags:
    """The secret ways, and the ground that cannot be reached without them."""
    grid = board.grid
    is_barrier = without_gates(board, has_terrain(board, is_area_barrier)) & ~is_way
    walls_only = Board(grid, terrains=[THIN_WALL])
    with walls_only.edit() as edit:
        edit.paint(WALL, is_barrier)
        for name, masks in board.layers().items():
            if board.terrains[name].kind == "side" and board.terrains[name].is_barrier:
                edit.set_masks(THIN_WALL, walls_only.masks(THIN_WALL.name) | masks)
    four_way = Router(walls_only, FOUR_WAY)
    eight_way = Router(walls_only, Movement(diagonals="always"))
    if explored_from:
        entrances = [explored_from]
    else:
        entrances = _entrances(board, four_way, eight_way.field(is_way).mask & ~is_way, is_way)
    is_ground, is_reached = ~is_barrier & ~is_way, np.zeros(board.shape, bool)
    if entrances := [cell for cell in entrances if is_ground[cell]]:
        is_reached = four_way.field(entrances, avoid=is_way).mask
    # This spreads diagonally too. Ground that touches a hidden place only at a corner would
    # otherwise be left as an island in the rock, and give the place away.
    is_hidden = eight_way.field(is_way, avoid=is_reached).mask
    is_hidden |= _blank_surroundings(board, is_ground & ~is_reached & ~is_hidden, is_hidden)
    # The walls of a hidden room would show its shape if they differ from the rock around.
    is_out_of_view = is_barrier & ~is_beside(grid, is_ground & ~is_hidden, corners=True)
    is_odd_wall = is_out_of_view & ~has_tag(board, "wall")
    return is_hidden | (is_odd_wall & is_beside(grid, is_hidden, corners=True))


def _blank_surroundings(board: Board, is_unreached: Flags, is_hidden: Flags) -> Flags:
    """The empty cells between a hidden room's walls and the map's edge.

    A drawn map often leaves its outside blank. Were that shown, the rock that fills the room would
    stand out against it in the room's shape.
    """
    grid, is_by_edge = board.grid, np.ones(board.shape, bool)
    is_by_edge[1:-1, 1:-1] = False
    is_by_room = is_beside(grid, is_beside(grid, is_hidden, corners=True), corners=True)
    has_content = has_terrain(board, lambda terrain: "trap" not in terrain.tags) | _has_end(board)
    groups = connected_components(grid, is_unreached)
    around = np.intersect1d(groups[is_by_edge], groups[is_by_room])
    return is_unreached & np.isin(groups, np.setdiff1d(around, groups[has_content]))


def _entrances(board: Board, router: Router, is_ground: Flags, is_way: Flags) -> list[Cell]:
    """Where players come in. `is_ground` is the ground on every side of the secret ways."""
    start = markers.first_of(markers.START_MARKERS, board.markers)
    names = [
        name for name in board.markers if name == start or markers.PLAYERS_START.fullmatch(name)
    ]
    marked = [cell for name in names for cell in board.markers[name]]
    if marked := [cell for cell in marked if router.is_free(cell) and not is_way[cell]]:
        return marked
    stairs_up = cells_where(is_ground & has_tag(board, "upward"))
    if stairs := stairs_up or cells_where(is_ground & has_tag(board, "stairs")):
        is_reached = router.field(stairs[0], avoid=is_way).mask
        # Stairs down are often what a secret way hides, so they count only in the larger part.
        is_likely = stairs_up or 2 * is_reached.sum() > is_ground.sum()
        if is_likely and all(is_reached[cell] for cell in stairs):
            return stairs
    first = cells_where(is_ground)[:1]
    if not first or router.field(first, avoid=is_way).mask[is_ground].all():
        return first
    raise InputError(
        f"The secret way at {board._addresses.shown(cells_where(is_way)[0])} divides the map, and "
        "nothing says on which side the players come in. Put the marker 'start' there."
    )


def _dead_ends(board: Board, layers: Layers, is_hidden: Flags, in_use: Flags | None) -> Flags:
    """The passages that lead only to hidden cells, and so would point at them."""
    grid = board.grid
    is_open = ~is_hidden & ~without_gates(board, has_terrain(board, is_area_barrier))
    may_hide, is_dead_end = np.zeros((2, *board.shape), bool)
    for name in layers.keys() & tagged("passage", among=board.terrains):
        may_hide |= layers[name] != 0
    if in_use is not None:
        may_hide &= ~in_use
    may_hide &= ~_has_end(board)

    def open_neighbors(cell: Cell) -> list[Cell]:
        around = (grid.neighbor(cell, grid.directions[side]) for side in grid._straight_sides)
        return [other for other in around if other is not None and is_open[other]]

    stack = cells_where(is_hidden & is_beside(grid, is_open))
    while stack:
        for cell in open_neighbors(stack.pop()):
            if may_hide[cell] and len(open_neighbors(cell)) <= 1:
                is_open[cell], is_dead_end[cell] = False, True
                stack.append(cell)
    return is_dead_end


# What the shown cells hold


def _public_layers(
    board: Board, is_hidden: Flags, has_secret_feature: Flags, public: Collection[str]
) -> Layers:
    layers: Layers = {}
    traps = []
    for name, masks in board.layers().items():
        terrain = board.terrains[name]
        disguises = (disguise for tag, disguise in DISGUISES.items() if tag in terrain.tags)
        shown = name if name in public or terrain.like in public else next(disguises, name)
        if shown is None:
            traps.append(terrain)
        elif board.terrains[shown].kind == terrain.kind:
            is_secret = is_hidden | _secret_part(board, terrain, has_secret_feature, is_hidden)
            layers[shown] = layers.get(shown, 0) | (masks * ~is_secret)
    if traps:
        _cover_traps(board, layers, has_terrain(board, lambda each: each in traps), is_hidden)
    return layers


def _secret_part(
    board: Board, terrain: Terrain, has_secret_feature: Flags, is_hidden: Flags
) -> Flags:
    """The cells where a terrain is the secret feature itself, and not the ground under it."""
    if "built" in terrain.tags or not has_secret_feature.any():
        return has_secret_feature
    if terrain == STANDARD_TERRAINS.get(terrain.name) or terrain.kind != "area":
        return np.zeros(board.shape, bool)
    # A user's terrain is ground if it continues on a public neighbor, as a jungle would. If it
    # stands alone, as a lair would, it is the secret.
    is_public = (board.masks(terrain.name) != 0) & ~has_secret_feature & ~is_hidden
    return has_secret_feature & ~is_beside(board.grid, is_public, corners=True)


def _cover_traps(board: Board, layers: Layers, is_trap: Flags, is_hidden: Flags) -> None:
    """A trap may have replaced its cell's terrain. Put that back, or the gap would give it away."""
    grid = board.grid
    areas = [board.terrains[name] for name in layers if board.terrains[name].kind == "area"]
    is_bare = (
        ~is_hidden & ~has_terrain(board, lambda each: each in areas) & ~has_tag(board, "locked")
    )
    is_trap = is_trap & is_bare
    is_ground = ~is_trap & ~is_hidden & ~has_terrain(board, is_area_barrier)
    for area in areas:
        has_area = layers[area.name] != 0
        if "corridor" in area.tags and has_area.any():
            # Outside the rooms, traps with no bare floor beside them lie in a corridor.
            for room in board.rooms:
                is_bare[room.cells.indices] = False
            groups = connected_components(grid, is_trap & is_bare)
            is_by_floor = is_beside(grid, is_bare & ~is_trap)
            layers[area.name] = has_area | ~np.isin(groups, [0, *groups[is_by_floor]])
        # Worlds on hexes have many clearings of one cell, so there a gap gives nothing away.
        elif not (grid.is_hex or area.is_barrier or area.tags & {"built", "passage"}):
            is_by_other = is_beside(grid, is_ground & ~has_area, corners=True)
            is_surrounded = is_beside(grid, has_area, corners=True) & ~is_by_other
            layers[area.name] = has_area | (is_trap & is_surrounded)


def _add_terrain(edit: Edit, seen: Board, name: str, masks: NDArray[Any], is_shown: Flags) -> None:
    kind, grid = seen.terrains[name].kind, seen.grid
    if kind == "area":
        edit.paint(name, masks != 0)
        return
    kept = masks.astype(np.uint16)
    if kind == "line":  # a track that runs into the rock would point at a secret door
        for side in range(len(grid.directions)):
            kept[~grid._neighbor_plane(is_shown, side, outside=True)] &= ~np.uint16(1 << side)
        kept[(masks != 0) & (kept == 0)] = grid.center_mask
    edit.set_masks(name, kept)


def _narrow_type(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """The simplest type that fits, as a wider one would reveal a value on some hidden cell."""
    if values.dtype.kind not in "bif":
        return values
    if name in GROUND_FLAGS:
        return values.astype(bool)
    with np.errstate(invalid="ignore"):
        integers = values.astype(np.int64)
    return integers if np.array_equal(integers, values) else values


def is_public_marker(marker: str) -> bool:
    return _is_end(marker) or marker == markers.TOWN_MARKER


def _is_end(marker: str) -> bool:
    """Whether it is a start, a goal or a player's start."""
    return marker in ENDS or markers.PLAYERS_START.fullmatch(marker) is not None


def _has_end(board: Board) -> Flags:
    has_end = np.zeros(board.shape, bool)
    for name in filter(_is_end, board.markers):
        has_end[tuple(np.transpose(board.markers[name]))] = True
    return has_end
