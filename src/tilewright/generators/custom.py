"""Makes a generator of a user's function."""

import inspect
from collections.abc import Callable
from dataclasses import fields, make_dataclass
from typing import Any

import numpy as np

from tilewright.board import Board
from tilewright.errors import InputError, quote
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.connectivity import connect_regions, widen_diagonals
from tilewright.generators.dungeon.level import CORRIDOR, FLOOR, Level
from tilewright.generators.dungeon.options import DungeonOptions
from tilewright.generators.generator import Generator, with_default
from tilewright.options import option
from tilewright.rng import Rng

OPTION_TYPES = (bool, int, float, str)
# The command line and recipes use these names.
RESERVED = (
    *("seed", "levels", "level", "output", "picture", "help", "style", "sheets", "pitch"),
    *("scale", "bare", "numbers", "window", "for_players"),
    *("seeds", "where", "rank", "best", "movement", "workers", "scheduler", "restart", "maps"),
    *("histograms", "table", "sheet", "measures", "executor", "progress", "keep_rows", "name"),
)
RESERVED_BY_DUNGEONS = ("check", "smallest", "grid", "deeper")


def make_generator(
    function: Callable[..., Any], name: str, version: int, dungeon: bool
) -> Generator:
    """Make a generator of a user's function, which takes an `Rng` and options with defaults."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    shared = {entry.name: entry for entry in fields(DungeonOptions)} if dungeon else {}
    reserved = RESERVED + RESERVED_BY_DUNGEONS if dungeon else RESERVED
    declared = []
    for parameter in parameters:
        if parameter.name in shared and parameter.default is parameter.empty:
            continue
        if type(parameter.default) not in OPTION_TYPES or parameter.name in reserved:
            raise InputError(
                f"The generator {name!r} cannot have the option {parameter.name!r}: after the "
                "random stream, each parameter needs a number, text or boolean as its default, and "
                "a name that is not one of our own, such as seed, levels, scale or grid."
            )
        default = parameter.default
        entry = shared.get(parameter.name)
        declaration = option(default, "") if entry is None else with_default(entry, default)
        declared.append((parameter.name, type(default), declaration))
    bases = (DungeonOptions,) if dungeon else ()
    options = make_dataclass("Options", declared, bases=bases, frozen=True)
    summary = (inspect.getdoc(function) or f"The generator {name}.").splitlines()[0]

    def call(settings: Any, rng: Rng) -> Any:
        return function(rng, **{entry.name: getattr(settings, entry.name) for entry in parameters})

    def build(settings: Any, rng: Rng) -> Board:
        board = call(settings, rng)
        if not isinstance(board, Board):
            raise InputError(
                f"The generator {name!r} returned {quote(board)}. Return a Board, or register it "
                "with dungeon=True and return an array of floor."
            )
        return board

    def dig(level: Level, settings: Any, rng: Rng) -> None:
        _dig_floor(level, name, call(settings, rng))

    if dungeon:
        return Dungeon(dig).generator(name, summary, version, options)
    return Generator(name, summary, version, options, build)


def _dig_floor(level: Level, name: str, floor: object) -> None:
    if not isinstance(floor, np.ndarray) or floor.dtype != bool or floor.shape != level.grid.shape:
        found = quote(floor)
        if isinstance(floor, np.ndarray):
            found = f"{floor.dtype} of shape {floor.shape}"
        raise InputError(
            f"The generator {name!r} returned {found}. Return an array of booleans of shape "
            f"{level.grid.shape}, true on the floor."
        )
    if not floor[1:-1, 1:-1].any():
        raise InputError(f"The generator {name!r} returned no floor inside the outer wall.")
    level.flat_tiles[floor.ravel() & level.flat.is_inner] = FLOOR
    connect_regions(level, CORRIDOR)
    widen_diagonals(level, FLOOR)
