"""Lines of text on a PDF's page, in any script: measuring, wrapping and drawing them.

ReportLab embeds TrueType fonts, but neither joins letters nor orders them from right to left. A
line that needs that, or another kind of font, is drawn by Pillow and placed as a picture, with its
text hidden behind it for searching and copying.
"""

import math
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Final

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from tilewright.drawing import lettering
from tilewright.drawing.canvas import image_of
from tilewright.drawing.typefaces import FACES, Face, runs_of
from tilewright.scene.palette import BLACK, Color

# Pixels in a point of a line that is placed as a picture: 576 to the inch.
DENSITY = 8
# No line has more letters than this, which bounds the search for its end.
LONGEST_LINE = 400
# Thai and Lao write these vowels before the consonant that they follow in speech.
LEADING_VOWELS = "เแโใไເແໂໃໄ"
NEVER_FIRST = "、。，．：；！？ー々ゝゞっゃゅょッャュョะาำๆະາຳ"  # noqa: RUF001
INVISIBLE: Final = 3  # a PDF's rendering mode for text
VIRAMA = 9  # the combining class of a sign that joins two consonants


@cache
def _embedded(font: Path) -> str | None:
    """The name under which ReportLab has the font, or None if it cannot embed it."""
    try:
        pdfmetrics.registerFont(TTFont(str(font), font))
    except TTFError:  # it has PostScript outlines, or its license forbids embedding
        return None
    return str(font)


def _embedded_runs(text: str, face: Face) -> list[tuple[str, str]] | None:
    """Each run's text and font, unless the line has to be a picture."""
    runs = []
    for run in runs_of(text, face):
        if run.is_shaped and not all(map(_needs_no_shaping, run.text)):
            return None
        if (font := _embedded(run.font)) is None:
            return None
        runs.append((run.text, font))
    return runs


def _is_wide(letter: str) -> bool:
    """Whether it is Chinese, Japanese or Korean."""
    return unicodedata.east_asian_width(letter) in ("W", "F")


def _needs_no_shaping(letter: str) -> bool:
    return letter.isascii() or (_is_wide(letter) and not unicodedata.combining(letter))


def width_of(text: str, size: float, face: Face) -> float:
    if (runs := _embedded_runs(text, face)) is None:
        return lettering.text_width(text, size * DENSITY, face) / DENSITY
    return sum(pdfmetrics.stringWidth(part, font, size) for part, font in runs)


def draw_line(
    canvas: Canvas, text: str, x: float, y: float, size: float, face: Face, color: Color = BLACK
) -> None:
    """From the left end of its baseline."""
    if (runs := _embedded_runs(text, face)) is None:
        sprite = lettering.text_sprite(text, size * DENSITY, color, face, anchor="ls")
        height, width = (side / DENSITY for side in sprite.pixels.shape[:2])
        left, bottom = x + sprite.left / DENSITY, y - sprite.top / DENSITY - height
        if width and height:
            canvas.drawImage(ImageReader(image_of(sprite)), left, bottom, width, height, "auto")
            _add_hidden_text(canvas, text, left, y, size, width)
        return
    canvas.setFillColorRGB(*(part / 255 for part in color))
    for part, font in runs:
        canvas.setFont(font, size)
        canvas.drawString(x, y, part)
        x += pdfmetrics.stringWidth(part, font, size)


def _add_hidden_text(
    canvas: Canvas, text: str, x: float, y: float, size: float, width: float
) -> None:
    """Invisible letters as wide as the line, which the PDF's ActualText says stand for `text`."""
    font, letters = str(_embedded(FACES["sans"])), "x" * len(text)
    line = canvas.beginText(x, y)
    line.setFont(font, size)
    line.setTextRenderMode(INVISIBLE)
    line.setHorizScale(100 * width / pdfmetrics.stringWidth(letters, font, size))
    line.textOut(letters)
    meaning = text.encode("utf-16-be", "replace").hex()
    canvas.saveState()
    canvas.addLiteral(f"/Span <</ActualText <FEFF{meaning}>>> BDC")
    canvas.drawText(line)
    canvas.addLiteral("EMC")
    canvas.restoreState()


def shortened(text: str, size: float, face: Face, width: float) -> str:
    """One line that fits, for a page's label."""
    first, *rest = list(wrap(lettering.one_line(text, LONGEST_LINE), size, face, width - size)) or [
        ""
    ]
    return f"{first}…" if rest else first


def wrap(text: str, size: float, face: Face, width: float, indent: float = 0) -> Iterator[str]:
    """The lines of a paragraph. The first is shorter by `indent`, and empty if no word fits it."""
    rest = " ".join(unicodedata.normalize("NFC", text).split())
    while rest:
        end = _end_of_line(rest[:LONGEST_LINE], size, face, width - indent, may_be_empty=indent > 0)
        yield rest[:end].rstrip()
        rest, indent = rest[end:].lstrip(), 0


def _end_of_line(text: str, size: float, face: Face, width: float, *, may_be_empty: bool) -> int:
    """Between words if one fits, and else between letters, as Thai has no spaces between words."""

    def last_fitting(ends: list[int]) -> int:
        # Doubling first keeps the measured texts short, as measuring is most of the work.
        high = 1
        while high < len(ends) and width_of(text[: ends[high - 1]], size, face) <= width:
            high *= 2
        count = bisect_right(
            ends,
            width,
            high // 2,
            min(high, len(ends)),
            key=lambda n: width_of(text[:n], size, face),
        )
        return ends[count - 1] if count else 0

    inner = range(1, len(text))
    whole = [len(text)] if len(text) < LONGEST_LINE else []
    end = last_fitting([n for n in inner if _is_between_words(text[n - 1], text[n])] + whole)
    if end or may_be_empty:
        return end
    return last_fitting([n for n in inner if _may_part(text[n - 1], text[n])] + whole) or min(
        len(text), math.ceil(width / size)
    )


def _is_between_words(before: str, after: str) -> bool:
    if after.isascii() and before.isascii():
        return after == " "
    return after == " " or ((_is_wide(before) or _is_wide(after)) and _may_part(before, after))


def _may_part(before: str, after: str) -> bool:
    """An accent, a vowel sign or a closing mark stays with its letter."""
    holds_on = before in LEADING_VOWELS or unicodedata.combining(before) == VIRAMA
    if holds_on or unicodedata.category(before) in ("Ps", "Pi", "Cf"):
        return False
    is_attached = unicodedata.category(after) in ("Mn", "Mc", "Cf", "Pe", "Pf")
    return not is_attached and after not in NEVER_FIRST
