"""What a tile or an object says about its cell: whether it blocks, its terrain, and its cost.

Tiled has no standard for that, so games say it in properties, classes, names and collision shapes.
Each such statement is a `Hint`. They are gathered from the tile outward to its layer's groups, and
the nearest wins. The user's legend overrides them all. docs/tiled.md lists the rules.
"""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tilewright.board import STANDARD_TERRAINS, Terrain
from tilewright.errors import quote
from tilewright.grid import Grid
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning, read_number
from tilewright.io.tiled.document import Layer, ObjectLayer, TiledObject, Tileset
from tilewright.io.tiled.model import Element, LayerData, ObjectData, TileData
from tilewright.io.tiled.vocabulary import (
    COMPASS,
    PLAYER,
    SIDES,
    WALKING,
    WORDS,
    Verdict,
    Word,
    classify,
    has_other_words,
    split_words,
    terrain_named,
)

TERRAIN_PROPERTIES = {"terrain", "type", "biome", "kind", "class", "tag", "tiletype", "terraintype"}
COST_PROPERTY = re.compile("(ge|move|movement|entry|tile|path|walk)?cost")
BOOLEANS = {
    **dict.fromkeys(("true", "t", "1", "yes", "y", "on", "full", "all"), True),
    **dict.fromkeys(("false", "f", "0", "no", "n", "off", "none"), False),
}
# Values that say how something blocks: by a shape, or on all four sides.
BLOCKING_VALUES = ("box", "rect", "rectangle", "square", "circle", "static", "tlrb", "trbl", "nesw")
# A property is about blocking only if all its words are of these kinds, or are ignored. So
# wall_height and collisionMask are not.
BLOCKING_PROPERTY_WORDS = {
    Word.BLOCKING,
    Word.PASSING,
    Word.WALKABLE,
    Word.WALL,
    Word.NEGATION,
    Word.DENIAL,
    Word.MOTION,
}
IGNORED_PROPERTY_WORDS = {PLAYER, "type", "enabled", "enable", "allow", "allowed", "through"}
WALL_VERDICTS = (Verdict.BLOCKS, Verdict.WALL)
OPEN_VERDICTS = (Verdict.PASSES, Verdict.WALKABLE, Verdict.OTHER)
OTHER_SHAPE_USES = ("sensor", "trigger", "navigation", "occlusion")
SQUARES = Grid(1, 1)


class Hint(NamedTuple):
    """One statement about a cell. `source` says where it was found, for the user to read."""

    meaning: Meaning
    source: str
    # It opens whatever lower layers block.
    opens: bool = False
    # It is ground, which lies over the water, lava and chasms of lower layers.
    is_ground: bool = False
    # Its terrain was said to block, and not only named, so ground does not lie over it.
    is_explicit: bool = False
    # A final wall is one on a layer of collisions. Only a final opening, the legend's, opens it.
    is_final: bool = False
    # Its fence also stops sight.
    is_thin_wall: bool = False
    # Those of the user's terrains that it may name.
    own: tuple[Terrain, ...] = ()

    @property
    def terrains(self) -> list[Terrain]:
        own = {terrain.name: terrain for terrain in self.own}
        return [own.get(name) or STANDARD_TERRAINS[name] for name, _ in self.meaning.terrains]

    @property
    def has_sides(self) -> bool:
        return any(mask is not None for _, mask in self.meaning.terrains)

    @property
    def blocks(self) -> bool:
        return any(each.impassable and each.kind == "area" for each in self.terrains)


COLLISION_SHAPES = Hint(WALL, "collision shapes")

# What a legend may call something: the sort of name, such as "class", and the name.
LegendKey = tuple[str, object]


class LayerHints:
    """Finds the hints of one layer's tiles or objects.

    It collects `legend_keys`, all the names that a legend could have used, and `guessed_walls`,
    the names of what it took as wall and may not be.
    """

    def __init__(self, legend: Legend, layer: Layer) -> None:
        self._legend, self._layer, self._verdict = legend, layer, classify(layer.name)
        self.legend_keys: set[str] = set()
        self.guessed_walls: list[str] = []
        self.of_tile = cache(self._of_tile)  # each stroke in the editor asks again
        found = [hint for each in reversed(layer.lineage) for hint in _layer_hints(each)]
        self._inherited = found
        if self._verdict in (Verdict.DECORATION, Verdict.OTHER):
            # The layer Shadows in the group Walls is probably no wall.
            self._inherited = [hint for hint in found if hint.is_explicit or not hint.blocks]
        self._contradicts_group = self._inherited != found
        self.is_blocking = any(hint.blocks for hint in self._inherited)
        self._is_scenery = self._verdict == Verdict.DECORATION and not self.is_blocking
        self._is_collisions = self._verdict == Verdict.BLOCKS and self.is_blocking
        # A layer that is said not to block outranks what its tiles do elsewhere.
        self._exemption = [hint for hint in _wall_or_floor(self._inherited) if not hint.blocks]

    @cached_property
    def is_in_legend(self) -> bool:
        return bool(self._from_legend([]))

    @cached_property
    def is_unclear(self) -> bool:
        """Whether the layer's name leaves open if its contents block."""
        names = [name for each in self._layer.lineage for name in (each.name, each.class_)]
        verdicts = set(map(classify, names)) - {Verdict.BLANK}
        if isinstance(self._layer, ObjectLayer) and verdicts == {Verdict.GROUND}:
            return not self.is_in_legend  # seen from the side, shapes called Ground are solid
        is_vague = Verdict.UNCLEAR in verdicts or verdicts <= {Verdict.UNKNOWN}
        return (is_vague or self._contradicts_group) and not (self._inherited or self.is_in_legend)

    @property
    def is_guessed_wall(self) -> bool:
        """Whether the layer is taken for walls, though its name has more words than we know."""
        is_likely = self._verdict == Verdict.LIKELY_WALL
        return is_likely and len(self._inherited) == 1 and not self.is_in_legend

    def _of_tile(self, gid: int, tileset: Tileset, tile_id: int) -> list[Hint]:
        if given := self._from_legend([("tile", gid), *_tile_keys(tileset, tile_id)]):
            return self._adjust(given, is_from_legend=True)
        if tileset.is_ours:
            # Our decoration blocks on a layer called Collision, but not on our own layer of walls.
            stated = [h for h in _wall_or_floor(self._inherited) if h.blocks and h.is_explicit]
            return _our_tile_hints(tileset.tile(tile_id)) or stated
        own = list(_tile_hints(tileset, tile_id))
        if self._is_collisions and any(not hint.blocks for hint in _wall_or_floor(own)):
            # A tileset may say so of all its tiles, and any tile serves to mark such a layer.
            self.guessed_walls.append(self._layer.name)
            own = []
        elif self._is_scenery and any(hint.blocks for hint in own) and not self._exemption:
            self.guessed_walls.append(self._layer.name)
        return self._combine([*self._exemption, *own, *self._inherited])

    def of_object(self, item: TiledObject, *, is_small: bool, has_extent: bool) -> list[Hint]:
        """A small object, of a cell or less, may be an actor or an item."""
        data = item.data
        keys = [("object", data.name), *_element_keys(data)]
        own = list(_property_hints(data))
        own += [hint for hint in _class_hints(data) if has_extent or not hint.blocks]
        if has_extent:
            own += _object_name_hints(data.name)
        own += self._exemption
        if item.tileset is not None:
            keys += _tile_keys(item.tileset, item.tile_id)
            own += _tile_hints(item.tileset, item.tile_id)
        if given := self._from_legend(keys):
            return self._adjust(given, is_from_legend=True)
        verdict, label = classify_element(data), data.name or data.class_name
        # A name makes it a marker, which a route may have to reach. A class alone does not.
        may_be_marker = verdict == Verdict.UNKNOWN and (is_small or self._has_named_walls)
        # A large "street light" is no light, and a large "north end" no goal.
        may_be_wall = verdict == Verdict.OTHER and not is_small and has_other_words(label)
        is_actor = verdict == Verdict.OTHER and not may_be_wall
        is_exempt = (may_be_marker and bool(data.name)) or is_actor or not has_extent
        if self.is_blocking and not (is_exempt or own) and (may_be_marker or may_be_wall):
            self.guessed_walls.append(label)
        inherited = [hint for hint in self._inherited if not (is_exempt and hint.blocks)]
        return self._combine([*own, *inherited])

    @cached_property
    def _has_named_walls(self) -> bool:
        """If some objects are called walls, the game tells them from the others by that."""
        objects = self._layer.objects if isinstance(self._layer, ObjectLayer) else ()
        return any(classify(each.data.name) in WALL_VERDICTS for each in objects)

    def _combine(self, hints: list[Hint]) -> list[Hint]:
        if self._legend.grid.is_hex:  # properties name the sides of squares
            hints = [hint for hint in hints if not hint.has_sides]
        return self._adjust(_resolve(hints), is_from_legend=False)

    def _adjust(self, hints: list[Hint], *, is_from_legend: bool) -> list[Hint]:
        """For the kind of layer. A walkable shadow is no bridge over the wall beneath it."""
        may_open = is_from_legend or not self._is_scenery

        def adjust(hint: Hint) -> Hint:
            if hint.opens:
                return hint._replace(opens=may_open, is_final=is_from_legend)
            return hint._replace(is_final=hint.blocks and self._is_collisions)

        return [hint if hint == COLLISION_SHAPES else adjust(hint) for hint in hints]

    def _from_legend(self, keys: list[LegendKey]) -> list[Hint]:
        """By the first of these keys, or else of the layer's, that the legend has."""
        for each in reversed(self._layer.lineage):
            keys += [("layer", each.name), ("layer", each.class_)]
        # A number in a legend is always a tile's id.
        usable = [
            (sort, str(name))
            for sort, name in keys
            if name and (sort == "tile" or read_number(str(name)) is None)
        ]
        self.legend_keys.update(name for _, name in usable)
        for sort, name in usable:
            if meaning := self._legend.get(name):
                known, own = self._legend.terrains, tuple(self._legend.own_terrains.values())
                is_track = any("track" in known[each].tags for each, _ in meaning.terrains)
                source = f"{sort} {name if sort == 'tile' else quote(name)}"
                opens = meaning == FLOOR or is_track
                return [Hint(meaning, source, opens=opens, is_explicit=True, own=own)]
        return []


def classify_element(element: Element) -> Verdict:
    """By its name and its class. The one that says more counts."""
    verdicts = classify(element.name), classify(element.class_name)
    return min(verdicts, key=lambda verdict: verdict.value)


def collision_shapes(tile: TileData) -> list[ObjectData]:
    return list(filter(_is_collision_shape, tile.objectgroup.objects))


def _is_collision_shape(shape: ObjectData) -> bool:
    """A tile's shapes may also be points, sensors, or areas for light or navigation."""
    if shape.point:
        return False
    if stated := _wall_or_floor(_property_hints(shape)):
        return stated[0].blocks
    uses = (name for name, value in shape.property_items() if str(value).lower() != "false")
    has_other_use = any(word in OTHER_SHAPE_USES for name in uses for word in split_words(name))
    return not has_other_use and classify_element(shape) not in OPEN_VERDICTS


def _element_keys(element: Element) -> Iterator[LegendKey]:
    """A legend knows a property by its name if it is true, and else by its text."""
    yield "class", element.class_name
    for name, value in element.property_values().items():
        is_true = BOOLEANS.get(str(value).casefold())
        if is_true or value == "":
            yield "property", name
        elif is_true is None:
            yield "property", value


def _tile_keys(tileset: Tileset, tile_id: int) -> Iterator[LegendKey]:
    yield from _element_keys(tileset.tile(tile_id))
    yield "terrain set color", tileset.main_color(tile_id)[0].name
    yield "tileset", tileset.data.name


def _our_tile_hints(tile: TileData) -> list[Hint]:
    """One of our own tiles says exactly what it stands for, or else is decoration."""
    terrains = tuple(
        (name, None if name == "wall" else mask)  # a wall's tile does not show all of its mask
        for name, mask in tile.terrain_masks()
        if name in STANDARD_TERRAINS
    )
    return [Hint(Meaning(terrains), "our tiles", is_explicit=True)] if terrains else []


def _tile_hints(tileset: Tileset, tile_id: int) -> Iterator[Hint]:
    tile, name = tileset.tile(tile_id), tileset.data.name
    yield from _property_hints(tile)
    # A tile of the class Wall is often a thin one, and then its shapes say where.
    if collision_shapes(tile):
        yield COLLISION_SHAPES
    yield from _class_hints(tile)
    color, share = tileset.main_color(tile_id)
    if share > 1 / 2:
        source = f"terrain set color {quote(color.name)}"
        hints = [*_property_hints(color), *_name_hints(color.name, source)]
        yield from (hint for hint in hints if hint.blocks or hint.meaning == FLOOR)
    yield from _property_hints(tileset.data)
    if classify(name) == Verdict.BLOCKS and any(w.startswith("col") for w in split_words(name)):
        yield Hint(WALL, f"tileset {quote(name)}")


def _class_hints(element: Element) -> Iterable[Hint]:
    if not element.class_name:
        return ()
    return _name_hints(element.class_name, f"class {quote(element.class_name)}")


def _object_name_hints(name: str) -> list[Hint]:
    """Only whether it blocks: an object called Forest is as likely to be a label."""
    if classify(name) == Verdict.LIKELY_WALL:
        return []
    hints = _name_hints(name, f"objects named {quote(name.rstrip('0123456789_ '))}")
    return [hint for hint in hints if hint.blocks or hint.meaning == FLOOR]


def _layer_hints(layer: LayerData) -> Iterator[Hint]:
    yield from _property_hints(layer)
    for name in (layer.class_, layer.name):
        source = f"layer {quote(name)}"
        yield from _name_hints(name, source)
        if classify(name) in (Verdict.GROUND, Verdict.WALKABLE):
            yield Hint(FLOOR, source, is_ground=True)


def _name_hints(name: str, source: str) -> Iterator[Hint]:
    verdict = classify(name)
    if verdict in (*WALL_VERDICTS, Verdict.LIKELY_WALL):
        yield Hint(WALL, source, is_explicit=verdict == Verdict.BLOCKS)
    elif verdict in (Verdict.PASSES, Verdict.WALKABLE):
        yield Hint(FLOOR, source)
    if terrain := terrain_named(name):
        yield Hint(Meaning(((terrain, None),)), source)


def _property_hints(element: Element) -> Iterator[Hint]:
    for name, value in element.property_items():
        yield from _read_property(name, str(value))


def _read_property(name: str, value: str) -> Iterator[Hint]:
    letters, source = re.sub(r"[\W\d_]", "", name.casefold()), f"property {quote(name.casefold())}"
    if COST_PROPERTY.fullmatch(letters):
        if cost := read_number(value):  # 0 is what Tiled gives a number that was never set
            yield Hint(Meaning(cost=cost) if 0 < cost < math.inf else WALL, source)
        elif classify(value) in WALL_VERDICTS:
            yield Hint(WALL, source)
        return
    if letters in TERRAIN_PROPERTIES:
        yield from _name_hints(value, source)
        return
    words = split_words(name)
    sides = [SIDES[word] for word in words if word in SIDES]
    blocks = _property_blocks([word for word in words if word not in SIDES], value)
    if blocks is None:
        if BOOLEANS.get(value.casefold()) and (terrain := terrain_named(name)):
            yield Hint(Meaning(((terrain, None),)), source)
    elif not sides:
        opens = not blocks and classify(name) in (Verdict.WALKABLE, Verdict.GROUND)
        yield Hint(WALL if blocks else FLOOR, source, opens=opens, is_explicit=blocks)
    elif blocks and len(sides) == 1 and ("wall" not in words or set(words) & set(COMPASS)):
        # A wall stops steps both ways. Engines' flags, such as collideUp, only stop entering.
        terrain = "fence" if "wall" in words else "ledge"
        meaning = Meaning(((terrain, SQUARES.mask(sides[0])),))
        yield Hint(meaning, source, is_thin_wall="wall" in words)


def _property_blocks(all_words: list[str], value: str) -> bool | None:
    """None if the property is about something else."""
    words = [word for word in all_words if word not in IGNORED_PROPERTY_WORDS]
    if not all(WORDS.get(word) in BLOCKING_PROPERTY_WORDS for word in words):
        return None
    verdict, is_true = classify(" ".join(words)), BOOLEANS.get(value.casefold())
    if verdict == Verdict.PASSES:
        return False if is_true else None
    if verdict == Verdict.WALKABLE or (verdict == Verdict.GROUND and words[0] in WALKING):
        return None if is_true is None else not is_true
    if verdict not in WALL_VERDICTS:
        return None
    if is_true is not None:
        return is_true
    # Many games only ask whether such a property is there, and leave it empty.
    is_bare_flag = not value and words == all_words
    says_how = classify(value) in WALL_VERDICTS or value.casefold() in BLOCKING_VALUES
    return True if is_bare_flag or says_how or (read_number(value) or 0) > 0 else None


def _wall_or_floor(hints: Iterable[Hint]) -> list[Hint]:
    """The first hint that says only whether the cell blocks, if there is one."""
    return [hint for hint in hints if hint.meaning in (WALL, FLOOR) and not hint.is_ground][:1]


def _resolve(hints: list[Hint]) -> list[Hint]:
    """Blocking, terrain and cost are decided apart, each by the first hint that speaks of it."""
    stated = _wall_or_floor(hints)
    ground = [hint for hint in hints if hint.is_ground][:1]
    cost = [hint for hint in hints if hint.meaning.cost is not None][:1]
    with_terrain = [hint for hint in hints if hint.meaning.terrains and hint.meaning != WALL]
    sides = [hint for hint in with_terrain if hint.has_sides]
    terrain = [hint for hint in with_terrain if not hint.has_sides][:1]
    terrain_cost = terrain[0].terrains[0].cost if terrain else 0
    if stated and stated[0].blocks:
        if terrain_cost == math.inf:
            return [terrain[0]._replace(is_explicit=True)]
        return [*terrain, *stated]
    # A tile that only says that it does not collide is no bridge, though it is on a ground layer.
    if stated and ground and ground[0].source != stated[0].source:
        ground = []
    others = [*stated, *ground, *sides]
    if cost:  # it is the whole cost of a step, of which the terrain may be a part
        rest = (cost[0].meaning.cost or 0) - terrain_cost
        if rest <= 0:
            return [*others, *cost]
        return [*others, *terrain, cost[0]._replace(meaning=Meaning(cost=rest))]
    is_bridge = any(hint.opens for hint in stated) and terrain_cost == math.inf
    return others if is_bridge else [*others, *terrain]
