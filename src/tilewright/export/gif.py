"""Animated GIF files, written a frame at a time.

Pillow encodes each frame. Its `save_all` is not used, as that holds every frame until the end: on
186 frames of a crowd it took three times the memory, and two thirds longer.
"""

from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from tilewright import files
from tilewright.drawing import PictureOptions
from tilewright.errors import InputError
from tilewright.export.animations import (
    COLORS,
    LAST_MILLISECONDS,
    SLOWEST_MILLISECONDS,
    GifFrame,
    GifPalette,
    Indices,
    crowd_frames,
    wave_frames,
)
from tilewright.scene import Scene

UNCHANGED = COLORS  # the transparent color
DO_NOT_DISPOSE = 1
TRAILER = b";"


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    if scene.moves is not None:
        _write_frames(file, crowd_frames(scene, scene.moves, options))
    elif scene.wave is not None:
        _write_frames(file, wave_frames(scene, scene.wave, options))
    else:
        raise InputError(
            "A GIF shows a wave spreading, or units moving. Write it with the command wave, plan "
            "or gather."
        )
    return []


def save_animation(images: Iterable[Image.Image], location: files.FilePath) -> None:
    """It loops, and rests on its last image."""
    path = files.as_path(location)
    if path.suffix.lower() != ".gif":
        raise InputError(f"{path}: an animation is written as a GIF. Give a name ending in .gif.")
    with files.writing(path), files.drafts_for([path]) as (draft,), files.synced(draft) as file:
        _write_frames(file, _slideshow_frames(list(images)))


def _slideshow_frames(images: list[Image.Image]) -> Iterator[GifFrame]:
    palette = GifPalette([*images[:2], images[-1]])
    for image in images:
        pause = LAST_MILLISECONDS if image is images[-1] else SLOWEST_MILLISECONDS
        yield GifFrame(palette.indices(image), palette.colors, pause)


def _write_frames(file: IO[bytes], frames: Iterable[GifFrame]) -> None:
    """The frames share their size and colors. Each holds only what differs from the one before."""
    earlier: Indices | None = None
    for pixels, colors, milliseconds in frames:
        if earlier is None:
            first = Image.fromarray(pixels)
            first.putpalette(colors.ljust(3 * (UNCHANGED + 1), b"\0"))
            file.writelines(GifImagePlugin.getheader(first, info={"loop": 0})[0])
            earlier = np.full_like(pixels, UNCHANGED)
        changes, corner = _changed_part(earlier, pixels)
        file.writelines(
            GifImagePlugin.getdata(
                changes,
                corner,
                duration=round(milliseconds, -1),
                transparency=UNCHANGED,
                disposal=DO_NOT_DISPOSE,
            )
        )
        earlier = pixels
    file.write(TRAILER)


def _changed_part(earlier: Indices, pixels: Indices) -> tuple[Image.Image, tuple[int, int]]:
    """The least box that holds every changed pixel, and its left and top."""
    changed = np.flatnonzero(pixels != earlier)
    ys, xs = np.divmod(changed if len(changed) else np.zeros(1, int), pixels.shape[1])
    left, top = int(xs.min()), int(ys.min())
    part = np.full((ys.max() + 1 - top, xs.max() + 1 - left), UNCHANGED, np.uint8)
    part[ys - top, xs - left] = pixels[ys, xs]
    return Image.fromarray(part), (left, top)
