"""What a theme adds to a finished level: its title, rails, secrets, traps and furniture."""

from typing import Any

import numpy as np

from tilewright.board import markers
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, SECRET_DOOR, TRAP, Level
from tilewright.generators.places import Flags
from tilewright.generators.themes.furnishing import furnish_rooms, litter_dead_ends
from tilewright.generators.themes.theme import Theme
from tilewright.log import log
from tilewright.rng import Rng


def stock(theme: Theme, base: Dungeon, level: Level, options: Any, rng: Rng) -> None:
    if base.stock is not None:
        base.stock(level, options, rng)
    start, naming = level.markers["start"][0], Rng(rng.seed, "title")  # one for all levels
    if theme.titles:
        level.attributes[markers.TITLE][start] = " ".join(map(naming.choice, theme.titles))
    from_start = level.mesh.spread(level.is_walkable, start)
    if theme.rails:
        level.rails.append(from_start.way_back(level.markers["goal"][0])[1:-1])
    if theme.secret_doors:
        # The ways to the goal, the keys and the locks stay in plain sight.
        may_hide = level.places == DOOR
        for name, places in level.markers.items():
            if name == "goal" or markers.is_key_or_lock(name):
                may_hide[from_start.way_back(places[0])] = False
        _turn_some(level, may_hide, theme.secret_doors, SECRET_DOOR, rng.stage("secrets"))
    if theme.traps:
        may_trap = level.is_bare & (level.places == CORRIDOR)
        _turn_some(level, may_trap, theme.traps, TRAP, rng.stage("traps"))
    if theme.rooms and not level.rooms:
        log.warning("This level has no rooms, so the theme's names and furniture are left out.")
    furnish_rooms(level, theme, rng.stage("furniture"))
    litter_dead_ends(level, theme.litter, rng.stage("litter"))


def _turn_some(level: Level, where: Flags, share: float, tile: int, rng: Rng) -> None:
    places = np.flatnonzero(where)
    level.places[places[rng.chance_each(share, places.shape)]] = tile
