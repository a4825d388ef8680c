"""The one-call functions.

Generators, pictures and files are imported on first use, so that a program that only routes
starts almost as fast as NumPy does.
"""

from tilewright.api.maps import (
    Result,
    generate,
    generate_levels,
    lay_out,
    load,
    load_scenarios,
    load_terrains,
    players_version,
    register_generator,
    render,
    render_text,
    save,
    save_carving,
    save_sheets,
)
from tilewright.api.queries import check, field, gather, plan, reach, route, trace, wave

__all__ = [
    "Result",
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
    "trace",
    "wave",
]
