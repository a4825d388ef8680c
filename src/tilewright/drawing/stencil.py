"""Colors the union of overlapping sprites. Pressed one by one, their soft edges would add up."""

import numpy as np

from tilewright._kernels.sprites import cut
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.shape import Coordinates
from tilewright.scene.palette import Color


class Stencil:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._openings = np.zeros((box.height, box.width), np.uint8)

    def cut(self, sprite: Sprite, xs: Coordinates, ys: Coordinates) -> None:
        """Open the stencil wherever a sprite shows, at each of these points."""
        cut(self._openings, sprite, xs - self._box.left, ys - self._box.top)

    def fill(self, canvas: Canvas, color: Color) -> None:
        """Lay a color through the openings, on a canvas of the same box."""
        rows, cols = (np.flatnonzero(self._openings.any(axis=axis)) for axis in (1, 0))
        if len(rows):
            left, top, right, bottom = map(int, (cols[0], rows[0], cols[-1] + 1, rows[-1] + 1))
            opened = Box(left, top, right, bottom).moved(self._box.left, self._box.top)
            canvas.part(opened).tint(color, self._openings[top:bottom, left:right])
