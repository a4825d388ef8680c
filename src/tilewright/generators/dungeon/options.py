"""The options that dungeon generators share, and their checks."""

import math
from dataclasses import dataclass
from typing import Self

from tilewright.errors import InputError, count_of, whole_number
from tilewright.generators.dungeon.level import LIQUIDS
from tilewright.generators.generator import (
    GeneratorOptions,
    choice_option,
    count_option,
    share_option,
)
from tilewright.grid import Grid
from tilewright.options import option

LARGEST_LEVEL = 2048 * 2048
CELLS_PER_LOCK = 110


@dataclass(frozen=True)
class DungeonOptions(GeneratorOptions):
    rows: int = option(30, "Rows of cells.")
    cols: int = option(48, "Columns of cells.")
    locks: int = count_option(0, "How many locked doors, each with its key", 0, 20)

    def __post_init__(self) -> None:
        rows, cols = whole_number("rows", self.rows), whole_number("cols", self.cols)
        super().__post_init__()
        self.check()
        size = f"{rows:,} rows × {cols:,} cols"
        fewest_rows, fewest_cols, what = self.smallest()
        needed = CELLS_PER_LOCK * (self.locks + 1) if self.locks else 0
        if rows < fewest_rows or cols < fewest_cols or rows * cols < needed:
            fewest_rows = max(fewest_rows, min(rows, math.isqrt(needed)) or math.isqrt(needed))
            fewest_cols = max(fewest_cols, -(-needed // fewest_rows))
            locks = f" and {count_of(self.locks, 'lock')}" if self.locks else ""
            raise InputError(
                f"{what}{locks} do not fit in {size}: that needs at least {fewest_rows} rows × "
                f"{fewest_cols} cols."
            )
        if rows * cols > LARGEST_LEVEL:
            raise InputError(
                f"A level of {size} is too large: the limit is {LARGEST_LEVEL:,} cells "
                "(2048 × 2048)."
            )

    def check(self) -> None:
        """Refuse what the options' declarations do not, such as two that conflict."""

    def smallest(self) -> tuple[int, int, str]:
        """The fewest rows and cols, and words for what needs them, for the error message."""
        return 7, 7, "Two stairs"

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, "square")

    def deeper(self) -> Self:
        """The options for the level below."""
        return self


@dataclass(frozen=True)
class LakeOptions(DungeonOptions):
    lakes: float = share_option(0, "About what share of the floor is lakes")
    liquid: str = choice_option("water", "What fills them: water, lava or chasm.", LIQUIDS)
