"""The print style's one table of terrain art, and how the user's terrains vary it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from tilewright.board import STANDARD_TERRAINS, Board, Terrain, markers
from tilewright.drawing.ink import layers as ink_layers
from tilewright.drawing.ink.symbols import SymbolArt
from tilewright.drawing.printed import buildings, motifs, sides
from tilewright.drawing.printed.motifs import Motif
from tilewright.drawing.printed.own import Badge, TerrainMark, TracedPicture, marks_for
from tilewright.drawing.printed.pens import HAIR, HEAVY
from tilewright.drawing.printed.sides import SidePainter

LineKind = Literal["river", "wide river", "road", "rail", "other"]


class Spot(NamedTuple):
    """Where a motif would like to stand, from the cell's middle, and its radius. All in cells."""

    motif: Motif | TracedPicture
    x: float
    y: float
    radius: float


# The most telling spot comes first, as a crowded or a small cell has room for no more.
Scenery = tuple[Spot, ...]


class Shore(NamedTuple):
    """The outline of a region. Lengths are in cells, and are measured into it."""

    width: float
    # Fine lines that follow it. The last of several is broken.
    ripples: tuple[float, ...] = ()
    stipple_depth: float = 0
    # Whether it hides the rivers that run into it.
    is_opaque: bool = True


class Look(NamedTuple):
    """All the ways in which one terrain shows."""

    scenery: Scenery = ()
    shore: Shore | None = None
    line: LineKind | None = None
    side: SidePainter | None = None
    is_side_river: bool = False
    is_wall: bool = False
    # Doors, stairs and traps are the ink style's symbols.
    has_symbol: bool = False
    # What is drawn over each of its cells, to tell it from the terrain that it is like.
    badge: Badge | TracedPicture | None = None


def spots(motif: Motif | TracedPicture, radius: float, *places: tuple[float, float]) -> Scenery:
    return tuple(Spot(motif, x, y, radius) for x, y in places)


GROVE = ((-0.05, -0.24), (0.06, 0.22), (-0.28, 0.08), (0.28, -0.1))
TRIO = ((-0.02, -0.2), (-0.2, 0.16), (0.22, 0.13))
COAST = Shore(0.09, ripples=(0.17, 0.37))
POOL = Shore(0.055, ripples=(0.15,))
OWN_BORDER, OWN_BARRIER = Shore(HAIR, is_opaque=False), Shore(HEAVY, is_opaque=False)
BADGE_RADIUS, MARK_RADIUS, PICTURE_RADIUS = 0.075, 0.08, 0.4

# By `Terrain.art`. Where several share a cell, the earlier has the first pick of its room.
# fmt: off
LOOKS = {
    "urban":       Look(spots(buildings.house, 0.14, *TRIO)),
    "volcano":     Look(spots(motifs.volcano, 0.46, (0, 0.03))),
    "alpine":      Look(spots(motifs.snowy_peak, 0.5, (0, 0.06))),
    "mountains":   Look(spots(motifs.mountain, 0.44, (-0.07, -0.06))
                        + spots(motifs.mountain, 0.25, (0.22, 0.2))),
    "hills":       Look(spots(motifs.hill, 0.27, (-0.12, -0.12), (0.13, 0.17))),
    "jungle":      Look(spots(motifs.palm, 0.22, (-0.17, -0.12), (0.2, 0.08))
                        + spots(motifs.fern, 0.13, (-0.14, 0.28), (0.18, -0.3))),
    "forest":      Look(spots(motifs.tree, 0.19, *GROVE)),
    "light_woods": Look(spots(motifs.tree, 0.15, (-0.16, -0.1), (0.17, 0.13))),
    "rocky":       Look(spots(motifs.boulder, 0.15, (-0.1, -0.1))
                        + spots(motifs.boulder, 0.1, (0.22, 0.08), (-0.1, 0.24))),
    "croplands":   Look(spots(motifs.field, 0.19, *TRIO)),
    "marsh":       Look(spots(motifs.reeds, 0.16, *TRIO)),
    "ice":         Look(spots(motifs.floe, 0.22, (-0.1, -0.14), (0.12, 0.18))),
    "tundra":      Look(spots(motifs.tussock, 0.13, *TRIO)),
    "sand":        Look(spots(motifs.dune, 0.27, (0, 0))
                        + spots(motifs.specks, 0.13, (-0.15, -0.26), (0.15, 0.3), (0.22, -0.2))),
    "water":       Look(spots(motifs.wave, 0.24, (-0.08, -0.14), (0.08, 0.16)), POOL),
    "shallows":    Look(spots(motifs.ripple, 0.09, *TRIO), POOL),
    "lava":        Look(spots(motifs.flame, 0.17, (-0.08, 0))
                        + spots(motifs.bubble, 0.055, (0.2, 0.16), (0.17, -0.2)), Shore(HEAVY)),
    "chasm":       Look(shore=Shore(HEAVY, stipple_depth=0.75)),
    "wall":        Look(is_wall=True),
    "corridor":    Look(),
    "river":       Look(line="river"),
    "super_river": Look(line="wide river"),
    "side_river":  Look(is_side_river=True),
    "road":        Look(line="road"),
    "rail":        Look(line="rail"),
    "escarpment":  Look(side=sides.escarpment),
    "ledge":       Look(side=sides.ledge),
    "fence":       Look(side=sides.fence),
}
# A map from a virtual tabletop defines these sides itself.
TABLETOP_SIDES = {"window": sides.window, "side_door": sides.door}
# Towns by their fortification, with their names in the legend.
TOWNS = {
    "town": spots(buildings.church, 0.3, (0.02, -0.08))
              + spots(buildings.house, 0.13, (-0.26, 0.22), (0.2, 0.28)),
    "town with a fort": spots(buildings.fort, 0.33, (0, -0.05))
              + spots(buildings.house, 0.12, (-0.33, 0.17), (0.33, 0.2)),
    "town with a castle": spots(buildings.castle, 0.46, (0, 0)),
}
# The ground that attributes add.
ATTRIBUTE_SCENERY = {
    "snow":        spots(motifs.snowflake, 0.08, (-0.16, -0.12), (0.17, 0.14)),
    markers.PAVED: spots(motifs.paving, 0.15, (-0.14, -0.13), (0.15, 0.15)),
}
# fmt: on
# On the open sea of a world, on a few cells.
SWELL = spots(motifs.wave, 0.25, (-0.06, -0.11), (0.08, 0.11))
# The motifs that cold woods have instead.
COLD_MOTIFS: dict[Motif | TracedPicture, Motif] = {motifs.tree: motifs.pine}


def looks_of(board: Board, marks: Mapping[str, TerrainMark] | None = None) -> dict[Terrain, Look]:
    """For the terrains that are on a board, in the order of the table, and then the user's.

    An excerpt must be given the `marks_on` the whole map.
    """
    ranks = {name: rank for rank, name in enumerate(LOOKS)}
    present = [board.terrains[name] for name in board.layers()]
    present.sort(key=lambda terrain: ranks.get(terrain.art, len(ranks)))
    marks = marks_on(board) if marks is None else marks
    return {each: _own_look(each, _model_look(each), marks.get(each.name)) for each in present}


def marks_on(board: Board) -> dict[str, TerrainMark]:
    """Those that tell the user's terrains apart."""
    return marks_for(
        terrain.name
        for terrain, masks in board._planes()
        if (_model_look(terrain) is None or terrain.like) and not terrain._picture and masks.any()
    )


def _model_look(terrain: Terrain) -> Look | None:
    """That of the standard terrain whose art it has, unless it is of another kind."""
    if terrain.kind == "side" and terrain.art in TABLETOP_SIDES:
        return Look(side=TABLETOP_SIDES[terrain.art])
    model = STANDARD_TERRAINS.get(terrain.art)
    if model is None or model.kind != terrain.kind:
        return None
    if terrain.kind == "side" and terrain.is_barrier:
        return Look(side=sides.wall)
    if isinstance(ink_layers.TERRAIN_ART.get(terrain.art), SymbolArt):
        return Look(has_symbol=True)
    return LOOKS.get(terrain.art)


def _own_look(terrain: Terrain, model: Look | None, mark: TerrainMark | None) -> Look:
    look = model or _bare_look(terrain)
    if terrain._picture:
        picture = TracedPicture(terrain)
        if terrain.kind != "area" or look.is_wall or look.has_symbol:
            return look._replace(badge=picture)
        scenery = spots(picture, PICTURE_RADIUS, (0, 0))
        return Look(scenery, model.shore if model else None)
    if mark is None:
        return look
    if model is None and terrain.kind == "area":
        return look._replace(scenery=spots(mark, MARK_RADIUS, *TRIO))
    return look._replace(badge=Badge(mark))


def _bare_look(terrain: Terrain) -> Look:
    """For a terrain that is like no other."""
    if terrain.kind == "line":
        return Look(line="other")
    if terrain.kind == "side":
        return Look(side=sides.wall if terrain.is_barrier else sides.bar)
    return Look(shore=OWN_BARRIER if terrain.impassable else OWN_BORDER)
