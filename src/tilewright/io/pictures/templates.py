"""Whether some ink is a start's arrow or letter, a goal's, or a plain dot, by template matching.

A small mark is mostly blur. So each template is blurred in several ways, and stretched until it
has the ink's center and spread. The one that then correlates best with the ink is its shape.
"""

import math
import string
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from tilewright.io.pictures.color_names import GOAL, START

# How much ink each pixel has, of one picture or of a stack of them.
Ink = NDArray[np.float32]
# Its corners as x and y, from -1 to 1.
Polygon = list[tuple[float, float]]

PLAIN, UNKNOWN = "plain", "unknown"
LETTER_ROLES = dict.fromkeys("SA", START) | dict.fromkeys("GgEeFBTXZ", GOAL)
# These are known only so that a P is not taken for an F. An I is a bar, and an O a ring.
OTHER_LETTERS = sorted(set(string.ascii_uppercase + "2@?") - set(LETTER_ROLES) - set("IO"))
# Whole words, as the same initial may begin an end in one language and a start in the next.
WORDS = {
    START: ("start", "begin", "enter", "entrance", "entry", "in"),
    GOAL: ("end", "finish", "goal", "exit", "out"),
}
LETTER_WEIGHTS = (0, 2, 4)
# An arrow's head as a share of its length, and its shaft as a share of the head's width.
HEADS, SHAFTS = (0.25, 0.4, 0.55, 0.7), (0.15, 0.3, 0.5)
# Right, up, left and down, as y and x.
HEADINGS = ((0, 1), (-1, 0), (0, -1), (1, 0))
# The side of a template in pixels. Ink is shrunk to at most a third more.
SIDE = 24
# That of a word is this many times as wide. Ink that is this much wider than high may be one.
WORD_WIDTH, LEAST_WORD_WIDTH = 3, 1.2
# Ink that is more than this many times as high as wide may be a word on its side.
TALLEST_LETTER = 1.5
# Fonts differ too much in detail, so a word is matched at this height in pixels.
WORD_HEIGHT = 8
# Each blur is this share of the ink's spread across its narrower way.
BLURS = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8)
# This share of the darkest ink is noise.
FAINT = 0.15
# An error is the share of the ink's variation that a template leaves unexplained.
LARGEST_ERROR, LARGEST_ERROR_OF_WORD = 0.25, 0.35
# Every template that means something else must have so many times the error, and this much more.
RIVAL_FACTOR, RIVAL_MARGIN = 1.3, 0.002
# Ink whose variances along and across differ by this share has an axis, which may be tilted.
LEAST_ECCENTRICITY, LEAST_TILT = 0.25, 8
# An arrow leads in or out only if it lies this share of the way from the map's middle to its rim.
NEAR_THE_RIM = 0.7
# Within the map a triangle is as likely to be a game piece.
HALF_TRIANGLE: Polygon = [(-1, 1), (1, 0)]


class _Templates(NamedTuple):
    """Only arrows have a heading. They mean something once they lie `least_out` along it."""

    ink: Ink
    meanings: NDArray[np.str_]
    headings: NDArray[np.int_]
    least_out: NDArray[np.float64]


def best_match(ink: Ink, place: NDArray[np.float64], *, may_be_letter: bool = True) -> str:
    """START, GOAL, PLAIN or UNKNOWN. `place` is its y and x, which within the map are -1 to 1."""
    if not ink.any():
        return UNKNOWN
    image, symbols = Image.fromarray(ink), _symbols()
    if not may_be_letter:
        symbols = symbols._replace(meanings=np.where(symbols.meanings == PLAIN, PLAIN, UNKNOWN))
    shape = _symbol_in(image, symbols, place)
    if shape == UNKNOWN and abs(tilt := _tilt_of(ink)) > LEAST_TILT:
        shape = _symbol_in(
            image.rotate(tilt, Image.Resampling.BILINEAR, expand=True), symbols, place
        )
    # A word beside a gate on the left or the right is often turned.
    turns = (90, 270) if image.height > TALLEST_LETTER * image.width else (0,)
    words = {_word_in(image.rotate(turn, expand=True), place) for turn in turns} & WORDS.keys()
    return words.pop() if len(words) == 1 else shape


def _symbol_in(ink: Image.Image, symbols: _Templates, place: NDArray[np.float64]) -> str:
    shrunk = ink.reduce(math.ceil(0.75 * max(ink.size) / SIDE))
    return _match(shrunk, symbols, place, LARGEST_ERROR)


def _word_in(ink: Image.Image, place: NDArray[np.float64]) -> str:
    """The word must fit better than any dot or arrow."""
    spread_down, spread_across = _moments(_without_noise(np.asarray(ink))[None])[1].ravel()
    if spread_across < LEAST_WORD_WIDTH * spread_down:
        return UNKNOWN
    scale = min(1.0, WORD_HEIGHT / (math.sqrt(12) * float(spread_down)))
    size = [math.ceil(scale * side) for side in ink.size]
    return _match(
        ink.resize(size, Image.Resampling.BILINEAR), _words(), place, LARGEST_ERROR_OF_WORD
    )


def _tilt_of(ink: Ink) -> float:
    """The degrees by which its longest axis is turned clockwise from the nearest heading."""
    (yy, xy), (_, xx) = np.cov(
        np.indices(ink.shape).reshape(2, -1), aweights=_without_noise(ink).ravel(), bias=True
    )
    is_long = math.hypot(2 * xy, xx - yy) > LEAST_ECCENTRICITY * (xx + yy)
    return (math.degrees(math.atan2(2 * xy, xx - yy)) / 2 + 45) % 90 - 45 if is_long else 0


def _match(
    ink: Image.Image, templates: _Templates, place: NDArray[np.float64], largest_error: float
) -> str:
    errors = _errors(_without_noise(np.asarray(ink)), templates.ink)
    outward, is_outside = templates.headings @ place, np.abs(place).max() > 1
    # An arrow outside one wall that runs along that wall leads neither in nor out.
    is_telling = np.abs(outward) > (1 if is_outside else templates.least_out)
    meanings = np.where(is_telling, np.where(outward < 0, START, GOAL), templates.meanings)
    best = meanings[errors.argmin()]
    # Letters look alike across fonts, so a known one needs no margin over those without a meaning.
    is_arrow = np.asarray(templates.headings.any(axis=1))
    is_rival = (meanings != best) & ((meanings != UNKNOWN) | is_arrow | is_arrow[errors.argmin()])
    is_clear = errors[is_rival].min() > RIVAL_FACTOR * errors.min() + RIVAL_MARGIN
    return str(best) if is_clear and errors.min() < largest_error else UNKNOWN


def _errors(ink: Ink, templates: Ink) -> NDArray[np.float32]:
    middle, spread = _moments(ink[None])
    errors = []
    for blur in np.multiply(BLURS, spread.min()):
        drawn = _drawn(templates, ink.shape, middle, spread, blur)
        # Taking off the noise narrows what was drawn, so it is drawn again that much wider.
        drawn_middle, drawn_spread = _moments(drawn)
        drawn = _drawn(
            templates, ink.shape, 2 * middle - drawn_middle, spread**2 / drawn_spread, blur
        )
        shared = (drawn * ink).sum((1, 2)) ** 2 / (drawn**2).sum((1, 2)) / (ink**2).sum()
        errors.append(1 - shared)
    return np.asarray(np.min(errors, axis=0))


def _drawn(templates: Ink, shape: tuple[int, ...], middle: Ink, spread: Ink, blur: float) -> Ink:
    own_middle, own_spread = _moments(templates)
    scale = np.sqrt(np.maximum(spread**2 - blur**2, 0.01)) / own_spread
    down, across = (
        _gaussian_weights(length, own_length, at - step * own_at, step, blur)
        for length, own_length, at, own_at, step in zip(
            shape, templates.shape[1:], middle, own_middle, scale, strict=True
        )
    )
    return _without_noise(down @ templates @ across.transpose(0, 2, 1))


def _gaussian_weights(length: int, own_length: int, first: Ink, step: Ink, blur: float) -> Ink:
    """For each template, how much each of its rows or columns adds to each of the ink's."""
    places = first[:, None] + step[:, None] * np.arange(own_length)
    offsets = (np.arange(length)[:, None] - places[:, None]) / np.maximum(blur, step / 2)[
        :, None, None
    ]
    return np.asarray(np.exp(-0.5 * offsets.astype(np.float32) ** 2))


def _moments(stack: Ink) -> tuple[Ink, Ink]:
    """The mean and the standard deviation of each picture's ink, by axis and then by picture."""
    means, variances = [], []
    for profiles in (stack.sum(axis=2), stack.sum(axis=1)):
        places, weights = np.arange(profiles.shape[1]), profiles / profiles.sum(1, keepdims=True)
        means.append(weights @ places)
        variances.append(weights @ places**2 - means[-1] ** 2 + 1 / 12)  # that of a pixel itself
    return np.array(means), np.sqrt(variances)


def _without_noise(ink: Ink) -> Ink:
    return np.asarray(np.maximum(ink / ink.max((-2, -1), keepdims=True) - FAINT, 0))


@cache
def _symbols() -> _Templates:
    rows = [(_filled(polygon), PLAIN, (0, 0), 0.0) for polygon in _plain_shapes()]
    # A star is the start in some lessons and the goal in others.
    rows += [(_filled(star), UNKNOWN, (0, 0), 0) for star in (_star(5, 0.55), _star(4, 0.65))]
    for half, (turns, heading) in product(_half_arrows(), enumerate(HEADINGS)):
        arrow = np.rot90(_filled(half + [(x, -y) for x, y in reversed(half)]), turns)
        rows.append((arrow, UNKNOWN, heading, 1 if half is HALF_TRIANGLE else NEAR_THE_RIM))
    for letter, weight in product([*LETTER_ROLES, *OTHER_LETTERS], LETTER_WEIGHTS):
        rows.append((_lettered(letter, weight), LETTER_ROLES.get(letter, UNKNOWN), (0, 0), 0))
    return _Templates(*map(np.array, zip(*rows, strict=True)))


@cache
def _words() -> _Templates:
    rows = [
        (_lettered(case(word), weight), role, (0, 0), 0)
        for role, words in WORDS.items()
        for word, case, weight in product(words, (str.upper, str.title, str.lower), LETTER_WEIGHTS)
    ]
    symbols = _symbols()
    is_rival = (symbols.meanings == PLAIN) | symbols.headings.any(axis=1)
    rows += [(ink.repeat(WORD_WIDTH, 1), PLAIN, (0, 0), 0) for ink in symbols.ink[is_rival]]
    return _Templates(*map(np.array, zip(*rows, strict=True)))


def _half_arrows() -> Iterator[Polygon]:
    """They point right."""
    for head, shaft in product(HEADS, SHAFTS):
        yield [(-1, shaft), (1 - 2 * head, shaft), (1 - 2 * head, 1), (1, 0)]
    for head in HEADS[:3]:  # of three strokes
        yield [(-1, 0.13), (1 - 0.8 * head, 0.13), (1 - 2 * head, 0.8), (1 - 1.7 * head, 1), (1, 0)]
    yield HALF_TRIANGLE
    yield [(-0.4, 0), (-1, 1), (1, 0)]  # a dart
    for width in (0.5, 1):  # chevrons
        yield [(1 - width, 0), (-1, 1), (width - 1, 1), (1, 0)]


def _plain_shapes() -> Iterator[Polygon]:
    """A disk, a square and a diamond, each solid and hollow."""
    for outline, hole in product([_star(12), _star(2, turn=math.pi / 4), _star(2)], (0, 0.6, 0.88)):
        yield outline + [(hole * x, hole * y) for x, y in reversed(outline)]


def _star(points: int, dent: float = 0, turn: float = 0) -> Polygon:
    corners = [(1 - n % 2 * dent, turn + n * math.pi / points) for n in range(2 * points + 1)]
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for radius, angle in corners]


def _filled(polygon: Polygon) -> Ink:
    image = Image.new("L", (4 * SIDE, 4 * SIDE))
    corners = [(2 * SIDE * (x + 1), 2 * SIDE * (y + 1)) for x, y in polygon]
    ImageDraw.Draw(image).polygon(corners, 255)
    return _cropped(image)


def _lettered(text: str, weight: int) -> Ink:
    image, font = Image.new("L", (4 * SIDE * len(text), 4 * SIDE)), ImageFont.load_default(3 * SIDE)
    ImageDraw.Draw(image).text(
        (image.width / 2, 2 * SIDE), text, 255, font, "mm", stroke_width=weight
    )
    return _cropped(image, SIDE if len(text) == 1 else WORD_WIDTH * SIDE)


def _cropped(image: Image.Image, width: int = SIDE) -> Ink:
    return np.asarray(
        image.resize((width, SIDE), Image.Resampling.BOX, image.getbbox()), np.float32
    )
