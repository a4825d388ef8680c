"""Writes Universal VTT: a level's picture with its walls, or the file that a board came from."""

import base64
import io
import json
from dataclasses import replace
from typing import IO

import numpy as np

from tilewright.board import Board
from tilewright.drawing import ink, lay_out
from tilewright.errors import InputError
from tilewright.export import png
from tilewright.export.options import ExportOptions
from tilewright.export.tabletop.uvtt_editing import with_changes
from tilewright.export.tabletop.uvtt_level import FEWEST_PIXELS_PER_CELL, level_parts
from tilewright.io import losses
from tilewright.io.damage import as_whole
from tilewright.io.json_files import Json, parse_json
from tilewright.io.tabletop import uvtt_reader
from tilewright.io.tabletop.uvtt_reader import TabletopMap
from tilewright.io.tabletop.uvtt_sides import (
    OBJECTS,
    SIDE_TERRAINS,
    add_borders,
    pair_of,
    point_of,
    written_borders,
)
from tilewright.scene import Scene

VERSION = 0.3
# Foundry's importer may leave the scene's grid at 100 pixels, whatever the file says.
PIXELS_PER_CELL = 100
# Larger pictures do not fit the graphics cards that tabletops draw with.
LONGEST_SIDE = 16384
DARKNESS, DAYLIGHT = "ff303038", "ffffffff"


def write(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    attached = scene.board.attachments.get(uvtt_reader.FORMAT)
    if isinstance(attached, TabletopMap):
        return _write_back(file, scene, attached, options)
    file.write(json.dumps(_document_of(scene, options)).encode())
    return []


def _document_of(scene: Scene, options: ExportOptions) -> Json:
    board = scene.board
    if board.grid.is_hex:
        raise InputError(
            "Universal VTT has no hexes. Write a PNG with --vtt foundry or --vtt roll20."
        )
    size, picture = _cell_size(board, options.scale), io.BytesIO()
    png.write_column(picture, [scene], _bare(options, "ink", size / ink.cell_size(board.grid)))
    corner = np.array(board.origin[::-1], float)
    parts = level_parts(board, scene.shown_rooms or board.rooms, size, corner)
    ambient = DARKNESS if parts["lights"] else DAYLIGHT
    document = {
        "format": VERSION,
        "resolution": {
            "map_origin": point_of(*corner.tolist()),
            "map_size": point_of(board.grid.cols, board.grid.rows),
            "pixels_per_grid": size,
        },
        **parts,
        OBJECTS: [],
        "environment": {"baked_lighting": False, "ambient_light": ambient},
        "image": base64.b64encode(picture.getvalue()).decode(),
    }
    for terrain in SIDE_TERRAINS:
        add_borders(document, terrain, written_borders(board, terrain))
    return document


def _bare(options: ExportOptions, style: str, scale: float) -> ExportOptions:
    return replace(options, style=style, style_options={}, scale=scale, frame=False, window=None)


def _cell_size(board: Board, scale: float) -> int:
    size = min(
        round(PIXELS_PER_CELL * scale), LONGEST_SIDE // max(board.shape), ink.LARGEST_PAINTED
    )
    if size < FEWEST_PIXELS_PER_CELL:
        raise InputError(
            f"Cells would be {size} pixels wide, and a tabletop needs {FEWEST_PIXELS_PER_CELL}. "
            "Use a larger scale, or a map of up to "
            f"{LONGEST_SIDE // FEWEST_PIXELS_PER_CELL} cells a side."
        )
    return size


def _write_back(
    file: IO[bytes], scene: Scene, attached: TabletopMap, options: ExportOptions
) -> list[str]:
    board, is_source = scene.board, options.replaces_source
    results = losses.lost_results(scene)
    if scene.moves:
        results.append("the units' moves")
    if board == attached.as_read and not results:
        file.write(attached.content)
        return []
    document, lost = parse_json(attached.content), list[str]()
    if board != attached.as_read:
        with as_whole("Universal VTT"):  # reading did not need its lights
            document, lost = with_changes(document, board, attached)
    if results and attached.has_art and not is_source:
        document["image"] = _picture_with_results(document, scene, options)
    else:
        lost += results
    if lost and is_source:
        raise InputError(
            f"The map was read from this file, which cannot take {'; '.join(lost)}. Choose "
            "another name."
        )
    file.write(json.dumps(document).encode())
    return lost


def _picture_with_results(document: Json, scene: Scene, options: ExportOptions) -> str:
    image, file = lay_out(scene, _bare(options, "tiles", 1)).draw(), io.BytesIO()
    # The last row and col may be only partly in the file's picture.
    size = pair_of(document["resolution"]["map_size"]) / scene.board.shape[::-1] * image.size
    image.crop((0, 0, round(size[0]), round(size[1]))).save(file, "PNG", compress_level=3)
    return base64.b64encode(file.getvalue()).decode()
