"""The text of Godot's scenes and resources. A plain string is always written as text."""

import json
import math
import re
from collections.abc import Iterable, Mapping

from tilewright.io.markup import replace_unwritable

# Godot refuses some characters in a node's name, and reads others as part of a path.
NOT_IN_NAMES = re.compile(r"[^\w ,'()+-]")
LONGEST_NAME = 100
NOT_FINITE = {math.inf: "inf", -math.inf: "inf_neg"}


class Code(str):
    """It is written as it is, so it must hold none of the user's text."""


def call(name: str, *arguments: object) -> Code:
    """As in Vector2(1, 2)."""
    return Code(f"{name}({', '.join(map(literal, arguments))})")


def cell_vector(cell: tuple[int, int]) -> Code:
    """Godot has the column first."""
    return Code(f"Vector2i({cell[1]}, {cell[0]})")


def polygon(points: Iterable[Iterable[float]]) -> Code:
    return call("PackedVector2Array", *(length for point in points for length in point))


def literal(value: object) -> str:
    if isinstance(value, Code):
        return value
    if isinstance(value, str):
        return json.dumps(replace_unwritable(value), ensure_ascii=False)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and not math.isfinite(value):
        return NOT_FINITE.get(value, "nan")
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(each)}" for k, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    assert isinstance(value, int | float)
    return str(value)


def section(tag: str, properties: Mapping[str, object] | None = None, /, **heading: object) -> str:
    words = [tag, *(f"{key}={literal(value)}" for key, value in heading.items())]
    lines = (f"{key} = {literal(value)}\n" for key, value in (properties or {}).items())
    return f"[{' '.join(words)}]\n{''.join(lines)}\n"


def node_name(text: str) -> str:
    return NOT_IN_NAMES.sub("_", text[:LONGEST_NAME]).strip() or "_"
