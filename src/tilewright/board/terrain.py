"""Kinds of ground: the `Terrain` class, and the one table of the standard terrains."""

import colorsys
import math
import re
import zlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, get_args

from tilewright.board.entry_costs import HIGHEST_COST
from tilewright.errors import InputError, quote, real_number, require_choice

TerrainKind = Literal["area", "line", "side"]
# What code asks of a terrain in place of its name.
Tag = Literal[
    "built",  # made by people, so it says nothing of the ground that lies around it
    "corridor",
    "country",  # belongs on a world's map
    "door",
    "hazard",  # a pit or a pool that fills part of a dungeon's floor
    "locked",
    "passage",  # a secret cell with one is a secret way
    "peak",
    "river",
    "secret",  # a door that looks like a wall
    "shut",  # a door that is not open
    "solid",  # a diagram fills its whole cell, whatever its mask
    "stairs",
    "track",  # a line to travel along
    "trap",
    "upward",  # stairs by which a level is usually entered
    "wall",  # the rock that a dungeon is cut from
    "water",
    "woods",
]

KINDS = get_args(TerrainKind)
IMPASSABLE = math.inf
OPEN = "open"
ROAD = "road"
WALL = "wall"
OPEN_DOOR = "open_door"
UNKNOWN_GLYPH = "?"
# The limit for the ground, a terrain and an eye, within which sight is computed exactly.
GREATEST_HEIGHT = 1_000_000


@dataclass(frozen=True)
class Terrain:
    """A kind of ground. Its `kind` says what its mask means.

    - "area": the sides where the same terrain continues. Painting keeps them up to date.
    - "line": stored links from the center through those sides.
    - "side": a feature along those sides.

    `cost` is added to a step that enters it, and may be `IMPASSABLE`. A side bears on entering
    only, unless it is `two_way`. One that `blocks_sight` always does so both ways. A line may link
    to the terrains that it `joins` as well as to itself.

    To sight with an `eye`, one that `blocks_sight` does so up to `height` above the ground. By
    default that is unlimited, or under a standard terrain's `name` the same as that one's.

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
    height: float | None = None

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
        given = _default_height(self.name) if self.height is None else self.height
        height = real_number(f"The height of {self.name}", given)
        if not (0 <= height <= GREATEST_HEIGHT or height == math.inf):
            raise InputError(
                f"The height of {self.name} cannot be {quote(given)}: give 0 to "
                f"{GREATEST_HEIGHT:,}, or infinity if it is never seen over."
            )
        joins = (self.joins,) if isinstance(self.joins, str) else tuple(map(str, self.joins))
        object.__setattr__(self, "cost", cost)
        object.__setattr__(self, "joins", joins)
        object.__setattr__(self, "height", height)

    @property
    def _own_height(self) -> float | None:
        """Its height, unless that is the default for its name. Files store only this."""
        return None if self.height == _default_height(self.name) else self.height

    @property
    def impassable(self) -> bool:
        """Whether its cost is `IMPASSABLE`."""
        return self.cost == IMPASSABLE

    @property
    def is_barrier(self) -> bool:
        """Whether it stops both steps and sight, as a wall does."""
        return self.impassable and self.blocks_sight

    @property
    def color(self) -> str:
        """Its color in diagrams and spreadsheets, as "#RRGGBB"."""
        return _row_of(self).color

    @property
    def glyph(self) -> str:
        """Its character in text maps."""
        return _row_of(self).glyph

    @property
    def tags(self) -> frozenset[Tag]:
        """What sort of terrain it is, such as "water", "door" or "woods"."""
        return _row_of(self).tags

    @property
    def group(self) -> str | None:
        """The terrains of one group, such as "cover", exclude each other in the editor."""
        return _row_of(self).group

    @property
    def art(self) -> str:
        """The name under which a style looks for its painter."""
        return _row_of(self).art


class _Row(NamedTuple):
    terrain: Terrain
    color: str
    glyph: str
    tags: frozenset[Tag]
    group: str | None
    art: str


def _row(
    name: str,
    color: str,
    glyph: str,
    *tags: Tag,
    group: str | None = None,
    art: str = "",
    height: float = math.inf,
    **rules: Any,
) -> _Row:
    """`rules` are the arguments of `Terrain`. `art` is for one that borrows another's painter."""
    terrain = Terrain(name, height=height, **rules)
    return _Row(terrain, color, glyph, frozenset(tags), group, art or name)


# In painting order: later ones are drawn over earlier ones. No glyph is a letter or a digit, so
# none can be mistaken for a symbol of the user's own. Heights are in meters. A mountain has
# none of its own, as it is the ground itself.
# fmt: off
_TABLE = (
    _row(OPEN,          "#EBE5D5", ".", "country"),
    _row("sand",        "#EBD493", "∴", "country", group="soil", cost=1),
    _row("hills",       "#CFC878", "∩", "country", group="relief", cost=2),
    _row("mountains",   "#A3988C", "▲", "country", "peak", group="relief",
         cost=3, blocks_sight=True, height=0),
    _row("alpine",      "#DCE6F5", "△", "country", "peak",
         cost=IMPASSABLE, blocks_sight=True, height=0),
    _row("marsh",       "#86B49A", "„", "country", group="soil", cost=3),
    _row("water",       "#5FAFCB", "~", "country", "water", "hazard", cost=IMPASSABLE),
    _row("croplands",   "#E8C95E", "≡", "country", group="cover", cost=1),
    _row("urban",       "#D98C70", "⌂", "country", "built", group="cover"),
    _row("rocky",       "#B9B2A6", "◊", "country", cost=2),
    _row("escarpment",  "#7C5E3A", "¬", "country", kind="side", cost=3),
    _row("river",       "#62BAC4", "≈", "country", "river",
         kind="line", cost=2, joins=("super_river", "water")),
    _row("super_river", "#3F93B8", "≋", "country", "river",
         kind="line", cost=IMPASSABLE, joins=("river", "water")),
    _row("forest",      "#6FA95C", "♣", "country", "woods", group="cover",
         cost=2, blocks_sight=True, height=20),
    _row("light_woods", "#AFCF7E", "♧", "country", "woods", group="cover", cost=1),
    _row(ROAD,          "#E3C384", "∷", "country", "track", kind="line"),
    _row("rail",        "#6B6F7D", "‡", "track", kind="line"),
    _row("fence",       "#2B2D38", "¦", kind="side", cost=IMPASSABLE, two_way=True),
    _row("ledge",       "#B5442E", "⌐", kind="side", cost=IMPASSABLE),
    _row("corridor",    "#CFC6B0", ":", "solid", "passage", "corridor"),
    _row("shallows",    "#A9E2D0", "≀", "water", group="soil", cost=1),
    _row("lava",        "#EE7A3C", "§", "hazard", cost=IMPASSABLE),
    _row("chasm",       "#4C5068", "▽", "solid", "hazard", cost=IMPASSABLE),
    _row(WALL,          "#2B2D38", "#", "solid", "wall", cost=IMPASSABLE, blocks_sight=True),
    _row("door",        "#C08A4E", "+", "solid", "passage", "door", "shut", group="fixture",
         blocks_sight=True),
    _row("secret_door", "#8B7FA8", "¿", "solid", "passage", "door", "shut", "secret",
         group="fixture", blocks_sight=True),
    _row("locked_door", "#C9553A", "±", "solid", "passage", "door", "shut", "locked",
         group="fixture", blocks_sight=True),
    _row(OPEN_DOOR,     "#E4C9A0", "'", "solid", "passage", "door", group="fixture"),
    _row("stairs_up",   "#BFDDB0", "<", "solid", "built", "stairs", "upward", group="fixture"),
    _row("stairs_down", "#B4C8EA", ">", "solid", "built", "stairs", group="fixture"),
    _row("trap",        "#EBB5AB", "^", "solid", "built", "trap", group="fixture"),
)
# fmt: on
_ROWS = {row.terrain.name: row for row in _TABLE}

STANDARD_TERRAINS: Mapping[str, Terrain] = MappingProxyType(
    {name: row.terrain for name, row in _ROWS.items()}
)
# A board whose walls lie between its cells defines its `fence` as this.
THIN_WALL = replace(STANDARD_TERRAINS["fence"], blocks_sight=True)


def _default_height(name: str) -> float | None:
    return _ROWS[name].terrain.height if name in _ROWS else math.inf


def _row_of(terrain: Terrain) -> _Row:
    """A user's own terrain under a standard name has its own rules, and the rest of that row.

    Any other gets a soft color that depends only on its name.
    """
    if terrain.name in _ROWS:
        return _ROWS[terrain.name]
    hue = zlib.crc32(terrain.name.encode()) % 360 / 360
    color = bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.7, 0.45))
    return _Row(terrain, "#" + color.hex().upper(), UNKNOWN_GLYPH, frozenset(), None, terrain.name)


def tagged(*tags: Tag, among: Mapping[str, Terrain] = STANDARD_TERRAINS) -> tuple[str, ...]:
    """The names of the terrains that have any of these tags, in painting order.

    Where a board is at hand, pass its `terrains` as `among`.

    >>> tagged("water")
    ('water', 'shallows')
    """
    return tuple(name for name, terrain in among.items() if not terrain.tags.isdisjoint(tags))


def displaces(painted: Terrain, present: Terrain) -> bool:
    """Whether the editor erases `present` from a cell where `painted` is painted.

    What is impassable has its cell to itself, and a cell has one terrain of each group.
    """
    if painted.name == present.name:
        return False
    if painted.impassable or (present.impassable and present.kind == "area"):
        return True
    return painted.group is not None and painted.group == present.group
