"""The registry of styles, and the choice of one for a board.

To add a style, write a module with a subclass of `MapPainter`, and add a line to `STYLES`.
"""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from tilewright.board import Board
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.queries import is_dungeon
from tilewright.grid import Grid
from tilewright.options import defaults_of
from tilewright.scene.source_art import find_art_source

# The width of a hex and of a square in the illustrated styles, at scale 1.
HEX_SIZE, SQUARE_SIZE = 52, 32
# The style that draws any board at any size, and the one that draws a file's own art.
FALLBACK_STYLE, SOURCE_ART_STYLE = "plain", "tiles"
SHARED_OPTIONS = "options:PictureOptions"


class Style(NamedTuple):
    """Classes are named as "module:Class" within this package, and imported when first needed.

    The painter is needed only to draw, and the options whenever a command makes its flags.
    """

    painter: str
    options: str = SHARED_OPTIONS
    draws_squares: bool = True
    draws_hexes: bool = True
    # Whether it draws a file's own art, which shows no markers and no edits.
    needs_source_art: bool = False
    draws_furniture: bool = False
    # Whether it has to be given options of its own, and so cannot be chosen by name alone.
    needs_options: bool = False
    # A cell's width at scale 1, if that is the same on every map.
    cell_size: int | None = None

    @property
    def painter_class(self) -> Any:
        return _import_class(self.painter)

    @property
    def options_class(self) -> Any:
        return _import_class(self.options)

    @property
    def own_defaults(self) -> dict[str, Any]:
        shared, every = defaults_of(_import_class(SHARED_OPTIONS)), defaults_of(self.options_class)
        return {key: value for key, value in every.items() if key not in shared}

    def draws(self, grid: Grid) -> bool:
        return self.draws_hexes if grid.is_hex else self.draws_squares


STYLES = {
    "atlas": Style("atlas:Painter", draws_squares=False, cell_size=HEX_SIZE),
    "ink": Style("ink:Painter", draws_furniture=True),
    "plain": Style("plain:Painter"),
    "print": Style("printed:Painter", draws_furniture=True),
    "tileset": Style(
        "tileset:Painter", "options:TilesetOptions", draws_furniture=True, needs_options=True
    ),
    "tiles": Style("tiles:Painter", needs_source_art=True),
    "classic": Style(
        "classic:painter_for", "options:ClassicOptions", draws_squares=False, needs_options=True
    ),
}


def _import_class(path: str) -> Any:
    return resolve_name(f"{__package__}.{path}")


def styles_for(board: Board) -> list[str]:
    """The styles that can draw a board with no further options."""
    has_art = find_art_source(board) is not None
    return [
        name
        for name, style in STYLES.items()
        if style.draws(board.grid)
        and not style.needs_options
        and (has_art or not style.needs_source_art)
    ]


def usual_style(board: Board) -> str:
    if prefers_source_art(board):
        return SOURCE_ART_STYLE
    return style_for_terrain(board, is_inked=is_dungeon(board))


def prefers_source_art(board: Board) -> bool:
    attachment = find_art_source(board)
    return attachment is not None and attachment.depicts(board)


def style_for_terrain(board: Board, *, is_inked: bool) -> str:
    """Dungeons are inked, and open country on hexes is an atlas. The rest are diagrams."""
    if is_inked:
        return "ink"
    terrains = [board.terrains[name] for name in board.layers()]
    is_country = any("country" in each.tags or each._has_own_look for each in terrains)
    has_own_costs = ENTRY_COST in board.attribute_names
    is_atlas = board.grid.is_hex and (is_country or not terrains) and not has_own_costs
    return "atlas" if is_atlas else FALLBACK_STYLE
