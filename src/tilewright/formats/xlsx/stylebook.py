"""Adds our styles after a workbook's own, whose numbers therefore stay as they are."""

from tilewright.drawing.palette import INK, Color
from tilewright.drawing.ramps import code_of
from tilewright.formats.drawn.sheet import BORDER_NAMES
from tilewright.formats.markup import EditedXml
from tilewright.formats.tables.table import Style

# The lists of a style sheet, in the order that the standard demands.
LISTS = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
LATER = ("tableStyles", "colors", "extLst")
# What a list must begin with. Excel reserves the first two fills.
DEFAULTS = {
    "fonts": ['<font><sz val="11"/><name val="Calibri"/></font>'],
    "fills": [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")],
    "borders": ["<border><left/><right/><top/><bottom/><diagonal/></border>"],
    "cellStyleXfs": ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'],
    "cellXfs": ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'],
    "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    "dxfs": [],
}
CENTERING = '<alignment horizontal="center" vertical="center" shrinkToFit="1"/>'


def color_element(tag: str, color: Color) -> str:
    return f'<{tag} rgb="FF{code_of(color)[1:]}"/>'


class Stylebook:
    def __init__(self, document: EditedXml) -> None:
        self._document = document
        self._numbers: dict[Style, int] = {}
        self._added: dict[str, int] = {}
        self._lists = {
            name: document.child(name, before=(*LISTS[LISTS.index(name) + 1 :], *LATER))
            for name in DEFAULTS
        }
        for name, defaults in DEFAULTS.items():
            for item in defaults[len(document.children(self._lists[name])) :]:
                self._append(name, item)

    def _append(self, name: str, item: str) -> int:
        count = len(self._document.children(self._lists[name]))
        self._document.append(self._lists[name], item)
        self._lists[name].setAttribute("count", str(count + 1))
        return count

    def _add(self, name: str, item: str) -> int:
        if item not in self._added:
            self._added[item] = self._append(name, item)
        return self._added[item]

    def number(self, style: Style) -> int:
        if style not in self._numbers:
            font = f'<font>{_lettering(style)}<sz val="10"/><name val="Arial"/></font>'
            fill = 0 if style.fill is None else self._add("fills", _fill(style.fill))
            parts = f'fontId="{self._add("fonts", font)}" fillId="{fill}" '
            parts += f'borderId="{self._add("borders", _border(style))}"'
            applied = 'applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"'
            alignment = CENTERING if style.is_centered else '<alignment vertical="center"/>'
            item = f'<xf numFmtId="0" {parts} xfId="0" {applied}>{alignment}</xf>'
            self._numbers[style] = self._add("cellXfs", item)
        return self._numbers[style]

    def rule_number(self, style: Style) -> int:
        fill = "" if style.fill is None else _fill(style.fill)
        return self._add("dxfs", f"<dxf><font>{_lettering(style)}</font>{fill}</dxf>")


def _lettering(style: Style) -> str:
    return "<b/>" * style.is_bold + color_element("color", style.ink or INK)


def _fill(color: Color) -> str:
    """A cell shows the first color, and a rule the second."""
    colors = color_element("fgColor", color) + color_element("bgColor", color)
    return f'<fill><patternFill patternType="solid">{colors}</patternFill></fill>'


def _border(style: Style) -> str:
    top, right, bottom, left = style.borders
    sides = "".join(
        f'<{side} style="{BORDER_NAMES[weight]}">{color_element("color", INK)}</{side}>'
        if weight
        else f"<{side}/>"
        for side, weight in (("left", left), ("right", right), ("top", top), ("bottom", bottom))
    )
    return f"<border>{sides}<diagonal/></border>"
