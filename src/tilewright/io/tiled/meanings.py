"""What a tile or an object says about its ground, together with its layer, and by which signs."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from tilewright.board import STANDARD_TERRAINS
from tilewright.errors import quote
from tilewright.grid import Grid
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning, read_number
from tilewright.io.json_files import Json
from tilewright.io.tiled.document import Layer, Thing
from tilewright.io.tiled.names import Verdict, has_other_words, judge, terrain_named, words_of
from tilewright.io.tiled.tileset import (
    BOARD_PROPERTY,
    CLAIM_KEYS,
    Tileset,
    class_of,
    properties_of,
    spelled_properties,
)
from tilewright.io.tiled.vocabulary import COMPASS, PLAYER, SIDES, WALKING, WORDS, Word

TERRAIN_PROPERTIES = {"terrain", "type", "biome", "kind", "class", "tag", "tiletype", "terraintype"}
COST_PROPERTY = re.compile("(ge|move|movement|entry|tile|path|walk)?cost")
TRUTHS = {
    **dict.fromkeys(("true", "t", "1", "yes", "y", "on", "full", "all"), True),
    **dict.fromkeys(("false", "f", "0", "no", "n", "off", "none"), False),
}
# Values that say how something blocks: by a shape, or on all four sides.
WHOLE_CELL = ("box", "rect", "rectangle", "square", "circle", "static", "tlrb", "trbl", "nesw")
# With any other word, a property tells of something else, as wall_height and collisionMask do.
STATING_WORDS = {
    *(Word.BLOCKING, Word.PASSING, Word.WALKABLE, Word.WALL),
    *(Word.NEGATION, Word.DENIAL, Word.MOTION),
}
STATING_EXTRAS = {PLAYER, "type", "enabled", "enable", "allow", "allowed", "through"}
WALL_VERDICTS = (Verdict.BLOCKS, Verdict.WALL)
OPEN_VERDICTS = (Verdict.PASSES, Verdict.WALKABLE, Verdict.OTHER)
SHAPE_USES = ("sensor", "trigger", "navigation", "occlusion")


class Sign(NamedTuple):
    """A meaning, and where it came from.

    One that `clears` opens what lower layers block. One that `covers` is ground, which lies over
    their water, lava and chasms unless those are `firm`: said to block, and not only named.
    What a layer of collisions blocks `is_final`, and only the legend opens it. A fence that
    `is_thin_wall` stops sight.
    """

    meaning: Meaning
    cause: str
    clears: bool = False
    covers: bool = False
    firm: bool = False
    is_final: bool = False
    is_thin_wall: bool = False

    @property
    def is_sided(self) -> bool:
        return any(mask is not None for _, mask in self.meaning.terrains)

    @property
    def blocks(self) -> bool:
        terrains = (STANDARD_TERRAINS[name] for name, _ in self.meaning.terrains)
        return any(each.impassable and each.kind == "area" for each in terrains)


SQUARES = Grid(1, 1)
SHAPES = Sign(WALL, "collision shapes")


class Signs:
    """Those of one layer's tiles or objects. `names_seen` are all that the legend could name."""

    def __init__(self, legend: Legend, layer: Layer) -> None:
        self._legend, self._layer = legend, layer
        self._holders = (layer.facts, *layer.groups[::-1])
        self._of_layer = [sign for facts in self._holders for sign in _of_layer(facts)]
        self.names_seen: set[str] = set()
        # The layer Shadows in the group Walls is no wall, or not surely.
        is_art = judge(layer.name) in (Verdict.DECORATION, Verdict.OTHER)
        named = [sign for sign in self._of_layer if is_art and sign.blocks and not sign.firm]
        self._of_layer = [sign for sign in self._of_layer if sign not in named]
        self._is_disputed = bool(named)
        self._is_scenery = judge(layer.name) == Verdict.DECORATION and not self.is_blocking
        self._is_collisions = judge(layer.name) == Verdict.BLOCKS and self.is_blocking
        # What was taken as wall and may not be, by its name for a legend.
        self.guessed: dict[str, None] = {}

    @property
    def is_doubtful(self) -> bool:
        """Whether the layer's name leaves open if its contents block."""
        names = [str(facts.get(key, "")) for facts in self._holders for key in ("name", "class")]
        verdicts = [verdict for verdict in map(judge, names) if verdict != Verdict.BLANK]
        is_vague = Verdict.UNCLEAR in verdicts or set(verdicts) <= {Verdict.UNKNOWN}
        if self._layer.things and set(verdicts) == {Verdict.GROUND}:
            return not self._told([])  # seen from the side, shapes called Ground are solid
        return (is_vague or self._is_disputed) and not (self._of_layer or self._told([]))

    @property
    def is_guessed(self) -> bool:
        """Whether it is taken for walls, though its name has more words than are known."""
        is_likely = judge(self._layer.name) == Verdict.LIKELY_WALL
        return is_likely and len(self._of_layer) == 1 and not self._told([])

    def of_tile(self, gid: int, tileset: Tileset, number: int) -> list[Sign]:
        told = self._told([("tile", gid), *_names_of_tile(tileset, number)])
        if not told and BOARD_PROPERTY in properties_of(tileset.facts):
            return _claimed(tileset.tile(number)) or self._only_stated()
        return self._settled(told or self._of_tile(tileset, number), is_told=bool(told))

    def _of_tile(self, tileset: Tileset, number: int) -> list[Sign]:
        own = list(_of_tile(tileset, number))
        if self._is_collisions and any(sign.meaning == FLOOR for sign in _stated(own)):
            # A tileset may say so of all its tiles, and any tile serves to mark such a layer.
            self.guessed[self._layer.name], own = None, []
        elif self._is_scenery and any(sign.blocks for sign in own) and not self._exemption():
            self.guessed[self._layer.name] = None
        return self._merged([*self._exemption(), *own, *self._of_layer])

    def _settled(self, signs: list[Sign], *, is_told: bool) -> list[Sign]:
        """What the layer makes of them. A walkable shadow is no bridge over the wall beneath."""
        is_shadow = self._is_scenery and not is_told
        return [
            sign._replace(
                clears=sign.clears and not is_shadow,
                is_final=is_told if sign.clears else sign.blocks and self._is_collisions,
            )
            if sign != SHAPES
            else sign
            for sign in signs
        ]

    def of_thing(self, thing: Thing, *, is_small: bool, has_extent: bool) -> list[Sign]:
        """A small object, of a cell or less, may be an actor or an item."""
        name = str(thing.facts.get("name", ""))
        names = [("object", name), *_names_of(thing.facts)]
        named = _of_object_name(name) if has_extent else ()
        classed = [sign for sign in _of_class(thing.facts) if has_extent or not sign.blocks]
        own = [*_of_properties(thing.facts), *classed, *named, *self._exemption()]
        if thing.tileset is not None:
            names += _names_of_tile(thing.tileset, thing.tile)
            own += _of_tile(thing.tileset, thing.tile)
        if told := self._told(names):
            return self._settled(told, is_told=True)
        verdict, label = verdict_of(thing.facts), name or class_of(thing.facts)
        # A name makes it a marker, which a route may have to reach. A class alone does not.
        may_be_marker = verdict == Verdict.UNKNOWN and (is_small or self._names_its_walls)
        # A street light is no light, and the north end no goal.
        may_be_wall = verdict == Verdict.OTHER and not is_small and has_other_words(label)
        is_actor = verdict == Verdict.OTHER and not may_be_wall
        is_exempt = (may_be_marker and bool(name)) or is_actor or not has_extent
        if self.is_blocking and not (is_exempt or own) and (may_be_marker or may_be_wall):
            self.guessed[label] = None
        inherited = [sign for sign in self._of_layer if not (is_exempt and sign.blocks)]
        return self._settled(self._merged([*own, *inherited]), is_told=False)

    @property
    def is_blocking(self) -> bool:
        return any(sign.blocks for sign in self._of_layer)

    @cached_property
    def _names_its_walls(self) -> bool:
        """If some objects are called walls, the game tells them from the others by that."""
        names = {str(each.facts.get("name", "")) for each in self._layer.things}
        return any(judge(name) in WALL_VERDICTS for name in names)

    def _merged(self, signs: list[Sign]) -> list[Sign]:
        """Properties name the sides of squares."""
        is_hex = self._legend.grid.is_hex
        return _merged([sign for sign in signs if not (is_hex and sign.is_sided)])

    def _exemption(self) -> list[Sign]:
        """A layer that is said not to block outranks what its tiles do elsewhere."""
        return [sign for sign in _stated(self._of_layer) if sign.meaning == FLOOR]

    def _only_stated(self) -> list[Sign]:
        """Our decoration blocks on a layer called Collision, but not on our own layer of walls."""
        return [sign for sign in _stated(self._of_layer) if sign.meaning == WALL and sign.firm]

    def _told(self, names: list[tuple[str, object]]) -> list[Sign]:
        """The legend's word is the last. A number in it is always a tile's id."""
        for facts in self._holders:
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
                    terrain in ("road", "rail") for terrain, _ in meaning.terrains
                )
                cause = f"{what} {name if what == 'tile' else quote(name)}"
                return [Sign(meaning, cause, clears=is_way, firm=True)]
        return []


def verdict_of(facts: Json) -> Verdict:
    """By its name and its class. The one that says more counts."""
    verdicts = {judge(str(facts.get("name", ""))), judge(class_of(facts))}
    return next(verdict for verdict in Verdict if verdict in verdicts)


def collision_shapes(tile: Json) -> list[Json]:
    return list(filter(_is_collision_shape, tile.get("objectgroup", {}).get("objects", ())))


def _is_collision_shape(shape: Json) -> bool:
    """A tile's shapes may also be points, sensors, or areas for light or navigation."""
    if shape.get("point"):
        return False
    if stated := _stated(_of_properties(shape)):
        return stated[0].meaning == WALL
    uses = (name for name, value in spelled_properties(shape) if str(value).lower() != "false")
    is_other = any(word in SHAPE_USES for name in uses for word in words_of(name))
    return not is_other and verdict_of(shape) not in OPEN_VERDICTS


def _names_of(facts: Json) -> Iterator[tuple[str, object]]:
    """A legend knows a property by its name if it is true, and else by its text."""
    yield "class", class_of(facts)
    for name, value in properties_of(facts).items():
        is_true = TRUTHS.get(str(value).casefold())
        if is_true or value == "":
            yield "property", name
        elif is_true is None:
            yield "property", value


def _names_of_tile(tileset: Tileset, number: int) -> Iterator[tuple[str, object]]:
    yield from _names_of(tileset.tile(number))
    yield "terrain set color", tileset.color_of(number)[0].get("name", "")
    yield "tileset", tileset.facts.get("name", "")


def _claimed(tile: Json) -> list[Sign]:
    """One of our own tiles says exactly what it stands for, or is decoration."""
    facts = properties_of(tile)
    terrains = tuple(
        (facts[terrain], None if facts[terrain] == "wall" else int(facts[mask]))
        for terrain, mask in CLAIM_KEYS
        if facts.get(terrain) in STANDARD_TERRAINS
    )
    return [Sign(Meaning(terrains), "our tiles", firm=True)] if terrains else []


def _of_tile(tileset: Tileset, number: int) -> Iterator[Sign]:
    facts, name = tileset.tile(number), str(tileset.facts.get("name", ""))
    yield from _of_properties(facts)
    # A tile of the class Wall is often a thin one, and then its shapes say where.
    if collision_shapes(facts):
        yield SHAPES
    yield from _of_class(facts)
    color, share = tileset.color_of(number)
    if share > 1 / 2:
        spelled = str(color.get("name", ""))
        signs = [*_of_properties(color), *_of_name(spelled, f"terrain set color {quote(spelled)}")]
        yield from (sign for sign in signs if sign.blocks or sign.meaning == FLOOR)
    yield from _of_properties(tileset.facts)
    if judge(name) == Verdict.BLOCKS and any(word.startswith("col") for word in words_of(name)):
        yield Sign(WALL, f"tileset {quote(name)}")


def _of_class(facts: Json) -> Iterator[Sign]:
    return _of_name(class_of(facts), f"class {quote(class_of(facts))}")


def _of_object_name(name: str) -> list[Sign]:
    """Only whether it blocks: an object called Forest is as likely to be a label."""
    signs = _of_name(name, f"objects named {quote(name.rstrip('0123456789_ '))}")
    is_sure = judge(name) != Verdict.LIKELY_WALL
    return [sign for sign in signs if is_sure and (sign.blocks or sign.meaning == FLOOR)]


def _of_layer(facts: Json) -> Iterator[Sign]:
    yield from _of_properties(facts)
    for name in (str(facts.get("class", "")), str(facts.get("name", ""))):
        cause = f"layer {quote(name)}"
        yield from _of_name(name, cause)
        if judge(name) in (Verdict.GROUND, Verdict.WALKABLE):
            yield Sign(FLOOR, cause, covers=True)


def _of_name(name: str, cause: str) -> Iterator[Sign]:
    verdict = judge(name)
    if verdict in (*WALL_VERDICTS, Verdict.LIKELY_WALL):
        yield Sign(WALL, cause, firm=verdict == Verdict.BLOCKS)
    elif verdict in (Verdict.PASSES, Verdict.WALKABLE):
        yield Sign(FLOOR, cause)
    if terrain := terrain_named(name):
        yield Sign(Meaning(((terrain, None),)), cause)


def _of_properties(facts: Json) -> Iterator[Sign]:
    for name, value in spelled_properties(facts):
        yield from _of_property(name, value)


def _of_property(name: str, value: Any) -> Iterator[Sign]:
    letters, cause = re.sub(r"[\W\d_]", "", name.casefold()), f"property {quote(name.casefold())}"
    text, words = str(value), words_of(name)
    number, sides = read_number(text), [SIDES[word] for word in words if word in SIDES]
    if COST_PROPERTY.fullmatch(letters):
        if number:  # 0 is what Tiled gives a number that was never set
            yield Sign(Meaning(cost=number) if 0 < number < math.inf else WALL, cause)
        elif judge(text) in WALL_VERDICTS:
            yield Sign(WALL, cause)
    elif letters in TERRAIN_PROPERTIES:
        yield from _of_name(text, cause)
    elif (blocks := _says_it_blocks([word for word in words if word not in SIDES], text)) is None:
        if TRUTHS.get(text.casefold()) and (terrain := terrain_named(name)):
            yield Sign(Meaning(((terrain, None),)), cause)
    elif not sides:
        is_way = not blocks and judge(name) in (Verdict.WALKABLE, Verdict.GROUND)
        yield Sign(WALL if blocks else FLOOR, cause, clears=is_way, firm=blocks)
    elif blocks and len(sides) == 1 and ("wall" not in words or set(words) & set(COMPASS)):
        # A wall stops steps both ways. Engines' flags, such as collideUp, only stop entering.
        terrain = "fence" if "wall" in words else "ledge"
        meaning = Meaning(((terrain, SQUARES.mask(sides[0])),))
        yield Sign(meaning, cause, is_thin_wall=terrain == "fence")


def _says_it_blocks(words: list[str], value: str) -> bool | None:
    """None if the property is about something else."""
    stating = [word for word in words if word not in STATING_EXTRAS]
    if not all(WORDS.get(word) in STATING_WORDS for word in stating):
        return None
    verdict, is_true = judge(" ".join(stating)), TRUTHS.get(value.casefold())
    if verdict == Verdict.PASSES:
        return False if is_true else None
    if verdict == Verdict.WALKABLE or (verdict == Verdict.GROUND and stating[0] in WALKING):
        return None if is_true is None else not is_true
    if verdict not in WALL_VERDICTS:
        return None
    if is_true is not None:
        return is_true
    # Many games only ask whether such a property is there, and leave it empty.
    if (not value and stating == words) or judge(value) in WALL_VERDICTS:
        return True
    if value.casefold() in WHOLE_CELL:
        return True
    return True if (read_number(value) or 0) > 0 else None


def _stated(signs: Iterable[Sign]) -> list[Sign]:
    """The first sign of whether it blocks, if there is one."""
    return [sign for sign in signs if sign.meaning in (WALL, FLOOR) and not sign.covers][:1]


def _merged(signs: list[Sign]) -> list[Sign]:
    """Whether it blocks, its terrain and its cost are settled apart, each by the nearest sign."""
    stated, covers = _stated(signs), [sign for sign in signs if sign.covers][:1]
    costs = [sign for sign in signs if sign.meaning.cost is not None][:1]
    terrains = [sign for sign in signs if sign.meaning.terrains and sign.meaning != WALL]
    sides = [sign for sign in terrains if sign.is_sided]
    kinds = [sign for sign in terrains if sign not in sides][:1]
    extra = STANDARD_TERRAINS[kinds[0].meaning.terrains[0][0]].cost if kinds else 0
    if stated and stated[0].meaning == WALL:
        return [kinds[0]._replace(firm=True)] if extra == math.inf else [*kinds, *stated]
    # Ground that speaks for itself opens nothing, unless it says that it is walkable.
    is_plain = not stated or any(sign.cause == stated[0].cause for sign in covers)
    others = [*stated, *(covers if is_plain else ()), *sides]
    if costs:  # a stated cost is the whole of what a step costs
        whole = costs[0].meaning.cost or 0
        if whole <= extra:
            return [*others, *costs]
        return [*others, *kinds, costs[0]._replace(meaning=Meaning(cost=whole - extra))]
    is_bridge = any(sign.clears for sign in stated) and extra == math.inf
    return others if is_bridge else [*others, *kinds]
