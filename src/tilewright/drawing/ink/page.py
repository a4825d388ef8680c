"""The page around an inked level: a ruled border, the title, and the key."""

import math
from collections.abc import Sequence

from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.ink import textures
from tilewright.drawing.ink.colors import FAINT_INK, INK
from tilewright.drawing.pen import fitting_size, one_line, text_sprite
from tilewright.drawing.style import LegendEntry
from tilewright.scene import captions
from tilewright.scene.scene import LEVEL_OPTIONS, Scene

# Pixels, at zoom 1.
MARGIN, NARROWEST = 44, 640
BORDERS = ((14, 2.5), (20, 1))  # each one's distance from the page's edge, and its width
TITLE_SIZE, TITLE_MIDDLE = 34, 30
SUBTITLE_SIZE, SUBTITLE_MIDDLE = 14, 66
KEY_TOP, KEY_LINE, KEY_COLUMN = 92, 30, 176
KEY_SIZE, SWATCH_ROOM = 15, 34
INDENT = 22
LONGEST_TITLE, LONGEST_NAME = 120, 32


class Page:
    def __init__(
        self, scene: Scene, map_box: Box, keys: Sequence[list[LegendEntry]], zoom: float
    ) -> None:
        """Each of the keys begins a new column."""
        self._zoom = zoom
        left, width = round(INDENT * zoom), max(map_box.width, round(NARROWEST * zoom))
        self._placed: list[tuple[Sprite, int, int]] = []
        room = width - 2 * left
        for text, size, middle, color in zip(
            _headings(scene),
            (TITLE_SIZE, SUBTITLE_SIZE),
            (TITLE_MIDDLE, SUBTITLE_MIDDLE),
            (INK, FAINT_INK),
            strict=True,
        ):
            line, bold = one_line(text, LONGEST_TITLE), color == INK
            sprite = text_sprite(
                line,
                fitting_size(line, size * zoom, room, bold=bold),
                color,
                bold=bold,
                anchor="lm",
            )
            self._placed.append((sprite, left, map_box.bottom + round(middle * zoom)))
        top = map_box.bottom + round(KEY_TOP * zoom)
        lines = self._lay_keys(keys, left, top, room)
        self.page = Box(0, 0, width, top + round(lines * KEY_LINE * zoom)).grown(
            round(MARGIN * zoom)
        )

    def _lay_keys(self, keys: Sequence[list[LegendEntry]], left: int, top: int, room: int) -> int:
        """Returns how many lines they take."""
        zoom, columns = self._zoom, max(len(keys), int(room / (KEY_COLUMN * self._zoom)))
        lines = 1
        while sum(math.ceil(len(key) / lines) for key in keys) > columns:
            lines += 1
        column, width = 0, room // columns
        for key in keys:
            for index, (swatch, text) in enumerate(key):
                x = left + (column + index // lines) * width
                y = top + round((index % lines + 0.5) * KEY_LINE * zoom)
                height, breadth, _ = swatch.pixels.shape
                middle = x + round(SWATCH_ROOM * zoom * 0.4)
                self._placed.append(
                    (swatch, middle - swatch.left - breadth // 2, y - swatch.top - height // 2)
                )
                name = one_line(text, LONGEST_NAME)
                size = fitting_size(name, KEY_SIZE * zoom, width - (SWATCH_ROOM + 6) * zoom)
                self._placed.append(
                    (text_sprite(name, size, INK, anchor="lm"), x + round(SWATCH_ROOM * zoom), y)
                )
            column += math.ceil(len(key) / lines)
        return lines if any(keys) else 0

    def paint(self, canvas: Canvas) -> None:
        canvas.pixels[:] = textures.repeated(textures.paper(), canvas.box)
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


def _headings(scene: Scene) -> tuple[str, str]:
    board, recipe = scene.board, scene.board.recipe
    own = captions.own_title(board)
    counts = (recipe.options.get(name, 1) for name in LEVEL_OPTIONS) if recipe else ()
    level = recipe and 1 + sum(count - 1 for count in counts if isinstance(count, int))
    scale = f"One {'hex' if board.grid.is_hex else 'square'} is 5 ft"
    parts = (own and captions.title(scene), level and f"Level {level}", scale)
    return own or captions.title(scene), "   ·   ".join(str(part) for part in parts if part)
