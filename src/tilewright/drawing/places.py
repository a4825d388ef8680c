"""The icons of a map's places, in every style."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from tilewright.board import Place
from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.overlays import CellSprites, OverlayTheme
from tilewright.drawing.pen import Pen, circle_points
from tilewright.grid import Cell
from tilewright.scene import Scene
from tilewright.scene.palette import rgb

SECRET_COLOR = rgb("#8F1430")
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
        self._unit = max(theme.shape.size, SMALLEST_ICON)
        by_cell: dict[Cell, list[Place]] = defaultdict(list)
        for place in board.places:
            # A name alone serves for a town's note, and for a sea.
            tags = {
                tag for name in board.tile(place.cell).terrain for tag in board.terrains[name].tags
            }
            if place.icon or place.secret or tags.isdisjoint(("built", "water")):
                # Those that look alike share a sprite.
                by_cell[place.cell].append(replace(place, cell=Cell(0, 0), name="?", note=""))
        self._looks = {cell: tuple(places) for cell, places in by_cell.items()}
        self._sprites = CellSprites(self._looks, theme.shape, self._draw)

    def paint(self, canvas: Canvas) -> None:
        self._sprites.paint(canvas, 3 * self._unit)

    def legend(self, size: float) -> Iterator[tuple[Sprite, str]]:
        places = [place for together in self._looks.values() for place in together]
        ours = {p.icon for p in places if isinstance(p.icon, str) and not self._own_icon(p)}
        for icon in sorted(ours)[:MAX_ICONS_LISTED]:
            yield self._icon(icon, size), icon
        if any(place.secret for place in places):
            yield self._secret_ring(0.8 * size), "secret place"

    def _draw(self, places: tuple[Place, ...]) -> Sprite:
        shape, unit, is_alone = self._theme.shape, self._unit, len(places) == 1
        canvas = Canvas.blank(Box(0, 0, 0, 0).grown(3 * unit))
        size = unit * (ICON_SIZE if is_alone else SHARED_SIZE)
        spots = circle_points(len(places), 0 if is_alone else unit * SHARED_RADIUS)
        for place, (down, left) in zip(places, spots, strict=True):  # turned, to lie side by side
            x, y = round(shape.middle[0] + left), round(shape.middle[1] + down)
            if place.secret:
                canvas.blit(self._secret_ring(size), x, y)
            if own := self._own_icon(place):
                canvas.blit(own, 0, 0)
            else:
                canvas.blit(self._icon(place.icon, size), x, y)
        return sprite_of(canvas.image(), canvas.box.left, canvas.box.top)

    def _icon(self, icon: str | bytes | None, size: float) -> Sprite:
        from tilewright.drawing.icons import icon_sprite  # which most maps never need

        return icon_sprite(icon, size, self._theme.icon_look)

    def _secret_ring(self, size: float) -> Sprite:
        pen, points = Pen(0.75, unit=size), circle_points(5 * DASHES, 0.62)
        pen.loop(points, 0.11, self._theme.label_halo)
        for first in range(0, len(points), 5):
            pen.line(points[first : first + 4], 0.06, SECRET_COLOR)
        return pen.sprite()
