"""Frames that show an outline being cut, step by step."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from tilewright.board import Outline
from tilewright.drawing.ink.colors import BRASS, CAP, FAINT_INK, FLOOR, INK, PAPER, RED, SHADE
from tilewright.drawing.lettering import font
from tilewright.errors import InputError, count_of
from tilewright.grid import Window

WIDEST, LARGEST_CELL, LONGEST_SIDE = 760, 40, 200
MARGIN, CAPTION_ROOM, TEXT_SIZE, NARROWEST = 28, 44, 17, 520
SUPERSAMPLING = 2
ARROW = 0.2  # of a cell


def carving_frames(steps: Sequence[Outline]) -> Iterator[Image.Image]:
    """Each cut twice: marked on the outline before it, and then made."""
    corners = np.array([corner for outline in steps for corner in outline.corners])
    window = Window(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
    if max(window.shape) > LONGEST_SIDE:
        raise InputError(f"The room is too large to show: use at most {LONGEST_SIDE} cells a side.")
    yield _frame(window, steps[0], None, _measures(steps[0]))
    for number, (before, after) in enumerate(pairwise(steps), start=1):
        change = after.area - before.area
        kind = "notch" if len(after.corners) - len(before.corners) == 2 else "bay"
        effect = f"{'adds' if change > 0 else 'takes'} {count_of(abs(change), 'cell')}"
        yield _frame(window, before, after, f"Cut {number} of {len(steps) - 1}: a {kind} {effect}")
        yield _frame(window, after, None, _measures(after))


def _measures(outline: Outline) -> str:
    return f"{len(outline.corners)} edges, perimeter {outline.perimeter}, area {outline.area}"


def _frame(window: Window, outline: Outline, coming: Outline | None, caption: str) -> Image.Image:
    (rows, cols), zoom = window.shape, SUPERSAMPLING
    cell = min(LARGEST_CELL, WIDEST // max(rows, cols)) * zoom
    width = max(cols * cell + 2 * MARGIN * zoom, NARROWEST * zoom)
    image = Image.new("RGB", (width, rows * cell + (2 * MARGIN + CAPTION_ROOM) * zoom), PAPER)
    draw, left = ImageDraw.Draw(image), (width - cols * cell) // 2

    def at(row: float, col: float) -> tuple[float, float]:
        return left + (col - window.left) * cell, MARGIN * zoom + (row - window.top) * cell

    inside = set(outline.cells)
    changed = inside ^ set(coming.cells) if coming else set()
    for row, col in sorted(inside | changed):
        fill = FLOOR if (row, col) not in changed else CAP if (row, col) in inside else BRASS
        draw.rectangle([at(row, col), at(row + 1, col + 1)], fill, SHADE, zoom)
    for shown, color in ((coming, RED), (outline, INK)):
        if shown is not None:
            points = [at(*corner) for corner in shown.corners]
            draw.line([*points, *points[:2]], color, max(zoom, cell // 9), joint="curve")
    for row, col, down, right in outline.walls:
        middle, way = np.array([row + down / 2, col + right / 2]), np.sign([down, right]) * ARROW
        draw.polygon(
            [at(*middle + way), at(*middle - way + way[::-1]), at(*middle - way - way[::-1])], INK
        )
    place = (width / 2, image.height - (MARGIN + CAPTION_ROOM) * zoom / 2)
    draw.text(
        place, caption, RED if coming else FAINT_INK, font(TEXT_SIZE * zoom, bold=True), anchor="mm"
    )
    return image.reduce(zoom)
