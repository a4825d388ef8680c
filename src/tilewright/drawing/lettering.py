"""Lines of text, measured and drawn in whichever fonts have their letters."""

import math
import unicodedata
from functools import lru_cache
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw, ImageFont

from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.drawing.typefaces import FACES, Face, Run, runs_of
from tilewright.scene.palette import Color

# The width of a halo, as a share of the text's size.
HALO_WIDTH = 0.17
MAX_BYTES_CACHED = 2**24
# The share of a line's width that lies before its anchor.
ALIGNMENTS = {"l": 0, "m": 0.5, "r": 1}


@lru_cache(maxsize=128)
def _font(path: Path, size: float, is_shaped: bool = False) -> ImageFont.FreeTypeFont:
    # The basic engine is always there, so most text is laid out alike on every machine.
    engine = ImageFont.Layout.RAQM if is_shaped else ImageFont.Layout.BASIC
    return ImageFont.truetype(path, max(size, 1), layout_engine=engine)


def _font_of(run: Run, size: float) -> ImageFont.FreeTypeFont:
    return _font(run.font, size, run.is_shaped)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, face: Face = "sans") -> float:
    return sum(_font_of(run, size).getlength(run.text) for run in runs_of(text, face))


def fitting_size(text: str, size: float, width: float, face: Face = "sans") -> float:
    """`size`, or less if `text` would be wider than `width`."""
    return size * min(1, width / max(text_width(text, size, face), 1))


def one_line(text: str, longest: int) -> str:
    """A user's text without line breaks, and cut short if need be."""
    text = text.encode(errors="replace").decode()  # half of a surrogate pair cannot be written
    line = " ".join(unicodedata.normalize("NFC", text).split())  # accents join their letters
    return line if len(line) <= longest else line[: longest - 1] + "…"


def _lay_out(text: str, size: float, face: Face, anchor: str) -> list[tuple[Run, int, int, str]]:
    """Each run, the x and y of its own anchor from the line's, and that anchor's name."""
    runs = runs_of(text, face)
    if [run.font for run in runs] == [FACES[face]]:
        return [(runs[0], 0, 0, anchor)]
    # All stand on the baseline that the face's own font has.
    own = _font(FACES[face], size)
    y = round(own.getbbox("x", anchor="l" + anchor[1])[1] - own.getbbox("x", anchor="ls")[1])
    x, placed = -ALIGNMENTS[anchor[0]] * text_width(text, size, face), []
    for run in runs:
        placed.append((run, round(x), y, "ls"))
        x += _font_of(run, size).getlength(run.text)
    return placed


def draw_text(
    draw: ImageDraw.ImageDraw,
    point: tuple[float, float],
    text: str,
    size: float,
    color: Color,
    face: Face = "sans",
    anchor: str = "mm",
    stroke_width: int = 0,
) -> None:
    """`anchor` is as in Pillow."""
    for run, x, y, own_anchor in _lay_out(text, size, face, anchor):
        spot, font = (point[0] + x, point[1] + y), _font_of(run, size)
        draw.text(spot, run.text, color, font, own_anchor, stroke_width=stroke_width)


@cached(LRUCache(MAX_BYTES_CACHED, getsizeof=lambda sprite: sprite.pixels.nbytes), lock=Lock())
def text_sprite(
    text: str,
    size: float,
    color: Color,
    face: Face = "sans",
    *,
    anchor: str = "mm",
    halo: Color | None = None,
    halo_share: float = HALO_WIDTH,
    room: float | None = None,
) -> Sprite:
    """Text drawn at its final size, where hinting keeps it crisp.

    It is made smaller if it would be wider than `room`.
    """
    if room is not None:
        size = fitting_size(text, size, room, face)
    halo_width = 0 if halo is None else max(1, round(size * halo_share))
    xs, ys = [], []
    for run, x, y, own_anchor in _lay_out(text, size, face, anchor):
        bounds = _font_of(run, size).getbbox(run.text, anchor=own_anchor, stroke_width=halo_width)
        xs += [x + math.floor(edge) for edge in bounds[::2]]
        ys += [y + math.floor(edge) for edge in bounds[1::2]]
    left, top = min(xs), min(ys)
    image = Image.new("RGBA", (max(xs) - left + 1, max(ys) - top + 1), (*(halo or color), 0))
    draw = ImageDraw.Draw(image)
    if halo is not None:
        draw_text(draw, (-left, -top), text, size, halo, face, anchor, halo_width)
    draw_text(draw, (-left, -top), text, size, color, face, anchor)
    return sprite_of(image, left, top)
