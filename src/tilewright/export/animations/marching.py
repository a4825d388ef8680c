"""The frames of many units on the move."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from tilewright.drawing import captions
from tilewright.drawing.canvas import Box, Canvas, Pixels
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.registry import lay_out
from tilewright.drawing.tokens import Tokens
from tilewright.export.animations.frames import (
    LAST_MILLISECONDS,
    SLOWEST_MILLISECONDS,
    Frame,
    Indices,
    Palette,
    fitted,
)
from tilewright.routing.crowds.moves import Moves
from tilewright.scene import Scene
from tilewright.scene.palette import LOAD, UNIT_COLORS, WHITE

LONGEST_SIDE = 1500
# Past this count, a frame shows several ticks. Short of it, units glide from cell to cell.
MOST_FRAMES = 600
MOST_FRAMES_PER_TICK, LEAST_PIXELS_PER_FRAME = 5, 5
FRAME_MILLISECONDS, SHORTEST_TICK_MILLISECONDS = 40, 80


def marching_frames(scene: Scene, moves: Moves, options: PictureOptions) -> Iterator[Frame]:
    picture = lay_out(scene, replace(fitted(scene, options, LONGEST_SIDE), shows_units=False))
    tokens = Tokens(moves, picture.centers, picture.cell_size)
    box = Box(0, 0, *picture.size)
    backdrop = Canvas(box, np.concatenate(list(picture.strips(box))))
    tokens.paint_goals(backdrop)
    palette = Palette([_image_of(backdrop.pixels)], [*UNIT_COLORS, LOAD, WHITE])
    bare = palette.indices(_image_of(backdrop.pixels))
    canvas = Canvas(box, backdrop.pixels.copy())
    painted, unpainted = (each.pixels.view(np.uint32).ravel() for each in (canvas, backdrop))

    def picture_at(tick: float) -> Indices:
        """Only the pixels under the units are matched with the palette."""
        tokens.paint_units(canvas, tick)
        changed, indices = np.flatnonzero(painted != unpainted), bare.copy()
        if len(changed):
            row = painted[changed].view(np.uint8).reshape(1, -1, 4)
            indices.ravel()[changed] = palette.indices(_image_of(row))[0]
            painted[changed] = unpainted[changed]
        return indices

    per_tick = _frames_per_tick(moves.ticks, picture.cell_size)
    pace = max(FRAME_MILLISECONDS, SHORTEST_TICK_MILLISECONDS / max(per_tick, 1))
    count = math.ceil(moves.ticks * per_tick)
    for number in range(count + 1):
        tick = min(number / per_tick if per_tick >= 1 else round(number / per_tick), moves.ticks)
        pause = {0: SLOWEST_MILLISECONDS, count: LAST_MILLISECONDS}.get(number, pace)
        yield palette.frame(picture_at(tick), captions.tick(moves, int(tick)), pause)
        if options.progress is not None:
            options.progress(number + 1, count + 1)


def _image_of(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels[..., :3])


def _frames_per_tick(ticks: int, cell_size: float) -> float:
    if ticks > MOST_FRAMES:
        return 1 / math.ceil(ticks / MOST_FRAMES)
    gliding = max(1, cell_size // LEAST_PIXELS_PER_FRAME)
    return min(MOST_FRAMES // max(ticks, 1), gliding, MOST_FRAMES_PER_TICK)
