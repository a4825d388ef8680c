"""A Tiled map with all that it refers to, as plain objects."""

import io
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, reduce
from posixpath import dirname
from typing import NamedTuple

import numpy as np

from tilewright import files
from tilewright.errors import InputError, quote
from tilewright.grid import Window, check_size
from tilewright.io.damage import LONGEST_PROBLEM, MALFORMED, problem_in
from tilewright.io.json_files import Json, parse_json
from tilewright.io.markup import read_tree
from tilewright.io.tiled import gids
from tilewright.io.tiled.dependencies import Dependencies, name_of
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.lattice import Lattice, pixels_of
from tilewright.io.tiled.syntax import from_xml
from tilewright.io.tiled.tileset import Tileset, properties_of

# Each tile layer becomes a plane over the whole map.
MOST_LAYER_CELLS = 2**28


class Look(NamedTuple):
    """How a layer is shown, with what its groups pass down."""

    x: float = 0
    y: float = 0
    opacity: float = 1
    is_visible: bool = True
    tints: tuple[str, ...] = ()

    def within(self, layer: Json) -> "Look":
        return Look(
            self.x + pixels_of(layer, "offsetx"),
            self.y + pixels_of(layer, "offsety"),
            self.opacity * float(layer.get("opacity", 1)),
            self.is_visible and layer.get("visible", True),
            (*self.tints, *filter(None, [layer.get("tintcolor")])),
        )


class Thing(NamedTuple):
    """An object, with its template's defaults filled in. A tile object has its `tileset`."""

    facts: Json
    tileset: Tileset | None = None
    tile: int = 0


@dataclass(frozen=True)
class Layer:
    """`groups` are those that it lies in. `gids` cover the map's window, and keep their flags."""

    facts: Json
    look: Look
    groups: tuple[Json, ...]
    gids: Gids | None = None
    things: tuple[Thing, ...] = ()

    @property
    def name(self) -> str:
        return str(self.facts.get("name", ""))


def is_xml(content: bytes) -> bool:
    return files.decode(content[: files.BYTES_SNIFFED]).lstrip().startswith("<")


def parse(content: bytes, *, is_whole: bool = False) -> Json:
    """Unless it `is_whole`, a layer's cells may be left as text."""
    if not is_xml(content):
        return parse_json(content)
    try:
        return from_xml(read_tree(io.BytesIO(content.lstrip())), is_whole=is_whole)
    except (SyntaxError, LookupError) as error:
        raise InputError(f"This is not whole XML ({error}). Save or copy it again.") from None


@contextmanager
def as_tiled() -> Iterator[None]:
    """Anything missing or of the wrong kind within the block becomes an input error."""
    try:
        yield
    except InputError:
        raise
    except (*MALFORMED, ZeroDivisionError) as error:
        problem = problem_in(error)[:LONGEST_PROBLEM]
        raise InputError(
            f"This is not a whole Tiled map ({problem}). Open it in Tiled and save it again."
        ) from None


class Document:
    """`window` is the part of Tiled's own rows and cols that the map covers."""

    def __init__(self, facts: Json, dependencies: Dependencies) -> None:
        self.facts, self.dependencies = facts, dependencies
        if self.facts.get("type", "map") != "map" or "layers" not in self.facts:
            raise InputError("This is no Tiled map. If it is a tileset or template, open its map.")
        self.lattice = Lattice.of(self.facts)
        self.properties = properties_of(self.facts)
        self._referred = cache(self._read_referred)
        self._external = cache(lambda name: Tileset(self._referred(name), dirname(name)))
        listed = sorted(self.facts.get("tilesets", ()), key=lambda item: int(item["firstgid"]))
        self.first_gids = [int(item["firstgid"]) for item in listed]
        self.tilesets = [self._tileset(item, "") for item in listed]
        layers = list(_flattened(self.facts, Look(), ()))
        self.window = self._window(layers)
        self.layers = [self._filled(layer) for layer in layers]

    def tile_of(self, gid: int) -> tuple[Tileset, int]:
        """A tile's set, and its id there."""
        gid &= gids.ID_BITS
        place = bisect_right(self.first_gids, gid) - 1
        if place < 0:
            raise InputError(f"No tileset has tile {gid}. Add the tileset to the map in Tiled.")
        return self.tilesets[place], gid - self.first_gids[place]

    def picture_names(self) -> list[str]:
        """Of all the pictures that the map refers to, as paths from its folder."""
        of_things = (thing.tileset for layer in self.layers for thing in layer.things)
        holders = [("", layer.facts) for layer in self.layers]
        for tileset in dict.fromkeys(filter(None, (*self.tilesets, *of_things))):
            holders += [(tileset.folder, facts) for facts in (tileset.facts, *tileset.tiles)]
        found = (name_of(folder, facts["image"]) for folder, facts in holders if facts.get("image"))
        return list(dict.fromkeys(found))

    def _read_referred(self, name: str) -> Json:
        with files.naming(self.dependencies.path_of(name)):
            return parse(self.dependencies.read(name))

    def _tileset(self, listed: Json, folder: str) -> Tileset:
        if "source" not in listed:
            return Tileset(listed, folder)
        return self._external(name_of(folder, listed["source"]))

    def _window(self, layers: list[Layer]) -> Window:
        chunks = [window_of(chunk) for layer in layers for chunk in layer.facts.get("chunks", ())]
        declared = Window(0, 0, int(self.facts["height"]), int(self.facts["width"]))
        window = reduce(Window.joined, chunks) if chunks else declared
        check_size(*window.shape)
        count = sum(layer.facts["type"] == "tilelayer" for layer in layers)
        if count * window.area > MOST_LAYER_CELLS:
            raise InputError(
                f"{count:,} layers of {window.area:,} cells are too many: the limit is "
                f"{MOST_LAYER_CELLS:,} in all. Merge or remove some layers."
            )
        return window

    def _filled(self, layer: Layer) -> Layer:
        facts = layer.facts
        if facts["type"] != "tilelayer":
            return replace(layer, things=tuple(map(self._thing, facts.get("objects", ()))))
        plane = np.zeros(self.window.shape, np.uint32)
        is_empty = self.facts.get("infinite") and not str(facts.get("data") or "").strip()
        for part in facts.get("chunks") or ([] if is_empty else [facts]):
            window = window_of(part)
            try:
                if not self.window.covers(window) or min(window.shape) < 1:
                    raise InputError("it does not fit the map")
                how = facts.get("encoding", "csv"), facts.get("compression", "")
                cells = gids.decoded(part["data"], *how, window.shape)
            except (ValueError, zlib.error) as error:
                raise InputError(
                    f"Cannot read the layer {quote(layer.name)}: {str(error)[:LONGEST_PROBLEM]}. "
                    "Save the map again."
                ) from None
            plane[window.moved(-self.window.top, -self.window.left).slices] = cells
        return replace(layer, gids=plane)

    def _thing(self, facts: Json) -> Thing:
        thing = Thing(facts)
        if "template" in facts:
            name = name_of("", facts["template"])
            template = self._referred(name)
            defaults, listed = template["object"], template.get("tileset")
            properties = [*defaults.get("properties", ()), *facts.get("properties", ())]
            thing = Thing(defaults | facts | {"properties": properties})
            if listed and "gid" in defaults and "gid" not in facts:
                tile = (int(defaults["gid"]) & gids.ID_BITS) - int(listed["firstgid"])
                return Thing(thing.facts, self._tileset(listed, dirname(name)), tile)
        gid = int(facts.get("gid", 0))
        return Thing(thing.facts, *self.tile_of(gid)) if gid & gids.ID_BITS else thing


def window_of(part: Json) -> Window:
    top, left = int(part.get("y", 0)), int(part.get("x", 0))
    return Window(top, left, top + int(part["height"]), left + int(part["width"]))


def _flattened(parent: Json, look: Look, groups: tuple[Json, ...]) -> Iterator[Layer]:
    """From the bottom up."""
    for facts in parent.get("layers", ()):
        if facts["type"] == "group":
            yield from _flattened(facts, look.within(facts), (*groups, facts))
        else:
            yield Layer(facts, look.within(facts), groups)
