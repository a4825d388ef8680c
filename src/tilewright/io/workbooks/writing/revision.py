"""What to do to a workbook, apart from any file format: sheets to add, and cells to edit."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from tilewright.board import Board
from tilewright.errors import InputError
from tilewright.grid import Cell, Window, a1_name
from tilewright.io.drawn.sheet import NO_BORDERS, WHOLE_SHEET
from tilewright.io.drawn.writing.words import place_of
from tilewright.io.workbooks.reading.conditions import CellValue
from tilewright.scene.palette import Color

MAX_WORKBOOK_CELLS = 2**22
# Rows are kept free under a map, for its captions.
CAPTION_ROWS = 8
HIDDEN = 0
# A column's width is in characters and a row's height in points. These sizes make cells square.
CELL_WIDTH, CELL_HEIGHT = 4.3, 24


class Formula(str):
    """Without its "=". Any other string is text, whatever it begins with."""


class CellFormat(NamedTuple):
    fill: Color | None = None
    ink: Color | None = None
    is_bold: bool = False
    is_centered: bool = False
    borders: tuple[int, int, int, int] = NO_BORDERS


PLAIN, BOLD, CENTERED = CellFormat(), CellFormat(is_bold=True), CellFormat(is_centered=True)

# A row's number, and the column, value and style of each of its cells, from left to right.
Row = tuple[int, Sequence[tuple[int, CellValue, CellFormat]]]


class Columns(NamedTuple):
    """The width may be HIDDEN."""

    left: int
    right: int
    width: float


class TextRule(NamedTuple):
    """Styles the cells that hold a text, or with `is_partial`, contain it."""

    window: Window
    text: str
    style: CellFormat
    is_partial: bool = False


class FormulaRule(NamedTuple):
    """The formula is written for the window's first cell."""

    window: Window
    formula: str
    style: CellFormat


class ColorScale(NamedTuple):
    window: Window
    colors: tuple[Color, Color, Color]


Rule = TextRule | FormulaRule | ColorScale


class Table(NamedTuple):
    """A new sheet. `rows` are in order, and are read once. A map is printed on one page."""

    name: str
    rows: Iterable[Row]
    columns: Sequence[Columns] = ()
    rules: Sequence[Rule] = ()
    is_map: bool = False


class CellEdit(NamedTuple):
    """A change to a cell of an existing sheet. All that it does not name stays.

    The cell takes its fill and its font from other cells of the sheet, and each of its `borders`
    from a side of another cell. Sides count clockwise from the top. Its value is a checkbox's if
    that of the cell `type_from` is. An edit that sets no value takes a formula's cached value away,
    and leaves the formula.
    """

    value: CellValue = None
    keeps_value: bool = False
    fill_from: Cell | None = None
    font_from: Cell | None = None
    type_from: Cell | None = None
    borders: tuple[tuple[int, Cell, int], ...] = ()

    @property
    def keeps_style(self) -> bool:
        return self.fill_from is None and self.font_from is None and not self.borders


class Revision(NamedTuple):
    """What to do to a workbook, with its sheets by name. `note` goes into its archive's comment."""

    added: Sequence[Table] = ()
    removed: Collection[str] = ()
    edited: Mapping[str, Mapping[Cell, CellEdit]] = {}
    note: str = ""
    # Whether its formulas are to be worked out again when it is opened, or after every entry.
    calculation: Literal["once", "live"] | None = None


def plain_rows(
    lines: Iterable[Sequence[CellValue]], top: int, style: CellFormat = PLAIN, left: int = 0
) -> Iterable[Row]:
    """Lines of values as rows, all in one style."""
    for row, line in enumerate(lines, start=top):
        yield row, [(col, value, style) for col, value in enumerate(line, start=left)]


def check_fits_on_sheet(window: Window, board: Board) -> None:
    is_inside = WHOLE_SHEET.covers(window.moved(CAPTION_ROWS, 0))
    if window.area > MAX_WORKBOOK_CELLS or not is_inside:
        (rows, cols), place = board.shape, place_of(board)
        raise InputError(
            f"A map of {rows:,} × {cols:,} at {a1_name(place.top, place.left)} is too large for a "
            f"workbook, which takes {MAX_WORKBOOK_CELLS:,} cells, in {WHOLE_SHEET.right:,} "
            "columns. Save it as CSV or .twmap."
        )
