"""Reads a movement from TOML. Its keys are the fields of `Movement`, and `extends`."""

from collections.abc import Mapping
from dataclasses import fields, replace

from tilewright import files
from tilewright.errors import InputError, require_choice
from tilewright.routing.movement import Movement

EXTENDS = "extends"
TABLES = ("terrain_costs", "attribute_costs", "link_costs")


def load_movement(location: files.FilePath, presets: Mapping[str, Movement]) -> Movement:
    path = files.as_path(location)
    with files.naming(path):
        rules = files.read_toml(path)
        keys = [EXTENDS, *(field.name for field in fields(Movement))]
        for key, value in rules.items():
            require_choice("key", key, keys)
            # In TOML, a key written below a table's heading belongs to that table.
            for misplaced in value.keys() & set(keys) if isinstance(value, dict) else ():
                raise InputError(f"{misplaced} stands under [{key}]. Move it above every table.")
        extended = rules.pop(EXTENDS, "standard")
        require_choice(f"preset for {EXTENDS}", extended, presets)
        preset = presets[extended]
        for key in TABLES:
            if isinstance(rules.get(key), dict):
                rules[key] = {**getattr(preset, key), **rules[key]}
        rules.setdefault("name", path.name)
        return replace(preset, **rules)
