"""From a sheet to a board: finds the map, settles its meanings, and says what it understood."""

from contextlib import suppress

from tilewright.board import Board
from tilewright.errors import InputError, quote
from tilewright.formats.drawn import margins
from tilewright.formats.drawn.building import blank_board, fill_board
from tilewright.formats.drawn.census import Census
from tilewright.formats.drawn.conditions import TRUTHS
from tilewright.formats.drawn.enclosure import find_enclosure
from tilewright.formats.drawn.fences import refuse_sealing_borders, settle_fences
from tilewright.formats.drawn.given import place_ends
from tilewright.formats.drawn.ledger import Ledger
from tilewright.formats.drawn.legend import Legend
from tilewright.formats.drawn.margins import Extent
from tilewright.formats.drawn.meanings import settle
from tilewright.formats.drawn.sheet import BORDER_NAMES, THIN, Sheet, range_name, read_range
from tilewright.formats.drawn.site import Site, find_site
from tilewright.formats.drawn.summary import meanings_in_words, unused_in_words
from tilewright.formats.drawn.symbols import WALL, WALL_SYMBOLS, read_number
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.wording import listing
from tilewright.grid import Grid, Window

FOUR_WAY_REMARK = "walls lie between cells, so moves are four-way by default"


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


def read_site(sheet: Sheet, site: Site, options: ReadOptions, extent: Extent) -> Reading:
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
    return with_summary(board, ledger, window, options, lines, remarks)


def read_posted(sheet: Sheet, notes: list[str], options: ReadOptions) -> Reading:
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
    return with_summary(board, ledger, sheet.window, options, ["lines"], [remark])


def with_summary(
    board: Board,
    ledger: Ledger,
    window: Window,
    options: ReadOptions,
    lines: list[str],
    remarks: list[str],
) -> Reading:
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
    typed = [
        index
        for index in ledger.having(WALL)
        if ledger.causes.get(index) == ledger.text(index)
        and not ledger.sheet.entries[index].is_spread
    ]
    usual = [text for text in WALL_SYMBOLS if ledger.legend.read(text) == WALL]
    return Reading(
        board, f"read {range_name(window)}{shape} with {'; '.join(filter(None, parts))}"
    ).noting(
        wall_texts=(*(text for index in typed for text in _as_shown(ledger.text(index))), *usual),
        is_typed_wall=ledger.sheet.cut(window).where(typed) if options.sheet else None,
    )


def _as_shown(text: str) -> list[str]:
    """What a formula may make of a cell's text. A 1 or a 0 may be a checkbox."""
    number = read_number(text)
    truths = [name for name, value in TRUTHS.items() if value == number]
    return [text] if number is None else [text, f"{number:.15g}", *truths]
