"""The art that a map's own file has, as images and where they go.

A format describes its art in these terms, and the style `tiles` composites it, so neither imports
the other.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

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


class SourceArt(NamedTuple):
    """`geometry` has the file's own size of cell. `layers` go from the bottom up."""

    geometry: Geometry
    layers: Sequence[ArtLayer]
    paper: Color = PAPER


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
