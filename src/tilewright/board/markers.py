"""Names of markers and attributes that mean something to Tilewright."""

from collections.abc import Container, Iterable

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
PLAYER_PREFIX = "player"

# Attributes that worlds have, and that the atlas draws from.
NAME = "name"
HEIGHT = "height"  # meters above the sea
MOISTURE = "moisture"  # 0 to 100
TEMPERATURE = "temperature"  # degrees Celsius
FORTIFICATION = "fortification"  # 0 for none, up to CASTLE
CASTLE = 3
DEFENSE = "defense"
PAVED = "paved"  # true where a road fills its hex, as a yard or a floor does

# Markers in dungeons. The attribute of the same name says which kind, or how much.
GOLD, MONSTER, ITEM, AMULET = "gold", "monster", "item", "amulet"
FINDS = (GOLD, MONSTER, ITEM, AMULET)
# Attributes in dungeons.
TRAP = "trap"  # its kind
DARK = "dark"
SECRET = "secret"  # true on a corridor that looks like rock
ROUGH = "rough"  # true where the walls are natural rock
FURNITURE = "furniture"
TITLE = "title"  # of the whole level, on any one cell
# A map from Tiled keeps each layer's tiles in an attribute that begins so.
LAYER_PREFIX = "layer:"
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
