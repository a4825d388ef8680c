"""What several of the functions take."""

from typing import TYPE_CHECKING, TypeAlias

from tilewright.board import Board
from tilewright.errors import InputError, quote
from tilewright.routing import Field, Route, Wave
from tilewright.sight import Sight

if TYPE_CHECKING:
    from tilewright.routing.crowds.moves import Moves

Result: TypeAlias = "Route | Wave | Field | Sight | Moves | None"


def require_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(
            f"Expected a Board, not {quote(board)}: make one with tw.Board, tw.generate or "
            "tw.load, or from an array with tw.Board.from_costs."
        )
    return board
