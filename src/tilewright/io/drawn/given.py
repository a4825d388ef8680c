"""Where the start and goal lie that the user named, before the map's extent is settled."""

from tilewright.grid import Cell, CellLike, Window
from tilewright.grid.addresses import read_pair, read_typed_pair
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.blocks import is_framed, is_ringed
from tilewright.io.drawn.margins import Extent
from tilewright.io.drawn.sheet import Sheet
from tilewright.io.drawn.site import Site
from tilewright.io.format import ReadOptions

# On a workbook's open field, an end may lie this far beyond all that is drawn.
REACH = 256


def place_ends(
    drawn: Sheet, site: Site, options: ReadOptions, extent: Extent
) -> tuple[Window, list[Cell | None]]:
    """The drawn window, widened to the ends if it is an open field, and their cells in it."""
    window = room = counted_in = site.drawn
    if not (is_ringed(drawn.cells != 0) or is_framed(drawn.borders)):
        counted_in = site.stated or (window if site.left_out else extent.covered)
        room = site.stated or (extent.covered if extent.is_exact else window.grown(REACH))
    cells = [_in_file(address, counted_in) for address in (options.start, options.goal)]
    spots = [cell and Window(*cell, cell.row + 1, cell.col + 1) for cell in cells]
    spots = [spot if spot and room.covers(spot) else None for spot in spots]
    for spot in filter(None, spots):
        window = window.joined(spot)
    return window, [spot and Cell(spot.top - window.top, spot.left - window.left) for spot in spots]


def _in_file(address: CellLike | None, counted_in: Window) -> Cell | None:
    """None for a marker, which is found with the other symbols."""
    pair = read_typed_pair(address) if isinstance(address, str) else read_pair(address)
    if pair is not None:
        cell: Cell | None = Cell(counted_in.top + pair[0], counted_in.left + pair[1])
    else:
        cell = parse_a1(address) if isinstance(address, str) else None
    return cell if cell is not None and min(cell) >= 0 else None
