"""What painting and erasing do to a cell, beyond its terrain: nothing is left in rock or sea."""

from collections.abc import Callable, Iterable

import numpy as np

from tilewright.board import OPEN, Board, Edit, Terrain, markers, pasting
from tilewright.board.pasting import Rim
from tilewright.board.queries import has_name_of_cell
from tilewright.board.rooms import cut_to, renumbered
from tilewright.board.terrain import WALL, Tag, displaces
from tilewright.errors import require_choice
from tilewright.grid import Cells, CellSet, Flags, Grid
from tilewright.routing import Movement, Router

TOWN_ATTRIBUTES = (markers.NAME, markers.FORTIFICATION, markers.DEFENSE)
# What stands on the ground, and so goes when that becomes rock or sea.
STANDING = (*TOWN_ATTRIBUTES, *markers.FINDS, markers.FURNITURE, markers.TRAP, markers.SECRET)
LAND_NAMES = (markers.COUNTRY, markers.RANGE_NAME, markers.FOREST_NAME, markers.RIVER_NAME)
# What tells of the ground itself, and outlasts the eraser.
OF_THE_GROUND = (
    *(markers.HEIGHT, markers.MOISTURE, markers.TEMPERATURE, markers.COUNTRY),
    *(markers.ROUGH, markers.DARK, markers.REVEALED),
)
# A hole becomes rock or sea if more than this share of its rim is. New land would join coasts.
ROCK_AROUND, SEA_AROUND = 1 / 2, 1 / 4


def terrain_flags(board: Board, cells: Cells, is_wanted: Callable[[Terrain], object]) -> Flags:
    """Which of these cells have a wanted terrain. It reads no other cell."""
    found = np.zeros(len(cells), bool)
    for terrain, masks in board._planes():
        if is_wanted(terrain):
            found |= masks[cells.indices] != 0
    return found


def tag_flags(board: Board, cells: Cells, *tags: Tag) -> Flags:
    return terrain_flags(board, cells, lambda terrain: terrain.tags.intersection(tags))


def is_tagged(board: Board, cell: tuple[int, int], *tags: Tag) -> bool:
    return bool(tag_flags(board, Cells(cell), *tags)[0])


def is_obstacle(terrain: Terrain) -> bool:
    return terrain.kind == "area" and terrain.impassable


def paint(board: Board, edit: Edit, name: str, cells: Cells) -> None:
    """Paint a terrain, and take away what cannot share a cell with it."""
    require_choice("terrain", name, board.terrains)
    if not cells:
        return
    terrain = board.terrains[name]

    def losing(tag: Tag) -> CellSet:
        has_it = terrain_flags(board, cells, lambda it: tag in it.tags and _displaces(terrain, it))
        return CellSet(cells.array[has_it] if tag not in terrain.tags else ())

    remove_towns(board, edit, losing("town"))
    _remove_locks(board, edit, losing("locked" if "secret" not in terrain.tags else "shut"))
    clear_attributes(board, edit, [markers.SEA_NAME], losing("water").cells)
    if is_obstacle(terrain):
        is_new = board.masks(name)[cells.indices] == 0
        covered = CellSet(cells.array[is_new])
        lost = (*STANDING, *LAND_NAMES) if "water" in terrain.tags else STANDING
        clear_attributes(board, edit, lost, covered.cells)
        pasting.remove_markers_and_places(edit, covered)
    replace_terrain(board, edit, name, cells)
    if "wall" in terrain.tags:
        _cut_rooms(board, edit, CellSet(cells))


def replace_terrain(board: Board, edit: Edit, name: str, cells: Cells) -> None:
    """Paint a terrain, and erase those that cannot share a cell with it."""
    require_choice("terrain", name, board.terrains)
    for other, _ in board._planes():
        if _displaces(board.terrains[name], other):
            erase_terrain(board, edit, other, cells)
    if name != OPEN:
        edit.paint(name, cells)


def _displaces(painted: Terrain, present: Terrain) -> bool:
    return painted.name == OPEN or displaces(painted, present)


def flood(grid: Grid, is_alike: Flags, start: tuple[int, int]) -> Cells:
    """The flagged cells that are connected to one of them."""
    router = Router(is_alike, Movement(diagonals="never"), layout=grid.layout, wrap=grid.wrap)
    regions = router.regions()
    return Cells(np.argwhere(regions == regions[start]))


def erase_terrain(board: Board, edit: Edit, terrain: Terrain, cells: Cells) -> None:
    """A fence or a river along a side goes from the cell beyond it too."""
    masks = board.masks(terrain.name)
    if terrain.two_way:
        inward = Rim.of(board.grid, CellSet(cells)).reversed(board.grid)
        pasting.set_sides(edit, terrain, inward.where(inward.has_side(masks)), is_set=False)
    if (has_it := masks[cells.indices] != 0).any():
        edit.erase(terrain.name, cells.array[has_it])
        if terrain.kind == "area" and any(terrain.name in it.joins for it, _ in board._planes()):
            pasting.mend_rim(edit, CellSet(cells.array[has_it]))  # a river's mouth


def clear(board: Board, edit: Edit, cells: CellSet, terrain: str = OPEN) -> None:
    """Take away all that is on these cells, and leave one terrain."""
    names = (name for name in board.attribute_names if not name.startswith(markers.TILE_PREFIXES))
    clear_attributes(board, edit, set(names) - set(OF_THE_GROUND), cells.cells)
    pasting.remove_markers_and_places(edit, cells)
    paint(board, edit, terrain, cells.cells)


def clear_attributes(board: Board, edit: Edit, names: Iterable[str], cells: Cells) -> None:
    for name in sorted(set(names).intersection(board.attribute_names)):
        if (has_it := pasting.attribute_cells(board._contents, name, cells)).any():
            edit.clear_attribute(name, cells.array[has_it])


def remove_towns(board: Board, edit: Edit, cells: CellSet) -> None:
    """All of them but their terrain. A place of the town's name holds its note."""
    if not cells:
        return
    for place in board.places:
        if place.cell in cells and has_name_of_cell(board, place):
            edit.remove_place(place)
    edit.unmark(markers.TOWN_MARKER, cells.cells)
    clear_attributes(board, edit, TOWN_ATTRIBUTES, cells.cells)


def _remove_locks(board: Board, edit: Edit, doors: CellSet) -> None:
    for name in filter(markers.is_lock, board.markers if doors else ()):
        edit.unmark(name, doors.cells)


def overlapping_rooms(board: Board, cells: CellSet) -> list[int]:
    near = (n for n, room in enumerate(board.rooms) if cells.is_near(room.outline.window))
    return [n for n in near if cells.holds(*board.rooms[n].cells.indices).any()]


def _cut_rooms(board: Board, edit: Edit, walled: CellSet) -> None:
    """A room shrinks to the floor that is left of it, and with none it is gone."""
    changed = {}
    for index in overlapping_rooms(board, walled):
        cells = board.rooms[index].cells
        floor = Cells(cells.array[~tag_flags(board, cells, "wall")])
        changed[index] = cut_to(board.rooms[index], floor)
    if not all(changed.values()):
        edit.set_rooms(renumbered(dict(enumerate(board.rooms)) | changed))
        return
    for index, room in changed.items():  # which is quicker than replacing thousands
        if room and room.cells != board.rooms[index].cells:
            edit._change_room(index, outline=room.outline)


def is_cut_from_rock(board: Board) -> bool:
    """Whether most of the map's border is wall. If not, rooms stand in the open and need walls."""
    rows, cols = board.shape
    border = [(row, col) for row in (0, rows - 1) for col in range(cols)]
    border += [(row, col) for row in range(rows) for col in (0, cols - 1)]
    return bool(tag_flags(board, Cells(border), "wall").mean() > 1 / 2)


def background(board: Board, cells: CellSet) -> str:
    """What takes the place of cells that are moved away: the rock or sea around them, or floor."""
    around = Cells(np.transpose(Rim.of(board.grid, cells).outer))
    if not around:
        return WALL if is_cut_from_rock(board) else OPEN
    for name in board.layers(cells.window.grown(1).within(board.grid.window)):
        share = (board.masks(name)[around.indices] != 0).mean()
        least = SEA_AROUND if "water" in board.terrains[name].tags else ROCK_AROUND
        if share > least and is_obstacle(board.terrains[name]):
            return name
    return OPEN
