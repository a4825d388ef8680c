"""Every sheet of the atlas, by name."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Literal, NamedTuple

from tilewright.board.terrain import STANDARD_TERRAINS, Terrain
from tilewright.drawing.atlas.art import cliffs, fields, lines, plantings, washes
from tilewright.drawing.atlas.art.easel import PHASES, ArtContext
from tilewright.drawing.atlas.art.plantings import Decoration
from tilewright.drawing.canvas import Sprite
from tilewright.scene.palette import rgb

Painter = Callable[[ArtContext, int, int], Sprite]
# How a hex's variant is chosen.
Choice = Literal["phase", "any", "line", "woods", "town", "span"]

VARIANTS = 6
WOODS = plantings.WOOD_VARIANTS * len(plantings.PINE_SHARES)
TOWNS = plantings.TOWN_VARIANTS * len(plantings.LANDMARKS)
# A terrain with no art gets plain sheets, named for their kind and color.
PLAIN_MARK = "~"


class Sheet(NamedTuple):
    """`paint` takes a mask and a variant. Ground is cut to its hex; the rest may overhang."""

    name: str
    paint: Painter
    masks: str
    variants: int = VARIANTS
    choice: Choice = "any"
    is_ground: bool = False


# What a sheet's masks mean.
IGNORED = "nothing: all 64 sprites are alike"
AREA = "the sides where the area continues"
FRINGE = "for a hex outside the area, the sides where the area lies"
PATCH = "the sides that a lone patch reaches, where the neighbors do not answer its mask"
LINKS = "the sides that the line leaves by"
LOOSE_ENDS = "the sides where the line stops short, as no neighbor links back"
WAYS = "the sides by which roads and rivers cross the hex"
MOUTHS = "for a hex of water, the sides where a river meets it"
BRANCHES = "for a hex of super river, the sides where a river joins it"
EDGES = "the sides that it runs along"


def _wash_sheets(name: str, wash: washes.GroundTexture) -> Iterator[Sheet]:
    for suffix, paint, masks in (
        ("", wash.inner, AREA),
        ("_fringe", wash.fringe, FRINGE),
        ("_patch", wash.patch, PATCH),
    ):
        yield Sheet(name + suffix, paint, masks, PHASES, "phase", is_ground=True)


def _line_sheets(name: str, line: lines.Line) -> Iterator[Sheet]:
    yield Sheet(name, line.paint, LINKS, VARIANTS, "line", is_ground=True)
    yield Sheet(f"{name}_end", line.paint_ends, LOOSE_ENDS, 1)


def _standing_sheets(name: str, planting: Decoration, choice: Choice) -> Iterator[Sheet]:
    yield Sheet(name, planting.paint, AREA, WOODS, choice)
    yield Sheet(f"{name}_clearing", planting.paint_clearing, WAYS, WOODS, choice)


def _standard_sheets() -> Iterator[Sheet]:
    yield Sheet("open", washes.paint_grass, IGNORED, PHASES, "phase", is_ground=True)
    yield Sheet("grid", washes.paint_grid, IGNORED, 1, is_ground=True)
    for name, wash in washes.WASHES.items():
        yield from _wash_sheets(name, wash)
    for name, river in (("river", lines.RIVER), ("super_river", lines.SUPER_RIVER)):
        yield from _line_sheets(name, river)
        yield Sheet(f"{name}_mouth", river.paint_mouths, MOUTHS, 1)
    yield Sheet("tributary", lines.paint_tributaries, BRANCHES, 1, is_ground=True)
    yield Sheet("inflow", lines.paint_inflows, BRANCHES, 1, is_ground=True)
    yield from _line_sheets("road", lines.ROAD)
    yield Sheet("rail", lines.paint_rail, LINKS, 2, "line", is_ground=True)
    for name, lane in (("causeway", lines.ROAD_LANE), ("trestle", lines.RAIL_LANE)):
        yield Sheet(name, partial(lines.paint_planks, lane), LINKS, 1, is_ground=True)
    yield Sheet("bridge", lines.paint_bridge, LINKS, len(lines.BRIDGE_SPANS), "span")
    yield Sheet("escarpment", cliffs.paint_escarpment, EDGES)
    yield Sheet("fence", partial(cliffs.paint_fence, rgb("#B98F5A")), EDGES, 1)
    yield Sheet("croplands", fields.paint_croplands, AREA)
    yield Sheet("urban", Decoration(plantings.urban).paint, AREA, TOWNS, "town")
    for name, plant, masks in (
        ("dunes", plantings.dunes, AREA),
        ("pools", plantings.pools, AREA),
        ("tufts", plantings.tufts, IGNORED),
        ("ripples", plantings.ripples, IGNORED),
    ):
        yield Sheet(name, Decoration(plant).paint, masks, 2 * VARIANTS)
    yield from _standing_sheets("forest", Decoration(plantings.forest), "woods")
    yield from _standing_sheets("light_woods", Decoration(plantings.light_woods), "woods")
    yield from _standing_sheets("wooded_hills", Decoration(plantings.wooded_hills), "woods")
    yield from _standing_sheets("hills", Decoration(plantings.hills), "any")
    yield from _standing_sheets("rocky", Decoration(plantings.rocky), "any")
    yield from _standing_sheets("mountains", Decoration(plantings.mountains), "any")
    yield from _standing_sheets("alpine", Decoration(plantings.alpine), "any")


SHEETS = {sheet.name: sheet for sheet in _standard_sheets()}


def sheet_for(terrain: Terrain) -> str:
    """The name of a terrain's sheet, or of a plain one if it has no art."""
    standard = STANDARD_TERRAINS.get(terrain.name)
    if terrain.name in SHEETS and standard is not None and standard.kind == terrain.kind:
        return terrain.name
    return PLAIN_MARK.join((terrain.kind, terrain.color[1:], ""))


@cache
def sheet_named(name: str) -> Sheet:
    if name in SHEETS:
        return SHEETS[name]
    kind, code, suffix = name.split(PLAIN_MARK)
    stem, color = name.removesuffix(suffix), rgb(code)
    family = {
        "area": _wash_sheets(stem, washes.plain_wash(color)),
        "line": _line_sheets(stem, lines.plain_line(color)),
        "side": iter([Sheet(stem, partial(cliffs.paint_fence, color), EDGES, 1)]),
    }[kind]
    return next(sheet for sheet in family if sheet.name == name)
