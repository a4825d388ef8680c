"""Opens pictures from files, within limits."""

import io
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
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

# The filters of warnings are the whole process's, and two threads could leave ours in place.
_FILTERS_LOCK = threading.Lock()


@contextmanager
def without_warnings() -> Iterator[None]:
    """Pillow warns of a picture's size, for which we have limits, and of faults in its metadata."""
    with _FILTERS_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        yield


def _open(stream: IO[bytes]) -> Image.Image:
    Image.init()
    return Image.open(stream, formats=[name for name in Image.ID if name not in UNDRAWN_FORMATS])


def open_image(stream: IO[bytes], most_pixels: int = MAX_IMAGE_PIXELS) -> Image.Image:
    """Its size is checked before it is unpacked."""
    try:
        with without_warnings():
            image = _open(stream)
            if image.width * image.height > most_pixels:
                raise Image.DecompressionBombError
            image.load()
    except Image.DecompressionBombError:
        raise InputError(
            f"The picture has over {most_pixels:,} pixels. Use a smaller one."
        ) from None
    except PILLOW_ERRORS:
        if stream.seek(0) == 0 and _is_svg(stream.read(BYTES_SNIFFED)):
            raise InputError("SVG cannot be drawn. Export the picture as a PNG.") from None
        raise InputError("This picture is damaged or incomplete. Save or copy it again.") from None
    return image


def is_bitmap(content: bytes) -> bool:
    """By its header alone."""
    try:
        with without_warnings():
            _open(io.BytesIO(content))
    except Image.DecompressionBombError:
        return True
    except PILLOW_ERRORS:
        return False
    return True


def is_image(content: bytes) -> bool:
    """SVG counts, though we cannot draw it."""
    return is_bitmap(content) or _is_svg(content)


def _is_svg(content: bytes) -> bool:
    return b"<svg" in content[:BYTES_SNIFFED]


def to_rgba(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit gray, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA")
