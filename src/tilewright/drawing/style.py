"""What a style supplies: a painter of the map, which a frame may surround."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Place
from tilewright.drawing.canvas import Box, Canvas, Feature, Sprite
from tilewright.drawing.compass import compass_place
from tilewright.drawing.fog import FogPainter
from tilewright.drawing.labels import Labels
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlay_theme import SMALLEST_NUMBER, IllustratedTheme, OverlayTheme
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.places import PlaceIcons
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.scene import captions
from tilewright.scene.palette import PAPER, Color
from tilewright.scene.scene import Pin, Scene

# In cells. The least is that of a country's border, which every style draws.
USUAL_EDIT_REACH, LEAST_EDIT_REACH = 5, 2
# Up to this many pixels a cell, a picture is painted sharp. Beyond, it is enlarged.
LARGEST_PAINTED = 256
SWATCH, ICON_SWATCH = 26, 30  # pixels, at zoom 1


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
    and overlays, names, icons and fog come with no work of its own. A pixel must come out the same
    whichever canvas asks for it.

    The studio makes a painter for each patch. To be quick there, read only `scene.part`, ask
    `scene.fact` for what depends on the whole map, and keep sprites in `shape.cached`.
    """

    theme: type[OverlayTheme] = IllustratedTheme
    paper: Color = PAPER
    # The color of a ruled line around a framed map.
    neatline: Color | None = None
    # If not, it is framed only once the user has given the map a title.
    is_framed_by_default = True
    # Whether a picture with no frame still has the names of towns. Places always have theirs.
    names_towns_when_bare = True
    # Whether pins and outlines may reach beyond the map's edge, into the frame.
    overhangs_edge = False
    # The factor by which the picture is resampled after painting, to reach its full scale.
    enlargement: float = 1
    # Whether it reads terrain and attributes as it paints, so that it serves after they are edited.
    follows_edits = False

    def __init__(
        self, scene: Scene, options: PictureOptions, shape: CellShape, pins: Mapping[Cell, Pin]
    ) -> None:
        self.shape, self.pins, self._picture_options = shape, pins, options
        self.box = Box(0, 0, *shape.geometry.size)
        if scene.focus:
            shape.sprite_caches = scene.focus.sprite_caches
        self.take_scene(scene)

    def take_scene(self, scene: Scene) -> None:
        """Lay out what every style has. One that `follows_edits` is given each later scene too."""
        self.scene, self.board = scene, scene.board
        theme = self.theme(scene, self.shape)
        if (theme.number_pixels or 0) * self.enlargement < SMALLEST_NUMBER:
            theme.number_pixels = None  # they would be shrunk to specks after painting
        self._theme, self._frame_option = theme, self._picture_options.frame
        self.overlays = Overlays(scene, theme, self.pins, self._picture_options)
        self._fog = FogPainter(scene, theme)
        for cached in ("labels", "_place_icons"):
            vars(self).pop(cached, None)

    @property
    def is_framed(self) -> bool:
        if self._frame_option is not None:
            return self._frame_option
        return self.is_framed_by_default or captions.is_titled_by_user(self.scene)

    @cached_property
    def labels(self) -> Labels:
        steps = self.place_labels()
        try:
            while True:
                next(steps)
        except StopIteration as end:
            labels: Labels = end.value
            return labels

    def place_labels(self) -> Generator[None, None, Labels]:
        """It pauses after each name, as a large world's take seconds."""
        has_towns = self.names_towns_when_bare or self.is_framed
        taken = [*self.pins, *self.scene.turn_ends]
        scene, overlays = self.scene, self.overlays
        labels = Labels(scene, self._theme, self.clutter, has_towns=has_towns)
        yield from labels.add_names(taken, overlays.tints)
        if scene.regions and not overlays.shows_numbers:  # which long names would hide
            has_compass = self.is_framed and self.board.grid.is_hex
            compass = compass_place(scene, self.pins) if has_compass else None
            icons = [*taken, *self._place_icons.cells]
            yield from labels.add_regions(icons, compass, overlays.countries)
        return labels

    @cached_property
    def _place_icons(self) -> PlaceIcons:
        return PlaceIcons(self.scene, self._theme, self.own_icon)

    def paint(self, canvas: Canvas) -> None:
        if not self.overhangs_edge:
            canvas = canvas.part(self.box)
        if not canvas.box.is_empty:
            if not (known := canvas.part(self._fog.known_box or canvas.box)).box.is_empty:
                self.paint_map(known)
            self._fog.cover_unknown(canvas.part(self.box), self.paint_paper)
            self.overlays.paint(canvas, self._place_icons.paint)
            self.paint_labels(canvas)
            self.overlays.paint_turns(canvas)
            self._fog.dim(canvas.part(self.box))
            self.labels.paint(canvas)

    @abstractmethod
    def paint_map(self, canvas: Canvas) -> None:
        """Paint the terrain over the paper."""

    def paint_paper(self, canvas: Canvas) -> None:
        """Paint what shows where nothing is known."""
        canvas.fill(self.paper)

    def paint_labels(self, canvas: Canvas) -> None:
        """Paint what must stay readable over a route or a wave."""
        return

    def own_icon(self, place: Place) -> Sprite | None:
        """A sprite in place of ours for a place's icon, to be blitted at its cell's corner."""
        return None

    def clutter(self) -> NDArray[np.uint8]:
        """For each cell, the penalty for a name that covers its terrain."""
        return np.zeros(self.board.shape, np.uint8)

    def legend(self, zoom: float) -> Iterable[LegendEntry]:
        """The markers, terrains and routes that need explaining."""
        return ()

    def common_legend(self, zoom: float) -> list[LegendEntry]:
        """The entries for what is drawn alike in every style."""
        shape = CellShape.of_size(self.board.grid, SWATCH * zoom)
        entries = [*self._place_icons.legend(ICON_SWATCH * zoom), *self.overlays.legend(shape)]
        if self.scene.dim_mask is not None:
            meaning = "out of sight" if self.scene.fog is None else "explored"
            entries.append((self._fog.veil(shape), meaning))
        return [LegendEntry(*entry) for entry in entries]

    def own_frame(self, scale: float) -> PictureFrame | None:
        """A frame in place of the usual title, rulers and legend."""
        return None

    def features(self, box: Box) -> Iterator[Feature]:
        """What shows in a box and may change beyond `edit_reach`, in painting order."""
        yield from self._place_icons.features(box)
        yield from self.overlays.features(box)
        yield from self.labels.features(box)

    def edit_reach(self, window: Window) -> int:
        """How many cells away an edit in this window may show."""
        return USUAL_EDIT_REACH
