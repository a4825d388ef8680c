"""Adds our styles after a workbook's own, whose numbers therefore stay as they are."""

from xml.dom.minidom import Element as Node

from tilewright.io.drawn.sheet import BORDER_NAMES
from tilewright.io.markup import XmlDom
from tilewright.io.workbooks.reading.xlsx_package import item_at
from tilewright.io.workbooks.writing.table import CellFormat
from tilewright.scene.palette import INK, Color, code_of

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
STRICT = "http://purl.oclc.org/ooxml/spreadsheetml/main"
SIDES, STRICT_SIDES = ("top", "right", "bottom", "left"), ("top", "end", "bottom", "start")
# A border lists its sides as left, right, top and bottom.
SIDE_ORDER = (3, 1, 0, 2)
CENTERING = '<alignment horizontal="center" vertical="center" shrinkToFit="1"/>'


def color_element(tag: str, color: Color) -> str:
    return f'<{tag} rgb="FF{code_of(color)[1:]}"/>'


class Stylebook:
    def __init__(self, document: XmlDom) -> None:
        self._document = document
        self._numbers: dict[CellFormat, int] = {}
        self._side_names = STRICT_SIDES if document.namespace == STRICT else SIDES
        self._lists = {
            name: document.child(name, before=(*LISTS[LISTS.index(name) + 1 :], *LATER))
            for name in DEFAULTS
        }
        self._items = {name: document.children(node) for name, node in self._lists.items()}
        # An item that is there already is used again, so that saving often adds nothing.
        self._known = {
            (name, item.toxml()): number
            for name, items in self._items.items()
            for number, item in enumerate(items)
        }
        for name, defaults in DEFAULTS.items():
            for item in defaults[len(self._items[name]) :]:
                self._append(name, document.parse_element(item))

    def _append(self, name: str, item: Node) -> int:
        self._items[name].append(self._lists[name].appendChild(item))
        self._lists[name].setAttribute("count", str(len(self._items[name])))
        return len(self._items[name]) - 1

    def _add(self, name: str, item: str | Node) -> int:
        key = name, item if isinstance(item, str) else item.toxml()
        if key not in self._known:
            node = self._document.parse_element(item) if isinstance(item, str) else item
            self._known[key] = self._append(name, node)
        return self._known[key]

    def mix(
        self, own: int, fill_from: int, font_from: int, borders: tuple[tuple[int, int, int], ...]
    ) -> int:
        """A style with parts of others. `borders` are a side, and the style and side to copy."""
        styles = {
            n: item_at(self._items["cellXfs"], n, "style") for n in (own, fill_from, font_from)
        }
        style = self._document.copy_as(styles[own], "xf")
        parts = {
            "Fill": styles[fill_from].getAttribute("fillId") or "0",
            "Font": styles[font_from].getAttribute("fontId") or "0",
        }
        if borders:
            parts["Border"] = str(self._mix_borders(own, borders))
        for name, number in parts.items():
            if number != (style.getAttribute(f"{name.lower()}Id") or "0"):
                style.setAttribute(f"{name.lower()}Id", number)
                style.setAttribute(f"apply{name}", "1")
        if not _child_named(style, "alignment") and (
            found := _child_named(styles[font_from], "alignment")
        ):
            style.insertBefore(self._document.copy_as(found, "alignment"), style.firstChild)
            style.setAttribute("applyAlignment", "1")
        return own if style.toxml() == styles[own].toxml() else self._add("cellXfs", style)

    def _border_of(self, style: int) -> Node:
        number = item_at(self._items["cellXfs"], style, "style").getAttribute("borderId")
        return item_at(self._items["borders"], number or 0, "border")

    def _mix_borders(self, own: int, borders: tuple[tuple[int, int, int], ...]) -> int:
        border = self._document.copy_as(self._border_of(own), "border")
        models = {side: (own, side) for side in SIDE_ORDER}
        models |= {side: (style, its_side) for side, style, its_side in borders}
        for side in reversed(SIDE_ORDER):
            name, (style, its_side) = self._side_names[side], models[side]
            while old := _child_named(border, SIDES[side], STRICT_SIDES[side]):
                border.removeChild(old)
            line = _child_named(self._border_of(style), SIDES[its_side], STRICT_SIDES[its_side])
            line = self._document.copy_as(line or self._document.parse_element("<top/>"), name)
            border.insertBefore(line, border.firstChild)
        return self._add("borders", border)

    def number(self, style: CellFormat) -> int:
        if style not in self._numbers:
            font = f'<font>{_font_properties(style)}<sz val="10"/><name val="Arial"/></font>'
            fill = 0 if style.fill is None else self._add("fills", _fill(style.fill))
            parts = f'fontId="{self._add("fonts", font)}" fillId="{fill}" '
            parts += f'borderId="{self._add("borders", _border(style, self._side_names))}"'
            applied = 'applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"'
            alignment = CENTERING if style.is_centered else '<alignment vertical="center"/>'
            item = f'<xf numFmtId="0" {parts} xfId="0" {applied}>{alignment}</xf>'
            self._numbers[style] = self._add("cellXfs", item)
        return self._numbers[style]

    def rule_number(self, style: CellFormat) -> int:
        fill = "" if style.fill is None else _fill(style.fill)
        return self._add("dxfs", f"<dxf><font>{_font_properties(style)}</font>{fill}</dxf>")


def _font_properties(style: CellFormat) -> str:
    return ("<b/>" if style.is_bold else "") + color_element("color", style.ink or INK)


def _fill(color: Color) -> str:
    """A cell shows the first color, and a rule the second."""
    colors = color_element("fgColor", color) + color_element("bgColor", color)
    return f'<fill><patternFill patternType="solid">{colors}</patternFill></fill>'


def _border(style: CellFormat, names: tuple[str, ...]) -> str:
    sides = "".join(
        f'<{name} style="{BORDER_NAMES[weight]}">{color_element("color", INK)}</{name}>'
        if weight
        else f"<{name}/>"
        for name, weight in ((names[side], style.borders[side]) for side in SIDE_ORDER)
    )
    return f"<border>{sides}<diagonal/></border>"


def _child_named(parent: Node, *names: str) -> Node | None:
    return next((node for node in XmlDom.children(parent) if node.localName in names), None)
