"""What can be asked of a Rogue level."""

from dataclasses import dataclass, replace
from typing import Self

from tilewright.errors import InputError, whole_number
from tilewright.generators.dungeon.options import DungeonOptions, check_between
from tilewright.options import option

SMALLEST_ROOM = 4  # each way, walls included
USUAL_SECTORS = 9
DEEPEST = 1000
DARKEST_FROM = 11


@dataclass(frozen=True)
class RogueOptions(DungeonOptions):
    rows: int = option(24, "Rows of cells.")
    cols: int = option(80, "Columns of cells.")
    depth: int = option(1, "Deeper levels are darker, and hold more secrets, traps and gold.")
    sector_rows: int = option(3, "Rows of sectors, each with at most one room.")
    sector_cols: int = option(3, "Columns of sectors.")

    def check(self) -> None:
        check_between("depth", self.depth, 1, DEEPEST)
        for name in ("sector_rows", "sector_cols"):
            whole_number(name, getattr(self, name), least=1)
        if self.sectors < 2:
            raise InputError("One sector is too few: give 2 or more sector_rows or sector_cols.")

    def smallest(self) -> tuple[int, int, str]:
        """A sector holds the smallest room and a gap for corridors. The top ones lose row 0."""
        rows, cols = self.sector_rows * (SMALLEST_ROOM + 2), self.sector_cols * (SMALLEST_ROOM + 1)
        return rows, cols + 1, f"{self.sectors:,} rooms"

    def deeper(self) -> Self:
        return replace(self, depth=min(DEEPEST, self.depth + 1))

    @property
    def sectors(self) -> int:
        return self.sector_rows * self.sector_cols

    @property
    def gloom(self) -> float:
        """The chance that a room is dark. Mazes and secrets grow with it."""
        return min(1, (self.depth - 1) / (DARKEST_FROM - 1))

    def scaled(self, count: int) -> int:
        """A count that Rogue gives for nine sectors, for this many."""
        return count * self.sectors // USUAL_SECTORS
