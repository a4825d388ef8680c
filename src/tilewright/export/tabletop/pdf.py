"""PDF for the table: the map on one page or at one inch to a cell, and then its key.

Lengths are in points.
"""

import io
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tilewright.board.queries import has_tag
from tilewright.drawing import PictureOptions, lay_out, lay_out_for
from tilewright.drawing.canvas import Box
from tilewright.drawing.lettering import one_line
from tilewright.drawing.options import clamp_scale
from tilewright.drawing.pen import Point
from tilewright.drawing.picture import Picture, cells_in_window
from tilewright.errors import InputError, Option, count_of
from tilewright.export.key import key_of
from tilewright.export.options import PAPERS, PdfOptions
from tilewright.export.tabletop.pdf_key import KeyTypesetter
from tilewright.export.tabletop.pdf_text import draw_line, shortened, width_of
from tilewright.grid import Grid, a1_name
from tilewright.log import collected_notes, log
from tilewright.scene import Scene, captions
from tilewright.scene.palette import BLACK, WHITE

Size = tuple[float, float]

INCH = 72
# Few printers reach nearer to the paper's edge. The page's label lies in this margin.
MARGIN = 0.45 * INCH
OVERLAP = 0.25 * INCH
# The style that is black on white. Its pages have no color, and it outlines its own hexes.
PRINT_STYLE = "print"
# Pixels: the most that one page's picture needs, and those of a cell that is an inch wide.
PAGE_PIXELS, INCH_PIXELS, OVERVIEW_PIXELS = 3300, 104, 1600
LARGEST_SCALE = 3
# On one page, more hexes than this are too small to need outlines.
MAX_OUTLINED = 10_000
# Hexes along a side of one page, in color and in the print style.
MAX_NUMBERED, MAX_NUMBERED_IN_PRINT = 80, 26
OUTLINE_COLOR, OUTLINE_OPACITY, OUTLINE_WIDTH = (0.2, 0.15, 0.12), 0.55, 1 / 110
JPEG_QUALITY = 90
MAX_PAGES = 1000
HEADING_SIZE, LABEL_SIZE, LEADING = 18, 8, 12.5
LONGEST_TITLE = 120
CUT_COLOR, MARK_LENGTH = (0.75, 0.1, 0.1), 10


class _Page(NamedTuple):
    """One page's share of a life-size map, measured from the map's top left."""

    row: int
    col: int
    left: float
    top: float
    right: float
    bottom: float

    def window(self, density: float) -> Box:
        """In a picture with this many pixels to a point."""
        edges = (self.left, self.top, self.right, self.bottom)
        return Box(*(round(edge * density) for edge in edges))

    @property
    def name(self) -> str:
        return a1_name(self.row, self.col)


class _PageGrid:
    """How a map of this `size`, at one inch to a cell, is cut into pages that overlap."""

    def __init__(self, paper: Size, size: Size) -> None:
        self.paper, self.size = paper, size
        # From one page to the next. Whole inches, so that squares are cut along their lines.
        self.step_x, self.step_y = ((side - 2 * MARGIN - OVERLAP) // INCH * INCH for side in paper)
        self.cols = max(1, math.ceil((size[0] - OVERLAP) / self.step_x))
        self.rows = max(1, math.ceil((size[1] - OVERLAP) / self.step_y))
        self.count = self.rows * self.cols

    def pages(self) -> Iterator[_Page]:
        for row, col in np.ndindex(self.rows, self.cols):
            left, top = col * self.step_x, row * self.step_y
            right = min(left + self.step_x + OVERLAP, self.size[0])
            bottom = min(top + self.step_y + OVERLAP, self.size[1])
            yield _Page(row, col, left, top, right, bottom)


class _Placement(NamedTuple):
    """Where a picture's top left lies on a page, and the points in one of its pixels."""

    left: float
    top: float
    factor: float


def write(file: IO[bytes], scene: Scene, options: PdfOptions) -> list[str]:
    if options.scale > LARGEST_SCALE:
        raise InputError(f"A PDF's scale is its resolution, and at most {LARGEST_SCALE}. Lower it.")
    key = key_of(scene, options)  # first, as a bad file of words should not wait for the picture
    numbers = options.numbers or _is_numbered_unasked(scene.board.grid, options)
    writer = _PdfWriter(file, scene, replace(options, numbers=numbers, window=None))
    if options.inch:
        scene.check_one_map(Option("inch", True))
        writer.add_life_size_pages()
    else:
        writer.add_whole_map()
    # Wrapping measures many parts of a text, and each would repeat a warning of a missing font.
    with collected_notes() as notes:
        KeyTypesetter(writer.canvas, writer.paper, has_color=writer.has_color).add(key)
    if notes:
        log.warning(notes[0])
    writer.canvas.save()
    return []


def _is_numbered_unasked(grid: Grid, options: PdfOptions) -> bool:
    """Hexes are, unless their numbers would be specks, as they are sooner in black and white."""
    most = MAX_NUMBERED_IN_PRINT if options.style == PRINT_STYLE else MAX_NUMBERED
    is_legible = options.inch or max(grid.shape) <= most
    return grid.is_hex and is_legible and not options.hex_numbers


class _PdfWriter:
    def __init__(self, file: IO[bytes], scene: Scene, options: PdfOptions) -> None:
        self._scene, self._options = scene, options
        self.paper = PAPERS[options.paper.lower()]
        self.has_color = options.style != PRINT_STYLE
        self._cut_color = CUT_COLOR if self.has_color else BLACK
        self._title = one_line(captions.headings(scene)[0], LONGEST_TITLE)
        self.canvas = Canvas(file, invariant=True, pageCompression=True)
        self.canvas.setTitle(self._title)
        self.canvas.setCreator("Tilewright")
        self.canvas.setAuthor("")
        self.canvas.setSubject("")
        self.canvas.setViewerPreference("PrintScaling", "None")

    def _draw_picture(self, picture: Picture, window: Box, place: _Placement) -> None:
        if self.has_color:
            packed = io.BytesIO()
            picture.draw(window).save(packed, "JPEG", quality=JPEG_QUALITY, subsampling=0)
            packed.seek(0)
            image = ImageReader(packed)
        else:  # without loss, as JPEG would leave gray specks around every line
            image = ImageReader(picture.draw(window).convert("L"))
        width, height = window.width * place.factor, window.height * place.factor
        self.canvas.drawImage(image, place.left, place.top - height, width, height)

    def _outline_hexes(self, picture: Picture, window: Box, place: _Placement) -> None:
        """Trees and peaks hide the picture's own grid."""
        cells, canvas, (left, top, factor) = cells_in_window(picture, window), self.canvas, place
        if not self._scene.board.grid.is_hex or cells.area > MAX_OUTLINED or not self.has_color:
            return
        canvas.saveState()
        width, height = window.width * factor, window.height * factor
        frame, lines = canvas.beginPath(), canvas.beginPath()
        frame.rect(left, top - height, width, height)
        canvas.clipPath(frame, stroke=False)
        for row, col in np.argwhere(self._scene.is_known[cells.slices]).tolist():
            corners = np.subtract(picture.outline((cells.top + row, cells.left + col)), window[:2])
            first, *rest = (corners * (factor, -factor) + (left, top)).tolist()
            lines.moveTo(*first)
            for point in rest:
                lines.lineTo(*point)
            lines.close()
        canvas.setStrokeColorRGB(*OUTLINE_COLOR, alpha=OUTLINE_OPACITY)
        canvas.setLineWidth(picture.cell_size * factor * OUTLINE_WIDTH)
        canvas.drawPath(lines)
        canvas.restoreState()

    def _lay_out_within(self, options: PictureOptions, pixels: int) -> Picture:
        """At the largest whole scale that fits, as the atlas's sprites are sharpest there."""
        natural = lay_out(self._scene, replace(options, scale=1))
        fitting = pixels / max(natural.size)
        largest = max(2, INCH_PIXELS // natural.cell_size)
        scale = min(math.floor(fitting), largest) if fitting >= 1 else clamp_scale(fitting)
        return lay_out(self._scene, replace(options, scale=clamp_scale(scale * options.scale)))

    def _fill_page(self, picture: Picture, headroom: float = 0) -> tuple[Size, _Placement]:
        """Fill a new page with a picture, turning the paper to suit it."""
        width, height = picture.size
        paper = self.paper[::-1] if width > height else self.paper
        self.canvas.setPageSize(paper)
        factor = min((paper[0] - 2 * MARGIN) / width, (paper[1] - 2 * MARGIN - headroom) / height)
        left, top = (paper[0] - width * factor) / 2, (paper[1] - headroom + height * factor) / 2
        place = _Placement(left, top, factor)
        self._draw_picture(picture, Box(0, 0, width, height), place)
        return paper, place

    def add_whole_map(self) -> None:
        picture = self._lay_out_within(self._options, PAGE_PIXELS)
        _, place = self._fill_page(picture)
        if len(self._scene.searches) < 2:  # or only the first of their maps would have outlines
            self._outline_hexes(picture, Box(0, 0, *picture.size), place)
        self.canvas.showPage()

    # One inch to a cell

    def add_life_size_pages(self) -> None:
        bare = replace(self._options, frame=False)
        picture = lay_out_for(self._scene, bare, INCH_PIXELS * self._options.scale)
        density = picture.cell_size / INCH
        size = picture.size[0] / density, picture.size[1] / density
        upright, turned = _PageGrid(self.paper, size), _PageGrid(self.paper[::-1], size)
        grid = turned if turned.count < upright.count else upright
        if grid.count > MAX_PAGES:
            raise InputError(
                f"At an inch to a cell this map takes {grid.count:,} pages, and the limit is "
                f"{MAX_PAGES:,}. Use a smaller map, or leave out ",
                Option("inch", True),
                ".",
            )
        is_wall = has_tag(self._scene.board, "wall")
        pages = [  # those of solid rock are not worth their ink
            page
            for page in grid.pages()
            if not is_wall[cells_in_window(picture, page.window(density)).slices].all()
        ]
        self._add_overview(grid, pages, replace(bare, numbers=False, hex_numbers=False, scale=1))
        for done, page in enumerate(pages, start=1):
            self._add_page(grid, page, picture, density)
            if self._options.progress is not None:
                self._options.progress(done, len(pages))

    def _add_overview(self, grid: _PageGrid, pages: list[_Page], options: PictureOptions) -> None:
        picture, canvas = self._lay_out_within(options, OVERVIEW_PIXELS), self.canvas
        (paper_width, paper_height), (left, top, factor) = self._fill_page(
            picture, headroom=4 * LEADING
        )
        shrink = picture.size[0] * factor / grid.size[0]
        baseline = paper_height - MARGIN - HEADING_SIZE
        title = shortened(self._title, HEADING_SIZE, "serif bold", paper_width - 2 * MARGIN)
        draw_line(canvas, title, MARGIN, baseline, HEADING_SIZE, "serif bold")
        advice = (
            f"{count_of(len(pages), 'page')}. Print at 100%. Trim each along its top and left, "
            "and lay it on the marks of the page before."
        )
        draw_line(canvas, advice, MARGIN, baseline - 1.5 * LEADING, LABEL_SIZE, "sans")
        canvas.setStrokeColorRGB(*self._cut_color)
        for page in pages:
            width = min(grid.step_x, page.right - page.left) * shrink
            height = min(grid.step_y, page.bottom - page.top) * shrink
            x, y = left + page.left * shrink, top - page.top * shrink
            canvas.rect(x, y - height, width, height)
            canvas.setFillColorRGB(*self._cut_color)
            name_width = width_of(page.name, LABEL_SIZE, "sans bold")
            canvas.rect(x, y - LEADING, name_width + 6, LEADING, fill=True)
            draw_line(canvas, page.name, x + 3, y - LABEL_SIZE - 1, LABEL_SIZE, "sans bold", WHITE)
        canvas.showPage()

    def _add_page(self, grid: _PageGrid, page: _Page, picture: Picture, density: float) -> None:
        canvas, top, window = self.canvas, grid.paper[1] - MARGIN, page.window(density)
        canvas.setPageSize(grid.paper)
        place = _Placement(MARGIN, top, 1 / density)
        self._draw_picture(picture, window, place)
        self._outline_hexes(picture, window, place)
        canvas.setStrokeColorRGB(*self._cut_color)
        canvas.setLineWidth(0.6)
        if page.col + 1 < grid.cols:
            x = MARGIN + grid.step_x
            self._draw_cut_line((x, top), (x, top - window.height / density))
        if page.row + 1 < grid.rows:
            y = top - grid.step_y
            self._draw_cut_line((MARGIN, y), (MARGIN + window.width / density, y))
        label = shortened(f"{page.name} · {self._title}", LABEL_SIZE, "sans bold", grid.step_x)
        draw_line(canvas, label, MARGIN, top + LABEL_SIZE / 2, LABEL_SIZE, "sans bold")
        canvas.showPage()

    def _draw_cut_line(self, start: Point, end: Point) -> None:
        """Solid marks reach into the margins, and only dots cross the map."""
        outward = np.sign(np.subtract(start, end)) * MARK_LENGTH
        self.canvas.line(*start, *(start + outward).tolist())
        self.canvas.line(*end, *(end - outward).tolist())
        self.canvas.setDash(1, 4)
        self.canvas.line(*start, *end)
        self.canvas.setDash()
