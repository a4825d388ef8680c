"""Which borders between cells are walls. Grid lines, and the outlines of walls, are not."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import NoRoute, count_of
from tilewright.io.ambiguity import AmbiguousMap, Choice
from tilewright.io.drawn.evidence import FOUR_WAY
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.legend import BORDER_NAME, Legend
from tilewright.io.drawn.sheet import BORDER_NAMES, COLORED, MEDIUM, THIN, Borders, Sheet
from tilewright.io.drawn.symbols import WALL
from tilewright.routing import Router

FENCE = "fence"
# A maze walls off about half of the sides between its cells. Past this share, lines are a grid.
MOST_WALLED = 0.8
SIDES_TO_JUDGE_BY = 8


def _between(borders: Borders, is_open: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The weight of the line on every side that two open cells share."""
    across = borders.across[1:-1][is_open[:-1] & is_open[1:]]
    down = borders.down[:, 1:-1][is_open[:, :-1] & is_open[:, 1:]]
    return np.concatenate([across, down])


def lines_that_divide(sheet: Sheet, is_open: NDArray[np.bool_], legend: Legend) -> dict[int, int]:
    """The number of lines of each weight between open cells, less those of a whole grid."""
    if sheet.borders is None:
        return {}
    counts = np.bincount(_between(sheet.borders, is_open), minlength=1)
    lines = {weight: int(count) for weight, count in enumerate(counts) if weight and count}
    named = [weight for weight in lines if legend.of_border(BORDER_NAMES[weight]) == WALL]
    if named:
        return {weight: lines[weight] for weight in named}
    is_explained = any(legend.of_border(BORDER_NAMES[weight]) for weight in lines)
    if lines and not counts[0] and not is_explained:
        if lines.keys() == {THIN, COLORED}:
            raise AmbiguousMap(
                f"Black and colored borders make up a grid ({lines[THIN]:,} and "
                f"{lines[COLORED]:,} lines). Add --wall {BORDER_NAME}:colored or --wall "
                f"{BORDER_NAME}:thin for those that are walls.",
                [Choice("wall", f"{BORDER_NAME}:{name}") for name in ("colored", "thin")],
            )
        del lines[min(lines)]
    return {
        weight: count
        for weight, count in lines.items()
        if legend.of_border(BORDER_NAMES[weight]) in (None, WALL)
    }


def settle_fences(sheet: Sheet, is_wall: NDArray[np.bool_], legend: Legend) -> list[int]:
    """The weights of border that are fences."""
    lines = lines_that_divide(sheet, ~is_wall, legend)
    if sheet.borders is None or not lines:
        return []
    if legend.grid.is_hex:
        raise AmbiguousMap(
            "Borders divide the cells, but a square's sides are not a hex's. Draw the walls as "
            f"cells, and add --legend {BORDER_NAME}=floor.",
            [Choice("legend", f"{BORDER_NAME}=floor")],
        )
    sides = len(_between(sheet.borders, ~is_wall))
    is_dense = sides >= SIDES_TO_JUDGE_BY and sum(lines.values()) > MOST_WALLED * sides
    for weight, count in lines.items():
        # A light line beside other walls is as likely to be left over from ruling the sheet.
        is_slight = weight < MEDIUM and (is_wall.any() or weight < max(lines))
        name = BORDER_NAMES[weight]
        if (is_slight or (is_dense and weight == min(lines))) and not legend.of_border(name):
            raise _question(name, count_of(count, f"{name} border"))
    return list(lines)


def _question(name: str, borders: str) -> AmbiguousMap:
    symbol = f"{BORDER_NAME}:{name}"
    return AmbiguousMap(
        f"The {borders} between open cells could be walls or decoration. Add --wall "
        f"{symbol} if they are walls, or else --legend {symbol}=floor.",
        [Choice("wall", symbol), Choice("legend", f"{symbol}=floor")],
    )


def refuse_sealing_borders(board: Board, ledger: Ledger, fences: list[int]) -> None:
    """Beside other walls, borders that leave no route may only box a cell, or rule the sheet."""
    name = BORDER_NAMES[max(fences, default=0)]
    if not fences or not ledger.has(WALL) or ledger.legend.of_border(name):
        return
    ends, is_wall = ledger.ends(), ledger.sheet.where(ledger.having(WALL))
    if ends.are_known and ends.steps_over(~is_wall) < np.inf:
        shift = np.subtract(ledger.sheet.origin, board.origin)
        starts, goals = (np.argwhere(cells) + shift for cells in (ends.starts, ends.goals))
        with suppress(NoRoute):
            if Router(board, FOUR_WAY).wave(starts[0], goals).route is None:
                raise _question(name, f"{name} borders")


def fence_masks(borders: Borders, weights: list[int], board: Board) -> NDArray[np.uint16]:
    """Both cells beside a line get the fence."""
    masks = np.zeros(board.shape, np.uint16)
    for direction, lines in borders.sides.items():
        masks[np.isin(lines, weights)] |= board.grid.mask(direction)
    return masks


def fence_borders(board: Board, weight: int) -> Borders:
    """The reverse, for a board of squares."""
    borders, masks = Borders.none(*board.shape), board.masks(FENCE)
    for direction, lines in borders.sides.items():
        lines[(masks & board.grid.mask(direction)) != 0] = weight
    return borders
