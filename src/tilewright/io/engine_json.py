"""A board as plain JSON, for engines and scripts. map.schema.json describes it."""

import json
from typing import IO, Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, quote
from tilewright.io import manifest, moves
from tilewright.io.format import Reading, ReadOptions, WriteOptions
from tilewright.io.moves import StoredGathering, StoredPlan
from tilewright.io.parsing import DamageError, Json, parse_json, reporting_damage
from tilewright.io.renaming import apply_legend
from tilewright.routing import Router
from tilewright.scene import Scene

TYPE_NAMES = {"b": "boolean", "i": "integer", "f": "number", "O": "string"}
PYTHON_TYPES: dict[str, type] = {"boolean": bool, "integer": int, "number": float, "string": str}
# JSON has no numbers for these, so they are stored as text.
NOT_FINITE = ("NaN", "Infinity", "-Infinity")
MAX_JSON_CELLS = 2**22


class _StoredAttribute(Struct):
    type: Literal["boolean", "integer", "number", "string"]
    values: list[list[bool | int | float | str | None]]


class _Manifest(manifest.Manifest, kw_only=True):
    masks: dict[str, list[list[Annotated[int, Meta(ge=0, lt=2**16)]]]]
    attributes: dict[str, _StoredAttribute] = field(default_factory=dict)
    moves: StoredPlan | StoredGathering | None = None


def write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    board = scene.board
    if board.grid.window.area > MAX_JSON_CELLS:
        raise InputError(
            f"JSON is written for up to {MAX_JSON_CELLS:,} cells, and this map has "
            f"{board.grid.window.area:,}. Use .npz."
        )
    planes = {
        "directions": board.grid.directions,
        "passable": Router(board, "standard").free_cells().astype(int).tolist(),
        "masks": {name: masks.tolist() for name, masks in board.layers().items()},
        "attributes": {name: _attribute_json(board, name) for name in board.attribute_names},
    }
    document = manifest.serialize(board, planes)
    document["routes"] = [
        {"cells": route.array.tolist(), "cost": route.cost} for route in scene.routes
    ]
    if scene.wave is not None:
        document["wave"] = scene.wave.labels.tolist()
    if scene.field is not None:
        document["field"] = np.where(scene.field.mask, scene.field.cost, None).tolist()  # type: ignore[call-overload]
    if scene.moves is not None:
        if scene.moves.array.size > 2 * MAX_JSON_CELLS:
            raise InputError(
                f"JSON holds up to {MAX_JSON_CELLS:,} ticks times units. Use .csv or .npz."
            )
        document["moves"] = moves.as_json(scene.moves)
    lines = (
        f" {json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
        for key, value in document.items()
    )
    file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())
    return [] if scene.sight is None else ["the sight"]


def _attribute_json(board: Board, name: str) -> Json:
    plane = board.attribute(name)
    values = plane.astype(object)
    if plane.dtype.kind == "f":
        values[~np.isfinite(plane)] = list(map(json.dumps, plane[~np.isfinite(plane)].tolist()))
    values[~board.has_attribute(name)] = None
    return {"type": TYPE_NAMES[plane.dtype.kind], "values": values.tolist()}


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("This JSON file describes itself")
    with reporting_damage(".json"):
        stored = _parse(content)
        board = manifest.new_board(stored)
        with board.edit() as edit:
            for name, masks in stored.masks.items():
                edit.set_masks(name, _read_plane(name, masks, board, np.uint16))
            for name, attribute in stored.attributes.items():
                plane = _read_plane(name, attribute.values, board, object)
                is_set = np.not_equal(plane, None).astype(bool)  # type: ignore[call-overload]
                values = plane[is_set].tolist()
                if set(map(type, values)) != {PYTHON_TYPES[attribute.type]}:
                    values = [_read_value(value, attribute.type) for value in values]
                edit.set_attribute(name, is_set, values)
        saved = stored.moves and moves.from_stored(stored.moves, board)
    # Moves were planned for the map as it was saved.
    reading = Reading(board).with_source(
        moves=None if options.legend or options.terrains else saved
    )
    return apply_legend(reading.with_terrains(options.terrains), options.legend)


def _parse(content: bytes) -> _Manifest:
    document = parse_json(content)
    if document.get("format") != manifest.SIGNATURE:
        raise InputError(
            "This JSON is no map of Tilewright, Tiled, LDtk or Universal VTT. Open one of those."
        )
    return manifest.validate(document, _Manifest, ".json")


def _read_plane(name: str, rows: list[list[Any]], board: Board, dtype: type) -> NDArray[Any]:
    if len(rows) != board.grid.rows or set(map(len, rows)) != {board.grid.cols}:
        raise DamageError(f"{quote(name)} does not have the map's shape {board.shape}")
    return np.array(rows, dtype)


def _read_value(value: float | str, type_name: str) -> Any:
    """Another type serves if the value is equal, as 1.0 is to the integer 1."""
    if type_name == "number" and value in NOT_FINITE:
        return float(value)
    try:
        if (converted := PYTHON_TYPES[type_name](value)) == value:
            return converted
    except (ValueError, OverflowError):
        pass
    raise DamageError(f"{quote(value)} is no {type_name}")
