"""Cliffs, along the sides where level ground drops steeply."""

import numpy as np

from tilewright.generators.world.chart import FAR, Chart, Numbers
from tilewright.generators.world.relief import FOOTHILLS, Relief
from tilewright.generators.world.rivers import Rivers
from tilewright.grid.hex_sides import SIDES

STEEP_DROP = 230  # meters


def find_escarpments(chart: Chart, relief: Relief, rivers: Rivers) -> Numbers:
    """Each hex's mask. Hills and mountains are steep by nature, and have none."""
    masks = np.zeros(chart.count, np.int64)
    for side in range(SIDES):
        drop = rivers.height - chart.across(rivers.height, side, FAR)
        masks |= (drop >= STEEP_DROP).astype(np.int64) << side
    is_top = (masks > 0) & ~chart.grown(relief.uplift >= FOOTHILLS) & ~rivers.is_river
    # A cliff on one hex alone would look like a crack.
    return masks * (is_top & (chart.count_around(is_top) > 0))
