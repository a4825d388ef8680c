"""Animated GIF files."""

from collections.abc import Iterable
from typing import IO

from PIL import Image

from tilewright import files
from tilewright.drawing import PictureOptions, Scene
from tilewright.drawing.spreading import UNCHANGED, spreading_frames
from tilewright.errors import InputError

FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 700, 2500
# A wave plays in about this long, unless its frames would be too quick to see.
WAVE_MILLISECONDS, SHORTEST_FRAME_MILLISECONDS = 14000, 60
COLORS = 64
KEEP_THE_FRAME = 1


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    """A wave spreads, rests, and is traced back."""
    if scene.wave is None:
        raise InputError("A GIF shows a wave spreading. Write it with the command wave.")
    stages, images = zip(*spreading_frames(scene, scene.wave, options), strict=True)
    pace = min(
        max(WAVE_MILLISECONDS // len(stages), SHORTEST_FRAME_MILLISECONDS), FRAME_MILLISECONDS
    )
    durations = [round(pace, -1)] * len(stages)
    durations[0] = durations[sum(not stage.traced for stage in stages) - 1] = 2 * FRAME_MILLISECONDS
    durations[-1] = LAST_FRAME_MILLISECONDS
    first, *rest = images
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        optimize=False,
        transparency=UNCHANGED,
        disposal=KEEP_THE_FRAME,
    )
    return []


def save_animation(frames: Iterable[Image.Image], location: files.FilePath) -> None:
    """It loops, and rests on its last frame."""
    path = files.as_path(location)
    if path.suffix.lower() != ".gif":
        raise InputError(f"{path}: an animation is written as a GIF. Give a name ending in .gif.")
    first, *rest = (frame.quantize(COLORS, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_FRAME_MILLISECONDS]
    with files.writing(path), files.drafts_for([path]) as (draft,):
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
