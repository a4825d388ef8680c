"""How a map at one inch to a cell is cut into pages that overlap. Lengths are in points."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tilewright.grid import a1_name

INCH = 72
# Few printers reach nearer to the paper's edge. The page's label lies in it.
MARGIN = 0.45 * INCH
OVERLAP = 0.25 * INCH


class Part(NamedTuple):
    """One page's share of the map, measured from the map's top left."""

    row: int
    col: int
    left: float
    top: float
    right: float
    bottom: float

    @property
    def name(self) -> str:
        return a1_name(self.row, self.col)


class Cutting(NamedTuple):
    paper: tuple[float, float]
    size: tuple[float, float]

    @classmethod
    def best(cls, paper: tuple[float, float], size: tuple[float, float]) -> "Cutting":
        """The paper is turned if that takes fewer pages."""
        return min(cls(paper, size), cls(paper[::-1], size), key=lambda way: math.prod(way.counts))

    @property
    def steps(self) -> list[float]:
        """From one page to the next. Whole inches, so that squares are cut along their lines."""
        return [(length - 2 * MARGIN - OVERLAP) // INCH * INCH for length in self.paper]

    @property
    def counts(self) -> list[int]:
        """Across and down."""
        pairs = zip(self.size, self.steps, strict=True)
        return [max(1, math.ceil((length - OVERLAP) / step)) for length, step in pairs]

    def parts(self) -> Iterator[Part]:
        (across, down), (width, height) = self.counts, self.steps
        for row in range(down):
            for col in range(across):
                left, top = col * width, row * height
                right, bottom = (
                    min(left + width + OVERLAP, self.size[0]),
                    min(top + height + OVERLAP, self.size[1]),
                )
                yield Part(row, col, left, top, right, bottom)
