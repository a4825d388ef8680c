"""What a tile, a layer or an object says about its ground, and by which sign."""

import re
from typing import Any, NamedTuple

from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.board.costs import is_entry_cost
from tilewright.errors import quote
from tilewright.formats.drawn.legend import Legend
from tilewright.formats.drawn.symbols import FLOOR, WALL, Meaning, read_number
from tilewright.formats.tiled.document import Layer, Thing
from tilewright.formats.tiled.from_xml import Json
from tilewright.formats.tiled.tileset import Tileset, class_of, properties_of

WALL_WORDS = (
    *("wall", "collide", "collision", "collider", "collidable", "solid", "blocked", "blocking"),
    *("blocker", "block", "obstacle", "impassable", "unwalkable", "nonwalkable"),
)
FLOOR_WORDS = ("walkable", "passable")
TERRAIN_PROPERTIES = ("terrain", "type", "biome")
COST_PROPERTIES = ("cost", "movecost", "movementcost", "entrycost")
TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class Sign(NamedTuple):
    """A meaning, and where it came from. FLOOR clears what lower layers put on a cell."""

    meaning: Meaning
    cause: str


def _stem(name: object) -> str:
    """Walls, is_wall and "Wall Layer 2" are all wall."""
    letters = re.sub(r"[\W\d_]", "", str(name).casefold())
    return letters.removeprefix("is").removesuffix("layer").removesuffix("s")


NAMES = {
    _stem(name): Meaning(((name, None),))
    for name, terrain in STANDARD_TERRAINS.items()
    if terrain.kind != "side" and name != OPEN
}
NAMES |= dict.fromkeys(map(_stem, WALL_WORDS), WALL)


class Signs:
    """The legend comes first, and knows tiles by their global ids too."""

    def __init__(self, legend: Legend) -> None:
        self._legend = legend
        self.names_seen: set[str] = set()

    def _told(self, what: str, *names: object) -> Sign | None:
        for name in filter(None, map(str, names)):
            self.names_seen.add(name)
            if meaning := self._legend.get(name):
                return Sign(meaning, f"{what} {name if name.isdecimal() else quote(name)}")
        return None

    def of_tile(self, gid: int | None, tileset: Tileset, number: int) -> Sign | None:
        facts = tileset.tile(number)
        shapes = facts.get("objectgroup", {}).get("objects", ())
        is_solid = any(not shape.get("point") for shape in shapes)
        return (
            self._told("tile", gid or "")
            or self._told("class", class_of(facts))
            or self._told("terrain set color", tileset.wang_names.get(number, ""))
            or self._told("tileset", tileset.facts.get("name", ""))
            or self._of_properties(facts)
            or _named("class", class_of(facts))
            or (Sign(WALL, "collision shapes") if is_solid else None)
            or self._of_properties(tileset.facts)
        )

    def told_of_layer(self, layer: Layer) -> Sign | None:
        return self._told("layer", layer.name, layer.facts.get("class", ""), *layer.groups[::-1])

    def of_layer(self, layer: Layer) -> Sign | None:
        names = (layer.facts.get("class", ""), layer.name, *layer.groups[::-1])
        named = (_named("layer", name) for name in names)
        return self._of_properties(layer.facts) or next(filter(None, named), None)

    def of_thing(self, thing: Thing) -> Sign | None:
        return (
            self._told("object", class_of(thing.facts), thing.facts.get("name", ""))
            or self._of_properties(thing.facts)
            or _named("class", class_of(thing.facts))
            or (self.of_tile(None, thing.tileset, thing.tile) if thing.tileset else None)
        )

    def _of_properties(self, facts: Json) -> Sign | None:
        properties = properties_of(facts)
        for name, value in properties.items():
            if sign := self._told("property", _symbol_of(name, value)):
                return sign
        signs = [sign for name, value in properties.items() if (sign := _of_property(name, value))]
        # A wall before all else, and then a stated cost, which is the whole of what a step costs.
        return min(
            signs,
            key=lambda sign: (
                sign.meaning != WALL,
                sign.meaning.cost is None,
                sign.meaning == FLOOR,
            ),
            default=None,
        )


def _symbol_of(name: str, value: object) -> str:
    """A legend knows a property by its name if it is true, and else by its text."""
    is_true = TRUTHS.get(str(value).casefold())
    if is_true is not None:
        return name if is_true else ""
    return str(value) if read_number(str(value)) is None else ""


def _named(what: str, name: object) -> Sign | None:
    meaning = NAMES.get(_stem(name))
    return meaning and Sign(meaning, f"{what} {quote(name)}")


def _of_property(name: str, value: Any) -> Sign | None:
    stem, cause = _stem(name), f"property {quote(name)}"
    is_true, number = TRUTHS.get(str(value).casefold()), read_number(str(value))
    if stem in COST_PROPERTIES and number is not None:
        is_passable = is_entry_cost(number) and 0 < number < float("inf")
        return Sign(Meaning(cost=number) if is_passable else WALL, cause)
    if stem in FLOOR_WORDS and is_true is not None:
        return Sign(FLOOR if is_true else WALL, cause)
    meaning = (
        NAMES.get(_stem(value))
        if stem in TERRAIN_PROPERTIES
        else NAMES.get(stem)
        if is_true
        else None
    )
    return meaning and Sign(meaning, cause)
