"""What the text in one cell of a drawn map means.

A cell holds a symbol such as `#` or `Res`, or a description: words for terrains (`forest`,
`road:N_S`), markers (`[gold]`), an entry cost (`3` or `cost:3`) and a resource's loads (`stock:5`),
separated by spaces.
"""

import re
import unicodedata
from collections.abc import Container, Mapping
from typing import NamedTuple
from urllib.parse import quote as percent_encode
from urllib.parse import unquote as percent_decode

from tilewright.board import OPEN, STANDARD_TERRAINS, Terrain
from tilewright.board.markers import (
    BASE_MARKER,
    GOAL_MARKERS,
    RESOURCE_MARKER,
    ROUTE_MARKER,
    START_MARKERS,
    STOCK,
)
from tilewright.errors import InputError
from tilewright.grid import Grid
from tilewright.scene.palette import FLOOR_GLYPH

FLOOR_SYMBOLS = ("", FLOOR_GLYPH, "·", "□", "⬜", OPEN, "floor")
WALL_WORD = "q"
# A Cyrillic and a Greek x, crosses, and blocks.
FOREIGN_WALLS = "\u0445\u0425\u03c7\u03a7×✕✖✗█▓▒■▇▉◼⬛"
WALL_SYMBOLS = (WALL_WORD, "#", "x", "w", "wall", *FOREIGN_WALLS.lower())
# It is drawn as wall beside blanks, and as floor beside darker blocks.
LIGHT_SHADE = "░"
# These invisible characters ask for the symbol before them to be shown as an emoji, or not.
VARIATION_SELECTORS = (0xFE0E, 0xFE0F)
# Cyrillic letters that look like those of our symbols.
LOOK_ALIKES: dict[int, int | None] = {
    **str.maketrans(
        "\u051b\u051a\u051d\u051c\u0412\u0415\u0435\u0405\u0455\u0430\u043e", "qQwWBEeSsao"
    ),
    **dict.fromkeys(VARIATION_SELECTORS),
}
# The terminal shows a route as stars, but files cannot, because people draw walls with those.
ROUTE_SYMBOL = "•"
MARKER_SYMBOLS = {
    **{name: name for name in (*START_MARKERS, *GOAL_MARKERS, BASE_MARKER)},
    **dict.fromkeys(("end", "finish", "exit"), GOAL_MARKERS[0]),
    "R": RESOURCE_MARKER,  # for maps in which a cell is one character
    ROUTE_MARKER: ROUTE_MARKER,
    ROUTE_SYMBOL: ROUTE_MARKER,
}
TERRAIN_GLYPHS = {
    terrain.glyph: name
    for name, terrain in STANDARD_TERRAINS.items()
    if terrain.kind != "side" and name != OPEN
}
COST_PREFIX, STOCK_PREFIX = "cost:", f"{STOCK}:"
# A shorter text is a symbol, and never a word or a note.
SHORTEST_WORD = 3
# A comma is a decimal point, unless it could be a separator of thousands.
# The ++ forbids backtracking, or a long run of digits would take quadratic time to refuse.
NUMBER = re.compile(r"[-+−]?([0-9]+,[0-9]{1,2}|([0-9]++\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|nan)")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[,.\s][0-9]{3})+")


class Meaning(NamedTuple):
    """A terrain's mask is None where it follows from the neighbors."""

    terrains: tuple[tuple[str, int | None], ...] = ()
    markers: tuple[str, ...] = ()
    cost: float | None = None
    stock: float | None = None

    def marks(self, names: Container[str]) -> bool:
        """Whether it has a marker under one of these names."""
        return any(name in names for name in self.markers)


FLOOR = Meaning()
WALL = Meaning(terrains=(("wall", None),))


def read_number(text: str) -> float | None:
    """The number that a cell spells, if it is one."""
    spelled = text.lower()
    return float(spelled.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(spelled) else None


def number_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(number).removesuffix(".0")


def is_word(text: str) -> bool:
    """Whether a text is a single word, and not a short symbol such as Res."""
    return len(text) >= SHORTEST_WORD and text.isalpha() and _latinize(text).casefold() != "res"


def read_cell(
    text: str, grid: Grid, terrains: Mapping[str, Terrain] = STANDARD_TERRAINS
) -> Meaning | None:
    """The meaning of a cell's text, or None if any of it is unknown."""

    def read(word: str) -> Meaning | None:
        return _read_word(word, grid, terrains) or _read_word(_latinize(word), grid, terrains)

    # "light woods" is one terrain, but "fence:N E" is a fence and the marker E.
    is_one_name = not text.startswith("[") and ":" not in text
    whole = read(text.replace(" ", "_")) if is_one_name else None
    words = [whole] if whole else [read(word) for word in text.split()]
    known = [word for word in words if word is not None]
    costs = [word.cost for word in known if word.cost is not None]
    stocks = [word.stock for word in known if word.stock is not None]
    if len(known) < len(words) or max(len(costs), len(stocks)) > 1:
        return None
    return Meaning(
        tuple(terrain for word in known for terrain in word.terrains),
        tuple(marker for word in known for marker in word.markers),
        costs[0] if costs else None,
        stocks[0] if stocks else None,
    )


def _latinize(word: str) -> str:
    """Full-width and Cyrillic letters as the Latin ones that they look like."""
    return unicodedata.normalize("NFKC", word).translate(LOOK_ALIKES)


def _read_word(word: str, grid: Grid, terrains: Mapping[str, Terrain]) -> Meaning | None:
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
        try:
            return Meaning(markers=(percent_decode(word[1:-1], errors="surrogatepass"),))
        except UnicodeDecodeError:
            return None
    cost = read_number(lowered.removeprefix(COST_PREFIX))
    if cost is not None:
        return Meaning(cost=cost)
    stock = read_number(lowered.removeprefix(STOCK_PREFIX))
    if stock is not None:
        return Meaning(stock=stock)
    return _read_terrain(word, grid, terrains) or _read_terrain(lowered, grid, terrains)


def _read_terrain(word: str, grid: Grid, terrains: Mapping[str, Terrain]) -> Meaning | None:
    name, has_mask, mask_name = word.partition(":")
    if name not in terrains or name == OPEN:
        return None
    if not has_mask:
        return None if terrains[name].kind == "side" else Meaning(terrains=((name, None),))
    try:
        return Meaning(terrains=((name, grid.mask(mask_name)),))
    except InputError:
        return None


def marker_word(name: str) -> str:
    """A marker as a word of a description. It never begins like a spreadsheet's formula."""
    if MARKER_SYMBOLS.get(name) == name and name.isalpha():
        return name
    escaped = re.sub(
        r"[^\w:.@=+-]", lambda found: percent_encode(found[0], "", errors="surrogatepass"), name
    )
    return f"[{escaped}]"


def write_cell(meaning: Meaning, grid: Grid) -> str:
    """The reverse of `read_cell`."""
    words = [
        name if mask is None else f"{name}:{grid.mask_name(mask)}"
        for name, mask in meaning.terrains
    ]
    words += map(marker_word, meaning.markers)
    for prefix, number in ((COST_PREFIX, meaning.cost), (STOCK_PREFIX, meaning.stock)):
        if number is not None:
            words.append(prefix + number_text(number))
    return " ".join(words) or "floor"
