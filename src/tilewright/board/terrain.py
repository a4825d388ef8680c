"""Kinds of ground, and the standard set of them."""

import math
import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from types import MappingProxyType
from typing import Literal

from tilewright.board.costs import HIGHEST_COST
from tilewright.errors import InputError, quote, real_number, require_choice

TerrainKind = Literal["area", "line", "side"]

KINDS = ("area", "line", "side")
IMPASSABLE = math.inf
OPEN = "open"
ROAD = "road"
WALL = "wall"
OPEN_DOOR = "open_door"
SHUT_DOORS = ("locked_door", "secret_door", "door")
DOORS = (*SHUT_DOORS, OPEN_DOOR)
# A secret cell with one of these is a secret way.
PASSAGES = ("corridor", *DOORS)


@dataclass(frozen=True)
class Terrain:
    """A kind of ground. Its `kind` says what its mask means.

    - "area": the sides where the same terrain continues. Painting keeps them up to date.
    - "line": stored links from the center through those sides.
    - "side": a feature along those sides.

    `cost` is added to a step that enters it, and may be `IMPASSABLE`. A side bears on entering
    only, unless it is `two_way`. One that `blocks_sight` always does so both ways. A line may link
    to the terrains that it `joins` as well as to itself.

    >>> Terrain("ice", cost=1).impassable
    False
    """

    name: str
    kind: TerrainKind = "area"
    cost: float = 0
    _: KW_ONLY
    blocks_sight: bool = False
    two_way: bool = False
    joins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"[^\W\d]\w{0,63}", self.name):
            raise InputError(
                f"{quote(self.name)} cannot name a terrain: use up to 64 letters, digits and "
                "underscores, not starting with a digit."
            )
        require_choice("terrain kind", self.kind, KINDS)
        cost = real_number(f"The cost of {self.name}", self.cost)
        if not (0 <= cost <= HIGHEST_COST or cost == IMPASSABLE):
            raise InputError(
                f"The extra cost of {self.name} cannot be {quote(self.cost)}: "
                f"give 0 to {HIGHEST_COST:g}, or infinity for impassable."
            )
        if self.two_way and self.kind != "side":
            raise InputError(f'{self.name} cannot be two_way, as its kind is not "side".')
        joins = (self.joins,) if isinstance(self.joins, str) else tuple(map(str, self.joins))
        object.__setattr__(self, "cost", cost)
        object.__setattr__(self, "joins", joins)

    @property
    def impassable(self) -> bool:
        return self.cost == IMPASSABLE

    @property
    def is_barrier(self) -> bool:
        """Whether it stops both steps and sight, as a wall does."""
        return self.impassable and self.blocks_sight


# In painting order: later ones are drawn over earlier ones.
_COUNTRY = (
    Terrain(OPEN),
    Terrain("sand", cost=1),
    Terrain("hills", cost=2),
    Terrain("mountains", cost=3, blocks_sight=True),
    Terrain("alpine", cost=IMPASSABLE, blocks_sight=True),
    Terrain("marsh", cost=3),
    Terrain("water", cost=IMPASSABLE),
    Terrain("croplands", cost=1),
    Terrain("urban"),
    Terrain("rocky", cost=2),
    Terrain("escarpment", "side", cost=3),
    Terrain("river", "line", cost=2, joins=("super_river", "water")),
    Terrain("super_river", "line", cost=IMPASSABLE, joins=("river", "water")),
    Terrain("forest", cost=2, blocks_sight=True),
    Terrain("light_woods", cost=1),
    Terrain(ROAD, "line"),
)
_STANDARD = (
    *_COUNTRY,
    Terrain("rail", "line"),
    Terrain("fence", "side", cost=IMPASSABLE, two_way=True),
    Terrain("ledge", "side", cost=IMPASSABLE),
    Terrain("corridor"),
    Terrain("shallows", cost=1),
    Terrain("lava", cost=IMPASSABLE),
    Terrain("chasm", cost=IMPASSABLE),
    Terrain(WALL, cost=IMPASSABLE, blocks_sight=True),
    Terrain("door", blocks_sight=True),
    Terrain("secret_door", blocks_sight=True),
    Terrain("locked_door", blocks_sight=True),
    Terrain(OPEN_DOOR),
    Terrain("stairs_up"),
    Terrain("stairs_down"),
    Terrain("trap"),
)

COUNTRY_TERRAINS = tuple(terrain.name for terrain in _COUNTRY)
STANDARD_TERRAINS: Mapping[str, Terrain] = MappingProxyType(
    {terrain.name: terrain for terrain in _STANDARD}
)
# A board whose walls lie between its cells defines its `fence` as this.
THIN_WALL = replace(STANDARD_TERRAINS["fence"], blocks_sight=True)
