"""Tilewright, the tile-map toolkit: generate a map, route across it, draw it and save it.

>>> import tilewright as tw
>>> level = tw.generate("rogue", seed=1)
>>> tw.route(level, "start", "goal").goal == level.markers["goal"][0]
True
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tilewright.api import (
    check,
    field,
    gather,
    generate,
    generate_levels,
    lay_out,
    load,
    load_scenarios,
    load_terrains,
    plan,
    players_version,
    reach,
    register_generator,
    render,
    render_text,
    route,
    save,
    save_carving,
    save_sheets,
    trace,
    wave,
)
from tilewright.board import (
    ICONS,
    IMPASSABLE,
    STANDARD_TERRAINS,
    Board,
    Edit,
    Outline,
    Patch,
    Place,
    Recipe,
    Room,
    Terrain,
    Tile,
)
from tilewright.checking import Fault
from tilewright.errors import InputError, NoPlan, NoRoute, TilewrightError
from tilewright.grid import Cell, Cells, Geometry, Grid, Window
from tilewright.rng import Rng
from tilewright.routing import MOVEMENTS, Field, Movement, Route, Router, Scenario, Wave
from tilewright.sight import Sight, sees, visible

if TYPE_CHECKING:
    from tilewright.drawing.picture import Picture
    from tilewright.generators.dungeon.template import Template
    from tilewright.routing.crowds.crowd import Crowd
    from tilewright.routing.crowds.moves import Gathering, Haul, Plan
    from tilewright.routing.levels import Journey, LevelRouter
    from tilewright.routing.search import Search
    from tilewright.scene.fog import Fog
    from tilewright.scene.tint import Tint
    from tilewright.surveys.report import Survey
    from tilewright.surveys.run import survey

__version__ = "0.1.0"

__all__ = [
    "ICONS",
    "IMPASSABLE",
    "MOVEMENTS",
    "STANDARD_TERRAINS",
    "Board",
    "Cell",
    "Cells",
    "Crowd",
    "Edit",
    "Fault",
    "Field",
    "Fog",
    "Gathering",
    "Geometry",
    "Grid",
    "Haul",
    "InputError",
    "Journey",
    "LevelRouter",
    "Movement",
    "NoPlan",
    "NoRoute",
    "Outline",
    "Patch",
    "Picture",
    "Place",
    "Plan",
    "Recipe",
    "Rng",
    "Room",
    "Route",
    "Router",
    "Scenario",
    "Search",
    "Sight",
    "Survey",
    "Template",
    "Terrain",
    "Tile",
    "TilewrightError",
    "Tint",
    "Wave",
    "Window",
    "check",
    "field",
    "gather",
    "generate",
    "generate_levels",
    "lay_out",
    "load",
    "load_scenarios",
    "load_terrains",
    "plan",
    "players_version",
    "reach",
    "register_generator",
    "render",
    "render_text",
    "route",
    "save",
    "save_carving",
    "save_sheets",
    "sees",
    "survey",
    "trace",
    "visible",
    "wave",
]


# These bring modules with them that most programs never need.
_IMPORTED_ON_FIRST_USE = {
    "Crowd": "routing.crowds.crowd",
    "Fog": "scene.fog",
    "Gathering": "routing.crowds.moves",
    "Haul": "routing.crowds.moves",
    "Journey": "routing.levels",
    "LevelRouter": "routing.levels",
    "Picture": "drawing.picture",
    "Plan": "routing.crowds.moves",
    "Search": "routing.search",
    "Survey": "surveys.report",
    "survey": "surveys.run",
    "Template": "generators.dungeon.template",
    "Tint": "scene.tint",
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_FIRST_USE:
        raise AttributeError(f"module 'tilewright' has no attribute {name!r}")
    return getattr(import_module(f"tilewright.{_IMPORTED_ON_FIRST_USE[name]}"), name)


def __dir__() -> list[str]:
    return __all__
