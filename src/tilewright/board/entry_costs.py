"""What an entry cost may be, and the arrays of costs that users give in place of a board."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.errors import InputError, quote
from tilewright.grid import Cell, check_size

# The attribute that replaces a step's base cost on the cells that have it.
ENTRY_COST = "entry_cost"
# Far from overflow, even when summed over the largest map.
HIGHEST_COST = 1e100
LOWEST_COST = 1 / HIGHEST_COST


def is_entry_cost(values: NDArray[Any] | float) -> NDArray[np.bool_]:
    """Which numbers are positive costs, or else 0 or infinity, which are walls."""
    with np.errstate(over="ignore"):  # a long double may be too large, and is then no wall
        costs = np.asarray(values, np.float64)
    is_wall = (costs == 0) | (np.asarray(values) == np.inf)
    return np.asarray(is_wall | (costs >= LOWEST_COST) & (costs <= HIGHEST_COST))


def bad_entry_cost(value: object, place: object) -> InputError:
    return InputError(
        f"The cost at {place} is {quote(value)}: give a positive number from {LOWEST_COST:g} to "
        f"{HIGHEST_COST:g}, or 0 or infinity for a wall."
    )


CostPlane = NDArray[np.float64]


def read_cost_array(source: ArrayLike) -> CostPlane:
    """A private copy of a 2-D array or nested list of costs, with infinity for every wall."""
    array = _as_array(source)
    if array.ndim != 2 or array.size == 0:
        shown = quote(source) if array.ndim == 0 else f"an array of shape {array.shape}"
        raise InputError(
            f"Cannot route on {shown}: give a Board, or a 2-D array of entry costs with at least "
            "one cell. To read a file, use tw.load."
        )
    check_size(*array.shape)
    return entry_costs(array if array.dtype.kind in "biuf" else _as_numbers(array))


def entry_costs(values: NDArray[Any], corner: tuple[int, int] = (0, 0)) -> CostPlane:
    """A block of numbers as costs, with infinity for walls. `corner` is the block's first cell."""
    if values.dtype.kind not in "bu" and not (is_usable := is_entry_cost(values)).all():
        row, col = divmod(int(is_usable.argmin()), values.shape[1])
        raise bad_entry_cost(values[row, col], Cell(corner[0] + row, corner[1] + col))
    costs = np.array(values, np.float64, order="C")
    costs[values == 0] = np.inf
    return costs


def _as_array(source: Any) -> NDArray[Any]:
    # Masked cells are walls. The first test spares other callers the import of numpy.ma.
    if hasattr(source, "mask") and isinstance(source, np.ma.MaskedArray):
        return np.asarray(source.filled(0))
    try:
        return np.asarray(source)
    except ValueError:
        lengths = [len(row) if hasattr(row, "__len__") else 0 for row in source]
    for row, length in enumerate(lengths):
        if length != lengths[0]:
            raise InputError(
                f"Row {row} of the costs has {length} cells, but row 0 has {lengths[0]}: "
                "make every row the same length."
            )
    raise InputError("The costs are nested too deeply: give one number for each cell.")


def _as_numbers(array: NDArray[Any]) -> CostPlane:
    """Convert an array of Python objects, such as fractions, or say which one is no number."""
    numbers = np.empty(array.shape)
    for (row, col), value in np.ndenumerate(array):
        try:
            if array.dtype != object or isinstance(value, str | bytes):
                raise TypeError
            numbers[row, col] = float(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"The cost at {Cell(row, col)} is {quote(array.item(row, col))}: "
                "give a real number for each cell, with 0 for a wall."
            ) from None
    return numbers
