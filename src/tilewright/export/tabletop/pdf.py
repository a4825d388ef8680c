"""PDF for the table: the map on one page or at one inch to a cell, and then its key.

Lengths are in points.
"""

import io
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tilewright.board.queries import has_tag
from tilewright.drawing import PictureOptions, lay_out, lay_out_for
from tilewright.drawing.canvas import Box
from tilewright.drawing.lettering import one_line
from tilewright.drawing.options import clamp_scale
from tilewright.drawing.pen import Point
from tilewright.drawing.picture import Picture, cells_in_window
from tilewright.drawing.typefaces import FONTS
from tilewright.errors import InputError, Option, count_of
from tilewright.export.options import PAPERS, PdfOptions
from tilewright.export.tabletop.key import key_of
from tilewright.grid import a1_name
from tilewright.scene import Scene, captions

Size = tuple[float, float]

INCH = 72
# Few printers reach nearer to the paper's edge. The page's label lies in this margin.
MARGIN = 0.45 * INCH
OVERLAP = 0.25 * INCH
PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"
# Pixels: the most that one page's picture needs, and those of a cell that is an inch wide.
PAGE_PIXELS, INCH_PIXELS, OVERVIEW_PIXELS = 3300, 104, 1600
LARGEST_SCALE = 3
# On one page, more hexes than this are too small to need outlines.
MAX_OUTLINED = 10_000
OUTLINE_COLOR, OUTLINE_OPACITY, OUTLINE_WIDTH = (0.2, 0.15, 0.12), 0.55, 1 / 110
JPEG_QUALITY = 90
MAX_PAGES = 1000
HEADING_SIZE, TEXT_SIZE, LABEL_SIZE, LEADING = 18, 9.5, 8, 12.5
KEY_MARGIN, KEY_GAP, KEY_INDENT = 0.7 * INCH, 0.3 * INCH, 0.6 * INCH
LONGEST_LINE, LONGEST_NOTES = 120, 1200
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
    for name in (PLAIN, BOLD):
        if name not in pdfmetrics.getRegisteredFontNames():
            pdfmetrics.registerFont(TTFont(name, FONTS / f"{name}.ttf"))
    if options.scale > LARGEST_SCALE:
        raise InputError(f"A PDF's scale is its resolution, and at most {LARGEST_SCALE}. Lower it.")
    numbers = options.numbers or scene.board.grid.is_hex
    writer = _PdfWriter(file, scene, replace(options, numbers=numbers, window=None))
    if options.inch:
        scene.check_one_map(Option("inch", True))
        writer.add_life_size_pages()
    else:
        writer.add_whole_map()
    writer.add_key()
    writer.canvas.save()
    return []


class _PdfWriter:
    def __init__(self, file: IO[bytes], scene: Scene, options: PdfOptions) -> None:
        self._scene, self._options = scene, options
        self._paper = PAPERS[options.paper.lower()]
        title = captions.own_title(scene.board) or captions.title(scene)
        self._title = one_line(title, LONGEST_LINE)
        self.canvas = Canvas(file, invariant=True, pageCompression=True)
        self.canvas.setTitle(self._title)
        self.canvas.setCreator("Tilewright")
        self.canvas.setAuthor("")
        self.canvas.setSubject("")
        self.canvas.setViewerPreference("PrintScaling", "None")

    def _draw_picture(self, picture: Picture, window: Box, place: _Placement) -> None:
        packed = io.BytesIO()
        picture.draw(window).save(packed, "JPEG", quality=JPEG_QUALITY, subsampling=0)
        packed.seek(0)
        width, height = window.width * place.factor, window.height * place.factor
        self.canvas.drawImage(ImageReader(packed), place.left, place.top - height, width, height)

    def _outline_hexes(self, picture: Picture, window: Box, place: _Placement) -> None:
        """Trees and peaks hide the picture's own grid."""
        cells, canvas, (left, top, factor) = cells_in_window(picture, window), self.canvas, place
        if not self._scene.board.grid.is_hex or cells.area > MAX_OUTLINED:
            return
        canvas.saveState()
        width, height = window.width * factor, window.height * factor
        frame, lines = canvas.beginPath(), canvas.beginPath()
        frame.rect(left, top - height, width, height)
        canvas.clipPath(frame, stroke=False)
        for row, col in np.ndindex(cells.shape):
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

    def _draw_text(self, text: str, x: float, y: float, size: float, font: str = PLAIN) -> None:
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, y, text)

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
        paper = self._paper[::-1] if width > height else self._paper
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
        upright, turned = _PageGrid(self._paper, size), _PageGrid(self._paper[::-1], size)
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
        self._add_overview(grid, pages, replace(bare, numbers=False, scale=1))
        for done, page in enumerate(pages, start=1):
            self._add_page(grid, page, picture, density)
            if self._options.progress is not None:
                self._options.progress(done, len(pages))

    def _add_overview(self, grid: _PageGrid, pages: list[_Page], options: PictureOptions) -> None:
        picture, canvas = self._lay_out_within(options, OVERVIEW_PIXELS), self.canvas
        (_, paper_height), (left, top, factor) = self._fill_page(picture, headroom=4 * LEADING)
        shrink = picture.size[0] * factor / grid.size[0]
        baseline = paper_height - MARGIN - HEADING_SIZE
        self._draw_text(self._title, MARGIN, baseline, HEADING_SIZE, BOLD)
        advice = (
            f"{count_of(len(pages), 'page')}. Print at 100%. Trim each along its top and left, "
            "and lay it on the marks of the page before."
        )
        self._draw_text(advice, MARGIN, baseline - 1.5 * LEADING, LABEL_SIZE)
        canvas.setStrokeColorRGB(*CUT_COLOR)
        for page in pages:
            width = min(grid.step_x, page.right - page.left) * shrink
            height = min(grid.step_y, page.bottom - page.top) * shrink
            x, y = left + page.left * shrink, top - page.top * shrink
            canvas.rect(x, y - height, width, height)
            canvas.setFillColorRGB(*CUT_COLOR)
            name_width = canvas.stringWidth(page.name, BOLD, LABEL_SIZE)
            canvas.rect(x, y - LEADING, name_width + 6, LEADING, fill=True)
            canvas.setFillGray(1)
            self._draw_text(page.name, x + 3, y - LABEL_SIZE - 1, LABEL_SIZE, BOLD)
        canvas.showPage()

    def _add_page(self, grid: _PageGrid, page: _Page, picture: Picture, density: float) -> None:
        canvas, top, window = self.canvas, grid.paper[1] - MARGIN, page.window(density)
        canvas.setPageSize(grid.paper)
        place = _Placement(MARGIN, top, 1 / density)
        self._draw_picture(picture, window, place)
        self._outline_hexes(picture, window, place)
        canvas.setStrokeColorRGB(*CUT_COLOR)
        canvas.setLineWidth(0.6)
        if page.col + 1 < grid.cols:
            x = MARGIN + grid.step_x
            self._draw_cut_line((x, top), (x, top - window.height / density))
        if page.row + 1 < grid.rows:
            y = top - grid.step_y
            self._draw_cut_line((MARGIN, y), (MARGIN + window.width / density, y))
        label = f"{page.name}  ·  {self._title}"[: LONGEST_LINE // 2]
        self._draw_text(label, MARGIN, top + LABEL_SIZE / 2, LABEL_SIZE, BOLD)
        canvas.showPage()

    def _draw_cut_line(self, start: Point, end: Point) -> None:
        """Solid marks reach into the margins, and only dots cross the map."""
        outward = np.sign(np.subtract(start, end)) * MARK_LENGTH
        self.canvas.line(*start, *(start + outward).tolist())
        self.canvas.line(*end, *(end - outward).tolist())
        self.canvas.setDash(1, 4)
        self.canvas.line(*start, *end)
        self.canvas.setDash()

    # The key

    def add_key(self) -> None:
        """In two columns, over as many pages as it takes."""
        heading, entries = key_of(self._scene.board)
        (page_width, page_height), canvas = self._paper, self.canvas
        width, top = (page_width - 2 * KEY_MARGIN - KEY_GAP) / 2, page_height - KEY_MARGIN
        column, y = -1, 0.0
        for place, name, notes in entries:
            texts = {BOLD: one_line(name, LONGEST_LINE), PLAIN: one_line(notes, LONGEST_NOTES)}
            lines = [
                (font, line)
                for font, text in texts.items()
                for line in simpleSplit(text, font, TEXT_SIZE, width - KEY_INDENT)
            ]
            if y - len(lines) * LEADING < KEY_MARGIN:
                column, y = column + 1, top - 2 * HEADING_SIZE
                if column % 2 == 0:
                    if column:
                        canvas.showPage()
                    canvas.setPageSize(self._paper)
                    self._draw_text(heading, KEY_MARGIN, top - HEADING_SIZE / 2, HEADING_SIZE, BOLD)
            x = KEY_MARGIN + column % 2 * (width + KEY_GAP)
            self._draw_text(place, x, y, TEXT_SIZE, BOLD)
            for font, line in lines:
                self._draw_text(line, x + KEY_INDENT, y, TEXT_SIZE, font)
                y -= LEADING
            y -= LEADING / 2
        if entries:
            canvas.showPage()
