"""What the page is told, as frames: the board, its cells, the selection, and results over it."""

import math
from itertools import islice

import numpy as np

from tilewright.board import OPEN, Board, Room, Terrain, markers
from tilewright.board.queries import has_numbers, numbered_rooms
from tilewright.drawing import styles_for
from tilewright.drawing.registry import Style
from tilewright.drawing.shape import CellShape
from tilewright.editor import strokes, table, user_tiles
from tilewright.editor.commands.contents import as_text
from tilewright.editor.commands.secrets import is_secret
from tilewright.editor.document import Document
from tilewright.editor.explorer import Explorer
from tilewright.editor.painting import is_cut_from_rock
from tilewright.editor.selection import Selection, place_of, room_index, things_at
from tilewright.editor.trips import Answer, Trip, saved_moves
from tilewright.errors import count_of
from tilewright.grid import Cell, Cells
from tilewright.routing import MOVEMENTS, Router, Wave
from tilewright.routing.crowds.moves import Gathering, Moves
from tilewright.scene import captions, palette
from tilewright.scene.geography import REGION_ATTRIBUTES
from tilewright.studio.messages import Frame, Json

MAX_ROOMS_AND_MARKERS = 2000


# The document


def board_frame(document: Document, shape: CellShape, code: Json | None) -> Frame:
    """What stays the same for as long as the board does."""
    board = document.board
    grid, recipe, tiles = board.grid, board.recipe, user_tiles.palette_of(board)
    tileset = user_tiles.tileset_of(board)
    return Frame(
        {
            "type": "board",
            "id": document.board_id,
            "rows": grid.rows,
            "cols": grid.cols,
            "words": captions.grid_in_words(grid),
            "directions": grid.directions,
            "size": shape.geometry.size,
            "cellSize": shape.size,
            "centers": shape.first_centers(),
            "outline": shape.outline,
            "styles": [*styles_for(board), *(["tileset"] if tileset else [])],
            "tileset": tileset.path.name if tileset else "",
            "tiles": tiles and _palette_json(tiles),
            "isRock": is_cut_from_rock(board),
            "recipe": recipe and recipe._asdict(),
            "code": code,
            "savedMoves": _trip_settings(saved_moves(board)),
        }
    )


def _palette_json(tiles: user_tiles.TilePalette) -> Json:
    return {
        "layers": [(name, name.removeprefix(markers.LAYER_PREFIX)) for name in tiles.layers],
        "terrains": [brush._asdict() for brush in tiles.terrains],
        "sheets": [sheet._asdict() for sheet in tiles.sheets],
    }


def _trip_settings(saved: Moves | None) -> Json | None:
    """How the Route panel would have asked for the moves that a file came with."""
    if saved is None:
        return None
    rules = saved.movement
    return {
        "shown": saved.kind,
        "movement": rules.name if rules.name in MOVEMENTS else "standard",
        "diagonals": rules.diagonals,
        "units": saved.units,
    }


def state_frame(document: Document) -> Frame:
    board = document.board
    return Frame(
        {
            "type": "state",
            "name": document.name,
            "savesAs": document.save_extension,
            "hasFile": document.can_save_in_place,
            "isUnsaved": document.is_unsaved,
            "canUndo": document.can_undo,
            "canRedo": document.can_redo,
            "canPaste": document.clipboard is not None,
            "journalError": document.journal_error,
            "hasFog": table.revealed_cells(board) is not None,
            "title": board.title,
            "subtitle": board.subtitle,
            "scale": board.cell_scale,
        }
    )


def terrains_frame(board: Board) -> Frame:
    own, tileset = board.own_terrains, user_tiles.tileset_of(board)

    def definition(terrain: Terrain) -> Json:
        return {
            "hasTile": bool(tileset and tileset.rules.terrain_key(terrain)),
            "like": terrain.like or "",
            "color": terrain.color,
            "cost": None if terrain.impassable else terrain.cost,
            "blocksSight": terrain.blocks_sight,
            # It changes with the look, so that the page asks for the swatch again.
            "version": str(hash(terrain)),
        }

    listed = [
        {"name": name, "kind": each.kind, "tags": sorted(each.tags), "isOwn": each in own}
        | definition(each)
        for name, each in board.terrains.items()
    ]
    return Frame({"type": "terrains", "terrains": listed})


def countries_frame(board: Board) -> Frame:
    is_set = board.has_attribute(markers.COUNTRY)
    names = set(board.attribute(markers.COUNTRY)[is_set].tolist()) if is_set.any() else set()
    return Frame({"type": "countries", "names": sorted(map(str, names))})


def _room_corners(room: Room, shape: CellShape) -> list[strokes.Point]:
    return [strokes.corner_point(corner, shape) for corner in room.outline.corners]


def rooms_frame(rooms: tuple[Room, ...], shape: CellShape) -> Frame:
    outlines = [_room_corners(room, shape) for room in rooms[:MAX_ROOMS_AND_MARKERS]]
    return Frame({"type": "rooms", "outlines": outlines})


def markers_frame(board: Board, style: Style, shape: CellShape) -> Frame:
    """The page draws a badge for each marker and piece of furniture that the style leaves out."""
    marked: list[tuple[str, Cell]] = []
    if style.needs_source_art:
        marked += [(name, cell) for name, cells in board.markers.items() for cell in cells]
    if not style.draws_furniture and markers.FURNITURE in board.attribute_names:
        cells = Cells(np.argwhere(board.has_attribute(markers.FURNITURE))[:MAX_ROOMS_AND_MARKERS])
        marked += [(str(board.attribute(markers.FURNITURE)[cell]) or "?", cell) for cell in cells]
    listed = [
        {"name": name, "center": shape.geometry.center(cell)}
        for name, cell in islice(marked, MAX_ROOMS_AND_MARKERS)
    ]
    return Frame({"type": "markers", "markers": listed})


# Cells and the selection


def cell_json(board: Board, cell: Cell, router: Router, shape: CellShape) -> Json:
    tile, grid, things = board.tile(cell), board.grid, list(things_at(board, cell))
    named = (_name_of(board, each) for each in things if each.kind in ("room", "town", "place"))
    return {
        "cell": cell,
        "address": board._addresses.short_name(cell),
        "center": shape.geometry.center(cell),
        "terrains": [
            {"name": name, "mask": mask, "sides": grid.mask_name(mask)}
            for name, mask in tile.terrain.items()
        ],
        # As text, since JSON has neither NaN nor every whole number.
        "attributes": {name: as_text(value) for name, value in tile.attributes.items()},
        "markers": tile.markers,
        "names": [
            *filter(None, named),
            *map(str, filter(None, [tile.attributes.get(markers.FURNITURE)])),
        ],
        "hasThing": things[0].is_thing,
        "cost": _cost_in_words(cell, router),
    }


def _cost_in_words(cell: Cell, router: Router) -> str:
    """What a straight step into it costs. Roads and escarpments make that depend on the side."""
    grid = router.grid
    around = (grid.neighbor(cell, grid.directions[side]) for side in grid._straight_sides)
    costs = {router.step_cost(other, cell) for other in around if other is not None} - {math.inf}
    if not costs:
        return "no way in" if router.is_free(cell) else "impassable"
    return "cost " + " to ".join(map(captions.cost_in_words, sorted({min(costs), max(costs)})))


def _name_of(board: Board, selection: Selection) -> str:
    if selection.kind == "room":
        return board.rooms[room_index(board, selection)].name
    if selection.kind == "town":
        return str(board.tile(selection.cell).attributes.get(markers.NAME, ""))
    return selection.name


def selection_json(board: Board, selection: Selection, shape: CellShape) -> Json:
    """`fields` has those that its form shows."""
    cells, tile, kind = selection.cells, board.tile(selection.cell), selection.kind
    heading, corners, fields = kind.capitalize(), [], Json()
    if kind in ("room", "town", "place", "marker"):
        fields["name"] = _name_of(board, selection)
    if kind == "area":
        rows, cols = cells.window.shape
        heading = f"{count_of(rows, 'row')} × {count_of(cols, 'col')}"
        regions = tile.attributes.keys() & set(REGION_ATTRIBUTES) if len(cells) == 1 else ()
        fields |= {name: as_text(tile.attributes[name]) for name in regions}
    elif kind == "room":
        room = board.rooms[room_index(board, selection)]
        number = next((n for n, each in enumerate(numbered_rooms(board), 1) if each is room), "")
        heading, corners, fields["note"] = f"Room {number}", _room_corners(room, shape), room.note
        for name in (markers.DARK, markers.ROUGH):
            is_true = has_numbers(board, name) and board.attribute(name)[cells.cells.indices].all()
            fields[f"is_{name}"] = bool(is_true)
    elif kind in ("town", "place"):
        place = place_of(board, selection)
        fields["note"] = place.note if place else ""
        if not (place and isinstance(place.icon, bytes)):
            fields["icon"] = (place and place.icon) or ""
        if kind == "town":
            fields["rank"] = as_text(tile.attributes.get(markers.FORTIFICATION, 0))
    elif kind == "marker" and selection.name in markers.FINDS:
        fields["variety"] = as_text(tile.attributes.get(selection.name, ""))
    elif kind == "furniture":
        heading = str(tile.attributes[markers.FURNITURE]).capitalize()
    elif kind == "fixture":
        heading = list(tile.terrain)[-1].replace("_", " ").capitalize()
    return {
        "kind": kind,
        "heading": heading,
        "window": cells.window,
        "runs": selection.runs,
        "corners": corners,
        "fields": fields,
        "isSecret": is_secret(board, selection),
    }


def picked_frame(board: Board, cell: Cell) -> Frame:
    """The tool and the choice that would paint the uppermost of what is on a cell."""
    tile = board.tile(cell)
    found: Json = {"tool": "brush", "terrain": [OPEN, *tile.terrain][-1]}
    if markers.FURNITURE in tile.attributes:
        found = {"tool": "furniture", "choice": tile.attributes[markers.FURNITURE]}
    elif brush := user_tiles.brush_at(board, cell):
        found = {"tool": "brush", "tile": brush[0], "layer": brush[1]}
    elif "door" in board.terrains[found["terrain"]].tags:
        found = {"tool": "door", "choice": found["terrain"]}
    return Frame({"type": "picked", **found})


# Results


def trip_frame(trip: Trip, answer: Answer, legend: Json | None, shape: CellShape) -> Frame:
    center = shape.geometry.center
    waves = (each for each in answer.results if isinstance(each, Wave))
    return Frame(
        {
            "type": "trip",
            "shown": trip.shown,
            "start": center(trip.start),
            "goals": [center(cell) for cell in trip.goals[:MAX_ROOMS_AND_MARKERS]]
            if trip.has_goal
            else [],
            "route": [] if answer.route is None else shape.centers(answer.route.array).tolist(),
            "turns": [center(cell) for cell in answer.turn_ends],
            "rounds": next((wave.last_round for wave in waves), 0),
            "legend": legend,
            "words": answer.words,
        }
    )


def moves_frame(moves: Moves | None) -> Frame:
    if moves is None:
        return Frame({"type": "moves", "units": 0})
    header = {
        "type": "moves",
        "kind": moves.kind,
        "units": moves.units,
        "ticks": moves.ticks,
        "size": moves.movement.size,
        "colors": [f"#{bytes(color).hex()}" for color in palette.UNIT_COLORS],
        "doneAt": moves.done_at,
    }
    loads = moves.is_loaded.tobytes() if isinstance(moves, Gathering) else b""
    return Frame(header, moves.array.astype("<i4").tobytes() + loads)


def token_json(explorer: Explorer, shape: CellShape) -> Json:
    return {
        "center": shape.geometry.center(explorer.cell),
        "words": explorer.words,
        "keys": list(explorer.keys),
        "steps": explorer.steps,
    }
