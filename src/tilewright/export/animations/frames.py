"""What animations share: their size, one palette, and a caption under each frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from tilewright.drawing.lettering import fitting_size, font, one_line
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.registry import lay_out
from tilewright.errors import InputError
from tilewright.scene import Scene
from tilewright.scene.palette import INK, PAPER

# At scale 1, a picture is shrunk to fit a screen.
LONGEST_SIDE = 1100
MOST_PIXELS = 2**22
CAPTION_SIZE, CAPTION_HEIGHT, CAPTION_MARGIN = 17, 48, 28
LONGEST_CAPTION = 140
# One color index is left over, for a pixel that is as in the frame before.
COLORS = 255
SLOWEST_MILLISECONDS, LAST_MILLISECONDS = 700, 2500

Indices = NDArray[np.uint8]


class Frame(NamedTuple):
    pixels: Indices
    colors: bytes
    milliseconds: float


def fitted(scene: Scene, options: PictureOptions, longest: int = LONGEST_SIDE) -> PictureOptions:
    if options.window is not None:
        raise InputError("An animation shows the whole map: leave out --window, or use --range.")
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


class Palette:
    """One for every frame, so that unchanged pixels cost nothing and never flicker."""

    def __init__(self, images: Sequence[Image.Image], kept: Sequence[Sequence[int]] = ()) -> None:
        """It has the `kept` colors exactly, however few of the images' pixels do."""
        sample = Image.fromarray(np.concatenate([np.asarray(image)[::2, ::2] for image in images]))
        exact = [PAPER, INK, *kept]
        self._image = sample.quantize(
            COLORS - len(exact), Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE
        )
        self.colors = bytes(self._image.getpalette() or ()) + b"".join(map(bytes, exact))
        self._image.putpalette(self.colors)

    def indices(self, image: Image.Image) -> Indices:
        return np.array(image.quantize(palette=self._image, dither=Image.Dither.NONE))

    def frame(self, picture: Indices, caption: str, milliseconds: float) -> Frame:
        strip = self.indices(_caption(caption, picture.shape[1]))
        return Frame(np.concatenate([picture, strip]), self.colors, milliseconds)


def _caption(text: str, width: int) -> Image.Image:
    strip, line = Image.new("RGB", (width, CAPTION_HEIGHT), PAPER), one_line(text, LONGEST_CAPTION)
    size = fitting_size(line, CAPTION_SIZE, width - 2 * CAPTION_MARGIN)
    ImageDraw.Draw(strip).text((width / 2, CAPTION_HEIGHT / 2), line, INK, font(size), "mm")
    return strip
