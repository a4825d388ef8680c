"""What readers and writers take and return. `api/formats.py` lists the formats."""

import hashlib
import os
import re
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tilewright import files
from tilewright.board import Attachment, Board, Source, Terrain
from tilewright.errors import InputError, Message, Option, bad_value, listing, quote, require_choice
from tilewright.grid import LAYOUTS, CellLike, check_size
from tilewright.grid.addresses import read_pair, read_typed_pair
from tilewright.options import option
from tilewright.scene import Scene
from tilewright.scene.scene import SceneOptions


class Companions:
    """Files that an export needs beside it, such as its tilesets' pictures.

    The user did not name them, so none that is added ever replaces different content.
    """

    def __init__(self, named: Iterable[Path] = ()) -> None:
        self._named = {Path(os.path.realpath(path)) for path in named}
        self._reserved: dict[Path, bytes] = {}
        self._placed: dict[Path, bytes] = {}
        self.new: dict[Path, bytes] = {}  # those of them that are not on the disk yet

    def reserve(self, path: Path, content: bytes) -> None:
        """Keep the path for this content alone, which may be added later."""
        self._reserved[path] = content

    def add(self, path: Path, content: bytes) -> Path:
        """Where the content will lie: at `path`, or beside it under another name."""
        # Named by its content, so that exporting it again finds the same file.
        stem = f"{path.stem}-{hashlib.sha256(content).hexdigest()[:8]}"
        for attempt in count(1):
            if self._reserved.get(path, content) == content and self._take(path, content):
                break
            path = path.with_stem(stem if attempt == 1 else f"{stem}-{attempt}")
        self._placed[path] = content
        return path

    def replace(self, path: Path, content: bytes) -> None:
        """For a part of the document that is being saved over, and so was named with it."""
        self._placed[path] = self.new[path] = content

    def _take(self, path: Path, content: bytes) -> bool:
        if path in self._placed or os.path.lexists(path):
            return self._placed.get(path) == content or files.holds(path, content)
        if Path(os.path.realpath(path)) in self._named:
            return False
        self.new[path] = content
        return True

    def beside(self, output: Path) -> dict[str, bytes]:
        """All that were added so far, by their paths from an output's folder."""
        folder = output.parent
        inside = (path for path in self._placed if path.is_relative_to(folder))
        return {path.relative_to(folder).as_posix(): self._placed[path] for path in inside}


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a drawn map. `legend` maps a symbol to a description of a cell.

    `start` and `goal` are the cells that a trip will use. Any format may ignore them. `folder`
    is where the file lies, and so where its references to other files begin. `name` is its name.
    """

    legend: Mapping[str, str] = field(default_factory=dict)
    layout: str | None = None
    range: str | None = None
    sheet: str | int | None = None
    start: CellLike | None = None
    goal: CellLike | None = None
    folder: Path = Path()
    name: str = "map"
    # Of a picture: its rows and columns, "auto" to find them, or None for a pixel to a cell.
    cells: tuple[int, int] | Literal["auto"] | None = None
    # The user's own, which the map and the legend may name.
    terrains: tuple[Terrain, ...] = ()
    # Whether the files that it refers to all lie in `folder`, whatever their paths say.
    is_flat: bool = False
    # Whether the legend has served before. Edits may since have removed what it names.
    is_repeated: bool = False

    @classmethod
    def of(
        cls,
        wall: str | int | Iterable[str | int] = (),
        legend: str | Mapping[str, str] | None = None,
        layout: str | None = None,
        range: str | None = None,
        sheet: str | int | None = None,
        cells: str | tuple[int, int] | None = None,
    ) -> "ReadOptions":
        """Take the options as people give them: walls as "M,N", a legend as "f=forest,0=open"."""
        entries = wall if isinstance(wall, Iterable) and not isinstance(wall, str) else [wall]
        walls = [symbol for entry in entries if entry is not None for symbol in _split(str(entry))]
        meanings = dict.fromkeys(walls, "wall") | _read_legend(legend or {})
        if layout is not None:
            require_choice("layout", layout, LAYOUTS)
        stripped = {symbol.strip(): meaning for symbol, meaning in meanings.items()}
        return cls(stripped, layout, range, sheet=sheet, cells=_read_cells(cells))

    def without(self, symbols: Container[str]) -> "ReadOptions":
        """These options, less the legend's entries for some symbols."""
        legend = {symbol: each for symbol, each in self.legend.items() if symbol not in symbols}
        return replace(self, legend=legend)

    def refuse(self, why: str, *, except_layout: bool = False) -> None:
        """Refuse a range or a layout that a format has no use for, as ignoring it would mislead."""
        for name in ("range",) if except_layout else ("range", "layout"):
            if getattr(self, name):
                raise InputError(f"{why}: leave out ", Option(name), ".")


@dataclass(frozen=True, kw_only=True)
class WriteOptions(SceneOptions):
    """The base of every writer's options. Saving sets these fields, and users do not.

    `replaces_source` says that the board was read from `path`. A writer puts any further files
    that belong with its own into `companions`.
    """

    path: Path = Path()
    replaces_source: bool = False
    companions: Companions = field(default_factory=Companions)


@dataclass(frozen=True, kw_only=True)
class ExcelOptions(WriteOptions):
    live: bool = option(False, "Give an .xlsx a sheet that recomputes a wave as walls are typed.")


def _split(symbols: str) -> list[str]:
    return symbols.split(",") if len(symbols) > 1 else [symbols]


def _read_cells(cells: object) -> tuple[int, int] | Literal["auto"] | None:
    if cells is None:
        return None
    if isinstance(cells, str) and cells.strip().lower() == "auto":
        return "auto"
    is_typed = isinstance(cells, str)
    counts = read_typed_pair(re.sub("[x×]", ",", str(cells))) if is_typed else read_pair(cells)
    if counts is None or min(counts) < 1:
        raise bad_value("cells", cells, "give auto, or the rows and columns, as in 21,21")
    check_size(*counts)
    return counts


def _read_legend(legend: str | Mapping[str, str]) -> dict[str, str]:
    if isinstance(legend, Mapping):
        return {str(symbol): str(meaning) for symbol, meaning in legend.items()}
    entries, rest = {}, str(legend)
    while rest:
        # A symbol runs up to the first meaning, so it may have "," and "=" in it too.
        entry = re.match(r"(.+?|)=([^=,]+)(?:,|$)", rest, re.DOTALL)
        if entry is None:
            raise InputError(
                f"Cannot read the legend at {quote(rest)}: give SYMBOL=MEANING pairs, "
                "as in 'f=forest,M=wall'."
            )
        entries[entry[1]] = entry[2].strip()
        rest = rest[entry.end() :]
    return entries


class Reading(NamedTuple):
    """A board, and a sentence on how its symbols were taken, if that was open to doubt."""

    board: Board
    summary: str = ""

    def with_terrains(self, terrains: Iterable[Terrain]) -> "Reading":
        """They replace any of their names that the file defines."""
        with self.board.edit() as edit:
            for terrain in terrains:
                edit.define(terrain, replace=True)
        return self

    def with_source(self, **values: Any) -> "Reading":
        """Set fields of the board's `Source`, which is what it remembers of its file."""
        self.board._set_source((self.board.source or Source())._replace(**values))
        return self


# What a format cannot hold, in words for its writer to return


def name_loss(what: str, names: Collection[str]) -> list[str]:
    """One loss, such as "the markers a, b"; or none if there are no names."""
    return [f"{what} {listing(names)}"] if names else []


def lost_results(scene: Scene, *, keeps_routes: bool = False) -> list[str]:
    lost = ["the route"] if scene.routes and not keeps_routes else []
    others = {"the wave's numbers": scene.wave, "the costs": scene.field, "the sight": scene.sight}
    return lost + [name for name, result in others.items() if result is not None]


def lost_overlays(scene: Scene) -> list[str]:
    """What only a picture of the scene shows."""
    overlays = {"the tint": scene.tints, "the visited cells": scene.searches}
    return [name for name, given in overlays.items() if given]


def lost_extras(*attachments: Attachment | None) -> list[str]:
    """What a file lacks that is written in place of the attachments."""
    return [f"{each.extras} of {each.name}" for each in attachments if each and each.extras]


def lost_structure(scene: Scene, *, keeps_attributes: Collection[str] = ()) -> list[str]:
    """What a format that holds only a table of cells loses."""
    board = scene.board
    attributes = [name for name in board.attribute_names if name not in keeps_attributes]
    layout = Message("the layout (read it with ", Option("layout", board.grid.layout), ")")
    losses = {
        layout: board.grid.is_hex,
        "the wrapping": board.grid.wrap != "none",
        "the edge rule": board.edges != "stop",
        f"the origin {board.origin}": board.origin != (0, 0),
        "the rooms": bool(board.rooms),
        "the places": bool(board.places),
    }
    lost = [loss for loss, applies in losses.items() if applies]
    return lost + name_loss("the attributes", attributes)
