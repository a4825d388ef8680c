"""Reading JSON, and telling apart the formats that share its extension."""

import json
import re
from typing import Any

from tilewright.errors import InputError

Json = dict[str, Any]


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
        raise InputError(f"This is not whole JSON ({error}). Save or copy it again.") from None
    if not isinstance(found, dict):
        raise InputError(
            "This JSON is no object, as a map is. For a list of costs, use Board.from_costs."
        )
    return found


def _without_nulls(members: Json) -> Json:
    if None not in members.values():
        return members
    return {key: value for key, value in members.items() if value is not None}


def _has_key(key: str, content: bytes) -> bool:
    """Whether a key occurs anywhere. In UTF-16 its letters have zeros between them."""
    pattern = b"\0?".join(re.escape(bytes([byte])) for byte in f'"{key}"'.encode())
    return re.search(pattern + rb"[\0\s]*:", content) is not None


def is_tiled(content: bytes) -> bool:
    """Our own JSON, which has masks, may have any other key as the name of an attribute."""
    return _has_key("tilewidth", content) and not _has_key("masks", content)


def is_uvtt(content: bytes) -> bool:
    return _has_key("pixels_per_grid", content) and not _has_key("masks", content)
