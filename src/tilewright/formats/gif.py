"""Animated GIF files."""

from collections.abc import Iterable

from PIL import Image

from tilewright import files
from tilewright.errors import InputError

FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 700, 2500
COLORS = 64


def save_animation(frames: Iterable[Image.Image], location: files.FilePath) -> None:
    """It loops, and rests on its last frame."""
    path = files.as_path(location)
    if path.suffix.lower() != ".gif":
        raise InputError(f"{path}: an animation is written as a GIF. Give a name ending in .gif.")
    first, *rest = (frame.quantize(COLORS, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_FRAME_MILLISECONDS]
    with files.writing(path), files.drafts_for([path]) as (draft,):
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
