"""The usual frame, with lettering that is large and black enough for paper."""

import numpy as np

from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.frame import RulerFrame
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.style import MapPainter

# The frame's pixels at zoom 1 that fit along a page.
PAGE_WIDTH = 1100
# Grays up to this one turn black, and lighter ones darken to match.
LIGHTEST_BLACK = 130
DARKENED = np.interp(np.arange(256), (LIGHTEST_BLACK, 255), (0, 255)).astype(np.uint8)


class PrintFrame(RulerFrame):
    def __init__(self, painter: MapPainter, scale: float, options: PictureOptions) -> None:
        self._map = painter.box
        super().__init__(painter, max(scale, self._map.width / PAGE_WIDTH), options)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        page, inner = self.page, self._map
        for margin in (
            page._replace(bottom=inner.top),
            page._replace(top=inner.bottom),
            Box(page.left, inner.top, inner.left, inner.bottom),
            Box(inner.right, inner.top, page.right, inner.bottom),
        ):
            pixels = canvas.part(margin).pixels
            pixels[:] = DARKENED.take(pixels)
