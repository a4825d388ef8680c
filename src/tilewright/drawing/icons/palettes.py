"""What each material of an icon looks like, in each look."""

from typing import Literal, NamedTuple

from tilewright.drawing.procedural import shade
from tilewright.scene.palette import BLACK, WHITE, Color, rgb

IconLook = Literal["color", "ink", "print"]
Material = Literal[
    "stone", "rock", "plaster", "roof", "slate", "thatch", "wood", "timber", "steel", "iron",
    "gold", "flame", "red", "hide", "leaf", "turf", "water", "foam", "magic", "aether",
    "dark",
]  # fmt: skip

INK, PARCHMENT = rgb("#2A2420"), rgb("#FAF3E1")


class Paint(NamedTuple):
    """`line` is for the outline, and `detail` for the strokes inside it."""

    lit: Color
    shaded: Color
    line: Color
    detail: Color


class Palette(NamedTuple):
    """The silhouette has a line of `contour` around it, then a `halo`, and casts a soft shadow."""

    paints: dict[Material, Paint]
    contour: Color
    halo: Color
    halo_opacity: float = 1
    shadow_opacity: float = 0
    # Multiplies the widths of outlines.
    weight: float = 1


class _Row(NamedTuple):
    lit: str
    shaded: str
    line: str
    in_ink: str
    is_black_in_print: bool = False


# fmt: off
_MATERIALS: dict[Material, _Row] = {
    "stone":   _Row("#E6DFCC", "#A9A6AE", "#454254", "#EFE6D0"),
    "rock":    _Row("#BDAE96", "#7C7A8A", "#3A3A4E", "#D9CFB8"),
    "plaster": _Row("#FBF2D9", "#CDBFAE", "#5A4436", "#FAF3E1"),
    "roof":    _Row("#DB6540", "#A3412F", "#56241E", "#C98474"),
    "slate":   _Row("#5F88C0", "#3C5688", "#222E50", "#9FB0BC"),
    "thatch":  _Row("#EBCB68", "#BE9446", "#62451F", "#E3C99A"),
    "wood":    _Row("#C08A4E", "#8C5E38", "#46291A", "#DDBD88"),
    "timber":  _Row("#7A4F2E", "#5A3823", "#38231A", "#75593C", is_black_in_print=True),
    "steel":   _Row("#F1F5F8", "#A3B2C6", "#30374C", "#F4F0E4"),
    "iron":    _Row("#7F8DA6", "#525C78", "#242838", "#A39D90"),
    "gold":    _Row("#FFD94F", "#E0A02C", "#6E4414", "#E8BE68"),
    "flame":   _Row("#FF9430", "#E85A20", "#7A2812", "#E58A3A"),
    "red":     _Row("#DC3E2E", "#A22828", "#4C1418", "#B5503E", is_black_in_print=True),
    "hide":    _Row("#F5A060", "#D9703F", "#4C1418", "#E2B092"),
    "leaf":    _Row("#8CC152", "#478A42", "#1C4230", "#B4BE8A"),
    "turf":    _Row("#93B85A", "#62924A", "#2E4E2C", "#C9CA9C"),
    "water":   _Row("#6CCBDC", "#3C9CC2", "#1E5474", "#A5CDD0"),
    "foam":    _Row("#FFFFFF", "#D6E6EC", "#4A5868", "#FFFCF2"),
    "magic":   _Row("#EBD4FF", "#B07CF0", "#301A62", "#F1ECF8"),
    "aether":  _Row("#7A3FD0", "#52289C", "#301A62", "#6F6599", is_black_in_print=True),
    "dark":    _Row("#24202E", "#24202E", "#24202E", "#2A2420", is_black_in_print=True),
}
# fmt: on


def _in_color(row: _Row) -> Paint:
    return Paint(rgb(row.lit), rgb(row.shaded), rgb(row.line), shade(rgb(row.shaded), 0.72))


def _in_ink(row: _Row) -> Paint:
    return Paint(rgb(row.in_ink), shade(rgb(row.in_ink), 0.84), INK, INK)


def _in_print(row: _Row) -> Paint:
    fill, detail = (BLACK, WHITE) if row.is_black_in_print else (WHITE, BLACK)
    return Paint(fill, fill, BLACK, detail)


PALETTES: dict[IconLook, Palette] = {
    "color": Palette(
        {name: _in_color(row) for name, row in _MATERIALS.items()},
        contour=rgb("#332B38"),
        halo=rgb("#FFF8E0"),
        halo_opacity=0.95,
        shadow_opacity=0.55,
    ),
    "ink": Palette(
        {name: _in_ink(row) for name, row in _MATERIALS.items()}, INK, PARCHMENT, weight=1.15
    ),
    "print": Palette(
        {name: _in_print(row) for name, row in _MATERIALS.items()}, BLACK, WHITE, weight=1.25
    ),
}
