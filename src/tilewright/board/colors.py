"""The user's colors, in the form that a board stores them: "#RRGGBB"."""

import re
from collections.abc import Iterable

import numpy as np

from tilewright.errors import InputError, quote

# How much red, green and blue count in a color's brightness.
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def code_of(color: Iterable[int]) -> str:
    """Red, green and blue as "#RRGGBB"."""
    return "#" + bytes(color).hex().upper()


def read_color(what: str, color: object) -> str:
    """From a code, a name in CSS such as "teal", or (red, green, blue)."""
    if isinstance(color, str) and re.fullmatch("#?[0-9A-Fa-f]{6}", color):
        return "#" + color.removeprefix("#").upper()
    from PIL import ImageColor  # late, as Pillow slows the start of every program

    try:
        parts = ImageColor.getrgb(color.strip()) if isinstance(color, str) else color
        if isinstance(parts, tuple | list) and len(parts) == 3:
            return code_of(parts)
    except (ValueError, TypeError):
        pass
    raise InputError(
        f'{what} cannot be {quote(color)}: give a code such as "#1B5E3A", a name such as "teal", '
        "or red, green and blue from 0 to 255."
    )
