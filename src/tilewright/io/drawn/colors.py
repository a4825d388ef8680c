"""Colors of fills, as #RRGGBB."""

from tilewright.io.drawn.sheet import COLORED, HAIR, THIN
from tilewright.scene.palette import Color, code_of, rgb

# Channels are out of 255.
DARKEST_PAPER = 250
LIGHTEST_DARK_GRAY = 195
LIGHTEST_BLACK = 64
PALEST_LINE = 160
WIDEST_GRAY = 24


def fill_of(color: Color) -> str:
    """White is no fill at all."""
    return "" if min(color) >= DARKEST_PAPER else code_of(color)


def as_seen(weight: int, color: Color) -> int:
    """A border's weight. A pale one is no more than a grid line, and a white one is nothing."""
    if min(color) >= DARKEST_PAPER:
        return 0
    if min(color) > PALEST_LINE:
        return HAIR
    return COLORED if weight == THIN and max(color) - min(color) > WIDEST_GRAY else weight


def is_dark(fill: str) -> bool:
    """Black, and the grays that read as wall whatever else is on the sheet."""
    if not fill.startswith("#"):
        return False
    color = rgb(fill)
    is_gray = max(color) - min(color) <= WIDEST_GRAY
    return max(color) <= (LIGHTEST_DARK_GRAY if is_gray else LIGHTEST_BLACK)
