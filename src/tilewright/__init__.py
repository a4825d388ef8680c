"""Tilewright, the tile-map toolkit: generate a map, route across it, draw it and save it.

>>> import tilewright as tw
>>> level = tw.generate("rogue", seed=1)
>>> tw.route(level, "start", "goal").goal == level.markers["goal"][0]
True
"""

from typing import TYPE_CHECKING

from tilewright.api import (
    check,
    field,
    generate,
    generate_levels,
    lay_out,
    load,
    load_scenarios,
    reach,
    register_generator,
    render,
    render_text,
    route,
    save,
    save_carving,
    save_sheets,
    wave,
)
from tilewright.board import (
    IMPASSABLE,
    STANDARD_TERRAINS,
    Board,
    Edit,
    Outline,
    Patch,
    Recipe,
    Room,
    Terrain,
    Tile,
)
from tilewright.checking import Fault
from tilewright.errors import InputError, NoRoute, TilewrightError
from tilewright.grid import Cell, Cells, Geometry, Grid
from tilewright.rng import Rng
from tilewright.routing import MOVEMENTS, Field, Movement, Route, Router, Scenario, Wave
from tilewright.sight import Sight, sees, visible

if TYPE_CHECKING:
    from tilewright.generators.dungeon.template import Template

__version__ = "0.1.0"

__all__ = [
    "IMPASSABLE",
    "MOVEMENTS",
    "STANDARD_TERRAINS",
    "Board",
    "Cell",
    "Cells",
    "Edit",
    "Fault",
    "Field",
    "Geometry",
    "Grid",
    "InputError",
    "Movement",
    "NoRoute",
    "Outline",
    "Patch",
    "Recipe",
    "Rng",
    "Room",
    "Route",
    "Router",
    "Scenario",
    "Sight",
    "Template",
    "Terrain",
    "Tile",
    "TilewrightError",
    "Wave",
    "check",
    "field",
    "generate",
    "generate_levels",
    "lay_out",
    "load",
    "load_scenarios",
    "reach",
    "register_generator",
    "render",
    "render_text",
    "route",
    "save",
    "save_carving",
    "save_sheets",
    "sees",
    "visible",
    "wave",
]


def __getattr__(name: str) -> object:
    """`Template` brings the generators with it, which most programs never need."""
    if name == "Template":
        from tilewright.generators.dungeon.template import Template

        return Template
    raise AttributeError(f"module 'tilewright' has no attribute {name!r}")
