"""What Battle for Wesnoth's terrain codes mean here. A code is `Base` or `Base^Overlay`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.board.markers import CASTLE
from tilewright.board.terrain import ROAD, tagged
from tilewright.errors import require_choice

CODE_PART = r"[A-Z_][\w/|\\]{1,3}"
CODE = rf"{CODE_PART}(\^{CODE_PART})?"
# The game keeps these letters for codes that a campaign defines.
CUSTOM_LETTERS = "[YyZz]"

# In each table, the first pattern that matches the start of the code wins.
BASES = {
    r"_off|_s|_f|X": "wall",
    r"Ql": "lava",
    r"Q": "chasm",
    r"C|K|Vt": "urban",
    r"Mv": "alpine",
    r"M": "mountains",
    r"Tb|Tt": "light_woods",
    r"Ft": "forest",
    r"Ur|R|I": ROAD,
    r"U|Exos": "rocky",
    r"H": "hills",
    r"Wo|Wd": "water",
    r"W": "shallows",
    r"S": "marsh",
    r"D": "sand",
    r"G|A": OPEN,
}
# Any other overlay leaves the base as it is.
OVERLAYS = {
    r"Xm": "alpine",
    r"B": ROAD,
    r"Qov|Qhux|Eqf|Eqp": "chasm",
    r"_fme|_s|Xo|P(?!.*o$)": "wall",
    r"V": "urban",
    r"Gvs|Emf": "croplands",
    r"Fet|Fts|Ftd|Ftp|Tf|Uf|Do": "light_woods",
    r"F|Qhhf|Qhuf": "forest",
    r"Dr": "rocky",
    r"Dc": "sand",
    r"Wkf": "marsh",
}
# Bridges, villages on land and old fungus can be entered whatever their base. Any other overlay
# leaves an impassable base impassable.
OPENING_OVERLAYS = r"B|V(?!m|ov)|Uf"
# Ground that stays under a passable overlay.
KEPT_UNDER_OVERLAYS = ("sand", "hills", "marsh", "shallows", ROAD)
# A road over one of these is a bridge, which keeps what it spans.
UNDER_BRIDGES = (*tagged("water", "hazard"), "marsh")
# The sides that a bridge joins.
BRIDGE_MASKS = {"|": 0b001001, "/": 0b010010, "\\": 0b100100}
# Degrees Celsius, from which the atlas draws snow, pines and mixed woods.
TEMPERATURES = {r"A|Ha|Ms|[CK][eh]a": -12, r".*\^Fp": 5, r".*\^Fm": 9}
FORTIFICATIONS = {"K": CASTLE, "C": CASTLE - 1}  # keeps and castles
FLOORS = r"Ur|I"
# Overlays that the game has, and that mean nothing here: embellishments, windmills and bluffs.
DECORATIONS = r"E|Wm|Qh|_m|I|P|[CK]ov|Xxxx"
LEGEND_MEANINGS = [name for name, kind in STANDARD_TERRAINS.items() if kind.kind == "area"] + [ROAD]


class HexContents(NamedTuple):
    """`span` is a bridge's mask of the sides that it joins. A floor is a road that is paved."""

    terrains: tuple[str, ...]
    span: int = 0
    temperature: int | None = None
    fortification: int | None = None
    is_floor: bool = False


def read_code(code: str, legend: Mapping[str, str]) -> HexContents | None:
    """None for a code that is unknown. `legend` may give a whole code, a base or a ^overlay."""
    if code in legend:
        return HexContents((_legend_terrain(legend[code]),))
    if not re.fullmatch(CODE, code):
        return None
    base, _, overlay = code.partition("^")
    ground = (
        _legend_terrain(legend[base])
        if base in legend
        else _match_terrain(base, BASES, default=None)
    )
    overlay_in_legend = legend.get(f"^{overlay}")
    cover = (
        _match_terrain(overlay, OVERLAYS, default=OPEN)
        if overlay_in_legend is None
        else _legend_terrain(overlay_in_legend)
    )
    if ground is None or cover is None:
        return None
    is_closed = STANDARD_TERRAINS[ground].impassable and not STANDARD_TERRAINS[cover].impassable
    if is_closed and overlay_in_legend is None and not re.match(OPENING_OVERLAYS, overlay):
        cover = OPEN
    temperature = next(
        (heat for start, heat in TEMPERATURES.items() if re.match(start, code)), None
    )
    fortification = FORTIFICATIONS.get(base[0])
    if cover == ROAD and ground in UNDER_BRIDGES:
        span = next(
            (sides for mark, sides in BRIDGE_MASKS.items() if mark in overlay), BRIDGE_MASKS["|"]
        )
        return HexContents((ground, ROAD), span, temperature)
    stays = cover == OPEN or (
        ground in KEPT_UNDER_OVERLAYS and not STANDARD_TERRAINS[cover].impassable
    )
    terrains = (ground, cover) if stays else (cover,)
    is_floor = ROAD in terrains and re.match(FLOORS, base) is not None
    return HexContents(terrains, 0, temperature, fortification, is_floor)


def unknown_overlays(codes: Iterable[str], legend: Mapping[str, str]) -> list[str]:
    overlays = {code.partition("^")[2] for code in codes if "^" in code and code not in legend}
    known = "|".join([*OVERLAYS, DECORATIONS])
    return sorted(
        name for name in overlays if f"^{name}" not in legend and not re.match(known, name)
    )


def _match_terrain(part: str, table: Mapping[str, str], *, default: str | None) -> str | None:
    if re.search(CUSTOM_LETTERS, part):
        return None
    return next((terrain for start, terrain in table.items() if re.match(start, part)), default)


def _legend_terrain(meaning: str) -> str:
    name = OPEN if meaning == "floor" else meaning
    require_choice("terrain for a Wesnoth code", name, LEGEND_MEANINGS)
    return name
