"""Reads Universal VTT. A wall becomes a fence wherever it comes between two cells' middles."""

import base64
import io
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.source_art import IllustratedAttachment, has_same_terrain
from tilewright.drawing.tiles import Art
from tilewright.errors import InputError, count_of
from tilewright.formats.damage import as_whole
from tilewright.formats.drawn.fences import FENCE, fence_masks
from tilewright.formats.drawn.sheet import Borders
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.images import open_image
from tilewright.formats.json_files import parse_json
from tilewright.grid import Geometry, Grid

FORMAT = "uvtt"
# A wall often runs right through cells' middles. Moved this far, each lies on one side of it.
NUDGE = (1.3e-4, 0.7e-4)
LARGEST_CELL = 2**14  # pixels


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Universal VTT file describes itself")
    document = parse_json(content)
    with as_whole("Universal VTT"):
        resolution = document["resolution"]
        corner, size = _pair(resolution["map_origin"]), _pair(resolution["map_size"])
        cols, rows = np.ceil(size).astype(int).tolist()
        left, top = np.floor(corner).astype(int).tolist()
        board = Board(Grid(rows, cols), origin=(top, left))
        lines = [*document.get("line_of_sight", ()), *document.get("objects_line_of_sight", ())]
        portals = document.get("portals", ())
        # One that is not closed is a window.
        lines += [portal["bounds"] for portal in portals if not portal.get("closed", True)]
        borders = Borders.none(rows, cols)
        for line in lines:
            for start, end in pairwise(_pair(point) - corner + NUDGE for point in line):
                _cross(borders.down, start, end)
                _cross(borders.across.T, start[::-1], end[::-1])
        with board.edit() as edit:
            edit.set_masks(FENCE, fence_masks(borders, [1], board))
    understood = (
        f"read {count_of(len(lines), 'wall line')} as fences between cells; doors are left open, "
        "and lights out"
    )
    extras = "the picture, doors, lights and exact walls"
    board.attachments[FORMAT] = TabletopMap(
        FORMAT, options.name, {options.name: content}, {}, extras
    )
    return Reading(board, understood)


class TabletopMap(IllustratedAttachment):
    @cached_property
    def _document(self) -> dict[str, Any]:
        return parse_json(self.content)

    @cached_property
    def as_read(self) -> Board:
        return read(self.content, ReadOptions()).board

    @property
    def has_art(self) -> bool:
        return bool(self._document.get("image"))

    def art(self) -> Art:
        grid, width = self.as_read.grid, _pair(self._document["resolution"]["map_size"])[0]
        return _Picture(self._document["image"], grid, width)

    def is_usual_for(self, board: Board) -> bool:
        return has_same_terrain(board, self.as_read)


def _pair(point: dict[str, Any]) -> NDArray[np.float64]:
    pair = np.array([point["x"], point["y"]], float)
    if not (np.abs(pair) < 2**31).all():
        raise ValueError(f"{point} is no place on a map")
    return pair


def _cross(sides: NDArray[np.uint8], start: NDArray[np.float64], end: NDArray[np.float64]) -> None:
    """Flag the upright sides nearest to where a wall crosses the middle of each row."""
    (x0, y0), (x1, y1) = start, end
    first, last = np.clip(np.ceil(np.sort([y0, y1]) - 0.5), 0, len(sides)).astype(int)
    rows = np.arange(first, last)
    places = np.floor(x0 + (rows + 0.5 - y0) * (x1 - x0) / (y1 - y0 or 1) + 0.5).astype(int)
    is_on_map = (places >= 0) & (places < sides.shape[1])
    sides[rows[is_on_map], places[is_on_map]] = 1


class _Picture(Art):
    def __init__(self, encoded: str, grid: Grid, width: float) -> None:
        with as_whole("Universal VTT"):
            image = open_image(io.BytesIO(base64.b64decode(encoded))).convert("RGBA")
        if image.width > LARGEST_CELL * float(width):
            raise InputError(
                f"The map_size is {width:g} cells across, which is too few for a picture of "
                f"{image.width:,} pixels. Export the map again, or choose another style."
            )
        size = max(1, round(image.width / width))
        self.geometry = Geometry(grid, size, size)
        self._sprite = Sprite(np.asarray(image), 0, 0)

    def paint(self, canvas: Canvas) -> None:
        canvas.press(self._sprite, 0, 0)
