"""Opens pictures from files, within limits."""

import io
import struct
import warnings
from typing import IO

import numpy as np
from PIL import Image

from tilewright.errors import InputError
from tilewright.files.decoding import BYTES_SNIFFED

MAX_IMAGE_PIXELS = 2**27
# Pillow knows these, but draws them only with another program, or not at all.
UNDRAWN_FORMATS = ("BUFR", "EPS", "GRIB", "HDF5", "MPEG", "WMF")
# Its readers have no error of their own for a damaged file.
PILLOW_ERRORS = (
    *(OSError, SyntaxError, ValueError, EOFError, RuntimeError),
    *(LookupError, ArithmeticError, TypeError, struct.error),
)


def _open(stream: IO[bytes]) -> Image.Image:
    Image.init()
    return Image.open(stream, formats=[name for name in Image.ID if name not in UNDRAWN_FORMATS])


def open_image(stream: IO[bytes], most_pixels: int = MAX_IMAGE_PIXELS) -> Image.Image:
    """Its size is checked before it is unpacked."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its size, and of faults in its metadata
            image = _open(stream)
            if image.width * image.height > most_pixels:
                raise Image.DecompressionBombError
            image.load()
    except Image.DecompressionBombError:
        raise InputError(
            f"The picture has over {most_pixels:,} pixels. Use a smaller one."
        ) from None
    except PILLOW_ERRORS:
        raise InputError("This picture is damaged or incomplete. Save or copy it again.") from None
    return image


def is_bitmap(content: bytes) -> bool:
    """By its header alone."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            _open(io.BytesIO(content))
    except Image.DecompressionBombError:
        return True
    except PILLOW_ERRORS:
        return False
    return True


def is_image(content: bytes) -> bool:
    """SVG counts, though we cannot draw it."""
    return is_bitmap(content) or b"<svg" in content[:BYTES_SNIFFED]


def to_rgba(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit gray, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA")
