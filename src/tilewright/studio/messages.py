"""The messages that the page sends, and the frame in which the server answers.

docs/studio-protocol.md describes both directions.
"""

from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tilewright import schema
from tilewright.board.markers import CASTLE
from tilewright.board.places import LONGEST_NOTE
from tilewright.editor.strokes import Settings
from tilewright.errors import InputError, quote

Json = dict[str, Any]

# The longest note fits, though JSON may spell a character in six.
LARGEST_MESSAGE = 2**20

Text = Annotated[str, Meta(max_length=2000)]
# No map's picture is nearly this large, and no sum of such numbers overflows.
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Index = Annotated[int, Meta(ge=0, le=10**9)]
Offset = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Count = Annotated[int, Meta(ge=1, le=10_000)]
Seed = Annotated[int, Meta(ge=0, lt=2**53)]  # the page's numbers hold no more
Point = tuple[Number, Number]
Options = dict[str, bool | int | float | str | None]


class Frame(NamedTuple):
    """A message to the page: JSON, and any bytes after it."""

    header: Json
    payload: bytes = b""


# These change the document or the selection. They are handled in order.


class Edit(Struct, kw_only=True):
    """An edit is refused if another board has taken the place of the one that it is meant for."""

    board_id: int | None = None


class PointerStroke(Settings, tag="stroke", kw_only=True):
    """A piece of a stroke, which goes on from the last piece with the same `stroke`."""

    stroke: Text
    tool: Text
    points: Annotated[list[Point], Meta(min_length=1, max_length=512)]
    is_last: bool = True
    board_id: int | None = None


class SetTerrain(Edit, tag="set_terrain"):
    """Add it to a cell or take it away, or with a `side`, only there."""

    cell: tuple[Index, Index]
    terrain: Text
    is_set: bool
    side: Annotated[int, Meta(ge=0, le=7)] | None = None


class EnterAttribute(Edit, tag="set_attribute"):
    cell: tuple[Index, Index]
    name: Text
    value: Text | None = None


class SetTitle(Edit, tag="set_title"):
    title: Text
    subtitle: Text
    scale: Text


class DefineTerrain(Edit, tag="define_terrain"):
    """`picture` is the name of a file or an upload. Unless it `is_new`, its own picture stays."""

    name: Text
    like: Text = ""
    color: Text = ""
    picture: Text = ""
    cost: Number | None = None
    is_impassable: bool = False
    blocks_sight: bool | None = None
    is_new: bool = True


class RenameRegion(Edit, tag="rename_region"):
    attribute: Text
    old: Text
    new: Text


class SetFog(Edit, tag="set_fog"):
    is_on: bool


class Choose(Edit, tag="choose"):
    """Select the thing at one point, the box between two, or with none, nothing."""

    points: Annotated[list[Point], Meta(max_length=2)] = []


class MoveSelection(Edit, tag="move"):
    """With `walls`, those of the selected room move, and the rest of it stays."""

    points: tuple[Point, Point]
    walls: Annotated[list[Index], Meta(max_length=2)] = []


class Act(Edit, tag="act"):
    """Something to do with the selection. A paste goes to the `point`."""

    action: Literal[
        "copy", "cut", "paste", "delete", "turn", "mirror", "flip", "reroll", "hide", "show"
    ]
    point: Point = (0, 0)


class Describe(Edit, tag="describe"):
    """`id` is that of the selection that the page's form was showing.

    What is sent during one spell of typing has one `stroke`, and so is one undo step.
    """

    id: Index
    stroke: Text = ""
    name: Text | None = None
    note: Annotated[str, Meta(max_length=LONGEST_NOTE)] | None = None
    icon: Text | None = None
    rank: Annotated[int, Meta(ge=0, le=CASTLE)] | None = None
    is_dark: bool | None = None
    is_rough: bool | None = None


class Undo(Struct, tag="undo"):
    pass


class Redo(Struct, tag="redo"):
    pass


# These change what the page is shown. They are handled in the same order.


class View(Struct, tag="view"):
    """A box of the map's pixels, at `zoom` screen pixels to each, and the `tool` in hand.

    A view `for_players` also shows what is `public`.
    """

    box: tuple[Number, Number, Number, Number]
    zoom: Number
    style: Text | None = None
    tool: Text = ""
    for_players: bool = False
    public: list[Text] = []


class Hover(Struct, tag="hover"):
    point: Point | None = None


class Select(Struct, tag="select"):
    """The cell for the Inspect panel."""

    point: Point | None = None


class Pick(Struct, tag="pick"):
    """The eyedropper."""

    point: Point


class SetTrip(Struct, tag="trip"):
    """It moves the ends that it names. With `shown`, it sets all the rest too."""

    start: Point | None = None
    goal: Point | None = None
    shown: Text | None = None
    movement: Text = ""
    diagonals: Text = ""
    points: Annotated[float, Meta(gt=0, le=1e9)] = 12
    radius: Count = 8
    units: Count = 12


class Explore(Struct, tag="explore"):
    """A game that was left goes on, unless it `restarts`."""

    is_on: bool = False
    restarts: bool = False


class Walk(Struct, tag="walk"):
    heading: Text


# These take time, so each runs as a task beside the messages that follow it.


class RecipeMessage(Struct):
    generator: Text
    seed: Seed
    options: Options = {}


class Generate(RecipeMessage, tag="generate"):
    is_sure: bool = False


class Preview(RecipeMessage, tag="preview"):
    pass


class Finish(Struct, tag="finish"):
    seed: Seed
    options: Options = {}


class Cancel(Struct, tag="cancel"):
    pass


class New(Struct, tag="new"):
    rows: Count
    cols: Count
    layout: Text = "square"
    fill: Text = "open"
    title: Text = ""
    scale: Text = ""
    is_sure: bool = False


class Crop(Edit, tag="crop"):
    """The window may reach beyond the map."""

    window: tuple[Offset, Offset, Offset, Offset]
    fill: Text = "open"
    is_sure: bool = False


class UseTileset(Struct, tag="tileset"):
    """With no name, the map has none."""

    name: Text = ""


class ListFiles(Struct, tag="list"):
    pass


class Open(Struct, tag="open"):
    name: Text
    options: Options = {}
    is_sure: bool = False


class OpenUploads(Struct, tag="uploaded"):
    """Files were dropped. If none is a map, they may be what the last one lacked, or a tileset."""

    names: list[Text]
    asks: bool = False


class FileMessage(Struct):
    """`options` are the format's own."""

    name: Text
    with_results: bool = False
    for_players: bool = False
    public: list[Text] = []
    under_fog: bool = True
    options: Options = {}


class Save(FileMessage, tag="save"):
    """An export leaves the open map's name and file as they are."""

    is_export: bool = False
    is_sure: bool = False


class PreviewFile(FileMessage, tag="preview_file"):
    pass


EditMessage = (
    PointerStroke
    | SetTerrain
    | EnterAttribute
    | SetTitle
    | DefineTerrain
    | RenameRegion
    | SetFog
    | Choose
    | MoveSelection
    | Act
    | Describe
    | Undo
    | Redo
)
ViewMessage = EditMessage | View | Hover | Select | Pick | SetTrip | Explore | Walk
MapMessage = Generate | Preview | Finish | New | Crop | UseTileset
TaskMessage = MapMessage | Cancel | ListFiles | Open | OpenUploads | Save | PreviewFile


class Numbered(Struct):
    number: int = 0


def number_of(text: str | None) -> int:
    """The page numbers the messages that it sends again after a lost connection. Others have 0."""
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(text or "", type=Numbered).number
    return 0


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
