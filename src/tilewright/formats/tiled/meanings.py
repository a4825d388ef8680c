"""What a tile or an object says about its ground, together with its layer, and by which signs."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.errors import quote
from tilewright.formats.drawn.legend import Legend
from tilewright.formats.drawn.symbols import FLOOR, WALL, Meaning, read_number
from tilewright.formats.json_files import Json
from tilewright.formats.tiled.document import Layer, Thing
from tilewright.formats.tiled.tileset import (
    BOARD_PROPERTY,
    CLAIM_KEYS,
    Tileset,
    class_of,
    properties_of,
)

WALL_WORDS = (
    *("wall", "collide", "collision", "collider", "collidable", "solid", "blocked", "blocking"),
    *("blocker", "block", "obstacle", "impassable", "unwalkable", "nonwalkable"),
)
FLOOR_WORDS = ("walkable", "passable")
TERRAIN_PROPERTIES = ("terrain", "type", "biome")
COST_PROPERTIES = ("cost", "movecost", "movementcost", "entrycost")
TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class Sign(NamedTuple):
    """A meaning, and where it came from. One that `clears` opens what lower layers block."""

    meaning: Meaning
    cause: str
    clears: bool = False


def _stem(name: object) -> str:
    """Walls, is_wall and "Wall Layer 2" are all wall."""
    letters = re.sub(r"[\W\d_]", "", str(name).casefold())
    return re.sub("^is|(?<=.)(layer|object|tile)?s?$", "", letters).removesuffix("s")


NAMES = {
    _stem(name): Meaning(((name, None),))
    for name, terrain in STANDARD_TERRAINS.items()
    if terrain.kind != "side" and name != OPEN
} | dict.fromkeys(map(_stem, WALL_WORDS), WALL)


class Signs:
    """`names_seen` are all that the legend could have named."""

    def __init__(self, legend: Legend) -> None:
        self._legend = legend
        self.names_seen: set[str] = set()

    def of_tile(self, gid: int, tileset: Tileset, number: int, layer: Layer) -> list[Sign]:
        told = self._told([("tile", gid), *_names_of_tile(tileset, number)], layer)
        if not told and BOARD_PROPERTY in properties_of(tileset.facts):
            return _claimed(tileset.tile(number))
        return told or _merged(list(_of_tile(tileset, number)), layer)

    def of_thing(self, thing: Thing, layer: Layer) -> list[Sign]:
        names = [("object", thing.facts.get("name", "")), *_names_of(thing.facts)]
        own = list(_of_facts(thing.facts))
        if thing.tileset is not None:
            names += _names_of_tile(thing.tileset, thing.tile)
            own += _of_tile(thing.tileset, thing.tile)
        return self._told(names, layer) or _merged(own, layer)

    def _told(self, names: list[tuple[str, object]], layer: Layer) -> list[Sign]:
        """The legend's word is the last. A number in it is always a tile's id."""
        for facts in (layer.facts, *layer.groups):
            names += [("layer", facts.get("name", "")), ("layer", facts.get("class", ""))]
        usable = [
            (what, str(name))
            for what, name in names
            if name and (what == "tile" or read_number(str(name)) is None)
        ]
        self.names_seen.update(name for _, name in usable)
        for what, name in usable:
            if meaning := self._legend.get(name):
                is_way = meaning == FLOOR or any(
                    _is_road(terrain) for terrain, _ in meaning.terrains
                )
                return [Sign(meaning, f"{what} {name if what == 'tile' else quote(name)}", is_way)]
        return []


def _is_road(terrain: str) -> bool:
    return terrain in ("road", "rail")


def _names_of(facts: Json) -> Iterator[tuple[str, object]]:
    """A legend knows a property by its name if it is true, and else by its text."""
    yield "class", class_of(facts)
    for name, value in properties_of(facts).items():
        is_true = TRUTHS.get(str(value).casefold())
        yield "property", value if is_true is None else name * is_true


def _names_of_tile(tileset: Tileset, number: int) -> Iterator[tuple[str, object]]:
    yield from _names_of(tileset.tile(number))
    yield "terrain set color", tileset.wang_names.get(number, "")
    yield "tileset", tileset.facts.get("name", "")


def _claimed(tile: Json) -> list[Sign]:
    """One of our own tiles says exactly what it stands for, or is decoration."""
    facts = properties_of(tile)
    terrains = tuple(
        (facts[terrain], None if facts[terrain] == "wall" else int(facts[mask]))
        for terrain, mask in CLAIM_KEYS
        if facts.get(terrain) in STANDARD_TERRAINS
    )
    return [Sign(Meaning(terrains), "our tiles")] * bool(terrains)


def _of_tile(tileset: Tileset, number: int) -> Iterator[Sign]:
    facts = tileset.tile(number)
    yield from _of_facts(facts)
    if any(not shape.get("point") for shape in facts.get("objectgroup", {}).get("objects", ())):
        yield Sign(WALL, "collision shapes")
    yield from _of_properties(tileset.facts)


def _of_facts(facts: Json) -> Iterator[Sign]:
    yield from _of_properties(facts)
    if meaning := NAMES.get(_stem(class_of(facts))):
        yield Sign(meaning, f"class {quote(class_of(facts))}")


def _of_layer(layer: Layer) -> Iterator[Sign]:
    for facts in (layer.facts, *layer.groups[::-1]):
        yield from _of_properties(facts)
        for name in (facts.get("class", ""), facts.get("name", "")):
            if meaning := NAMES.get(_stem(name)):
                yield Sign(meaning, f"layer {quote(name)}")


def _of_properties(facts: Json) -> Iterator[Sign]:
    signs = (_of_property(name, value) for name, value in properties_of(facts).items())
    return filter(None, signs)


def _of_property(name: str, value: Any) -> Sign | None:
    stem, cause = _stem(name), f"property {quote(name)}"
    is_true, number = TRUTHS.get(str(value).casefold()), read_number(str(value))
    if stem in COST_PROPERTIES and number:  # 0 is what Tiled gives a number that was never set
        return Sign(Meaning(cost=number) if 0 < number < math.inf else WALL, cause)
    if stem in FLOOR_WORDS and is_true is not None:
        return Sign(FLOOR, cause, clears=True) if is_true else Sign(WALL, cause)
    if NAMES.get(stem) == WALL and is_true is False:
        return Sign(FLOOR, cause)
    meaning = NAMES.get(_stem(value) if stem in TERRAIN_PROPERTIES else stem * bool(is_true))
    return meaning and Sign(meaning, cause)


def _merged(own: list[Sign], layer: Layer) -> list[Sign]:
    """Whether it blocks, its terrain and its cost are settled apart, each by the nearest sign."""
    signs = [*own, *_of_layer(layer)]
    stated = [sign for sign in signs if sign.meaning in (WALL, FLOOR)][:1]
    costs = [sign for sign in signs if sign.meaning.cost is not None][:1]
    kinds = [sign for sign in signs if sign.meaning.terrains and sign.meaning != WALL][:1]
    extra = STANDARD_TERRAINS[kinds[0].meaning.terrains[0][0]].cost if kinds else 0
    if stated and stated[0].meaning == WALL:
        return kinds if extra == math.inf else [*kinds, *stated]
    if costs:  # a stated cost is the whole of what a step costs
        whole = costs[0].meaning.cost or 0
        if whole <= extra:
            return [*stated, *costs]
        return [*stated, *kinds, costs[0]._replace(meaning=Meaning(cost=whole - extra))]
    is_bridge = any(sign.clears for sign in stated) and extra == math.inf
    return stated if is_bridge else [*stated, *kinds]
