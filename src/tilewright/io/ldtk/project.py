"""An LDtk project and its levels, as JSON whose types have been checked wherever we use it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from tilewright import files, schema
from tilewright.errors import InputError, Option, listing, located, quote
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.parsing import Json, parse_json

FIX = "Open the project in LDtk 1.0 or later, and save it there."
# The keys whose values are paths from the project's folder.
PICTURE_KEYS = ("relPath", "__tilesetRelPath", "bgRelPath")
LEVEL_FILE = "externalRelPath"
# It marks the layers and the tileset that we added.
OUR_TAG = "tilewright"

Length = Annotated[int, Meta(ge=1, le=2**24)]
Int32 = Annotated[int, Meta(ge=-(2**31), le=2**31)]
Share = Annotated[float, Meta(ge=-1000, le=1000)]
Value = Annotated[int, Meta(ge=0, le=2**31)]


class _IntGridValue(TypedDict):
    value: Value
    identifier: NotRequired[str | None]
    groupUid: NotRequired[int]


class _ValueGroup(TypedDict):
    uid: int
    identifier: NotRequired[str | None]


class _LayerDefinition(TypedDict):
    uid: int
    identifier: str
    intGridValues: list[_IntGridValue]
    uiFilterTags: NotRequired[list[str]]
    intGridValuesGroups: NotRequired[list[_ValueGroup]]


class _Tileset(TypedDict):
    tags: list[str]


class _Definitions(TypedDict):
    tilesets: list[_Tileset]
    layers: list[_LayerDefinition]


# Python would mangle these keys in a class.
_Field = TypedDict("_Field", {"__identifier": str, "__value": Any})
_Entity = TypedDict(
    "_Entity",
    {
        "__identifier": str,
        "__pivot": tuple[Share, Share],
        "__tags": NotRequired[list[str]],
        "px": tuple[Int32, Int32],
        "width": Int32,
        "height": Int32,
        "fieldInstances": list[_Field],
    },
)
_Layer = TypedDict(
    "_Layer",
    {
        "__identifier": str,
        "__type": str,
        "__cWid": Length,
        "__cHei": Length,
        "__gridSize": Length,
        "__pxTotalOffsetX": Int32,
        "__pxTotalOffsetY": Int32,
        "layerDefUid": int,
        "intGridCsv": list[Value],
        "entityInstances": list[_Entity],
    },
)


class _Level(TypedDict):
    identifier: str
    pxWid: Length
    pxHei: Length
    fieldInstances: list[_Field]
    layerInstances: list[_Layer]


class _LevelHeading(TypedDict):
    identifier: str
    externalRelPath: NotRequired[str | None]


class _World(TypedDict):
    levels: list[_LevelHeading]


class _Project(_World):
    defs: _Definitions
    defaultGridSize: Length
    worlds: NotRequired[list[_World]]


class Project:
    """A level's heading is the level itself, unless that lies in a file of its own."""

    def __init__(self, json: Json, dependencies: Dependencies) -> None:
        schema.convert(json, _Project, fix=FIX)
        self.json, self.dependencies = json, dependencies
        # The levels that have been read from files of their own, by those files' paths.
        self.external: dict[str, Json] = {}

    @property
    def headings(self) -> list[Json]:
        worlds = (self.json, *self.json.get("worlds", ()))
        return [heading for world in worlds for heading in world["levels"]]

    def heading(self, sheet: str | int | None) -> Json:
        """By its name or its number from 1, and by default the first."""
        headings, wanted = self.headings, str(1 if sheet is None else sheet).strip().casefold()
        names = [each["identifier"].casefold() for each in headings]
        for choices in (names, [str(number + 1) for number in range(len(names))]):
            if wanted in choices:
                return headings[choices.index(wanted)]
        if not headings:
            raise InputError("The project has no level. Add one in LDtk.")
        raise InputError(
            f"The project has no level {quote(sheet)}. Give ",
            Option("sheet"),
            f" a number up to {len(headings)}, or one of "
            f"{listing(each['identifier'] for each in headings)}.",
        )

    def level(self, heading: Json) -> Json:
        if heading.get("layerInstances") is not None or not heading.get(LEVEL_FILE):
            _check_level(heading)
            return heading
        if (name := resolve("", heading[LEVEL_FILE])) not in self.external:
            with files.naming(self.dependencies.path_of(name)):
                _check_level(level := parse_json(self.dependencies.read(name)))
            self.external[name] = level
        return self.external[name]

    def readable_levels(self) -> Iterator[Json]:
        for heading in self.headings:
            with suppress(InputError):
                yield self.level(heading)

    def definition_of(self, layer: Json) -> Json:
        uid, definitions = layer["layerDefUid"], self.json["defs"]["layers"]
        found: Json | None = next((each for each in definitions if each["uid"] == uid), None)
        if found is None:
            raise InputError(f"The layer {quote(layer['__identifier'])} has no definition. {FIX}")
        return found


def _check_level(level: Json) -> None:
    with located(f"In the level {quote(level.get('identifier'))}"):
        schema.convert(level, _Level, fix=FIX)
        for layer in layers_of(level, "IntGrid"):
            count, width, height = len(layer["intGridCsv"]), layer["__cWid"], layer["__cHei"]
            if count != width * height:
                raise InputError(
                    f"The IntGrid {quote(layer['__identifier'])} has {count:,} values, and "
                    f"{width} × {height} cells. {FIX}"
                )


def layers_of(level: Json, kind: str) -> list[Json]:
    """From the top down."""
    return [layer for layer in level["layerInstances"] if layer["__type"] == kind]


def is_ours(layer_definition: Json) -> bool:
    return OUR_TAG in layer_definition.get("uiFilterTags", ())


def field_values(owner: Json) -> Json:
    """Of a level or an entity."""
    return {field["__identifier"]: field["__value"] for field in owner["fieldInstances"]}


def tables_in(value: object) -> Iterator[Json]:
    """Every JSON object within a value, but for tiles, which are many and refer to nothing."""
    stack = [value]
    while stack:
        if isinstance(each := stack.pop(), dict):
            yield each
            stack += (part for key, part in each.items() if not key.endswith(("Tiles", "Csv")))
        elif isinstance(each, list):
            stack += each
