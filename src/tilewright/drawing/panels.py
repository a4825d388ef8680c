"""The frame of a race: a panel for each search, side by side, with its rule and its counts."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace

from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.frame import (
    LONGEST_TITLE,
    MARGIN,
    NARROWEST,
    SUBTITLE_SIZE,
    TITLE_SIZE,
    Placed,
    lay_out_legend,
    zoom_for,
)
from tilewright.drawing.lettering import one_line, text_sprite, text_width
from tilewright.drawing.options import PictureOptions, clamp_scale
from tilewright.drawing.shape import SMALLEST_DETAILED
from tilewright.drawing.style import MapPainter
from tilewright.drawing.typefaces import Face
from tilewright.scene import Scene, captions, race
from tilewright.scene.palette import FAINT_INK, INK, Color

# Maps are arranged to fill this shape, which is what their text leaves of a wide screen.
SCREEN_ASPECT = 2.1
# Pixels, at zoom 1. A line of text is this many times as high as its letters.
LEADING = 1.5
NAME_SIZE, RULE_SIZE, COUNTS_SIZE, VERDICT_SIZE = 19, 13, 15, 16
PANEL_GAP, NARROWEST_PANEL = 24, 300
LEAST_ZOOM = 0.8
# With no text, as a share of a map's longer side.
WIDEST_BARE_GAP = 0.06


def panel_painters(
    scene: Scene,
    painter_class: Callable[[Scene, PictureOptions], MapPainter],
    options: PictureOptions,
) -> list[MapPainter]:
    """One for each search. Art with tiny cells is enlarged, or its text would dwarf it."""
    panels = [scene.panel(search) for search in scene.searches]
    first = painter_class(panels[0], options)
    at_scale_1 = first.enlargement / options.scale
    factor = NARROWEST_PANEL // (max(first.box.width, first.box.height) * at_scale_1)
    if factor > 1 and first.shape.size * at_scale_1 < SMALLEST_DETAILED:
        options = replace(options, scale=clamp_scale(options.scale * factor))
        first = painter_class(panels[0], options)
    return [first, *(painter_class(panel, options) for panel in panels[1:])]


def panel_columns(count: int, width: float, height: float) -> int:
    """How many maps of this size to put in a row, so that they are largest on a screen."""

    def screen_height(columns: int) -> float:
        return max(columns * width / SCREEN_ASPECT, math.ceil(count / columns) * height)

    return min((each for each in range(count, 0, -1) if count % each == 0), key=screen_height)


class PanelFrame:
    """It paints all but the first panel's map, whose top left is pixel (0, 0).

    `maps` are the boxes of the panels' maps, and `counts` those of the lines of counts over them.
    `verdict` is the box of the sentences under them, if there is text.
    """

    def __init__(
        self, scene: Scene, painters: Sequence[MapPainter], scale: float, *, has_text: bool
    ) -> None:
        self._painters, box = painters, painters[0].box
        self._placed: list[Placed] = []
        columns = panel_columns(len(painters), box.width, box.height)
        rows = math.ceil(len(painters) / columns)
        all_maps = Box(0, 0, columns * box.width, rows * box.height)
        # Text grows with the maps and not with the scale, which is large for cells of one pixel.
        least_zoom = min(max(scale, LEAST_ZOOM), 1) / painters[0].enlargement
        self.zoom = zoom = zoom_for(all_maps, least_zoom)
        gap, headroom, width = round(PANEL_GAP * zoom), 0, box.width
        if has_text:
            headroom = sum(map(self._line_height, (NAME_SIZE, RULE_SIZE, COUNTS_SIZE))) + gap // 4
            width = max(width, round(max(NARROWEST_PANEL, NARROWEST / columns) * zoom))
        else:
            gap = min(gap, math.ceil(WIDEST_BARE_GAP * max(box.width, box.height)))
        across, down = width + gap, headroom + box.height + gap
        places = (divmod(index, columns) for index in range(len(painters)))
        self.maps = [box.moved(col * across, row * down) for row, col in places]
        self.counts: list[Box] = []
        self.verdict: Box | None = None
        self.page = Box(0, -headroom, columns * across - gap, self.maps[-1].bottom)
        self.legend_top = self.page.bottom
        if has_text:
            for search, panel in zip(scene.searches, self.maps, strict=True):
                line = Box(panel.left, 0, panel.left + width, panel.top - headroom)
                line = self._add_line(line, search._kind.title, NAME_SIZE, face="sans bold")
                line = self._add_line(line, race.rule(search), RULE_SIZE, FAINT_INK)
                self.counts.append(self._add_line(line, race.outcome(search), COUNTS_SIZE))
            self._add_title(scene, gap)
            self._add_verdict_and_legend(scene, gap)
            self.page = self.page.grown(round(MARGIN * zoom))

    def paint(self, canvas: Canvas) -> None:
        canvas.fill(self._painters[0].theme.panels_paper)
        for painter, panel in zip(self._painters[1:], self.maps[1:], strict=True):
            painter.paint(Canvas(canvas.box.moved(-panel.left, -panel.top), canvas.pixels))
        for sprite, x, y in self._placed:
            canvas.blit(sprite, x, y)

    def _line_height(self, size: float) -> int:
        return round(size * LEADING * self.zoom)

    def _add_line(
        self, above: Box, text: str, size: float, color: Color = INK, face: Face = "sans"
    ) -> Box:
        """Write under a box, and as wide. Returns the line's own box."""
        line = above._replace(top=above.bottom, bottom=above.bottom + self._line_height(size))
        self._placed.append(line_of_text(line, text, color, face))
        return line

    def _add_title(self, scene: Scene, gap: int) -> None:
        top = self.page.top - gap // 2 - sum(map(self._line_height, (TITLE_SIZE, SUBTITLE_SIZE)))
        title = one_line(captions.title(scene), LONGEST_TITLE)
        subtitle = one_line(captions.subtitle(scene), LONGEST_TITLE)
        line = self._add_line(self.page._replace(bottom=top), title, TITLE_SIZE, face="sans bold")
        self._add_line(line, subtitle, SUBTITLE_SIZE, FAINT_INK)
        self.page = self.page._replace(top=top)

    def _add_verdict_and_legend(self, scene: Scene, gap: int) -> None:
        verdict, line = " ".join(race.verdict(scene.searches)), self.page.moved(0, gap // 2)
        top, length = line.bottom, text_width(verdict, VERDICT_SIZE * self.zoom)
        # A line of wider letters than usual is shrunk to fit, so some room is left to spare.
        for text in textwrap.wrap(verdict, max(1, int(0.95 * len(verdict) * line.width / length))):
            line = self._add_line(line, text, VERDICT_SIZE)
        self.verdict = line._replace(top=top)
        legend, height = lay_out_legend(self._painters[0], line.width, self.zoom)
        self.legend_top = line.bottom + gap // 4
        self._placed += [(sprite, x, self.legend_top + y) for sprite, x, y in legend]
        self.page = self.page._replace(bottom=line.bottom + height)


def line_of_text(line: Box, text: str, color: Color = INK, face: Face = "sans") -> Placed:
    """Text from the left of a box, at the size that suits its height."""
    sprite = text_sprite(text, line.height / LEADING, color, face, anchor="lm", room=line.width)
    return sprite, line.left, (line.top + line.bottom) // 2
