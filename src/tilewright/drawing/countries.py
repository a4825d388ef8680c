"""Draws a board's countries: a wash of color, and a smooth border where two lands meet.

As in the atlas's ground, a pixel weighs its cell and those around it, and belongs to the country
that weighs most. So a cell's sprite depends only on that neighborhood, and sprites join unseen.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import EMPTY_SPRITE, Canvas, Sprite
from tilewright.drawing.procedural import Floats, shade, smoothstep
from tilewright.drawing.shape import CellShape
from tilewright.drawing.tints import SMALLEST_BORDERED, pixel_centers
from tilewright.grid import Flags, Window
from tilewright.grid.block import Block
from tilewright.scene import Scene
from tilewright.scene.geography import side_rivers
from tilewright.scene.palette import COUNTRY_COLORS, HALO, OUTLINE, Color, mix
from tilewright.scene.tint import NO_REGION, UNKNOWN

# Beside `NO_REGION`, which is land that no country claims, and `UNKNOWN`, which has no weight.
SEA = -3
# In a cell's widths. Both are the atlas's, so that the wash ends where its shore lies.
WEIGHT_REACH, WEIGHT_FALLOFF = 60 / 52, 2.3
# The shares of land around a pixel between which the wash fades in, behind the beach.
SHORE = (0.52, 0.72)
# A wash turns grass to mud, so it is faint, and deepens over the last cell before a border
# or a shore.
WASH_OPACITY, GLOW_OPACITY, BAND_OPACITY = 0.13, 0.28, 0.66
WASH_PALENESS, TINY_OPACITY = 0.22, 0.36
LINE_WIDTH = 0.022  # of a cell's width, on each side of a border
# How far one country leads the other in weight, where the color begins beside a river.
RIVER_BANK = (0.42, 0.6)
MAX_BYTES_CACHED = 2**25


class Land(NamedTuple):
    color: Color
    is_claimed: bool


class Layout(NamedTuple):
    """For each pixel of a cell: which of the lands around has it, and how it lies in that.

    `band` falls from 1 at a border to 0 half a cell inside, and `glow` a cell farther, or from a
    shore. `line` is the coverage of the border's line, and `land` is 0 at sea.
    """

    owner: NDArray[np.intp]
    glow: Floats
    band: Floats
    line: Floats
    land: Floats


class CountryPainter:
    """With `has_soft_shores`, the style's coast winds through the cells and fills the map's box."""

    line_width = LINE_WIDTH

    def __init__(self, scene: Scene, shape: CellShape, *, has_soft_shores: bool) -> None:
        self._scene, self._shape, self._has_soft_shores = scene, shape, has_soft_shores
        assert scene.countries is not None
        self._tint = scene.countries
        self._numbers = self._tint._values
        if not scene.pinned_part.is_whole:
            self._numbers = scene.pinned_part.spread(self._numbers.astype(np.int32))
        self._wash, self._glow = WASH_OPACITY, GLOW_OPACITY
        if scene.heat is not None or scene.searches:  # whose colors must stay as in the legend
            self._wash = self._glow = 0
        elif not shape.is_detailed:  # the bands are too thin to tell the countries apart
            self._wash, self._glow = TINY_OPACITY, BAND_OPACITY
        room = max(16, MAX_BYTES_CACHED // (20 * shape.is_owned.size))
        self._layout = shape.cached("country layout", self._lay_out, room)
        self._shaded = shape.cached("country", self._draw, 4 * room)

    def name_color(self, country: int) -> Color:
        return shade(self._tint._color_of(country), 0.4)

    def paint(self, canvas: Canvas) -> None:
        shape = self._shape
        has_notches = self._has_soft_shores and not self._scene.is_under_fog
        window = shape.cells_around(canvas.box) if has_notches else shape.cells_under(canvas.box)
        if not window.area:
            return
        around, frontiers, banks = self._surroundings(window)
        own = around[..., 0]
        is_drawn = (around >= 0).any(axis=-1) & (has_notches | (own != UNKNOWN))
        is_inner = is_drawn & ((around == own[..., None]) & ~frontiers).all(axis=-1)
        if shape.size < SMALLEST_BORDERED:
            is_inner = is_drawn = own >= 0
        canvas.blit_by_key(
            lambda country: self._sprite((country,) * around.shape[-1], 0, 0),
            own[is_inner],
            *shape.corners_where(is_inner, window),
        )
        is_rim = is_drawn & ~is_inner
        bits = 1 << np.arange(around.shape[-1])
        keys = np.column_stack([around[is_rim], frontiers[is_rim] @ bits, banks[is_rim] @ bits])
        distinct, which = np.unique(keys, return_inverse=True, axis=0)
        sprites = [self._sprite(tuple(key[:-2]), *key[-2:]) for key in distinct.tolist()]
        canvas.blit_each(sprites, which, *shape.corners_where(is_rim, window))

    def legend(self, shape: CellShape) -> Iterator[tuple[Sprite, str]]:
        """Only while there are no more countries than colors."""
        names = self._tint._names
        for country, name in names.items() if len(names) <= len(COUNTRY_COLORS) else ():
            yield self._swatch(country, shape), name

    def _surroundings(self, window: Window) -> tuple[NDArray[np.int64], Flags, Flags]:
        """Each cell's neighborhood: its lands, and which cells are frontiers and banks."""
        board, grid = self._scene.board, self._scene.board.grid
        block, wider = Block(grid, window, 1), Block(grid, window.grown(1), 1)
        lands = _neighborhoods(wider, self._lands(wider))
        differs = (lands[..., 1:] != lands[..., :1]) & (lands[..., 1:] != UNKNOWN)
        # Either of its two cells may hold a side's river.
        rivers, sides = _neighborhoods(wider, side_rivers(board, wider)), range(differs.shape[-1])
        has_river = rivers[..., :1] >> sides | rivers[..., 1:] >> [*map(grid._opposite_side, sides)]
        around = lands[1:-1, 1:-1]
        frontiers = _neighborhoods(block, differs.any(axis=-1)) & (around >= 0)
        return around, frontiers, _neighborhoods(block, (differs & has_river).any(axis=-1))

    def _lands(self, block: Block) -> NDArray[np.int64]:
        lands = block.take(self._numbers, UNKNOWN).astype(np.int64)
        for terrain, masks in self._scene.board._planes():
            if "water" in terrain.tags:
                lands[(block.take(masks) != 0) & (lands == NO_REGION)] = SEA
        lands[~block.take(self._scene.is_known, False)] = UNKNOWN
        return lands

    # Sprites

    def _sprite(self, around: tuple[int, ...], frontiers: int, banks: int) -> Sprite:
        """The masks flag the cells on a border or a shore, and those on a border's river."""
        lands = [each for each in dict.fromkeys(around) if each >= NO_REGION]
        if around[0] == SEA and not self._has_soft_shores:
            return EMPTY_SPRITE
        pattern = tuple(lands.index(each) if each in lands else each for each in around)
        looks = tuple(Land(self._tint._color_of(each), each >= 0) for each in lands)
        return self._shaded(looks, pattern, frontiers, banks)

    def _draw(
        self, lands: tuple[Land, ...], pattern: tuple[int, ...], frontiers: int, banks: int
    ) -> Sprite:
        return self._shape.clip(self._shade(lands, self._layout(pattern, frontiers, banks)))

    @cached_property
    def _weights(self) -> Floats:
        """Of the cell and then of each neighbor, at each pixel."""
        xs, ys = pixel_centers(self._shape)
        centers = np.divide([(0, 0), *self._shape.spokes], self._shape.size).tolist()
        nearness = [1 - ((xs - x) ** 2 + (ys - y) ** 2) / WEIGHT_REACH**2 for x, y in centers]
        weights: Floats = np.maximum(nearness, 1e-3) ** WEIGHT_FALLOFF
        return weights

    def _lay_out(self, pattern: tuple[int, ...], frontiers: int, banks: int) -> Layout:
        """`pattern` numbers the lands of a neighborhood from 0."""
        kinds, weights = np.array(pattern), self._weights
        by_land = np.array([weights[kinds == n].sum(axis=0) for n in range(max(pattern) + 1)])
        total, owner = by_land.sum(axis=0), by_land.argmax(axis=0)
        glow, by_river = (
            weights[mask >> np.arange(len(kinds)) & 1 == 1].sum(axis=0) / total
            for mask in (frontiers, banks)
        )
        land = np.ones_like(total)
        if self._has_soft_shores:
            land = smoothstep(*SHORE, total / weights[kinds != UNKNOWN].sum(axis=0))
        if len(by_land) == 1:
            return Layout(owner, glow, 0 * land, 0 * land, land)
        second, first = np.sort(by_land / total, axis=0)[-2:]
        lead = first - second
        # Divided by its slope, the lead is the distance to the border in pixels.
        slopes = np.array(np.gradient(by_land / total, axis=(1, 2)))
        slope = np.hypot(*np.ptp(slopes, axis=1))
        width = max(0.8, self.line_width * self._shape.size)
        line = np.clip(width + 0.5 - lead / np.maximum(slope, 1e-6), 0, 1)
        # A river that is the border shows in place of the line, with the colors on its banks.
        by_river = smoothstep(0.6, 0.9, by_river)
        band = 1 - smoothstep(0, 0.97, lead)
        band += by_river * (0.8 - 0.8 * smoothstep(RIVER_BANK[1], 0.99, lead) - band)
        land = land * (1 - by_river * (1 - smoothstep(*RIVER_BANK, lead)))
        return Layout(owner, glow, band, line, land)

    def _shade(self, lands: Sequence[Land], layout: Layout) -> NDArray[np.uint8]:
        owner, glow, band, line, land = layout
        colors = np.array([each.color for each in lands], np.float32)[owner]
        colors += (255 - colors) * (WASH_PALENESS * (1 - band))[..., None]
        colors += (OUTLINE - colors) * line[..., None]
        wash = self._wash + (self._glow - self._wash) * glow
        opacity = (wash + (BAND_OPACITY - wash) * band) * np.take(
            [each.is_claimed for each in lands], owner
        )
        opacity = np.maximum(opacity, 0.9 * line) * land
        return np.dstack([colors, 255 * opacity]).round().astype(np.uint8)

    def _swatch(self, country: int, shape: CellShape) -> Sprite:
        pen, color = shape.pen(), self._tint._color_of(country)
        pen.polygon(shape.outline, color)
        pen.polygon(np.multiply(shape.outline, 0.68), mix(color, HALO, 0.6))
        return pen.sprite()


def _neighborhoods(block: Block, part: NDArray[Any]) -> NDArray[Any]:
    """For each cell of a block's window, its own value and its neighbors', on a last axis."""
    steps = zip(*block.grid._layout_table.steps_by_shift, strict=True)
    return np.stack([block.at(part), *(block.at(part, *each) for each in steps)], axis=-1)
