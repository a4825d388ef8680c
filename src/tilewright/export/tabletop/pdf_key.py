"""Typesets a key in two columns, over as many pages as it takes. Lengths are in points."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from tilewright.drawing.lettering import one_line
from tilewright.drawing.typefaces import Face, is_right_to_left
from tilewright.export.key.document import Entry, Key, Paragraph, Role, Section
from tilewright.export.tabletop.pdf_text import (
    draw_line,
    shortened,
    width_of,
    wrap,
)
from tilewright.scene.palette import BLACK, Color

MARGIN, GUTTER, FOOTER_BASELINE, UNDER_RULE = 50, 24, 30, 6
ACCENT: Color = (140, 36, 28)
# A paragraph is not broken so as to leave fewer lines than this at a column's foot or head.
FEWEST_LINES = 2
LONGEST_TITLE = 400
SMALLEST_COMMAND = 4
BULLET, BULLET_INDENT, BAR_WIDTH, RULE_WIDTH = "•", 8, 1.4, 0.6


class TextStyle(NamedTuple):
    """`above` is the space before a paragraph."""

    face: Face
    size: float
    leading: float
    above: float
    indent: float = 0


TITLE = TextStyle("serif bold", 22, 26, 0)
SUBTITLE = TextStyle("serif italic", 10, 14, 0)
SECTION = TextStyle("serif bold", 14, 20, 16)
HEADING = TextStyle("serif bold", 11.5, 14, 11)
FOOTER = TextStyle("serif italic", 8.5, 10, 0)
ROLES: dict[Role, TextStyle] = {
    "plain": TextStyle("serif", 10, 12.6, 3),
    "aloud": TextStyle("serif italic", 10.5, 13, 4, indent=9),
    "facts": TextStyle("serif italic", 9, 11.5, 1),
    "item": TextStyle("serif", 10, 12.6, 0.5, indent=11),
    "command": TextStyle("sans", 8, 12, 0, indent=9),
}


class Span(NamedTuple):
    text: str
    x: float
    face: Face
    color: Color = BLACK


class Line(NamedTuple):
    """`above` is dropped at the head of a column."""

    spans: Sequence[Span]
    style: TextStyle
    above: float = 0
    stays_with_next: bool = False


class KeyTypesetter:
    def __init__(self, canvas: Canvas, paper: tuple[float, float], *, has_color: bool) -> None:
        self._canvas, self._paper = canvas, paper
        self._accent = ACCENT if has_color else BLACK
        self._width = (paper[0] - 2 * MARGIN - GUTTER) / 2

    def add(self, key: Key) -> None:
        if not key.sections:
            return
        column, top = 0, self._begin_page(key.title)
        self._canvas.bookmarkPage("key")
        self._canvas.addOutlineEntry("Key", "key")
        y = top = self._draw_title(key, top)
        for block in _blocks([line for each in key.sections for line in self._section(each)]):
            height = sum(line.above + line.style.leading for line in block)
            for index, line in enumerate(block):
                # A block that no column could hold is broken like any text.
                needed = height if index == 0 and height < top - MARGIN else line.style.leading
                if y - needed < MARGIN:
                    column = 1 - column
                    if column == 0:
                        self._canvas.showPage()
                        top = self._begin_page(key.title)
                    y = top
                y -= line.style.leading + (line.above if y < top else 0)
                self._draw(line, MARGIN + column * (self._width + GUTTER), y)
        self._canvas.showPage()

    # Lines

    def _section(self, section: Section) -> Iterator[Line]:
        yield from self._heading("", section.heading, SECTION)
        lines = [line for paragraph in section.paragraphs for line in self._paragraph(paragraph)]
        yield from (line._replace(above=UNDER_RULE) for line in lines[:1])
        yield from lines[1:]
        for entry in section.entries:
            yield from self._entry(entry)

    def _entry(self, entry: Entry) -> Iterator[Line]:
        lines = list(self._heading(entry.number, entry.heading, HEADING))
        for paragraph in entry.paragraphs:
            lines += self._paragraph(paragraph)
        yield from lines[:-1]
        yield lines[-1]._replace(stays_with_next=False)

    def _heading(self, number: str, text: str, style: TextStyle) -> Iterator[Line]:
        indent = width_of(f"{number}  ", style.size, style.face) if number else 0
        color = self._accent if style is SECTION else BLACK
        for index, part in enumerate(
            list(wrap(text, style.size, style.face, self._width - indent)) or [""]
        ):
            spans = [Span(part, indent, style.face, color)]
            if number and not index:
                spans.insert(0, Span(f"{number} ", 0, style.face, self._accent))
            yield Line(spans, style, 0 if index else style.above, stays_with_next=True)

    def _command(self, paragraph: Paragraph) -> Iterator[Line]:
        """Made smaller to stay on one line, as it could not be pasted from two."""
        yield from self._paragraph(Paragraph("", paragraph.label))
        style, text = ROLES["command"], paragraph.text
        width = self._width - style.indent
        size = min(style.size, style.size * width / width_of(text, style.size, style.face))
        parts = [text] if size >= SMALLEST_COMMAND else wrap(text, style.size, style.face, width)
        for part in parts:
            fitted = style._replace(size=size) if part == text else style
            yield Line([Span(part, style.indent, style.face)], fitted)

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Line]:
        if paragraph.role == "command":
            yield from self._command(paragraph)
            return
        style = ROLES[paragraph.role]
        size, left, width = style.size, style.indent, self._width - style.indent
        label = f"{paragraph.label}:" if paragraph.label else ""
        rows = [[Span(part, left, "serif bold")] for part in wrap(label, size, "serif bold", width)]
        taken = width_of(f"{rows[-1][0].text} ", size, "serif bold") if rows else 0
        for text in paragraph.text.splitlines():
            for part in wrap(text, size, style.face, width, taken):
                x = left + taken
                if is_right_to_left(text):
                    x = self._width - width_of(part, size, style.face)
                if not taken:
                    rows.append([])
                rows[-1].append(Span(part, x, style.face))
                taken = 0
        if paragraph.role == "item" and rows:
            rows[0].insert(0, Span(BULLET, left - BULLET_INDENT, "serif", self._accent))
        leads_on = paragraph.role == "facts" or not paragraph.text
        for index, spans in enumerate(rows):
            to_come = len(rows) - 1 - index
            is_held = index < FEWEST_LINES - 1 or to_come < FEWEST_LINES
            yield Line(spans, style, 0 if index else style.above, is_held if to_come else leads_on)

    # Drawing

    def _begin_page(self, title: str) -> float:
        """Returns the top of its columns."""
        canvas, (width, height) = self._canvas, self._paper
        canvas.setPageSize(self._paper)
        number, face, size = str(canvas.getPageNumber()), FOOTER.face, FOOTER.size
        label = shortened(title, size, face, self._width)
        draw_line(canvas, label, MARGIN, FOOTER_BASELINE, size, face)
        right = width - MARGIN - width_of(number, size, face)
        draw_line(canvas, number, right, FOOTER_BASELINE, size, face)
        return height - MARGIN

    def _draw_title(self, key: Key, y: float) -> float:
        """Across both columns. Returns the top of the space under it."""
        width = self._paper[0] - 2 * MARGIN
        for text, style in ((key.title, TITLE), (key.subtitle, SUBTITLE)):
            for part in wrap(one_line(text, LONGEST_TITLE), style.size, style.face, width):
                y -= style.leading
                self._draw(Line([Span(part, 0, style.face)], style), MARGIN, y)
        return y - SUBTITLE.leading

    def _draw(self, line: Line, x: float, bottom: float) -> None:
        canvas, style = self._canvas, line.style
        baseline = bottom + (style.leading - style.size) / 2 + style.size / 4
        for text, offset, face, color in line.spans:
            draw_line(canvas, text, x + offset, baseline, style.size, face, color)
        if style in (SECTION, ROLES["aloud"]):
            canvas.setFillColorRGB(*(part / 255 for part in self._accent))
            size = (self._width, RULE_WIDTH) if style is SECTION else (BAR_WIDTH, style.leading)
            canvas.rect(x, bottom, *size, stroke=False, fill=True)


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """The runs of lines that belong in one column."""
    block = []
    for line in lines:
        block.append(line)
        if not line.stays_with_next:
            yield block
            block = []
    yield block
