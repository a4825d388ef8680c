"""Draws with a folder of the user's own sprite sheets, pixel for pixel.

The sheets are in the classic layout: `m_terrain_<name>.png`, of 8 × 8 sprites each.
"""

import io
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright import files
from tilewright.board import OPEN, Terrain
from tilewright.drawing import atlas
from tilewright.drawing.atlas.cache import SpriteCache
from tilewright.drawing.atlas.classic_sprites import classic_sprite
from tilewright.drawing.canvas import Canvas, Sprite, image_of, resize, sprite_of
from tilewright.drawing.options import ClassicOptions
from tilewright.drawing.plain import is_side_river, on_both_cells
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import SWATCH, LegendEntry, MapPainter
from tilewright.drawing.user_art import sprite_from_sheet
from tilewright.errors import CLOSE_LIKENESS, InputError, Option, listing, nearest_name
from tilewright.files import as_path
from tilewright.files.images import to_rgba, without_warnings
from tilewright.grid import Geometry, Grid
from tilewright.grid.geometry import PER_SHEET_SIDE
from tilewright.log import log
from tilewright.scene import Scene
from tilewright.scene.palette import BLACK
from tilewright.scene.scene import no_markers

PREFIX = "m_terrain_"
# Open ground has one sprite, the sheet's first.
OPEN_MASK = 1
SWATCH_MASKS = {"area": 63, "line": 9, "side": 8}
USUAL_SPRITE = (51, 44)
USUAL_PITCH = 40
LARGEST_SPRITE = 1024
HALF_OPAQUE = 128
# An outline makes a hex a little larger than its place, so the pitch may be this much less.
WIDEST_OUTLINE = 2


def painter_for(scene: Scene, options: ClassicOptions) -> MapPainter:
    """Each sheet replaces one terrain's art: in the atlas, unless there is one of open ground."""
    assert options.sheets is not None
    folder, board = as_path(options.sheets), scene.board
    paths = _find_sheets(folder, board.terrains)
    if ours := [name for name in board.layers() if name not in paths]:
        log.info("%s has no sheet for %s, which are drawn in our art.", folder, listing(ours))
    if OPEN in paths:
        return Painter(scene, options, paths)
    with (redrawn := board.copy()).edit() as edit:
        for name in paths.keys() & board.layers().keys():
            edit.define(
                Terrain(name, like=board.terrains[name], sheet=paths[name]),
                replace=True,
            )
    return atlas.Painter(replace(scene, board=redrawn), options)


class Painter(MapPainter):
    is_framed_by_default = names_towns_when_bare = False

    def __init__(self, scene: Scene, options: ClassicOptions, paths: Mapping[str, Path]) -> None:
        grid = scene.board.grid
        self._terrains = [OPEN, *scene.board.layers()]
        # Open ground's sheet gives the size and the pitch of all.
        first = _read_sheet(paths[OPEN], None)
        self._sheets = {OPEN: first} | {
            name: _read_sheet(paths[name], first.size)
            for name in self._terrains[1:]
            if name in paths
        }
        width, height = (side // PER_SHEET_SIDE for side in first.size)
        pitch = options.pitch
        if pitch is None:
            alpha = np.asarray(first.crop((0, 0, width, height)))[..., 3]
            with files.naming(paths[OPEN]):
                pitch = _find_pitch(alpha >= HALF_OPAQUE, grid)
            log.info(
                "%s: sprites of %s × %s, at a pitch of %s.", options.sheets, width, height, pitch
            )
        shape = CellShape(Geometry(grid, width, height, pitch))
        super().__init__(scene, options, shape, scene.pins(no_markers))
        self.enlargement = options.scale
        self._sprite = cache(self._cut_sprite)
        # A sprite has only its own hex's half of a river along a side.
        self._masks = [
            on_both_cells(grid, masks) if is_side_river(scene.board.terrains[name]) else masks
            for name, masks in scene.board.layers().items()
        ]

    def paint_map(self, canvas: Canvas) -> None:
        """One cell after another in reading order, each with all its terrains."""
        canvas.fill(BLACK)
        window = self.shape.cells_under(canvas.box)
        planes = [masks[window.slices] for masks in self._masks]
        masks = np.stack([np.full(window.shape, OPEN_MASK), *planes], axis=-1).astype(np.int64)
        rows, cols, layers = np.nonzero(masks)
        count = len(self._terrains)
        canvas.blit_by_key(
            lambda key: self._sprite(self._terrains[key % count], key // count),
            masks[rows, cols, layers] * count + layers,
            *self.shape.corners(rows + window.top, cols + window.left),
        )

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        for name in self._terrains[1:]:
            mask = SWATCH_MASKS[self.board.terrains[name].kind]
            image = image_of(self._sprite(OPEN, OPEN_MASK)).copy()
            image.alpha_composite(image_of(self._sprite(name, mask)))
            swatch = resize(sprite_of(image), SWATCH * zoom / image.height)
            yield LegendEntry(swatch, name.replace("_", " "))

    def _cut_sprite(self, terrain: str, mask: int) -> Sprite:
        if terrain not in self._sheets:
            cache = SpriteCache.of(self.shape.geometry)
            return classic_sprite(cache, self.board.terrains[terrain], mask)
        return Sprite(np.asarray(sprite_from_sheet(self._sheets[terrain], mask)), 0, 0)


def file_name(terrain: str) -> str:
    return f"{PREFIX}{terrain.lower()}.png"


def _size_in_words(size: tuple[int, int]) -> str:
    width, height = size
    sprite = f"{width // PER_SHEET_SIDE} × {height // PER_SHEET_SIDE}"
    return f"{width} × {height} pixels ({PER_SHEET_SIDE} × {PER_SHEET_SIDE} sprites of {sprite})"


_USUAL_SHEET = _size_in_words((PER_SHEET_SIDE * USUAL_SPRITE[0], PER_SHEET_SIDE * USUAL_SPRITE[1]))


def _find_sheets(folder: Path, terrains: Collection[str]) -> dict[str, Path]:
    try:
        present = {path.name.lower(): path for path in sorted(folder.iterdir())}
    except OSError as error:
        raise InputError(
            f"Cannot read sheets from {folder}: {error.strerror}. Name the folder that holds "
            f"{file_name(OPEN)}; `tilewright sheets DIR` writes a set."
        ) from None
    found = {name: present[file_name(name)] for name in terrains if file_name(name) in present}
    lacking = [name for name in terrains if name not in found]
    for name in sorted(present.keys() - set(map(file_name, found))):
        typed = name.removeprefix(PREFIX).removesuffix(".png")
        if name == file_name(typed) and (near := nearest_name(typed, lacking, CLOSE_LIKENESS)):
            log.warning("%s names no terrain. Did you mean %s?", present[name], file_name(near))
    if not found:
        raise InputError(
            f"{folder} has no sheet, such as {file_name('forest')}. Each is a PNG of 8 × 8 "
            f"sprites, such as {_USUAL_SHEET}. `tilewright sheets DIR` writes a set."
        )
    return found


def _read_sheet(path: Path, size: tuple[int, int] | None) -> Image.Image:
    with files.naming(path):
        content = files.read_bytes(path)
        try:
            with without_warnings():
                image: Image.Image = Image.open(io.BytesIO(content))
            _check_size(image.size, size)
            return to_rgba(image)
        except InputError:
            raise
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            raise InputError(
                f"This is damaged, or is not a picture. Save it again as a PNG of "
                f"{_USUAL_SHEET if size is None else _size_in_words(size)}."
            ) from None


def _check_size(found: tuple[int, int], expected: tuple[int, int] | None) -> None:
    problem = f"The sheet is {found[0]} × {found[1]} pixels"
    if expected is not None and found != expected:
        raise InputError(
            f"{problem}, but must match {file_name(OPEN)}: {_size_in_words(expected)}."
        )
    if any(
        side % PER_SHEET_SIDE or not 2 <= side // PER_SHEET_SIDE <= LARGEST_SPRITE for side in found
    ):
        raise InputError(
            f"{problem}, which is not 8 × 8 equal sprites of 2 to {LARGEST_SPRITE} pixels a side. "
            f"The usual size is {_USUAL_SHEET}."
        )


def _find_pitch(is_opaque: NDArray[np.bool_], grid: Grid) -> int:
    """A hex that tiles covers its pitch times its breadth, whatever the shape of its sides."""
    if is_opaque.all():
        raise InputError(
            "The first sprite has no transparent corners, so the pitch cannot be found from it. "
            "Save the sheet with its alpha channel, or add ",
            Option("pitch"),
            ".",
        )
    is_pointy = grid._layout_table.staggers_rows
    flat = is_opaque.T if is_pointy else is_opaque
    pitch = _gapless_pitch(flat)
    if pitch is None and _gapless_pitch(flat.T) is not None:
        art, hexes = ("flat", "pointy") if is_pointy else ("pointy", "flat")
        raise InputError(
            f"These hexes have {art} tops, and the map's are {hexes} ({grid.layout}). Use sheets "
            f"for that layout, such as those that `tilewright sheets` writes with ",
            Option("layout", grid.layout),
            ".",
        )
    pitch = pitch or round(flat.sum() / len(flat))
    if 2 * pitch < flat.shape[1]:
        raise InputError(
            "The first sprite is mostly transparent, so the pitch cannot be found from it. Paint "
            "it as one whole, opaque hex, or add ",
            Option("pitch"),
            ".",
        )
    return pitch


def _gapless_pitch(flat: NDArray[np.bool_]) -> int | None:
    """The pitch at which this flat-topped hex tiles with no gaps, if there is one."""
    breadth, length = flat.shape
    if breadth % 2:  # no shift is exactly half, so some gap always remains
        return None
    by_area = round(flat.sum() / breadth)
    lowered = np.roll(flat, breadth // 2, axis=0)
    for pitch in range(by_area, max(by_area - WIDEST_OUTLINE, -(-length // 2)) - 1, -1):
        # From the middle of one hex to the middle of its neighbor in the next column.
        covered = np.zeros((breadth, length + pitch), bool)
        covered[:, :length] = flat
        covered[:, pitch:] |= lowered
        if covered[:, length // 2 : length // 2 + pitch].all():
            return pitch
    return None
