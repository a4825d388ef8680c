"""Colored dots and arrows, which mark where a route begins and ends."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Window
from tilewright.io.pictures.colors import median_color
from tilewright.io.pictures.edges import box_around, connected_groups
from tilewright.scene.palette import Color

# Each color's name, and the hue in degrees at which it begins. Red comes round again.
HUES = (
    (0, "red"),
    (20, "orange"),
    (48, "yellow"),
    (72, "green"),
    (170, "blue"),
    (262, "purple"),
    (338, "red"),
)
HUE_NAMES = tuple(dict.fromkeys(name for _, name in HUES))
# A pixel is colored if its channels differ by this much.
LEAST_CHROMA = 40
# A hue with more specks than this is a pattern or noise, and they are not looked at one by one.
MAX_BLOBS = 60
# A blob with less than this share of another's pixels is a speck that JPEG has left.
SPECK_SHARE = 0.06
# And one with less than this share of another's chroma is the tint of the ink or the paper.
PALE_SHARE = 0.3


class Mark(NamedTuple):
    """A blob of one hue. `ys` and `xs` are its pixels."""

    hue: str
    color: Color
    ys: NDArray[np.intp]
    xs: NDArray[np.intp]

    @property
    def box(self) -> Window:
        return box_around(self.ys, self.xs)

    @property
    def middle(self) -> tuple[float, float]:
        """Its y and x."""
        return float(self.ys.mean()) + 0.5, float(self.xs.mean()) + 0.5


def find_marks(image: Image.Image, box: Window, *, gap: int, longest: float) -> list[Mark]:
    """The blobs in a box, in reading order. Pixels within about `gap` of each other are one.

    A hue that has a blob larger than `longest` is that of walls, ground or a drawn route.
    """
    part = image.crop((box.left, box.top, box.right, box.bottom))
    red, green, blue = map(np.asarray, part.split())
    chroma = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    if chroma.max() < LEAST_CHROMA:
        return []
    places = np.flatnonzero(chroma >= LEAST_CHROMA // 2)
    pixels = np.stack([band.ravel()[places] for band in (red, green, blue)], axis=1)
    hues, chromas, marks = _hues_of(pixels), chroma.ravel()[places], list[Mark]()
    for number, hue in enumerate(HUE_NAMES):
        # Half the peak keeps faint colored lines in one piece, and leaves out a tinted paper.
        peak = chromas.max(where=hues == number, initial=0)
        own = np.flatnonzero((hues == number) & (chromas >= peak // 2))
        if peak >= LEAST_CHROMA and len(own) <= MAX_BLOBS * longest**2:
            ys, xs = np.divmod(places[own], chroma.shape[1])
            marks += _blobs(hue, pixels[own], ys + box.top, xs + box.left, gap, longest)
    least_chroma = PALE_SHARE * max((np.ptp(mark.color) for mark in marks), default=0)
    marks = [mark for mark in marks if np.ptp(mark.color) >= least_chroma]
    marks = [a for a in marks if not any(a.hue == b.hue and _is_fringe(a, b) for b in marks)]
    # A mark beside a larger obstacle of another hue is no fringe of that.
    non_patterns = without_patterns(marks)
    marks = [mark for mark in marks if not any(_is_fringe(mark, other) for other in non_patterns)]
    return sorted(marks, key=lambda mark: mark.middle)


def without_patterns(marks: Sequence[Mark]) -> list[Mark]:
    """More than two of a hue are coins, pellets or ground."""
    counts = Counter(mark.hue for mark in marks)
    return [mark for mark in marks if counts[mark.hue] <= 2]


def _hues_of(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Indices into `HUE_NAMES`."""
    hues = np.asarray(Image.fromarray(pixels[None]).convert("HSV"))[0, :, 0]
    ranges = np.searchsorted([start for start, _ in HUES], np.arange(256) * 360 / 255, "right") - 1
    table = np.array([HUE_NAMES.index(name) for _, name in HUES], np.uint8)[ranges]
    return np.asarray(table[hues])


def hue_of(color: Color) -> str:
    """Its name, or "" for a gray."""
    is_colored = max(color) - min(color) >= LEAST_CHROMA
    return HUE_NAMES[_hues_of(np.array([color], np.uint8))[0]] if is_colored else ""


def _blobs(
    hue: str,
    pixels: NDArray[np.uint8],
    ys: NDArray[np.intp],
    xs: NDArray[np.intp],
    gap: int,
    longest: float,
) -> list[Mark]:
    groups = connected_groups(ys - ys.min(), xs - xs.min(), gap)
    if groups.max() > MAX_BLOBS:
        return []
    blobs = []
    for group in range(1, groups.max() + 1):
        own = np.flatnonzero(groups == group)
        if max(np.ptp(ys[own]), np.ptp(xs[own])) >= longest:
            return []
        blobs.append(Mark(hue, median_color(pixels[own]), ys[own], xs[own]))
    return blobs


def _is_fringe(mark: Mark, other: Mark) -> bool:
    """A color between two hues falls into both, and JPEG leaves specks around it."""
    if len(mark.ys) >= len(other.ys):
        return False
    is_much_smaller = 2 * len(mark.ys) < len(other.ys)
    top, left, bottom, right = other.box.grown(max(other.box.shape) // 2 if is_much_smaller else 0)
    y, x = mark.middle
    return (top <= y <= bottom and left <= x <= right) or len(mark.ys) < SPECK_SHARE * len(other.ys)
