"""The manifest: all of a board but its planes, as JSON values. .twmap, .npz and JSON share it."""

import base64
import math
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from tilewright import schema
from tilewright.board import ICONS, IMPASSABLE, Board, Outline, Place, Recipe, Room, Terrain
from tilewright.board.terrain import RULES, THIN_WALL
from tilewright.errors import InputError, quote, require_choice
from tilewright.grid import Cell, Grid
from tilewright.io.parsing import DamageError, Json

SIGNATURE = "tilewright-map"
VERSION = 3

Coordinate = Annotated[int, Meta(gt=-(2**31), lt=2**31)]
Pair = tuple[Coordinate, Coordinate]
Index = Annotated[int, Meta(ge=0)]


class _StoredGrid(Struct, forbid_unknown_fields=True):
    rows: int
    cols: int
    layout: str = "square"
    wrap: str = "none"


class StoredTerrain(Struct, forbid_unknown_fields=True):
    """An infinite `cost` or `height` is None, as JSON has no infinity.

    Here and in a place, a picture is an index into the manifest's `pictures`.
    """

    name: str
    cost: float | None
    kind: str = "area"
    blocks_sight: bool = False
    two_way: bool = False
    joins: tuple[str, ...] = ()
    height: float | UnsetType | None = UNSET
    like: str | None = None
    color: str | None = None
    sprite: Index | None = None
    sheet: Index | None = None

    def to_terrain(self, pictures: list[bytes]) -> Terrain:
        fields = structs.asdict(self)
        fields |= {key: _picture(fields[key], pictures) for key in ("sprite", "sheet")}
        fields["cost"] = IMPASSABLE if self.cost is None else self.cost
        if self.height is None:
            fields["height"] = math.inf
        elif self.height is UNSET:
            del fields["height"]
        return Terrain(**fields)


def _serialize_rules(terrain: Terrain) -> Json:
    values = ((key, getattr(terrain, key)) for key in ("name", *RULES))
    fields = {key: None if value == math.inf else value for key, value in values}
    if terrain._own_height is None:
        del fields["height"]
    return fields


class StoredRoom(Struct):
    """`Outline` checks the corners. Copying them here too would keep the garbage collector busy."""

    kind: str
    corners: list[Any]
    links: tuple[int, ...]
    name: str = ""
    note: str = ""


class _StoredPlace(Struct, forbid_unknown_fields=True):
    cell: Pair
    name: str
    icon: str | Index | None = None
    note: str = ""
    secret: bool = False

    def to_place(self, pictures: list[bytes]) -> Place:
        if isinstance(self.icon, str):  # which must never be taken for a file's path
            require_choice("icon", self.icon, ICONS)
        cell, icon = Cell(*self.cell), _picture(self.icon, pictures)
        return Place(cell, self.name, icon=icon, note=self.note, secret=self.secret)


def _picture(value: str | int | None, pictures: list[bytes]) -> str | bytes | None:
    if not isinstance(value, int):
        return value
    if value >= len(pictures):
        raise DamageError(f"it has no picture {quote(value)}")
    return pictures[value]


class StoredRecipe(Struct):
    generator: str
    version: int
    seed: int
    options: dict[str, Any]


class _Header(Struct):
    format: str
    version: Annotated[int, Meta(ge=1)]


class Manifest(_Header, kw_only=True):
    """Each format adds its own keys for masks and attributes, in a subclass."""

    grid: _StoredGrid
    origin: Pair = (0, 0)
    edges: str = "stop"
    four_way: bool = False
    # Version 1 has this one flag for both four_way and a fence that blocks sight.
    thin_walls: bool = False
    terrains: list[StoredTerrain] = []
    markers: dict[str, list[Pair]] = {}
    rooms: list[StoredRoom] = []
    places: list[_StoredPlace] = []
    pictures: list[bytes] = []
    recipe: StoredRecipe | None = None


AnyManifest = TypeVar("AnyManifest", bound=Manifest)


def serialize(board: Board, planes: Json) -> Json:
    """`planes` are the format's own keys."""
    pictures: dict[bytes, int] = {}

    def without_defaults(**fields: object) -> Json:
        return {
            key: pictures.setdefault(each, len(pictures)) if isinstance(each, bytes) else each
            for key, each in fields.items()
            if each
        }

    return {
        "format": SIGNATURE,
        "version": VERSION,
        "grid": asdict(board.grid),
        "origin": board.origin,
        "edges": board.edges,
        "four_way": board.four_way,
        "terrains": [
            _serialize_rules(each)
            | without_defaults(
                like=each.like, color=each._own_color, sprite=each.sprite, sheet=each.sheet
            )
            for each in board.own_terrains
        ],
        **planes,
        "markers": dict(board.markers),
        "rooms": [
            {"kind": room.kind, "corners": room.outline.corners, "links": room.links}
            | without_defaults(name=room.name, note=room.note)
            for room in board.rooms
        ],
        "places": [without_defaults(**vars(place)) for place in board.places],
        "pictures": [base64.b64encode(png).decode() for png in pictures],
        "recipe": board.recipe and board.recipe._asdict(),
    }


def validate(document: Json, kind: type[AnyManifest], extension: str) -> AnyManifest:
    """The version comes first, as a newer file may differ in anything else."""
    fix = f"This {extension} file is damaged or incomplete: correct it, or save or copy it again."
    header = schema.convert(document, _Header, fix=fix)
    if header.format != SIGNATURE:
        raise DamageError(f"its format is {quote(header.format)}")
    if header.version > VERSION:
        raise InputError(
            f"This map is in version {quote(header.version)} of {extension}, and this Tilewright "
            f"reads up to version {VERSION}. Upgrade Tilewright to open it."
        )
    return schema.convert(document, kind, fix=fix)


def new_board(manifest: Manifest) -> Board:
    """With no masks or attributes yet."""
    terrains = [each.to_terrain(manifest.pictures) for each in manifest.terrains]
    has_thin_walls = manifest.version == 1 and manifest.thin_walls
    board = Board(
        Grid(**structs.asdict(manifest.grid)),
        terrains=[THIN_WALL, *terrains] if has_thin_walls else terrains,
        edges=manifest.edges,
        origin=manifest.origin,
        four_way=has_thin_walls or manifest.four_way,
    )
    with board.edit() as edit:
        for name, cells in manifest.markers.items():
            edit.mark(name, cells)
        edit.set_rooms(
            Room(room.kind, Outline(room.corners), room.links, room.name, room.note)
            for room in manifest.rooms
        )
        edit.set_places(place.to_place(manifest.pictures) for place in manifest.places)
    if manifest.recipe is not None:
        board.recipe = Recipe(**structs.asdict(manifest.recipe))
    return board
