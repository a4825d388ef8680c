"""The picture that a map's own file gives of it."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from tilewright.board import Attachment, Board

if TYPE_CHECKING:
    from tilewright.drawing.tiles import Art


class IllustratedAttachment(Attachment, ABC):
    """A document that can draw its board."""

    @property
    @abstractmethod
    def has_art(self) -> bool: ...

    @abstractmethod
    def art(self) -> "Art": ...

    @abstractmethod
    def is_usual_for(self, board: Board) -> bool:
        """Whether to draw the art by default. It does not show terrain that was edited since."""


def illustrated(board: Board) -> IllustratedAttachment | None:
    """The attachment that has the board's own art, if any does."""
    able = (each for each in board.attachments.values() if isinstance(each, IllustratedAttachment))
    return next((each for each in able if each.has_art), None)


def has_same_terrain(first: Board, second: Board) -> bool:
    ours, theirs = first.layers(), second.layers()
    return ours.keys() == theirs.keys() and all(
        np.array_equal(masks, theirs[name]) for name, masks in ours.items()
    )
