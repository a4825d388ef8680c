"""Paints a board's terrain in order: rivers, shores, the grid, scenery, tracks and walls."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import numpy as np

from tilewright.board import Terrain, markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import is_beside
from tilewright.drawing.atlas.autotiling import SNOW_LIES, coldness_of
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.printed import layers, side_rivers
from tilewright.drawing.printed.ground import GroundPainter
from tilewright.drawing.printed.land import BoardWindow, Plane
from tilewright.drawing.printed.layers import LOOKS, Look, Scenery
from tilewright.drawing.printed.lines import CellLines, Links
from tilewright.drawing.printed.own import TracedPicture
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.printed.scenery import SceneryPainter
from tilewright.drawing.printed.sides import side_sprite
from tilewright.grid import Flags

# One cell of open sea in this many has waves.
SWELL_RARITY = 7
# Where a badge stands on an area, and the radius of one that is a picture. In cells.
BADGE_SPOT, PICTURE_BADGE_RADIUS = (0.2, 0.25), 0.22


class TerrainPainter:
    def __init__(
        self,
        part: Excerpt,
        looks: dict[Terrain, Look],
        pens: Pens,
        *,
        is_dungeon: bool,
        has_grid: bool = True,
        is_numbered: bool = False,
    ) -> None:
        self._has_grid = has_grid
        self._board, self._looks = part.source, looks
        self._pens, self._is_dungeon = pens, is_dungeon
        self.ground = GroundPainter(part, looks, pens, is_dungeon=is_dungeon)
        self._scenery = SceneryPainter(pens, is_numbered=is_numbered)
        # Each kind of scenery is known by its number, which is never 0.
        self._numbers: dict[Scenery, int] = {(): 0}
        cached = pens.shape.cached
        self._lines = cached("lines", partial(CellLines, pens))
        self._line_sprite = cached("line", lambda draw, links: draw(self._lines(links)))
        self._scenery_sprite = cache(self._numbered_scenery)
        self._groups_sprite = cached("scenery", self._draw_scenery)
        self._side_sprite = cached("side", partial(side_sprite, pens))
        self._side_river_sprite = cached("side river", lambda draw, *key: draw(pens, *key))
        every = (each.scenery for each in looks.values())
        for scenery in (*every, *layers.TOWNS.values(), *layers.ATTRIBUTE_SCENERY.values()):
            self._numbers.setdefault(scenery, len(self._numbers))
        self._numbers.setdefault(layers.SWELL, len(self._numbers))

    def paint(self, canvas: Canvas, furnish: Callable[[Canvas], None] | None = None) -> None:
        """`furnish` paints what stands on the floor. Only sides reach beyond the map's box."""
        shape, ground = self._pens.shape, self.ground
        on_map = canvas.part(Box(0, 0, *shape.geometry.size))
        land = BoardWindow(self._board, self._looks, self._pens, canvas.box)
        links = self._links(land)
        if not on_map.box.is_empty:
            river, wide, road, rail, other, *_ = np.moveaxis(links, 2, 0)
            self._paint_lines(on_map, land, links, river != 0, CellLines.banks)
            river_sides = side_rivers.flagged_sides(land)
            if river_sides.any():
                arms = side_rivers.arms_of(land, river_sides, land.values(ground.is_wet))
                course = partial(self._side_river_sprite, side_rivers.course_sprite)
                land.blit(on_map, river_sides != 0, arms, course)
            ground.paint_shores(on_map)
            if self._has_grid:
                ground.paint_grid(on_map, land.shown)
            is_pond = river == self._board.grid.center_mask
            is_wide = ((wide != 0) | is_pond) & ~land.values(ground.is_wet)
            self._paint_lines(on_map, land, links, is_wide, CellLines.channels)
            has_track = (road | rail | other) != 0
            self._paint_lines(on_map, land, links, has_track, CellLines.tracks)
            bridged = river_sides & (road | rail | other)
            bridges = partial(self._side_river_sprite, side_rivers.bridge_sprite)
            land.blit(on_map, bridged != 0, bridged, bridges)
            self._paint_scenery(on_map, land, links, river_sides)
            if furnish is not None:
                furnish(on_map)
            ground.paint_walls(on_map)
        for terrain, look in self._looks.items():
            if look.side is not None:
                masks = land.masks(terrain)
                land.blit(canvas, masks != 0, masks, partial(self._side_sprite, look.side))
        self._paint_badges(canvas, land, links)

    # Lines

    def _links(self, land: BoardWindow) -> Plane:
        """The fields of `Links` for each cell, on a last axis. All are 0 where there is no line."""
        narrow, wide = land.links("river"), land.links("wide river")
        # A wide river links to its tributaries too, and they are narrow from the start.
        tributaries = land.sides_where(narrow != 0) & ~land.sides_where(wide != 0)
        is_paved = land.is_paved(self.ground.is_gap)
        road = land.links("road") & ~(land.sides_where(is_paved) * is_paved)
        lines = (narrow | wide, wide & ~tributaries, road, land.links("rail"), land.links("other"))
        used = np.bitwise_or.reduce(lines)
        is_wet = land.values(self.ground.is_wet)
        fields = (
            *lines,
            land.sides_where(is_wet) & lines[0],
            land.sides_where(~land.is_on_map) & used,
            land.values(self.ground.is_gap) & (used != 0),
            land.variants * (lines[0] != 0),
        )
        return np.stack(fields, axis=-1)

    def _paint_lines(
        self,
        canvas: Canvas,
        land: BoardWindow,
        links: Plane,
        where: Flags,
        draw: Callable[[CellLines], Sprite],
    ) -> None:
        land.blit(canvas, where, links, lambda *key: self._line_sprite(draw, Links(*key)))

    # Scenery

    def _paint_scenery(
        self, canvas: Canvas, land: BoardWindow, links: Plane, river_sides: Plane
    ) -> None:
        planes = np.stack([np.zeros(land.grid.shape, np.int64), *self._scenery_planes(land)], -1)
        # The numbers of each cell's scenery, with the gaps between them moved to the end.
        count = max(1, int((planes != 0).sum(axis=2).max()))
        groups = np.take_along_axis(planes, np.argsort(planes == 0, 2, "stable")[..., :count], 2)
        coldness = coldness_of(land.attribute(markers.TEMPERATURE, np.inf))
        coldness *= land.has(lambda look: any(s.motif in layers.COLD_MOTIFS for s in look.scenery))
        keys = np.dstack([land.variants, coldness, river_sides, links, groups])
        land.blit(canvas, groups[..., 0] != 0, keys, self._scenery_sprite)

    def _scenery_planes(self, land: BoardWindow) -> Iterable[Plane]:
        """For each kind of scenery its number, on the cells that have it."""
        numbers, is_covered = self._numbers, np.zeros(land.grid.shape, bool)
        is_snowy_peak = land.has(lambda look: look.scenery == LOOKS["alpine"].scenery)
        for terrain, look in self._looks.items():
            if not look.scenery or not (is_there := land.masks(terrain) != 0).any():
                continue
            plane = is_there * numbers[look.scenery]
            if look.scenery == LOOKS["urban"].scenery:
                for name, is_kind in land.town_kinds(terrain).items():
                    plane[is_kind & is_there] = numbers[layers.TOWNS[name]]
            elif look.scenery == LOOKS["mountains"].scenery:
                plane *= ~is_snowy_peak
            elif look.scenery == LOOKS["water"].scenery and not self._is_dungeon:
                is_open_sea = ~is_beside(land.grid, ~land.values(self.ground.is_wet), corners=True)
                has_waves = is_there & is_open_sea & (land.hashes("swell", SWELL_RARITY) == 0)
                plane = has_waves * numbers[layers.SWELL]
            is_covered |= is_there
            yield plane
        is_snowy = land.attribute(markers.TEMPERATURE, np.inf) <= SNOW_LIES
        yield (is_snowy & ~is_covered) * numbers[layers.ATTRIBUTE_SCENERY["snow"]]
        is_paved = land.is_paved(self.ground.is_gap)
        yield (is_paved & ~is_covered) * numbers[layers.ATTRIBUTE_SCENERY[markers.PAVED]]

    def _numbered_scenery(self, variant: int, coldness: int, river_sides: int, *key: int) -> Sprite:
        fields, kinds = len(Links._fields), list(self._numbers)
        groups = tuple(kinds[number] for number in key[fields:] if number)
        return self._groups_sprite(variant, coldness, river_sides, Links(*key[:fields]), groups)

    def _draw_scenery(
        self, variant: int, coldness: int, river_sides: int, links: Links, groups: Sequence[Scenery]
    ) -> Sprite:
        # Roads lead into a town, and so pass behind its buildings.
        is_town = groups[0] in layers.TOWNS.values()
        obstacles = self._lines(links).obstacles(with_tracks=not is_town)
        obstacles = np.vstack([obstacles, side_rivers.obstacles(self._pens.shape, river_sides)])
        return self._scenery.sprite(groups[:1] if is_town else groups, obstacles, variant, coldness)

    # The user's terrains that are like ours

    def _paint_badges(self, canvas: Canvas, land: BoardWindow, links: Plane) -> None:
        for terrain, look in self._looks.items():
            if look.badge is not None and (masks := land.masks(terrain)).any():
                sprite_for = partial(self._badge_sprite, terrain, look)
                land.blit(canvas, masks != 0, np.dstack([masks, links]), sprite_for)

    def _badge_sprite(self, terrain: Terrain, look: Look, mask: int, *links: int) -> Sprite:
        assert look.badge is not None
        shape = self._pens.shape
        spot = np.multiply(BADGE_SPOT, shape.size)
        if look.line is not None:
            spot = self._lines(Links(*links)).middle_of(look.line) * shape.size
        elif terrain.kind == "side" and (sides := shape.sides_in(mask)):
            spot = np.divide(shape.spokes[sides[0]], 2)
        radius = (
            PICTURE_BADGE_RADIUS if isinstance(look.badge, TracedPicture) else layers.BADGE_RADIUS
        )
        badge = self._scenery.motif_sprite(look.badge, radius, 0)
        x, y = np.rint(spot + shape.middle).astype(int).tolist()
        return Sprite(badge.pixels, badge.left + x, badge.top + y)
