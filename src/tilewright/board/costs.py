"""What an entry cost may be. Arrays of costs, boards and files all go by this one rule."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote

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
