"""Rolling the dice again for a part of a world."""

import numpy as np

from tilewright import api
from tilewright.board import STANDARD_TERRAINS, Board, Edit, Terrain, markers
from tilewright.board.queries import has_numbers, has_terrain, has_town
from tilewright.editor.commands.base import Command
from tilewright.editor.selection import Selection
from tilewright.errors import InputError
from tilewright.generators.world.options import SHORTEST_SIDE
from tilewright.log import collected_notes

# The generator sees this many cells around the selection, so that its country suits theirs.
MARGIN = SHORTEST_SIDE
MAX_CELLS = 2**16
FIELDS = "croplands"


def is_wild(terrain: Terrain) -> bool:
    """Whether it is relief or cover that the generator makes up."""
    is_kept = terrain.tags & {"water", "river", "track", "built"} or terrain.name == FIELDS
    is_ours = terrain == STANDARD_TERRAINS.get(terrain.name)
    return is_ours and "country" in terrain.tags and not is_kept


class Reroll(Command, tag="reroll"):
    """New relief and cover. The coast, rivers, roads, towns and all else stay."""

    selection: Selection
    seed: int

    def apply(self, board: Board, edit: Edit) -> None:
        cells = self.selection.cells
        if not board.grid.is_hex or min(board.shape) < SHORTEST_SIDE or len(cells) > MAX_CELLS:
            raise InputError(
                f"Rolling again needs a map of at least {SHORTEST_SIDE} × {SHORTEST_SIDE} hexes, "
                f"and a selection of at most {MAX_CELLS:,}."
            )
        window = cells.window.grown(MARGIN).within(board.grid.window)
        sketch, near = board._crop_contents(window), tuple((cells.cells.array - window[:2]).T)
        if has_terrain(sketch, lambda terrain: "water" in terrain.tags)[near].all():
            raise InputError("There is only water there. Paint some land, or select some.")
        with sketch.edit() as editing:
            every = np.ones(sketch.shape, bool)
            for name in filter(lambda name: is_wild(sketch.terrains[name]), sketch.layers()):
                editing.erase(name, every)
            for name in (markers.HEIGHT, markers.MOISTURE):
                editing.clear_attribute(name, every)
        with collected_notes():
            rolled = api.generate("world", seed=self.seed, sketch=sketch, towns=0)
        is_kept = (has_town(sketch) | has_terrain(sketch, lambda it: it.kind == "area"))[near]
        for name in {**board.layers(window), **rolled.layers()}:
            if not is_wild(terrain := board.terrains[name]):
                continue
            masks = rolled.masks(name)[near]
            edit.erase(name, cells.cells.array[~is_kept])
            if terrain.kind == "area":
                edit.paint(name, cells.cells.array[~is_kept & (masks != 0)])
            for mask in np.unique(masks[masks != 0]).tolist() if terrain.kind != "area" else ():
                edit.set_mask(name, cells.cells.array[~is_kept & (masks == mask)], mask)
        # A river keeps its heights, so that it still falls.
        is_dry = ~(is_kept | has_terrain(sketch, lambda it: "river" in it.tags)[near])
        for name in (markers.HEIGHT, markers.MOISTURE):
            if has_numbers(board, name):
                edit.set_attribute(
                    name, cells.cells.array[is_dry], rolled.attribute(name)[near][is_dry]
                )
        for name in {markers.RANGE_NAME, markers.FOREST_NAME}.intersection(board.attribute_names):
            edit.clear_attribute(name, cells.cells)
