"""How hard the country is for road builders, and where they can bridge a river."""

import numpy as np

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.generators.places import Flags
from tilewright.generators.world.chart import STEP, WHOLE, Chart, Numbers
from tilewright.generators.world.cover import Cover
from tilewright.generators.world.rivers import Rivers
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import EVERY_SIDE, SIDES, opposite, sides_of
from tilewright.rng import Rng
from tilewright.routing import Router

# The cost of building on a hex. All are whole numbers, so that sums of them compare exactly.
OPEN_GROUND = 14
SURCHARGES = {
    "sand": 4,
    "light_woods": 5,
    "rocky": 10,
    "hills": 14,
    "forest": 18,
    "marsh": 36,
    "mountains": 70,
}
CLIFF = 60
BRIDGE = 36
GREAT_BRIDGE = 70
SHORE = 4
# Ground varies by up to this much each way, so that roads over a plain still wind.
UNEVENNESS = 7


class Going:
    """`board` is for routing on: it has the costs, and fences that keep each bridge straight."""

    def __init__(
        self, chart: Chart, cover: Cover, rivers: Rivers, cliffs: Numbers, rng: Rng
    ) -> None:
        is_firm = ~(cover["water"] | cover["alpine"] | rivers.is_river)
        spans = _bridge_spans(chart, rivers, is_firm)
        is_passable = is_firm | (spans > 0)
        fences = (EVERY_SIDE - spans) * (spans > 0)

        sway = np.clip(chart.noise(rng, 5 * STEP // 2), -WHOLE, WHOLE) * UNEVENNESS // WHOLE
        self.costs: Numbers = OPEN_GROUND + sway + (cliffs > 0) * CLIFF
        self.costs += chart.grown(cover["water"]) * SHORE
        self.costs += np.where(rivers.is_super, GREAT_BRIDGE, BRIDGE) * rivers.is_river
        for terrain, surcharge in SURCHARGES.items():
            self.costs += cover[terrain] * surcharge

        self.board = Board(chart.grid)
        with self.board.edit() as edit:
            edit.paint("wall", chart.plane(~is_passable))
            edit.set_masks("fence", chart.plane(fences))
            edit.set_attributes(ENTRY_COST, chart.plane(self.costs))
        self.router = Router(self.board)
        self.regions: Numbers = self.router.regions().ravel().astype(np.int64)

        # The same rules as a table, for floods.
        self.neighbors = chart.neighbors.copy()
        open_sides = (EVERY_SIDE - fences) * is_passable
        for side in range(SIDES):
            is_open = open_sides >> side & chart.across(open_sides, side, 0) >> opposite(side) & 1
            self.neighbors[is_open == 0, side] = NOWHERE


def _bridge_spans(chart: Chart, rivers: Rivers, is_firm: Flags) -> Numbers:
    """For each river hex that can be bridged, the mask of a straight road from bank to bank."""
    spans = np.zeros(chart.count, np.int64)
    for side in range(SIDES // 2):
        crosses = np.array([_crosses(side, mask) for mask in range(EVERY_SIDE + 1)])
        has_banks = chart.across(is_firm, side, False)
        has_banks &= chart.across(is_firm, opposite(side), False)
        spans[crosses[rivers.links] & has_banks] = 1 << side | 1 << opposite(side)
    return spans


def _crosses(side: int, river_mask: int) -> bool:
    """Whether a straight road through this side has one end of the river on each hand."""
    turns = sorted((end - side) % SIDES for end in sides_of(river_mask))
    return len(turns) == 2 and 0 < turns[0] < SIDES // 2 < turns[1]
