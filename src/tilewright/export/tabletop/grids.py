"""Pictures that are sized to lie under the grid of Foundry VTT or Roll20.

Our hexes have whole sizes in pixels, and theirs do not, so each axis has its own stretch.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.drawing import lay_out_for
from tilewright.drawing.canvas import Box
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.picture import cell_spacing, render_pixels
from tilewright.errors import Option
from tilewright.grid import Grid
from tilewright.scene import Scene

Pair = tuple[float, float]

FOUNDRY_SIZE, SMALLEST_FOUNDRY_SIZE = 100, 20
ROLL20_UNIT = 70
ROWS_PER_STRIP = 512
# The pixels that resampling looks at, beyond a strip.
SUPPORT = 8


class FoundryGrid(NamedTuple):
    type: int
    name: str


# Foundry cuts its first raised hex in half, so whole hexes lie on its grid of the other parity.
FOUNDRY_GRIDS = {
    "square": FoundryGrid(1, "Square"),
    "odd-r": FoundryGrid(3, "Hexagonal Rows - Even"),
    "even-r": FoundryGrid(2, "Hexagonal Rows - Odd"),
    "odd-q": FoundryGrid(5, "Hexagonal Columns - Even"),
    "even-q": FoundryGrid(4, "Hexagonal Columns - Odd"),
}


class Roll20Grid(NamedTuple):
    """The steps between columns and between rows, and the middle of the first cell."""

    name: str
    steps: Pair
    first: Pair


ROLL20_SQUARES = Roll20Grid("Square", (70, 70), (35, 35))
ROLL20_POINTY = Roll20Grid("Hex (V)", (75.19856, 66.96583), (37.6, 43.9))
ROLL20_FLAT = Roll20Grid("Hex (H)", (69.58513, 79.68879), (47, 40.5))


class TabletopPicture:
    """A pixel (x, y) of the picture goes to `stretch` × (x, y) + `shift`."""

    def __init__(self, scene: Scene, options: PictureOptions, tabletop: str) -> None:
        scene.check_one_map(Option("vtt"))
        grid, is_foundry = scene.board.grid, tabletop == "foundry"
        size = max(round(FOUNDRY_SIZE * options.scale), SMALLEST_FOUNDRY_SIZE)
        roll20 = _roll20_grid(grid)
        steps = regular_steps(grid, size) if is_foundry else roll20.steps
        bare = replace(options, frame=False, window=None)
        self._picture = lay_out_for(scene, bare, max(steps))
        self._stretch, self._shift = np.divide(steps, cell_spacing(self._picture)), np.zeros(2)
        if not is_foundry:
            # Roll20 shifts only odd rows or columns, so an even layout begins one of them in.
            lanes = np.zeros(2)
            if grid.layout.startswith("even"):
                lanes[1 if grid._layout_table.staggers_rows else 0] = 1
            first = roll20.first + (lanes + lanes[::-1] / 2) * steps
            self._shift = first - self._stretch * self._picture.center((0, 0))
        extent = self._stretch * self._picture.size + self._shift
        unit = 1 if is_foundry else ROLL20_UNIT
        width, height = (math.ceil(round(length / unit, 6)) * unit for length in extent.tolist())
        self.size = width, height
        if is_foundry:
            self.settings = (
                f"In Foundry, set Grid Type to {FOUNDRY_GRIDS[grid.layout].name}, Grid Size to "
                f"{size}, Scene Dimensions to {width} × {height}, and Padding to 0."
            )
        else:
            self.settings = (
                f"In Roll20, set the grid's Type to {roll20.name}, its Cell Width to 1 ({unit} "
                f"px), and the page to {width // unit} × {height // unit} units. Put the picture "
                f"in the top left corner, at {width} × {height} px."
            )
        if grid.is_hex:
            self.settings += " Then check the first hex, and move the picture if need be."

    def strips(self) -> Iterator[NDArray[np.uint8]]:
        width, height = self.size
        for top in range(0, height, ROWS_PER_STRIP):
            corners = np.array([(0, top), (width, min(top + ROWS_PER_STRIP, height))])
            source = (corners - self._shift) / self._stretch
            (left, upper), (right, lower) = np.floor(source[0]), np.ceil(source[1])
            box = Box(int(left), int(upper), int(right), int(lower)).grown(SUPPORT)
            image = Image.fromarray(render_pixels(self._picture, box))
            left, upper, right, lower = (source - (box.left, box.top)).ravel().tolist()
            size = (width, int(corners[1, 1]) - top)
            strip = image.resize(size, Image.Resampling.BICUBIC, (left, upper, right, lower))
            yield np.asarray(strip)


def regular_steps(grid: Grid, size: float) -> Pair:
    """Foundry's size is a hex's width from flat to flat."""
    pitch = size * math.sqrt(3) / 2 if grid.is_hex else size
    return (pitch, size) if grid._layout_table.staggers_cols else (size, pitch)


def _roll20_grid(grid: Grid) -> Roll20Grid:
    if not grid.is_hex:
        return ROLL20_SQUARES
    return ROLL20_FLAT if grid._layout_table.staggers_cols else ROLL20_POINTY
