"""The user's own tileset: its tiles, and the rules that say which of them draws what.

`io` reads these and `drawing` paints from them, so neither imports the other.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.board import OPEN, Terrain, markers
from tilewright.errors import InputError
from tilewright.grid import Geometry, Grid
from tilewright.scene.autotiling import HEX_COUNT, SET_POSITIONS

if TYPE_CHECKING:
    from PIL.Image import Image

# Lists of tiles, each by its index in the tileset.
TileRows = tuple[tuple[int, ...], ...]

# Added to an index, this exchanges the tile's x and y. It is Tiled's flag for that.
TRANSPOSED = 0x20000000
MAX_INDEX = 2**24

# Whose tiles serve a name that has none, the likeliest first. A Tiled map that was drawn with the
# user's tiles is read by this table too, so a name must not come to be drawn where it was not.
FALLBACK_NAMES: Mapping[str, tuple[str, ...]] = {
    OPEN: ("floor", "ground", "grass", "plain"),
    "corridor": (OPEN,),
    **dict.fromkeys(("secret_door", "locked_door", "open_door"), ("door",)),
    **dict.fromkeys(("stairs_up", "stairs_down"), ("stairs",)),
    **dict.fromkeys(("light_woods", "jungle"), ("forest",)),
    **dict.fromkeys(("alpine", "volcano"), ("mountains",)),
    "shallows": ("water",),
    "super_river": ("river",),
    "water": ("sea", "ocean"),
    "forest": ("woods", "trees"),
    "marsh": ("swamp",),
    "sand": ("desert",),
    "urban": (markers.TOWN_MARKER, "city", "village"),
}
# Shorter names, such as the markers S and Res, are matched exactly.
SHORTEST_LOOSE = 4


@dataclass(frozen=True)
class TileRule:
    """How one thing is drawn. With no `choices`, it is left out on purpose.

    `choices` has the variants for each position in a set chosen by mask, or just one list of them.
    If it `is_adaptable`, it was made for squares, and hexes take the last, which has no border.
    A large piece of furniture has rows of `parts`, and those of the piece `turned` the other way.
    """

    choices: TileRows = ()
    is_adaptable: bool = False
    parts: TileRows = ()
    turned: TileRows = ()

    def __post_init__(self) -> None:
        tables = (self.choices, self.parts, self.turned)
        is_sound = (
            len(self.choices) in (0, *SET_POSITIONS)
            and all(row for table in tables for row in table)
            and all(len(row) == len(table[0]) for table in tables[1:] for row in table)
            and all(0 <= tile < MAX_INDEX for tile in self.tiles)
        )
        if not is_sound:
            raise InputError("These are not the tiles of one thing")

    @cached_property
    def tiles(self) -> frozenset[int]:
        rows = (*self.choices, *self.parts, *self.turned)
        return frozenset(tile & ~TRANSPOSED for row in rows for tile in row)

    def choices_on(self, grid: Grid) -> TileRows | None:
        """None if it is a set for the other shape of cell."""
        if len(self.choices) <= 1 or (len(self.choices) == HEX_COUNT) == grid.is_hex:
            return self.choices
        return self.choices[-1:] if self.is_adaptable else None


def normalized(name: str) -> str:
    """One spelling for "Secret Doors", "SecretDoor" and "secret_door"."""
    if len(name) < SHORTEST_LOOSE:
        return name
    return re.sub(r"[\s_-]", "", name).casefold().removesuffix("s")


@dataclass(frozen=True)
class TileRules:
    """`by_key` has the user's names. Tiles that reach into other cells are drawn `by_depth`."""

    by_key: dict[str, TileRule]
    edges_continue: bool = True
    by_depth: bool = False

    @cached_property
    def _loose_keys(self) -> dict[str, str]:
        return {normalized(key).casefold(): key for key in reversed(self.by_key)}

    def key_for(self, *names: str) -> str | None:
        """The key of the first of these names that has one."""
        for name in names:
            if name in self.by_key:
                return name
            if len(name) > 1 and (key := self._loose_keys.get(normalized(name).casefold())):
                return key
        return None

    def terrain_key(self, terrain: Terrain) -> str | None:
        """A terrain's own picture goes before the tiles of any other. `OPEN` needs no key."""
        if terrain._picture is not None:
            return self.key_for(terrain.name)
        names = [*_with_fallbacks(terrain.name), *_with_fallbacks(terrain.like or terrain.name)]
        return self.key_for(*names)

    def marker_key(self, marker: str, kind: str = "") -> str | None:
        """`kind` is the attribute of the marker's name, as a monster has."""
        names = [f"{marker}:{kind}", kind] if kind else []
        names += [marker, marker.partition(":")[0].rstrip("0123456789 ")]
        names += [
            ends[0] for ends in (markers.START_MARKERS, markers.GOAL_MARKERS) if marker in ends
        ]
        return self.key_for(*names)

    def furniture_key(self, piece: str) -> str | None:
        return self.key_for(piece, markers.FURNITURE)


def _with_fallbacks(name: str) -> Iterator[str]:
    yield name
    for other in FALLBACK_NAMES.get(name, ()):
        yield from _with_fallbacks(other)


@dataclass(frozen=True)
class UserTileset:
    """`images` has the tiles that the rules name, in RGBA.

    As in Tiled, a tile stands on the bottom left corner of its `cell`, and is then moved by the
    `offset`. `pitch` is that of `Geometry`. `logged` has the notes that were made on it.
    """

    path: Path
    rules: TileRules
    images: Mapping[int, "Image"]
    cell: tuple[int, int]
    offset: tuple[int, int]
    pitch: int | None
    logged: set[str] = field(default_factory=set, init=False, compare=False)

    def geometry(self, grid: Grid) -> Geometry:
        """A hex's size is rounded down to even numbers, as Tiled does, so that no gap opens."""
        if not grid.is_hex:
            return Geometry(grid, *self.cell)
        width, height = (max(2, length & ~1) for length in self.cell)
        return Geometry(grid, width, height, self.pitch)
