"""Adds our styles after a workbook's own, whose numbers therefore stay as they are."""

from tilewright.board.colors import code_of
from tilewright.io.drawn.sheet import BORDER_NAMES
from tilewright.io.workbooks.reading.xlsx_package import item_at
from tilewright.io.workbooks.writing.revision import CellFormat
from tilewright.io.xml_editing import XmlElement, find_elements, namespace_of, parse_element
from tilewright.scene.palette import INK, Color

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
    def __init__(self, root: XmlElement) -> None:
        self._root = root
        self._numbers: dict[CellFormat, int] = {}
        self._side_names = STRICT_SIDES if namespace_of(root) == STRICT else SIDES
        self._items = {
            name: [item for each in root.children(name) for item in find_elements(each.body)]
            for name in DEFAULTS
        }
        # An item that is there already is used again, so that saving often adds nothing.
        self._known = {
            (name, str(item)): number
            for name, items in self._items.items()
            for number, item in enumerate(items)
        }
        self._old_counts = {name: len(items) for name, items in self._items.items()}
        for name, items in self._items.items():
            items += (parse_element(item, root) for item in DEFAULTS[name][len(items) :])

    def finish(self) -> XmlElement:
        """The style sheet, with all that was added."""
        root = self._root
        for name, items in self._items.items():
            if not root.children(name):
                later = (*LISTS[LISTS.index(name) + 1 :], *LATER)
                root = root.with_child(parse_element(f"<{name}/>", root), before=later)
            if added := "".join(map(str, items[self._old_counts[name] :])):
                old = root.children(name)[0]
                new = old.with_attribute("count", len(items)).with_body(old.body + added)
                root = root.with_changes([(old, new)])
        return root

    def _add(self, name: str, item: str | XmlElement) -> int:
        element = parse_element(item, self._root) if isinstance(item, str) else item
        items = self._items[name]
        number = self._known.setdefault((name, str(element)), len(items))
        if number == len(items):
            items.append(element)
        return number

    def mix(
        self, own: int, fill_from: int, font_from: int, borders: tuple[tuple[int, int, int], ...]
    ) -> int:
        """A style with parts of others. `borders` are a side, and the style and side to copy."""
        style, font_style = self._style(own), self._style(font_from)
        parts = {
            "Fill": self._style(fill_from).get("fillId", "0"),
            "Font": font_style.get("fontId", "0"),
        }
        if borders:
            parts["Border"] = str(self._mix_borders(own, borders))
        for name, number in parts.items():
            if number != style.get(f"{name.lower()}Id", "0"):
                style = style.with_attribute(f"{name.lower()}Id", number)
                style = style.with_attribute(f"apply{name}", 1)
        if not style.children("alignment") and (found := font_style.children("alignment")):
            style = style.with_body(str(found[0]) + style.body).with_attribute("applyAlignment", 1)
        return own if style == self._style(own) else self._add("cellXfs", style)

    def _style(self, number: int) -> XmlElement:
        return item_at(self._items["cellXfs"], number, "style")

    def _border_of(self, style: int) -> XmlElement:
        return item_at(self._items["borders"], self._style(style).get("borderId") or 0, "border")

    def _mix_borders(self, own: int, borders: tuple[tuple[int, int, int], ...]) -> int:
        models = {side: (own, side) for side in SIDE_ORDER}
        models |= {side: (style, its_side) for side, style, its_side in borders}
        lines = ""
        for side, (style, its_side) in models.items():
            found = self._border_of(style).children(SIDES[its_side], STRICT_SIDES[its_side])
            line = found[0] if found else parse_element("<top/>", self._root)
            lines += str(line._replace(name=line.prefix + self._side_names[side]))
        border = self._border_of(own)
        rest = border.with_changes((old, "") for old in border.children(*SIDES, *STRICT_SIDES))
        return self._add("borders", border.with_body(lines + rest.body))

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
