"""The messages that the page sends, and the frame in which the server answers.

docs/studio-protocol.md describes both directions.
"""

from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tilewright import schema
from tilewright.errors import InputError, quote

Json = dict[str, Any]

LARGEST_MESSAGE = 2**16

Text = Annotated[str, Meta(max_length=2000)]
# No map's picture is nearly this large, and no sum of such numbers overflows.
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Index = Annotated[int, Meta(ge=0, le=10**9)]
Point = tuple[Number, Number]
Options = dict[str, bool | int | float | str | None]


class Frame(NamedTuple):
    """A message to the page: JSON, and any bytes after it."""

    header: Json
    payload: bytes = b""


# These change the document, or what the page is shown. They are handled in order.


class EditMessage(Struct, kw_only=True):
    """An edit is refused if another board has taken the place of the one that it is meant for."""

    board_id: int | None = None


class PointerStroke(EditMessage, tag="stroke"):
    stroke: Text
    tool: Text
    points: Annotated[list[Point], Meta(min_length=1, max_length=512)]
    terrain: Text = ""
    size: Annotated[int, Meta(ge=1, le=12)] = 1
    marker: Text = ""


class SetSides(EditMessage, tag="set_sides"):
    cell: tuple[Index, Index]
    terrain: Text
    mask: Annotated[int, Meta(ge=0, le=256)]


class EnterAttribute(EditMessage, tag="set_attribute"):
    cell: tuple[Index, Index]
    name: Text
    value: Text | None = None


class Undo(Struct, tag="undo"):
    pass


class Redo(Struct, tag="redo"):
    pass


class View(Struct, tag="view"):
    """A box of the map's pixels, at `zoom` screen pixels to each."""

    box: tuple[Number, Number, Number, Number]
    zoom: Number
    style: Text | None = None


class Hover(Struct, tag="hover"):
    point: Point | None = None


class Select(Struct, tag="select"):
    point: Point | None = None


class SetTrip(Struct, tag="trip"):
    """It moves the ends that it names. With `shown`, it sets all the rest too."""

    start: Point | None = None
    goal: Point | None = None
    shown: Text | None = None
    movement: Text = "standard"
    diagonals: Text = ""
    points: Annotated[int, Meta(ge=1, le=10_000)] = 12


class Explore(Struct, tag="explore"):
    is_on: bool = False


class Walk(Struct, tag="walk"):
    heading: Text


# These take time, so each runs as a task beside the messages that follow it.


class RecipeMessage(Struct):
    generator: Text
    seed: Annotated[int, Meta(ge=0, lt=2**53)]  # the page's numbers hold no more
    options: Options = {}


class Generate(RecipeMessage, tag="generate"):
    is_sure: bool = False


class Preview(RecipeMessage, tag="preview"):
    pass


class ShowCode(RecipeMessage, tag="code"):
    pass


class Cancel(Struct, tag="cancel"):
    pass


class ListFiles(Struct, tag="list"):
    pass


class Open(Struct, tag="open"):
    name: Text
    options: Options = {}
    is_sure: bool = False


class Save(Struct, tag="save"):
    """`public` has names with commas between. `options` are the format's own."""

    name: Text
    with_results: bool = False
    for_players: bool = False
    public: Text = ""
    options: Options = {}
    is_sure: bool = False


ViewMessage = (
    PointerStroke
    | SetSides
    | EnterAttribute
    | Undo
    | Redo
    | View
    | Hover
    | Select
    | SetTrip
    | Explore
    | Walk
)
TaskMessage = Generate | Preview | ShowCode | Cancel | ListFiles | Open | Save


def parse_message(text: str | None) -> ViewMessage | TaskMessage:
    if text is None or len(text) > LARGEST_MESSAGE:
        raise InputError(f"A message is JSON text of up to {LARGEST_MESSAGE:,} characters.")
    try:
        data = msgspec.json.decode(text)
    except (ValueError, RecursionError):
        raise InputError(f"The message {quote(text)} is not JSON.") from None
    kinds: Any = ViewMessage | TaskMessage
    message: ViewMessage | TaskMessage = schema.convert(data, kinds, fix="Nothing was changed.")
    return message
