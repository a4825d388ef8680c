"""What the page is told, as frames: the board, its cells, results over it, and the forms."""

import math
from collections.abc import Callable, Container
from dataclasses import fields
from itertools import islice
from typing import Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from tilewright.api.formats import FORMATS, Format
from tilewright.board import Board
from tilewright.drawing import PictureOptions, styles_for
from tilewright.drawing.canvas import Box
from tilewright.drawing.shape import CellShape
from tilewright.editor.document import Document
from tilewright.editor.explorer import Explorer
from tilewright.editor.tools import corner_point
from tilewright.editor.trips import Answer, Trip, saved_moves
from tilewright.errors import InputError, Message, Option, message_of
from tilewright.generators import GENERATORS
from tilewright.generators.registry import load_plugins
from tilewright.generators.themes import STANDARD_THEMES
from tilewright.grid import Cell
from tilewright.io import questions
from tilewright.options import defaults_of
from tilewright.routing import MOVEMENTS, Field, Router, Wave
from tilewright.routing.crowds.moves import Gathering, Moves
from tilewright.scene import captions, palette
from tilewright.scene.heat import Heat
from tilewright.sight import Sight
from tilewright.studio.messages import Frame, Json, View

Slices = tuple[slice, slice]
# Gives the RGBA of each cell in a part of the map, and any numbers. NaN is no number.
Shader = Callable[[Slices], tuple[NDArray[np.uint8], NDArray[Any] | None]]

MAX_ROOMS_AND_MARKERS = 2000
MAX_CELLS_SHADED = 2**18
HEAT_OPACITY = 170
# For cells that were never seen, that are out of sight, and that are in sight.
FOG_COLORS = np.array([(24, 26, 38, 255), (24, 26, 38, 150), (0, 0, 0, 0)], np.uint8)
READING_OPTIONS = questions.READING_OPTIONS
FIELD_KINDS = {bool: "flag", int: "whole", float: "number"}


# Forms and messages


def catalog() -> Json:
    """All that the page's forms offer."""
    load_plugins()
    return {
        "generators": [
            {
                "name": name,
                "summary": generator.summary,
                "isTheme": name in STANDARD_THEMES,
                "fields": _form_fields(generator.options, defaults_of(generator.options)),
            }
            for name, generator in GENERATORS.items()
        ],
        "movements": list(MOVEMENTS),
        "formats": [
            {
                "name": each.name,
                "extension": each.extensions[0],
                "fields": _form_fields(each.options_class, own_options(each)),
            }
            for each in FORMATS
            if each.write
        ],
    }


def own_options(writer: Format) -> list[str]:
    """The options of a format that the page may set. Those of pictures follow what it shows."""
    shared = defaults_of(PictureOptions)
    return [name for name in defaults_of(writer.options_class) if name not in shared]


def _form_fields(options: type, names: Container[str]) -> list[Json]:
    hints = get_type_hints(options)

    def kind_of(name: str) -> str:
        types = get_args(hints[name]) or [hints[name]]
        return next((FIELD_KINDS[each] for each in types if each in FIELD_KINDS), "text")

    return [
        {
            "name": field.name,
            "kind": kind_of(field.name),
            "default": field.default,
            "help": field.metadata["help"],
            "choices": field.metadata["choices"],
        }
        for field in fields(options)
        if field.name in names
    ]


def for_page(text: str) -> str:
    """A message, with each option that it mentions worded as a field of a form."""

    def as_field(option: Option) -> str:
        label = option.name.replace("_", " ").capitalize()
        return label if option.value in (None, True) else f"{label} “{option.value}”"

    return Message(text).worded(as_field)


def answers_to(refusal: InputError) -> Json:
    """Whether a reading option could open the file, and the fields that each button sets."""
    message = message_of(refusal)
    answers = dict.fromkeys(map(tuple, questions.answers_in(message)))
    return {
        "isAnswerable": any(each.name in READING_OPTIONS for each in message.options),
        "choices": list(map(dict, answers)),
    }


# The document


def board_frame(document: Document, shape: CellShape) -> Frame:
    board = document.board
    grid, recipe = board.grid, board.recipe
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
            "styles": styles_for(board),
            "terrains": [
                {"name": name, "kind": each.kind} for name, each in board.terrains.items()
            ],
            "recipe": recipe and recipe._asdict(),
            "savedMoves": _trip_settings(saved_moves(board)),
        }
    )


def _trip_settings(saved: Moves | None) -> Json | None:
    """How the Route panel would have asked for the moves that a file came with."""
    if saved is None:
        return None
    rules = saved.movement
    return {
        "shown": saved.kind,
        "movement": rules.name if rules.name in MOVEMENTS else "standard",
        "diagonals": rules.diagonals,
        "points": saved.units,
    }


def state_frame(document: Document) -> Frame:
    return Frame(
        {
            "type": "state",
            "name": document.origin.name,
            "isUnsaved": document.is_unsaved,
            "canUndo": document.can_undo,
            "canRedo": document.can_redo,
            "journalError": document.journal_error,
        }
    )


def rooms_frame(board: Board, shape: CellShape) -> Frame:
    """With the markers, which the page draws itself over a Tiled map's own art."""
    outlines = [
        [corner_point(corner, shape) for corner in room.outline.corners]
        for room in board.rooms[:MAX_ROOMS_AND_MARKERS]
    ]
    marked = ((name, cell) for name, cells in board.markers.items() for cell in cells)
    markers = [
        {"name": name, "center": shape.geometry.center(cell)}
        for name, cell in islice(marked, MAX_ROOMS_AND_MARKERS)
    ]
    return Frame({"type": "rooms", "outlines": outlines, "markers": markers})


def cell_json(board: Board, cell: Cell, router: Router, shape: CellShape) -> Json:
    tile, grid = board.tile(cell), board.grid
    return {
        "cell": cell,
        "address": board._addresses.short_name(cell),
        "center": shape.geometry.center(cell),
        "terrains": [
            {"name": name, "mask": mask, "sides": grid.mask_name(mask)}
            for name, mask in tile.terrain.items()
        ],
        # As text, since JSON has neither NaN nor every whole number.
        "attributes": {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in tile.attributes.items()
        },
        "markers": tile.markers,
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


# Results


def trip_frame(trip: Trip, answer: Answer, shape: CellShape) -> Frame:
    center = shape.geometry.center
    waves = (each for each in answer.results if isinstance(each, Wave))
    return Frame(
        {
            "type": "trip",
            "shown": trip.shown,
            "start": center(trip.start),
            "goal": center(trip.goal),
            "route": [] if answer.route is None else shape.centers(answer.route.array).tolist(),
            "turns": [center(cell) for cell in answer.turn_ends],
            "rounds": next((wave.last_round for wave in waves), 0),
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


def shader_of(answer: Answer) -> Shader | None:
    for result in answer.results:
        if isinstance(result, Sight):
            return fog_shader(result.mask)
        if isinstance(result, Wave | Field):
            return _heat_shader(Heat.of(result))
    return None


def _heat_shader(heat: Heat) -> Shader:
    def shade(part: Slices) -> tuple[NDArray[np.uint8], NDArray[Any]]:
        levels = heat.levels[part]
        opacity = (levels >= 0)[..., None] * np.uint8(HEAT_OPACITY)
        colors = np.concatenate([palette.wave_colors(levels.clip(0), heat.top), opacity], axis=-1)
        return colors, np.where(levels >= 0, heat.values[part], np.nan)

    return shade


def fog_shader(is_seen: NDArray[np.bool_], is_known: NDArray[np.bool_] | None = None) -> Shader:
    def shade(part: Slices) -> tuple[NDArray[np.uint8], None]:
        known = 1 if is_known is None else is_known[part].astype(int)
        return FOG_COLORS[np.where(is_seen[part], 2, known)], None

    return shade


def overlay_frame(shader: Shader | None, shape: CellShape, view: View) -> Frame:
    """The cells in view, with half a view to spare on every side. A very large view is sampled."""
    left, top, right, bottom = map(int, view.box)
    spare = max(right - left, bottom - top) // 2
    window = shape.cells_under(Box(left, top, right, bottom), spare)
    if shader is None or not window.area:
        return Frame({"type": "overlay", "window": None})
    stride = math.ceil(math.sqrt(window.area / MAX_CELLS_SHADED))
    colors, numbers = shader(
        np.s_[window.top : window.bottom : stride, window.left : window.right : stride]
    )
    header = {"type": "overlay", "window": window, "stride": stride, "shape": colors.shape[:2]}
    payload = colors.tobytes() + (b"" if numbers is None else numbers.astype("<f4").tobytes())
    return Frame(header, payload)
