"""The generators by name."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from tilewright.board import Board, Recipe
from tilewright.errors import require_choice
from tilewright.generators.rogue import ROGUE
from tilewright.generators.scatter import SCATTER
from tilewright.generators.world import WORLD
from tilewright.rng import Rng

GENERATORS = {generator.name: generator for generator in (WORLD, ROGUE, SCATTER)}

# A seed that is chosen for the user is short enough to type again.
CHOSEN_SEEDS = 1_000_000


def generate(name: str, seed: int | None, options: Mapping[str, Any]) -> Board:
    require_choice("generator", name, GENERATORS)
    generator = GENERATORS[name]
    for key in options:
        require_choice(f"{name} option", key, [field.name for field in fields(generator.options)])
    # Plain Python values, so that the recipe can be stored.
    plain = {
        key: item.item() if isinstance(item, np.generic) else item for key, item in options.items()
    }
    settings = generator.options(**plain)
    rng = Rng(secrets.randbelow(CHOSEN_SEEDS) if seed is None else seed)
    board = generator.build(settings, rng.stage(name))
    board.recipe = Recipe(name, generator.version, rng.seed, asdict(settings))
    return board
