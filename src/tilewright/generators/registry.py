"""The generators and themes by name."""

import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, fields
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from tilewright import files
from tilewright.board import Board, Recipe
from tilewright.errors import InputError, quote, require_choice, whole_number
from tilewright.generators.accretion import ACCRETION
from tilewright.generators.bsp import BSP
from tilewright.generators.cellular import CELLULAR
from tilewright.generators.custom import make_generator
from tilewright.generators.generator import Generator, check_between
from tilewright.generators.maze import MAZE
from tilewright.generators.notched import NOTCHED
from tilewright.generators.rogue import ROGUE
from tilewright.generators.scatter import SCATTER
from tilewright.generators.themes import STANDARD_THEMES, theme_generator
from tilewright.generators.world import WORLD
from tilewright.rng import Rng

_ALGORITHMS = {
    entry.name: entry for entry in (WORLD, SCATTER, ROGUE, NOTCHED, ACCRETION, BSP, CELLULAR, MAZE)
}
GENERATORS = _ALGORITHMS | {
    name: theme_generator(path, _ALGORITHMS, is_standard=True)
    for name, path in STANDARD_THEMES.items()
}
_STANDARD = frozenset(GENERATORS)

# Installed packages name their generators' modules under this.
ENTRY_POINTS = "tilewright.generators"
# A seed that is chosen for the user is short enough to type again.
CHOSEN_SEEDS = 1_000_000
MAX_LEVELS = 100


def find(name: files.FilePath) -> Generator:
    """A generator or a theme by its name, or a theme by its file."""
    if isinstance(name, str) and name in GENERATORS:
        return GENERATORS[name]
    load_plugins()
    if isinstance(name, os.PathLike) or str(name).lower().endswith(".toml"):
        return theme_generator(files.as_path(name), GENERATORS)
    require_choice("generator", name, GENERATORS)
    return GENERATORS[name]


def register(function: Callable[..., Any], name: str, version: int, dungeon: bool) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*", name) or name in _STANDARD:
        raise InputError(
            f"{quote(name)} cannot name a generator: use letters, digits, _ and -, and not the "
            "name of one of ours."
        )
    version = whole_number("version", version, least=1)
    registration = function, name, version, bool(dungeon)
    GENERATORS[name] = make_generator(*registration)._replace(registration=registration)


@cache
def load_plugins() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        entry.load()


def generate(name: files.FilePath, seed: int | None, options: Mapping[str, Any]) -> Board:
    """With `levels` and `level` among the options, that one level of a stack."""
    rest = {key: value for key, value in options.items() if key not in ("levels", "level")}
    if len(rest) == len(options):
        generator, settings, rng, recipe = _prepare(name, seed, options)
        board = generator.build(settings, rng)
        board.recipe = recipe
        return board
    if "level" not in options or "levels" not in options:
        raise InputError(
            "For several levels, call generate_levels. For one, give level and levels."
        )
    stack = generate_levels(name, options["levels"], seed, rest)
    check_between("level", options["level"], 1, options["levels"])
    return next(islice(stack, options["level"] - 1, None))


def generate_levels(
    name: files.FilePath, count: int, seed: int | None, options: Mapping[str, Any]
) -> Iterator[Board]:
    check_between("levels", count, 1, MAX_LEVELS)
    generator, settings, rng, recipe = _prepare(name, seed, options)
    if generator.dungeon is None:
        raise InputError(f"{generator.name} has no stairs, so it has no levels: use a dungeon.")

    def with_recipe(number: int, board: Board) -> Board:
        in_stack = {"levels": int(count), "level": number}
        board.recipe = recipe._replace(options={**recipe.options, **in_stack})
        return board

    boards = generator.dungeon.stack(settings, count, rng)
    return (with_recipe(number, board) for number, board in enumerate(boards, start=1))


def recipe_of(name: files.FilePath, options: Mapping[str, Any]) -> Recipe:
    """The recipe for seed 0. Bad options are refused without making a map."""
    *_, recipe = _prepare(name, 0, options)
    return recipe


def _prepare(
    name: files.FilePath, seed: int | None, options: Mapping[str, Any]
) -> tuple[Generator, Any, Rng, Recipe]:
    """The generator, its checked options, its random stream, and the map's recipe."""
    generator = find(name)
    known = [field.name for field in fields(generator.options)]
    for key in options:
        require_choice(f"{generator.name} option", key, known)
    settings = generator.options(**{key: _plain(value) for key, value in options.items()})
    rng = Rng(seed_or_any(seed))
    recipe = Recipe(os.fspath(name), generator.version, rng.seed, asdict(settings))
    return generator, settings, rng.stage(generator.base or generator.name), recipe


def seed_or_any(seed: int | None) -> int:
    return secrets.randbelow(CHOSEN_SEEDS) if seed is None else seed


def _plain(value: Any) -> Any:
    """A plain Python value, so that the recipe can be stored."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if isinstance(value, np.generic) else value
