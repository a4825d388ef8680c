"""Kinds of ground: the `Terrain` class, and the one table of the standard terrains."""

import colorsys
import math
import re
import zlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, get_args

from tilewright.board.colors import code_of, read_color
from tilewright.board.entry_costs import HIGHEST_COST
from tilewright.errors import InputError, quote, real_number, require_choice, unknown_name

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
    "town",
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
SIDE_RIVER = "side_river"
WALL = "wall"
OPEN_DOOR = "open_door"
TOPMOST_GROUND = "rocky"
# These keep their secret from players whatever they are made `like`, and so do those like them.
KEPT_TAGS: dict[str, tuple[Tag, ...]] = {
    "secret_door": ("secret", "shut"),
    "locked_door": ("locked", "shut"),
    "trap": ("trap",),
}
UNKNOWN_GLYPH = "?"
# The limit for the ground, a terrain and an eye, within which sight is computed exactly.
GREATEST_HEIGHT = 1_000_000


class _Unstated:
    """The default of an argument that is otherwise taken from the terrain that this one is like."""

    def __init__(self, default: object) -> None:
        self.default = default

    def __repr__(self) -> str:
        return repr(self.default)


def _unstated(default: object) -> Any:
    return _Unstated(default)


RULES = ("kind", "cost", "blocks_sight", "two_way", "joins", "height")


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

    `like` is a standard terrain's name or a `Terrain`, whose art it has, and its rules unless they
    are given. `color` recolors that art. A `sprite` is one picture for every cell, and a `sheet`
    has 8 × 8 of them, one for each mask of a hex. Either is a path or a Pillow image, and is kept
    as the bytes of a PNG. A standard name with a `color`, `sprite` or `sheet` keeps the standard
    rules that are not given.

    >>> Terrain("bog", like="marsh", color="olive")
    Terrain('bog', cost=3, like='marsh', color='#808000')
    """

    name: str
    kind: TerrainKind = _unstated("area")
    cost: float = _unstated(0)
    _: KW_ONLY
    blocks_sight: bool = _unstated(False)
    two_way: bool = _unstated(False)
    joins: tuple[str, ...] = _unstated(())
    height: float | None = None
    like: Any = None
    color: str = _unstated(None)
    sprite: Any = None
    sheet: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"[^\W\d]\w{0,63}", self.name):
            raise InputError(
                f"{quote(self.name)} cannot name a terrain: use up to 64 letters, digits and "
                "underscores, not starting with a digit."
            )
        self._inherit()
        self._read_rules()
        self._read_look()

    def _set(self, **values: object) -> None:
        vars(self).update(values)

    def _inherit(self) -> None:
        """Fill in what was not given. `like` is left as a standard name other than its own."""
        unstated = {key: each for key, each in vars(self).items() if isinstance(each, _Unstated)}
        self._set(**{key: each.default for key, each in unstated.items()})
        missing = [key for key in RULES if key in unstated or getattr(self, key) is None]
        has_look = any(each is not None for each in (self.color, self.sprite, self.sheet))
        like = self.like
        if like is None and has_look and missing and (row := _ROWS.get(self.name)):
            like = row.terrain if "kind" in missing or self.kind == row.terrain.kind else None
        if like is None:
            return
        model = like if isinstance(like, Terrain) else _standard_terrain(like, self.name)
        self._set(**{key: getattr(model, key) for key in missing})
        if self.sprite is None and self.sheet is None:
            color = model.color if self.color is None else self.color
            self._set(color=color, sprite=model.sprite, sheet=model.sheet)
        standard = model.like or (model.name if model.name in _ROWS else None)
        if model.name in KEPT_TAGS and model.name != self.name:
            standard = model.name
        self._set(like=None if standard == self.name else standard)

    def _read_rules(self) -> None:
        require_choice("terrain kind", self.kind, KINDS)
        cost = real_number(f"The cost of {self.name}", self.cost)
        if not (0 <= cost <= HIGHEST_COST or cost == IMPASSABLE):
            raise InputError(
                f"The extra cost of {self.name} cannot be {quote(self.cost)}: "
                f"give 0 to {HIGHEST_COST:g}, or infinity for impassable."
            )
        if self.two_way and self.kind != "side":
            raise InputError(f'{self.name} cannot be two_way, as its kind is not "side".')
        given = self._default_height if self.height is None else self.height
        height = real_number(f"The height of {self.name}", given)
        if not (0 <= height <= GREATEST_HEIGHT or height == math.inf):
            raise InputError(
                f"The height of {self.name} cannot be {quote(given)}: give 0 to "
                f"{GREATEST_HEIGHT:,}, or infinity if it is never seen over."
            )
        joins = (self.joins,) if isinstance(self.joins, str) else tuple(map(str, self.joins))
        self._set(cost=cost, joins=joins, height=height)

    def _read_look(self) -> None:
        if self.sprite is not None and self.sheet is not None:
            raise InputError(f"{self.name} has both a sprite and a sheet: give one of them.")
        if self.sprite is not None and self.kind != "area":
            raise InputError(
                f"{self.name} is a {self.kind}, which one sprite cannot draw: give it a color, or "
                "a sheet with a sprite for each mask."
            )
        for key in ("sprite", "sheet"):
            if (source := getattr(self, key)) is not None:
                from tilewright.board import artwork

                subject = f"The {key} of {self.name}"
                self._set(**{key: artwork.read_picture(subject, source)})
                if key == "sheet":
                    artwork.check_sheet(subject, self.sheet)
        given = self._default_color if self.color is None else self.color
        self._set(color=read_color(f"The color of {self.name}", given))

    @property
    def _picture(self) -> bytes | None:
        """Its sprite or its sheet."""
        picture: bytes | None = self.sprite or self.sheet
        return picture

    @property
    def _row(self) -> "_Row | None":
        """That of the standard terrain which it is like, or whose name it has."""
        return _ROWS.get(self.like or self.name)

    @property
    def _default_height(self) -> float | None:
        return self._row.terrain.height if self._row else math.inf

    @property
    def _default_color(self) -> str:
        """Without a picture or a standard terrain to follow, a soft one that the name decides."""
        if picture := self._picture:
            from tilewright.board import artwork

            return artwork.mean_color(picture)
        if self._row:
            return self._row.terrain.color
        hue = zlib.crc32(self.name.encode()) % 360 / 360
        return code_of(round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.7, 0.45))

    @property
    def _own_height(self) -> float | None:
        """Its height, unless that is the default for its name. Files store only this."""
        return None if self.height == self._default_height else self.height

    @property
    def _own_color(self) -> str | None:
        """The same for its color."""
        return None if self.color == self._default_color else self.color

    @property
    def _has_own_look(self) -> bool:
        return bool(self._own_color or self._picture)

    @property
    def impassable(self) -> bool:
        """Whether its cost is `IMPASSABLE`."""
        return self.cost == IMPASSABLE

    @property
    def is_barrier(self) -> bool:
        """Whether it stops both steps and sight, as a wall does."""
        return self.impassable and self.blocks_sight

    @property
    def glyph(self) -> str:
        """Its character in text maps."""
        row = _ROWS.get(self.name) or self._row
        return row.glyph if row else UNKNOWN_GLYPH

    @property
    def tags(self) -> frozenset[Tag]:
        """What sort of terrain it is, such as "water", "door" or "woods"."""
        tags = self._row.tags if self._row else frozenset()
        return tags.union(KEPT_TAGS.get(self.name, ())) if self.like else tags

    @property
    def group(self) -> str | None:
        """The terrains of one group, such as "cover", exclude each other in the editor."""
        return self._row.group if self._row else None

    @property
    def art(self) -> str:
        """The name under which a style looks for its painter."""
        return self._row.art if self._row else self.name

    def __repr__(self) -> str:
        """With what differs from the defaults. A picture is too long to show."""
        defaults = [Terrain(self.name)]
        if self._row and (self.like or self._has_own_look):
            defaults.append(self._row.terrain)
        rules = {key: getattr(self, key) for key in RULES[:-1]}
        shown: dict[str, object] = {
            key: each
            for key, each in rules.items()
            if any(each != getattr(default, key) for default in defaults)
        }
        shown |= {"height": self._own_height, "like": self.like, "color": self._own_color}
        parts = [
            f"{key}={each:g}" if isinstance(each, float) else f"{key}={each!r}"
            for key, each in shown.items()
            if each is not None
        ]
        parts += [f"{key}=<PNG>" for key in ("sprite", "sheet") if getattr(self, key)]
        return f"Terrain({', '.join([repr(self.name), *parts])})"


class _Row(NamedTuple):
    terrain: Terrain
    glyph: str
    tags: frozenset[Tag]
    group: str | None
    art: str
    after: str


_ROWS: dict[str, _Row] = {}  # filled from the table below, whose own terrains have no row yet


def _row(
    name: str,
    color: str,
    glyph: str,
    *tags: Tag,
    group: str | None = None,
    art: str = "",
    after: str = "",
    height: float = math.inf,
    **rules: Any,
) -> _Row:
    """`rules` are the arguments of `Terrain`. `art` is for one that borrows another's painter."""
    terrain = Terrain(name, color=color, height=height, **rules)
    return _Row(terrain, glyph, frozenset(tags), group, art or name, after or name)


# Later ones are drawn over earlier ones. Programs may count on a row's position, so a new one goes
# last, and says `after` which it is painted. No glyph is a letter or a digit, so none can be
# mistaken for a symbol of the user's own. Heights are in meters. A mountain has none of its own,
# as it is the ground itself.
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
    _row("urban",       "#D98C70", "⌂", "country", "built", "town", group="cover"),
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
    _row("tundra",      "#B8BFA0", "∵", "country", group="soil", after="sand", cost=1),
    _row("ice",         "#D3ECF4", "❆", "country", group="soil", after="water", cost=1),
    _row("jungle",      "#3C8F5A", "❦", "country", "woods", group="cover", after="forest",
         cost=3, blocks_sight=True, height=30),
    _row("volcano",     "#7A5A55", "◭", "country", "peak", group="relief", after="alpine",
         cost=4, blocks_sight=True, height=0),
    _row(SIDE_RIVER,    "#62BAC4", "∽", "country", "river", after="light_woods",
         kind="side", cost=2, two_way=True),
)
# fmt: on
_ROWS |= {row.terrain.name: row for row in _TABLE}
_POSITIONS = {name: position for position, name in enumerate(_ROWS)}

STANDARD_TERRAINS: Mapping[str, Terrain] = MappingProxyType(
    {name: row.terrain for name, row in _ROWS.items()}
)
# A board whose walls lie between its cells defines its `fence` as this.
THIN_WALL = replace(STANDARD_TERRAINS["fence"], blocks_sight=True)


def _standard_terrain(like: object, name: str) -> Terrain:
    if isinstance(like, str) and like in _ROWS:
        return _ROWS[like].terrain
    raise InputError(
        f"For {name} to be like: {unknown_name('standard terrain', like, _ROWS)} For one of your "
        "own, give the Terrain itself."
    )


def painting_rank(terrain: Terrain) -> tuple[int, bool]:
    """An own terrain follows the one that it is like. Other painted ground lies under the lines."""
    if terrain._row:
        return _POSITIONS[terrain._row.after], terrain.name != terrain._row.after
    is_ground = terrain.kind == "area" and terrain._has_own_look
    return _POSITIONS[TOPMOST_GROUND] if is_ground else len(_POSITIONS), True


def in_painting_order(terrains: Mapping[str, Terrain]) -> dict[str, Terrain]:
    return {each.name: each for each in sorted(terrains.values(), key=painting_rank)}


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
