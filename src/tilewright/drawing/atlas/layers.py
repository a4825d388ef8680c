"""The atlas's one table of layers, and the tiles that it gives a map.

Pictures, the legend, the exported sheets with their description, and Tiled maps all come from it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.board.queries import Flags
from tilewright.drawing.atlas.art import art_of, ground, landforms, lines, peaks, towns, trees
from tilewright.drawing.atlas.art.catalog import (
    AreaArt,
    Decoration,
    DecorationLayer,
    LineArt,
    SideArt,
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
    is_tagged,
    terrains_with,
)
from tilewright.grid import Window
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE

# A tile packs a sheet's number, a variant and a mask into one integer. 0 is no sprite.
Tiles = NDArray[np.int64]
# Gives each hex's mask, and 0 where there is no sprite. True stands for the full mask.
MaskRule = Callable[[Landscape], Masks | Flags]

MASK_BITS = 8
VARIANT_BITS = 8


class SheetUse(NamedTuple):
    """A sheet, and the hexes that it is drawn on: as a rule, and in words for sheets.json.

    One without words is not exported. Those only mend masks that do not match their neighbors.
    """

    sheet: SpriteSheet
    masks: MaskRule
    drawn_on: str = ""
    # In place of the sheet's own rule.
    variants: Callable[[Landscape], Masks] | None = None


# Sheets that are drawn together, from the top of the map down, so that near sprites cover far ones.
Layer = list[SheetUse]


def layers_for(terrains: Collection[Terrain]) -> list[Layer]:
    """The layers of a map that has these terrains, from the bottom up."""
    table = _LayerTable(terrains)
    table.sprites(ground.OPEN_GROUND, Landscape.everywhere, "every hex")
    table.region(
        ground.MEADOW,
        Landscape.is_lush,
        f"woods, marsh, rivers, and land with a moisture of {LUSH} or more",
    )
    table.region(
        ground.STEPPE,
        Landscape.is_dry,
        f"in and by sand, or moisture under {PARCHED}; never woods, marsh or rivers",
    )
    table.sprites(landforms.TUFTS, Landscape.is_land, "any land")
    table.region(landforms.UPLAND, Landscape.is_upland, "hills, mountains and alpine")
    table.region(ground.SNOW, Landscape.is_snowy, f"a temperature of {SNOW_LIES} or less")
    table.ground(ground.SAND)
    table.decorations("on sand")
    table.ground(peaks.SCREE, landforms.STONY, trees.UNDERGROWTH, landforms.MARSH)
    table.decorations("on marsh")
    table.ground(towns.STREETS, ground.WATER)
    table.region(ground.SHALLOWS, Landscape.is_shallow, "shallows")
    table.region(ground.DEEP, Landscape.is_deep, "water with no land beside it")
    table.region(ground.ABYSS, Landscape.is_abyss, "water two hexes farther out than deep")
    table.sprites(landforms.RIPPLES, Landscape.has_ripple, "one deep hex in four")
    table.ground(ground.LAVA, ground.CHASM, ground.WALL)
    table.region(
        ground.PAVING,
        Landscape.is_paved,
        "hexes with the attribute paved; roads between two of them are left out",
    )
    table.remaining_ground()
    table.decorations("fields")
    table.rivers()
    table.sprites(ground.GRID, Landscape.everywhere, "every hex")
    table.sides()
    table.decorations("low")
    table.roads()
    table.decorations("tall", "buildings")
    return table.layers


class _LayerTable:
    """Each method appends the layers of one kind of row."""

    def __init__(self, terrains: Collection[Terrain]) -> None:
        self.layers: list[Layer] = []
        self._art = {terrain: art_of(terrain) for terrain in terrains}
        self._areas = {each: art for each, art in self._art.items() if isinstance(art, AreaArt)}
        self._placed: set[TextureSheets] = set()

    def sprites(self, sheet: SpriteSheet, masks: MaskRule, drawn_on: str = "") -> None:
        self.layers.append([SheetUse(sheet, masks, drawn_on)])

    def region(
        self, texture: TextureSheets, where: Callable[[Landscape], Flags], drawn_on: str
    ) -> None:
        """A ground texture on the hexes that a rule picks, and its fringe around them."""
        self._placed.add(texture)

        def sides(land: Landscape) -> Masks:
            return land.sides_where(land.memoize(where))

        def inner(land: Landscape) -> Masks:
            masks = land.memoize(sides)
            return np.where(masks == 0, CENTER, masks) * land.memoize(where)

        def fringe(land: Landscape) -> Masks:
            return land.memoize(sides) * ~land.memoize(where)

        around = f"the hexes around those of {texture.inner.name}"
        self.layers.append(
            [SheetUse(texture.inner, inner, drawn_on), SheetUse(texture.fringe, fringe, around)]
        )

    def ground(self, *textures: TextureSheets) -> None:
        """Each ground texture in turn, under the terrains whose art has it."""
        for texture in textures:
            if terrains := terrains_with(texture, self._areas):
                self._ground_under(terrains, texture)

    def remaining_ground(self) -> None:
        """The textures that no earlier row names: those of plain art, and of newly added art."""
        for art in self._areas.values():
            self.ground(*(texture for texture in art.ground if texture not in self._placed))

    def _ground_under(self, terrains: list[Terrain], texture: TextureSheets) -> None:
        self.region(texture, lambda land: land.is_joined(*terrains), _in_words(terrains))
        for terrain in terrains:
            self.sprites(texture.patch, partial(_unjoined_masks, terrain))

    def decorations(self, *layers: DecorationLayer) -> None:
        """One layer, of the decorations that name any of these."""
        uses: Layer = []
        for layer in layers:
            for terrain, art in self._areas.items():
                for decoration in (art.decoration, art.wooded):
                    if decoration is not None and decoration.layer == layer:
                        uses += _decoration_uses(terrain, art, decoration)
        self.layers.append(uses)

    def sides(self) -> None:
        for terrain, art in self._art.items():
            if isinstance(art, SideArt):
                self.sprites(art.sheet, partial(_stored_masks, terrain), _in_words([terrain]))

    def rivers(self) -> None:
        if not any(art is lines.RIVER or art is lines.SUPER_RIVER for art in self._art.values()):
            return
        self._line(lines.RIVER, lambda land: land.rivers.small, "river")
        self.sprites(lines.TRIBUTARIES, lambda land: land.rivers.branches, "super river")
        self._line(
            lines.SUPER_RIVER,
            lambda land: land.rivers.great,
            "super river, less the sides where a river joins it",
        )
        self.sprites(lines.INFLOWS, lambda land: land.rivers.branches, "super river")
        self.sprites(lines.RIVER_MOUTHS, lambda land: land.mouths(land.rivers.small), "water")
        self.sprites(lines.SUPER_RIVER_MOUTHS, lambda land: land.mouths(land.rivers.great), "water")

    def roads(self) -> None:
        """Every line but the rivers, and then their bridges."""
        roads = {
            terrain: art
            for terrain, art in self._art.items()
            if isinstance(art, LineArt) and art is not lines.RIVER and art is not lines.SUPER_RIVER
        }
        for terrain, art in roads.items():
            self._road(terrain, art)
        for terrain, art in roads.items():
            if art.bridge is not None:
                masks, drawn_on = partial(_bridge_masks, terrain), f"{terrain.name} on a river"
                self.layers.append([SheetUse(art.bridge, masks, drawn_on, _bridge_spans)])

    def _road(self, terrain: Terrain, art: LineArt) -> None:
        name = _in_words([terrain])
        if art.trestle is not None:
            self.sprites(
                art.trestle,
                lambda land: land.links[terrain] * land.is_raised(terrain),
                f"{name} over water, a river, chasm or lava",
            )
        if art.causeway is not None:
            self.sprites(
                art.causeway,
                lambda land: land.links[terrain] * land.is_gap,
                f"{name} over water, chasm or lava, in place of {name}",
            )
        self._line(art, lambda land: land.course(terrain, art), name)

    def _line(self, art: LineArt, course_in: Callable[[Landscape], Course], drawn_on: str) -> None:
        def course(land: Landscape) -> Course:
            return land.memoize(course_in)

        def variants(land: Landscape) -> Masks:
            meandering = 1 + land.hashes(art.sheet.name, art.sheet.variants - 1)
            return np.where(course(land).is_pinned, lines.PINNED, meandering)

        def loose_ends(land: Landscape) -> Masks:
            loose: Masks = course(land).links & EVERY_SIDE & ~course(land).continued
            return loose * land.is_on_map

        self.layers.append(
            [SheetUse(art.sheet, lambda land: course(land).links, drawn_on, variants)]
        )
        if art.ends is not None:
            self.sprites(art.ends, loose_ends)


def _decoration_uses(terrain: Terrain, art: AreaArt, decoration: Decoration) -> Layer:
    def masks(land: Landscape) -> Masks:
        blended = land.blended_masks(terrain, art)
        if decoration is art.wooded:
            return blended * land.is_wooded_hill
        if art.wooded or is_tagged(terrain, "woods"):
            return blended * ~land.is_wooded_hill
        # A town at the map's edge does not go on beyond it.
        return blended * land.is_on_map if decoration.layer == "buildings" else blended

    def crossings(land: Landscape) -> Masks:
        return land.all_rivers if decoration.carries_roads else land.all_lines

    drawn_on = _in_words([terrain])
    if decoration is art.wooded:
        drawn_on += " that have forest or light woods, in place of both"
    if decoration.clearing is None:
        return [SheetUse(decoration.sheet, masks, drawn_on)]
    return [
        SheetUse(
            decoration.sheet, lambda land: land.memoize(masks) * (crossings(land) == 0), drawn_on
        ),
        SheetUse(
            decoration.clearing,
            lambda land: crossings(land) * (land.memoize(masks) != 0),
            f"in place of {decoration.sheet.name}, where a road or river crosses",
        ),
    ]


def _stored_masks(terrain: Terrain, land: Landscape) -> Masks:
    return land.masks[terrain]


def _unjoined_masks(terrain: Terrain, land: Landscape) -> Masks:
    return land.masks[terrain] * ~land.is_joined(terrain)


def _bridge_masks(terrain: Terrain, land: Landscape) -> Masks:
    return land.links[terrain] * land.crosses_river(land.links[terrain])


def _bridge_spans(land: Landscape) -> Masks:
    is_wide: Flags = land.links_of(lambda terrain: art_of(terrain) is lines.SUPER_RIVER) != 0
    return is_wide.astype(np.int64)


def _in_words(terrains: Iterable[Terrain]) -> str:
    return " and ".join(terrain.name.replace("_", " ") for terrain in terrains)


class TileLayers:
    """A window of a map as planes of tiles, each with at most one sprite on a hex.

    The planes are drawn in order, and each from the top of the map down.
    """

    def __init__(self, board: Board, window: Window) -> None:
        self._land = Landscape(board, window)
        self._sheets: list[SpriteSheet] = []
        self._planes: list[Tiles] = []
        for layer in layers_for(self._land.masks):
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
        for use in layer:
            found = use.masks(self._land)
            if not found.any():
                continue
            masks = found * (EVERY_SIDE if found.dtype == bool else 1)
            if use.sheet.is_opaque:
                self._cull(masks == EVERY_SIDE)
            tiles = self._tiles(use, masks)
            for plane in added:
                is_free = plane == 0
                plane += tiles * is_free
                tiles = tiles * ~is_free
            if tiles.any():
                added.append(tiles)
        self._planes += added

    def _tiles(self, use: SheetUse, masks: Masks) -> Tiles:
        land = self._land
        variants = use.variants(land) if use.variants else land.variants(use.sheet, masks)
        numbers = (len(self._sheets) << VARIANT_BITS | variants) << MASK_BITS
        self._sheets.append(use.sheet)
        return np.where(masks != 0, numbers | masks, 0)

    def _cull(self, is_covered: Flags) -> None:
        """Drop the tiles that opaque ground is about to hide, which saves drawing them."""
        # Props overhang, so a hex's tiles may go only if its neighbors are covered too.
        is_hidden = self._land.erode(is_covered)
        for plane in self._planes:
            plane[is_hidden] = 0
