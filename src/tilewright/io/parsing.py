"""Parsing JSON, and reporting a file as damaged.

Only what a library raises about the file itself is caught here. Values are validated with
`tilewright.schema`, so a TypeError or a KeyError from a reader is our own bug, and shows as one.
"""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tilewright.errors import InputError
from tilewright.files import BYTES_SNIFFED

Json = dict[str, Any]

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError)
LONGEST_PROBLEM = 120


class DamageError(ValueError):
    """A problem, as a clause, found by code that does not know what kind of file it is reading."""


@contextmanager
def reporting_damage(extension: str) -> Iterator[None]:
    """Word a `DamageError` or a broken zip archive as an input error."""
    try:
        yield
        return
    except DamageError as error:
        problem = str(error)
    except BROKEN_ZIP as error:
        problem = f"it is cut short, or is not a zip archive: {str(error)[:LONGEST_PROBLEM]}"
    raise InputError(
        f"This {extension} file is damaged or incomplete ({problem}). Save or copy it again."
    )


@contextmanager
def refusing_deep_nesting() -> Iterator[None]:
    """For code that recurses as deep as a file's groups or values are nested."""
    try:
        yield
    except RecursionError:
        raise InputError("The file is nested too deeply to be a map. Save it again.") from None


def parse_json(content: bytes | str, *, drops_nulls: bool = False) -> Json:
    """A JSON object. Some programs write null for what they mean to leave out."""
    try:
        found = json.loads(content, object_hook=_without_nulls if drops_nulls else None)
    except UnicodeDecodeError as error:
        raise InputError(
            f"JSON is UTF-8, and byte {error.start + 1:,} of this file is not. Save it as UTF-8."
        ) from None
    except RecursionError:
        raise InputError("This JSON is nested too deeply to be a map.") from None
    except ValueError as error:
        raise InputError(
            f"This JSON is damaged or incomplete ({error}). Save or copy it again."
        ) from None
    if not isinstance(found, dict):
        raise InputError(
            "This JSON is no object, as a map is. For a list of costs, use Board.from_costs."
        )
    return found


def _without_nulls(members: Json) -> Json:
    if None not in members.values():
        return members
    return {key: value for key, value in members.items() if value is not None}


def has_key(key: str, content: bytes) -> bool:
    """Whether a key occurs anywhere. In UTF-16 its letters have zeros between them."""
    pattern = b"\0?".join(re.escape(bytes([byte])) for byte in f'"{key}"'.encode())
    return re.search(pattern + rb"[\0\s]*:", content) is not None


def is_tiled(content: bytes) -> bool:
    """Our own JSON, which has masks, may have any other key as the name of an attribute."""
    return has_key("tilewidth", content) and not has_key("masks", content)


def is_ldtk(content: bytes) -> bool:
    return has_key("jsonVersion", content) and not has_key("masks", content)


def is_npy(content: bytes) -> bool:
    return content.startswith(b"\x93NUMPY")


def is_tmx(content: bytes) -> bool:
    return re.search(rb"<map\s[^>]*\borientation\s*=", _start_of(content)) is not None


def is_ours(content: bytes) -> bool:
    return re.search(rb'"format"\s*:\s*"tilewright-map"', _start_of(content)) is not None


def _start_of(content: bytes) -> bytes:
    return content[:BYTES_SNIFFED].replace(b"\0", b"")


def is_uvtt(content: bytes) -> bool:
    return has_key("pixels_per_grid", content) and not has_key("masks", content)
