"""Draws with a folder of the user's own sprite sheets, pixel for pixel.

The sheets are in the classic layout: `m_terrain_<name>.png`, of 8 × 8 sprites each.
"""

import io
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright import files
from tilewright.board import OPEN
from tilewright.drawing.canvas import Box, Canvas, Sprite, image_of, resize, sprite_of
from tilewright.drawing.options import ClassicOptions
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import SWATCH, LegendEntry, MapPainter
from tilewright.errors import InputError, Option
from tilewright.files import as_path
from tilewright.grid import Geometry, Grid
from tilewright.grid.geometry import SPRITES_PER_SHEET_COLUMN
from tilewright.log import log
from tilewright.scene import Scene
from tilewright.scene.scene import no_markers

BLACK = (0, 0, 0)
# Open ground has one sprite, the sheet's first.
OPEN_MASK = 1
SWATCH_MASKS = {"area": 63, "line": 9, "side": 8}
PER_SIDE = SPRITES_PER_SHEET_COLUMN
USUAL_SPRITE = (51, 44)
USUAL_PITCH = 40
LARGEST_SPRITE = 1024
HALF_OPAQUE = 128
# An outline makes a hex a little larger than its place, so the pitch may be this much less.
WIDEST_OUTLINE = 2


class Painter(MapPainter):
    is_framed_by_default = names_towns_when_bare = False

    def __init__(self, scene: Scene, options: ClassicOptions) -> None:
        assert options.sheets is not None
        folder, grid = as_path(options.sheets), scene.board.grid
        self._terrains = [OPEN, *scene.board.layers()]
        paths = _find_sheets(folder, self._terrains)
        # Open ground's sheet gives the size and the pitch of all.
        first = _read_sheet(paths[OPEN], None)
        self._sheets = {OPEN: first} | {
            name: _read_sheet(paths[name], first.size) for name in self._terrains[1:]
        }
        width, height = (side // PER_SIDE for side in first.size)
        pitch = options.pitch
        if pitch is None:
            alpha = np.asarray(first.crop((0, 0, width, height)))[..., 3]
            with files.naming(paths[OPEN]):
                pitch = _find_pitch(alpha >= HALF_OPAQUE, grid)
            log.info("%s: sprites of %s × %s, at a pitch of %s.", folder, width, height, pitch)
        shape = CellShape(Geometry(grid, width, height, pitch))
        super().__init__(scene, options, shape, scene.pins(no_markers))
        self.enlargement = options.scale
        self._sprite = cache(self._cut_sprite)

    def paint_map(self, canvas: Canvas) -> None:
        """One cell after another in reading order, each with all its terrains."""
        canvas.fill(BLACK)
        window = self.shape.cells_under(canvas.box)
        planes = [self.board.masks(name)[window.slices] for name in self._terrains[1:]]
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
        geometry = self.shape.geometry
        box = Box(0, 0, geometry.width, geometry.height).moved(*geometry.sheet_corner(mask))
        return Sprite(np.asarray(self._sheets[terrain].crop(box)), 0, 0)


def file_name(terrain: str) -> str:
    return f"m_terrain_{terrain.lower()}.png"


def _size_in_words(size: tuple[int, int]) -> str:
    width, height = size
    sprite = f"{width // PER_SIDE} × {height // PER_SIDE}"
    return f"{width} × {height} pixels ({PER_SIDE} × {PER_SIDE} sprites of {sprite})"


_USUAL_SHEET = _size_in_words((PER_SIDE * USUAL_SPRITE[0], PER_SIDE * USUAL_SPRITE[1]))


def _find_sheets(folder: Path, terrains: Sequence[str]) -> dict[str, Path]:
    try:
        present = {path.name.lower(): path for path in sorted(folder.iterdir())}
    except OSError as error:
        raise InputError(
            f"Cannot read sheets from {folder}: {error.strerror}. Name the folder that holds "
            f"{file_name(OPEN)}; `tilewright sheets DIR` writes a set."
        ) from None
    missing = [file_name(name) for name in terrains if file_name(name) not in present]
    if missing:
        expected = f"8 × 8 sprites, such as {_USUAL_SHEET}"
        if file_name(OPEN) in present:
            expected = _size_in_words(_read_sheet(present[file_name(OPEN)], None).size)
        raise InputError(
            f"{folder} lacks {', '.join(missing)}, which this map needs. Each is a PNG of "
            f"{expected}. `tilewright sheets DIR` writes those of the standard terrains."
        )
    return {name: present[file_name(name)] for name in terrains}


def _read_sheet(path: Path, size: tuple[int, int] | None) -> Image.Image:
    with files.naming(path):
        content = files.read_bytes(path)
        try:
            with warnings.catch_warnings():  # the size has a stricter limit of its own
                warnings.simplefilter("ignore", Image.DecompressionBombWarning)
                image: Image.Image = Image.open(io.BytesIO(content))
            _check_size(image.size, size)
            if image.mode.startswith("I"):  # 16-bit gray, which Pillow would clip to white
                image = Image.fromarray((np.asarray(image) >> 8).astype("u1"))
            return image.convert("RGBA")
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
    if any(side % PER_SIDE or not 2 <= side // PER_SIDE <= LARGEST_SPRITE for side in found):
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
