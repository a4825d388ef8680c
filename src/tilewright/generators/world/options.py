"""A world's options, and the grid that follows from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tilewright.board import Board
from tilewright.errors import (
    InputError,
    Option,
    OptionName,
    bad_value,
    real_number,
    require_choice,
    whole_number,
)
from tilewright.generators.flat_grid import LINE_SPACING, STEP
from tilewright.generators.generator import GeneratorOptions, choice_option, count_option
from tilewright.generators.world.climate import CLIMATES
from tilewright.grid import Grid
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
    """`api.world_inputs` reads the user's files, so here `sketch` and `heightmap` are boards.

    The grid's four options are filled in, so that the recipe states them.
    """

    rows: int | None = option(None, f"Rows of hexes: {USUAL_ROWS}, or to suit a sketch.")
    cols: int | None = option(None, f"Columns of hexes: {USUAL_COLS}, or to suit a sketch.")
    layout: str | None = option(
        None,
        "even-q (the default) or odd-q for flat tops, even-r or odd-r for pointy.",
        HEX_LAYOUTS,
    )
    shape: str = choice_option("continent", "continent, islands or inland.", USUAL_WATER)
    water: float | None = option(
        None, f"The share of hexes under water, 0 to {MAX_WATER}. By default it suits the shape."
    )
    wind: str = choice_option("west", "Where rain comes from: west, east, north or south.", WINDS)
    towns: int | None = option(None, "How many towns. By default it suits the land's area.")
    players: int = option(0, f"How many fair starts to mark: 0, or 2 to {MAX_PLAYERS}.")
    wrap: str | None = option(None, "cols makes a planet, whose east joins its west.", WRAPS)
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
        super().__post_init__()
        model = next((each for each in (self.sketch, self.heightmap) if each is not None), None)
        grid = choose_grid(self.rows, self.cols, self.layout, self.wrap, model)
        vars(self).update(rows=grid.rows, cols=grid.cols, layout=grid.layout, wrap=grid.wrap)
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
        by_country = isinstance(self.names, Mapping) and isinstance(
            self.names.get("towns"), Mapping
        )
        if by_country and not self.countries:
            needed = Option("countries", len(self.names["towns"]))
            raise InputError("These names of towns are listed by country: add ", needed, ".")
        if whole_number("players", self.players) not in (0, *range(2, MAX_PLAYERS + 1)):
            fix = f"give 2 to {MAX_PLAYERS}, or 0 for none. Every world has a start for one"
            raise bad_value("players", self.players, fix)

    @property
    def grid(self) -> Grid:
        return choose_grid(self.rows, self.cols, self.layout, self.wrap, None)

    @property
    def water_share(self) -> float:
        usual = PLANETS_WATER if self.grid.wraps_cols else USUAL_WATER
        return usual[self.shape] if self.water is None else self.water


def choose_grid(
    rows: int | None,
    cols: int | None,
    layout: str | None,
    wrap: str | None,
    model: Board | tuple[int, int] | None,
) -> Grid:
    """What is not given follows the `model`: a board, or the width and height of a picture."""
    if isinstance(model, Board):
        layout = layout or (model.grid.layout if model.grid.is_hex else None)
        wrap = wrap or ("cols" if model.grid.wraps_cols else None)
    layout, wrap = HEX_LAYOUTS[0] if layout is None else layout, "none" if wrap is None else wrap
    require_choice("hex layout", layout, HEX_LAYOUTS)
    require_choice("wrap of a world", wrap, WRAPS)
    rows = None if rows is None else whole_number("rows", rows)
    cols = None if cols is None else whole_number("cols", cols)
    has_flat_tops = layout.endswith("q")
    if model is None:
        rows, cols = USUAL_ROWS if rows is None else rows, USUAL_COLS if cols is None else cols
    else:
        if isinstance(model, Board):
            down, across = model.shape
            area = down * across
        else:
            col_width, row_height = (LINE_SPACING, STEP) if has_flat_tops else (STEP, LINE_SPACING)
            across, down, area = (
                model[0] * row_height,
                model[1] * col_width,
                USUAL_ROWS * USUAL_COLS,
            )
        if rows is None:
            fitting = math.sqrt(area * down / across) if cols is None else cols * down / across
            rows = max(SHORTEST_SIDE, round(fitting))
        if cols is None:
            cols = max(SHORTEST_SIDE, round(rows * across / down))
            is_boards_own = isinstance(model, Board) and model.grid.is_hex and cols == across
            if wrap == "cols" and has_flat_tops and not is_boards_own:
                cols += cols % 2  # or the seam would not fit
    size = f"A world of {rows:,} rows × {cols:,} cols"
    if min(rows, cols) < SHORTEST_SIDE:
        raise InputError(f"{size} is too small: give at least {SHORTEST_SIDE} of each.")
    if rows * cols > MAX_CELLS:
        raise InputError(f"{size} is too large: the limit is {MAX_CELLS:,} hexes (2048 × 2048).")
    return Grid(rows, cols, layout, wrap)
