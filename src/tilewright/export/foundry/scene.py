"""Writes a level as a Foundry scene, with its picture beside it."""

import io
import json
from dataclasses import replace
from pathlib import Path
from typing import IO
from urllib.parse import quote

import numpy as np

from tilewright.board import Board, markers
from tilewright.drawing.registry import SOURCE_ART_STYLE, prefers_source_art, style_for_terrain
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError, Message, Option
from tilewright.export.foundry.disguise import Disguise, disguise
from tilewright.export.foundry.from_uvtt import exact_segments, own_lights
from tilewright.export.foundry.notes import pin_key
from tilewright.export.foundry.walls import BLOCKS, Segment, segments_of
from tilewright.export.jpeg_webp import WEBP
from tilewright.export.key import key_of
from tilewright.export.key.context import SCALE
from tilewright.export.options import FOUNDRY_PICTURE, KeyOptions
from tilewright.export.raster import Raster
from tilewright.export.tabletop.fixtures import Light, lights_of
from tilewright.export.tabletop.grids import (
    FOUNDRY_GRIDS,
    FOUNDRY_SIZE,
    SMALLEST_FOUNDRY_SIZE,
    TabletopPicture,
    regular_steps,
)
from tilewright.grid import Cell, Grid
from tilewright.io.format import lost_extras, lost_overlays, lost_results
from tilewright.io.parsing import Json
from tilewright.io.uvtt import UvttAttachment
from tilewright.log import log
from tilewright.scene import Scene, captions
from tilewright.scene.source_art import find_art_source

EXTENSION = ".foundry.json"
# Walls are traced on cells of this size, at which a hex's lanes lie on whole pixels.
TRACED_SIZE = 104
# From version 14, a scene has levels, and its picture belongs to one.
LEVEL_ID = "defaultLevel0000"
DARKNESS, LIGHT_TINT = 0.85, 0.15
# Foundry serves files from this folder, which has this other one in it.
DATA_FOLDER, WORLDS_FOLDER = "Data", "worlds"


def write(file: IO[bytes], scene: Scene, options: KeyOptions) -> list[str]:
    board, grid = scene.board, scene.board.grid
    size, shown = _cell_size(grid, options.scale), disguise(scene)
    (width, height), source = _add_picture(scene, shown, size, options)
    shape = CellShape.of_size(grid, TRACED_SIZE)
    lanes = np.subtract(shape.geometry.corners(2, 2), shape.geometry.corners(0, 0)) / 2
    stretch = np.divide(regular_steps(grid, size), lanes)

    def middle(cell: Cell) -> tuple[int, int]:
        x, y = (stretch * shape.geometry.center(cell)).tolist()
        return round(x), round(y)

    distance, units = _cell_scale(scene)
    has_own_art = options.style in (None, SOURCE_ART_STYLE) and prefers_source_art(shown.board)
    if has_own_art and isinstance(file_art := find_art_source(shown.board), UvttAttachment):
        segments, lamps = exact_segments(file_art), own_lights(file_art)
    else:
        segments, rooms = segments_of(board, shown, shape), scene.shown_rooms or board.rooms
        lamps = (
            (np.divide(shape.geometry.center(cell), shape.size), light)
            for cell, light in lights_of(board, rooms)
        )
    walls = [_wall(each, stretch * shape.size) for each in segments]
    lights = [_light(light, place * stretch * shape.size, distance) for place, light in lamps]
    key = key_of(scene, options)
    notes, labels, rim = pin_key(key, board, middle, size, width)
    if rim is not None:
        walls.append(_wall(Segment(np.array([(0, rim), (width, rim)])), np.ones(2)))
    is_dark = bool(lights) and (scene.is_dungeon or has_own_art)
    name, grid_type = _name(scene), FOUNDRY_GRIDS[grid.layout].type
    document = {
        "name": name,
        "width": width,
        "height": height,
        "padding": 0,
        "grid": {"type": grid_type, "size": size, "distance": distance, "units": units},
        "background": {"src": source},
        "levels": [{"_id": LEVEL_ID, "name": name, "background": {"src": source}}],
        "tokenVision": True,
        "environment": {
            "darknessLevel": DARKNESS if is_dark else 0,
            "globalLight": {"enabled": not is_dark},
        },
        "walls": [
            wall | {"levels": [LEVEL_ID]} for wall in walls if wall["c"][:2] != wall["c"][2:]
        ],
        "lights": [light | {"levels": [LEVEL_ID]} for light in lights],
        "notes": notes,
        "drawings": labels,
    }
    file.write(json.dumps(document).encode())
    lost = lost_results(scene) + lost_overlays(scene)
    return lost if has_own_art else lost + _lost_documents(board, options)


def _cell_size(grid: Grid, scale: float) -> int:
    """Less than was asked for, if the picture would be too large for a graphics card."""
    steps = regular_steps(grid, 1)
    longest = max((grid.cols + grid.is_hex) * steps[0], (grid.rows + grid.is_hex) * steps[1])
    if (most := int(WEBP.longest_side / longest)) < SMALLEST_FOUNDRY_SIZE:
        raise InputError(
            f"Foundry's cells have at least {SMALLEST_FOUNDRY_SIZE} pixels, so a scene has up to "
            f"about {WEBP.longest_side // SMALLEST_FOUNDRY_SIZE} of them a side, and this map has "
            f"{max(grid.shape):,}. Use a smaller map."
        )
    return min(max(round(FOUNDRY_SIZE * scale), SMALLEST_FOUNDRY_SIZE), most)


def _add_picture(
    scene: Scene, shown: Disguise, size: int, options: KeyOptions
) -> tuple[tuple[int, int], str]:
    """It joins the companions. Returns its size, and its address in Foundry."""
    board, style = shown.board, options.style
    if style is None and not prefers_source_art(board):
        style = style_for_terrain(board, is_inked=scene.is_dungeon or not board.grid.is_hex)
    if style != "ink":  # no other style rounds a cave's walls, and Foundry's follow the picture
        with board.edit() as edit:
            edit.clear_attribute(markers.ROUGH, board.has_attribute(markers.ROUGH))
    plain = replace(options, style=style, scale=size / FOUNDRY_SIZE, for_players=False, public=())
    picture, encoded = TabletopPicture(Scene(board), plain, "foundry"), io.BytesIO()
    WEBP.write_raster(encoded, Raster(*picture.size, picture.strips()))
    wanted = options.path.with_name(options.path.name[: -len(EXTENSION)] + FOUNDRY_PICTURE)
    return picture.size, quote(_address(options.companions.add(wanted, encoded.getvalue())))


def _address(picture: Path) -> str:
    whole = picture.absolute()
    for folder in whole.parents:
        if folder.name == DATA_FOLDER and (folder / WORLDS_FOLDER).is_dir():
            log.info(f"The scene's picture is {picture}.")
            return whole.relative_to(folder).as_posix()
    log.info(f"Put {picture} in Foundry's folder {DATA_FOLDER}, where the scene looks for it.")
    return picture.name


def _lost_documents(board: Board, options: KeyOptions) -> list[str]:
    """For a picture that is not in the art of the board's own file."""
    if options.style is None and prefers_source_art(board):
        advice = Message("(", Option("tileset"), " draws with your tiles)")
        return [Message("the file's own art, which may show secrets ", advice)]
    return lost_extras(*board.attachments.values())


def _name(scene: Scene) -> str:
    level, title = captions.level_of(scene.board), captions.headings(scene)[0]
    return f"{title}, level {level}" if level and level > 1 else title


def _cell_scale(scene: Scene) -> tuple[float, str]:
    """As a number and a unit. Words that are neither are the unit of one cell."""
    usual = "" if scene.board.grid.is_hex else captions.DUNGEON_SCALE
    text = captions.cell_scale(scene).strip() or usual
    match = SCALE.fullmatch(text)
    return (float(match[1]), match[2]) if match and float(match[1]) else (1, text)


def _wall(segment: Segment, stretch: np.ndarray) -> Json:
    senses = dict.fromkeys(("sight", "light", "sound"), segment.sight)
    return {
        "c": np.rint(segment.ends * stretch).astype(int).ravel().tolist(),
        "move": BLOCKS,
        **senses,
        "door": segment.door,
        "ds": segment.state,
    }


def _light(light: Light, place: np.ndarray, distance: float) -> Json:
    x, y = np.rint(place).astype(int).tolist()
    reach = light.range * distance
    config = {"dim": reach, "bright": reach / 2, "color": f"#{light.color}", "alpha": LIGHT_TINT}
    return {"x": x, "y": y, "walls": True, "hidden": False, "config": config}
