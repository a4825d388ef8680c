"""Themes: a generator, its options and its furnishing, written as TOML."""

from dataclasses import field, fields, make_dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tilewright import files
from tilewright.errors import InputError, quote, require_choice
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.generator import Generator
from tilewright.generators.themes.stocking import stock
from tilewright.generators.themes.theme import read_theme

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
    dungeon = base.stacker._replace(stock=partial(stock, theme, base.stacker))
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
