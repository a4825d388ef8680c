"""Which borders between cells are walls. Grid lines, and the outlines of walls, are not."""

import math
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, NoRoute, Option, count_of
from tilewright.grid import Flags
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.geometry import FOUR_WAY, is_framed
from tilewright.io.drawn.legend import BORDER_NAME, Legend, border_symbol
from tilewright.io.drawn.sheet import BORDER_NAMES, COLORED, MEDIUM, THIN, Borders, Sheet
from tilewright.io.drawn.symbols import WALL
from tilewright.routing import Router

FENCE = "fence"
# A maze walls off about half of the sides between its cells. Past this share, lines are a grid.
MAX_WALLED_SHARE = 0.8
# On less than this share, lines box a few cells and make no maze.
LEAST_MAZE_SHARE = 0.2
FEWEST_SIDES_TO_JUDGE = 8


def find_fences(state: Assignments) -> list[int]:
    """The weights of border that are fences."""
    sheet, legend = state.sheet, state.legend
    if sheet.borders is None:
        return []
    lines = count_dividing_lines(sheet, ~state.is_wall, legend)
    if lines and legend.grid.is_hex:
        raise InputError(
            "Borders divide the cells, but a square's sides are not a hex's. Draw the walls as "
            "cells, and add ",
            Option("legend", f"{BORDER_NAME}=floor"),
            ".",
        )
    sides = len(_weights_between(sheet.borders, ~state.is_wall))
    is_dense = sides >= FEWEST_SIDES_TO_JUDGE and sum(lines.values()) > MAX_WALLED_SHARE * sides
    for weight, count in lines.items():
        # A light line beside other walls is as likely to be left over from ruling the sheet.
        is_slight = weight < MEDIUM and (state.has(WALL) or weight < max(lines))
        if (is_slight or (is_dense and weight == min(lines))) and not legend.of_border(weight):
            raise _wall_or_decoration(weight, count_of(count, f"{BORDER_NAMES[weight]} border"))
    return list(lines)


def count_dividing_lines(sheet: Sheet, is_open: Flags, legend: Legend) -> dict[int, int]:
    """The number of lines of each weight between open cells, less those of a complete grid."""
    if sheet.borders is None:
        return {}
    counts = np.bincount(_weights_between(sheet.borders, is_open), minlength=1)
    lines = {weight: int(count) for weight, count in enumerate(counts) if weight and count}
    if walls := {weight: lines[weight] for weight in lines if legend.of_border(weight) == WALL}:
        return walls
    if lines and not counts[0] and not any(map(legend.of_border, lines)):
        if lines.keys() == {THIN, COLORED}:
            raise InputError(
                f"Black and colored borders make up a grid ({lines[THIN]:,} and "
                f"{lines[COLORED]:,} lines). Add ",
                Option("wall", border_symbol(COLORED)),
                " or ",
                Option("wall", border_symbol(THIN)),
                " for those that are walls.",
            )
        del lines[min(lines)]
    return {weight: count for weight, count in lines.items() if not legend.of_border(weight)}


def is_maze_of_lines(sheet: Sheet) -> bool:
    """Whether borders run around it, and the heaviest wall off as many sides as a maze's do."""
    if sheet.borders is None or not is_framed(sheet.borders):
        return False
    weights = _weights_between(sheet.borders, np.ones(sheet.cells.shape, bool))
    heaviest = np.count_nonzero(weights == max(weights.max(initial=0), 1))
    return LEAST_MAZE_SHARE < int(heaviest) / max(len(weights), 1) <= MAX_WALLED_SHARE


def check_fences_leave_a_route(board: Board, state: Assignments, fences: list[int]) -> None:
    """Beside other walls, borders that leave no route may only box a cell, or rule the sheet."""
    if not fences or not state.has(WALL) or state.legend.of_border(max(fences)):
        return
    ends = state.endpoints
    if ends.are_known and ends.steps_over(~state.is_wall) < math.inf:
        shift = np.subtract(state.sheet.origin, board.origin)
        starts, goals = (np.argwhere(cells) + shift for cells in (ends.starts, ends.goals))
        with suppress(NoRoute):
            if Router(board, FOUR_WAY).wave(starts[0], goals).route is None:
                raise _wall_or_decoration(max(fences), f"{BORDER_NAMES[max(fences)]} borders")


def _weights_between(borders: Borders, is_open: Flags) -> NDArray[np.uint8]:
    """The weight of the line on every side that two open cells share."""
    across = borders.across[1:-1][is_open[:-1] & is_open[1:]]
    down = borders.down[:, 1:-1][is_open[:, :-1] & is_open[:, 1:]]
    return np.concatenate([across, down])


def _wall_or_decoration(weight: int, subject: str) -> InputError:
    return InputError(
        f"The {subject} between open cells could be walls or decoration. Add ",
        Option("legend", f"{border_symbol(weight)}=floor"),
        " if they are decoration, or else ",
        Option("wall", border_symbol(weight)),
        ".",
    )


def fence_masks(borders: Borders, weights: list[int], board: Board) -> NDArray[np.uint16]:
    """The masks of the fences that lines of these weights make, on the cells at both sides."""
    masks = np.zeros(board.shape, np.uint16)
    for direction, lines in borders.sides.items():
        masks[np.isin(lines, weights)] |= board.grid.mask(direction)
    return masks


def fence_borders(board: Board, weight: int) -> Borders:
    """The fences of a board of squares, as lines of this weight."""
    borders, masks = Borders.none(*board.shape), board.masks(FENCE)
    for direction, lines in borders.sides.items():
        lines[(masks & board.grid.mask(direction)) != 0] = weight
    return borders
