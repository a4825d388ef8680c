"""Reads a movement from TOML. Its keys are the fields of `Movement`, and `extends`."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import msgspec

from tilewright import files, schema
from tilewright.errors import InputError, require_choice
from tilewright.routing.movement import MOVEMENTS, Movement

EXTENDS = "extends"
EXAMPLE = 'Write keys as in size = 2 and diagonals = "never", and costs under [terrain_costs].'
# Only the keys and the tables are checked here. `Movement` checks the values themselves.
KEYS: dict[str, Any] = {EXTENDS: str} | {
    each.name: dict[str, Any]
    if each.type == Mapping[str, float]
    else bool | int | float | str | list[str]
    for each in fields(Movement)
}
MovementFile = msgspec.defstruct(
    "MovementFile", [(key, kind, None) for key, kind in KEYS.items()], forbid_unknown_fields=True
)


def load_movement(location: files.FilePath) -> Movement:
    path = files.as_path(location)
    with files.naming(path):
        rules = files.read_toml(path)
        schema.convert(rules, MovementFile, fix=EXAMPLE)
        extended = rules.pop(EXTENDS, "standard")
        require_choice(f"preset for {EXTENDS}", extended, MOVEMENTS)
        preset = MOVEMENTS[extended]
        tables = {key: value for key, value in rules.items() if isinstance(value, dict)}
        for key, table in tables.items():
            # In TOML, a key written below a table's heading belongs to that table.
            if misplaced := table.keys() & KEYS:
                raise InputError(
                    f"{min(misplaced)} stands under [{key}]. Move it above every table."
                )
            rules[key] = {**getattr(preset, key), **table}
        rules.setdefault("name", path.name)
        return replace(preset, **rules)
