"""A tileset, and the properties that anything in Tiled may have."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from tilewright.formats.json_files import Json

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

    @cached_property
    def wang_names(self) -> dict[int, str]:
        """For each tile of a terrain set, the name of its commonest color."""
        names = {}
        for wang in self.facts.get("wangsets", ()):
            colors = [color.get("name", "") for color in wang.get("colors", ())]
            for tile in wang.get("wangtiles", ()) if colors else ():
                if used := Counter(filter(None, map(int, tile["wangid"]))):
                    names[int(tile["tileid"])] = colors[used.most_common(1)[0][0] - 1]
        return names
