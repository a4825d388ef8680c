"""The fill and borders that each of a spreadsheet's named styles shows."""

import re
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from tilewright.io.drawn.sheet import (
    DASHED,
    HAIR,
    MEDIUM,
    THICK,
    THIN,
    Entry,
    fill_of,
    visible_weight,
)
from tilewright.io.markup import read_tree
from tilewright.io.ods import FO, STYLE, TABLE
from tilewright.io.worksheets.worksheet import StyledCell
from tilewright.scene.palette import rgb

POINTS_PER_UNIT = {"pt": 1, "cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "px": 0.75}
# The least width of each weight, in points.
WIDTHS = ((2.2, THICK), (1.2, MEDIUM), (0.3, THIN), (0, HAIR))
SIDES = ("top", "right", "bottom", "left")
COLOR = re.compile("#[0-9A-Fa-f]{6}")


class Styles:
    def __init__(self) -> None:
        self._cells: dict[str, dict[str, str]] = {}
        self._parents: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self.hidden_tables: set[str] = set()

    @classmethod
    def of_parts(cls, archive: ZipFile, *parts: str) -> "Styles":
        styles = cls()
        for part in parts:
            if part in archive.NameToInfo:
                with archive.open(part) as stream:
                    for style in read_tree(stream).iter(STYLE + "style"):
                        styles.add(style)
        return styles

    def add(self, style: Element) -> None:
        name = style.get(STYLE + "name", "")
        if style.get(STYLE + "family") == "table-cell":
            properties = style.find(STYLE + "table-cell-properties")
            self._cells[name] = {} if properties is None else dict(properties.attrib)
            lettering = style.find(STYLE + "text-properties")
            if lettering is not None and (ink := lettering.get(FO + "color")):
                self._cells[name][FO + "color"] = ink
            self._parents[name] = style.get(STYLE + "parent-style-name", "")
            self._names[style.get(STYLE + "display-name", name)] = name
        elif any(part.get(TABLE + "display") == "false" for part in style):
            self.hidden_tables.add(name)

    def property_of(self, name: str, *keys: str) -> str | None:
        """From the nearest style that has it. The count bounds a loop of parents."""
        for _ in range(len(self._cells)):
            if name not in self._cells:
                break
            for key in keys:
                if FO + key in self._cells[name]:
                    return self._cells[name][FO + key]
            name = self._parents[name]
        return None

    def fill(self, name: str) -> str | None:
        """None if the style does not say. Rules know a style by the name that is displayed."""
        color = self.property_of(self._names.get(name, name), "background-color")
        return color and as_fill(color)

    def border(self, name: str, side: str) -> str:
        return self.property_of(name, f"border-{side}", "border") or "none"

    def look(self, name: str) -> StyledCell:
        top, right, bottom, left = (_weight(self.border(name, side)) for side in SIDES)
        ink = (self.property_of(name, "color") or "#000000").upper()
        return StyledCell(Entry(fill=self.fill(name) or ""), (top, right, bottom, left), ink)


def as_fill(color: str) -> str:
    return fill_of(rgb(color)) if COLOR.fullmatch(color) else ""


def _weight(border: str) -> int:
    """From the likes of "0.74pt solid #000000"."""
    width, color = re.search(r"(?<![0-9.])([0-9.]+)(pt|cm|mm|in|px)", border), COLOR.search(border)
    if width is None or "none" in border or "hidden" in border:
        return 0
    points = float(width[1]) * POINTS_PER_UNIT[width[2]]
    weight = next(weight for least, weight in WIDTHS if points >= least)
    if "double" in border:
        weight = THICK
    elif "solid" not in border and weight < MEDIUM:
        weight = DASHED if "dash" in border else HAIR
    return visible_weight(weight, rgb(color[0]) if color else (0, 0, 0))
