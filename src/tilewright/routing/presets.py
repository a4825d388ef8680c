"""The movements that come with Tilewright, and finding one by name or by file."""

import os
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from tilewright.board import IMPASSABLE, Board
from tilewright.errors import require_choice
from tilewright.routing.movement import Movement

MovementLike = str | os.PathLike[str] | Movement

_PRESETS = (
    Movement(name="standard"),
    Movement(name="walker", terrain_costs={"locked_door": IMPASSABLE, "secret_door": IMPASSABLE}),
    Movement(name="king", diagonals="always", diagonal_cost=1),
    Movement(
        name="foot", cap=3, terrain_costs={"hills": 1, "marsh": 2, "rocky": 1, "escarpment": 2}
    ),
    Movement(name="motorized", base_cost=2, cap=6),
    Movement(name="amphibious", base_cost=2, cap=6, terrain_costs={"river": 0, "super_river": 2}),
    Movement(
        name="ship",
        only_on=("water",),
        other_terrain_cost=0,
        terrain_costs={"wall": IMPASSABLE},
        link_costs={},
    ),
    Movement(
        name="flyer",
        other_terrain_cost=0,
        terrain_costs={"wall": IMPASSABLE},
        link_costs={},
        furniture_cost=0,
    ),
    # A diagonal track needs no room beside it.
    Movement(name="train", base_cost=IMPASSABLE, link_costs={"rail": 1}, diagonals="always"),
)

MOVEMENTS: Mapping[str, Movement] = MappingProxyType({preset.name: preset for preset in _PRESETS})


def usual_movement(source: object, preset: str = "standard") -> Movement:
    """The preset, but with no diagonals in a maze file whose walls lie between its cells."""
    if isinstance(source, Board) and source.four_way:
        return replace(MOVEMENTS[preset], diagonals="never", name="four-way")
    return MOVEMENTS[preset]


def read_movement(movement: MovementLike) -> Movement:
    """A movement, given itself, by a preset's name, or as a TOML file."""
    if isinstance(movement, Movement):
        return movement
    if isinstance(movement, os.PathLike) or str(movement).lower().endswith(".toml"):
        from tilewright.routing.movement_file import load_movement  # spares start-up the parser

        return load_movement(movement, MOVEMENTS)
    require_choice("movement", movement, MOVEMENTS)
    return MOVEMENTS[movement]
