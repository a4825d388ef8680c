"""Finds what is wrong with a board."""

from tilewright.board import Board
from tilewright.checking.access import access_faults
from tilewright.checking.fault import Fault
from tilewright.checking.masks import mask_faults
from tilewright.routing import Movement

__all__ = ["Fault", "find_faults"]


def find_faults(board: Board, movement: Movement) -> list[Fault]:
    return [*mask_faults(board), *access_faults(board, movement)]
