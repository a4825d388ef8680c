"""What a generator consists of."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from tilewright.board import Board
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
