"""The icons of a map's places, in every style."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

from tilewright.board import Place
from tilewright.board.secrets import places_to_draw
from tilewright.drawing.canvas import Box, Canvas, Feature, Sprite, sprite_box
from tilewright.drawing.overlay_theme import SECRET_COLOR, OverlayTheme
from tilewright.drawing.pen import Pen, circle_points
from tilewright.grid import Cell, Cells
from tilewright.scene import Scene
from tilewright.scene.palette import Color

# Shares of a cell's width: an icon alone, and one of several on a cell.
ICON_SIZE, SHARED_SIZE, SHARED_RADIUS = 0.92, 0.62, 0.3
SMALLEST_ICON = 16  # pixels
DASHES = 10
MAX_ICONS_LISTED = 16


class PlaceIcons:
    """`own_icon` gives a style's own sprite for a place, if it has one."""

    def __init__(
        self, scene: Scene, theme: OverlayTheme, own_icon: Callable[[Place], Sprite | None]
    ) -> None:
        self._theme, self._own_icon, board = theme, own_icon, scene.board
        self._backdrop = theme.shape.cached("icon backdrop", theme.icon_backdrop)
        self._unit = max(theme.shape.size, SMALLEST_ICON)
        by_cell: dict[Cell, list[Place]] = defaultdict(list)
        self._towns: set[Cell] = set()
        for place in places_to_draw(board):
            if not scene.pinned_part.holds(place.cell):
                continue
            terrains = map(board.terrains.__getitem__, board.tile(place.cell).terrain)
            tags = {tag for terrain in terrains for tag in terrain.tags}
            if "town" in tags:
                self._towns.add(place.cell)
            # A name alone serves for a town's note, and for a sea.
            if place.icon or place.secret or tags.isdisjoint(("built", "water")):
                by_cell[place.cell].append(place)
        self.cells, self._places = list(by_cell), list(by_cell.values())
        self._xs, self._ys = theme.shape.corners(*Cells(self.cells).indices)

    def paint(self, canvas: Canvas) -> None:
        for _, sprite, x, y in self._sprites_near(canvas.box):
            canvas.blit(sprite, x, y)

    def features(self, box: Box) -> Iterator[Feature]:
        for places, sprite, x, y in self._sprites_near(box):
            yield Feature(sprite_box(sprite, x, y), tuple(places))

    def _sprites_near(self, box: Box) -> Iterator[tuple[list[Place], Sprite, int, int]]:
        for index in box.grown(3 * self._unit).holds(self._xs, self._ys).nonzero()[0].tolist():
            for sprite, x, y in self._sprites_at(self._places[index]):
                yield self._places[index], sprite, self._xs[index] + x, self._ys[index] + y

    def legend(self, size: float) -> Iterator[tuple[Sprite, str]]:
        places = [place for together in self._places for place in together]
        ours = {p.icon for p in places if isinstance(p.icon, str) and not self._own_icon(p)}
        for icon in sorted(ours)[:MAX_ICONS_LISTED]:
            yield self._icon(icon, size), icon
        if any(place.secret for place in places):
            yield _secret_ring(0.8 * size, self._theme.label_halo), "secret place"

    def _sprites_at(self, places: list[Place]) -> Iterator[tuple[Sprite, int, int]]:
        """Those of one cell's places, each with its offset from the cell's corner."""
        shape, unit, is_alone = self._theme.shape, self._unit, len(places) == 1
        size = unit * (ICON_SIZE if is_alone else SHARED_SIZE)
        spots = circle_points(len(places), 0 if is_alone else unit * SHARED_RADIUS)
        for place, (down, left) in zip(places, spots, strict=True):  # turned, to lie side by side
            x, y = round(shape.middle[0] + left), round(shape.middle[1] + down)
            if place.icon and (backdrop := self._backdrop(size)):
                yield backdrop, x, y
            if place.secret:
                yield _secret_ring(size, self._theme.label_halo), x, y
            if own := self._own_icon(place):
                yield own, 0, 0
            elif place.icon or place.cell not in self._towns:
                yield self._icon(place.icon, size), x, y

    def _icon(self, icon: str | bytes | None, size: float) -> Sprite:
        from tilewright.drawing.icons import icon_sprite  # which most maps never need

        return icon_sprite(icon, size, self._theme.icon_look)


@lru_cache(maxsize=16)
def _secret_ring(size: float, halo: Color) -> Sprite:
    pen, points = Pen(0.75, unit=size), circle_points(5 * DASHES, 0.62)
    pen.loop(points, 0.11, halo)
    for first in range(0, len(points), 5):
        pen.line(points[first : first + 4], 0.06, SECRET_COLOR)
    return pen.sprite()
