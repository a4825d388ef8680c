"""The schema of a theme's TOML file. Import it only to read one, as msgspec is slow to import."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from tilewright import schema
from tilewright.board.furniture import PIECES
from tilewright.board.markers import CAVE, ROOM
from tilewright.errors import InputError, located, require_choice, unknown_name
from tilewright.generators.themes.furnishing import ARRANGEMENTS
from tilewright.generators.themes.words import parse_words

LARGEST_COUNT = 10_000
LARGEST_PIECE = 9

Count = Annotated[int, Meta(ge=1, le=LARGEST_COUNT)]
Share = Annotated[float, Meta(ge=0, le=1)]
Side = Annotated[int, Meta(ge=1, le=LARGEST_PIECE)]
Words = Annotated[tuple[str, ...], Meta(min_length=1)]

THEME_EXAMPLE = (
    'Write keys as in generator = "bsp", title = ["The", ["Red", "Old"], "Keep"] and traps = 0.1, '
    "and each room under [[rooms]]."
)
ROOM_EXAMPLE = (
    'Write keys as in name = "Hall", most = 1 and '
    'furniture = [{ piece = "bed", place = "walls", count = 2, size = [2, 1] }].'
)


class Furnishing(Struct, frozen=True, forbid_unknown_fields=True):
    """`size` is the piece's depth from the wall behind it, and its width."""

    piece: str
    place: str = "scattered"
    count: Count = 1
    size: tuple[Side, Side] | None = None


class RoomType(Struct, frozen=True, forbid_unknown_fields=True):
    """`kind` is "room", "cave" or "any". Up to `most` rooms of a level have the type."""

    name: str
    kind: str = "any"
    least_area: Count = 1
    most: Count = LARGEST_COUNT
    lake: bool = False
    furniture: tuple[Furnishing, ...] = ()


class Theme(Struct, frozen=True, forbid_unknown_fields=True):
    """`title` is text, or a list of words and of lists to draw a word from."""

    generator: str
    summary: str = ""
    version: Count = 1
    title: str | tuple[str | Words, ...] = ()
    secret_doors: Share = 0
    traps: Share = 0
    rails: bool = False
    litter: tuple[str, ...] = ()
    options: dict[str, Any] = {}
    rooms: tuple[RoomType, ...] = ()
    words: dict[str, Any] = {}


def parse_theme(values: dict[str, Any]) -> Theme:
    """Check the contents of a theme's file."""
    if isinstance(rooms := values.get("rooms"), list):  # one by one, so that errors name the room
        values = values | {"rooms": [_parse_room(room, n) for n, room in enumerate(rooms, 1)]}
    theme = schema.convert(values, Theme, fix=THEME_EXAMPLE)
    # In TOML, a key below a table's heading belongs to that table. A maze has an option `rooms`.
    for key in theme.options:
        if key in Theme.__struct_fields__ and key != "rooms":
            raise InputError(f"{key} stands under [options]. Move it above every table.")
    small_pieces = [name for name, piece in PIECES.items() if piece.size == (1, 1)]
    with located("litter"):
        for name in theme.litter:
            require_choice("small piece", name, small_pieces)
    with located("[words]"):
        parse_words(theme.words)
    return theme


def _parse_room(values: object, number: int) -> RoomType:
    place = f"[[rooms]] number {number}"
    if isinstance(values, dict) and isinstance(values.get("name"), str):
        place += f" ({values['name']})"
    if isinstance(values, dict) and isinstance(pieces := values.get("furniture"), list):
        parsed = [_parse_piece(each, f"{place}, furniture {n}") for n, each in enumerate(pieces, 1)]
        values = values | {"furniture": parsed}
    with located(place):
        room = schema.convert(values, RoomType, fix=ROOM_EXAMPLE)
        require_choice("kind", room.kind, (ROOM, CAVE, "any"))
    return room


def _parse_piece(values: object, place: str) -> Furnishing:
    with located(place):
        furnishing = schema.convert(values, Furnishing, fix=ROOM_EXAMPLE)
        require_choice("place", furnishing.place, ARRANGEMENTS)
        # A piece of the user's own needs a size, so that a misspelling is not taken for one.
        if furnishing.size is None and furnishing.piece not in PIECES:
            unknown = unknown_name("piece", furnishing.piece, PIECES)
            raise InputError(f"{unknown} For a piece of your own, add size = [1, 1].")
        if not furnishing.piece.strip():
            raise InputError("Give the piece a name.")
    return furnishing
