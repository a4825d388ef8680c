"""The manifest: all of a board but its planes, as JSON values. .twmap, .npz and JSON share it."""

import math
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from tilewright import schema
from tilewright.board import IMPASSABLE, Board, Outline, Recipe, Room, Terrain
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import InputError, quote
from tilewright.grid import Grid
from tilewright.io.parsing import DamageError, Json

SIGNATURE = "tilewright-map"
VERSION = 2

Coordinate = Annotated[int, Meta(gt=-(2**31), lt=2**31)]
Pair = tuple[Coordinate, Coordinate]


class _StoredGrid(Struct, forbid_unknown_fields=True):
    rows: int
    cols: int
    layout: str = "square"
    wrap: str = "none"


class StoredTerrain(Struct, forbid_unknown_fields=True):
    """An infinite `cost` or `height` is None, as JSON has no infinity."""

    name: str
    cost: float | None
    kind: str = "area"
    blocks_sight: bool = False
    two_way: bool = False
    joins: tuple[str, ...] = ()
    height: float | UnsetType | None = UNSET

    def to_terrain(self) -> Terrain:
        fields = structs.asdict(self)
        fields["cost"] = IMPASSABLE if self.cost is None else self.cost
        if self.height is None:
            fields["height"] = math.inf
        elif self.height is UNSET:
            del fields["height"]
        return Terrain(**fields)


def _serialize_terrain(terrain: Terrain) -> Json:
    fields = {key: None if value == math.inf else value for key, value in asdict(terrain).items()}
    if terrain._own_height is None:
        del fields["height"]
    return fields


class StoredRoom(Struct):
    """`Outline` checks the corners. Copying them here too would keep the garbage collector busy."""

    kind: str
    corners: list[Any]
    links: tuple[int, ...]
    name: str = ""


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
    recipe: StoredRecipe | None = None


AnyManifest = TypeVar("AnyManifest", bound=Manifest)


def serialize(board: Board, planes: Json) -> Json:
    """`planes` are the format's own keys."""
    return {
        "format": SIGNATURE,
        "version": VERSION,
        "grid": asdict(board.grid),
        "origin": board.origin,
        "edges": board.edges,
        "four_way": board.four_way,
        "terrains": [_serialize_terrain(terrain) for terrain in board.own_terrains],
        **planes,
        "markers": dict(board.markers),
        "rooms": [
            {"kind": room.kind, "corners": room.outline.corners, "links": room.links}
            | ({"name": room.name} if room.name else {})
            for room in board.rooms
        ],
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
    terrains = [each.to_terrain() for each in manifest.terrains]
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
            Room(room.kind, Outline(room.corners), room.links, room.name) for room in manifest.rooms
        )
    if manifest.recipe is not None:
        board.recipe = Recipe(**structs.asdict(manifest.recipe))
    return board
