"""The fill and borders that each of a workbook's styles shows."""

import colorsys
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tilewright.io.drawn.sheet import (
    DASHED,
    HAIR,
    MEDIUM,
    NO_BORDERS,
    THICK,
    THIN,
    fill_of,
    visible_weight,
)
from tilewright.io.markup import local_name
from tilewright.io.xlsx.package import Package
from tilewright.scene.palette import WHITE, Color, code_of, mix, rgb

BLACK = (0, 0, 0)
# The standard's indexed colors from 8 on. The first eight of them are also 0 to 7.
INDEXED = """
    000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF
    800000 008000 000080 808000 800080 008080 C0C0C0 808080
    9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF
    000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF
    00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99
    3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696
    003366 339966 003300 333300 993300 993366 333399 333333
"""
# In the order that styles number them, with Office's own colors for a file that has no theme.
THEME = {
    **{"lt1": "FFFFFF", "dk1": "000000", "lt2": "E7E6E6", "dk2": "44546A"},
    **{"accent1": "4472C4", "accent2": "ED7D31", "accent3": "A5A5A5", "accent4": "FFC000"},
    **{"accent5": "5B9BD5", "accent6": "70AD47", "hlink": "0563C1", "folHlink": "954F72"},
}
BORDER_WEIGHTS = {"hair": HAIR, "dotted": HAIR, "thin": THIN, "thick": THICK, "double": THICK}
SIDE_NAMES = (("top",), ("right", "end"), ("bottom",), ("left", "start"))
# The share of a cell that a pattern inks.
PATTERN_SHARES = {"solid": 1, "darkGray": 0.75, "lightGray": 0.25, "gray125": 0.125}
DATE_FORMATS = {*range(14, 23), *range(27, 37), *range(45, 48)}


class Style(NamedTuple):
    fill: str = ""
    borders: tuple[int, int, int, int] = NO_BORDERS
    is_date: bool = False
    ink: str = code_of(BLACK)


class Styles:
    """`cells` are by a cell's style number, and `rule_fills` by a conditional rule's."""

    def __init__(self, package: Package) -> None:
        part, theme = package.part_of("styles"), package.part_of("theme")
        root = Element("") if part is None else package.tree(part)
        self._theme = _theme_colors(None if theme is None else package.tree(theme))
        own = [color.get("rgb", "") for color in root.iterfind("{*}colors/{*}indexedColors/*")]
        self._indexed = own or INDEXED.split()[:8] + INDEXED.split()
        fills = [self._fill(fill) for fill in root.iterfind("{*}fills/*")]
        borders = [self._borders(border) for border in root.iterfind("{*}borders/*")]
        fonts = root.iterfind("{*}fonts/*")
        inks = dict(enumerate(code_of(self._color(font.find("{*}color"), BLACK)) for font in fonts))
        dates = set(DATE_FORMATS)
        for number_format in root.iterfind("{*}numFmts/*"):
            code = re.sub(r'"[^"]*"|\[[^]\[]*\]|\\.', "", number_format.get("formatCode", ""))
            if re.search("[ydh]", code, re.IGNORECASE):
                dates.add(int(number_format.attrib["numFmtId"]))
        self.cells = [
            Style(
                fills[int(style.get("fillId", 0))] if fills else "",
                borders[int(style.get("borderId", 0))] if borders else NO_BORDERS,
                int(style.get("numFmtId", 0)) in dates,
                inks.get(int(style.get("fontId", 0)), code_of(BLACK)),
            )
            for style in root.iterfind("{*}cellXfs/*")
        ] or [Style()]
        self.rule_fills = [self.rule_fill(rule) for rule in root.iterfind("{*}dxfs/*")]

    def _color(self, color: Element | None, automatic: Color) -> Color:
        if color is None:
            return automatic
        code = color.get("rgb")
        for key, palette in (("theme", self._theme), ("indexed", self._indexed)):
            if key in color.attrib and int(color.attrib[key]) < len(palette):
                code = palette[int(color.attrib[key])]
        plain = automatic if code is None else rgb(code[-6:].zfill(6))
        return _tinted(plain, float(color.get("tint", 0)))

    def _fill(self, fill: Element) -> str:
        stops = [self._color(color, WHITE) for color in fill.iterfind("*/{*}stop/{*}color")]
        if stops:
            return fill_of(mix(stops[0], stops[-1], 1 / 2))
        pattern = fill.find("{*}patternFill")
        kind = "none" if pattern is None else pattern.get("patternType", "none")
        if pattern is None or kind == "none":
            return ""
        paper = self._color(pattern.find("{*}bgColor"), WHITE)
        ink = self._color(pattern.find("{*}fgColor"), BLACK)
        return fill_of(mix(paper, ink, PATTERN_SHARES.get(kind, 1 / 2)))

    def rule_fill(self, rule_style: Element) -> str | None:
        """None if the rule leaves the fill alone. A rule's solid color is its background."""
        colors = {local_name(color.tag): color for color in rule_style.iterfind("{*}fill/*/*")}
        color = colors.get("bgColor", colors.get("fgColor"))
        return None if color is None else self.color_fill(color)

    def color_fill(self, color: Element) -> str:
        return fill_of(self._color(color, WHITE))

    def _borders(self, border: Element) -> tuple[int, int, int, int]:
        weights = {local_name(side.tag): self._weight(side) for side in border}
        top, right, bottom, left = (
            max(weights.get(name, 0) for name in names) for names in SIDE_NAMES
        )
        return top, right, bottom, left

    def _weight(self, side: Element) -> int:
        style, color = side.get("style", "none"), self._color(side.find("{*}color"), BLACK)
        if style == "none":
            return 0
        return visible_weight(
            MEDIUM if "medium" in style else BORDER_WEIGHTS.get(style, DASHED), color
        )


def _theme_colors(theme: Element | None) -> list[str]:
    codes = dict(THEME)
    for slot in [] if theme is None else theme.iterfind("{*}themeElements/{*}clrScheme/*"):
        for color in slot:
            code = color.get("lastClr", color.get("val", ""))
            if local_name(slot.tag) in codes and re.fullmatch("[0-9A-Fa-f]{6}", code):
                codes[local_name(slot.tag)] = code
    return list(codes.values())


def _tinted(color: Color, tint: float) -> Color:
    """A tint moves the lightness that share of the way to white, or if negative, to black."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in color))
    lightness += tint * (1 - lightness if tint > 0 else lightness)
    parts = colorsys.hls_to_rgb(hue, min(max(lightness, 0), 1), saturation)
    red, green, blue = (round(255 * part) for part in parts)
    return red, green, blue
