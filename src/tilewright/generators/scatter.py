"""Scatter: one terrain with random masks. Its edges do not match, which makes it a sprite test."""

from dataclasses import dataclass

import numpy as np

from tilewright.board import OPEN, STANDARD_TERRAINS, Board
from tilewright.generators.generator import (
    Generator,
    GeneratorOptions,
    choice_option,
    layout_option,
    share_option,
)
from tilewright.grid import Grid
from tilewright.options import option
from tilewright.rng import Rng


@dataclass(frozen=True)
class ScatterOptions(GeneratorOptions):
    rows: int = option(10, "Rows of cells.")
    cols: int = option(10, "Columns of cells.")
    layout: str = layout_option("even-q")
    terrain: str = choice_option("forest", "The terrain to scatter.", STANDARD_TERRAINS)
    probability: float = share_option(0.5, "The chance that a cell has it")


def build(options: ScatterOptions, rng: Rng) -> Board:
    grid = Grid(options.rows, options.cols, options.layout)
    board = Board(grid)
    if options.terrain == OPEN:
        return board
    presence, shapes = rng.stage("presence"), rng.stage("masks")
    masks = np.empty(grid.shape, np.uint16)
    for band in grid.window._bands():
        any_mask = shapes.below_each(grid.center_mask, band.shape) + 1
        masks[band.slices] = any_mask * presence.chance_each(options.probability, band.shape)
    with board.edit() as edit:
        edit.set_masks(options.terrain, masks)
    return board


SCATTER = Generator(
    name="scatter",
    summary="One terrain with a random mask on some cells: a test of sprites.",
    version=1,
    options=ScatterOptions,
    build=build,
)
