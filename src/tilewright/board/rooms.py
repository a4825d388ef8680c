"""Rooms."""

from dataclasses import dataclass

from tilewright.board.outline import Outline
from tilewright.errors import InputError, quote, whole_number
from tilewright.grid import Cells


@dataclass(frozen=True)
class Room:
    """A part of a level. `links` are the indices in `board.rooms` of those it is joined to."""

    kind: str
    outline: Outline
    links: tuple[int, ...] = ()
    name: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or not isinstance(self.outline, Outline):
            raise InputError(
                f"A room needs a kind as text and an Outline, not {quote(self.kind)} and "
                f"{quote(self.outline)}."
            )
        if not isinstance(self.name, str):
            raise InputError(f"A room's name must be text, not {quote(self.name)}.")
        links = {whole_number("A room's link", link, least=0) for link in self.links}
        object.__setattr__(self, "links", tuple(sorted(links)))

    @property
    def cells(self) -> Cells:
        """The room's floor."""
        return self.outline.cells
