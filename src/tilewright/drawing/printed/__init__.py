"""The print style: black lines on white, which a cheap printer keeps legible.

`layers` is its table of terrain art. Doors, stairs and furniture are the ink style's, drawn with
the pens in `pens`. Nothing depends on gray: only the edges of strokes have any.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tilewright.board.queries import has_terrain, numbered_rooms
from tilewright.drawing.canvas import Box, Canvas, Feature, Sprite
from tilewright.drawing.compass import compass_place, compass_rose
from tilewright.drawing.frame import listed_pins
from tilewright.drawing.ink import contents
from tilewright.drawing.ink.contents import PlacedPiece
from tilewright.drawing.ink.furniture import piece_body
from tilewright.drawing.ink.room_numbers import room_numbers
from tilewright.drawing.ink.symbols import SYMBOL_ART, Symbol, room_number
from tilewright.drawing.lettering import text_sprite
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlays import CellSprites
from tilewright.drawing.printed import marks, miniature
from tilewright.drawing.printed.frame import PrintFrame
from tilewright.drawing.printed.layers import looks_of, marks_on
from tilewright.drawing.printed.legend import terrain_entries
from tilewright.drawing.printed.miniature import MiniaturePainter
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.printed.terrain import TerrainPainter
from tilewright.drawing.printed.theme import (
    BEADS,
    PrintTheme,
    RouteBeads,
    pin_sprite,
    range_swatch,
    route_swatch,
)
from tilewright.drawing.registry import HEX_SIZE, SQUARE_SIZE
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LARGEST_PAINTED, SWATCH, LegendEntry, MapPainter
from tilewright.grid import Cell, Grid, Window
from tilewright.scene import Scene, captions, flat
from tilewright.scene.heat import short_number
from tilewright.scene.palette import BLACK, WHITE
from tilewright.scene.scene import Pin

# At scale 1 cells have their usual size, or less so that the map's longer side fits.
LONGEST_SIDE = 8192
TERRAIN_SWATCH = 34  # pixels, at zoom 1
MAX_ROOMS_LISTED, MAX_PIECES_LISTED = 90, 24
# Shares of a cell. Beside a wave's number, an entry cost is smaller and lies in a corner.
COST_SIZE, CORNER_COST_SIZE, COST_CORNER = 0.42, 0.26, 0.28
# The penalties for a name that covers scenery, and a line.
ON_SCENERY, ON_LINE = 1, 3


def cell_size(scene: Scene) -> int:
    grid = scene.board.grid
    usual = HEX_SIZE if grid.is_hex and not scene.is_dungeon else SQUARE_SIZE
    return max(1, min(usual, LONGEST_SIDE // max(grid.shape)))


def _pins(scene: Scene, shape: CellShape) -> dict[Cell, Pin]:
    has_symbols = scene.is_dungeon and shape.is_detailed
    return contents.pins_of(scene) if has_symbols else scene.pins_off_towns()


def _symbols(scene: Scene, shape: CellShape, pins: Mapping[Cell, Pin]) -> dict[Cell, Symbol]:
    """Outside a dungeon, markers have pins instead."""
    found = contents.symbols_of(scene.part, shape) if shape.is_detailed else {}
    return found if scene.is_dungeon else {at: each for at, each in found.items() if at not in pins}


class Painter(MapPainter):
    theme = PrintTheme
    paper = WHITE

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        board, size = scene.board, options.scale * cell_size(scene)
        self.enlargement = max(1, size / LARGEST_PAINTED)
        shape = CellShape.of_size(board.grid, min(size, LARGEST_PAINTED))
        super().__init__(scene, options, shape, _pins(scene, shape))
        self.overlays.shows_heat = False  # so the legend has no scale of colors
        self._options = options
        part, self._pens = scene.part, Pens.for_map(shape)
        self._looks = looks_of(part.board, scene.fact(marks_on))
        # A ruled border would close the gates in a maze's outer wall.
        is_fenced = has_terrain(part.board, lambda each: each.kind == "side" and each.impassable)
        self.overhangs_edge = bool(is_fenced[[0, -1]].any() and is_fenced[:, [0, -1]].any())
        self.neatline = None if self.overhangs_edge else BLACK
        self._beads = RouteBeads(scene, self._pens)
        is_numbered = options.numbers or options.hex_numbers
        self._terrain: TerrainPainter | MiniaturePainter
        if shape.is_detailed:
            self._terrain = TerrainPainter(
                part, self._looks, self._pens, is_dungeon=scene.is_dungeon, is_numbered=is_numbered
            )
        else:
            self._terrain = MiniaturePainter(scene, self._looks, self._pens)
        self._place_contents()
        costs = flat.own_costs(part.board) if shape.is_detailed else None
        self._costs = None if costs is None else part.spread(costs)
        self._cost_sprite = shape.cached("cost", self._draw_cost)
        # A bare or numbered map is for play, where a compass would be in the way.
        is_for_show = self.is_framed and not is_numbered
        has_sea = board.grid.is_hex and shape.is_detailed and not scene.is_dungeon
        place = compass_place(scene, self.pins) if is_for_show and has_sea else None
        self._compass = place and (
            compass_rose(shape, is_monochrome=True),
            *shape.geometry.corner(place),
        )

    def _place_contents(self) -> None:
        scene, shape, pens = self.scene, self.shape, self._pens
        self._symbols = _symbols(scene, shape, self.pins)
        self._pieces = contents.pieces_to_draw(scene) if shape.is_detailed else {}
        # Fixtures are cut off by the walls. The other symbols must be read, so lie over any route.
        fixtures = {cell: each for cell, each in self._symbols.items() if each.art.is_fixture}
        notes = {cell: each for cell, each in self._symbols.items() if not each.art.is_fixture}
        if shape.is_detailed:
            notes |= room_numbers(scene, [*self._symbols, *self.pins], self._taken_in)
        draw_fixture = partial(marks.mark_sprite, pens, is_clipped=not scene.is_dungeon)
        draw_note = partial(marks.mark_sprite, pens)
        draw_piece = partial(piece_body, shape, make_pen=pens.make_pen)
        self._fixtures = CellSprites(fixtures, shape, shape.cached("fixture", draw_fixture))
        self._notes = CellSprites(notes, shape, shape.cached("note", draw_note))
        self._furniture = CellSprites(self._pieces, shape, shape.cached("piece", draw_piece))
        longest = max((max(piece.rows, piece.cols) for piece in self._pieces.values()), default=1)
        self._piece_reach, self._symbol_reach = (longest + 1) * shape.size + 2, 2 * shape.size + 2
        self._has_moon = marks.moon_cells(scene.part, [*fixtures, *notes])

    def _taken_in(self, scene: Scene) -> list[Cell]:
        pins = _pins(scene, self.shape)
        return [*_symbols(scene, self.shape, pins), *pins]

    def features(self, box: Box) -> Iterator[Feature]:
        yield from self._furniture.features(box, self._piece_reach)
        yield from self._notes.features(box, self._symbol_reach)
        yield from super().features(box)

    @property
    def _has_dithered_heat(self) -> bool:
        return self.scene.heat is not None and not self.overlays.shows_numbers

    @property
    def _has_beads(self) -> bool:
        """A lone route through a wave has its numbers on black discs instead."""
        return len(self.scene.routes) > 1 or not self.overlays.shows_numbers

    def paint_map(self, canvas: Canvas) -> None:
        on_map = canvas.part(self.box)
        on_map.fill(WHITE)
        self._terrain.paint(canvas, self._furnish)
        if (heat := self.scene.heat) and self._has_dithered_heat and not on_map.box.is_empty:
            miniature.paint_dither(on_map, self.shape, heat.levels, heat.top)
        if self._compass:
            canvas.blit(*self._compass)

    def _furnish(self, floor: Canvas) -> None:
        shape = self.shape
        window = shape.cells_under(floor.box, shape.size)
        if (is_dark := self._has_moon[window.slices]).any():
            moon = marks.mark_sprite(self._pens, Symbol(marks.DARK))
            floor.blit(moon, *shape.corners_where(is_dark, window))
        self._paint_costs(floor, window)
        self._furniture.paint(floor, self._piece_reach)
        self._fixtures.paint(floor, self._symbol_reach)

    def _paint_costs(self, canvas: Canvas, window: Window) -> None:
        if self._costs is not None:
            costs = self._costs[window.slices]
            is_shown = np.isfinite(costs) & (costs > 0) & (costs != 1)
            values, which = np.unique(costs[is_shown], return_inverse=True)
            texts = (short_number(cost) for cost in values.tolist())
            xs, ys = self.shape.middles(*self.shape.corners_where(is_shown, window))
            shift = round(COST_CORNER * self.shape.size) if self.overlays.shows_numbers else 0
            canvas.blit_each(list(map(self._cost_sprite, texts)), which, xs + shift, ys + shift)

    def _draw_cost(self, text: str) -> Sprite:
        size = self.shape.size * (CORNER_COST_SIZE if self.overlays.shows_numbers else COST_SIZE)
        return text_sprite(text, size, BLACK, halo=WHITE, room=1.9 * size)

    def paint_labels(self, canvas: Canvas) -> None:
        if self._has_beads:
            self._beads.paint(canvas)
        self._notes.paint(canvas, self._symbol_reach)

    def own_frame(self, scale: float) -> PrintFrame:
        return PrintFrame(self, scale, self._options)

    def clutter(self) -> NDArray[np.uint8]:
        looks = self._looks if self.scene.part.is_whole else looks_of(self.board)
        drawn = {each for each, look in looks.items() if look.scenery and not look.shore}
        has_scenery = has_terrain(self.board, drawn.__contains__)
        has_line = has_terrain(self.board, lambda each: each.kind != "area")
        return has_scenery * np.uint8(ON_SCENERY) + has_line * np.uint8(ON_LINE)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        size, is_dungeon = TERRAIN_SWATCH * zoom, self.scene.is_dungeon
        for pin in listed_pins(self.pins.values()):
            yield LegendEntry(pin_sprite(pin, SWATCH * zoom / 2), pin.meaning)
        yield from self._results_legend(zoom)
        if isinstance(self._terrain, MiniaturePainter):
            entries = self._terrain.legend(max(3, round(SWATCH * zoom)))
        else:
            entries = terrain_entries(self.board, self._looks, size, is_dungeon=is_dungeon)
        yield from (LegendEntry(*entry) for entry in entries)
        if self._costs is not None:
            yield LegendEntry(text_sprite("3", COST_SIZE * size, BLACK), "cost to enter, if not 1")
        if self.shape.is_detailed:
            yield from self._contents_legend(zoom)

    def _results_legend(self, zoom: float) -> Iterator[LegendEntry]:
        scene, size = self.scene, TERRAIN_SWATCH * zoom
        for number in range(min(len(scene.routes), len(BEADS))):
            name = "route" if len(scene.routes) == 1 else f"route {number + 1}"
            yield LegendEntry(route_swatch(number, size, has_bead=self._has_beads), name)
        if (heat := scene.heat) is None:
            return
        if scene.range_mask is not None and self.shape.is_detailed:
            outline = range_swatch(CellShape.of_size(scene.board.grid, SWATCH * zoom))
            yield LegendEntry(outline, "range")
        meaning = captions.heat_meaning(scene)
        if not self._has_dithered_heat:
            example = text_sprite(heat.text(heat.highest), COST_SIZE * size, BLACK, "sans bold")
            yield LegendEntry(example, meaning)
            return
        for share, value in enumerate((heat.lowest, heat.highest)):
            swatch = miniature.pattern_swatch(miniature.dither(share), max(3, round(SWATCH * zoom)))
            yield LegendEntry(swatch, f"{meaning}: {heat.text(value)}")

    def _contents_legend(self, zoom: float) -> Iterator[LegendEntry]:
        pens = Pens(CellShape.of_size(Grid(1, 1), SWATCH * zoom), max(1, zoom))
        in_use = {each.art for each in self._symbols.values()}
        for art in (*SYMBOL_ART, marks.DARK):
            if art in in_use or (art is marks.DARK and self._has_moon.any()):
                swatch = marks.mark_sprite(pens, Symbol(art), is_clipped=True)
                yield LegendEntry(swatch, art.label.lower())
        small = {piece.name for piece in self._pieces.values() if piece.rows == piece.cols == 1}
        for name in sorted(small)[:MAX_PIECES_LISTED]:
            piece = PlacedPiece(name, rows=1, cols=1, turns=0, variant=0)
            yield LegendEntry(piece_body(pens.shape, piece, pens.make_pen), name)
        rooms = numbered_rooms(self.board)[:MAX_ROOMS_LISTED]
        for number, room in enumerate(rooms, start=1):
            if room.name:
                badge = marks.mark_sprite(pens, Symbol(room_number, text=str(number)))
                yield LegendEntry(badge, room.name)
