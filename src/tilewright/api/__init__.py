"""The one-call functions.

Generators, pictures and files are imported on first use, so that a program that only routes
starts almost as fast as NumPy does.
"""

from tilewright.api.arguments import Result
from tilewright.api.generating import generate, generate_levels, register_generator
from tilewright.api.rendering import lay_out, players_version, render, render_text
from tilewright.api.searching import check, field, gather, plan, reach, route, wave
from tilewright.api.storing import load, load_scenarios, save, save_carving, save_sheets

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
    "wave",
]
