"""What a format consists of, and the options that its reader takes."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple

from tilewright.board import Attachment, Board, Source
from tilewright.drawing import PictureOptions
from tilewright.errors import InputError, quote, require_choice
from tilewright.export.tabletop.cutting import PAPERS
from tilewright.grid import LAYOUTS, CellLike
from tilewright.io.companions import Companions
from tilewright.scene import Scene

TABLETOPS = ("foundry", "roll20")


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

    @classmethod
    def of(
        cls,
        wall: str | int | Iterable[str | int] = (),
        legend: str | Mapping[str, str] | None = None,
        layout: str | None = None,
        range: str | None = None,
        sheet: str | int | None = None,
    ) -> "ReadOptions":
        """Take the options as people give them: walls as "M,N", a legend as "f=forest,0=open"."""
        entries = wall if isinstance(wall, Iterable) and not isinstance(wall, str) else [wall]
        walls = [symbol for entry in entries if entry is not None for symbol in _split(str(entry))]
        meanings = dict.fromkeys(walls, "wall") | _read_legend(legend or {})
        if layout is not None:
            require_choice("layout", layout, LAYOUTS)
        stripped = {symbol.strip(): meaning for symbol, meaning in meanings.items()}
        return cls(stripped, layout, range, sheet=sheet)

    def refuse(self, why: str, *, except_layout: bool = False) -> None:
        """Refuse options that a format has no use for, since ignoring them would mislead."""
        given = {"--wall or --legend": self.legend, "--range": self.range}
        given["--layout"] = None if except_layout else self.layout
        for flag, value in given.items():
            if value:
                raise InputError(f"{why}: leave out {flag}.")


@dataclass(frozen=True)
class WriteOptions(PictureOptions):
    """`live` is for workbooks, `paper` and `inch` for PDF, and `vtt` for PNG.

    Saving sets `path`, where the file will lie, and whether the board was read from that file. A
    writer puts any further files that belong with it into `companions`.
    """

    live: bool = False
    paper: str = "a4"
    inch: bool = False
    vtt: str | None = None
    path: Path = Path()
    replaces_source: bool = False
    # Left out of the repr, by which a survey's workers check that they have the same options.
    companions: Companions = field(default_factory=Companions, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("paper", str(self.paper).lower(), PAPERS)
        if self.vtt is not None:
            require_choice("virtual tabletop", self.vtt, TABLETOPS)

    def check_used(self, extensions: Container[str]) -> None:
        """Refuse an option that none of the outputs has a use for."""
        for flag, is_given, extension in (
            ("--live", self.live, ".xlsx"),
            ("--inch", self.inch, ".pdf"),
            ("--paper", self.paper != WriteOptions.paper, ".pdf"),
            ("--vtt", self.vtt, ".png"),
        ):
            if is_given and extension not in extensions:
                raise InputError(f"{flag} is for {extension} files: write one, or leave it out.")


def _split(symbols: str) -> list[str]:
    return symbols.split(",") if len(symbols) > 1 else [symbols]


def _read_legend(legend: str | Mapping[str, str]) -> dict[str, str]:
    if isinstance(legend, Mapping):
        return {str(symbol): str(meaning) for symbol, meaning in legend.items()}
    entries, rest = {}, str(legend)
    while rest:
        # The first character is always the symbol's, so "," and "=" can be symbols too.
        entry = re.match(r"(.[^=,]*|)=([^=,]+)(?:,|$)", rest)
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
    understood: str = ""

    def noting(self, **facts: Any) -> "Reading":
        """Add to what the board remembers of its file."""
        self.board.remember((self.board.source or Source())._replace(**facts))
        return self


class Format(NamedTuple):
    """An entry of the registry.

    `write` returns what it had to leave out. Where formats share an extension, the first whose
    `recognizes` accepts the content reads the file, and the first with `write` writes it.
    """

    name: str
    extensions: tuple[str, ...]
    read: Callable[[bytes, ReadOptions], Reading] | None = None
    write: Callable[[IO[bytes], Scene, WriteOptions], list[str]] | None = None
    recognizes: Callable[[bytes], bool] = lambda content: True
    has_sheets: bool = False
    # Whether a file is written under any of the extensions, and not only under the first.
    writes_any: bool = False
    # It shows a board and does not store it, so a recipe may give it a title.
    is_picture: bool = False
    # The format of the attachment that it writes back into.
    keeps: str = ""
    keeps_moves: bool = False
    # The kinds of result of which it needs one, as it is no file of a map alone.
    plays: tuple[str, ...] = ()
    # Whether it stores every attachment, whatever the format.
    keeps_all: bool = False

    @property
    def stores_maps(self) -> bool:
        """Nobody expects a picture or a page to hold a map's document."""
        return self.read is not None and (bool(self.keeps) or not self.is_picture)

    def keeps_document(self, attachment: Attachment) -> bool:
        return self.keeps_all or attachment.format == self.keeps


def deferred(module: str, function: str, *first: object) -> Callable[..., Any]:
    """A function of a format's module, which is imported only if that format is used."""
    return lambda *rest: getattr(import_module(f"tilewright.{module}"), function)(*first, *rest)
