"""Chooses a style for a scene, and lays the scene out in it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tilewright.board import Board, Room
from tilewright.board.costs import ENTRY_COST
from tilewright.board.terrain import WALL
from tilewright.drawing.options import FALLBACK_STYLE, STYLES, PictureOptions, clamp_scale
from tilewright.errors import InputError
from tilewright.grid import Grid
from tilewright.log import collected_notes, log
from tilewright.scene import Scene
from tilewright.scene.source_art import find_art_source

if TYPE_CHECKING:
    from tilewright.drawing.picture import Picture

PREVIEW_SIDE = 900  # pixels
# A larger map would keep a notebook's user waiting, so it shows as text alone.
MOST_PREVIEWED_CELLS = 2**20


def lay_out(scene: Scene, options: PictureOptions) -> "Picture":
    from tilewright.drawing.picture import Picture

    scene = options.shown(scene)
    board = scene.board
    name = options.style or _style_for(board, scene.shown_rooms)
    if options.style is None and _prefers_art(board):
        try:
            return lay_out(scene, replace(options, style="tiles"))
        except InputError as error:
            log.warning("%s The map is drawn in the style %s instead.", error, name)
    if not STYLES[name].draws(board.grid):
        drawn, present = ("squares", "hexes") if board.grid.is_hex else ("hexes", "squares")
        raise InputError(
            f"The style {name} draws {drawn}, and this map has {present}: use "
            f"{' or '.join(styles_for(board))}."
        )
    painter = import_module(STYLES[name].module).Painter(scene, options.for_style(name))
    return Picture(scene, painter, options)


def lay_out_for(scene: Scene, options: PictureOptions, cell_size: float) -> "Picture":
    """At about the scale that makes a cell this many pixels wide."""
    # Laying out takes time on a large map, so it is not done twice if the size is known.
    declared = STYLES[options.style].cell_size if options.style else None
    scale = cell_size / (declared or lay_out(scene, replace(options, scale=1)).cell_size)
    return lay_out(scene, replace(options, scale=clamp_scale(scale)))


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
    return "tiles" if _prefers_art(board) else _style_for(board)


def _prefers_art(board: Board) -> bool:
    attachment = find_art_source(board)
    return attachment is not None and attachment.depicts(board)


def _style_for(board: Board, shown_rooms: Sequence[Room] = ()) -> str:
    """Dungeons are inked, and open country on hexes is an atlas. The rest are diagrams."""
    layers = board.layers()
    tags = {tag for name in layers for tag in board.terrains[name].tags}
    if WALL in layers and (shown_rooms or board.rooms or "stairs" in tags):
        return "ink"
    is_country = not layers or "country" in tags
    has_own_costs = ENTRY_COST in board.attribute_names
    return "atlas" if board.grid.is_hex and is_country and not has_own_costs else FALLBACK_STYLE


def preview(grid: Grid, source: Any, *results: object) -> bytes | None:
    """A PNG for a notebook. `source` is a board, an array of costs, or None for open ground."""
    from tilewright.drawing.picture import png_of

    if grid.window.area > MOST_PREVIEWED_CELLS:
        return None
    if source is None:
        source = Board(grid)
    elif not isinstance(source, Board):
        source = Board.from_costs(source, grid.layout, grid.wrap)
    scene = Scene.of(source, results)
    with collected_notes():
        scale = PREVIEW_SIDE / max(lay_out(scene, PictureOptions(frame=False)).size)
        picture = lay_out(scene, PictureOptions(scale=clamp_scale(min(scale, 1))))
    return png_of(picture.draw())
