"""Chooses a style for a scene, and lays the scene out in it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from tilewright.board import Board, Room
from tilewright.board.costs import ENTRY_COST
from tilewright.drawing.options import SCALE_RANGE, STYLES, PictureOptions
from tilewright.drawing.source_art import illustrated
from tilewright.errors import InputError
from tilewright.log import log
from tilewright.scene import Scene

if TYPE_CHECKING:
    from tilewright.drawing.picture import Picture


def lay_out(scene: Scene, options: PictureOptions) -> "Picture":
    from tilewright.drawing.picture import Picture

    scene = options.shown(scene)
    style = _style_for(scene.board, scene.shown_rooms) if options.style is None else options.style
    if options.style is None and _prefers_art(scene.board):
        try:
            return lay_out(scene, replace(options, style="tiles"))
        except InputError as error:
            log.warning("%s The map is drawn in the style %s instead.", error, style)
    painter = import_module(STYLES[style].module).Painter(scene, options.for_style(style))
    return Picture(scene, painter, options)


def lay_out_for(scene: Scene, options: PictureOptions, cell_size: float) -> "Picture":
    """At about the scale that makes a cell this many pixels wide."""
    scale = cell_size / lay_out(scene, replace(options, scale=1)).cell_size
    return lay_out(scene, replace(options, scale=min(max(scale, SCALE_RANGE[0]), SCALE_RANGE[1])))


def usual_style(board: Board) -> str:
    return "tiles" if _prefers_art(board) else _style_for(board)


def _prefers_art(board: Board) -> bool:
    attachment = illustrated(board)
    return attachment is not None and attachment.is_usual_for(board)


def _style_for(board: Board, shown_rooms: Sequence[Room] = ()) -> str:
    """Dungeons are inked, and open country on hexes is an atlas. The rest are diagrams."""
    layers = board.layers()
    has_rooms = shown_rooms or board.rooms
    if "wall" in layers and (has_rooms or layers.keys() & {"stairs_up", "stairs_down"}):
        return "ink"
    is_country = not layers or any("country" in board.terrains[name].tags for name in layers)
    has_own_costs = ENTRY_COST in board.attribute_names
    return "atlas" if board.grid.is_hex and is_country and not has_own_costs else "plain"
