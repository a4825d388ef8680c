"""What a generator consists of, and checks for the values of its options."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from tilewright.board import Board
from tilewright.errors import InputError, quote, real_number, whole_number
from tilewright.rng import Rng


class Stacker(Protocol):
    def stack(self, options: Any, count: int, rng: Rng) -> Iterator[Board]:
        """Levels whose stairs line up."""


class Generator(NamedTuple):
    """An entry of the registry. It drives both `tw.generate` and the command line.

    `options` is a frozen dataclass of `option` fields that checks its own values. `version` goes
    up whenever a seed's map changes. Only dungeons have a `stacker`.
    """

    name: str
    summary: str
    version: int
    options: type[Any]
    build: Callable[[Any, Rng], Board]
    stacker: Stacker | None = None
    # A theme draws from its base's random stream, so that renaming its file changes no map.
    base: str = ""
    # For a user's own, the arguments that register it again in another process.
    registration: tuple[Any, ...] = ()


def check_share(name: str, value: object) -> None:
    if not 0 <= real_number(name, value) <= 1:
        raise InputError(
            f"{name} cannot be {quote(value)}: give a number from 0 to 1, such as 0.5 for half."
        )


def check_between(name: str, value: object, lowest: int, highest: int) -> None:
    if not lowest <= whole_number(name, value) <= highest:
        raise InputError(f"{name} cannot be {quote(value)}: give {lowest:,} to {highest:,}.")
