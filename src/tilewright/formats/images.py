"""Opens pictures from files, within limits."""

import warnings
from typing import IO

from PIL import Image

from tilewright.errors import InputError

MOST_IMAGE_PIXELS = 2**27
KINDS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TGA", "TIFF")


def open_image(stream: IO[bytes], most_pixels: int = MOST_IMAGE_PIXELS) -> Image.Image:
    """Its size is checked before it is unpacked."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(stream, formats=KINDS)
            if image.width * image.height > most_pixels:
                raise Image.DecompressionBombError
            image.load()
    except Image.DecompressionBombError:
        raise InputError(
            f"The picture has over {most_pixels:,} pixels. Use a smaller one."
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError("This is not a whole picture. Save or copy it again.") from None
    return image
