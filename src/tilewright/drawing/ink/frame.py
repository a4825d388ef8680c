"""The frame around an inked level: a ruled border, the title, and the legend in columns."""

import math
from collections.abc import Sequence
from functools import partial

from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.frame import Placed
from tilewright.drawing.ink.ground import paper_texture, tile_over
from tilewright.drawing.ink.sketch import FAINT_INK, INK
from tilewright.drawing.lettering import one_line, text_sprite
from tilewright.drawing.style import LegendEntry
from tilewright.scene import captions
from tilewright.scene.scene import Scene

# Pixels, at zoom 1.
MARGIN, NARROWEST = 44, 640
BORDERS = ((14, 2.5), (20, 1))  # each one's distance from the page's edge, and its width
TITLE_SIZE, TITLE_MIDDLE = 40, 30
SUBTITLE_SIZE, SUBTITLE_MIDDLE = 18, 66
LEGEND_TOP, LEGEND_LINE, LEGEND_COLUMN = 92, 30, 176
LEGEND_SIZE, SWATCH_ROOM = 17, 34
INDENT = 22
LONGEST_TITLE, LONGEST_NAME = 240, 32


class InkFrame:
    def __init__(
        self, scene: Scene, map_box: Box, legends: Sequence[list[LegendEntry]], zoom: float
    ) -> None:
        """Each of the legends begins a new column."""
        self._zoom = zoom
        left, width = round(INDENT * zoom), max(map_box.width, round(NARROWEST * zoom))
        self._placed: list[Placed] = []
        room = width - 2 * left
        title, subtitle = (one_line(text, LONGEST_TITLE) for text in captions.headings(scene))
        line = partial(text_sprite, anchor="lm", room=room)
        for sprite, middle in (
            (line(title, TITLE_SIZE * zoom, INK, "serif bold"), TITLE_MIDDLE),
            (line(subtitle, SUBTITLE_SIZE * zoom, FAINT_INK, "serif italic"), SUBTITLE_MIDDLE),
        ):
            self._placed.append((sprite, left, map_box.bottom + round(middle * zoom)))
        top = map_box.bottom + round(LEGEND_TOP * zoom)
        lines = self._place_legends(legends, left, top, room)
        bottom = top + round(lines * LEGEND_LINE * zoom)
        self.page = Box(0, 0, width, bottom).grown(round(MARGIN * zoom))

    def _place_legends(
        self, legends: Sequence[list[LegendEntry]], left: int, top: int, room: int
    ) -> int:
        """Flow the entries down columns. Returns how many lines they take."""
        zoom, columns = self._zoom, max(len(legends), int(room / (LEGEND_COLUMN * self._zoom)))
        lines = 1
        while sum(math.ceil(len(legend) / lines) for legend in legends) > columns:
            lines += 1
        column, width = 0, room // columns
        for legend in legends:
            for index, (swatch, text) in enumerate(legend):
                x = left + (column + index // lines) * width
                y = top + round((index % lines + 0.5) * LEGEND_LINE * zoom)
                height, breadth, _ = swatch.pixels.shape
                corner = x + round(SWATCH_ROOM * zoom * 0.4) - breadth // 2
                self._placed.append((swatch, corner - swatch.left, y - swatch.top - height // 2))
                name = one_line(text[:1].upper() + text[1:], LONGEST_NAME)
                name_room = width - (SWATCH_ROOM + 6) * zoom
                label = text_sprite(
                    name, LEGEND_SIZE * zoom, INK, "serif", anchor="lm", room=name_room
                )
                self._placed.append((label, x + round(SWATCH_ROOM * zoom), y))
            column += math.ceil(len(legend) / lines)
        return lines if any(legends) else 0

    def paint(self, canvas: Canvas) -> None:
        canvas.pixels[:] = tile_over(paper_texture(), canvas.box)
        for inset, width in BORDERS:
            outer = self.page.grown(-round(inset * self._zoom))
            inner = outer.grown(-max(1, round(width * self._zoom)))
            for rule in (
                outer._replace(bottom=inner.top),
                outer._replace(top=inner.bottom),
                outer._replace(right=inner.left),
                outer._replace(left=inner.right),
            ):
                canvas.part(rule).fill(INK)
        for sprite, x, y in self._placed:
            canvas.blit(sprite, x, y)
