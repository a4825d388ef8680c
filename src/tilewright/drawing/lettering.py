"""Text as sprites, in the bundled font."""

import math
import unicodedata
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.scene.palette import Color

FONTS = Path(__file__).parent / "fonts"
# The width of a halo, as a share of the text's size.
HALO_WIDTH = 0.17


@lru_cache(maxsize=64)
def font(size: float, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    path = FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    # The basic engine is always there, so text is laid out alike on every machine.
    return ImageFont.truetype(path, max(size, 1), layout_engine=ImageFont.Layout.BASIC)


def fitting_size(text: str, size: float, width: float, *, bold: bool = False) -> float:
    """`size`, or less if `text` would be wider than `width`."""
    return size * min(1, width / max(font(size, bold=bold).getlength(text), 1))


def one_line(text: str, longest: int) -> str:
    """A user's text without line breaks, and cut short if need be."""
    line = " ".join(unicodedata.normalize("NFC", text).split())  # accents join their letters
    return line if len(line) <= longest else line[: longest - 1] + "…"


def lettered(
    text: str,
    size: float,
    color: Color,
    *,
    bold: bool = False,
    anchor: str = "mm",
    halo: Color | None = None,
) -> Sprite:
    """Text at its final size, where hinting keeps it crisp. `anchor` is as in Pillow."""
    face = font(size, bold=bold)
    spread = 0 if halo is None else max(1, round(size * HALO_WIDTH))
    bounds = face.getbbox(text, anchor=anchor, stroke_width=spread)
    left, top, right, bottom = map(math.floor, bounds)
    image = Image.new("RGBA", (right - left + 1, bottom - top + 1), (*(halo or color), 0))
    ImageDraw.Draw(image).text(
        (-left, -top), text, color, face, anchor, stroke_width=spread, stroke_fill=halo
    )
    return sprite_of(image, left, top)
