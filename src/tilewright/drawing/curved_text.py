"""Text that is set letter by letter along an arc."""

import cmath
import math
import unicodedata
from functools import lru_cache, reduce
from itertools import pairwise
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from tilewright.drawing.arcs import Arcs, Points
from tilewright.drawing.canvas import Box, Canvas, Coordinates, Sprite
from tilewright.drawing.lettering import MAX_BYTES_CACHED, draw_text, text_width
from tilewright.drawing.pen import Pen
from tilewright.drawing.typefaces import Face, is_bundled
from tilewright.scene.palette import BLACK, Color

# Shares of the text's size: a small capital, and the height of the letters' middle.
SMALL_CAPITAL, MIDDLE_HEIGHT = 0.8, 0.26
# Letters are turned at about this size or more, and then reduced, which keeps them sharp.
TURNED_SIZE = 56
MEASURED_SIZE = 200
# Italics are thickened by this share of their size, as hairlines are lost on a map's art.
ITALIC_WEIGHT = 0.012
HALF_HEIGHT = 0.5  # of a name with its halo, in shares of its size


class Ink(NamedTuple):
    """`halo_width` is a share of the text's size. A ribbon fills the gaps between the halos."""

    color: Color
    halo: Color
    halo_width: float
    halo_opacity: float = 1
    ribbon_opacity: float = 0


class Letter(NamedTuple):
    """`point` is the middle of its baseline, as x + iy, and `angle` is clockwise in radians."""

    text: str
    size: float
    point: complex
    angle: float


class Spot(NamedTuple):
    """Where a name lies: along one arc, which runs through the middles of its letters."""

    arc: Arcs
    size: float
    length: float

    def points(self, step: float) -> Points:
        """From the first letter to the last, at most `step` apart."""
        end = max(0, self.length / 2 - self.size / 4)
        points: Points = self.arc.points(np.linspace(-end, end, math.ceil(2 * end / step) + 1))[0]
        return points


class CurvedLabel(NamedTuple):
    """`boxes` cover the letters and the gaps between them."""

    name: str
    spot: Spot
    letters: tuple[Letter, ...]
    face: Face
    ink: Ink
    boxes: tuple[Box, ...]

    def paint(self, canvas: Canvas) -> None:
        """All halos lie under all letters."""
        ink, size = self.ink, self.spot.size
        part = canvas.part(reduce(Box.joined, self.boxes).grown(round(size)))
        near, width = part.box.grown(round(2 * size)), max(1, ink.halo_width * size)
        if part.box.is_empty:
            return
        shown = [(each, _pixels_of(each.point)) for each in self.letters]
        shown = [(letter, at) for letter, at in shown if near.holds(*at)]
        halos = [
            (_sprite(letter, self.face, ink.halo, width, ink.halo_opacity), *at)
            for letter, at in shown
        ]
        if ink.ribbon_opacity:
            disc = _disc(HALF_HEIGHT * size, ink.ribbon_opacity)
            halos.append((disc, *_pixels_of(self.spot.points(size / 8))))
        part.fill_union(ink.halo, halos)
        weight = ITALIC_WEIGHT * size if self.face == "serif italic" else 0
        for letter, at in shown:
            part.blit(_sprite(letter, self.face, ink.color, weight, 1), *at)


class Word:
    """The letters of a name, measured at size 1."""

    def __init__(self, name: str, face: Face, *, has_small_capitals: bool) -> None:
        self._letters = [
            (shown, SMALL_CAPITAL if has_small_capitals and not each.isupper() else 1)
            for each in name
            for shown in (each.upper() if has_small_capitals else each)
        ]
        texts, shares = zip(*self._letters, strict=True)
        self._widths = np.array([_width(each, face) for each in texts]) * shares
        # A pair's width tells its kerning.
        pairs = pairwise(texts)
        steps = [_width(first + second, face) - _width(second, face) for first, second in pairs]
        self._lefts = np.cumsum([0, *np.multiply(steps, shares[:-1])])
        self.gaps, self.width = len(steps), float(self._lefts[-1] + self._widths[-1])

    def letters_at(self, spot: Spot) -> tuple[Letter, ...]:
        """Spaced out evenly to its length."""
        arc, size, length = spot
        spacing = np.linspace(0, length - size * self.width, self.gaps + 1)
        places = size * (self._lefts + self._widths / 2) + spacing - length / 2
        (middles,), (directions,) = arc.points(places), arc.directions(places)
        feet = middles + 1j * directions * MIDDLE_HEIGHT * size
        return tuple(
            Letter(text, size * share, foot, cmath.phase(direction))
            for (text, share), foot, direction in zip(
                self._letters, feet.tolist(), directions.tolist(), strict=True
            )
            if text != " "
        )


def can_curve(name: str, face: Face) -> bool:
    """Whether each of its letters stands alone."""
    has_marks = any(unicodedata.category(each) in ("Mn", "Mc", "Cf") for each in name)
    return not has_marks and is_bundled(name, face) and is_bundled(name.upper(), face)


def _width(text: str, face: Face) -> float:
    return text_width(text, MEASURED_SIZE, face) / MEASURED_SIZE


def _pixels_of(points: ArrayLike) -> tuple[Coordinates, Coordinates]:
    flat = np.ravel(points)
    return np.floor(flat.real).astype(np.int64), np.floor(flat.imag).astype(np.int64)


@lru_cache(maxsize=16)
def _disc(radius: float, opacity: float) -> Sprite:
    pen = Pen(radius)
    pen.dot((0, 0), radius, (*BLACK, round(255 * opacity)))
    return pen.sprite()


@lru_cache(maxsize=256)
def _upright(text: str, size: int, face: Face, outline: int) -> tuple[Image.Image, complex]:
    """A letter's coverage, and where its top left lies from the middle of its baseline."""
    reach = math.ceil(1.2 * size) + outline
    image = Image.new("RGBA", (2 * reach, 2 * reach))
    draw_text(ImageDraw.Draw(image), (reach, reach), text, size, BLACK, face, "ms", outline)
    box = Box(*image.getbbox() or (0, 0, 0, 0)).grown(1)
    return image.crop(box).getchannel("A"), complex(box.left - reach, box.top - reach)


@cached(LRUCache(MAX_BYTES_CACHED, getsizeof=lambda sprite: sprite.pixels.nbytes), lock=Lock())
def _sprite(letter: Letter, face: Face, color: Color, outline: float, opacity: float) -> Sprite:
    """To be blitted at its pixel. It keeps the fraction, or the letters of a name would dance."""
    zoom, turn = math.ceil(TURNED_SIZE / letter.size), cmath.rect(1, letter.angle)
    upright, corner = _upright(letter.text, round(letter.size * zoom), face, round(outline * zoom))
    fraction, (width, height) = complex(letter.point.real % 1, letter.point.imag % 1), upright.size
    corners = corner + np.array([0, width, 1j * height, complex(width, height)])
    xs, ys = _pixels_of(fraction + corners * turn / zoom)
    box = Box(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
    origin = (complex(box.left, box.top) - fraction) * zoom / turn - corner
    turned = upright.transform(
        (box.width * zoom, box.height * zoom),
        Image.Transform.AFFINE,
        (turn.real, turn.imag, origin.real, -turn.imag, turn.real, origin.imag),
        Image.Resampling.BILINEAR,
    )
    pixels = np.empty((box.height, box.width, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = color, np.asarray(turned.reduce(zoom)) * opacity
    return Sprite(pixels, box.left, box.top)
