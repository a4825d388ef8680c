"""What a Tiled tileset says of its tiles, as rules: from classes, and from Wang (terrain) sets."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tilewright import schema
from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.errors import located
from tilewright.io.parsing import parse_json
from tilewright.io.tiled.document import Tileset
from tilewright.io.tiled.model import RULES_PROPERTY, WangSet, WangTile
from tilewright.scene.autotiling import BLOB_COUNT, SET_MASKS, STRAIGHT_COUNT
from tilewright.scene.tileset import MAX_INDEX, TileRule, TileRules

# A Wang tile has a color at each side and corner, clockwise from the top as the bits of masks are.
SLOTS = 8
# The likeliest variant is listed at most this many times as often as the rarest.
MOST_REPEATS = 100


def stored_rules(tileset: Tileset) -> TileRules:
    """Those that we wrote into it, when we drew a map with it."""
    with located(f"The tileset's property {RULES_PROPERTY!r}"):
        stored = parse_json(str(tileset.data.property_values()[RULES_PROPERTY]))
        return schema.convert(stored, TileRules, fix="Undo that change in Tiled.")


def named_tiles(tileset: Tileset, ground: str) -> dict[str, TileRule]:
    """Tiles of one class are variants. A Wang set's color of the same name goes before them.

    `ground` is the color that the user has chosen for open ground, if any.
    """
    classes = defaultdict[str, list[int]](list)
    for index, tile in sorted(tileset.tiles.items()):
        name = tile.class_name or str(tile.property_values().get("terrain", ""))
        if name:
            classes[name].append(index)
    # A tileset that came out of one of our maps has more exact rules than its classes can say.
    has_rules = RULES_PROPERTY in tileset.data.property_values()
    found = dict(stored_rules(tileset).by_key) if has_rules else {}
    for wang_set in wang_sets(tileset):
        for name, rule in _color_rules(tileset, wang_set, ground):
            found.setdefault(name, rule)
    plain = {name: TileRule((_weighted(tileset, tiles),)) for name, tiles in classes.items()}
    return found | {name: rule for name, rule in plain.items() if name not in found}


def _weighted(tileset: Tileset, tiles: Sequence[int]) -> tuple[int, ...]:
    """Each is repeated by its probability."""
    chances = [max(tileset.tile(tile).probability, 0) for tile in tiles]
    if not (most := max(chances)):
        return tuple(tiles)
    repeats = [math.ceil(MOST_REPEATS * (chance / most)) for chance in chances]
    shared = math.gcd(*repeats)
    pairs = zip(tiles, repeats, strict=True)
    return tuple(tile for tile, times in pairs for _ in range(times // shared))


def wang_sets(tileset: Tileset) -> Iterator[WangSet]:
    yield from tileset.data.wangsets
    # Before Tiled 1.5, a tile listed its corners in reading order, and counted colors from 0.
    old = [
        WangTile(index, [n for corner in (1, 3, 2, 0) for n in (0, tile.terrain[corner] + 1)])
        for index, tile in tileset.tiles.items()
        if len(tile.terrain) == SLOTS // 2
    ]
    yield WangSet("", tileset.data.terrains, old)


def _color_rules(
    tileset: Tileset, wang_set: WangSet, ground: str
) -> Iterator[tuple[str, TileRule]]:
    """A color is known by its name. The set's own name means its first color."""
    count = len(wang_set.colors)
    listed = [
        each
        for each in wang_set.wangtiles
        if len(each.wangid) == SLOTS
        and 0 <= each.tileid < MAX_INDEX
        and all(0 <= number <= count for number in each.wangid)
    ]
    tiles = np.array([each.tileid for each in listed], int)
    slots = np.array([each.wangid for each in listed], int).reshape(-1, SLOTS)
    names = TileRules({color.name: TileRule() for color in wang_set.colors})
    key = names.key_for(ground) if ground else names.terrain_key(STANDARD_TERRAINS[OPEN])
    ground_number = next((n for n, each in enumerate(wang_set.colors, 1) if each.name == key), 0)
    for number in np.unique(slots[slots > 0]).tolist():
        color = wang_set.colors[number - 1]
        matcher = _Matcher(slots, number, ground_number)
        sets = [tiles[matcher.best(mask)].tolist() for mask in matcher.masks]
        # No color touches the border of a lone cell, so its tile is blank in the set, or not in it.
        lone = tiles[~slots.any(axis=1)].tolist() if count == 1 else []
        if 0 <= color.tile < MAX_INDEX and color.tile not in tiles[matcher.is_own.any(axis=1)]:
            lone = [color.tile]
        if lone and matcher.has_edges:
            sets[0] = lone
        # The other colors' tiles already show the ground along their borders.
        is_under = number == ground_number and count > 1
        choices = tuple(_weighted(tileset, each) for each in (sets[-1:] if is_under else sets))
        for name in filter(None, (color.name, wang_set.name if number == 1 else "")):
            yield name, TileRule(choices, is_adaptable=True)


class _Matcher:
    """Finds the tiles of a Wang set that best show one color on a cell with a given mask."""

    def __init__(self, slots: np.ndarray, color: int, ground: int) -> None:
        self.is_own = slots == color
        self.has_edges, has_corners = bool(slots[:, ::2].any()), bool(slots[:, 1::2].any())
        self.masks = SET_MASKS[BLOB_COUNT if has_corners else STRAIGHT_COUNT]
        self._is_used = np.array([self.has_edges, has_corners] * (SLOTS // 2))
        # Of transitions to several colors, those to the ground are taken, or to the commonest.
        others = slots[self.is_own.any(axis=1)][:, self._is_used]
        beside = Counter(others[others != color].tolist())
        backdrop = ground if ground in beside else max(beside, key=beside.__getitem__, default=0)
        self._strays = (~self.is_own & (slots != backdrop))[:, self._is_used].sum(axis=1)

    def best(self, mask: int) -> np.ndarray:
        """Flags for the tiles that fit equally well."""
        wanted = (mask >> np.arange(SLOTS) & 1).astype(bool) & self._is_used
        if not wanted.any():  # in a set of corners, a strip one cell wide would vanish
            wanted = self._is_used
        # A tile with too much of the color leaves no hole in it, so it beats one with too little.
        missing, extra = (wanted & ~self.is_own).sum(axis=1), (~wanted & self.is_own).sum(axis=1)
        misfits = (3 * missing + 2 * extra) * (SLOTS + 1) + self._strays
        misfits[~self.is_own.any(axis=1)] = misfits.max() + 1
        is_best: np.ndarray = misfits == misfits.min()
        return is_best
