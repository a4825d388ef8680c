"""The flags that several commands share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_type_hints

from cyclopts import Group, Parameter

from tilewright.api import formats
from tilewright.api.formats import FORMATS
from tilewright.api.maps import own_terrains
from tilewright.board import Board
from tilewright.drawing import STYLES
from tilewright.drawing.options import PixelWindow
from tilewright.errors import InputError, Option, for_shell, quote
from tilewright.grid import LAYOUTS
from tilewright.io.format import ReadOptions

Class = TypeVar("Class")
FlagTable = dict[str, tuple[Any, Any]]  # each one's annotation and default

# `frame` is given as `--bare`, and `progress` is a callback.
PYTHON_ONLY = ("frame", "progress")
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
TerrainFile = Annotated[
    Path | None, Parameter(metavar="FILE", help="A .toml file of your own terrains.")
]
AsJson = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.")]


def offering(values: Iterable[str]) -> Callable[[object], list[str]]:
    """Values for the Tab key. The library checks them, with better words than the parser has."""
    return lambda context: list(values)


def as_flag(option: Option) -> str:
    """An option as it is typed, ready to paste into the user's shell."""
    flag = ("--no-" if option.value is False else "--") + option.name.replace("_", "-")
    if option.value is None or isinstance(option.value, bool):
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
        str | None,
        Parameter(metavar="NAME", help="A workbook's sheet or an LDtk level, by name or from 1."),
    ] = None
    cells: Annotated[
        str | None,
        Parameter(
            metavar="ROWS,COLS",
            help="A picture's cells, such as 21,21, or auto to find them. By default, its pixels.",
            completer=offering(["auto"]),
        ),
    ] = None
    terrains: TerrainFile = None

    def options(self) -> ReadOptions:
        legend = ",".join(self.legend)
        options = ReadOptions.of(self.wall, legend, self.layout, self.range, self.sheet, self.cells)
        return replace(options, terrains=own_terrains(self.terrains or ()))

    def load(self, path: Path, start: str | None = None, goal: str | None = None) -> Board:
        return formats.load(path, replace(self.options(), start=start, goal=goal))


def flags_of(options: type[Any]) -> FlagTable:
    """A flag for each option of a generator, a format or a style."""
    types, flags = get_type_hints(options), FlagTable()
    for field in fields(options):
        if "help" in field.metadata:
            choices = field.metadata["choices"]
            explained = Parameter(
                help=field.metadata["help"],
                metavar=field.metadata["metavar"],
                completer=offering(choices) if choices else None,
                negative=f"--no-{field.name}".replace("_", "-") if field.default is True else (),
            )
            flags[field.name] = (Annotated[types[field.name], explained], field.default)
    return flags


def _with_registered_flags(cls: type[Class]) -> type[Class]:
    """Adds a field for each option of the styles and the formats that the class lacks."""
    kinds = [each.options_class for each in STYLES.values()] + [
        each.options_class for each in FORMATS
    ]
    for kind in dict.fromkeys(kinds):
        for name, (annotation, default) in flags_of(kind).items():
            if name not in (*cls.__annotations__, *PYTHON_ONLY):
                cls.__annotations__[name] = annotation
                setattr(cls, name, default)
    return cls


@Parameter(name="*", group=WRITING)
@dataclass(frozen=True, kw_only=True)
@_with_registered_flags
class WriteFlags:
    # Only these are typed in another way than their keywords are given.
    style: Annotated[
        str | None,
        Parameter(
            help=f"The style of pictures: {', '.join(STYLES)}. By default it suits the map.",
            completer=offering(STYLES),
        ),
    ] = None
    bare: Annotated[bool, Parameter(help="Draw pictures without title, rulers or legend.")] = False
    window: Annotated[
        str | None,
        Parameter(
            metavar="L,T,R,B",
            allow_leading_hyphen=True,
            help="Draw only these pixels: left, top, right and bottom.",
        ),
    ] = None
    public: Annotated[
        tuple[str, ...],
        Parameter(
            metavar="NAME",
            show_default=False,
            help="A further marker or attribute for the players. Repeat for several.",
        ),
    ] = ()

    def keywords(self) -> dict[str, Any]:
        """The keywords of `tw.save`, for the flags that were given."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        given = {each.name: value for each, value in values if value != each.default}
        if given.pop("bare", False):
            given["frame"] = False
        if self.window is not None:
            given["window"] = _read_window(self.window)
        return given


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
NO_WRITE_FLAGS = WriteFlags()
