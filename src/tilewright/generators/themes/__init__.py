"""Themes: a dungeon generator, its options and its furnishing, written as TOML."""

from collections.abc import Callable
from dataclasses import fields, make_dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright import files
from tilewright.board import markers
from tilewright.errors import InputError, quote, require_choice
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, SECRET_DOOR, TRAP, Level
from tilewright.generators.generator import Generator, with_default
from tilewright.generators.themes.furnishing import furnish_rooms, litter_dead_ends
from tilewright.grid import Flags
from tilewright.log import log
from tilewright.rng import Rng

if TYPE_CHECKING:
    from tilewright.generators.themes.theme import Theme

STANDARD_THEMES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def theme_generator(
    path: Path, generators: dict[str, Generator], *, is_standard: bool = False
) -> Generator:
    """A theme's options are its generator's, with other defaults.

    A user's theme is checked at once. A standard one is checked on first use, so that listing the
    generators does not import msgspec.
    """

    @cache
    def get_theme() -> "Theme":
        from tilewright.generators.themes.theme import parse_theme

        return parse_theme(values)

    dungeons = [name for name, entry in generators.items() if entry.dungeon]
    with files.naming(path):
        values = files.read_toml(path)
        if not is_standard:
            get_theme()
        require_choice("generator", values["generator"], dungeons)
        base, defaults = generators[values["generator"]], dict(values.get("options", {}))
        if isinstance(defaults.get("templates"), str):
            defaults["templates"] = str(path.parent / defaults["templates"])
        try:
            options = _with_defaults(base.options, defaults)
            options()
        except InputError as error:  # as plain text, since these are the file's keys and no flags
            raise InputError(f"[options]: {error}") from None
    assert base.dungeon is not None
    dungeon = base.dungeon._replace(stock=partial(_stock, get_theme, base.dungeon))
    summary = values.get("summary", f"The theme {path.stem}.")
    generator = dungeon.generator(path.stem, summary, values.get("version", 1), options)
    return generator._replace(base=base.base or base.name)


@cache
def standard_theme(name: str) -> "Theme":
    from tilewright.generators.themes.theme import parse_theme

    return parse_theme(files.read_toml(STANDARD_THEMES[name]))


def level_title(theme: "Theme", seed: int) -> str:
    """It is the same on every level of a stack."""
    parts, rng = (theme.title,) if isinstance(theme.title, str) else theme.title, Rng(seed, "title")
    return " ".join(rng.choice((part,) if isinstance(part, str) else part) for part in parts)


def _with_defaults(options: type[Any], defaults: dict[str, Any]) -> type[Any]:
    known = {entry.name: entry for entry in fields(options)}
    changed = []
    for name, value in defaults.items():
        require_choice("option", name, known)
        if isinstance(value, list | dict):
            raise InputError(f"{name} cannot be {quote(value)}: give one value.")
        changed.append((name, known[name].type, with_default(known[name], value)))
    return make_dataclass(options.__name__, changed, bases=(options,), frozen=True)


def _stock(
    get_theme: Callable[[], "Theme"], base: Dungeon, level: Level, options: Any, rng: Rng
) -> None:
    """Add the theme's title, rails, secrets, traps and furniture to a finished level."""
    theme = get_theme()
    if base.stock is not None:
        base.stock(level, options, rng)
    start = level.markers["start"][0]
    if theme.title != ():
        level.attributes[markers.TITLE][start] = level_title(theme, rng.seed)
    from_start = level.flat.bfs(level.is_walkable, start)
    if theme.rails:
        level.rails.append(from_start.path_to_source(level.markers["goal"][0])[1:-1])
    if theme.secret_doors:
        # The ways to the goal, the keys and the locks stay in plain sight.
        may_hide = level.flat_tiles == DOOR
        for name, nodes in level.markers.items():
            if name == "goal" or markers.is_key_or_lock(name):
                may_hide[from_start.path_to_source(nodes[0])] = False
        _replace_some(level, may_hide, theme.secret_doors, SECRET_DOOR, rng.stage("secrets"))
    if theme.traps:
        may_trap = level.is_bare & (level.flat_tiles == CORRIDOR)
        _replace_some(level, may_trap, theme.traps, TRAP, rng.stage("traps"))
    if theme.rooms and not level.rooms:
        log.warning("This level has no rooms, so the theme's names and furniture are left out.")
    furnish_rooms(level, theme, rng.stage("furniture"))
    if theme.litter:
        litter_dead_ends(level, theme.litter, rng.stage("litter"))


def _replace_some(level: Level, where: Flags, share: float, tile: int, rng: Rng) -> None:
    nodes = np.flatnonzero(where)
    level.flat_tiles[nodes[rng.chance_each(share, nodes.shape)]] = tile
