"""Paths: in messages, confined to the studio's folder, and protected as a command's inputs."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path

from tilewright.errors import InputError, Option, located, quote

FilePath = str | os.PathLike[str]

_confinement: ContextVar[Path | None] = ContextVar("confinement", default=None)


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"{quote(path)} is not a file's path.")
    return Path(path)


def naming(path: Path) -> AbstractContextManager[None]:
    """Put the file's name before the message of any input error."""
    return located(str(path))


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """Within the block, files outside this folder can be neither read nor written."""
    earlier = _confinement.set(folder)
    try:
        yield
    finally:
        _confinement.reset(earlier)


def check_confined(path: Path, *also_allowed: Path) -> None:
    folder = _confinement.get()
    if folder is None:
        return
    if not any(map(Path(os.path.realpath(path)).is_relative_to, (folder, *also_allowed))):
        raise InputError(
            f"This lies outside {folder}, where the studio works. Copy it there, or start the "
            "studio with ",
            Option("folder"),
            ".",
        )


def referred(folder: Path, reference: str) -> Path:
    """The file that another one in `folder` names, perhaps with Windows' backslashes."""
    return Path(os.path.normpath(folder / as_path(reference.replace("\\", "/"))))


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
