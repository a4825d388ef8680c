"""Opens pictures from files, within limits."""

import io
import warnings
from typing import IO

from PIL import Image

from tilewright import files
from tilewright.errors import InputError

MAX_IMAGE_PIXELS = 2**27
IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TGA", "TIFF")
PILLOW_ERRORS = (OSError, SyntaxError, ValueError, EOFError)


def open_image(stream: IO[bytes], most_pixels: int = MAX_IMAGE_PIXELS) -> Image.Image:
    """Its size is checked before it is unpacked."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(stream, formats=IMAGE_FORMATS)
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
    return is_image(content) and b"<svg" not in content[: files.BYTES_SNIFFED]


def is_image(content: bytes) -> bool:
    """By its header alone. SVG counts, though we cannot draw it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            Image.open(io.BytesIO(content), formats=IMAGE_FORMATS)
    except Image.DecompressionBombError:
        return True
    except PILLOW_ERRORS:
        return b"<svg" in content[: files.BYTES_SNIFFED]
    return True
