"""A board as plain JSON, for engines and scripts. map.schema.json describes it."""

import json
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from tilewright.board import Board
from tilewright.drawing import PictureOptions
from tilewright.errors import InputError
from tilewright.io import manifest, moves
from tilewright.io.damage import as_whole
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.json_files import parse_json
from tilewright.routing import Router
from tilewright.scene import Scene

TYPES = {"b": "boolean", "i": "integer", "f": "number", "O": "string"}
READERS: dict[str, Callable[[Any], Any]] = {
    "boolean": bool,
    "integer": int,
    "number": float,
    "string": str,
}
MOST_JSON_CELLS = 2**22


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    board = scene.board
    if board.grid.window.area > MOST_JSON_CELLS:
        raise InputError(
            f"JSON is written for up to {MOST_JSON_CELLS:,} cells, and this map has "
            f"{board.grid.window.area:,}. Use .npz."
        )
    planes = {
        "directions": board.grid.directions,
        "passable": Router(board, "standard").free_cells().astype(int).tolist(),
        "masks": {name: masks.tolist() for name, masks in board.layers().items()},
        "attributes": {name: _attribute(board, name) for name in board.attribute_names},
    }
    document = manifest.manifest_of(board, planes)
    document["routes"] = [
        {"cells": route.array.tolist(), "cost": route.cost} for route in scene.routes
    ]
    if scene.wave is not None:
        document["wave"] = scene.wave.labels.tolist()
    if scene.field is not None:
        document["field"] = np.where(scene.field.mask, scene.field.cost, None).tolist()  # type: ignore[call-overload]
    if scene.moves is not None:
        if scene.moves.array.size > 2 * MOST_JSON_CELLS:
            raise InputError(
                f"JSON holds up to {MOST_JSON_CELLS:,} ticks times units. Use .csv or .npz."
            )
        document["moves"] = moves.as_json(scene.moves)
    lines = (
        f" {json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
        for key, value in document.items()
    )
    file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())
    return ["the sight"] * (scene.sight is not None)


def _attribute(board: Board, name: str) -> dict[str, Any]:
    plane = board.attribute(name)
    values = plane.astype(object)
    if plane.dtype.kind == "f":  # JSON has no number for these
        values[~np.isfinite(plane)] = list(map(json.dumps, plane[~np.isfinite(plane)].tolist()))
    values[~board.has_attribute(name)] = None
    return {"type": TYPES[plane.dtype.kind], "values": values.tolist()}


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("This JSON file describes itself")
    document = parse_json(content)
    if document.get("format") != manifest.SIGNATURE:
        raise InputError(
            "This JSON is no map of Tilewright, Tiled or Universal VTT. Open one of those."
        )
    with as_whole(".json"):
        manifest.check_version(document, ".json")
        usual: dict[str, Any] = {
            "terrains": [],
            "edges": "stop",
            "origin": (0, 0),
            "markers": {},
            "rooms": [],
            "recipe": None,
        }
        board = manifest.board_of(usual | document)
        with board.edit() as edit:
            for name, masks in document["masks"].items():
                edit.set_masks(name, masks)
            for name, stored in document.get("attributes", {}).items():
                values = np.array(stored["values"], object)
                if values.shape != board.shape:
                    raise ValueError(f"{name} has the shape {values.shape}, not {board.shape}")
                is_set = np.not_equal(values, None).astype(bool)  # type: ignore[call-overload]
                edit.set_attribute(
                    name, is_set, [_as(stored["type"], value) for value in values[is_set]]
                )
        saved = moves.from_json(document["moves"], board) if "moves" in document else None
    return Reading(board).noting(moves=saved)


def _as(kind: str, value: Any) -> Any:
    converted = READERS[kind](value)
    if converted != value and not (kind == "number" and value in ("NaN", "Infinity", "-Infinity")):
        raise ValueError(f"{value!r} is no {kind}")
    return converted
