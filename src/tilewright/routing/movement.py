"""How a mover steps."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from tilewright.errors import InputError, quote, real_number, require_choice

DIAGONAL_RULES = ("clear", "corner", "always", "never")
DIAGONAL_COST_RANGE = (1e-6, 1e6)


@dataclass(frozen=True, kw_only=True)
class Movement:
    """The rules of a step. Hexes have no diagonals, and ignore both.

    `diagonals` says what a diagonal step needs of the two cells beside it: "clear" both free,
    "corner" one free, "always" nothing, and "never" forbids it. It costs `diagonal_cost` times as
    much as a straight step into the same cell.

    >>> Movement(diagonals="never").diagonals
    'never'
    """

    diagonals: str = "clear"
    diagonal_cost: float = math.sqrt(2)

    def __post_init__(self) -> None:
        require_choice("diagonal rule", self.diagonals, DIAGONAL_RULES)
        cost = real_number("diagonal_cost", self.diagonal_cost)
        lowest, highest = DIAGONAL_COST_RANGE
        if not lowest <= cost <= highest:
            raise InputError(
                f"diagonal_cost cannot be {quote(self.diagonal_cost)}: give {lowest:g} to "
                f"{highest:g}, or forbid diagonals with diagonals='never'."
            )
        object.__setattr__(self, "diagonal_cost", cost)


MOVEMENTS: Mapping[str, Movement] = MappingProxyType(
    {
        "standard": Movement(),
        "king": Movement(diagonals="always", diagonal_cost=1),
    }
)


def read_movement(movement: str | Movement) -> Movement:
    """A movement, given itself or by a preset's name."""
    if isinstance(movement, Movement):
        return movement
    require_choice("movement", movement, MOVEMENTS)
    return MOVEMENTS[movement]
