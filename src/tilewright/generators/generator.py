"""What a generator consists of, and the kinds of option that it may have."""

from collections.abc import Callable, Collection
from dataclasses import Field, dataclass, field, fields
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tilewright.board import Board
from tilewright.errors import bad_value, real_number, require_choice, whole_number
from tilewright.grid import LAYOUTS
from tilewright.options import option
from tilewright.rng import Rng

if TYPE_CHECKING:
    from tilewright.generators.dungeon.building import Dungeon


class Generator(NamedTuple):
    """An entry of the registry. It drives both `tw.generate` and the command line.

    `options` is a frozen dataclass of `option` fields that checks its own values. `version` goes
    up whenever a seed's map changes. Only a generator with a `dungeon` makes several levels.
    """

    name: str
    summary: str
    version: int
    options: type[Any]
    build: Callable[[Any, Rng], Board]
    dungeon: "Dungeon | None" = None
    # A theme draws from its base's random stream, so that renaming its file changes no map.
    base: str = ""
    # For a user's own, the arguments that register it again in another process.
    registration: tuple[Any, ...] = ()


@dataclass(frozen=True)
class GeneratorOptions:
    """The base of a generator's options. It checks those that the functions below declare."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if check := each.metadata.get("check"):
                check(each.name, getattr(self, each.name))


def share_option(default: float, help: str, lowest: float = 0, highest: float = 1) -> Any:
    def check(name: str, value: object) -> None:
        if not lowest <= real_number(name, value) <= highest:
            raise bad_value(
                name, value, f"give a number from {lowest} to {highest}, where 0.5 is half"
            )

    return _with_check(option(default, f"{help}: {lowest} to {highest}."), check)


def count_option(default: int, help: str, lowest: int, highest: int) -> Any:
    check = partial(check_between, lowest=lowest, highest=highest)
    return _with_check(option(default, f"{help}: {lowest:,} to {highest:,}."), check)


def choice_option(default: str, help: str, choices: Collection[str]) -> Any:
    return _with_check(option(default, help, choices), partial(require_choice, choices=choices))


def layout_option(default: str) -> Any:
    return choice_option(default, "square, even-q, odd-q, even-r or odd-r.", LAYOUTS)


def _with_check(declared: Any, check: Callable[[str, object], None]) -> Any:
    return field(default=declared.default, metadata=declared.metadata | {"check": check})


def with_default(declared: Field[Any], default: object) -> Any:
    """The same option with another default, for a subclass."""
    return field(default=default, metadata=declared.metadata)


def check_between(name: str, value: object, lowest: int, highest: int) -> None:
    if not lowest <= whole_number(name, value) <= highest:
        raise bad_value(name, value, f"give {lowest:,} to {highest:,}")
