"""A tileset, and the properties that anything in Tiled may have."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from tilewright.io.json_files import Json

# Marks our own tilesets. On a map, it holds the board as it was saved.
BOARD_PROPERTY = "tilewright"
# The properties by which one of our tiles stands for a terrain, or for two, as wooded hills do.
CLAIM_KEYS = (("terrain", "mask"), ("terrain2", "mask2"))


def properties_of(facts: Json) -> dict[str, Any]:
    """By their names in lower case."""
    return {name.casefold(): value for name, value in spelled_properties(facts)}


def spelled_properties(facts: Json) -> Iterator[tuple[str, Any]]:
    """Their names as they are written, and values. The members of a class count as properties."""
    listed = facts.get("properties") or {}
    # Old files have an object where newer ones have a list.
    pairs = (
        listed if isinstance(listed, dict) else {item["name"]: item.get("value") for item in listed}
    )
    return _flattened(pairs)


def _flattened(pairs: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in pairs.items():
        if isinstance(value, dict):
            yield from _flattened(value)
        else:
            yield name, value


def class_of(facts: Json) -> str:
    """Tiled 1.9 calls it class, and other versions type."""
    return str(facts.get("class") or facts.get("type") or "")


class Tileset:
    """Its images are found from `folder`, which is a path from the map's own."""

    def __init__(self, facts: Json, folder: str) -> None:
        self.facts, self.folder = facts, folder

    @cached_property
    def _tiles(self) -> dict[int, Json]:
        listed = self.facts.get("tiles", {})
        if not isinstance(listed, dict):
            return {int(tile["id"]): tile for tile in listed}
        properties = self.facts.get("tileproperties", {})
        return {
            int(key): listed.get(key, {}) | {"properties": properties.get(key)}
            for key in {*listed, *properties}
        }

    @property
    def tiles(self) -> Iterable[Json]:
        """Those that have properties, shapes or a picture of their own."""
        return self._tiles.values()

    def tile(self, number: int) -> Json:
        return self._tiles.get(number, {})

    def color_of(self, number: int) -> tuple[Json, float]:
        """A tile's commonest color in a terrain set, if it is in one, and its share of the tile."""
        used = self._colors.get(number) or [{}]
        color = max(used, key=used.count)
        return color, used.count(color) / len(used)

    @cached_property
    def _colors(self) -> dict[int, list[Json]]:
        """At each tile's corners and sides. Old files have one list of `terrains` instead."""
        terrains = self.facts.get("terrains")
        found = {
            number: [terrains[index] for index in tile["terrain"][:4] if index >= 0]
            for number, tile in self._tiles.items()
            if terrains and "terrain" in tile
        }
        for wang in self.facts.get("wangsets", ()):
            colors = wang.get("colors", ())
            for tile in wang.get("wangtiles", ()) if colors else ():
                used = filter(None, map(int, tile["wangid"][:8]))
                found[int(tile["tileid"])] = [colors[index - 1] for index in used]
        return found
