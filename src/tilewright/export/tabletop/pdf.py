"""PDF for the table: the map on one page or at one inch to a cell, and then its key.

Lengths are in points.
"""

import io
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tilewright.board.queries import has_tag
from tilewright.drawing import PictureOptions, lay_out, lay_out_for
from tilewright.drawing.options import PixelWindow, clamp_scale
from tilewright.drawing.pen import FONTS, one_line
from tilewright.drawing.picture import Picture, cells_in_window
from tilewright.errors import InputError, Option, count_of
from tilewright.export.options import PAPERS, PdfOptions
from tilewright.export.tabletop.key import key_of
from tilewright.grid import a1_name
from tilewright.scene import Scene, captions

INCH = 72
# Few printers reach nearer to the paper's edge. The page's label lies in this margin.
MARGIN = 0.45 * INCH
OVERLAP = 0.25 * INCH
PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"
# Pixels: the most that one page's picture needs, and those of a cell that is an inch wide.
PAGE_PIXELS, INCH_PIXELS, OVERVIEW_PIXELS = 3300, 104, 1600
LARGEST_SCALE = 3
# On one page, more hexes than this are too small to need outlines.
MOST_OUTLINED = 10_000
OUTLINE_COLOR, OUTLINE_OPACITY, OUTLINE_WIDTH = (0.2, 0.15, 0.12), 0.55, 1 / 110
JPEG_QUALITY = 90
MOST_PAGES = 1000
HEADING_SIZE, TEXT_SIZE, LABEL_SIZE, LEADING = 18, 9.5, 8, 12.5
KEY_MARGIN, KEY_GAP, KEY_INDENT = 0.7 * INCH, 0.3 * INCH, 0.6 * INCH
LONGEST_LINE, LONGEST_NOTES = 120, 1200
CUT_COLOR, MARK_LENGTH = (0.75, 0.1, 0.1), 10


class _PageTile(NamedTuple):
    """One page's share of the map, measured from the map's top left."""

    row: int
    col: int
    left: float
    top: float
    right: float
    bottom: float

    def window(self, density: float) -> PixelWindow:
        """In a picture with this many pixels to a point."""
        edges = (self.left, self.top, self.right, self.bottom)
        left, top, right, bottom = (round(edge * density) for edge in edges)
        return left, top, right, bottom

    @property
    def name(self) -> str:
        return a1_name(self.row, self.col)


class _PageTiling(NamedTuple):
    """How a map of this `size`, at one inch to a cell, is cut into pages that overlap."""

    paper: tuple[float, float]
    size: tuple[float, float]

    @classmethod
    def best(cls, paper: tuple[float, float], size: tuple[float, float]) -> "_PageTiling":
        """The paper is turned if that takes fewer pages."""
        return min(cls(paper, size), cls(paper[::-1], size), key=lambda way: math.prod(way.counts))

    @property
    def steps(self) -> list[float]:
        """From one page to the next. Whole inches, so that squares are cut along their lines."""
        return [(length - 2 * MARGIN - OVERLAP) // INCH * INCH for length in self.paper]

    @property
    def counts(self) -> list[int]:
        """Across and down."""
        pairs = zip(self.size, self.steps, strict=True)
        return [max(1, math.ceil((length - OVERLAP) / step)) for length, step in pairs]

    def parts(self) -> Iterator[_PageTile]:
        (across, down), (width, height) = self.counts, self.steps
        for row in range(down):
            for col in range(across):
                left, top = col * width, row * height
                right, bottom = (
                    min(left + width + OVERLAP, self.size[0]),
                    min(top + height + OVERLAP, self.size[1]),
                )
                yield _PageTile(row, col, left, top, right, bottom)


def write(file: IO[bytes], scene: Scene, options: PdfOptions) -> list[str]:
    for name in (PLAIN, BOLD):
        if name not in pdfmetrics.getRegisteredFontNames():
            pdfmetrics.registerFont(TTFont(name, FONTS / f"{name}.ttf"))
    if options.scale > LARGEST_SCALE:
        raise InputError(f"A PDF's scale is its resolution, and at most {LARGEST_SCALE}. Lower it.")
    numbers = options.numbers or scene.board.grid.is_hex
    writer = _PdfWriter(file, scene, replace(options, numbers=numbers, window=None))
    if options.inch:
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
        self._title = one_line(
            captions.own_title(scene.board) or captions.title(scene), LONGEST_LINE
        )
        self.canvas = Canvas(file, invariant=True, pageCompression=True)
        self.canvas.setTitle(self._title)
        self.canvas.setCreator("Tilewright")
        self.canvas.setAuthor("")
        self.canvas.setSubject("")
        self.canvas.setViewerPreference("PrintScaling", "None")

    def _draw_image(
        self, image: Image.Image, left: float, bottom: float, width: float, height: float
    ) -> None:
        packed = io.BytesIO()
        image.save(packed, "JPEG", quality=JPEG_QUALITY, subsampling=0)
        packed.seek(0)
        self.canvas.drawImage(ImageReader(packed), left, bottom, width, height)

    def _outline_hexes(
        self, picture: Picture, window: PixelWindow, left: float, top: float, factor: float
    ) -> None:
        """Trees and peaks hide the picture's own grid. `factor` is the points in a pixel."""
        cells, canvas = cells_in_window(picture, window), self.canvas
        if not self._scene.board.grid.is_hex or cells.area > MOST_OUTLINED:
            return
        canvas.saveState()
        width, height = (window[2] - window[0]) * factor, (window[3] - window[1]) * factor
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

    def _fill_page(self, picture: Picture, headroom: float = 0) -> tuple[float, float, float]:
        """Fill a new page with a picture. Returns its left, its top, and the points in a pixel."""
        width, height = picture.size
        paper = self._paper[::-1] if width > height else self._paper
        self.canvas.setPageSize(paper)
        factor = min((paper[0] - 2 * MARGIN) / width, (paper[1] - 2 * MARGIN - headroom) / height)
        left, top = (paper[0] - width * factor) / 2, (paper[1] - headroom + height * factor) / 2
        self._draw_image(
            picture.draw(), left, top - height * factor, width * factor, height * factor
        )
        return left, top, factor

    def add_whole_map(self) -> None:
        picture = self._lay_out_within(self._options, PAGE_PIXELS)
        left, top, factor = self._fill_page(picture)
        self._outline_hexes(picture, (0, 0, *picture.size), left, top, factor)
        self.canvas.showPage()

    # One inch to a cell

    def add_life_size_pages(self) -> None:
        bare = replace(self._options, frame=False)
        picture = lay_out_for(self._scene, bare, INCH_PIXELS * self._options.scale)
        density = picture.cell_size / INCH
        tiling = _PageTiling.best(
            self._paper, (picture.size[0] / density, picture.size[1] / density)
        )
        if math.prod(tiling.counts) > MOST_PAGES:
            raise InputError(
                f"At an inch to a cell this map takes {math.prod(tiling.counts):,} pages, and the "
                f"limit is {MOST_PAGES:,}. Use a smaller map, or leave out ",
                Option("inch", True),
                ".",
            )
        is_wall = has_tag(self._scene.board, "wall")
        parts = [  # pages of solid rock are not worth their ink
            part
            for part in tiling.parts()
            if not is_wall[cells_in_window(picture, part.window(density)).slices].all()
        ]
        self._add_overview(tiling, parts, replace(bare, numbers=False, scale=1))
        for done, part in enumerate(parts, start=1):
            self._add_tile(tiling, part, picture, density)
            if self._options.progress is not None:
                self._options.progress(done, len(parts))

    def _add_overview(
        self, tiling: _PageTiling, parts: list[_PageTile], options: PictureOptions
    ) -> None:
        picture, canvas = self._lay_out_within(options, OVERVIEW_PIXELS), self.canvas
        left, top, factor = self._fill_page(picture, headroom=4 * LEADING)
        shrink = picture.size[0] * factor / tiling.size[0]
        page_top = (
            self._paper[0] if picture.size[0] > picture.size[1] else self._paper[1]
        ) - MARGIN
        self._draw_text(self._title, MARGIN, page_top - HEADING_SIZE, HEADING_SIZE, BOLD)
        advice = (
            f"{count_of(len(parts), 'page')}. Print at 100%. Trim each along its top and left, "
            "and lay it on the marks of the page before."
        )
        self._draw_text(advice, MARGIN, page_top - HEADING_SIZE - 1.5 * LEADING, LABEL_SIZE)
        canvas.setStrokeColorRGB(*CUT_COLOR)
        for part in parts:
            step_x, step_y = tiling.steps
            width = min(step_x, part.right - part.left) * shrink
            height = min(step_y, part.bottom - part.top) * shrink
            x, y = left + part.left * shrink, top - part.top * shrink
            canvas.rect(x, y - height, width, height)
            canvas.setFillColorRGB(*CUT_COLOR)
            canvas.rect(
                x,
                y - LEADING,
                canvas.stringWidth(part.name, BOLD, LABEL_SIZE) + 6,
                LEADING,
                fill=True,
            )
            canvas.setFillGray(1)
            self._draw_text(part.name, x + 3, y - LABEL_SIZE - 1, LABEL_SIZE, BOLD)
        canvas.showPage()

    def _add_tile(
        self, tiling: _PageTiling, part: _PageTile, picture: Picture, density: float
    ) -> None:
        canvas, page_top = self.canvas, tiling.paper[1] - MARGIN
        canvas.setPageSize(tiling.paper)
        left, top, right, bottom = part.window(density)
        width, height = (right - left) / density, (bottom - top) / density
        self._draw_image(
            picture.draw((left, top, right, bottom)), MARGIN, page_top - height, width, height
        )
        self._outline_hexes(picture, (left, top, right, bottom), MARGIN, page_top, 1 / density)
        canvas.setStrokeColorRGB(*CUT_COLOR)
        canvas.setLineWidth(0.6)
        (across, down), (step_x, step_y) = tiling.counts, tiling.steps
        # The marks reach into the margins, and only dots cross the map.
        for is_cut, start, end in (
            (
                part.col + 1 < across,
                (MARGIN + step_x, page_top),
                (MARGIN + step_x, page_top - height),
            ),
            (part.row + 1 < down, (MARGIN, page_top - step_y), (MARGIN + width, page_top - step_y)),
        ):
            if is_cut:
                outward = np.sign(np.subtract(start, end)) * MARK_LENGTH
                canvas.line(*start, *(start + outward).tolist())
                canvas.line(*end, *(end - outward).tolist())
                canvas.setDash(1, 4)
                canvas.line(*start, *end)
                canvas.setDash()
        self._draw_text(
            f"{part.name}  ·  {self._title}"[: LONGEST_LINE // 2],
            MARGIN,
            page_top + LABEL_SIZE / 2,
            LABEL_SIZE,
            BOLD,
        )
        canvas.showPage()

    # The key

    def add_key(self) -> None:
        heading, entries = key_of(self._scene.board)
        if not entries:
            return
        (page_width, page_height), canvas = self._paper, self.canvas
        width = (page_width - 2 * KEY_MARGIN - KEY_GAP) / 2
        top = page_height - KEY_MARGIN - 2 * HEADING_SIZE
        column, y = -1, 0.0
        for place, name, notes in entries:
            room = width - KEY_INDENT
            lines = [
                (BOLD, line)
                for line in simpleSplit(one_line(name, LONGEST_LINE), BOLD, TEXT_SIZE, room)
            ]
            lines += [
                (PLAIN, line)
                for line in simpleSplit(one_line(notes, LONGEST_NOTES), PLAIN, TEXT_SIZE, room)
            ]
            if y - len(lines) * LEADING < KEY_MARGIN:
                column, y = column + 1, top
                if column % 2 == 0:
                    if column:
                        canvas.showPage()
                    canvas.setPageSize(self._paper)
                    self._draw_text(
                        heading,
                        KEY_MARGIN,
                        page_height - KEY_MARGIN - HEADING_SIZE / 2,
                        HEADING_SIZE,
                        BOLD,
                    )
            x = KEY_MARGIN + column % 2 * (width + KEY_GAP)
            self._draw_text(place, x, y, TEXT_SIZE, BOLD)
            for font, line in lines:
                self._draw_text(line, x + KEY_INDENT, y, TEXT_SIZE, font)
                y -= LEADING
            y -= LEADING / 2
        canvas.showPage()
