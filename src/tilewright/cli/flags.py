"""The flags that several commands share."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from tilewright import io as formats
from tilewright.board import Board
from tilewright.cli.completion import offering
from tilewright.drawing import STYLES
from tilewright.drawing.options import PixelWindow
from tilewright.errors import InputError, Option, for_shell, quote
from tilewright.export.tabletop.cutting import PAPERS
from tilewright.grid import LAYOUTS
from tilewright.io import ReadOptions, WriteOptions
from tilewright.io.format import TABLETOPS

READING = Group("Reading", sort_key=3)
WRITING = Group("Writing", sort_key=2)

MapFile = Annotated[
    Path, Parameter(name="MAP", help="A .twmap, .tmx, .xlsx, .csv, .txt, .map or other map.")
]
Outputs = Annotated[
    tuple[Path, ...],
    Parameter(
        name=("--output", "-o"),
        metavar="FILE",
        group=WRITING,
        show_default=False,
        help="Write this file in place of drawing in the terminal. Repeat for several.",
    ),
]
Force = Annotated[
    bool, Parameter(group=WRITING, help="Allow an output to replace a file that is read.")
]
AsJson = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.")]


def as_flag(option: Option) -> str:
    """An option as it is typed, ready to paste into the user's shell."""
    flag = "--" + option.name.replace("_", "-")
    if option.value is None or option.value is True:
        return flag
    value = str(option.value)
    # A value that begins with a hyphen would be taken for another flag.
    return f"{flag}{'=' if value.startswith('-') else ' '}{for_shell(value)}"


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class ReadFlags:
    wall: Annotated[
        tuple[str, ...],
        Parameter(
            metavar="SYMBOL",
            show_default=False,
            help="A symbol, '#RRGGBB' color, or Tiled layer, class or tile id that is a wall.",
        ),
    ] = ()
    legend: Annotated[
        tuple[str, ...],
        Parameter(
            metavar="PAIRS", show_default=False, help="What symbols mean: 'f=forest,0=floor'."
        ),
    ] = ()
    layout: Annotated[
        str | None,
        Parameter(
            help="Read the cells as hexes: even-q, odd-q, even-r or odd-r.",
            completer=offering(LAYOUTS),
        ),
    ] = None
    range: Annotated[
        str | None, Parameter(metavar="RANGE", help="The part that is the map, such as B2:Z26.")
    ] = None
    sheet: Annotated[
        str | None, Parameter(metavar="NAME", help="The workbook's sheet, by name or from 1.")
    ] = None

    def options(self) -> ReadOptions:
        return ReadOptions.of(self.wall, ",".join(self.legend), self.layout, self.range, self.sheet)

    def load(self, path: Path, start: str | None = None, goal: str | None = None) -> Board:
        return formats.load(path, replace(self.options(), start=start, goal=goal))


@Parameter(name="*", group=WRITING)
@dataclass(frozen=True, kw_only=True)
class PictureFlags:
    style: Annotated[
        str | None,
        Parameter(
            help=f"The style of pictures: {', '.join(STYLES)}. By default it suits the map.",
            completer=offering(STYLES),
        ),
    ] = None
    sheets: Annotated[
        Path | None, Parameter(metavar="DIR", help="Draw with your own m_terrain_*.png sheets.")
    ] = None
    pitch: Annotated[
        int | None,
        Parameter(help="The pitch of those sheets. By default it is found from the art."),
    ] = None
    scale: Annotated[float, Parameter(help="Enlarge or shrink pictures by this factor.")] = 1
    bare: Annotated[bool, Parameter(help="Draw pictures without title, rulers or legend.")] = False
    numbers: Annotated[bool, Parameter(help="Write each cell's row and col in it.")] = False
    for_players: Annotated[bool, Parameter(help="Show only what players may see.")] = False
    public: Annotated[
        tuple[str, ...],
        Parameter(
            metavar="NAME",
            show_default=False,
            help="A further marker or attribute for the players. Repeat for several.",
        ),
    ] = ()
    window: Annotated[
        str | None,
        Parameter(
            metavar="L,T,R,B",
            allow_leading_hyphen=True,
            help="Draw only these pixels: left, top, right and bottom.",
        ),
    ] = None

    paper: Annotated[
        str, Parameter(help="The paper of a PDF: a4 or letter.", completer=offering(PAPERS))
    ] = "a4"
    inch: Annotated[bool, Parameter(help="Print a PDF at one inch to a cell, across pages.")] = (
        False
    )
    vtt: Annotated[
        str | None,
        Parameter(
            help="Size a PNG for the grid of foundry or roll20.", completer=offering(TABLETOPS)
        ),
    ] = None

    def options(self) -> WriteOptions:
        frame = False if self.bare else None
        window = None if self.window is None else _read_window(self.window)
        return WriteOptions(
            self.style,
            self.scale,
            frame,
            self.sheets,
            self.numbers,
            window,
            pitch=self.pitch,
            for_players=self.for_players,
            public=self.public,
            paper=self.paper,
            inch=self.inch,
            vtt=self.vtt,
        )


def _read_window(text: str) -> PixelWindow:
    try:
        left, top, right, bottom = map(int, text.split(","))
    except ValueError:
        raise InputError(
            f"--window cannot be {quote(text)}: give left, top, right and bottom in pixels, as in "
            "0,0,800,600."
        ) from None
    return left, top, right, bottom


NO_READ_FLAGS = ReadFlags()
NO_PICTURE_FLAGS = PictureFlags()
