"""Which sprites draw a map's ground, and what stands on it. `ways` adds the lines."""

import numpy as np

from tilewright.board import Board, markers
from tilewright.board.terrain import OPEN
from tilewright.drawing.atlas import ways
from tilewright.drawing.atlas.art.catalog import SHEETS, sheet_for
from tilewright.drawing.atlas.art.plantings import LANDMARKS, TOWN_VARIANTS, WOOD_VARIANTS
from tilewright.drawing.atlas.art.washes import WASHES
from tilewright.drawing.atlas.layers import Layers, Tiles
from tilewright.drawing.atlas.vicinity import Flags, Masks, Neighborhood
from tilewright.grid import Window
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE

# A map without these attributes is mild all over.
USUAL_MOISTURE, LUSH, PARCHED = 40, 52, 26
USUAL_TEMPERATURE, MIXED_WOODS, PINE_WOODS, SNOW_LIES = 14, 10, 7, -9
# One deep hex in this many has a ripple.
RIPPLE_RARITY = 4
LAND_REACH, WATER_REACH = 3, 5
PEAKS = ("mountains", "alpine")
WOODS = ("forest", "light_woods")
# Terrains whose masks run on into these others, so that no gap shows between them.
KIN = {
    "light_woods": ("forest",),
    "hills": PEAKS,
    "mountains": ("alpine",),
    "alpine": ("mountains",),
    "croplands": ("urban",),
}


def plan_layers(board: Board, window: Window) -> Layers:
    layers = Layers(Neighborhood(board, window))
    vicinity = layers.vicinity
    lines = ways.Ways(layers)
    _lay_country(layers)
    _lay_waters(layers)
    _lay_wash(layers, "paving", lines.is_paved)
    _lay_areas_without_art(layers)
    layers.add(layers.tiles("croplands", _masks_of(vicinity, "croplands")))
    lines.lay_rivers()
    layers.add(layers.tiles("grid", ~vicinity.nowhere))
    _lay_sides(layers)
    is_wooded_hill = vicinity.has("hills") & vicinity.has(*WOODS)
    layers.add(
        _planted(layers, "hills", "hills", lines.rivers, ~is_wooded_hill),
        _planted(layers, "wooded_hills", "hills", lines.all, is_wooded_hill),
        _planted(layers, "rocky", "rocky", lines.all),
        _planted(layers, "light_woods", "light_woods", lines.all, ~is_wooded_hill),
    )
    lines.lay_roads()
    layers.add(
        *(_planted(layers, name, name, lines.all) for name in PEAKS),
        _planted(layers, "forest", "forest", lines.all, ~is_wooded_hill),
        _towns(layers),
    )
    return layers


def reach_of_change(board: Board, window: Window) -> int:
    """How many hexes away a change in this window may show. Only the sea's depth carries far."""
    near = board.layers(window.grown(1).within(board.grid.window))
    return WATER_REACH if near.keys() & {"water", "shallows"} else LAND_REACH


def _lay_country(layers: Layers) -> None:
    vicinity = layers.vicinity
    moisture = vicinity.number(markers.MOISTURE, USUAL_MOISTURE)
    is_sandy = vicinity.grown(vicinity.has("sand"))
    is_watered = vicinity.has("river", "super_river", "marsh", *WOODS)
    is_lush = ((moisture >= LUSH) & ~vicinity.has("water")) | is_watered
    is_snowy = vicinity.number(markers.TEMPERATURE, USUAL_TEMPERATURE) <= SNOW_LIES
    # Peaks carry their own snow, so they lie in a snowfield only if the land around them does.
    is_snowy &= vicinity.grown(is_snowy & ~vicinity.has(*PEAKS))
    layers.add(layers.tiles(OPEN, ~vicinity.nowhere))
    _lay_wash(layers, "meadow", is_lush)
    _lay_wash(layers, "steppe", ((moisture < PARCHED) | is_sandy) & ~is_watered)
    layers.add(layers.tiles("tufts", ~vicinity.has("water")))
    _lay_wash(layers, "upland", vicinity.has("hills", *PEAKS))
    _lay_wash(layers, "snow", is_snowy)
    _lay_area(layers, "sand", "sand")
    layers.add(layers.tiles("dunes", _masks_of(vicinity, "sand")))
    _lay_area(layers, "scree", *PEAKS)
    _lay_area(layers, "stony", "rocky")
    _lay_area(layers, "undergrowth", "forest")
    _lay_area(layers, "marsh", "marsh")
    layers.add(layers.tiles("pools", _masks_of(vicinity, "marsh")))
    _lay_area(layers, "streets", "urban")


def _lay_waters(layers: Layers) -> None:
    vicinity = layers.vicinity
    _lay_area(layers, "water", "water", "shallows")
    is_wet = vicinity.is_joined("water") | vicinity.is_joined("shallows")
    is_deep = vicinity.shrunk(is_wet) & ~vicinity.has("shallows")
    _lay_wash(layers, "shallows", vicinity.is_joined("shallows"))
    _lay_wash(layers, "deep", is_deep)
    _lay_wash(layers, "abyss", vicinity.shrunk(vicinity.shrunk(is_deep)))
    layers.add(
        layers.tiles("ripples", is_deep & (vicinity.hash_cells("ripple", RIPPLE_RARITY) == 0))
    )
    for terrain in ("lava", "chasm", "wall"):
        _lay_area(layers, terrain, terrain)


def _lay_wash(layers: Layers, name: str, is_inside: Flags) -> None:
    if is_inside.any():
        sides = layers.vicinity.sides_where(is_inside)
        if name in WASHES and WASHES[name].is_opaque:
            # Props overhang, so they may go only if the neighbors are hidden too.
            layers.cover(layers.vicinity.shrunk(is_inside & (sides == EVERY_SIDE)))
        inner = np.where(sides == 0, CENTER, sides) * is_inside
        layers.add(layers.tiles(name, inner), layers.tiles(f"{name}_fringe", sides * ~is_inside))


def _lay_area(layers: Layers, name: str, *terrains: str) -> None:
    """One wash under these terrains. A mask that its neighbors do not answer is a lone patch."""
    vicinity = layers.vicinity
    joined = [vicinity.is_joined(terrain) for terrain in terrains]
    _lay_wash(layers, name, np.any(joined, axis=0))
    for terrain, is_joined in zip(terrains, joined, strict=True):
        layers.add(layers.tiles(f"{name}_patch", vicinity.masks(terrain) * ~is_joined))


def _lay_areas_without_art(layers: Layers) -> None:
    for name, terrain in layers.vicinity.terrains.items():
        if terrain.kind == "area" and sheet_for(terrain) != name:
            _lay_area(layers, sheet_for(terrain), name)


def _lay_sides(layers: Layers) -> None:
    vicinity = layers.vicinity
    for name, terrain in vicinity.terrains.items():
        if terrain.kind == "side":
            layers.add(layers.tiles(sheet_for(terrain), vicinity.masks(name)))


def _masks_of(vicinity: Neighborhood, terrain: str) -> Masks:
    """An area's masks, running on into its kin and off the map."""
    is_joined = vicinity.is_joined(terrain)
    if not is_joined.any():
        return vicinity.masks(terrain)
    joined = vicinity.area(vicinity.has(terrain, *KIN.get(terrain, ())))
    return np.where(is_joined, joined, vicinity.masks(terrain))


def _planted(
    layers: Layers, name: str, terrain: str, crossed_by: Masks, where: Flags | bool = True
) -> Tiles:
    vicinity = layers.vicinity
    masks, variants = _masks_of(vicinity, terrain) * where, None
    if masks.any() and SHEETS[name].choice == "woods":
        temperature = vicinity.number(markers.TEMPERATURE, USUAL_TEMPERATURE)
        coldness = (temperature <= MIXED_WOODS).astype(np.int64) + (temperature <= PINE_WOODS)
        variants = coldness * WOOD_VARIANTS + vicinity.hash_cells(name, WOOD_VARIANTS)
    whole = layers.tiles(name, masks * (crossed_by == 0), variants)
    return whole + layers.tiles(f"{name}_clearing", crossed_by * (masks != 0), variants)


def _towns(layers: Layers) -> Tiles:
    """A landmark shows how well a town is fortified. Unfortified streets beside it are suburbs."""
    vicinity = layers.vicinity
    masks = _masks_of(vicinity, "urban") * vicinity.is_on_map
    fortification = np.nan_to_num(vicinity.number(markers.FORTIFICATION, -1), nan=-1)
    is_center = (fortification >= 0) | (masks == CENTER)
    landmarks = fortification.clip(1, len(LANDMARKS) - 1).astype(np.int64) * is_center
    return layers.tiles(
        "urban", masks, landmarks * TOWN_VARIANTS + vicinity.hash_cells("urban", TOWN_VARIANTS)
    )
