"""The frames of each kind of GIF: a wave search, a crowd of units, and a room being cut."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from tilewright.board import Outline
from tilewright.drawing.canvas import Box, Canvas, Pixels
from tilewright.drawing.ink import sketch
from tilewright.drawing.layout import lay_out
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.pen import fitting_size, font, one_line
from tilewright.drawing.picture import Picture, cells_of_pixels, overlay_reach, render_strips
from tilewright.drawing.registry import FALLBACK_STYLE
from tilewright.drawing.tokens import Tokens
from tilewright.errors import InputError, Option, count_of
from tilewright.grid import Window
from tilewright.routing import Wave
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.wave import Stage, round_zero
from tilewright.scene import Scene, captions
from tilewright.scene.palette import INK, LOAD, PAPER, UNIT_COLORS, WHITE

# At scale 1, a picture is shrunk to fit a screen.
LONGEST_SIDE = 1100
MOST_PIXELS = 2**22
CAPTION_SIZE, CAPTION_HEIGHT, CAPTION_MARGIN = 17, 48, 28
LONGEST_CAPTION = 140
# One color index is left over, for a pixel that is as in the frame before.
COLORS = 255
SLOWEST_MILLISECONDS, LAST_MILLISECONDS = 700, 2500

Indices = NDArray[np.uint8]


class GifFrame(NamedTuple):
    pixels: Indices
    colors: bytes
    milliseconds: float


def _fit_to_screen(
    scene: Scene, options: PictureOptions, longest: int = LONGEST_SIDE
) -> PictureOptions:
    if options.window is not None:
        raise InputError(
            "An animation shows the whole map: leave out ",
            Option("window"),
            ", or use ",
            Option("range"),
            ".",
        )
    options = replace(options, progress=None)
    natural = max(lay_out(scene, replace(options, scale=1, frame=False)).size)
    options = replace(options, scale=options.scale * min(1, longest / natural))
    width, height = lay_out(scene, options).size
    if width * height > MOST_PIXELS:
        raise InputError(
            f"An animation of {width:,} × {height:,} pixels is too large: the limit is "
            f"{MOST_PIXELS:,} pixels. Use a smaller scale or map."
        )
    return options


class GifPalette:
    """All frames share one, so that unchanged pixels cost nothing and never flicker."""

    def __init__(
        self, images: Sequence[Image.Image], exact_colors: Sequence[Sequence[int]] = ()
    ) -> None:
        """It has the `exact_colors`, however few of the images' pixels do."""
        sample = Image.fromarray(np.concatenate([np.asarray(image)[::2, ::2] for image in images]))
        exact = [PAPER, INK, *exact_colors]
        self._image = sample.quantize(
            COLORS - len(exact), Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE
        )
        self.colors = bytes(self._image.getpalette() or ()) + b"".join(map(bytes, exact))
        self._image.putpalette(self.colors)

    def indices(self, image: Image.Image) -> Indices:
        return np.array(image.quantize(palette=self._image, dither=Image.Dither.NONE))

    def frame(self, picture: Indices, caption: str, milliseconds: float) -> GifFrame:
        strip = self.indices(_caption(caption, picture.shape[1]))
        return GifFrame(np.concatenate([picture, strip]), self.colors, milliseconds)


def _caption(text: str, width: int) -> Image.Image:
    strip, line = Image.new("RGB", (width, CAPTION_HEIGHT), PAPER), one_line(text, LONGEST_CAPTION)
    size = fitting_size(line, CAPTION_SIZE, width - 2 * CAPTION_MARGIN)
    ImageDraw.Draw(strip).text((width / 2, CAPTION_HEIGHT / 2), line, INK, font(size), "mm")
    return strip


# A wave search

# Past these counts, a frame shows several rounds or steps.
MOST_SPREADING_FRAMES, MOST_TRACING_FRAMES = 120, 80
# A wave plays in about this long, unless its frames would be too quick to see.
WAVE_MILLISECONDS, QUICKEST_MILLISECONDS = 14000, 60
NEVER = np.iinfo(np.int32).max


def wave_frames(scene: Scene, wave: Wave, options: PictureOptions) -> Iterator[GifFrame]:
    """The wave spreads, rests, and is traced back.

    Only three pictures are painted: before the wave, after it, and with its route. Each frame
    takes more pixels from the next of them.
    """
    options = _fit_to_screen(
        scene, replace(options, style=options.style or FALLBACK_STYLE, has_a1_rulers=True)
    )
    whole = lay_out(scene, options)
    traced = whole.draw()
    parts = replace(scene, routes=()), replace(scene, routes=(), wave=round_zero(wave))
    spread, before = (_paste_map(traced, whole, part, options) for part in parts)
    palette = GifPalette([before, spread, traced])
    shown, numbered, routed = map(palette.indices, (before, spread, traced))
    rounds = _rounds_of_pixels(whole, wave)
    steps = _steps_of_pixels(whole, wave, numbered != routed)
    stages = _thin_out(wave.stages())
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


def _paste_map(
    page: Image.Image, whole: Picture, scene: Scene, options: PictureOptions
) -> Image.Image:
    """Another scene's map, within the finished picture's title and legend."""
    bare = lay_out(scene, replace(options, frame=False))
    x, y = np.subtract(whole.center((0, 0)), bare.center((0, 0))).round().astype(int).tolist()
    image = page.copy()
    image.paste(bare.draw(), (x, y))
    return image


def _rounds_of_pixels(picture: Picture, wave: Wave) -> NDArray[np.int32]:
    rows, cols = cells_of_pixels(picture)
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
    reach = overlay_reach(picture)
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


def _thin_out(stages: list[Stage]) -> list[Stage]:
    thinned = []
    for is_tracing, most in ((False, MOST_SPREADING_FRAMES), (True, MOST_TRACING_FRAMES)):
        part = [stage for stage in stages if bool(stage.traced) == is_tracing]
        places = np.linspace(0, len(part) - 1, min(len(part), most)).round().astype(int)
        thinned += [part[place] for place in places]
    return thinned


# A crowd of units

LONGEST_CROWD_SIDE = 1500
# Past this count, a frame shows several ticks. Short of it, units glide from cell to cell.
MOST_FRAMES = 600
MOST_FRAMES_PER_TICK, LEAST_PIXELS_PER_FRAME = 5, 5
FRAME_MILLISECONDS, SHORTEST_TICK_MILLISECONDS = 40, 80


def crowd_frames(scene: Scene, moves: Moves, options: PictureOptions) -> Iterator[GifFrame]:
    picture = lay_out(
        scene, replace(_fit_to_screen(scene, options, LONGEST_CROWD_SIDE), shows_units=False)
    )
    tokens = Tokens(moves, picture.centers, picture.cell_size)
    box = Box(0, 0, *picture.size)
    backdrop = Canvas(box, np.concatenate(list(render_strips(picture, box))))
    tokens.paint_goals(backdrop)
    palette = GifPalette([_image_of(backdrop.pixels)], [*UNIT_COLORS, LOAD, WHITE])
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


# A room being cut

WIDEST, LARGEST_CELL, LARGEST_ROOM = 760, 40, 200
MARGIN, CAPTION_ROOM, TEXT_SIZE, NARROWEST = 28, 44, 17, 520
SUPERSAMPLING = 2
ARROW = 0.2  # of a cell


def room_images(steps: Sequence[Outline]) -> Iterator[Image.Image]:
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
        yield _room_image(
            window, before, after, f"Cut {number} of {len(steps) - 1}: a {kind} {effect}"
        )
        yield _room_image(window, after, None, _outline_in_words(after))


def _outline_in_words(outline: Outline) -> str:
    return f"{len(outline.corners)} edges, perimeter {outline.perimeter}, area {outline.area}"


def _room_image(
    window: Window, outline: Outline, next_outline: Outline | None, caption: str
) -> Image.Image:
    (rows, cols), zoom = window.shape, SUPERSAMPLING
    cell = min(LARGEST_CELL, WIDEST // max(rows, cols)) * zoom
    width = max(cols * cell + 2 * MARGIN * zoom, NARROWEST * zoom)
    image = Image.new(
        "RGB", (width, rows * cell + (2 * MARGIN + CAPTION_ROOM) * zoom), sketch.PAPER
    )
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
        draw.polygon(
            [at(*middle + way), at(*middle - way + way[::-1]), at(*middle - way - way[::-1])],
            sketch.INK,
        )
    place = (width / 2, image.height - (MARGIN + CAPTION_ROOM) * zoom / 2)
    draw.text(
        place,
        caption,
        sketch.RED if next_outline else sketch.FAINT_INK,
        font(TEXT_SIZE * zoom, bold=True),
        anchor="mm",
    )
    return image.reduce(zoom)
