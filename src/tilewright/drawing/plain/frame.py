"""What surrounds the map: a title, rulers of rows and cols, and the legend."""

from collections.abc import Iterator
from itertools import count

from PIL import Image, ImageDraw

from tilewright.drawing import captions
from tilewright.drawing.palette import FAINT_INK, INK
from tilewright.drawing.pen import fitting_size, font
from tilewright.drawing.plain.legend import Legend
from tilewright.drawing.plain.shape import CellShape
from tilewright.drawing.scene import Scene, check_picture_size

# Pixels, at zoom 1.
MARGIN = 28
TITLE_SIZE, TITLE_MIDDLE = 26, 34
SUBTITLE_SIZE, SUBTITLE_MIDDLE = 13, 62
MAP_TOP = 108
RULER_SIZE, RULER_GAP = 11, 8
LEGEND_GAP = 16
NARROWEST = 560
# Around a map wider than this the lettering grows, as it will be seen shrunk to a screen.
SCREEN_WIDTH = 1200


class Frame:
    def __init__(self, scene: Scene, shape: CellShape, scale: float) -> None:
        self._scene = scene
        self._shape = shape
        map_width, map_height = shape.geometry.size
        check_picture_size(map_width, map_height)
        self._zoom = zoom = max(scale, min(map_width, 2 * map_height) / SCREEN_WIDTH)
        self._ruler_font = font(RULER_SIZE * zoom)
        widest_row = self._ruler_font.getlength(str(scene.board.grid.rows - 1))
        left = round((MARGIN + RULER_GAP) * zoom + widest_row)
        self._width = max(map_width, round(NARROWEST * zoom))
        self.map_corner = (left, round(MAP_TOP * zoom))
        self._legend = Legend(scene, self._width, zoom)
        self._legend_top = self.map_corner[1] + map_height + round(LEGEND_GAP * zoom)
        self.size = (
            left + self._width + round((MARGIN + RULER_GAP) * zoom),
            self._legend_top + self._legend.height + round(LEGEND_GAP * zoom),
        )

    def draw(self, picture: Image.Image) -> None:
        draw, left = ImageDraw.Draw(picture), self.map_corner[0]
        for text, size, middle, color, bold in (
            (captions.title(self._scene), TITLE_SIZE, TITLE_MIDDLE, INK, True),
            (captions.subtitle(self._scene), SUBTITLE_SIZE, SUBTITLE_MIDDLE, FAINT_INK, False),
        ):
            line = " ".join(text.split())
            lettering = font(
                fitting_size(line, size * self._zoom, self._width, bold=bold), bold=bold
            )
            draw.text((left, middle * self._zoom), line, color, lettering, anchor="lm")
        self._draw_rulers(draw)
        self._legend.draw(picture, left, self._legend_top)

    def _draw_rulers(self, draw: ImageDraw.ImageDraw) -> None:
        geometry, lettering = self._shape.geometry, self._ruler_font
        (left, top), (rows, cols) = self.map_corner, geometry.grid.shape
        width, height = geometry.size
        gap = RULER_GAP * self._zoom
        for col in _ticks(cols, width / cols, lettering.getlength(str(cols)) + gap):
            x = left + geometry.center((0, col))[0]
            draw.text((x, top - gap), str(col), FAINT_INK, lettering, anchor="ms")
        for row in _ticks(rows, height / rows, lettering.size + gap):
            y = top + geometry.center((row, 0))[1]
            draw.text((left - gap, y), str(row), FAINT_INK, lettering, anchor="rm")


def _ticks(cells: int, pixels_per_cell: float, room: float) -> range:
    """Every cell's number if they fit, or else sparse round ones."""
    if pixels_per_cell >= room:
        return range(cells)
    return range(
        0, cells, next(step for step in _round_steps() if step * pixels_per_cell >= 2 * room)
    )


def _round_steps() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))
