"""The corners of hexes as a graph, whose edges are the hexes' sides."""

import numpy as np

from tilewright.generators.flat_grid import FlatGrid, Graph, Numbers
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES, opposite

# A hex owns its first three sides, and the two corners between those.
OWN_SIDES = SIDES // 2


class Corners(Graph):
    """A node is a point where three hexes of the map meet.

    Its edge number k runs along the side k of the hex `owners[k]`, away from the hex `hexes[k]`.
    """

    def __init__(self, flat: FlatGrid) -> None:
        self._flat = flat
        own, (first, second, third) = np.arange(flat.count, dtype=np.int32), flat.neighbors.T[:3]
        hexes = np.hstack([[second, first, own], [own, third, second]])
        owners = np.hstack([[own, own, first], [third, own, own]])
        is_on_map = hexes.min(axis=0) != NOWHERE
        self.hexes, self.owners = hexes[:, is_on_map], owners[:, is_on_map]
        # Each side has one corner of either kind.
        kinds, sides = np.flatnonzero(is_on_map) // flat.count, np.arange(OWN_SIDES)[:, None]
        ends = np.full((2, flat.count, OWN_SIDES), NOWHERE, np.int32)
        ends[kinds, self.owners, sides] = np.arange(len(kinds))
        super().__init__(np.ascontiguousarray(ends[1 - kinds, self.owners, sides].T))

    def touching(self, flags: Flags) -> Flags:
        """The corners of the flagged hexes."""
        is_touched: Flags = np.logical_or.reduce(flags[self.hexes])
        return is_touched

    def lowest_at_hexes(self, values: Numbers, among: Flags, otherwise: Numbers) -> Numbers:
        """For each hex, the lowest value at those of its corners that are flagged."""
        none = np.iinfo(np.int64).max
        lowest = np.full(self._flat.count, none)
        for hexes in self.hexes:
            np.minimum.at(lowest, hexes[among], values[among])
        return np.where(lowest == none, otherwise, lowest)

    def links_of(self, masks: Numbers) -> Numbers:
        """From the hexes' masks of sides to the corners' masks of edges."""
        links: Numbers = (masks[self.owners] & 1 << np.arange(OWN_SIDES)[:, None]).sum(axis=0)
        return links

    def masks_of(self, links: Numbers) -> Numbers:
        """The reverse, with each side on the hexes at both hands."""
        masks = np.zeros(self._flat.count, np.int64)
        for side, owners in enumerate(self.owners):
            hexes = owners[links >> side & 1 == 1]
            masks[hexes] |= 1 << side
            masks[self._flat.neighbors[hexes, side]] |= 1 << opposite(side)
        return masks


def with_crossings(flat: FlatGrid, neighbors: Numbers, masks: Numbers) -> Graph:
    """The hexes, and after them a node on each open side in `masks`, so that it can have a cost."""
    tables, count = [neighbors.astype(np.int32)], flat.count
    for side in range(OWN_SIDES):
        here = np.flatnonzero((masks >> side & 1 == 1) & (neighbors[:, side] != NOWHERE))
        there, crossings = neighbors[here, side], np.full((len(here), SIDES), NOWHERE, np.int32)
        crossings[:, side], crossings[:, opposite(side)] = there, here
        tables[0][here, side] = tables[0][there, opposite(side)] = count + np.arange(len(here))
        tables.append(crossings)
        count += len(here)
    return Graph(np.concatenate(tables))
