"""The frames of a wave spreading, and of its route being traced back.

Only three pictures are painted: before the wave, after it, and with its route. Each frame takes
more pixels from the next of them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from tilewright.drawing.lettering import fitting_size, font, one_line
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.palette import INK, PAPER
from tilewright.drawing.picture import Picture
from tilewright.drawing.registry import lay_out
from tilewright.drawing.scene import Scene
from tilewright.errors import InputError
from tilewright.routing import Wave
from tilewright.routing.lesson import Stage

# Past these counts, a frame shows several rounds or steps.
MOST_SPREADING_FRAMES, MOST_TRACING_FRAMES = 120, 80
# At scale 1, a picture is shrunk to fit a screen.
LONGEST_SIDE = 1100
MOST_PIXELS = 2**22
CAPTION_SIZE, CAPTION_HEIGHT, CAPTION_MARGIN = 17, 48, 28
LONGEST_CAPTION = 140
# The color index of a pixel that is as in the frame before.
UNCHANGED = 255
NEVER = np.iinfo(np.int32).max

Indices = NDArray[np.uint8]


class Moment(NamedTuple):
    stage: Stage
    image: Image.Image


def spreading_frames(scene: Scene, wave: Wave, options: PictureOptions) -> Iterator[Moment]:
    options = _fitted(scene, options)
    whole = lay_out(scene, options)
    traced = whole.draw()
    parts = replace(scene, routes=()), replace(scene, routes=(), wave=wave.at_the_start())
    spread, before = (_over(traced, whole, part, options) for part in parts)
    palette = _palette_of(before, spread, traced)
    shown, numbered, routed = (_indices(image, palette) for image in (before, spread, traced))
    rounds = _rounds_of_pixels(whole, wave)
    steps = _steps_of_pixels(whole, wave, numbered != routed)
    colors = bytes(palette.getpalette() or ()).ljust(3 * (UNCHANGED + 1), b"\0")
    earlier = np.full((traced.height + CAPTION_HEIGHT, traced.width), UNCHANGED, np.uint8)
    for stage in _thinned(wave.stages()):
        np.copyto(shown, numbered, where=rounds <= stage.round)
        if stage.traced:
            np.copyto(shown, routed, where=steps < stage.traced)
        frame = np.concatenate([shown, _indices(_caption(stage.caption, traced.width), palette)])
        image = Image.fromarray(np.where(frame == earlier, np.uint8(UNCHANGED), frame))
        image.putpalette(colors)
        earlier = frame
        yield Moment(stage, image)


def _fitted(scene: Scene, options: PictureOptions) -> PictureOptions:
    if options.window is not None:
        raise InputError("An animation shows the whole map: leave out --window, or use --range.")
    style = options.style or (None if options.sheets else "plain")
    options = replace(options, style=style, progress=None, lettered=True)
    natural = max(lay_out(scene, replace(options, scale=1, frame=False)).size)
    options = replace(options, scale=options.scale * min(1, LONGEST_SIDE / natural))
    width, height = lay_out(scene, options).size
    if width * height > MOST_PIXELS:
        raise InputError(
            f"An animation of {width:,} × {height:,} pixels is too large: the limit is "
            f"{MOST_PIXELS:,} pixels. Use a smaller scale or map."
        )
    return options


def _over(page: Image.Image, whole: Picture, scene: Scene, options: PictureOptions) -> Image.Image:
    """Another scene's map, within the finished picture's title and legend."""
    bare = lay_out(scene, replace(options, frame=False))
    x, y = np.subtract(whole.center((0, 0)), bare.center((0, 0))).round().astype(int).tolist()
    image = page.copy()
    image.paste(bare.draw(), (x, y))
    return image


def _palette_of(*images: Image.Image) -> Image.Image:
    """One palette for every frame, so that unchanged pixels cost nothing and never flicker."""
    sample = Image.fromarray(np.concatenate([np.asarray(image)[::2, ::2] for image in images]))
    return sample.quantize(UNCHANGED, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


def _indices(image: Image.Image, palette: Image.Image) -> Indices:
    return np.array(image.quantize(palette=palette, dither=Image.Dither.NONE))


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


def _caption(text: str, width: int) -> Image.Image:
    strip, line = Image.new("RGB", (width, CAPTION_HEIGHT), PAPER), one_line(text, LONGEST_CAPTION)
    size = fitting_size(line, CAPTION_SIZE, width - 2 * CAPTION_MARGIN)
    ImageDraw.Draw(strip).text((width / 2, CAPTION_HEIGHT / 2), line, INK, font(size), "mm")
    return strip
