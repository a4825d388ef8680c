"""The pieces of furniture that have art. The attribute `furniture` names one on all its cells."""

from collections.abc import Mapping
from types import MappingProxyType

_SINGLES = (
    "anvil barrel bones brazier cart chest crate crystals grate mushrooms ore pillar rubble "
    "stalagmite statue throne urn web well"
)
# Each piece's depth from the wall behind it, and its width along that wall.
PIECES: Mapping[str, tuple[int, int]] = MappingProxyType(
    {
        **dict.fromkeys(_SINGLES.split(), (1, 1)),
        **dict.fromkeys(("bed", "coffin"), (2, 1)),
        **dict.fromkeys(("altar", "rack", "shelf"), (1, 3)),
        "table": (1, 3),
        **dict.fromkeys(("circle", "fountain", "rug"), (3, 3)),
    }
)
# These stand in a mover's way. The rest lie flat or give way, and so does any piece not listed.
_SOLID = (
    "altar anvil barrel bed brazier cart chest coffin crate crystals fountain pillar rack shelf "
    "stalagmite statue table throne urn well"
)
SOLID_PIECES = frozenset(_SOLID.split())
