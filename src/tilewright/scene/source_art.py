"""The art that a map's own file has, as images and where they go.

A format describes its art in these terms, and the style `tiles` composites it, so neither imports
the other.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.grid import Geometry
from tilewright.scene.palette import PAPER, Color

if TYPE_CHECKING:
    from PIL.Image import Image


class PlacedImage(NamedTuple):
    """An RGBA image, and the pixel at which its top left corner lies."""

    image: "Image"
    left: int = 0
    top: int = 0


class TileImages(NamedTuple):
    """`keys` gives each cell an index into `images`, which are placed from that cell's corner.

    Cells are drawn row by row, from the top left unless the flags reverse that.
    """

    images: Sequence[PlacedImage | None]
    keys: NDArray[np.intp]
    is_leftward: bool = False
    is_upward: bool = False


class Backdrop(NamedTuple):
    """One large picture, which may repeat across the map."""

    picture: PlacedImage
    repeats_x: bool = False
    repeats_y: bool = False


# A list is of objects, in drawing order.
ArtLayer = TileImages | Backdrop | list[PlacedImage]


class Placement(NamedTuple):
    """Where square cells lie in a picture, which may be at any size and angle. Each is an (x, y).

    `corner` is the first cell's top left. `across` and `down` lead to the next col and row.
    """

    corner: tuple[float, float]
    across: tuple[float, float]
    down: tuple[float, float]

    @property
    def cell_size(self) -> tuple[float, float]:
        return math.hypot(*self.across), math.hypot(*self.down)

    @property
    def is_sound(self) -> bool:
        """Whether cells lie about upright, and within reach of any picture."""
        is_upright = self.across[0] > 2 * abs(self.across[1]) and self.down[1] > 2 * abs(
            self.down[0]
        )
        return is_upright and min(self.cell_size) >= 0.5 and np.abs(self).max() < 2**16

    def place(self, row: Any, col: Any) -> tuple[Any, Any]:
        """The x and y of cells' top left corners."""
        x, y = (at + col * right + row * below for at, right, below in zip(*self, strict=True))
        return x, y

    def moved(self, rows: int, cols: int) -> "Placement":
        return self._replace(corner=self.place(rows, cols))

    def scaled(self, factor: float) -> "Placement":
        return Placement(*((x * factor, y * factor) for x, y in self))


class Scan(NamedTuple):
    """One RGB picture of a map and of whatever lies around it, such as a screenshot."""

    image: "Image"
    placement: Placement


class SourceArt(NamedTuple):
    """`geometry` has the file's own size of cell. `layers` go from the bottom up, over any scan."""

    geometry: Geometry
    layers: Sequence[ArtLayer]
    paper: Color = PAPER
    scan: Scan | None = None


class ArtSource(ABC):
    """The interface of an attachment that may have art."""

    @property
    @abstractmethod
    def has_art(self) -> bool: ...

    @abstractmethod
    def art(self) -> SourceArt: ...

    @abstractmethod
    def depicts(self, board: Board) -> bool:
        """Whether the art is the best picture of the board. It shows no terrain edited since."""

    def without_secrets(self) -> Self | None:
        """The same, with art that shows none of the file's known secrets, or None if it cannot."""
        return self


def find_art_source(board: Board) -> ArtSource | None:
    attachments = board.attachments.values()
    return next(
        (each for each in attachments if isinstance(each, ArtSource) and each.has_art), None
    )


def has_same_terrain(first: Board, second: Board) -> bool:
    ours, theirs = first.layers(), second.layers()
    return ours.keys() == theirs.keys() and all(
        np.array_equal(masks, theirs[name]) for name, masks in ours.items()
    )
