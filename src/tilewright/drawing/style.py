"""What a style supplies: a painter of the map, which a frame may surround."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlays import SMALLEST_NUMBER, IllustratedTheme, Overlays, OverlayTheme
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.scene.palette import PAPER, Color
from tilewright.scene.scene import Pin, Scene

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

    A style's constructor takes the scene and the options. It paints its terrain in `paint_map`,
    and the overlays come with no work of its own. A pixel must come out the same whichever canvas
    asks for it.
    """

    theme: type[OverlayTheme] = IllustratedTheme
    paper: Color = PAPER
    # The color of a ruled line around a framed map.
    neatline: Color | None = None
    is_framed_by_default = True
    # Whether pins and outlines may reach beyond the map's edge, into the frame.
    overhangs_edge = False
    # The factor by which the picture is resampled after painting, to reach its full scale.
    enlargement: float = 1
    # Whether it reads terrain from the board as it paints. If not, an edit needs a new painter.
    follows_edits = False

    def __init__(
        self, scene: Scene, options: PictureOptions, shape: CellShape, pins: Mapping[Cell, Pin]
    ) -> None:
        self.scene, self.board, self.shape = scene, scene.board, shape
        self.box = Box(0, 0, *shape.geometry.size)
        self.pins = pins
        theme = self.theme(scene, shape)
        if (theme.number_pixels or 0) * self.enlargement < SMALLEST_NUMBER:
            theme.number_pixels = None  # they would be shrunk to specks after painting
        self.overlays = Overlays(scene, theme, self.pins, options.numbers)

    def paint(self, canvas: Canvas) -> None:
        if not self.overhangs_edge:
            canvas = canvas.part(self.box)
        if not canvas.box.is_empty:
            self.paint_map(canvas)
            self.overlays.paint(canvas)
            self.paint_labels(canvas)
            self.overlays.paint_fog(canvas)

    @abstractmethod
    def paint_map(self, canvas: Canvas) -> None:
        """Paint the terrain over the paper."""

    def paint_labels(self, canvas: Canvas) -> None:
        """Paint what must stay readable over a route or a wave."""
        return

    def legend(self, zoom: float) -> Iterable[LegendEntry]:
        """The markers, terrains and overlays that need explaining."""
        return ()

    def own_frame(self, scale: float) -> PictureFrame | None:
        """A frame in place of the usual title, rulers and legend."""
        return None

    def edit_reach(self, window: Window) -> int:
        """How many cells away an edit in this window may show."""
        return USUAL_EDIT_REACH
