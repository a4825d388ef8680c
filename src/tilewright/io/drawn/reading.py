"""From a sheet to a board: finds the map, settles its meanings, and says what it understood."""

from contextlib import suppress
from typing import NamedTuple

from tilewright.board import Board
from tilewright.errors import InputError, listing, quote
from tilewright.grid import Grid, Window
from tilewright.io.drawn import margins
from tilewright.io.drawn.building import blank_board, fill_board
from tilewright.io.drawn.census import Census
from tilewright.io.drawn.enclosure import find_enclosure
from tilewright.io.drawn.fences import refuse_sealing_borders, settle_fences
from tilewright.io.drawn.given import place_ends
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.margins import Extent
from tilewright.io.drawn.meanings import settle
from tilewright.io.drawn.settings import Settings
from tilewright.io.drawn.sheet import BORDER_NAMES, THIN, Sheet, range_name, read_range
from tilewright.io.drawn.site import Site, find_site
from tilewright.io.drawn.summary import meanings_in_words, unused_in_words
from tilewright.io.drawn.symbols import WALL
from tilewright.io.format import ReadOptions

FOUR_WAY_REMARK = "walls lie between cells, so moves are four-way by default"


class DrawnMap(NamedTuple):
    """A board, and how it is drawn in its file.

    `window` is where it lies there, and `fences` are the weights of border that are walls.
    """

    board: Board
    understood: str
    ledger: Ledger
    window: Window
    fences: list[int]
    has_notes: bool = False
    settings: Settings | None = None

    @property
    def sheet(self) -> Sheet:
        return self.ledger.sheet.cut(self.window)

    def remarking(self, *remarks: str) -> "DrawnMap":
        return self._replace(understood="; ".join(filter(None, [self.understood, *remarks])))


def legend_of(options: ReadOptions) -> Legend:
    legend = Legend(options.legend, options.layout or "square")
    for name in (options.start, options.goal):
        if isinstance(name, str) and name:
            legend.name_marker(name)
    return legend


def locate(sheet: Sheet, options: ReadOptions, extent: Extent) -> Site:
    """Where the map is drawn. With a range, the sheet is that range already."""
    if options.range is not None:
        return Site(sheet.window, sheet.window)
    site = find_site(Census(sheet, legend_of(options)))
    if site is None and not extent.is_exact:
        raise InputError("The sheet holds no cells. Draw a map in it, or give its --range.")
    return site or Site(sheet.window, sheet.window)


def read_site(sheet: Sheet, site: Site, options: ReadOptions, extent: Extent) -> DrawnMap:
    legend, sheet = legend_of(options), sheet.cut(site.drawn)
    drawn, ends = place_ends(sheet, site, options, extent)
    site, sheet = site._replace(drawn=drawn), sheet.cut(drawn)
    ledger = Ledger(sheet, legend, *ends)
    settle(ledger)
    fences = settle_fences(sheet, sheet.where(ledger.having(WALL)), legend)
    window, remark = drawn, ""
    enclosure = None if options.range else find_enclosure(ledger, fences)
    if enclosure is not None:
        window = enclosure.window
    elif options.range is None:
        window, remark = margins.choose_window(ledger, site, extent, has_fences=bool(fences))
    sheet = sheet.cut(window)
    board = blank_board(Grid(*window.shape, legend.grid.layout), sheet, fences)
    fill_board(board, sheet, ledger.meanings, fences)
    if enclosure is not None and enclosure.beyond.any():
        remark = "the blank cells outside the outer wall are wall too"
        with board.edit() as edit:
            edit.paint("wall", enclosure.beyond)
    refuse_sealing_borders(board, ledger, fences)
    lines = [f"{BORDER_NAMES[weight]} borders" for weight in fences]
    remarks = [f"left out {listing(site.left_out)}" * bool(site.left_out), remark]
    understood = summary_of(board, ledger, window, options, lines, remarks)
    return DrawnMap(board, understood, ledger, window, fences, has_notes=bool(site.left_out))


def read_posted(sheet: Sheet, notes: list[str], options: ReadOptions) -> DrawnMap:
    """A text maze with its walls between its cells, whose extent is never in doubt."""
    if options.layout not in (None, "square"):
        raise InputError(
            "A maze drawn with posts and lines is made of squares: leave out --layout."
        )
    if options.range is not None:
        sheet = sheet.cut(read_range(options.range, sheet.window))
    ledger = Ledger(sheet, legend_of(options), None, None)
    settle(ledger)
    board = blank_board(Grid(*sheet.cells.shape), sheet, [THIN])
    fill_board(board, sheet, ledger.meanings, [THIN])
    remark = f"left out {listing(map(quote, notes))}" * bool(notes)
    understood = summary_of(board, ledger, sheet.window, options, ["lines"], [remark])
    return DrawnMap(board, understood, ledger, sheet.window, [THIN], has_notes=bool(notes))


def summary_of(
    board: Board,
    ledger: Ledger,
    window: Window,
    options: ReadOptions,
    lines: list[str],
    remarks: list[str],
) -> str:
    """`lines` name whatever was read as walls between cells."""
    given: dict[str, str] = {}
    for role, address in (("start", options.start), ("goal", options.goal)):
        with suppress(InputError):  # whoever uses it will say what is wrong with it
            given |= (
                {} if address is None else {role: board.addresses.short_name(board.cell(address))}
            )
    parts = [meanings_in_words(ledger, lines, given), *remarks, FOUR_WAY_REMARK * bool(lines)]
    parts.append(unused_in_words(ledger, options.legend))
    shape = f" as {board.grid.layout} hexes" if board.grid.is_hex else ""
    shape += f" of sheet {quote(options.sheet)}" * (options.sheet is not None)
    return f"read {range_name(window)}{shape} with {'; '.join(filter(None, parts))}"
