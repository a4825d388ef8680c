"""Reads a map from the lines of a text or CSV file, whose lengths say where it ends."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from tilewright import files
from tilewright.errors import InputError, count_of
from tilewright.grid import Window, check_size
from tilewright.io.drawn.margins import Extent
from tilewright.io.drawn.reading import DrawnMap, locate, read_site
from tilewright.io.drawn.sheet import Sheet, range_name, read_range
from tilewright.io.drawn.symbols import FOREIGN_WALLS
from tilewright.io.format import ReadOptions
from tilewright.log import log

FEWEST_DOUBLE_SPACED = 2


def decoded(content: bytes) -> str:
    text = files.decode(content, FOREIGN_WALLS)
    return text.replace("\n\n", "\n") if is_double_spaced(text) else text


def is_double_spaced(text: str) -> bool:
    """Some programs leave an empty line after every row. Those are no rows of the map."""
    body = text.strip("\n")
    doubles = body.count("\n\n")
    return (
        doubles >= FEWEST_DOUBLE_SPACED
        and body.count("\n") == 2 * doubles
        and "\n\n\n" not in body
        and len(body.split("\n", 1)[0]) > 2
    )


def read_lines(
    rows: Iterable[Sequence[str]], lengths: Sequence[int], options: ReadOptions, advice: str = ""
) -> DrawnMap:
    """`lengths` are the number of cells in each row, and `advice` is for evening them out."""
    filled = np.flatnonzero(lengths).tolist()
    if not filled:
        raise InputError("The file holds no cells. Draw a map in it, or save the map again.")
    window = covered = Window(filled[0], 0, filled[-1] + 1, max(lengths))
    if options.range is not None:
        whole = covered._replace(top=0)
        window = read_range(options.range, whole)
        if window.within(whole) != window:
            name = range_name(whole)
            log.warning("The file covers only %s. The rest of %s is floor.", name, options.range)
    check_size(*window.shape)
    sheet = Sheet.of_rows(islice(rows, window.top, window.bottom), window)
    site = locate(sheet, options, Extent(covered, is_exact=True))
    if options.range is None:
        body = covered if not site.left_out else site.drawn
        covered = covered._replace(right=_width(sheet, lengths, body, site.drawn.right, advice))
    return read_site(sheet, site, options, Extent(covered, is_exact=True))


def _width(sheet: Sheet, lengths: Sequence[int], body: Window, drawn_to: int, advice: str) -> int:
    """The length of the map's rows. One that differs has lost or gained a cell, or has a note."""
    counts = np.array(lengths[body.top : body.bottom])
    part = sheet.cut(body._replace(left=0, right=sheet.window.right)).cells
    has_note = part[:, drawn_to:].any(axis=1)
    judged = counts[(counts > 0) & ~has_note]
    if len(judged) == 0:
        return drawn_to
    widths, lines_that_wide = np.unique(judged, return_counts=True)
    usual_widths = widths[lines_that_wide == lines_that_wide.max()]
    width = int(judged[0] if judged[0] in usual_widths else usual_widths[-1])
    is_odd = (counts != width) & ~has_note
    if is_odd.any():
        odd, usual = int(is_odd.argmax()), int((counts == width).argmax())
        raise InputError(
            f"Line {body.top + odd + 1} has {count_of(int(counts[odd]), 'cell')}, but line "
            f"{body.top + usual + 1} has {width}. Make every row the same length{advice}, "
            "or pick out the map with --range."
        )
    return max(width, drawn_to)
