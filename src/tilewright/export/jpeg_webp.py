"""JPEG and WebP pictures. Pillow encodes them, so it needs each whole in memory."""

import math
from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

from PIL import Image, features

from tilewright.drawing.options import PictureOptions, check_picture_size
from tilewright.errors import InputError
from tilewright.export.options import PngOptions
from tilewright.export.raster import Raster, column_of, raster_of
from tilewright.scene import Scene

JPEG_QUALITY, WEBP_QUALITY = 92, 95
# Of libwebp's 0 to 6. The higher ones take twice as long, and save a twentieth.
WEBP_EFFORT = 2
# A picture with more colors than this is shaded like a painting, and not drawn in flat colors.
MOST_FLAT_COLORS = 2**14


class Encoding(NamedTuple):
    name: str
    # Pillow's name for the library that it needs.
    feature: str
    longest_side: int  # pixels
    encode: Callable[[Image.Image, IO[bytes]], None]

    def write(self, file: IO[bytes], scene: Scene, options: PngOptions) -> list[str]:
        return self.write_raster(file, raster_of(scene, options))

    def write_column(
        self, file: IO[bytes], scenes: Sequence[Scene], options: PictureOptions
    ) -> list[str]:
        """The scenes' pictures, one under another."""
        return self.write_raster(file, column_of(scenes, options))

    def write_raster(self, file: IO[bytes], raster: Raster) -> list[str]:
        self._check_can_write(raster.width, raster.height)
        image, top = Image.new("RGB", (raster.width, raster.height)), 0
        for strip in raster.strips:
            size = (raster.width, len(strip))
            image.paste(Image.frombytes("RGB", size, strip.data, "raw", "RGBX"), (0, top))
            top += len(strip)
        self.encode(image, file)
        return []

    def _check_can_write(self, width: int, height: int) -> None:
        if not features.check(self.feature):
            raise InputError(
                f"This Pillow was built without {self.name}. Install it from PyPI, or write a PNG."
            )
        if max(width, height) > self.longest_side:
            times = math.ceil(10 * max(width, height) / self.longest_side) / 10
            raise InputError(
                f"A picture of {width:,} × {height:,} pixels is too large for {self.name}, whose "
                f"sides are at most {self.longest_side:,}. Use a smaller scale, by {times:g} times "
                "or more, or a smaller window, or write a PNG."
            )
        check_picture_size(width, height)


def _encode_jpeg(image: Image.Image, file: IO[bytes]) -> None:
    # By default color is kept at half the resolution, which smears thin lines and letters.
    image.save(file, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4")


def _encode_webp(image: Image.Image, file: IO[bytes]) -> None:
    """Lossy WebP always halves the resolution of color, so only painted pictures use it.

    Their labels are dark on light, which survives that. Diagrams and drawings are kept exactly.
    """
    if image.getcolors(MOST_FLAT_COLORS) is None:
        try:
            image.save(file, "WEBP", quality=WEBP_QUALITY, method=WEBP_EFFORT)
        except ValueError:
            pass  # the headers of a very large picture overflow the room that lossy WebP has
        else:
            return
    image.save(file, "WEBP", lossless=True, quality=0, method=1)  # here both mean effort


JPEG = Encoding("JPEG", "jpg", 65_500, _encode_jpeg)
WEBP = Encoding("WebP", "webp", 16_383, _encode_webp)
