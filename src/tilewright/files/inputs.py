"""Keeps a command from replacing any file that it has read."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from tilewright.errors import InputError, Option

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def inputs_protected() -> Iterator[None]:
    earlier = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(earlier)


def allow_replacing_inputs() -> None:
    """For the rest of the protected block."""
    _inputs.set(None)


def note_input(path: Path) -> None:
    if (inputs := _inputs.get()) is not None:
        inputs.add(path)


def check_not_input(path: Path) -> None:
    if any(is_same_file(path, read) for read in _inputs.get() or ()):
        raise InputError(
            f"{path} is an input, and writing would replace it. Choose another name, or add ",
            Option("force", True),
            ".",
        )


def is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):  # one of them does not exist
        return False
