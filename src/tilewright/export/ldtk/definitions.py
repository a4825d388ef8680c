"""Adds levels, layers, fields and kinds of entity to a project, each with an id of its own."""

import math
import re
import uuid
from collections.abc import Iterable
from itertools import chain, count
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from tilewright import schema
from tilewright.export.ldtk import templates
from tilewright.io.ldtk.project import FIX, OUR_TAG, Int32, Length, Project, Share, Value
from tilewright.io.parsing import Json

# By the type that games see, the editor's own.
FIELD_TYPES = {"String": "F_String", "Multilines": "F_Text", "Bool": "F_Bool"}
# What a field that cannot be null has by default.
ZEROS = {"Int": 0, "Float": 0, "Bool": False, "Color": "#000000"}


class _Default(TypedDict):
    params: tuple[Any]


_Field = TypedDict(
    "_Field",
    {
        "uid": int,
        "identifier": str,
        "__type": str,
        "isArray": bool,
        "canBeNull": bool,
        "defaultOverride": _Default | None,
    },
)


class _Entity(TypedDict):
    uid: int
    identifier: str
    color: str
    width: Length
    height: Length
    pivotX: Share
    pivotY: Share
    tags: list[str]
    fieldDefs: list[_Field]


class _Tileset(TypedDict):
    uid: int
    tags: list[str]
    relPath: str | None
    pxWid: Int32
    tileGridSize: Length
    spacing: Int32
    padding: Int32


class _Definitions(TypedDict):
    entities: list[_Entity]
    levelFields: list[_Field]
    tilesets: list[_Tileset]


class _EntityIds(TypedDict):
    entityIid: str


class _Listed(TypedDict):
    iids: _EntityIds


class _Contents(TypedDict):
    instancesData: NotRequired[list[_Listed]]
    instances: NotRequired[list[_EntityIds]]


class _Tile(TypedDict):
    d: Annotated[list[Value], Meta(min_length=1)]
    t: int


class _Layer(TypedDict):
    gridTiles: list[_Tile]


class _Level(TypedDict):
    worldX: Int32
    worldY: Int32
    layerInstances: list[_Layer]


class _Project(TypedDict):
    toc: NotRequired[list[_Contents]]
    iid: str
    nextUid: int
    defs: _Definitions


class Definitions:
    """It checks what reading did not need. Ids follow from the project's, and not from chance."""

    def __init__(self, project: Project) -> None:
        schema.convert(project.json, _Project, fix=FIX)
        self.project, self.json = project, project.json["defs"]

    def check_level(self, level: Json) -> None:
        schema.convert(level, _Level, fix=FIX)

    def new_uid(self) -> int:
        self.project.json["nextUid"] += 1
        return int(self.project.json["nextUid"] - 1)

    def new_iid(self) -> str:
        return iid_for(f"{self.project.json['iid']} {self.new_uid()}")

    def add_layer(
        self, name: str, kind: str, size: int, *, on_top: bool, **settings: object
    ) -> Json:
        """Every level gets one. Returns its definition."""
        identifier = distinct_identifier(name, self.json["layers"])
        named = {"identifier": identifier, "uid": self.new_uid(), "gridSize": size}
        definition = (
            named | templates.layer_definition(kind) | {"uiFilterTags": [OUR_TAG]} | settings
        )
        self.json["layers"].insert(0 if on_top else len(self.json["layers"]), definition)
        for level in self.project.readable_levels():
            rows, cols = (math.ceil(level[key] / size) for key in ("pxHei", "pxWid"))
            layer = {"__identifier": identifier, "__type": kind, "__cWid": cols, "__cHei": rows}
            layer |= {"__gridSize": size, "iid": self.new_iid(), "levelId": level.get("uid")}
            layer |= {"layerDefUid": definition["uid"]} | templates.layer()
            layer["__tilesetDefUid"] = definition["tilesetDefUid"]
            layer["intGridCsv"] = [0] * (rows * cols if kind == "IntGrid" else 0)
            level["layerInstances"].insert(0 if on_top else len(level["layerInstances"]), layer)
        return definition

    def add_entity(self, name: str, size: int, color: str, **settings: object) -> Json:
        named = {
            "identifier": distinct_identifier(name, self.json["entities"]),
            "uid": self.new_uid(),
        }
        look = {"width": size, "height": size, "color": color}
        self.json["entities"].append(
            added := named | look | templates.entity_definition() | settings
        )
        return added

    def new_field(self, name: str, kind: str, **settings: object) -> Json:
        named = {"identifier": name, "uid": self.new_uid()}
        types = {"__type": kind, "type": FIELD_TYPES[kind]}
        return (
            named | types | templates.field_definition() | {"canBeNull": kind != "Bool"} | settings
        )


def iid_for(text: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(text)))


def distinct_identifier(name: str, others: Iterable[Json]) -> str:
    """LDtk allows only ASCII letters, digits and underscores, and no digit first."""
    plain = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    taken = {each["identifier"].casefold() for each in others}
    choices = chain([plain], (f"{plain}_{number}" for number in count(2)))
    return next(each for each in choices if each.casefold() not in taken)


def field_instance(definition: Json, value: object = None) -> Json:
    """With no value, it has its definition's default."""
    kind, stored = definition["__type"], []
    if value is not None:
        stored = [{"id": "V_Bool" if isinstance(value, bool) else "V_String", "params": [value]}]
    elif definition["isArray"]:
        value = []
    elif default := definition["defaultOverride"]:
        value = default["params"][0]
        value = f"#{value:06X}" if kind == "Color" and isinstance(value, int) else value
    elif not definition["canBeNull"]:
        value = ZEROS.get(kind)
    named = {"__identifier": definition["identifier"], "__type": kind, "defUid": definition["uid"]}
    return named | {"__value": value, "__tile": None, "realEditorValues": stored}
