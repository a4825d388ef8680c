"""What a style supplies: a painter of the map, which a frame may surround."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.shape import CellShape
from tilewright.grid import Window
from tilewright.scene.palette import PAPER, Color

USUAL_EDIT_REACH = 5


class LegendEntry(NamedTuple):
    swatch: Sprite
    text: str = ""


class PictureFrame(Protocol):
    """What lies around a map. `page` is the box of the whole picture."""

    page: Box

    def paint(self, canvas: Canvas) -> None: ...


class MapPainter(ABC):
    """Paints any part of one scene. The map's top left is pixel (0, 0).

    A pixel must come out the same whichever canvas asks for it.
    """

    shape: CellShape
    paper: Color = PAPER
    # The color of a ruled line around a framed map.
    neatline: Color | None = None
    is_framed_by_default = True
    # Whether a wave or a field is drawn in the colors that the legend would explain.
    shows_heat = True
    # The factor by which the picture is resampled after painting, to reach its full scale.
    enlargement: float = 1
    # Whether it reads terrain from the board as it paints. If not, an edit needs a new painter.
    follows_edits = False

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.shape.geometry.size)

    def edit_reach(self, window: Window) -> int:
        """How many cells away an edit in this window may show."""
        return USUAL_EDIT_REACH

    def own_frame(self, scale: float) -> PictureFrame | None:
        """A frame in place of the usual title, rulers and legend."""
        return None

    @abstractmethod
    def paint(self, canvas: Canvas) -> None:
        """Paint over the paper."""

    @abstractmethod
    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        """The markers, terrains and overlays that need explaining."""
