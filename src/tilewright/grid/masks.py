"""Masks: a bit for each direction, clockwise from north, and then one for the center alone."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote, unknown_name

CENTER = "C"

MaskLike = int | np.integer | str | Iterable[str]
# A boolean for each cell. NumPy would call it a mask, which here is a set of sides.
Flags = NDArray[np.bool_]


def center_mask(directions: tuple[str, ...]) -> int:
    return 1 << len(directions)


def direction_index(directions: tuple[str, ...], name: object) -> int:
    """The bit number of a direction, named in either case."""
    if isinstance(name, str) and name.upper() in directions:
        return directions.index(name.upper())
    raise unknown_name("direction", name, directions)


def side_bits(directions: tuple[str, ...], names: str | Iterable[str]) -> int:
    """The bits of any set of names, even one that is not a valid mask."""
    bits = 0
    for name in names.split("_") if isinstance(names, str) else names:
        is_center = isinstance(name, str) and name.upper() == CENTER
        bits |= center_mask(directions) if is_center else 1 << direction_index(directions, name)
    return bits


def read_mask(directions: tuple[str, ...], mask: MaskLike) -> int:
    """A valid mask from its number, its name or its set of directions."""
    if isinstance(mask, int | np.integer) and not isinstance(mask, bool):
        bits = int(mask)
    elif isinstance(mask, Iterable):
        bits = side_bits(directions, mask)
    else:
        bits = 0
    center = center_mask(directions)
    if not 1 <= bits <= center:
        raise InputError(
            f"{quote(mask)} is not a mask: give one or more sides, as in "
            f"'{directions[0]}_{directions[1]}' or 1 to {center - 1}, or 'C' ({center}) alone."
        )
    return bits


def names_in(directions: tuple[str, ...], mask: int) -> list[str]:
    """The names of a valid mask's bits, clockwise from north."""
    return [name for bit, name in enumerate((*directions, CENTER)) if mask >> bit & 1]
