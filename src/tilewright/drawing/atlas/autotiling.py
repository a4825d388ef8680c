"""Autotiling: works out, from a hex's neighbors, the masks of the sprites that draw it.

A plane is an array with one value for each hex of a `Neighborhood`.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Board, Terrain, markers
from tilewright.board.brushes import area_masks
from tilewright.board.nearby import terrains_near
from tilewright.board.queries import has_numbers, town_ranks
from tilewright.board.terrain import Tag
from tilewright.drawing.atlas.art import art_name, art_of
from tilewright.drawing.atlas.art.catalog import (
    SOILS,
    AreaArt,
    Art,
    LineArt,
    Setting,
    SideRiverArt,
    Soil,
    SpriteSheet,
    TextureSheets,
)
from tilewright.drawing.atlas.art.context import phase_of
from tilewright.drawing.atlas.art.decorations import WOOD_VARIANTS
from tilewright.drawing.atlas.art.ground import SHALLOWS, WATER
from tilewright.drawing.atlas.art.lines import RIVER, SUPER_RIVER
from tilewright.drawing.atlas.art.towns import TOWN_VARIANTS
from tilewright.drawing.shape import SubGrid
from tilewright.grid import Flags, Window
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE, SIDES, opposite
from tilewright.scene.autotiling import hash_cells

Masks = NDArray[np.int64]

# No sprite depends on a hex farther away than this. The deepest water depends on the farthest.
MARGIN = 7
# The usual values are for a map that lacks these attributes.
USUAL_MOISTURE, LUSH, PARCHED = 40, 52, 26
USUAL_TEMPERATURE, MIXED_WOODS, PINE_WOODS, SNOW_LIES = 14, 10, 7, -9
# One deep hex in this many has a ripple.
RIPPLE_RARITY = 4
# Radians for each step along q and r. A shore swings in three to six hexes, whichever way it runs.
SHORE_WAVE = (1.03, -1.13)
SIDE_COUNTS = np.array([mask.bit_count() for mask in range(CENTER)])


def coldness_of(temperature: NDArray[Any]) -> Masks:
    """0 where woods are broadleaved, 1 where they are mixed, and 2 where they are all pines."""
    coldness: Masks = (temperature <= MIXED_WOODS).astype(np.int64) + (temperature <= PINE_WOODS)
    return coldness


def is_repurposed(terrain: Terrain) -> bool:
    """Whether a board gives a standard name to another kind of terrain, such as a road area."""
    return STANDARD_TERRAINS.get(terrain.like or terrain.name, terrain).kind != terrain.kind


def is_tagged(terrain: Terrain, *tags: Tag) -> bool:
    """A repurposed name keeps its tags, but the atlas draws it as plain art."""
    return not terrain.tags.isdisjoint(tags) and not is_repurposed(terrain)


def is_drawn_by_hills(terrain: Terrain) -> bool:
    """Whether on hills it shows as their own trees. Woods with other art keep that."""
    return art_name(terrain) in ("forest", "light_woods")


def is_drawn_as(art: Art, model: LineArt) -> bool:
    """In its color, or in another."""
    return art is model or (isinstance(art, LineArt) and art.model is model)


class Course(NamedTuple):
    """How a line is drawn: its masks, the sides where it continues, and where it is pinned."""

    links: Masks
    continued: Masks
    is_pinned: Flags


class Neighborhood(SubGrid):
    """Planes over a window of a board and a margin around it.

    Beyond the map they repeat its edge, or its far side if it wraps. That fills the notches along
    the map's edge, so that the picture is a clean rectangle.
    """

    def __init__(
        self,
        board: Board,
        window: Window,
        terrains: Iterable[Terrain] = (),
        *,
        has_open_sea: bool = True,
    ) -> None:
        """`terrains` are those to draw. By default they are all that lie in the window.

        If it `has_open_sea`, water runs off the map under either edge rule.
        """
        super().__init__(board.grid, window, MARGIN)
        self._board = board
        whole, (top, left, bottom, right) = board.grid, self.window
        self._rows, self._cols = np.arange(top, bottom)[:, None], np.arange(left, right)[None]
        self.without_margin = np.s_[window.top - top : -MARGIN, window.left - left : -MARGIN]
        rows = self._rows if whole.wraps_rows else self._rows.clip(0, whole.rows - 1)
        cols = self._cols if whole.wraps_cols else self._cols.clip(0, whole.cols - 1)
        self.is_on_map: Flags = (rows == self._rows) & (cols == self._cols)
        self.nowhere: Flags = np.zeros(self.grid.shape, bool)
        self._on_board = (rows % whole.rows, cols % whole.cols)
        # As `is_on_map`, but not beyond the seam of a map that wraps.
        self.is_inside: Flags = (self._on_board[0] == self._rows) & (
            self._on_board[1] == self._cols
        )
        self._nearest_on_map = (rows - top, cols - left)
        self._edges_continue, self._has_open_sea = board.edges == "continue", has_open_sea
        self._joined: dict[Terrain, Flags] = {}
        # The stored masks of the terrains that are here, and 0 off the map.
        self.masks: dict[Terrain, Masks] = {}
        for terrain in sorted(terrains or terrains_near(board, self.window, 0), key=is_repurposed):
            stored = board.masks(terrain.name)[self._on_board]
            self.masks[terrain] = stored.astype(np.int64) * self.is_on_map
        self.art = {terrain: art_of(terrain) for terrain in self.masks}
        self.areas = {each: art for each, art in self.art.items() if isinstance(art, AreaArt)}

    # Terrains and attributes

    def terrains_with(self, texture: TextureSheets) -> list[Terrain]:
        return [terrain for terrain, art in self.areas.items() if texture in art.ground]

    def has(self, is_wanted: Callable[[Terrain], bool]) -> Flags:
        """Where any wanted terrain lies, off the map too if areas continue there."""
        wanted = filter(is_wanted, self.masks)
        found = [self._continue_off_map(each, self.masks[each] != 0) for each in wanted]
        return np.any(found, axis=0) if found else self.nowhere

    def has_tag(self, *tags: Tag) -> Flags:
        return self.has(lambda terrain: is_tagged(terrain, *tags))

    def has_art(self, is_wanted: Callable[[AreaArt], object]) -> Flags:
        """Where any area lies whose art is wanted."""
        return self.has(lambda each: each in self.areas and bool(is_wanted(self.areas[each])))

    def is_joined(self, *terrains: Terrain) -> Flags:
        """Where one of these areas has a mask that matches its neighbors, as painting keeps it."""
        joined = self.nowhere
        for terrain in terrains:
            if terrain not in self._joined:
                masks = self.masks[terrain]
                present = (masks != 0) | (~self.is_on_map & self._edges_continue)
                matches = (masks != 0) & (masks == self._area_masks(present))
                self._joined[terrain] = self._continue_off_map(terrain, matches)
            joined = joined | self._joined[terrain]
        return joined

    def blended_masks(self, terrain: Terrain, art: AreaArt) -> Masks:
        """An area's masks, running on off the map and into the areas that its art `runs_into`."""
        joined = (terrain.art, *art.runs_into)
        present = self.has(lambda other: other.kind == "area" and other.art in joined)
        return np.where(self.is_joined(terrain), self._area_masks(present), self.masks[terrain])

    def attribute(self, name: str, default: float) -> NDArray[Any]:
        if not has_numbers(self._board, name):
            return np.full(self.grid.shape, default)
        is_set = self._board.has_attribute(name)[self._on_board]
        return np.where(is_set, self._board.attribute(name)[self._on_board], default)

    def _continue_off_map(self, terrain: Terrain, flags: Flags) -> Flags:
        goes_on = self._edges_continue or (self._has_open_sea and "water" in terrain.tags)
        return flags[self._nearest_on_map] if goes_on else flags

    # Neighbors

    def across(self, plane: Masks, side: int) -> Masks:
        """Each hex's neighbor's value."""
        return self.grid._neighbor_plane(plane, side % SIDES, outside=0)

    def links_into(self, links: Masks) -> Masks:
        """For each hex, the mask of the sides whose neighbor links to it."""
        masks = np.zeros(self.grid.shape, np.int64)
        if links.any():
            for side in range(SIDES):
                masks |= (self.across(links, side) >> opposite(side) & 1) << side
        return masks

    def dilate(self, flags: Flags) -> Flags:
        dilated: Flags = flags | (self.sides_where(flags) != 0)
        return dilated

    def erode(self, flags: Flags) -> Flags:
        return ~self.dilate(~flags)

    def _area_masks(self, flags: Flags) -> Masks:
        return area_masks(self.grid, flags, edges_continue=False).astype(np.int64)

    # Variants

    def wrapped_hashes(self, name: str, count: int) -> Masks:
        """A hex has the same one on both sides of a wrapped map's picture."""
        return hash_cells(*self._on_board, name, count)

    def variants(self, sheet: SpriteSheet, masks: Masks) -> Masks:
        """Each hex's variant of a sheet, by the sheet's rule."""
        if sheet.variant_rule == "phase":
            return phase_of(*self._board.grid._axial_arrays(self._rows, self._cols))
        if sheet.variant_rule == "woods":
            coldness = coldness_of(self.attribute(markers.TEMPERATURE, USUAL_TEMPERATURE))
            return coldness * WOOD_VARIANTS + self.hashes(sheet.stem, WOOD_VARIANTS)
        if sheet.variant_rule == "town":
            # A landmark shows how well a town is fortified. Unfortified hexes by it are suburbs.
            fortification = np.nan_to_num(self.attribute(markers.FORTIFICATION, -1), nan=-1)
            is_center = (fortification >= 0) | (masks == CENTER)
            landmarks = town_ranks(fortification)
            landmarks[~is_center] = 0
            return landmarks * TOWN_VARIANTS + self.hashes(sheet.stem, TOWN_VARIANTS)
        return self.hashes(sheet.name, sheet.variants)


class Landscape(Neighborhood):
    """The rules that say where each kind of ground lies, and how the lines meet."""

    def __init__(
        self,
        board: Board,
        window: Window,
        terrains: Iterable[Terrain] = (),
        *,
        has_open_sea: bool = True,
    ) -> None:
        super().__init__(board, window, terrains, has_open_sea=has_open_sea)
        self.is_wet = self.has_tag("water")
        # Over a gap, a road or a rail is built on planks.
        self.is_gap = self.has_tag("water", "hazard")
        self.is_paved = (self.attribute(markers.PAVED, 0) != 0) & ~self.is_gap
        # Shallows count as land.
        self.is_land = ~self.has_art(lambda art: art.ground == (WATER,))
        self.is_upland = self.has_art(lambda art: art.grass == "upland")
        self.is_wooded_hill = self.has_art(lambda art: art.wooded) & self.has(is_drawn_by_hills)

        moisture = self.attribute(markers.MOISTURE, USUAL_MOISTURE)
        has_river = self.has(lambda each: each.kind == "line" and is_tagged(each, "river"))
        is_watered = has_river | self.has_art(lambda art: art.grass == "lush")
        is_by_sand = self.dilate(self.has_art(lambda art: art.grass == "dry"))
        self.is_lush = ((moisture >= LUSH) & self.is_land) | is_watered
        self.is_dry = ((moisture < PARCHED) | is_by_sand) & ~is_watered

        is_cold = self.attribute(markers.TEMPERATURE, USUAL_TEMPERATURE) <= SNOW_LIES
        # Peaks carry their own snow, so they lie in a snowfield only if the land around them does.
        self.is_snowy = is_cold & self.dilate(is_cold & ~self.has_tag("peak"))
        # Snow lies under ice on land, or grass would show between the floes of its shore.
        is_icy = self._has_soil("snow")
        self.is_snowy |= is_icy & self.is_land
        # Each hex's index into `SOILS`, by the ground that is drawn on top.
        self.soils = np.select(
            [is_icy, self._has_soil("tundra"), self._has_soil("sand"), self.is_snowy],
            [SOILS.index(soil) for soil in ("snow", "tundra", "sand", "snow")],
        )
        self._is_frozen = is_icy | ((self._has_soil("tundra") | self.is_snowy) & self.is_land)

        is_offshore = self.erode(self.is_joined(*self.terrains_with(WATER)))
        self.is_shallow = self.is_joined(*self.terrains_with(SHALLOWS))
        self.is_deep = is_offshore & ~self.has_art(lambda art: SHALLOWS in art.ground)
        self.is_abyss = self.erode(self.erode(self.is_deep))
        self.has_ripple = self.is_deep & (self.hashes("ripple", RIPPLE_RARITY) == 0)

        self.links = {
            terrain: self._run_off_map(links)
            for terrain, links in self.masks.items()
            if terrain.kind == "line"
        }
        self.all_lines = self.links_of(lambda terrain: True)
        self.all_rivers = self.links_of(lambda terrain: is_tagged(terrain, "river")) * ~self.is_wet
        self.side_rivers = {
            terrain: self._dry_sides(self.masks[terrain])
            for terrain, art in self.art.items()
            if isinstance(art, SideRiverArt)
        }
        self.river_sides = reduce(or_, self.side_rivers.values(), np.zeros_like(self.all_lines))

    def _has_soil(self, soil: Soil) -> Flags:
        return self.has_art(lambda art: art.soil == soil)

    def variants(self, sheet: SpriteSheet, masks: Masks) -> Masks:
        variants = super().variants(sheet, masks)
        if sheet.changes_on == "land":
            return Setting.pack(variants, self._around(self.is_land), 0)
        if sheet.changes_on == "cold":
            return variants | self._shore_settings
        return variants

    @cached_property
    def _shore_settings(self) -> Masks:
        # Water takes after the land beside it, so that a beach is frozen down to the sea.
        is_cold = self._is_frozen | (self.dilate(self._is_frozen) & ~self.is_land)
        cold_hexes = self._around(is_cold) * self.dilate(self.is_land)
        return Setting.pack(0, cold_hexes, 0, self._around(self._bays_and_capes()))

    def _bays_and_capes(self) -> Flags:
        """The hexes where a shore gives way, as it would look ruled along a line of hexes."""
        across_shore = np.where(
            self.is_wet, ~self.sides_where(self.is_wet), self.sides_where(self.is_wet)
        )
        is_along = SIDE_COUNTS[across_shore & EVERY_SIDE] == 2
        is_straight = is_along & (SIDE_COUNTS[self.sides_where(is_along)] >= 3)
        # Other water has the usual shore, mouths are drawn for it, and props would stand in a bay.
        has_mouth = (self.all_lines | self.river_sides) != 0
        is_other_water = self.has(
            lambda each: is_tagged(each, "water") and art_name(each) != "water"
        )
        has_props = self.has_art(lambda art: art.decoration and art.soil == "grass")
        is_free = ~self.dilate(has_mouth | is_other_water) & ~has_props
        # Sand and tundra fade out at the usual shore, so a cape of theirs would be green.
        is_free &= ~(self.is_wet & self.dilate(self.soils != 0))
        # The sea gains where this wave is high, and loses where it is low.
        q, r = self._board.grid._axial_arrays(self._rows, self._cols)
        wave = np.sin(q * SHORE_WAVE[0] + r * SHORE_WAVE[1])
        is_losing: Flags = np.where(self.is_wet, wave < -0.2, wave > 0.2)
        return np.asarray(is_straight & is_free & is_losing)

    def _around(self, flags: Flags) -> Masks:
        """The flagged neighbors, and C for the hex itself."""
        masks: Masks = self.sides_where(flags) | CENTER * flags
        return masks

    def _dry_sides(self, masks: Masks) -> Masks:
        """The sides that either of their hexes flags. Beside water, a river is lost in it."""
        sides = (masks | self.links_into(masks)) & EVERY_SIDE
        dry: Masks = (sides & ~self.sides_where(self.is_wet)) * ~self.is_wet
        return dry

    def _run_off_map(self, links: Masks) -> Masks:
        """A link that leaves the map runs on through the notch beyond."""
        leaving = self.links_into(links) * ~self.is_on_map
        far_sides = (leaving << SIDES // 2 | leaving >> SIDES // 2) & EVERY_SIDE
        extended: Masks = links | leaving | far_sides
        return extended

    def links_of(self, is_wanted: Callable[[Terrain], bool]) -> Masks:
        """The union of the wanted lines. The mask C gives way to any side."""
        union = np.zeros(self.grid.shape, np.int64)
        for terrain, links in self.links.items():
            if is_wanted(terrain):
                union |= links
        union[union != CENTER] &= EVERY_SIDE
        return union

    def crosses_river(self, links: Masks) -> Flags:
        """A line that shares a side with a river does not cross it, but runs along its bank."""
        rivers = self.all_rivers
        crosses: Flags = (links != 0) & (rivers != 0) & (links & rivers & EVERY_SIDE == 0)
        return crosses

    def bridged_sides(self, links: Masks) -> Masks:
        """Where a line crosses a side river, on only one of the two hexes."""
        crossed = links & self.river_sides
        if crossed.any():
            first_sides = 2 ** (SIDES // 2) - 1 | self.sides_where(~self.is_inside)
            crossed &= self.links_into(links) & first_sides * self.is_inside
        return crossed

    def rivers(self) -> tuple[Course, Course, Masks]:
        """Rivers, super rivers, and the sides of a super river where a river joins it."""
        small = self.links_of(lambda terrain: is_drawn_as(self.art[terrain], RIVER)) * ~self.is_wet
        great = (
            self.links_of(lambda terrain: is_drawn_as(self.art[terrain], SUPER_RIVER))
            * ~self.is_wet
        )
        # A clearing leaves room only for a river that is pinned, and so does a bridge.
        is_pinned = self.has_art(lambda art: art.decoration and art.decoration.clearing)
        is_pinned = is_pinned | ((small != 0) & (great != 0))
        for terrain, links in self.links.items():
            if not is_tagged(terrain, "river"):
                is_pinned |= self.crosses_river(links)
        # A super river keeps its width only toward another, or toward open water.
        branches = great & self.links_into(small) & ~self.links_into(great)
        continued = self.links_into(small | great) | self.sides_where(self.is_wet)
        trunk = Course(great & ~branches, continued, is_pinned | (branches != 0))
        return Course(small, continued, is_pinned), trunk, branches
