"""What the text in one cell of a drawn map means.

A cell holds a symbol such as `#` or `Res`, or a description: words for terrains (`forest`,
`road:N_S`), markers (`[gold]`) and an entry cost (`3` or `cost:3`), separated by spaces.
"""

import re
from typing import NamedTuple
from urllib.parse import quote as percent_encode
from urllib.parse import unquote as percent_decode

from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.board.markers import BASE_MARKER, GOAL_MARKERS, ROUTE_MARKER, START_MARKERS
from tilewright.drawing.palette import FLOOR_GLYPH, LOOKS
from tilewright.errors import InputError
from tilewright.grid import Grid

FLOOR_SYMBOLS = ("", FLOOR_GLYPH, "·", OPEN, "floor")
WALL_SYMBOLS = ("q", "x", "w", "█", "■")
# `R` stands for `Res` where a cell is one character.
MARKER_SYMBOLS = {name: name for name in (*START_MARKERS, *GOAL_MARKERS, BASE_MARKER)}
# A route is no star here, as in the terminal, because people draw walls with stars.
ROUTE_SYMBOL = "•"
MARKER_SYMBOLS |= {"R": "Res", ROUTE_MARKER: ROUTE_MARKER, ROUTE_SYMBOL: ROUTE_MARKER}
TERRAIN_GLYPHS = {
    look.glyph: name for name, look in LOOKS.items() if STANDARD_TERRAINS[name].kind != "side"
}
COST_PREFIX = "cost:"
# A comma is a decimal point, unless it could be a separator of thousands.
NUMBER = re.compile(r"[-+−]?([0-9]+,[0-9]{1,2}|([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|nan)")


class Meaning(NamedTuple):
    """A terrain's mask is None where it follows from the neighbors."""

    terrains: tuple[tuple[str, int | None], ...] = ()
    markers: tuple[str, ...] = ()
    cost: float | None = None


FLOOR = Meaning()
WALL = Meaning(terrains=(("wall", None),))


def read_number(text: str) -> float | None:
    """The number that a cell spells, if it is one."""
    spelled = text.lower()
    return float(spelled.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(spelled) else None


def read_cell(text: str, grid: Grid) -> Meaning | None:
    """The meaning of a cell's text, or None if any of it is unknown."""
    whole = _read_word(text.replace(" ", "_"), grid) if not text.startswith("[") else None
    words = [whole] if whole else [_read_word(word, grid) for word in text.split()]
    known = [word for word in words if word is not None]
    costs = [word.cost for word in known if word.cost is not None]
    if len(known) < len(words) or len(costs) > 1:
        return None
    return Meaning(
        tuple(terrain for word in known for terrain in word.terrains),
        tuple(marker for word in known for marker in word.markers),
        costs[0] if costs else None,
    )


def _read_word(word: str, grid: Grid) -> Meaning | None:
    lowered = word.lower()
    if lowered in FLOOR_SYMBOLS:
        return FLOOR
    if lowered in WALL_SYMBOLS:
        return WALL
    if word in TERRAIN_GLYPHS:
        return Meaning(terrains=((TERRAIN_GLYPHS[word], None),))
    # A lone small letter is as likely to be the user's own symbol, such as f for forest.
    spellings = (word, lowered, word.capitalize()) if len(word) > 1 else (word,)
    for spelling in spellings:
        if spelling in MARKER_SYMBOLS:
            return Meaning(markers=(MARKER_SYMBOLS[spelling],))
    if re.fullmatch(r"\[[^\[\]]+\]", word):
        return Meaning(markers=(percent_decode(word[1:-1]),))
    cost = read_number(lowered.removeprefix(COST_PREFIX))
    if cost is not None:
        return Meaning(cost=cost)
    return _read_terrain(lowered, grid)


def _read_terrain(word: str, grid: Grid) -> Meaning | None:
    name, has_mask, mask_name = word.partition(":")
    if name not in STANDARD_TERRAINS or name == OPEN:
        return None
    if not has_mask:
        return None if STANDARD_TERRAINS[name].kind == "side" else Meaning(terrains=((name, None),))
    try:
        return Meaning(terrains=((name, grid.mask(mask_name)),))
    except InputError:
        return None


def marker_word(name: str) -> str:
    """A marker as a word of a description. It never begins like a spreadsheet's formula."""
    if MARKER_SYMBOLS.get(name) == name and name.isalpha():
        return name
    escaped = re.sub(r"[^\w:.@=+-]", lambda found: percent_encode(found[0], safe=""), name)
    return f"[{escaped}]"
