"""The error for a file that could be read in several ways, with the options that settle it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from tilewright.errors import InputError


class Choice(NamedTuple):
    """An option of `load`, and a value for it as it would be typed, with no shell's quotes."""

    flag: Literal["wall", "legend", "range", "sheet"]
    value: str


class AmbiguousMap(InputError):
    """`choices` are those that the message offers, in its order."""

    def __init__(self, message: str, choices: Iterable[Choice] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


def either_range(message: str, *names: str) -> AmbiguousMap:
    return AmbiguousMap(message, (Choice("range", name) for name in names))
