"""The frames of a wave spreading, and of its route being traced back.

Only three pictures are painted: before the wave, after it, and with its route. Each frame takes
more pixels from the next of them.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.drawing.options import PictureOptions
from tilewright.drawing.picture import Picture
from tilewright.drawing.registry import lay_out
from tilewright.export.animations.frames import (
    LAST_MILLISECONDS,
    SLOWEST_MILLISECONDS,
    Frame,
    Palette,
    fitted,
)
from tilewright.routing import Wave
from tilewright.routing.lesson import Stage
from tilewright.scene import Scene

# Past these counts, a frame shows several rounds or steps.
MOST_SPREADING_FRAMES, MOST_TRACING_FRAMES = 120, 80
# A wave plays in about this long, unless its frames would be too quick to see.
WAVE_MILLISECONDS, QUICKEST_MILLISECONDS = 14000, 60
NEVER = np.iinfo(np.int32).max


def spreading_frames(scene: Scene, wave: Wave, options: PictureOptions) -> Iterator[Frame]:
    """The wave spreads, rests, and is traced back."""
    style = options.style or (None if options.sheets else "plain")
    options = fitted(scene, replace(options, style=style, lettered=True))
    whole = lay_out(scene, options)
    traced = whole.draw()
    parts = replace(scene, routes=()), replace(scene, routes=(), wave=wave.at_the_start())
    spread, before = (_over(traced, whole, part, options) for part in parts)
    palette = Palette([before, spread, traced])
    shown, numbered, routed = map(palette.indices, (before, spread, traced))
    rounds = _rounds_of_pixels(whole, wave)
    steps = _steps_of_pixels(whole, wave, numbered != routed)
    stages = _thinned(wave.stages())
    for stage, milliseconds in zip(stages, _durations(stages), strict=True):
        np.copyto(shown, numbered, where=rounds <= stage.round)
        if stage.traced:
            np.copyto(shown, routed, where=steps < stage.traced)
        yield palette.frame(shown, stage.caption, milliseconds)


def _durations(stages: list[Stage]) -> list[int]:
    pace = min(max(WAVE_MILLISECONDS // len(stages), QUICKEST_MILLISECONDS), SLOWEST_MILLISECONDS)
    durations = [pace] * len(stages)
    last_round = sum(not stage.traced for stage in stages) - 1
    durations[0] = durations[last_round] = 2 * SLOWEST_MILLISECONDS
    durations[-1] = LAST_MILLISECONDS
    return durations


def _over(page: Image.Image, whole: Picture, scene: Scene, options: PictureOptions) -> Image.Image:
    """Another scene's map, within the finished picture's title and legend."""
    bare = lay_out(scene, replace(options, frame=False))
    x, y = np.subtract(whole.center((0, 0)), bare.center((0, 0))).round().astype(int).tolist()
    image = page.copy()
    image.paste(bare.draw(), (x, y))
    return image


def _rounds_of_pixels(picture: Picture, wave: Wave) -> NDArray[np.int32]:
    rows, cols = picture.owners()
    is_on_map = (rows >= 0) & (rows < wave.grid.rows) & (cols >= 0) & (cols < wave.grid.cols)
    rounds = np.full(rows.shape, NEVER, np.int32)
    rounds[is_on_map] = wave.labels[rows[is_on_map], cols[is_on_map]]
    rounds[rounds < 0] = NEVER
    return rounds


def _steps_of_pixels(
    picture: Picture, wave: Wave, is_route: NDArray[np.bool_]
) -> NDArray[np.int32]:
    """Each pixel of the route goes with the nearest of its cells, counted from the goal."""
    steps = np.full(is_route.shape, NEVER, np.int32)
    if wave.route is None:
        return steps
    nearest = np.full(is_route.shape, np.inf)
    reach = picture.reach
    for step, cell in enumerate(reversed(wave.route.cells)):
        x, y = picture.center(cell)
        box = tuple(slice(max(int(at) - reach, 0), int(at) + reach) for at in (y, x))
        ys, xs = np.nonzero(is_route[box])
        ys, xs = ys + box[0].start, xs + box[1].start
        distances = np.hypot(xs - x, ys - y)
        is_nearer = distances < nearest[ys, xs]
        nearest[ys[is_nearer], xs[is_nearer]] = distances[is_nearer]
        steps[ys[is_nearer], xs[is_nearer]] = step
    return steps


def _thinned(stages: list[Stage]) -> list[Stage]:
    thinned = []
    for is_tracing, most in ((False, MOST_SPREADING_FRAMES), (True, MOST_TRACING_FRAMES)):
        part = [stage for stage in stages if bool(stage.traced) == is_tracing]
        places = np.linspace(0, len(part) - 1, min(len(part), most)).round().astype(int)
        thinned += [part[place] for place in places]
    return thinned
