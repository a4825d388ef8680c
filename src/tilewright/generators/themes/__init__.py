"""Themes: a generator, its options and its furnishing, written as TOML."""

from dataclasses import field, fields, make_dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tilewright import files
from tilewright.board import markers
from tilewright.errors import InputError, quote, require_choice
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, SECRET_DOOR, TRAP, Level
from tilewright.generators.generator import Generator
from tilewright.generators.themes.furnishing import furnish_rooms, litter_dead_ends
from tilewright.generators.themes.theme import Theme, read_theme
from tilewright.log import log
from tilewright.rng import Rng

STANDARD_THEMES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def theme_generator(path: Path, generators: dict[str, Generator]) -> Generator:
    """A theme's options are its generator's, with other defaults."""
    bases = {
        name: entry for name, entry in generators.items() if isinstance(entry.stacker, Dungeon)
    }
    with files.naming(path):
        theme = read_theme(path, list(bases))
        base = bases[theme.generator]
        try:
            options = _with_defaults(base.options, theme.options)
            options()
        except InputError as error:
            raise InputError(f"[options]: {error}") from None
    assert isinstance(base.stacker, Dungeon)
    dungeon = base.stacker._replace(stock=partial(_stock, theme, base.stacker))
    generator = dungeon.generator(path.stem, theme.summary, theme.version, options)
    return generator._replace(base=base.base or base.name)


def _with_defaults(options: type[Any], defaults: dict[str, Any]) -> type[Any]:
    known = {entry.name: entry for entry in fields(options)}
    for name in defaults:
        require_choice("option", name, known)
    for name, value in defaults.items():
        if isinstance(value, list | dict):
            raise InputError(f"{name} cannot be {quote(value)}: give one value.")
    changed = [
        (name, known[name].type, field(default=value, metadata=known[name].metadata))
        for name, value in defaults.items()
    ]
    return make_dataclass(options.__name__, changed, bases=(options,), frozen=True)


def _stock(theme: Theme, base: Dungeon, level: Level, options: Any, rng: Rng) -> None:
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


def _turn_some(level: Level, where: Any, share: float, tile: int, rng: Rng) -> None:
    places = np.flatnonzero(where)
    level.places[places[rng.chance_each(share, places.shape)]] = tile
