"""Reads Universal VTT. Walls, doors and windows close or mark the steps that cross them."""

import base64
import io
import json
from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.board.terrain import THIN_WALL
from tilewright.drawing.canvas import Canvas, Sprite
from tilewright.drawing.source_art import IllustratedAttachment, has_same_terrain
from tilewright.drawing.tiles import Art
from tilewright.errors import InputError, count_of
from tilewright.grid import Geometry, Grid
from tilewright.io import twmap
from tilewright.io.attachments import facts_of, options_of
from tilewright.io.damage import as_whole
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.images import open_image
from tilewright.io.json_files import Json, parse_json
from tilewright.io.tabletop import uvtt_sides as sides

FORMAT = "uvtt"
# Tabletops skip this key. It holds an edited `board` that lines and portals cannot describe, and
# the `parts` that were added to the file's lists for its cells.
OUR_KEY = "tilewright"
LARGEST_CELL = 2**14  # pixels
EFFECTS: dict[Terrain | None, str] = {
    THIN_WALL: "stopping steps and sight",
    sides.WINDOW: "stopping steps but not sight",
    sides.DOOR: "stopping sight but not steps",
    None: "floor",
}
NOUNS = {"wall": "wall line", "object": "object", "door": "shut door", "window": "window"}


def read(content: bytes, options: ReadOptions) -> Reading:
    replace(options, legend={}).refuse("A Universal VTT file has its own size and layout")
    document = parse_json(content)
    with as_whole("Universal VTT"):
        board = board_of(document, options)
        understood = _in_words(without_our_parts(document), options)
    facts, extras = facts_of(options), "the picture, lights and exact walls"
    board.attachments[FORMAT] = TabletopMap(
        FORMAT, options.name, {options.name: content}, facts, extras
    )
    return Reading(board, understood)


def board_of(document: Json, options: ReadOptions) -> Board:
    cols, rows = np.ceil(sides.pair_of(document["resolution"]["map_size"])).astype(int).tolist()
    left, top = np.floor(sides.corner_of(document)).astype(int).tolist()
    board = Board(Grid(rows, cols), terrains=sides.SIDE_TERRAINS, origin=(top, left))
    packed, document = document.get(OUR_KEY, {}).get("board"), without_our_parts(document)
    if packed:
        saved = twmap.read(base64.b64decode(packed), ReadOptions()).board
        if (saved.shape, saved.origin) != (board.shape, board.origin) or saved.grid.is_hex:
            raise InputError(
                f"The map was saved as {saved.grid} from {saved.origin}, and is now {board.grid} "
                f"from {board.origin}. Undo that, or delete the key {OUR_KEY!r} from the file."
            )
        board = saved
    with board.edit() as edit:
        # The saved masks stand, unless the lines have changed since or the legend is another.
        for terrain, masks in sides.read_sides(document, board.grid, options.legend).items():
            borders = sides.borders_of(board.grid, masks)
            if not (packed and np.array_equal(borders, sides.written_borders(board, terrain))):
                edit.set_masks(terrain, masks)
    return board


def without_our_parts(saved: Json) -> Json:
    """A copy of the document without what an earlier save added for the board's cells."""
    document = dict(saved)
    ours = document.pop(OUR_KEY, {"parts": {}})
    for key, items in ours["parts"].items():
        added, kept = Counter(json.dumps(item, sort_keys=True) for item in items), []
        for item in document.get(key) or ():
            text = json.dumps(item, sort_keys=True)
            added[text] -= 1
            if added[text] < 0:
                kept.append(item)
        document[key] = kept
    return document


def _in_words(document: Json, options: ReadOptions) -> str:
    counts = Counter(kind for _, kind, _, _ in sides.parts_of(document))
    meanings = sides.meanings_of(options.legend)
    parts = [
        f"{count_of(count, NOUNS[kind])} as {EFFECTS[meanings[kind]]}"
        for kind, count in counts.items()
    ]
    words = f"read {'; '.join(parts) or 'no walls'}"
    if counts["window"] and meanings["window"] == sides.WINDOW:
        words += (
            ". The format cannot tell a window from an open door: if those are doors, add "
            "--legend window=floor"
        )
    return words


class TabletopMap(IllustratedAttachment):
    @cached_property
    def _document(self) -> Json:
        return parse_json(self.content)

    @property
    def options(self) -> ReadOptions:
        return options_of(self)

    @cached_property
    def as_read(self) -> Board:
        return read(self.content, self.options).board

    @property
    def has_art(self) -> bool:
        return bool(self._document.get("image"))

    def art(self) -> Art:
        grid, width = self.as_read.grid, sides.pair_of(self._document["resolution"]["map_size"])[0]
        return _Picture(self._document["image"], grid, width)

    def is_usual_for(self, board: Board) -> bool:
        """The picture shows no terrain that was painted here, even once that is saved with it."""
        is_bare = board.layers().keys() <= {terrain.name for terrain in sides.SIDE_TERRAINS}
        return is_bare and has_same_terrain(board, self.as_read)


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
        canvas.blit(self._sprite, 0, 0)
