"""The one table of furniture. The attribute `furniture` names a piece on all of its cells."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Piece(NamedTuple):
    """`size` is its depth from the wall behind it, and its width along that wall.

    A solid piece stands in a mover's way. The rest lie flat or give way, as does any piece that
    the table lacks.
    """

    size: tuple[int, int] = (1, 1)
    is_solid: bool = True


PIECES: Mapping[str, Piece] = MappingProxyType(
    {
        "anvil": Piece(),
        "barrel": Piece(),
        "bones": Piece(is_solid=False),
        "brazier": Piece(),
        "cart": Piece(),
        "chest": Piece(),
        "crate": Piece(),
        "crystals": Piece(),
        "grate": Piece(is_solid=False),
        "mushrooms": Piece(is_solid=False),
        "ore": Piece(is_solid=False),
        "pillar": Piece(),
        "rubble": Piece(is_solid=False),
        "stalagmite": Piece(),
        "statue": Piece(),
        "throne": Piece(),
        "urn": Piece(),
        "web": Piece(is_solid=False),
        "well": Piece(),
        "bed": Piece(size=(2, 1)),
        "coffin": Piece(size=(2, 1)),
        "altar": Piece(size=(1, 3)),
        "rack": Piece(size=(1, 3)),
        "shelf": Piece(size=(1, 3)),
        "table": Piece(size=(1, 3)),
        "circle": Piece(size=(3, 3), is_solid=False),
        "fountain": Piece(size=(3, 3)),
        "rug": Piece(size=(3, 3), is_solid=False),
    }
)


def is_solid_piece(name: str) -> bool:
    return name in PIECES and PIECES[name].is_solid
