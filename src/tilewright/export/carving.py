"""A GIF of a room's outline being carved, one cut after another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from tilewright import files
from tilewright.board import Outline
from tilewright.drawing.ink import sketch
from tilewright.drawing.lettering import draw_text
from tilewright.errors import InputError, count_of
from tilewright.export.gif import (
    LAST_MILLISECONDS,
    SLOWEST_MILLISECONDS,
    GifFrame,
    GifPalette,
    write_frames,
)
from tilewright.grid import Window

WIDEST, LARGEST_CELL, LARGEST_ROOM = 760, 40, 200
MARGIN, CAPTION_ROOM, TEXT_SIZE, NARROWEST = 28, 44, 17, 520
SUPERSAMPLING = 2
ARROW = 0.2  # of a cell


def save_carving(steps: Sequence[Outline], location: files.FilePath) -> None:
    path = files.as_path(location)
    if path.suffix.lower() != ".gif":
        raise InputError(f"{path}: an animation is written as a GIF. Give a name ending in .gif.")
    with files.writing(path), files.drafts_for([path]) as (draft,), files.synced(draft) as file:
        images = list(_room_images(steps))
        palette = GifPalette([*images[:2], images[-1]])
        pauses = [SLOWEST_MILLISECONDS] * (len(images) - 1) + [LAST_MILLISECONDS]
        frames = (
            GifFrame(palette.indices(image), palette.colors, pause)
            for image, pause in zip(images, pauses, strict=True)
        )
        write_frames(file, frames)


def _room_images(steps: Sequence[Outline]) -> Iterator[Image.Image]:
    """Two images for each cut: one marks it on the outline, and the next shows it made."""
    corners = np.array([corner for outline in steps for corner in outline.corners])
    (top, left), (bottom, right) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    window = Window(top, left, bottom, right)
    if max(window.shape) > LARGEST_ROOM:
        raise InputError(f"The room is too large to show: use at most {LARGEST_ROOM} cells a side.")
    yield _room_image(window, steps[0], None, _outline_in_words(steps[0]))
    for number, (before, after) in enumerate(pairwise(steps), start=1):
        change = after.area - before.area
        kind = "notch" if len(after.corners) - len(before.corners) == 2 else "bay"
        effect = f"{'adds' if change > 0 else 'takes'} {count_of(abs(change), 'cell')}"
        caption = f"Cut {number} of {len(steps) - 1}: a {kind} {effect}"
        yield _room_image(window, before, after, caption)
        yield _room_image(window, after, None, _outline_in_words(after))


def _outline_in_words(outline: Outline) -> str:
    return f"{len(outline.corners)} edges, perimeter {outline.perimeter}, area {outline.area}"


def _room_image(
    window: Window, outline: Outline, next_outline: Outline | None, caption: str
) -> Image.Image:
    (rows, cols), zoom = window.shape, SUPERSAMPLING
    cell = min(LARGEST_CELL, WIDEST // max(rows, cols)) * zoom
    width = max(cols * cell + 2 * MARGIN * zoom, NARROWEST * zoom)
    height = rows * cell + (2 * MARGIN + CAPTION_ROOM) * zoom
    image = Image.new("RGB", (width, height), sketch.PAPER)
    draw, left = ImageDraw.Draw(image), (width - cols * cell) // 2

    def at(row: float, col: float) -> tuple[float, float]:
        return left + (col - window.left) * cell, MARGIN * zoom + (row - window.top) * cell

    inside = set(outline.cells)
    changed = inside ^ set(next_outline.cells) if next_outline else set()
    for row, col in sorted(inside | changed):
        fill = sketch.FLOOR
        if (row, col) in changed:
            fill = sketch.CAP if (row, col) in inside else sketch.BRASS
        draw.rectangle([at(row, col), at(row + 1, col + 1)], fill, sketch.SHADE, zoom)
    for shown, color in ((next_outline, sketch.RED), (outline, sketch.INK)):
        if shown is not None:
            points = [at(*corner) for corner in shown.corners]
            draw.line([*points, *points[:2]], color, max(zoom, cell // 9), joint="curve")
    for row, col, down, right in outline.walls:
        middle, way = np.array([row + down / 2, col + right / 2]), np.sign([down, right]) * ARROW
        arrow = middle + way, middle - way + way[::-1], middle - way - way[::-1]
        draw.polygon([at(*point) for point in arrow], sketch.INK)
    place = (width / 2, height - (MARGIN + CAPTION_ROOM) * zoom / 2)
    ink = sketch.RED if next_outline else sketch.FAINT_INK
    draw_text(draw, place, caption, TEXT_SIZE * zoom, ink, "sans bold")
    return image.reduce(zoom)
