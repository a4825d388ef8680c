"""A file's content, or a message that says why it cannot be had."""

import os
from pathlib import Path
from typing import Any

from tilewright.errors import InputError
from tilewright.files.paths import check_confined, note_input

LARGEST_FILE = 2**30
# Our own themes lie here, and can be read from within any confinement.
PACKAGE = Path(os.path.realpath(__file__)).parent.parent


class MissingFile(InputError):
    """A file that was named is not there."""


def read_bytes(path: Path) -> bytes:
    check_confined(path, PACKAGE)
    note_input(path)
    try:
        if path.is_dir():
            raise InputError("This is a folder. Name a file inside it.")
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("This is a device or a pipe. Save the map to a file first.")
        if size > LARGEST_FILE:
            raise InputError(
                f"The file has {size:,} bytes, and the limit is {LARGEST_FILE:,}. "
                "Use a smaller map."
            )
        content = path.read_bytes()
    except FileNotFoundError:
        raise MissingFile("There is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read the file: {error.strerror}.") from None
    if not content:
        raise InputError("The file is empty. Save the map again.")
    return content


def holds(path: Path, content: bytes) -> bool:
    """Whether the file exists, and has exactly this content."""
    try:
        return (
            path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
        )
    except (OSError, ValueError):
        return False


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path))


def parse_toml(content: bytes) -> dict[str, Any]:
    """As UTF-8, or as the UTF-16 that Windows PowerShell writes, which json's one call tells."""
    import json  # both are imported here to keep `import tilewright` quick
    import tomllib

    try:
        return tomllib.loads(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"TOML is UTF-8, and line {line} of this file is not. Save the file as UTF-8."
        ) from None
    except (ValueError, RecursionError) as error:  # also an integer of thousands of digits
        raise InputError(f"This is not valid TOML: {error}.") from None
