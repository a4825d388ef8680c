"""Markers: the names that mean something to Tilewright, and the table of where each lies."""

import re
from collections.abc import Container, ItemsView, Iterable, Iterator, Mapping, ValuesView

from tilewright.grid import Cell

UNIT_MARKER, RESOURCE_MARKER, BASE_MARKER = "U", "Res", "B"
# The attribute that holds a resource's loads.
STOCK = "stock"
# In order of preference, when a command is not told where to go.
START_MARKERS = ("start", UNIT_MARKER, "S", "@")
GOAL_MARKERS = ("goal", RESOURCE_MARKER, "G", "F", "E")
# Text and CSV files carry a route as this marker.
ROUTE_MARKER = "route"
KEY_PREFIX = "key:"
LOCK_PREFIX = "lock:"
TOWN_MARKER = "town"
PARTY_MARKER = "party"
PLAYER_PREFIX = "player"
PLAYERS_START = re.compile(PLAYER_PREFIX + "[0-9]+")

# Attributes that worlds have, and that the atlas draws from.
NAME = "name"
HEIGHT = "height"  # meters above the sea
MOISTURE = "moisture"  # 0 to 100
TEMPERATURE = "temperature"  # degrees Celsius
FORTIFICATION = "fortification"  # 0 for none, up to CASTLE
CASTLE = 3
DEFENSE = "defense"
PAVED = "paved"  # true where a road fills its hex, as a yard or a floor does
# Text that every cell of a country or a natural feature has. A lake's name is a `sea_name`.
COUNTRY = "country"
SEA_NAME, RANGE_NAME, FOREST_NAME, RIVER_NAME = FEATURE_NAMES = (
    *("sea_name", "range_name", "forest_name", "river_name"),
)

# Markers in dungeons. The attribute of the same name says which kind, or how much.
GOLD, MONSTER, ITEM, AMULET = "gold", "monster", "item", "amulet"
FINDS = (GOLD, MONSTER, ITEM, AMULET)
# Attributes in dungeons.
TRAP = "trap"  # its kind
DARK = "dark"
SECRET = "secret"  # true on a corridor that looks like rock
ROUGH = "rough"  # true where the walls are natural rock
FURNITURE = "furniture"
# At the table: true where the fog has been lifted, and on the party's cell how far they see.
REVEALED, SIGHT = "revealed", "sight_radius"
# These describe the whole map. `Contents.text_cell` says which cell holds each.
TITLE, SUBTITLE, CELL_SCALE = MAP_TEXTS = "title", "subtitle", "cell_scale"
# A map from Tiled keeps each layer's tiles, and the flags of flipped ones, in such attributes.
LAYER_PREFIX, FLIPS_PREFIX = TILE_PREFIXES = "layer:", "flips:"
# Kinds of room.
ROOM, CAVE, MAZE, JUNCTION = "room", "cave", "maze", "junction"


def first_of(names: Iterable[str], markers: Container[str]) -> str | None:
    """The first of `names` that is among `markers`."""
    return next((name for name in names if name in markers), None)


def is_key(marker: str) -> bool:
    return marker.startswith(KEY_PREFIX)


def is_lock(marker: str) -> bool:
    return marker.startswith(LOCK_PREFIX)


def is_key_or_lock(marker: str) -> bool:
    return is_key(marker) or is_lock(marker)


def key_to(lock: str) -> str:
    """The marker of the key that opens a lock."""
    return KEY_PREFIX + lock.removeprefix(LOCK_PREFIX)


# Cells, each with a number that gives its place in the marker's order.
Ranks = Mapping[Cell, int]


def checksum_of(cells: Iterable[Cell]) -> int:
    return sum(map(hash, cells))


class MarkerTable(Mapping[str, tuple[Cell, ...]]):
    """The cells of each marker, in the order they were marked."""

    def __init__(self) -> None:
        self._ranks: dict[str, dict[Cell, int]] = {}
        self._checksums: dict[str, int] = {}
        self._ordered: dict[str, tuple[int, tuple[Cell, ...]]] = {}  # a cache, by revision
        self._revisions: dict[str, int] = {}
        self.next_rank = 0

    @property
    def names_ever_used(self) -> Mapping[str, int]:
        return self._revisions

    def ranks(self, name: str) -> Ranks:
        return self._ranks.get(name, {})

    def checksum(self, name: str) -> int:
        """Tells one set of cells from another without looking at them all."""
        known = self._checksums.get(name)
        return checksum_of(self.ranks(name)) if known is None else known

    def names_on(self, cell: Cell) -> tuple[str, ...]:
        return tuple(name for name, ranks in self._ranks.copy().items() if cell in ranks)

    def exchange(self, name: str, removed: Ranks, added: Ranks) -> None:
        ranks, checksum = self._ranks.get(name, {}), self.checksum(name)
        self._checksums.pop(name, None)  # so that Ctrl-C cannot leave a stale one
        gone = [cell for cell in removed if cell in ranks]
        if len(gone) == len(ranks):
            ranks = {}  # a new one, so that no other thread finds a moving marker on no cell
        for cell in gone:
            ranks.pop(cell, None)
        come = [cell for cell in added if cell not in ranks]
        ranks.update(added)
        if ranks:
            self._ranks[name] = ranks
            self._checksums[name] = checksum + checksum_of(come) - checksum_of(gone)
        else:
            self._ranks.pop(name, None)
            self._ordered.pop(name, None)
        self._revisions[name] = self._revisions.get(name, 0) + 1
        self.next_rank = max(self.next_rank, max(added.values(), default=0) + 1)

    def __getitem__(self, name: str) -> tuple[Cell, ...]:
        revision = self._revisions.get(name, 0)
        ranks = self._ranks[name]
        cached, cells = self._ordered.get(name, (-1, ()))
        if cached != revision:
            ranks = ranks.copy()  # in one step, as another thread may be editing
            cells = tuple(sorted(ranks, key=ranks.__getitem__))
            self._ordered[name] = revision, cells
        return cells

    def items(self) -> ItemsView[str, tuple[Cell, ...]]:
        """The markers as they are now, so that another thread may edit them meanwhile."""
        return {name: cells for name in self if (cells := self.get(name))}.items()

    def values(self) -> ValuesView[tuple[Cell, ...]]:
        return dict(self.items()).values()

    def __contains__(self, name: object) -> bool:
        return name in self._ranks

    def __iter__(self) -> Iterator[str]:
        return iter(self._ranks.copy())

    def __len__(self) -> int:
        return len(self._ranks)

    def __repr__(self) -> str:
        return repr(dict(self.items()))
