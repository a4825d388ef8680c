"""What a generator consists of."""

from collections.abc import Callable
from dataclasses import field
from typing import Any, NamedTuple, TypeVar

from tilewright.board import Board
from tilewright.rng import Rng

Value = TypeVar("Value")


class Generator(NamedTuple):
    """An entry of the registry. It drives both `tw.generate` and the command line.

    `options` is a frozen dataclass of `option` fields that checks its own values. `version` goes
    up whenever a seed's map changes.
    """

    name: str
    summary: str
    version: int
    options: type[Any]
    build: Callable[[Any, Rng], Board]


def option(default: Value, help: str) -> Value:
    """A field of an options dataclass, with the sentence that explains it to users."""
    return field(default=default, metadata={"help": help})
