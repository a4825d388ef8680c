"""The art that a map's own file has, as images and where they go.

A format describes its art in these terms, and the style `tiles` composites it, so neither imports
the other.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.grid import Flags, Geometry, Window
from tilewright.scene.palette import PAPER, Color

if TYPE_CHECKING:
    from PIL.Image import Image


class PlacedImage(NamedTuple):
    """An RGBA image, and the pixel at which its top left corner lies."""

    image: "Image"
    left: int = 0
    top: int = 0


class TileImages(NamedTuple):
    """`ids_in` gives the tiles that a window's cells now have, and 0 for none.

    A tile's image is placed from its cell's corner. Cells are drawn row by row, from the top left
    unless the flags reverse that.
    """

    ids_in: Callable[[Window], NDArray[Any]]
    image_of: Callable[[int], PlacedImage | None]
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
    def art(self, board: Board) -> SourceArt:
        """With the board's tiles, if it holds them."""

    @abstractmethod
    def depicts(self, board: Board) -> bool:
        """Whether the art, under what was painted over it, is the best picture of the board."""

    @abstractmethod
    def painted_over(self, board: Board, window: Window) -> Flags:
        """The window's cells whose terrain the art does not show."""

    def with_tiles_of(self, board: Board) -> Self:
        """For the players' version of this board, which does not hold its tiles."""
        return self

    @abstractmethod
    def without_secrets(self) -> Self | None:
        """The same, with art that shows none of the file's known secrets, or None if it cannot.

        It depicts only a board whose terrain is all in the art. What the players' version leaves
        out, such as a trap, would otherwise be painted over and so be pointed at.
        """


def find_art_source(board: Board) -> ArtSource | None:
    attachments = board.attachments.values()
    return next(
        (each for each in attachments if isinstance(each, ArtSource) and each.has_art), None
    )


def differing_in(
    first: Board, window: Window, second: Board, other: Window, *, ignores_links: bool = False
) -> Flags:
    """Where the terrain in two windows differs. An area's mask follows from its neighbors."""
    differs = np.zeros(window.shape, bool)
    ours, theirs = first.layers(window), second.layers(other)
    for name in ours.keys() | theirs.keys():
        kind = (first if name in ours else second).terrains[name].kind
        masks = ours.get(name, 0), theirs.get(name, 0)
        is_loose = kind == "area" or (ignores_links and kind == "line")
        differs |= np.not_equal(masks[0] != 0, masks[1] != 0) if is_loose else masks[0] != masks[1]
    return differs


def public_art(board: Board) -> ArtSource | None:
    """For the players' version of a board: without the secrets that its format can tell."""
    source = find_art_source(board)
    public = source and source.without_secrets()
    return public and public.with_tiles_of(board)


def has_same_terrain(first: Board, second: Board) -> bool:
    ours, theirs = first.layers(), second.layers()
    return ours.keys() == theirs.keys() and all(
        np.array_equal(masks, theirs[name]) for name, masks in ours.items()
    )
