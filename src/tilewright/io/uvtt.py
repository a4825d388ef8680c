"""Reads Universal VTT, the format of Dungeondraft and virtual tabletops.

Its walls, doors and windows are lines, and become side terrains on the steps that cross them.
Points are (x, y) in cells, from the picture's top left corner. `export.uvtt` writes the format.
"""

import base64
import io
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self, TypeVar

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

from tilewright import schema
from tilewright.board import IMPASSABLE, Attachment, Board, Terrain
from tilewright.board.terrain import THIN_WALL
from tilewright.errors import (
    InputError,
    Message,
    Option,
    count_of,
    listing,
    located,
    quote,
    require_choice,
)
from tilewright.files.images import open_image
from tilewright.grid import Flags, Geometry, Grid, Window
from tilewright.io import twmap
from tilewright.io.attachments import attach, read_again, with_facts
from tilewright.io.coverage import NUDGE, Coverage, Points, edges_of
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.parsing import Json, parse_json
from tilewright.scene.source_art import (
    ArtSource,
    Backdrop,
    PlacedImage,
    SourceArt,
    differing_in,
    has_same_terrain,
)

Value = TypeVar("Value")
Masks = NDArray[Any]
Legend = Mapping[str, str]

FORMAT = "uvtt"
# The keys of the file's lists. Tabletops skip our own key.
WALLS, OBJECTS, PORTALS, OUR_KEY = "line_of_sight", "objects_line_of_sight", "portals", "tilewright"
# In a file of ours, whether its picture shows secrets.
SECRETS_KEY = "tilewright_secrets"
# The ambient light in a file of ours that has lights, and in one that has none.
DARKNESS, DAYLIGHT = "ff303038", "ffffffff"
# Version 0.1.0 wrote no `SECRETS_KEY`. Its files are known by that light and by how they begin.
FIRST_VERSION_START = b'{"format": 0.3, "resolution": {"map_origin": '
LARGEST_CELL = 2**14  # pixels
NARROWEST_PORTAL = 0.2  # of a cell

WINDOW = Terrain("window", "side", IMPASSABLE, two_way=True)
DOOR = Terrain("side_door", "side", two_way=True, blocks_sight=True)
SIDE_TERRAINS = (THIN_WALL, WINDOW, DOOR)
# The kinds of part in a file, by the names that a legend gives them.
DEFAULT_TERRAINS = {"wall": THIN_WALL, "object": THIN_WALL, "door": DOOR, "window": WINDOW}
LEGEND_TERRAINS = {
    "floor": None,
    "open": None,
    "fence": THIN_WALL,
    DOOR.name: DOOR,
} | DEFAULT_TERRAINS
NOUNS = {"wall": "wall line", "object": "object", "door": "shut door", "window": "window"}
EFFECTS = {
    THIN_WALL: "stopping steps and sight",
    WINDOW: "stopping steps but not sight",
    DOOR: "stopping sight but not steps",
    None: "floor",
}

_Coordinate = Annotated[float, Meta(gt=-(2**31), lt=2**31)]


class _Point(Struct):
    x: _Coordinate
    y: _Coordinate


class _Resolution(Struct):
    map_origin: _Point
    map_size: _Point


class _Portal(Struct):
    bounds: list[_Point]
    closed: bool | None = True


class _Additions(Struct):
    """An edited `board` that lines cannot describe, and the `parts` added for its cells."""

    parts: dict[str, list[Any]] = {}
    board: str | None = None


class _Header(Struct):
    resolution: _Resolution
    image: str | None = None
    additions: _Additions = field(default_factory=_Additions, name=OUR_KEY)


class _Lines(Struct):
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None


def _validate(data: object, kind: type[Value]) -> Value:
    fix = "This Universal VTT file is damaged or incomplete: export or copy it again."
    return schema.convert(data, kind, fix=fix, strict=False)


class Part(NamedTuple):
    """A line or a portal: the `key` of its list, its `kind` for a legend, and its own JSON."""

    key: str
    kind: str
    json: Any
    points: Points


class UvttMap:
    """A file's `json`, without what an earlier save added to it. A writer may edit that."""

    def __init__(self, document: Json) -> None:
        header = _validate(document, _Header)
        origin, size = header.resolution.map_origin, header.resolution.map_size
        self.corner, self.size = np.array([origin.x, origin.y]), np.array([size.x, size.y])
        self.image, self.saved_board = header.image, header.additions.board
        self.json = {key: value for key, value in document.items() if key != OUR_KEY}
        for key, items in header.additions.parts.items():
            self._remove(key, items)

    def items(self, key: str) -> list[Any]:
        """One of the file's lists, which is added if it is missing."""
        with located(key):
            items = self.json[key] = _validate(self.json.get(key) or [], list[Any])
        return items

    def _remove(self, key: str, items: list[Any]) -> None:
        unwanted, kept = Counter(json.dumps(item, sort_keys=True) for item in items), []
        for item in self.items(key):
            text = json.dumps(item, sort_keys=True)
            unwanted[text] -= 1
            if unwanted[text] < 0:
                kept.append(item)
        self.json[key] = kept

    def parts(self) -> Iterator[Part]:
        lines = _validate(self.json, _Lines)

        def make_part(key: str, index: int, kind: str, line: list[_Point]) -> Part:
            points = np.array([(point.x, point.y) for point in line]).reshape(-1, 2)
            return Part(key, kind, self.json[key][index], points - self.corner)

        for index, line in enumerate(lines.line_of_sight or ()):
            yield make_part(WALLS, index, "wall", line)
        for index, line in enumerate(lines.objects_line_of_sight or ()):
            yield make_part(OBJECTS, index, "object", line)
        for index, portal in enumerate(lines.portals or ()):
            yield make_part(PORTALS, index, "door" if portal.closed else "window", portal.bounds)

    def side_masks(self, grid: Grid, legend: Legend) -> dict[Terrain, Masks]:
        """The masks of the steps that each terrain's lines cross."""
        terrains = terrains_by_kind(legend)
        edges: dict[Terrain, list[Points]] = {terrain: [] for terrain in SIDE_TERRAINS}
        openings: list[Points] = []
        for key, kind, _, points in self.parts():
            terrain, lines = terrains[kind], edges_of(points, is_closed=False)
            is_opening = key == PORTALS and terrain != THIN_WALL
            if is_opening and (snapped := snap_to_step(points)) is not None:
                lines = edges_of(snapped, is_closed=False)
                openings.append(lines)
            if terrain:
                edges[terrain].append(lines)
        masks = {terrain: _crossed_sides(grid, lines) for terrain, lines in edges.items()}
        masks[THIN_WALL] = masks[THIN_WALL] & ~_crossed_sides(grid, openings)
        return masks

    def to_board(self, legend: Legend) -> Board:
        cols, rows = np.ceil(self.size).astype(int).tolist()
        left, top = np.floor(self.corner).astype(int).tolist()
        board = Board(Grid(rows, cols), terrains=SIDE_TERRAINS, origin=(top, left))
        if self.saved_board:
            saved = twmap.from_base64(self.saved_board)
            if (saved.shape, saved.origin) != (board.shape, board.origin) or saved.grid.is_hex:
                raise InputError(
                    f"The map was saved as {saved.grid} from {saved.origin}, and is now "
                    f"{board.grid} from {board.origin}. Undo that, or delete the key {OUR_KEY!r} "
                    "from the file."
                )
            board = saved
        with board.edit() as edit:
            for terrain, masks in self.side_masks(board.grid, legend).items():
                # The saved masks stand, unless the lines have changed or the legend is another.
                if not self.saved_board or not np.array_equal(
                    borders_of(board.grid, masks), borders_to_write(board, terrain)
                ):
                    edit.set_masks(terrain, masks)
        return board


class UvttAttachment(Attachment, ArtSource):
    @cached_property
    def document(self) -> UvttMap:
        return UvttMap(parse_json(self.content))

    @property
    def original_board(self) -> Board:
        return read_again(self, lambda content, options: self.document.to_board(options.legend))

    @property
    def has_art(self) -> bool:
        return bool(self.document.image)

    def art(self, board: Board) -> SourceArt:
        grid, cols = self.original_board.grid, float(self.document.size[0])
        try:
            content = base64.b64decode(self.document.image or "")
        except ValueError as error:
            raise InputError(f"The image is not base64 ({error}). Export the map again.") from None
        image = open_image(io.BytesIO(content)).convert("RGBA")
        if image.width > LARGEST_CELL * cols:
            raise InputError(
                f"The map_size is {cols:g} cells across, which is too few for a picture of "
                f"{image.width:,} pixels. Export the map again, or choose another style."
            )
        size = max(1, round(image.width / cols))
        return SourceArt(Geometry(grid, size, size), [Backdrop(PlacedImage(image))])

    @cached_property
    def _pictured(self) -> Board:
        """The picture shows no terrain that was painted here, even once that is saved with it."""
        saved = self.original_board
        pictured = Board(saved.grid, terrains=saved.own_terrains)
        with pictured.edit() as edit:
            for name in saved.layers().keys() & {terrain.name for terrain in SIDE_TERRAINS}:
                edit.set_masks(name, saved.masks(name))
        return pictured

    def painted_over(self, board: Board, window: Window) -> Flags:
        return differing_in(self._pictured, window, board, window)

    def depicts(self, board: Board) -> bool:
        if self.facts.get("is_public"):
            return has_same_terrain(board, self._pictured) and has_same_terrain(
                board, self.original_board
            )
        return board.grid == self.original_board.grid

    def without_secrets(self) -> Self | None:
        keys = self.document.json
        has_our_light = keys.get("environment") == environment_for(keys.get("lights"))
        is_ours = has_our_light and self.content.startswith(FIRST_VERSION_START)
        return None if keys.get(SECRETS_KEY, is_ours) else with_facts(self, is_public=True)


def environment_for(lights: object) -> Json:
    """As we write it."""
    return {"baked_lighting": False, "ambient_light": DARKNESS if lights else DAYLIGHT}


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Universal VTT file has its own size and layout")
    document = UvttMap(parse_json(content))
    board = document.to_board(options.legend)
    attach(board, FORMAT, content, options, "the picture, lights and exact walls")
    return Reading(board, _summarize(document, options.legend))


def _summarize(document: UvttMap, legend: Legend) -> str:
    counts, terrains = Counter(part.kind for part in document.parts()), terrains_by_kind(legend)
    found = [
        f"{count_of(n, NOUNS[kind])} as {EFFECTS[terrains[kind]]}" for kind, n in counts.items()
    ]
    summary = f"read {'; '.join(found) or 'no walls'}"
    if absent := [quote(symbol) for symbol in legend if not counts[_kind_named(symbol)]]:
        summary += f"; the map has no {listing(absent)}"
    if not counts["window"] or terrains["window"] != WINDOW:
        return summary
    doubt = ". The format cannot tell a window from an open door: if those are doors, add "
    return Message(summary, doubt, Option("legend", "window=floor"))


def terrains_by_kind(legend: Legend) -> dict[str, Terrain | None]:
    terrains: dict[str, Terrain | None] = dict(DEFAULT_TERRAINS)
    for symbol, meaning in legend.items():
        kind = _kind_named(symbol)
        require_choice("part of a Universal VTT file", kind, DEFAULT_TERRAINS)
        require_choice(f"meaning for a {kind}", meaning.casefold(), LEGEND_TERRAINS)
        terrains[kind] = LEGEND_TERRAINS[meaning.casefold()]
    return terrains


def _kind_named(symbol: str) -> str:
    return symbol.casefold().removesuffix("s")


def snap_to_step(ends: Points) -> Points | None:
    """A narrow portal between two rows of cells' middles crosses no step, so it takes the nearer.

    None for a portal that needs no moving.
    """
    if len(ends) != 2:
        return None
    axis = int(np.abs(ends[1] - ends[0]).argmax())
    first, last = np.sort(ends[:, axis]) + NUDGE[axis] - 0.5
    if last - first < NARROWEST_PORTAL or np.floor(first) != np.floor(last):
        return None
    middle = ends.mean(axis=0)
    moved: Points = np.array([middle, middle])
    moved[:, axis] = np.floor(middle[axis]) + 0.5 + np.array([-1, 1]) * NARROWEST_PORTAL / 2
    return moved


def _crossed_sides(grid: Grid, edges: list[Points]) -> Masks:
    if not edges:
        return np.zeros(grid.shape, np.uint8)
    coverage = Coverage(grid, (0.5, 0.5), (1, 1), NUDGE)
    coverage.add(np.concatenate(edges), is_closed=False)
    return coverage.crossed()


def borders_of(grid: Grid, masks: Masks) -> NDArray[np.bool_]:
    """The lines between cells that either cell flags: those above each cell, then those left of it.

    Each of the two planes has one more row and col than the map.
    """
    borders = np.zeros((2, grid.rows + 1, grid.cols + 1), bool)
    north, east, south, west = (masks & grid.mask(side) != 0 for side in "NESW")
    borders[0, :-1, :-1] |= north
    borders[0, 1:, :-1] |= south
    borders[1, :-1, :-1] |= west
    borders[1, :-1, 1:] |= east
    return borders


def borders_to_write(board: Board, terrain: Terrain) -> NDArray[np.bool_]:
    """Those of all the board's side terrains that are written as this one of `SIDE_TERRAINS`."""
    masks = np.zeros(board.shape, np.uint16)
    for name, layer in board.layers().items():
        if _nearest_side_terrain(board.terrains[name]) == terrain:
            masks |= layer
    return borders_of(board.grid, masks)


def _nearest_side_terrain(terrain: Terrain) -> Terrain | None:
    """A tabletop has no fence that sight passes but a window, so any `fence` is a wall."""
    if terrain.kind != "side":
        return None
    if terrain.impassable and (terrain.blocks_sight or terrain.name == THIN_WALL.name):
        return THIN_WALL
    if terrain.blocks_sight:
        return DOOR
    return WINDOW if terrain.impassable and terrain.two_way else None
