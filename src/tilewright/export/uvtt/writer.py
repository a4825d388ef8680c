"""Writes Universal VTT: a level's picture with its walls, or the file that a board came from."""

import base64
import io
import json
from dataclasses import replace
from typing import IO

import numpy as np

from tilewright.board import Board
from tilewright.drawing import ink, lay_out
from tilewright.drawing.style import LARGEST_PAINTED
from tilewright.errors import InputError, Option
from tilewright.export import png
from tilewright.export.options import ExportOptions
from tilewright.export.uvtt.editing import apply_changes
from tilewright.export.uvtt.parts import (
    FEWEST_PIXELS_PER_CELL,
    add_borders,
    level_parts,
    point_json,
)
from tilewright.io import uvtt
from tilewright.io.attachments import check_same_grid, options_of
from tilewright.io.format import lost_results
from tilewright.io.parsing import Json, parse_json
from tilewright.io.uvtt import UvttAttachment, UvttMap
from tilewright.scene import Scene

VERSION = 0.3
# Foundry's importer may leave the scene's grid at 100 pixels, whatever the file says.
PIXELS_PER_CELL = 100
# Larger pictures do not fit the graphics cards that tabletops draw with.
LONGEST_SIDE = 16384


def write(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    source = scene.board.attachments.get(uvtt.FORMAT)
    if isinstance(source, UvttAttachment):
        return _write_back(file, scene, source, options)
    file.write(json.dumps(_new_document(scene, options)).encode())
    return []


def _new_document(scene: Scene, options: ExportOptions) -> Json:
    board = scene.board
    if board.grid.is_hex:
        raise InputError(
            "Universal VTT has no hexes. Write a PNG with ",
            Option("vtt", "foundry"),
            " or ",
            Option("vtt", "roll20"),
            ".",
        )
    size, picture = _cell_size(board, options.scale), io.BytesIO()
    png.write_column(picture, [scene], _frameless(options, "ink", size / ink.cell_size(board.grid)))
    corner = np.array(board.origin[::-1], float)
    parts = level_parts(board, scene.shown_rooms or board.rooms, size, corner)
    keys = {
        "format": VERSION,
        "resolution": {
            "map_origin": point_json(*corner.tolist()),
            "map_size": point_json(board.grid.cols, board.grid.rows),
            "pixels_per_grid": size,
        },
        **parts,
        uvtt.OBJECTS: [],
        "environment": uvtt.environment_for(parts["lights"]),
        "image": base64.b64encode(picture.getvalue()).decode(),
        uvtt.SECRETS_KEY: not scene.is_for_players,
    }
    document = UvttMap(keys)
    for terrain in uvtt.SIDE_TERRAINS:
        add_borders(document, terrain, uvtt.borders_to_write(board, terrain))
    return document.json


def _frameless(options: ExportOptions, style: str, scale: float) -> ExportOptions:
    return replace(options, style=style, style_options={}, scale=scale, frame=False, window=None)


def _cell_size(board: Board, scale: float) -> int:
    size = min(round(PIXELS_PER_CELL * scale), LONGEST_SIDE // max(board.shape), LARGEST_PAINTED)
    if size < FEWEST_PIXELS_PER_CELL:
        raise InputError(
            f"Cells would be {size} pixels wide, and a tabletop needs {FEWEST_PIXELS_PER_CELL}. "
            "Use a larger scale, or a map of up to "
            f"{LONGEST_SIDE // FEWEST_PIXELS_PER_CELL} cells a side."
        )
    return size


def _write_back(
    file: IO[bytes], scene: Scene, source: UvttAttachment, options: ExportOptions
) -> list[str]:
    board, replaces_source = scene.board, options.replaces_source
    results = lost_results(scene)
    if scene.moves:
        results.append("the units' moves")
    if scene.tints:
        results.append("the tint")
    if board == source.original_board and not results:
        file.write(source.content)
        return []
    document, lost = parse_json(source.content), list[str]()
    if board != source.original_board:
        check_same_grid(board, source.original_board, source)
        document, lost = apply_changes(document, board, options_of(source).legend)
    if results and source.has_art and not replaces_source:
        document["image"] = _draw_results(document, scene, options)
    else:
        lost += results
    if lost and replaces_source:
        raise InputError(
            f"The map was read from this file, which cannot take {'; '.join(lost)}. Choose "
            "another name."
        )
    file.write(json.dumps(document).encode())
    return lost


def _draw_results(document: Json, scene: Scene, options: ExportOptions) -> str:
    on_one_map = replace(scene, searches=())  # their routes stay
    image, file = lay_out(on_one_map, _frameless(options, "tiles", 1)).draw(), io.BytesIO()
    # The last row and col may be only partly in the file's picture.
    size = UvttMap(document).size / scene.board.shape[::-1] * image.size
    width, height = (max(round(side), 1) for side in size)
    image.crop((0, 0, width, height)).save(file, "PNG", compress_level=3)
    return base64.b64encode(file.getvalue()).decode()
