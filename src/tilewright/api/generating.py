"""Making maps."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from tilewright.board import Board

if TYPE_CHECKING:
    from tilewright.files import FilePath

Function = TypeVar("Function", bound=Callable[..., Any])


def generate(name: "FilePath", *, seed: int | None = None, **options: Any) -> Board:
    """A new board from a generator, a theme or a theme's file. Further keywords are its options.

    One seed gives one map everywhere. An omitted seed is chosen, and kept in `board.recipe`.

    >>> generate("scatter", seed=7, terrain="hills", rows=4, cols=6)
    <Board 4×6 even-q: hills>
    """
    from tilewright import generators

    return generators.generate(name, seed, options)


def generate_levels(
    name: "FilePath", count: int, /, *, seed: int | None = None, **options: Any
) -> list[Board]:
    """Dungeon levels from the top down. Each one's goal lies over the next one's start.

    >>> upper, lower = generate_levels("crypt", 2, seed=3)
    >>> upper.markers["goal"] == lower.markers["start"]
    True
    """
    from tilewright import generators

    return list(generators.generate_levels(name, count, seed, options))


def register_generator(
    name: str, *, version: int = 1, dungeon: bool = False
) -> Callable[[Function], Function]:
    """A decorator that makes a function a generator. It takes an `Rng` and options with defaults.

    It returns a `Board`. With `dungeon`, it returns a rows × cols array that is true on the floor,
    and gets its outer wall, tunnels, stairs, locks and levels from us.
    """
    from tilewright import generators

    def register(function: Function) -> Function:
        generators.register(function, name, version, dungeon)
        return function

    return register
