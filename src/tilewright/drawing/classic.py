"""Draws with a folder of the user's own sprite sheets, pixel for pixel.

The sheets are in the classic layout: `m_terrain_<name>.png`, of 8 × 8 sprites each.
"""

import io
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright import files
from tilewright.board import OPEN
from tilewright.drawing.canvas import Canvas, Sprite, image_of, resize, sprite_of
from tilewright.drawing.frame import SWATCH
from tilewright.drawing.options import ClassicOptions
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.errors import InputError, Option
from tilewright.files import as_path
from tilewright.grid import Geometry, Grid
from tilewright.grid.geometry import SPRITES_PER_SHEET_COLUMN
from tilewright.log import log
from tilewright.scene import Scene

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
    is_framed_by_default = False

    def __init__(self, scene: Scene, options: ClassicOptions) -> None:
        assert options.sheets is not None
        self._board = board = scene.board
        self._terrains = [OPEN, *board.layers()]
        self._sheets = _SheetFolder(
            as_path(options.sheets), self._terrains, board.grid, options.pitch
        )
        self.shape = CellShape(self._sheets.geometry)
        self.enlargement = options.scale
        self._overlays = Overlays(scene, self.shape, scene.pins({}), numbers=options.numbers)
        self.shows_heat = self._overlays.shows_heat

    def paint(self, canvas: Canvas) -> None:
        on_map = canvas.part(self.box)
        if not on_map.box.is_empty:
            on_map.fill(BLACK)
            self._paint_cells(on_map)
            self._overlays.paint(on_map)
            self._overlays.paint_fog(on_map)

    def _paint_cells(self, canvas: Canvas) -> None:
        """One cell after another in reading order, each with all its terrains."""
        window = self.shape.cells_under(canvas.box)
        planes = [self._board.masks(name)[window.slices] for name in self._terrains[1:]]
        masks = np.stack([np.full(window.shape, OPEN_MASK), *planes], axis=-1).astype(np.int64)
        rows, cols, layers = np.nonzero(masks)
        count = len(self._terrains)
        canvas.blit_by_key(
            lambda key: self._sheets.sprite(self._terrains[key % count], key // count),
            masks[rows, cols, layers] * count + layers,
            *self.shape.corners(rows + window.top, cols + window.left),
        )

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        for name in self._terrains[1:]:
            yield LegendEntry(self._swatch(name, zoom), name.replace("_", " "))

    def _swatch(self, terrain: str, zoom: float) -> Sprite:
        mask = SWATCH_MASKS[self._board.terrains[terrain].kind]
        image = image_of(self._sheets.sprite(OPEN, OPEN_MASK)).copy()
        image.alpha_composite(image_of(self._sheets.sprite(terrain, mask)))
        return resize(sprite_of(image), SWATCH * zoom / image.height)


def file_name(terrain: str) -> str:
    return f"m_terrain_{terrain.lower()}.png"


class _SheetFolder:
    """Only the sheets of these terrains are read. Open ground's gives the size and the pitch."""

    def __init__(
        self, folder: Path, terrains: Sequence[str], grid: Grid, pitch: int | None
    ) -> None:
        paths = _find_sheets(folder, terrains)
        self._sheets: dict[str, NDArray[np.uint8]] = {}
        size = None
        for terrain in dict.fromkeys([OPEN, *terrains]):
            with files.naming(paths[terrain]):
                self._sheets[terrain] = _read_sheet(paths[terrain], size)
            size = _size_of(self._sheets[OPEN])
        width, height = (side // PER_SIDE for side in _size_of(self._sheets[OPEN]))
        with files.naming(paths[OPEN]):
            if pitch is None:
                pitch = _find_pitch(self._sheets[OPEN][:height, :width, 3] >= HALF_OPAQUE, grid)
                log.info("%s: sprites of %s × %s, at a pitch of %s.", folder, width, height, pitch)
        self.geometry = Geometry(grid, width, height, pitch)
        self._sprites: dict[tuple[str, int], Sprite] = {}

    def sprite(self, terrain: str, mask: int) -> Sprite:
        if (terrain, mask) not in self._sprites:
            geometry = self.geometry
            left, top = geometry.sheet_corner(mask)
            pixels = self._sheets[terrain][top:, left:][: geometry.height, : geometry.width]
            self._sprites[terrain, mask] = Sprite(np.ascontiguousarray(pixels), 0, 0)
        return self._sprites[terrain, mask]


def _size_of(sheet: NDArray[np.uint8]) -> tuple[int, int]:
    return sheet.shape[1], sheet.shape[0]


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
            with files.naming(present[file_name(OPEN)]):
                expected = _size_in_words(_size_of(_read_sheet(present[file_name(OPEN)], None)))
        raise InputError(
            f"{folder} lacks {', '.join(missing)}, which this map needs. Each is a PNG of "
            f"{expected}. `tilewright sheets DIR` writes those of the standard terrains."
        )
    return {name: present[file_name(name)] for name in terrains}


def _read_sheet(path: Path, size: tuple[int, int] | None) -> NDArray[np.uint8]:
    content = files.read_bytes(path)
    try:
        with warnings.catch_warnings():  # the size has a stricter limit of its own
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(content))
        _check_size(image.size, size)
        if image.mode.startswith("I"):  # 16-bit gray, which Pillow would clip to white
            return np.asarray(
                Image.fromarray((np.asarray(image) >> 8).astype("u1")).convert("RGBA")
            )
        return np.asarray(image.convert("RGBA"))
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
    is_pointy = grid.arrangement.staggers_rows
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
