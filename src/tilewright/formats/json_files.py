"""Reading JSON, and telling apart the formats that share its extension."""

import json
import re
from typing import Any

from tilewright import files
from tilewright.errors import InputError


def parse_json(content: bytes) -> dict[str, Any]:
    try:
        found = json.loads(files.decode(content))
    except RecursionError:
        raise InputError("This JSON is nested too deeply to be a map.") from None
    except ValueError as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"This is not whole JSON ({error}). Save or copy it again.") from None
    if not isinstance(found, dict):
        raise InputError(
            "This JSON is no object, as a map is. For a list of costs, use Board.from_costs."
        )
    return found


def has_key(key: str, content: bytes) -> bool:
    """Whether a key occurs anywhere. In UTF-16 its letters have zeros between them."""
    return (
        re.search(
            b"\0?".join(re.escape(bytes([byte])) for byte in f'"{key}"'.encode()) + rb"[\0\s]*:",
            content,
        )
        is not None
    )
