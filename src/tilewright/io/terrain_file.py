"""Reads the user's own terrains from TOML: a table for each, with the arguments of `Terrain`."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from tilewright import files, schema
from tilewright.board import STANDARD_TERRAINS, Terrain
from tilewright.errors import InputError, located, quote

EXAMPLE = 'Write each terrain under its name, as in [bog], like = "marsh" and color = "#55663A".'


class _Entry(Struct, forbid_unknown_fields=True):
    """Only the keys and the types are checked here. `Terrain` checks the values themselves."""

    like: str = ""
    color: str | list[int] = ""
    sprite: str = ""
    sheet: str = ""
    kind: str = ""
    cost: float | str = 0
    blocks_sight: bool = False
    two_way: bool = False
    joins: str | list[str] = ""
    height: float = 0


def load_terrains(location: files.FilePath) -> list[Terrain]:
    path, terrains = files.as_path(location), dict[str, Terrain]()
    with files.naming(path):
        tables = files.read_toml(path)
        if list(tables) in (["terrains"], ["terrain"]):  # people often put a heading over them all
            (tables,) = tables.values()
        if not isinstance(tables, dict) or not tables:
            raise InputError(f"The file has no terrain. {EXAMPLE}")
        for name, values in tables.items():
            if not isinstance(values, dict):
                raise InputError(f"{name} = {quote(values)} stands above every terrain. {EXAMPLE}")
            with located(f"[{name}]"):
                terrains[name] = _read_terrain(name, values, path.parent, terrains)
    return list(terrains.values())


def _read_terrain(
    name: str, values: dict[str, Any], folder: Path, earlier: Mapping[str, Terrain]
) -> Terrain:
    schema.convert(values, _Entry, fix=EXAMPLE)
    values |= {
        key: files.referred(folder, values[key]) for key in {"sprite", "sheet"} & values.keys()
    }
    if values.get("cost") == "impassable":
        values["cost"] = math.inf
    if values.get("like") in earlier:
        values["like"] = earlier[values["like"]]
    standard = STANDARD_TERRAINS.get(name)
    if standard is not None and values.get("kind", standard.kind) == standard.kind:
        values.setdefault("like", standard)  # so it keeps the rules that the file does not give
    return Terrain(name, **values)
