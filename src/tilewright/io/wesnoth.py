"""Maps of Battle for Wesnoth: rows of terrain codes, each `Base` or `Base^Overlay`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright import files
from tilewright.board import OPEN, STANDARD_TERRAINS, Board, markers
from tilewright.board.markers import CASTLE
from tilewright.board.terrain import ROAD, tagged
from tilewright.errors import (
    InputError,
    Message,
    Option,
    count_of,
    join_clauses,
    listing,
    quote,
    require_choice,
)
from tilewright.grid import Cell, Flags, Grid
from tilewright.grid.grid import check_size
from tilewright.grid.hex_sides import CENTER, SIDES
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.links import both_ends, links_among, sides_between
from tilewright.io.questions import legend_option
from tilewright.io.renaming import apply_legend

Value = TypeVar("Value")

CODE_ATTRIBUTE = "wesnoth_code"
# The file counts its border, and is even-q. Without the border, the columns change parity.
LAYOUT = "odd-q"
HEADER = re.compile(r"\s*(border_size|usage)\s*=\s*+(\w*)\s*")
# We write no Wesnoth maps, so nothing may be saved over one.
NOT_KEPT = "the border and the Wesnoth format"

CODE_PART = r"[A-Z_][\w/|\\]{1,3}"
CODE = rf"{CODE_PART}(\^{CODE_PART})?"
# Cells of a CSV map that would pass for codes.
OUR_WORDS = ("Res", "Wall", "Goal", "End", "Exit", "Open")
COMMON_CODE = rf"(?!{'|'.join(OUR_WORDS)})(_off|_[sf]|[A-Z][a-z]{{1,3}})(\^{CODE_PART})?"
FEWEST_CELLS, CODE_SHARE = 8, 0.75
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
NORTH_SOUTH = 0b001001
BRIDGE_MASKS = {r".*\|": NORTH_SOUTH, r".*/": 0b010010, r".*\\": 0b100100}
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
    overlay_in_legend = legend.get(f"^{overlay}")
    ground = _read_part(base, legend.get(base), BASES)
    cover = _read_part(overlay, overlay_in_legend, OVERLAYS | {"": OPEN})
    if ground is None or cover is None:
        return None
    is_closed = STANDARD_TERRAINS[ground].impassable and not STANDARD_TERRAINS[cover].impassable
    if is_closed and overlay_in_legend is None and not re.match(OPENING_OVERLAYS, overlay):
        cover = OPEN
    temperature = _first_match(TEMPERATURES, code)
    fortification = FORTIFICATIONS.get(base[0])
    if cover == ROAD and ground in UNDER_BRIDGES:
        span = _first_match(BRIDGE_MASKS, overlay) or NORTH_SOUTH
        return HexContents((ground, ROAD), span, temperature)
    stays = cover == OPEN or (
        ground in KEPT_UNDER_OVERLAYS and not STANDARD_TERRAINS[cover].impassable
    )
    terrains = (ground, cover) if stays else (cover,)
    is_floor = ROAD in terrains and re.match(FLOORS, base) is not None
    return HexContents(terrains, 0, temperature, fortification, is_floor)


def _unknown_overlays(codes: Iterable[str], legend: Mapping[str, str]) -> list[str]:
    overlays = {code.partition("^")[2] for code in codes if "^" in code and code not in legend}
    known = "|".join([*OVERLAYS, DECORATIONS])
    return sorted(
        name for name in overlays if f"^{name}" not in legend and not re.match(known, name)
    )


def _first_match(table: Mapping[str, Value], code: str) -> Value | None:
    return next((value for start, value in table.items() if re.match(start, code)), None)


def _read_part(part: str, in_legend: str | None, table: Mapping[str, str]) -> str | None:
    """The terrain of a base or an overlay."""
    if in_legend is not None:
        return _legend_terrain(in_legend)
    return None if re.search(CUSTOM_LETTERS, part) else _first_match(table, part)


def _legend_terrain(meaning: str) -> str:
    name = OPEN if meaning == "floor" else meaning
    require_choice("terrain for a Wesnoth code", name, LEGEND_MEANINGS)
    return name


def recognizes(content: bytes) -> bool:
    start = content[: files.BYTES_SNIFFED].replace(b"\0", b"").decode("ascii", "ignore")
    found = re.match(rf"\s*(border_size\s*=|usage\s*=|(\w+ +)*(?P<code>{CODE})\s*,)", start)
    return found is not None and found["code"] not in OUR_WORDS


def is_unmistakable(content: bytes) -> bool:
    """For a file of another name, which is more likely CSV with words such as Wall in it."""
    start = content[: files.BYTES_SNIFFED].replace(b"\0", b"").decode("ascii", "ignore")
    if re.match(r"\s*(border_size|usage)\s*=", start):
        return True
    cells = [text.split()[-1] for text in re.split("[,\r\n]", start)[:-1] if text.strip()]
    codes = [code for code in cells if re.fullmatch(COMMON_CODE, code) and read_code(code, {})]
    return ", " in start and len(cells) >= FEWEST_CELLS and len(codes) > CODE_SHARE * len(cells)


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A Wesnoth map has its own layout and size")
    border, lines = _split_header(files.decode(content))
    cells = _read_rows(lines, border)
    grid = Grid(len(cells), len(cells[0]), LAYOUT)
    # Each distinct text is read once, and `keys` gives each cell's index among them.
    texts = dict.fromkeys(text for row in cells for text in row)
    distinct = {text: key for key, text in enumerate(texts)}
    keys = np.array([[distinct[text] for text in row] for row in cells])
    codes = [(text.split() or [""])[-1] for text in distinct]
    parts = {part for code in codes for part in (code, *re.split(r"(?=\^)", code))}
    # Whatever has the form of a code is one. Any other name is a terrain's or a marker's.
    renamed = {
        name: each
        for name, each in options.legend.items()
        if name not in parts and not re.fullmatch(rf"\^?{CODE}", name)
    }
    meanings = _read_codes(codes, keys, lines[border:], border, options)

    board = Board(grid, edges="continue")
    _paint(board, meanings, keys)
    with board.edit() as edit:
        edit.set_attributes(CODE_ATTRIBUTE, np.array(codes)[keys])
        # By length first, so that player10 follows player9.
        found = sorted(_find_markers(distinct, keys), key=lambda each: (len(each[0]), each))
        for name, cell in found:
            edit.mark(name, cell)
    ignored = ", ".join(f"^{overlay}" for overlay in _unknown_overlays(codes, options.legend))
    note = Message(
        f"took the overlays {ignored} as decoration. Add ", Option("legend"), " if they are more."
    )
    unused = [quote(name) for name in options.without({*parts, *renamed}).legend]
    summary = join_clauses([f"no cell has {listing(unused)}" if unused else "", ignored and note])
    return apply_legend(Reading(board, summary).with_source(unread=NOT_KEPT), renamed)


def _split_header(text: str) -> tuple[int, list[tuple[int, str]]]:
    """The width of the border, and each row with its line's number."""
    border = 1
    rows: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        setting = None if rows else HEADER.fullmatch(line)
        if setting and setting[1] == "border_size":
            if setting[2] not in ("0", "1"):
                raise InputError(f"Line {number}: border_size cannot be {setting[2]!r}: use 1.")
            border = int(setting[2])
        elif line.strip() and not setting:
            rows.append((number, line))
    return border, rows


def _read_rows(lines: list[tuple[int, str]], border: int) -> list[list[str]]:
    """The text of each cell inside the border."""
    widths = [line.rstrip().removesuffix(",").count(",") + 1 for _, line in lines]
    width = Counter(widths).most_common(1)[0][0] if lines else 0
    for (number, _), count in zip(lines, widths, strict=True):
        if count != width:
            raise InputError(
                f"Line {number} has {count_of(count, 'cell')}, and most have {width}. Every row "
                "must be equally long: check its commas, or copy the file again."
            )
    if min(len(lines), width) <= 2 * border:
        raise InputError(
            f"The map has {count_of(len(lines), 'row')} of {count_of(width, 'cell')}, which leaves "
            "nothing inside its border. Copy the file again."
        )
    check_size(len(lines) - 2 * border, width - 2 * border)
    return [
        [text.strip() for text in line.split(",")[border : width - border]]
        for _, line in lines[border : len(lines) - border]
    ]


def _read_codes(
    codes: list[str],
    keys: NDArray[np.intp],
    lines: list[tuple[int, str]],
    border: int,
    options: ReadOptions,
) -> list[HexContents]:
    meanings = [read_code(code, options.legend) for code in codes]
    unknown = [number for number, meaning in enumerate(meanings) if meaning is None]
    if unknown:
        row, col = np.argwhere(keys == unknown[0])[0].tolist()
        names = list(dict.fromkeys(codes[number] for number in unknown))
        place = f"Line {lines[row][0]}, cell {col + border + 1}"
        if not re.fullmatch(CODE, names[0]):
            raise InputError(f"{place}: {quote(names[0])} is not a terrain code, such as Gg^Fp.")
        raise InputError(
            f"{place}: the map has terrain codes of its own: {listing(names)}. Add ",
            legend_option(_likely_meanings(names, options.legend)),
            ", changing any meaning that is wrong (a legend also takes =wall, =forest, =water).",
        )
    return [meaning for meaning in meanings if meaning is not None]


def _likely_meanings(codes: list[str], legend: Mapping[str, str]) -> dict[str, str]:
    """For the unknown bases and overlays. A campaign's code often begins as its model's does."""
    meanings = {}
    for base, _, overlay in (code.partition("^") for code in codes if re.fullmatch(CODE, code)):
        for name, part, table in ((base, base, BASES), (f"^{overlay}", overlay, OVERLAYS)):
            is_custom = re.search(CUSTOM_LETTERS, part) or (
                name == base and not read_code(base, {})
            )
            if is_custom and name not in legend:
                terrain = _first_match(table, part) or OPEN
                meanings[name] = "floor" if terrain == OPEN else terrain
    return meanings


def _find_markers(distinct: dict[str, int], keys: NDArray[np.intp]) -> list[tuple[str, Cell]]:
    """A number before a code is a player's start. Any other word is a marker of that name."""
    labels = [text.split()[:-1] for text in distinct]
    return [
        (markers.PLAYER_PREFIX + label if label.isdigit() else label, Cell(row, col))
        for row, col in np.argwhere(np.array(list(map(bool, labels)))[keys]).tolist()
        for label in labels[keys[row, col]]
    ]


def _paint(board: Board, meanings: list[HexContents], keys: NDArray[np.intp]) -> None:
    def has(terrain: str) -> Flags:
        return np.array([terrain in meaning.terrains for meaning in meanings])[keys]

    named = sorted({terrain for meaning in meanings for terrain in meaning.terrains} - {OPEN, ROAD})
    areas = {terrain: has(terrain) for terrain in named}
    barriers = [terrain for terrain in named if board.terrains[terrain].impassable]
    is_passable = has(ROAD) | ~np.any([areas[terrain] for terrain in barriers], axis=0)
    spans = np.array([meaning.span for meaning in meanings])[keys]
    links = _road_links(board.grid, has(ROAD), spans, is_passable)
    # In the game a bridge is entered from any side. Here the terrain under it would close all but
    # its ends. So where ground lies at another side, that terrain goes, or if water, is shallows.
    is_entered_sideways = (spans != 0) & (sides_between(board.grid, is_passable) & ~links != 0)
    if "water" in areas:
        areas["shallows"] = has("shallows") | (areas["water"] & is_entered_sideways)
    with board.edit() as edit:
        for terrain, is_present in areas.items():
            edit.paint(
                terrain, is_present & ~is_entered_sideways if terrain in barriers else is_present
            )
        edit.set_masks(ROAD, links)
        is_floor = np.array([meaning.is_floor for meaning in meanings])[keys]
        is_wide = _is_wide(board.grid, has(ROAD) & (spans == 0))
        edit.set_attribute(markers.PAVED, is_floor | is_wide | (links == CENTER), True)
        for attribute, values in (
            (markers.TEMPERATURE, [meaning.temperature for meaning in meanings]),
            (markers.FORTIFICATION, [meaning.fortification for meaning in meanings]),
        ):
            is_set = np.array([value is not None for value in values])[keys]
            numbers = np.array([value or 0 for value in values], np.int16)[keys]
            edit.set_attribute(attribute, is_set, numbers[is_set])


def _is_wide(grid: Grid, is_road: Flags) -> Flags:
    """Where three hexes of road meet at a corner, they are a yard and not a lane."""
    around = [grid._neighbor_plane(is_road, side, outside=False) for side in range(SIDES)]
    is_wide: Flags = is_road & np.any([around[side - 1] & around[side] for side in range(SIDES)], 0)
    return is_wide


def _road_links(
    grid: Grid, is_road: Flags, spans: NDArray[np.int64], is_passable: Flags
) -> NDArray[np.int64]:
    """The file has no links. Roads join their neighbors, and a bridge what lies at its ends."""
    links = links_among(grid, is_road & (spans == 0))
    for side in range(SIDES):
        is_landing = grid._neighbor_plane(is_passable, side, outside=False)
        links |= both_ends(grid, (spans >> side & 1 == 1) & is_landing, side)
    return np.where(is_road & (links == 0), CENTER, links)
