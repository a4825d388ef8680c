"""Tilewright, the tile-map toolkit: generate a map, route across it, draw it and save it.

>>> import tilewright as tw
>>> level = tw.generate("rogue", seed=1)
>>> tw.route(level, "start", "goal").goal == level.markers["goal"][0]
True
"""

from tilewright.api import (
    check,
    generate,
    load,
    load_scenarios,
    render,
    render_text,
    route,
    save,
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
from tilewright.routing import Movement, Route, Router, Scenario, Wave

__version__ = "0.1.0"

__all__ = [
    "IMPASSABLE",
    "STANDARD_TERRAINS",
    "Board",
    "Cell",
    "Cells",
    "Edit",
    "Fault",
    "Geometry",
    "Grid",
    "InputError",
    "Movement",
    "NoRoute",
    "Outline",
    "Patch",
    "Recipe",
    "Room",
    "Route",
    "Router",
    "Scenario",
    "Terrain",
    "Tile",
    "TilewrightError",
    "Wave",
    "check",
    "generate",
    "load",
    "load_scenarios",
    "render",
    "render_text",
    "route",
    "save",
    "wave",
]
