"""A world's options, and the grid that follows from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tilewright.board import Board
from tilewright.errors import (
    InputError,
    Message,
    Option,
    OptionName,
    bad_value,
    real_number,
    require_choice,
    whole_number,
)
from tilewright.generators.flat_grid import LINE_SPACING, STEP
from tilewright.generators.generator import (
    GeneratorOptions,
    check_between,
    choice_option,
    count_option,
)
from tilewright.generators.world.climate import CLIMATES
from tilewright.grid import Grid
from tilewright.log import log
from tilewright.options import option

HEX_LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")
USUAL_ROWS, USUAL_COLS = 28, 48
USUAL_WATER = {"continent": 0.44, "islands": 0.6, "inland": 0.05}
PLANETS_WATER = USUAL_WATER | {"continent": 0.6, "islands": 0.68}
WINDS = ("west", "east", "north", "south")
WRAPS = ("none", "cols")
RIVERS = ("centers", "sides")
MAX_WATER = 0.9
SHORTEST_SIDE = 6
MAX_CELLS = 2048 * 2048
MAX_PLAYERS, MAX_COUNTRIES, MAX_SITES = 16, 250, 10_000


@dataclass(frozen=True)
class WorldOptions(GeneratorOptions):
    """`api.world_inputs` reads the user's files, so here `sketch` and `heightmap` are boards."""

    rows: int = option(USUAL_ROWS, "Rows of hexes. With a sketch, they suit that by default.")
    cols: int = option(USUAL_COLS, "Columns of hexes.")
    layout: str = option(
        "even-q", "even-q or odd-q (flat tops), even-r or odd-r (pointy).", HEX_LAYOUTS
    )
    shape: str = choice_option("continent", "continent, islands or inland.", USUAL_WATER)
    water: float | None = option(
        None, f"The share of hexes under water, 0 to {MAX_WATER}. By default it suits the shape."
    )
    wind: str = choice_option("west", "Where rain comes from: west, east, north or south.", WINDS)
    towns: int | None = option(None, "How many towns. By default it suits the land's area.")
    players: int = option(0, f"How many fair starts to mark: 0, or 2 to {MAX_PLAYERS}.")
    wrap: str = choice_option("none", "cols makes a planet, whose east joins its west.", WRAPS)
    climate: str = choice_option("temperate", "temperate, arctic, desert or tropical.", CLIMATES)
    rivers: str | None = option(
        None,
        "Whether rivers run through hexes' centers (the default) or along their sides.",
        RIVERS,
    )
    countries: int = count_option(0, "How many countries", 0, MAX_COUNTRIES)
    sites: int = count_option(0, "How many ruins, lairs, dungeons and the like", 0, MAX_SITES)
    names: Any = option(
        None, "A file of your own names, or a language such as norse.", metavar="FILE"
    )
    sketch: Any = option(None, "A rough picture or map to make the world from.", metavar="FILE")
    legend: tuple[str, ...] | None = option(
        None, "What the sketch's colors mean: 'red=town,purple=marsh'.", metavar="PAIRS"
    )
    heightmap: Any = option(None, "A gray picture of the ground: light is high.", metavar="FILE")

    def __post_init__(self) -> None:
        _checked_grid(self.rows, self.cols, self.layout, self.wrap)
        super().__post_init__()
        if self.rivers is not None:
            require_choice("course of rivers", self.rivers, RIVERS)
        if self.water is not None and not 0 <= real_number("water", self.water) <= MAX_WATER:
            fix = f"give a share from 0 to {MAX_WATER}, such as 0.4 for 40% of the hexes"
            raise bad_value("water", self.water, fix)
        towns = self.countries if self.towns is None else self.towns
        if whole_number(OptionName("towns"), towns, least=0) < self.countries:
            raise InputError(
                "Each country needs a town for its capital: give at least ",
                Option("towns", self.countries),
                ", or fewer countries.",
            )
        self._check_names_are_used()
        if whole_number("players", self.players) not in (0, *range(2, MAX_PLAYERS + 1)):
            fix = f"give 2 to {MAX_PLAYERS}, or 0 for none. Every world has a start for one"
            raise bad_value("players", self.players, fix)

    def _check_names_are_used(self) -> None:
        lists = self.names if isinstance(self.names, Mapping) else {}
        by_country = lists["towns"] if isinstance(lists.get("towns"), Mapping) else ()
        if by_country and not self.countries:
            needed = Option("countries", len(by_country))
            raise InputError("These names of towns are listed by country: add ", needed, ".")
        for kind in ("countries", "sites"):
            if lists.get(kind) and not getattr(self, kind):
                needed = Option(kind, len(lists[kind]))
                log.warning(Message(f"Your names of {kind} are not used: add ", needed, "."))

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, self.layout, self.wrap)

    @property
    def water_share(self) -> float:
        usual = PLANETS_WATER if self.grid.wraps_cols else USUAL_WATER
        return usual[self.shape] if self.water is None else self.water


def grid_to_suit(model: Board | tuple[int, int], options: Mapping[str, Any]) -> Grid:
    """What the options leave out follows a board, or the width and height of a picture."""
    rows, cols, layout, wrap = map(options.get, ("rows", "cols", "layout", "wrap"))
    own = model.grid if isinstance(model, Board) else None
    if layout is None:
        layout = own.layout if own and own.is_hex else WorldOptions.layout
    if wrap is None:
        wrap = "cols" if own and own.wraps_cols else WorldOptions.wrap
    has_flat_tops = str(layout).endswith("q")
    if isinstance(model, Board):
        (down, across), area = model.shape, model.grid.window.area
    else:
        col_width, row_height = (LINE_SPACING, STEP) if has_flat_tops else (STEP, LINE_SPACING)
        across, down, area = model[0] * row_height, model[1] * col_width, USUAL_ROWS * USUAL_COLS
    for name, count in (("rows", rows), ("cols", cols)):
        if count is not None:
            check_between(name, count, SHORTEST_SIDE, MAX_CELLS // SHORTEST_SIDE)
    if rows is None:
        fitting = math.sqrt(area * down / across) if cols is None else cols * down / across
        rows = max(SHORTEST_SIDE, round(fitting))
    if cols is None:
        cols = max(SHORTEST_SIDE, round(rows * across / down))
        if wrap == "cols" and has_flat_tops and not (own and own.is_hex and cols == across):
            cols += cols % 2  # or the seam would not fit
    return _checked_grid(rows, cols, layout, wrap)


def _checked_grid(rows: int, cols: int, layout: str, wrap: str) -> Grid:
    require_choice("hex layout", layout, HEX_LAYOUTS)
    require_choice("wrap", wrap, WRAPS)
    rows, cols = whole_number("rows", rows), whole_number("cols", cols)
    size = f"A world of {rows:,} rows × {cols:,} cols"
    if min(rows, cols) < SHORTEST_SIDE:
        raise InputError(f"{size} is too small: give at least {SHORTEST_SIDE} of each.")
    if rows * cols > MAX_CELLS:
        raise InputError(f"{size} is too large: the limit is {MAX_CELLS:,} hexes (2048 × 2048).")
    return Grid(rows, cols, layout, wrap)
