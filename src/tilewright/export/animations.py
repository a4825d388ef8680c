"""The GIFs of a scene: a wave search, a race of searches, or a crowd of units."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.drawing.canvas import Box, Canvas, Pixels
from tilewright.drawing.layout import lay_out
from tilewright.drawing.options import PictureOptions, clamp_scale
from tilewright.drawing.picture import Picture, cells_of_pixels, overlay_reach, render_pixels
from tilewright.drawing.registry import FALLBACK_STYLE, prefers_source_art
from tilewright.drawing.tokens import Tokens
from tilewright.errors import InputError, Option
from tilewright.export.gif import (
    LAST_MILLISECONDS,
    SLOWEST_MILLISECONDS,
    GifFrame,
    GifPalette,
    Indices,
    pace_of,
    write_frames,
)
from tilewright.export.race_frames import race_frames
from tilewright.routing import Wave
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.wave import Stage, round_zero
from tilewright.scene import Scene, captions, race
from tilewright.scene.palette import LOAD, UNIT_COLORS, WHITE

# At scale 1, the maps are shrunk to fit this width and height.
WAVE_SCREEN, RACE_SCREEN, CROWD_SCREEN = (1100, 1100), (1500, 700), (1500, 1500)
# A search's cells are enlarged to this many pixels, if there is room.
SEARCH_CELL = 32
MAX_PIXELS = 2**22


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    if scene.moves is not None:
        write_frames(file, _crowd_frames(scene, scene.moves, options))
    elif scene.wave is not None:
        write_frames(file, _wave_frames(scene, scene.wave, options))
    elif scene.searches:
        race.check_animated_size(scene.board.grid)
        fitted = _fit_to_screen(scene, _search_options(scene, options), RACE_SCREEN, SEARCH_CELL)
        write_frames(file, race_frames(scene, fitted))
    else:
        raise InputError(
            "A GIF shows a search, or units moving. Write it with the command wave, compare, plan "
            "or gather."
        )
    return []


def _fit_to_screen(
    scene: Scene, options: PictureOptions, screen: tuple[int, int], least_cell: int = 0
) -> PictureOptions:
    if options.window is not None:
        raise InputError(
            "An animation shows the whole map: leave out ",
            Option("window"),
            ", or use ",
            Option("range"),
            ".",
        )
    natural = lay_out(scene, replace(options, scale=1, frame=False))
    factor = min(max(1, least_cell / natural.cell_size), *np.divide(screen, natural.size).tolist())
    options = replace(options, scale=clamp_scale(options.scale * factor))
    width, height = lay_out(scene, options).size
    if width * height > MAX_PIXELS:
        raise InputError(
            f"An animation of {width:,} × {height:,} pixels is too large: the limit is "
            f"{MAX_PIXELS:,} pixels. Use a smaller scale or map."
        )
    return options


def _search_options(scene: Scene, options: PictureOptions) -> PictureOptions:
    """Small maps are clearest as diagrams, unless they come with art of their own."""
    if options.style is None and not prefers_source_art(scene.board):
        options = replace(options, style=FALLBACK_STYLE)
    # Left unset, a style may draw margins that its bare pictures lack, and frames paste those in.
    return replace(options, frame=options.frame is not False)


# A wave search

# Past these counts, a frame shows several rounds or steps.
MAX_SPREADING_FRAMES, MAX_TRACING_FRAMES = 120, 80
NEVER = np.iinfo(np.int32).max


def _wave_frames(scene: Scene, wave: Wave, options: PictureOptions) -> Iterator[GifFrame]:
    """The wave spreads, rests, and is traced back.

    Only three pictures are painted: before the wave, after it, and with its route. Each frame
    takes more pixels from the next of them.
    """
    options = _search_options(scene, replace(options, has_a1_rulers=True))
    options = _fit_to_screen(scene, options, WAVE_SCREEN, SEARCH_CELL)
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
    durations = [pace_of(len(stages))] * len(stages)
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
    for is_tracing, most in ((False, MAX_SPREADING_FRAMES), (True, MAX_TRACING_FRAMES)):
        part = [stage for stage in stages if bool(stage.traced) == is_tracing]
        places = np.linspace(0, len(part) - 1, min(len(part), most)).round().astype(int)
        thinned += [part[place] for place in places]
    return thinned


# A crowd of units

# Past this count, a frame shows several ticks. Short of it, units glide from cell to cell.
MAX_FRAMES = 600
MAX_FRAMES_PER_TICK, LEAST_PIXELS_PER_FRAME = 5, 5
FRAME_MILLISECONDS, SHORTEST_TICK_MILLISECONDS = 40, 80


def _crowd_frames(scene: Scene, moves: Moves, options: PictureOptions) -> Iterator[GifFrame]:
    fitted = _fit_to_screen(scene, options, CROWD_SCREEN)
    picture = lay_out(scene, replace(fitted, shows_units=False))
    tokens = Tokens(moves, picture.centers, picture.cell_size)
    box = Box(0, 0, *picture.size)
    backdrop = Canvas(box, render_pixels(picture, box))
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
    if ticks > MAX_FRAMES:
        return 1 / math.ceil(ticks / MAX_FRAMES)
    gliding = max(1, cell_size // LEAST_PIXELS_PER_FRAME)
    return min(MAX_FRAMES // max(ticks, 1), gliding, MAX_FRAMES_PER_TICK)
