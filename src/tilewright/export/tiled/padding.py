"""The padding and offsets that put our tiles on their cells in Tiled, Phaser and Godot alike.

Tiled stands a tile on its cell's bottom left corner and adds the tileset's offset. Phaser hangs it
from the top left corner and subtracts that offset. Both add the layer's offset. So every tile has
the same padding at its sides, which the layers take back, and equal padding above and below.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tilewright.drawing.canvas import Box, Sprite
from tilewright.grid import Geometry


class Padding(NamedTuple):
    """`side` is in pixels. `shift` is added to every layer, and taken from every tileset."""

    geometry: Geometry
    side: int
    shift: tuple[int, int]

    @classmethod
    def of(cls, geometry: Geometry, sprites: Iterable[Sprite]) -> "Padding":
        if not geometry.grid.is_hex:
            return cls(geometry, 0, (0, 0))
        # On even layouts Phaser begins half a hex before Tiled. A shift cancels out in Tiled and
        # counts twice in Phaser, so a quarter of a hex makes up for that.
        shifts = {"even-r": (geometry.width // 4, 0), "even-q": (0, geometry.height // 4)}
        shift = shifts.get(geometry.grid.layout, (0, 0))
        overhangs = (_overhang(each.left, each.pixels.shape[1], geometry.width) for each in sprites)
        # YATI, which imports maps into Godot, doubles an offset that exactly centers a tile.
        return cls(geometry, max([shift[0] + 1, *overhangs]), shift)

    @property
    def layer_offset(self) -> tuple[int, int]:
        return self.shift[0] - self.side, self.shift[1]

    def box_for(self, sprites: Iterable[Sprite]) -> Box:
        """Centered on the cell, so that a tile stays in place when Tiled flips or turns it."""
        width, height = self.geometry.width, self.geometry.height
        above = max(_overhang(each.top, each.pixels.shape[0], height) for each in sprites)
        return Box(-self.side, -above, width + self.side, height + above)

    def tile_offset(self, box: Box) -> dict[str, int]:
        return {"x": -self.shift[0], "y": -box.top - self.shift[1]}


def _overhang(start: int, length: int, cell_length: int) -> int:
    return max(0, -start, start + length - cell_length)
