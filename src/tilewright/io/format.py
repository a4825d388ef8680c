"""What readers and writers take and return. `api/formats.py` lists the formats."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tilewright.board import Board, Source
from tilewright.errors import InputError, Option, quote, require_choice
from tilewright.grid import LAYOUTS, CellLike
from tilewright.io.companions import Companions
from tilewright.options import option
from tilewright.scene.scene import SceneOptions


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
        if self.legend:
            raise InputError(f"{why}: leave out ", Option("wall"), " or ", Option("legend"), ".")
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


def deferred(module: str, function: str, *first: object) -> Callable[..., Any]:
    """A function of a format's module, which is imported only if that format is used."""
    return lambda *rest: getattr(import_module(f"tilewright.{module}"), function)(*first, *rest)
