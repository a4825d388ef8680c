"""Rolling the dice again for a part of a world."""

import numpy as np

from tilewright import api
from tilewright.board import STANDARD_TERRAINS, Board, Terrain, markers
from tilewright.board.queries import has_numbers, has_tag, has_terrain, has_town
from tilewright.editor.commands.base import Command
from tilewright.editor.commands.terrain import SetGround
from tilewright.errors import InputError
from tilewright.generators.world.options import SHORTEST_SIDE
from tilewright.grid import CellSet
from tilewright.log import collected_notes

# The generator sees this many cells around the selection, so that its country suits theirs.
MARGIN = SHORTEST_SIDE
MAX_CELLS = 2**16
FIELDS = "croplands"
ROLLED_ATTRIBUTES = (markers.HEIGHT, markers.MOISTURE)


def is_wild(terrain: Terrain) -> bool:
    """Whether it is relief or cover that the generator makes up."""
    is_kept = terrain.tags & {"water", "river", "track", "built"} or terrain.name == FIELDS
    is_ours = terrain == STANDARD_TERRAINS.get(terrain.name)
    return is_ours and "country" in terrain.tags and not is_kept


def reroll(board: Board, cells: CellSet, seed: int) -> Command:
    """New relief and cover. The coast, rivers, roads, towns and all else stay."""
    if not board.grid.is_hex or min(board.shape) < SHORTEST_SIDE or len(cells) > MAX_CELLS:
        raise InputError(
            f"Rolling again needs a map of at least {SHORTEST_SIDE} × {SHORTEST_SIDE} hexes, "
            f"and a selection of at most {MAX_CELLS:,}."
        )
    window = cells.window.grown(MARGIN).within(board.grid.window)
    sketch = board._crop_contents(window)
    with sketch.edit() as edit:
        every = np.ones(sketch.shape, bool)
        for name in filter(lambda name: is_wild(sketch.terrains[name]), sketch.layers()):
            edit.erase(name, every)
        for name in ROLLED_ATTRIBUTES:
            edit.clear_attribute(name, every)
    is_kept = has_town(sketch) | has_terrain(sketch, lambda terrain: terrain.kind == "area")
    free = cells.cells.array[~is_kept[tuple((cells.cells.array - window[:2]).T)]]
    if not len(free):
        raise InputError("There is no wild country there. Paint some land, or select some.")
    with collected_notes():
        rolled = api.generate("world", seed=seed, sketch=sketch, towns=0)
    near = tuple((free - window[:2]).T)
    names = (
        name for name in board.layers(window) | rolled.layers() if is_wild(board.terrains[name])
    )
    # A river keeps its heights, so that it still falls.
    is_river = has_tag(sketch, "river")[near]
    numbers = {
        name: np.where(is_river, board.attribute(name)[tuple(free.T)], rolled.attribute(name)[near])
        for name in ROLLED_ATTRIBUTES
        if has_numbers(board, name)
    }
    masks = {name: rolled.masks(name)[near].tolist() for name in names}
    return SetGround(free.tolist(), masks, {name: each.tolist() for name, each in numbers.items()})
