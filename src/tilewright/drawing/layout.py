"""Lays a scene out in its style. Pillow is imported only then, as it slows a command's start."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tilewright.board import Board
from tilewright.drawing.options import PictureOptions, clamp_scale
from tilewright.drawing.registry import (
    SOURCE_ART_STYLE,
    STYLES,
    prefers_source_art,
    style_for_terrain,
    styles_for,
)
from tilewright.errors import InputError, Message, message_of
from tilewright.grid import Grid
from tilewright.log import collected_notes, log
from tilewright.scene import Scene
from tilewright.scene.source_art import find_art_source

if TYPE_CHECKING:
    from tilewright.drawing.picture import Picture

PREVIEW_SIDE = 900  # pixels
# A larger map would keep a notebook's user waiting, so it shows as text alone.
MAX_PREVIEWED_CELLS = 2**20


def lay_out(scene: Scene, options: PictureOptions) -> "Picture":
    from tilewright.drawing.picture import Picture

    scene = options.scene_to_show(scene).under_fog()
    board = scene.board
    *preferred, name = (options.style,) if options.style else styles_to_try(scene)
    if preferred:
        try:
            return lay_out(scene, replace(options, style=SOURCE_ART_STYLE))
        except InputError as error:
            instead = f" The map is drawn in the style {name} instead."
            log.warning(Message(message_of(error), instead))
    if not STYLES[name].draws(board.grid):
        drawn, present = ("squares", "hexes") if board.grid.is_hex else ("hexes", "squares")
        raise InputError(
            f"The style {name} draws {drawn}, and this map has {present}: use "
            f"{' or '.join(styles_for(board))}."
        )
    painter_class, own_options = STYLES[name].painter_class, options.for_style(name)
    if not scene.searches:
        return Picture(scene, [painter_class(scene, own_options)], options)
    from tilewright.drawing.panels import panel_painters

    return Picture(scene, panel_painters(scene, painter_class, own_options), options)


def styles_to_try(scene: Scene) -> tuple[str, ...]:
    """Those that suit a scene that is under its fog. A file's own art may prove unusable."""
    usual = style_for_terrain(scene.board, is_inked=scene.is_dungeon)
    board = scene.whole_board or scene.board
    # The players' board has art only if that was asked for.
    has_art = bool(find_art_source(board)) if scene.is_for_players else prefers_source_art(board)
    return (SOURCE_ART_STYLE, usual) if has_art else (usual,)


def scale_for(scene: Scene, options: PictureOptions, cell_size: float) -> float:
    """About the one that makes a cell this many pixels wide."""
    # Laying out takes time on a large map, so it is not done if the size is known.
    declared = STYLES[options.style].cell_size if options.style else None
    return clamp_scale(
        cell_size / (declared or lay_out(scene, replace(options, scale=1)).cell_size)
    )


def lay_out_for(scene: Scene, options: PictureOptions, cell_size: float) -> "Picture":
    return lay_out(scene, replace(options, scale=scale_for(scene, options, cell_size)))


def preview(grid: Grid, source: Any, *results: object) -> bytes | None:
    """A PNG for a notebook. `source` is a board, an array of costs, or None for open ground."""
    from tilewright.drawing.picture import png_of

    if grid.window.area > MAX_PREVIEWED_CELLS:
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
