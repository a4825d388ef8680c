"""What can be asked of a world."""

from dataclasses import dataclass

from tilewright.errors import InputError, quote, real_number, require_choice, whole_number
from tilewright.grid import Grid
from tilewright.options import option

HEX_LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")
USUAL_WATER = {"continent": 0.44, "islands": 0.6, "inland": 0.05}
WINDS = ("west", "east", "north", "south")
MOST_WATER = 0.9
SHORTEST_SIDE = 6
MOST_CELLS = 2048 * 2048
MOST_PLAYERS = 16


@dataclass(frozen=True)
class WorldOptions:
    rows: int = option(28, "Rows of hexes.")
    cols: int = option(48, "Columns of hexes.")
    layout: str = option(
        "even-q", "even-q or odd-q (flat tops), even-r or odd-r (pointy).", HEX_LAYOUTS
    )
    shape: str = option("continent", "continent, islands or inland.", USUAL_WATER)
    water: float | None = option(
        None, f"The share of hexes under water, 0 to {MOST_WATER}. By default it suits the shape."
    )
    wind: str = option("west", "Where the rain comes from: west, east, north or south.", WINDS)
    towns: int | None = option(None, "How many towns. By default it suits the land's area.")
    players: int = option(0, f"How many fair starts to mark: 0, or 2 to {MOST_PLAYERS}.")

    def __post_init__(self) -> None:
        require_choice("hex layout", self.layout, HEX_LAYOUTS)
        require_choice("shape", self.shape, USUAL_WATER)
        require_choice("wind", self.wind, WINDS)
        self._check_size()
        if self.water is not None and not 0 <= real_number("water", self.water) <= MOST_WATER:
            raise InputError(
                f"water cannot be {quote(self.water)}: give a share from 0 to {MOST_WATER}, such "
                "as 0.4 for 40% of the hexes."
            )
        if self.towns is not None:
            whole_number("towns", self.towns, least=0)
        if whole_number("players", self.players) not in (0, *range(2, MOST_PLAYERS + 1)):
            raise InputError(
                f"players cannot be {self.players}: give 2 to {MOST_PLAYERS}, or 0 for none. "
                "Every world has a start for one."
            )

    def _check_size(self) -> None:
        rows, cols = whole_number("rows", self.rows), whole_number("cols", self.cols)
        size = f"A world of {rows:,} rows × {cols:,} cols"
        if min(rows, cols) < SHORTEST_SIDE:
            raise InputError(f"{size} is too small: give at least {SHORTEST_SIDE} of each.")
        if rows * cols > MOST_CELLS:
            raise InputError(
                f"{size} is too large: the limit is {MOST_CELLS:,} hexes (2048 × 2048)."
            )

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, self.layout)

    @property
    def water_share(self) -> float:
        return USUAL_WATER[self.shape] if self.water is None else self.water
