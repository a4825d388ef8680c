"""Animated GIF files, written a frame at a time.

Pillow encodes each frame. Its `save_all` is not used, as that holds every frame until the end: on
186 frames of a crowd it took three times the memory, and two thirds longer.
"""

from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageDraw

from tilewright.drawing.lettering import draw_text, fitting_size, one_line
from tilewright.scene.palette import INK, PAPER

# Each pixel's index into the palette.
Indices = NDArray[np.uint8]

CAPTION_SIZE, CAPTION_HEIGHT, CAPTION_MARGIN = 17, 48, 28
LONGEST_CAPTION = 140
SLOWEST_MILLISECONDS, LAST_MILLISECONDS = 700, 2500
# A search plays in about this long, unless its frames would be too quick to see.
SEARCH_MILLISECONDS, QUICKEST_MILLISECONDS = 14000, 60
# One color index is left over, for a pixel that is as in the frame before.
COLORS = 255
UNCHANGED = COLORS  # the transparent color
DO_NOT_DISPOSE = 1
TRAILER = b";"


class GifFrame(NamedTuple):
    pixels: Indices
    colors: bytes
    milliseconds: float


class GifPalette:
    """All frames share one, so that unchanged pixels cost nothing and never flicker."""

    def __init__(
        self, images: Sequence[Image.Image], exact_colors: Sequence[Sequence[int]] = ()
    ) -> None:
        """It has the `exact_colors`, however few of the images' pixels do."""
        pixels = [np.asarray(image)[::2, ::2].reshape(1, -1, 3) for image in images]
        sample = Image.fromarray(np.concatenate(pixels, axis=1))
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


def pace_of(frames: int) -> int:
    """The milliseconds for each of a search's frames."""
    return min(max(SEARCH_MILLISECONDS // frames, QUICKEST_MILLISECONDS), SLOWEST_MILLISECONDS)


def _caption(text: str, width: int) -> Image.Image:
    strip, line = Image.new("RGB", (width, CAPTION_HEIGHT), PAPER), one_line(text, LONGEST_CAPTION)
    size = fitting_size(line, CAPTION_SIZE, width - 2 * CAPTION_MARGIN)
    draw_text(ImageDraw.Draw(strip), (width / 2, CAPTION_HEIGHT / 2), line, size, INK)
    return strip


def write_frames(file: IO[bytes], frames: Iterable[GifFrame]) -> None:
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
