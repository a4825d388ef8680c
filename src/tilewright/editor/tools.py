"""The tools, which turn a stroke of the pointer into commands.

To add one, write a function, add it to `TOOLS`, and give it a row in the page's `tools.js`.
"""

import math
from collections.abc import Callable, Iterable
from itertools import count

from tilewright.board import OPEN, Board, markers
from tilewright.board.furniture import PIECES
from tilewright.editor import digging, shapes, strokes, table
from tilewright.editor.commands import Command, contents, dungeon, fog, terrain, tiles
from tilewright.editor.commands.contents import SINGLE_MARKERS
from tilewright.editor.commands.moving import Delete
from tilewright.editor.commands.secrets import SetSecret, is_secret
from tilewright.editor.commands.terrain import terrain_named
from tilewright.editor.painting import is_tagged, tag_flags
from tilewright.editor.selection import Kind, Selection, things_at
from tilewright.editor.strokes import Stroke
from tilewright.editor.user_tiles import ERASER
from tilewright.errors import InputError, require_choice
from tilewright.generators.world.names import USUAL_LANGUAGE, Namer
from tilewright.grid import Cell, Cells, CellSet, Window
from tilewright.rng import Rng

# In cells: how near a click must be to a corner to notch it, and to a wall to put a door in it.
CORNER_REACH, DOOR_REACH = 0.75, 1.6


# Terrain


def _kind(stroke: Stroke, board: Board) -> str:
    return "area" if stroke.settings.tile else terrain_named(board, stroke.settings.terrain).kind


def _paint(stroke: Stroke, cells: list[tuple[int, int]]) -> list[Command]:
    settings = stroke.settings
    if not cells:
        return []
    if settings.tile:
        return [tiles.PaintTiles(settings.tile, settings.layer, cells)]
    is_rough = settings.is_rough and settings.terrain == OPEN
    return [terrain.Paint(settings.terrain, cells, is_rough, keeps_contents=False)]


def brush(stroke: Stroke, board: Board) -> list[Command]:
    name, kind = stroke.settings.terrain, _kind(stroke, board)
    if stroke.is_click and stroke.shape.geometry.cell_at(*stroke.first) is None:
        return []
    if kind == "side":
        return _along_sides(stroke, board)
    if kind == "line":
        return [terrain.Link(name, list(path))] if (path := stroke.new_path()) else []
    if not stroke.settings.tile and "corridor" in board.terrains[name].tags:
        return _paint(
            stroke, stroke.widened(strokes.without_diagonals(stroke.new_path(), board.grid))
        )
    return _paint(stroke, stroke.new_cells())


def _along_sides(stroke: Stroke, board: Board) -> list[Command]:
    """A drag lays sides, and a click adds or removes the nearest."""
    name, sides = stroke.settings.terrain, stroke.new_sides()
    if not (stroke.is_click and stroke.is_whole):
        return [terrain.SetSides(name, sides)] if sides else []
    row, col, side = strokes.nearest_side(stroke.first, stroke.shape)
    grid, masks = board.grid, board.masks(name)
    other = grid._across(Cell(row, col), side) if board.terrains[name].two_way else None
    is_set = masks[row, col] >> side & 1 or (
        other and masks[other] >> grid._opposite_side(side) & 1
    )
    return [terrain.SetSides(name, [(row, col, side)], not is_set)]


def fill(stroke: Stroke, board: Board) -> list[Command]:
    settings = stroke.settings
    if _kind(stroke, board) != "area":
        raise InputError(f"Only ground can be filled in. Draw {settings.terrain} with the brush.")
    if settings.tile:
        return [tiles.FillTiles(settings.tile, settings.layer, stroke.cell)]
    return [terrain.Fill(settings.terrain, stroke.cell, keeps_contents=False)]


def line(stroke: Stroke, board: Board) -> list[Command]:
    name, kind = stroke.settings.terrain, _kind(stroke, board)
    if kind == "side":
        return _along_sides(stroke, board)
    cells = strokes.unwrapped(board.grid).line(*stroke.ends)
    if kind == "line":
        return [terrain.Link(name, list(cells))]
    return _paint(stroke, stroke.widened(strokes.without_diagonals(cells, board.grid)))


def rectangle(stroke: Stroke, board: Board) -> list[Command]:
    return _shape(stroke, board, shapes.box_between(*stroke.ends))


def ellipse(stroke: Stroke, board: Board) -> list[Command]:
    return _shape(stroke, board, shapes.ellipse_between(*stroke.ends, stroke.shape))


def _shape(stroke: Stroke, board: Board, cells: CellSet) -> list[Command]:
    """A road or a fence runs around it."""
    name, kind = stroke.settings.terrain, _kind(stroke, board)
    if kind == "side":
        return [terrain.SetSides(name, shapes.sides_around(cells, board.grid))]
    if kind == "line":
        return [terrain.Link(name, list(shapes.loop_around(cells, stroke.shape)))]
    painted = shapes.border_of(cells, board.grid) if stroke.settings.is_hollow else cells.cells
    return _paint(stroke, painted.array.tolist())


def erase(stroke: Stroke, board: Board) -> list[Command]:
    """A large piece of furniture goes whole."""
    cells = stroke.new_cells()
    if stroke.settings.tile:
        return [tiles.PaintTiles(ERASER, stroke.settings.layer, cells)] if cells else []
    furnished = (Cell(*cell) for cell in cells if board.has_attribute(markers.FURNITURE)[cell])
    pieces = dict.fromkeys(_thing(board, cell, "furniture") for cell in furnished)
    removals: list[Command] = [Delete(piece) for piece in pieces if piece]
    return [*removals, terrain.Erase(cells)] if cells else []


# Dungeons


def room(stroke: Stroke, board: Board) -> list[Command]:
    """A drag makes a room, and a click on a room's corner notches it."""
    shape, point = stroke.shape, stroke.first
    if not stroke.is_click:
        return [dungeon.AddRoom(*stroke.ends)]
    near = CellSet.of_window(CellSet(stroke.ends).window.grown(1))
    corners = [
        (math.dist(point, strokes.corner_point(corner, shape)), index, corner)
        for index, each in enumerate(board.rooms)
        if near.is_near(each.outline.window)
        for corner in each.outline.corners
    ]
    if corners and min(corners)[0] < CORNER_REACH * shape.size:
        return [dungeon.NotchRoom(*min(corners)[1:])]
    return [] if _thing(board, stroke.cell, "room") else [dungeon.AddRoom(*stroke.ends)]


def corridor(stroke: Stroke, board: Board) -> list[Command]:
    return [dungeon.DigCorridor(*stroke.ends)]


def _cells_near(stroke: Stroke, reach: float) -> list[Cell]:
    """The nearest to the click come first."""
    shape, point = stroke.shape, stroke.last
    around = strokes.unwrapped(shape.geometry.grid).disk(stroke.cell, math.ceil(reach))
    gaps = sorted((math.dist(shape.geometry.center(cell), point), cell) for cell in around)
    return [cell for gap, cell in gaps if gap <= reach * shape.size]


def _whole_door(board: Board, cell: Cell) -> list[tuple[int, int]]:
    """A double door's two leaves are one."""
    spans = digging.doorway_among(board, [cell])
    return list(spans) if spans and tag_flags(board, Cells(spans), "door").all() else [cell]


def door(stroke: Stroke, board: Board) -> list[Command]:
    """A door of that kind goes again."""
    kind, cell = stroke.settings.choice, stroke.cell
    if "door" not in terrain_named(board, kind).tags:
        raise InputError(f"{kind} is no door.")
    if is_tagged(board, cell, "door"):
        return [dungeon.SetDoor("" if board.masks(kind)[cell] else kind, _whole_door(board, cell))]
    near = _cells_near(stroke, DOOR_REACH)
    rooms = digging.room_cells(board, CellSet(near).window.grown(1))

    def is_by_room(other: Cell) -> bool:
        return any(each in rooms for each in digging.straight_neighbors(board.grid, other))

    outside = [other for other in near if other not in rooms]
    # From within a room, the way out of it is likelier to be meant than the wall beside that.
    if cell in rooms:
        outside.sort(key=lambda other: not is_by_room(other) or is_tagged(board, other, "wall"))
    if not (doorway := digging.doorway_among(board, outside)):
        raise InputError("There is no wall for a door here. Click a wall, or a narrow passage.")
    return [dungeon.SetDoor(kind, list(doorway))]


def furniture(stroke: Stroke, board: Board) -> list[Command]:
    """A click puts a piece with its back to a wall, or takes the same away. A drag sizes it."""
    name = stroke.settings.choice
    if name in board.terrains and name not in PIECES:  # stairs and traps stand in the same palette
        if board.masks(name)[stroke.cell]:
            return [terrain.RemoveTerrain(name, stroke.cell)]
        return [terrain.Paint(name, [stroke.cell], keeps_contents=False)]
    require_choice("piece of furniture", name, PIECES)
    if not stroke.is_click:
        return [contents.Furnish(name, list(shapes.box_between(*stroke.ends)))]
    cell = stroke.cell
    if board.tile(cell).attributes.get(markers.FURNITURE) == name:
        return [Delete(piece) for piece in [_thing(board, cell, "furniture")] if piece]
    size = (1, 1) if board.grid.is_hex else PIECES[name].size
    spots = [each for each in _spots(board, cell, size) if contents.is_clear_floor(board, each[0])]
    if not spots:
        raise contents.no_room_for(name)
    return [contents.Furnish(name, list(min(spots, key=lambda each: each[1])[0]))]


def _spots(
    board: Board, cell: Cell, size: tuple[int, int]
) -> Iterable[tuple[Cells, tuple[bool, float]]]:
    """Each way for a piece to cover a cell, ranked: with a wall behind it, and then centered."""
    depth, width = size
    for rows, cols, is_turned in ((depth, width, False), (width, depth, True)):
        for top in range(cell.row - rows + 1, cell.row + 1):
            for left in range(cell.col - cols + 1, cell.col + 1):
                spot = Window(top, left, top + rows, left + cols)
                if not board.grid.window.covers(spot):
                    continue
                behind = (
                    [(top, left - 1), (top, spot.right)]
                    if is_turned
                    else [(top - 1, left), (spot.bottom, left)]
                )
                is_backed = depth != width and any(
                    each in board.grid and is_tagged(board, each, "wall") for each in behind
                )
                off_middle = math.dist(cell, (top + (rows - 1) / 2, left + (cols - 1) / 2))
                yield CellSet.of_window(spot).cells, (not is_backed, off_middle)


def lock(stroke: Stroke, board: Board) -> list[Command]:
    """A click on a door locks it, and a click on the floor puts its key there."""
    if is_tagged(board, stroke.cell, "door"):
        return [dungeon.ToggleLock(_whole_door(board, stroke.cell))]
    return [dungeon.PutKey(stroke.cell)]


def secret(stroke: Stroke, board: Board) -> list[Command]:
    """It switches the uppermost thing there."""
    thing = next(things_at(board, stroke.cell))
    if (was_secret := is_secret(board, thing)) is None:
        raise InputError("Players never see that, unless you show it to them under Table.")
    if thing.kind == "fixture" and is_tagged(board, thing.cell, "door"):
        thing = Selection.of("area", CellSet(_whole_door(board, thing.cell)))
    return [SetSecret(thing, not was_secret)]


# Worlds and markers


def _thing(board: Board, cell: Cell, kind: Kind) -> Selection | None:
    return next((each for each in things_at(board, cell) if each.kind == kind), None)


def town(stroke: Stroke, board: Board) -> list[Command]:
    """It gets a name to begin with. A town that is there already is only selected."""
    cell = stroke.cell
    if _thing(board, cell, "town"):
        return []
    namer = Namer(
        USUAL_LANGUAGE,
        set(board._contents.named_cells()),
        Rng(cell.row * board.grid.cols + cell.col),
    )
    return [
        contents.AddTown(
            cell, str(board.tile(cell).attributes.get(markers.NAME, "")) or namer.town("plain")
        )
    ]


def place(stroke: Stroke, board: Board) -> list[Command]:
    icon, taken = stroke.settings.choice, {each.name for each in board.places}
    if _thing(board, stroke.cell, "place"):
        return []
    stem = icon.capitalize() or "Place"
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return [contents.AddPlace(stroke.cell, next(name for name in names if name not in taken), icon)]


def country(stroke: Stroke, board: Board) -> list[Command]:
    cells = stroke.new_cells()
    return [contents.PaintCountry(stroke.settings.choice.strip(), cells)] if cells else []


def marker(stroke: Stroke, board: Board) -> list[Command]:
    if not (name := stroke.settings.marker.strip()):
        raise InputError("Give the marker a name first.")
    cell, earlier = stroke.cell, board.markers.get(name, ())
    if cell in earlier:
        return [Delete(Selection.of("marker", CellSet(cell), name))]
    moved = [Selection.of("marker", CellSet(it), name) for it in earlier if name in SINGLE_MARKERS]
    commands: list[Command] = [*map(Delete, moved), contents.ToggleMarker(name, cell)]
    if any(is_secret(board, each) for each in moved):
        commands.append(SetSecret(Selection.of("marker", CellSet(cell), name), True))
    return commands


# At the table


def reveal(stroke: Stroke, board: Board) -> list[Command]:
    return [fog.Reveal(cells, True)] if (cells := stroke.new_cells()) else []


def cover(stroke: Stroke, board: Board) -> list[Command]:
    return [fog.Reveal(cells, False)] if (cells := stroke.new_cells()) else []


def party(stroke: Stroke, board: Board) -> list[Command]:
    """Dragged, they see from every cell of their way. They never stand in rock or a shut door."""
    cells, radius = stroke.cells_passed(), stroke.settings.radius
    if cells and cells[0] == table.party_cell(board) and radius == table.sight_radius(board):
        del cells[0]
    return [fog.MoveParty(it, radius) for it in cells if not is_tagged(board, it, "wall", "shut")]


def open_door(stroke: Stroke, board: Board) -> list[Command]:
    is_door = is_tagged(board, stroke.cell, "door")
    return [
        fog.ToggleDoor(cell)
        for cell in (_whole_door(board, stroke.cell) if is_door else [stroke.cell])
    ]


TOOLS: dict[str, Callable[[Stroke, Board], list[Command]]] = {
    tool.__name__: tool
    for tool in (
        *(brush, fill, line, rectangle, ellipse, erase),
        *(room, corridor, door, furniture, lock, secret),
        *(town, place, country, marker),
        *(reveal, cover, party, open_door),
    )
}
# What these tools make is then selected, so that it can be named.
SELECTED_AFTER: dict[str, Kind] = {
    "room": "room",
    "town": "town",
    "place": "place",
    "marker": "marker",
}
