"""Which markers the atlas shows."""

from tilewright.board.markers import GOAL_MARKERS, NAME, START_MARKERS, TOWN_MARKER
from tilewright.grid import Cell
from tilewright.scene.scene import Pin, Scene


def shown_pins(scene: Scene) -> dict[Cell, Pin]:
    """A town shows as its houses and its name, so marks that say no more than that are left out."""
    board = scene.board
    is_built, is_named = board.masks("urban"), board.has_attribute(NAME)
    implied = (TOWN_MARKER, *START_MARKERS, *GOAL_MARKERS)
    markers = {
        name: [
            cell
            for cell in cells
            if not (name in implied and is_built[cell] and (is_named[cell] or name == TOWN_MARKER))
        ]
        for name, cells in board.markers.items()
    }
    return scene.pins(markers)
