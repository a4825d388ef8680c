"""All of a board but its planes, as plain JSON values. Our own three formats share it."""

from dataclasses import asdict
from typing import Any

from tilewright.board import IMPASSABLE, Board, Outline, Recipe, Room, Terrain
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import InputError, quote, whole_number
from tilewright.grid import Grid

Manifest = dict[str, Any]

SIGNATURE = "tilewright-map"
VERSION = 2


def manifest_of(board: Board, planes: Manifest) -> Manifest:
    """`planes` are the format's own keys for masks and attributes."""
    return {
        "format": SIGNATURE,
        "version": VERSION,
        "grid": asdict(board.grid),
        "origin": board.origin,
        "edges": board.edges,
        "four_way": board.four_way,
        "terrains": [
            asdict(terrain) | {"cost": None if terrain.impassable else terrain.cost}
            for terrain in board.own_terrains
        ],
        **planes,
        "markers": dict(board.markers),
        "rooms": [
            {"kind": room.kind, "corners": room.outline.corners, "links": room.links}
            | ({"name": room.name} if room.name else {})
            for room in board.rooms
        ],
        "recipe": board.recipe and board.recipe._asdict(),
    }


def check_version(manifest: Manifest, extension: str) -> None:
    if manifest["format"] != SIGNATURE:
        raise ValueError(f"its format is {quote(manifest['format'])}")
    if whole_number("The file's version", manifest["version"], least=1) > VERSION:
        raise InputError(
            f"This map is in version {manifest['version']} of {extension}, and this Tilewright "
            f"reads up to version {VERSION}. Upgrade Tilewright to open it."
        )


def board_of(manifest: Manifest) -> Board:
    """With no terrain or attributes yet."""
    terrains = [
        Terrain(**stored | {"cost": IMPASSABLE if stored["cost"] is None else stored["cost"]})
        for stored in manifest["terrains"]
    ]
    # Version 1 has one flag for both of what a maze with walls between its cells needs.
    has_thin_walls = manifest["version"] == 1 and manifest.get("thin_walls") is True
    board = Board(
        Grid(**manifest["grid"]),
        terrains=[THIN_WALL, *terrains] if has_thin_walls else terrains,
        edges=manifest["edges"],
        origin=manifest["origin"],
        four_way=has_thin_walls or manifest.get("four_way") is True,
    )
    with board.edit() as edit:
        for name, cells in manifest["markers"].items():
            edit.mark(name, cells)
        edit.set_rooms(
            Room(room["kind"], Outline(room["corners"]), room["links"], room.get("name", ""))
            for room in manifest["rooms"]
        )
    if manifest["recipe"] is not None:
        board.recipe = read_recipe(**manifest["recipe"])
    return board


def read_recipe(generator: str, version: int, seed: int, options: dict[str, Any]) -> Recipe:
    version, seed = whole_number("A recipe's version", version), whole_number("A seed", seed)
    return Recipe(str(generator), version, seed, dict(options))
