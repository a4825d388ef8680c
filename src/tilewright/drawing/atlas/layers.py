"""The atlas's one list of layers, and the tiles that it gives a map.

Pictures, the legend, the exported sheets with their description, and Tiled maps all come from it.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Board, Terrain
from tilewright.board.terrain import painting_rank
from tilewright.drawing.atlas.art import ground, landforms, lines, peaks, side_rivers, towns, trees
from tilewright.drawing.atlas.art.catalog import (
    SETTING_BITS,
    AreaArt,
    Art,
    Decoration,
    DecorationLayer,
    LineArt,
    Setting,
    SideArt,
    SideRiverArt,
    SpriteSheet,
    TextureSheets,
)
from tilewright.drawing.atlas.autotiling import (
    LUSH,
    PARCHED,
    SNOW_LIES,
    Course,
    Landscape,
    Masks,
    is_drawn_as,
    is_drawn_by_hills,
)
from tilewright.drawing.atlas.corners import bends_of, bit, touched_corners
from tilewright.grid import Flags, Grid, Window
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE, SIDES

# A tile packs a sheet's number, a variant and a mask into one integer. 0 is no sprite.
Tiles = NDArray[np.int64]

RIVERS = (lines.RIVER, lines.SUPER_RIVER)
# The textures that `layers_for` places by name. Most others are soils, which lie under a shore.
NAMED_TEXTURES = (
    *(ground.SAND, peaks.SCREE, landforms.STONY, trees.UNDERGROWTH, landforms.MARSH),
    *(towns.STREETS, ground.WATER, ground.LAVA, ground.CHASM, ground.WALL, ground.SHALLOWS),
)
MASK_BITS = 8
VARIANT_BITS = len(Setting._fields) * SETTING_BITS


class SheetUse(NamedTuple):
    """A sheet, and the hexes that it is drawn on: as masks, and in words for sheets.json.

    One without words is not exported. Those only mend masks that do not match their neighbors.
    """

    sheet: SpriteSheet
    # 0 where there is no sprite.
    masks: Masks
    drawn_on: str = ""
    # In place of those that the sheet's own rule would choose.
    variants: Masks | None = None


# Sheets that are drawn together, from the top of the map down, so that near sprites cover far ones.
Layer = list[SheetUse]


def layers_for(land: Landscape) -> Iterator[Layer]:
    """The layers of a part of a map, from the bottom up."""
    placed: set[TextureSheets] = set()

    def region(texture: TextureSheets, where: Flags, drawn_on: str) -> Layer:
        placed.add(texture)
        return _region(land, texture, where, drawn_on)

    def terrain_ground(*textures: TextureSheets) -> Iterator[Layer]:
        """Each texture that is not yet placed, under the terrains whose art has it."""
        for texture in textures:
            if texture not in placed and (terrains := land.terrains_with(texture)):
                where, drawn_on = land.is_joined(*terrains), _in_words(*terrains)
                if texture is peaks.SCREE:  # which is green
                    where, drawn_on = where & (land.soils == 0), f"{drawn_on}, on grass"
                yield region(texture, where, drawn_on)
                for each in terrains:
                    yield [SheetUse(texture.patch, land.masks[each] * ~land.is_joined(each))]

    everywhere = np.full(land.grid.shape, EVERY_SIDE)
    lush = f"woods, marsh, rivers, and land with a moisture of {LUSH} or more"
    dry = f"in and by sand, or moisture under {PARCHED}; never woods, marsh or rivers"
    paved = "hexes with the attribute paved; roads between two of them are left out"

    yield [SheetUse(ground.OPEN_GROUND, everywhere, "every hex")]
    yield region(ground.MEADOW, land.is_lush, lush)
    yield region(ground.STEPPE, land.is_dry, dry)
    yield [SheetUse(landforms.TUFTS, EVERY_SIDE * land.is_land, "any land")]
    yield region(landforms.UPLAND, land.is_upland, "hills, mountains and alpine")
    yield region(
        ground.SNOW, land.is_snowy, f"a temperature of {SNOW_LIES} or less, and ice on land"
    )
    yield from terrain_ground(ground.SAND)
    others = [
        texture
        for art in land.areas.values()
        for texture in art.ground
        if texture not in placed and texture not in NAMED_TEXTURES
    ]
    soils = [texture for texture in dict.fromkeys(others) if not texture.covers_shore]
    yield from terrain_ground(*soils)
    yield _decorations(land, "on sand")
    yield list(_river_meadows(land))
    yield from terrain_ground(peaks.SCREE, landforms.STONY, trees.UNDERGROWTH, landforms.MARSH)
    yield _decorations(land, "on marsh")
    yield from terrain_ground(towns.STREETS, ground.WATER)
    yield region(ground.SHALLOWS, land.is_shallow, "shallows")
    yield region(ground.DEEP, land.is_deep, "water with no land beside it")
    yield region(ground.ABYSS, land.is_abyss, "water two hexes farther out than deep")
    yield [SheetUse(landforms.RIPPLES, EVERY_SIDE * land.has_ripple, "one deep hex in four")]
    yield from terrain_ground(ground.LAVA, ground.CHASM, ground.WALL)
    yield region(ground.PAVING, land.is_paved, paved)
    for texture in soils:
        yield from _ground_over_water(land, texture)
    yield from terrain_ground(*others)
    yield _decorations(land, "fields")
    yield from ([use] for use in _rivers(land))
    yield from _side_rivers(land)
    yield [SheetUse(ground.GRID, everywhere, "every hex")]
    for terrain, art in land.art.items():
        if isinstance(art, SideArt) and terrain not in land.side_rivers:
            yield [SheetUse(art.sheet, land.masks[terrain], _in_words(terrain))]
    yield _decorations(land, "low")
    yield from ([use] for use in _roads(land))
    yield _decorations(land, "tall") + _decorations(land, "buildings")


def _region(land: Landscape, texture: TextureSheets, where: Flags, drawn_on: str) -> Layer:
    """A ground texture on some hexes, and its fringe around them."""
    sides = land.sides_where(where)
    around = drawn_on and f"the hexes around those of {texture.inner.name}"
    return [
        SheetUse(texture.inner, np.where(sides == 0, CENTER, sides) * where, drawn_on),
        SheetUse(texture.fringe, sides * ~where, around),
    ]


def _ground_over_water(land: Landscape, texture: TextureSheets) -> Iterator[Layer]:
    """Soil that follows water in the painting order, as a reef may, is drawn again over it."""
    water_rank = painting_rank(STANDARD_TERRAINS["water"])
    terrains = [each for each in land.terrains_with(texture) if painting_rank(each) >= water_rank]
    is_covered = land.is_gap | land.is_paved
    is_joined = land.is_joined(*terrains)
    yield _region(land, texture, is_joined & land.dilate(is_joined & is_covered), "")
    for each in terrains:
        yield [SheetUse(texture.patch, land.masks[each] * (is_covered & ~land.is_joined(each)))]


def _decorations(land: Landscape, layer: DecorationLayer) -> Layer:
    return [
        use
        for terrain, art in land.areas.items()
        for decoration in (art.decoration, art.wooded)
        if decoration is not None and decoration.layer == layer
        for use in _decoration(land, terrain, art, decoration)
    ]


def _decoration(land: Landscape, terrain: Terrain, art: AreaArt, decoration: Decoration) -> Layer:
    masks, drawn_on = land.blended_masks(terrain, art), _in_words(terrain)
    if decoration is art.wooded:
        masks *= land.is_wooded_hill
        drawn_on += " that have forest or light woods, in place of both"
    elif art.wooded or is_drawn_by_hills(terrain):
        masks *= ~land.is_wooded_hill
    elif decoration.layer == "buildings":  # a town at the map's edge does not go on beyond it
        masks *= land.is_on_map

    def use(sheet: SpriteSheet, masks: Masks, drawn_on: str) -> SheetUse:
        rivers = land.river_sides * decoration.avoids_rivers
        variants = Setting.pack(
            land.variants(sheet, masks), rivers, land.soils * decoration.matches_soil
        )
        return SheetUse(sheet, masks, drawn_on, variants)

    if decoration.clearing is None:
        return [use(decoration.sheet, masks, drawn_on)]
    crossings = land.all_rivers if decoration.carries_roads else land.all_lines
    instead = f"in place of {decoration.sheet.name}, where a road or river crosses"
    return [
        use(decoration.sheet, masks * (crossings == 0), drawn_on),
        use(decoration.clearing, crossings * (masks != 0), instead),
    ]


def _is_river(art: Art) -> bool:
    return any(is_drawn_as(art, river) for river in RIVERS)


def _rivers(land: Landscape) -> Iterator[SheetUse]:
    """Rivers of every color run as one, and each hex then takes its own river's color."""
    rivers = {terrain: art for terrain, art in land.art.items() if _is_river(art)}
    for use in _river_courses(land) if rivers else ():
        masks = use.masks
        for terrain, art in rivers.items():
            assert isinstance(art, LineArt)
            if art.model and art.recolored and use.sheet.stem.startswith(art.model.sheet.stem):
                links = land.links[terrain]
                is_own = np.where(land.is_wet, land.links_into(links), links) != 0
                words = use.drawn_on and f"{_in_words(terrain)}, in place of {use.sheet.name}"
                yield SheetUse(art.recolored(use.sheet), masks * is_own, words, use.variants)
                masks = masks * ~is_own
        yield use._replace(masks=masks)


def _river_courses(land: Landscape) -> Iterator[SheetUse]:
    small, great, branches = land.rivers()
    yield from _line(land, lines.RIVER, small, "river")
    yield SheetUse(lines.TRIBUTARIES, branches, "super river")
    trunk = "super river, less the sides where a river joins it"
    yield from _line(land, lines.SUPER_RIVER, great, trunk)
    yield SheetUse(lines.INFLOWS, branches, "super river")
    for sheet, river in ((lines.RIVER_MOUTHS, small), (lines.SUPER_RIVER_MOUTHS, great)):
        yield SheetUse(sheet, land.links_into(river.links) * land.is_wet, "water")


def _river_meadows(land: Landscape) -> Iterator[SheetUse]:
    """Unlike the bends, these lie on a side river's own hexes, so they stand for it in Tiled."""
    for terrain, sides in land.side_rivers.items():
        art = land.art[terrain]
        assert isinstance(art, SideRiverArt)
        sheet = art.sheet._replace(
            suffix="_meadow", paint=side_rivers.paint_meadow, is_ground=False
        )
        drawn_on = f"both hexes at each side with a {_in_words(terrain)}, except in the cold"
        yield SheetUse(sheet, sides, drawn_on, Setting.pack(0, 0, land.soils))


def _side_rivers(land: Landscape) -> Iterator[Layer]:
    """Rivers of every color run as one. Where two meet, the corner has the later one's color."""
    if not land.side_rivers:
        return
    bends, taken = bends_of(land), np.zeros_like(land.river_sides)
    courses, ends = [], []
    for terrain, sides in reversed(land.side_rivers.items()):
        art, name = land.art[terrain], _in_words(terrain)
        assert isinstance(art, SideRiverArt)
        own = touched_corners(land, sides) & ~taken
        taken |= own
        at_corners = f"one of the three hexes at each corner of a {name}, except at a mouth"
        for corner, masks in enumerate(bends.masks):
            variants = corner + SIDES * land.wrapped_hashes(f"bend {corner}", side_rivers.SHAPES)
            drawn_on = "" if corner else at_corners  # the sheet is described once
            courses.append(SheetUse(art.bends, masks * bit(own, corner), drawn_on, variants))
        pond = f"{name} with the mask C, a pond; its other sprites are a plain river, with no bends"
        courses.append(SheetUse(art.sheet, land.masks[terrain] & CENTER, pond))
        courses.append(SheetUse(art.mouths, bends.mouths & own, "water"))
        ends.append(SheetUse(art.ends, bends.ends & own))
    # An end covers the spring that a river would have at the map's edge.
    yield from (courses, ends)


def _roads(land: Landscape) -> Iterator[SheetUse]:
    """Every line but the rivers, and then their bridges."""
    bridges = []
    for terrain, art in land.art.items():
        if not isinstance(art, LineArt) or _is_river(art):
            continue
        name, links = _in_words(terrain), land.links[terrain]
        drawn, crosses_river = links, land.crosses_river(links)
        is_raised = land.is_gap | crosses_river
        if art.trestle is not None:
            over = f"{name} over water, a river, chasm or lava"
            yield SheetUse(art.trestle, links * is_raised, over)
        if art.causeway is not None:
            over = f"{name} over water, chasm or lava, in place of {name}"
            yield SheetUse(art.causeway, links * land.is_gap, over)
            drawn = drawn * ~land.is_gap
        if art.is_hidden_by_paving:
            drawn = drawn & ~((land.sides_where(land.is_paved) | CENTER) * land.is_paved)
        yield from _line(land, art, Course(drawn, land.links_into(links), is_raised), name)
        if art.bridge is not None:
            spans = np.sign(
                land.links_of(lambda each: is_drawn_as(land.art[each], lines.SUPER_RIVER))
            )
            bridges.append(SheetUse(art.bridge, links * crosses_river, f"{name} on a river", spans))
        if art.side_bridge is not None:
            bridges.append(SheetUse(art.side_bridge, land.bridged_sides(links), name))
    yield from bridges


def _line(land: Landscape, art: LineArt, course: Course, drawn_on: str) -> Iterator[SheetUse]:
    meandering = 1 + land.hashes(art.sheet.name, max(1, art.sheet.variants - 1))
    variants = np.where(course.is_pinned, lines.PINNED, meandering)
    yield SheetUse(art.sheet, course.links, drawn_on, variants)
    if art.ends is not None:
        yield SheetUse(art.ends, (course.links & EVERY_SIDE & ~course.continued) * land.is_on_map)


def _in_words(*terrains: Terrain) -> str:
    return " and ".join(terrain.name.replace("_", " ") for terrain in terrains)


class TileLayers:
    """A window of a map as planes of tiles, each with at most one sprite on a hex.

    The planes are drawn in order, and each from the top of the map down. If it `is_first_version`,
    it is as the Tiled maps of version 1 have it: with no `Setting`, and a shore along the edge.
    """

    def __init__(self, board: Board, window: Window, *, is_first_version: bool = False) -> None:
        self._land, self._is_first_version = (
            Landscape(board, window, has_open_sea=not is_first_version),
            is_first_version,
        )
        self._sheets: list[SpriteSheet] = []
        self._planes: list[Tiles] = []
        for layer in layers_for(self._land):
            self._add(layer)

    def __iter__(self) -> Iterator[Tiles]:
        return (plane[self._land.without_margin] for plane in self._planes)

    def sprite_of(self, tile: int) -> tuple[SpriteSheet, int, int]:
        """A tile's sheet, mask and variant."""
        rest, mask = divmod(tile, 1 << MASK_BITS)
        number, variant = divmod(rest, 1 << VARIANT_BITS)
        return self._sheets[number], mask, variant

    def _add(self, layer: Layer) -> None:
        """A layer is one plane, and more only where a hex has several of its sprites."""
        added: list[Tiles] = []
        for sheet, masks, _, variants in layer:
            if not masks.any():
                continue
            if sheet.is_opaque:
                self._cull(masks == EVERY_SIDE)
            if variants is None:
                variants = self._land.variants(sheet, masks)
            if self._is_first_version:
                variants = variants % (1 << SETTING_BITS)
            numbers = (len(self._sheets) << VARIANT_BITS | variants) << MASK_BITS
            tiles = np.where(masks != 0, numbers | masks, 0)
            self._sheets.append(sheet)
            for plane in added:
                is_free = plane == 0
                plane += tiles * is_free
                tiles = tiles * ~is_free
            if tiles.any():
                added.append(tiles)
        self._planes += added

    def _cull(self, is_covered: Flags) -> None:
        """Drop the tiles that opaque ground is about to hide, which saves drawing them."""
        # Props overhang, so a hex's tiles may go only if its neighbors are covered too.
        is_hidden = self._land.erode(is_covered)
        for plane in self._planes:
            plane[is_hidden] = 0


def all_layers(terrains: Collection[Terrain]) -> Iterator[Layer]:
    """Every layer that these terrains can give, for the sheets and their words."""
    board = Board(Grid(1, 1, "odd-q"), terrains=terrains)
    return layers_for(Landscape(board, board.grid.window, terrains))
