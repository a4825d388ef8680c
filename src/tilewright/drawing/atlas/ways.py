"""Which sprites draw a map's rivers, roads and other lines, and where they meet."""

import numpy as np

from tilewright.board.markers import PAVED
from tilewright.drawing.atlas.art.catalog import sheet_for, sheet_named
from tilewright.drawing.atlas.art.curves import PINNED
from tilewright.drawing.atlas.layers import Layers
from tilewright.drawing.atlas.vicinity import Flags, Masks
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE, SIDES

RIVERS = ("river", "super_river")
WATERS = ("water", "shallows")
# A road over these is built on planks.
GAPS = (*WATERS, "chasm", "lava")
# Props in these make room for a river only where it is pinned.
STANDING = ("forest", "light_woods", "hills", "rocky", "mountains", "alpine")


class Ways:
    """`rivers` and `all` are the masks of the lines that cross each hex."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._vicinity = vicinity = layers.vicinity
        self._links = {
            name: self._run_off_map(vicinity.masks(name))
            for name, terrain in vicinity.terrains.items()
            if terrain.kind == "line"
        }
        self._is_wet = vicinity.has(*WATERS)
        self.rivers = _merged(*(self._links[name] for name in RIVERS)) * ~self._is_wet
        self.all = _merged(*self._links.values())
        self.is_paved = (vicinity.number(PAVED, 0) != 0) & ~vicinity.has(*GAPS)

    def _run_off_map(self, links: Masks) -> Masks:
        """A link that leaves the map runs straight on through the notch beyond."""
        leaving = self._vicinity.links_into(links) * ~self._vicinity.is_on_map
        far_sides = (leaving << SIDES // 2 | leaving >> SIDES // 2) & EVERY_SIDE
        extended: Masks = links | leaving | far_sides
        return extended

    def _crosses_river(self, links: Masks) -> Flags:
        """A line that shares a side with a river runs along its bank instead."""
        crosses: Flags = (links != 0) & (self.rivers != 0) & (links & self.rivers & EVERY_SIDE == 0)
        return crosses

    def lay_rivers(self) -> None:
        layers, vicinity = self._layers, self._vicinity
        small, great = (self._links[name] * ~self._is_wet for name in RIVERS)
        is_pinned = vicinity.has(*STANDING) | ((small != 0) & (great != 0))
        for name, links in self._links.items():
            is_pinned |= self._crosses_river(links) & (name not in RIVERS)
        # A super river keeps its width only toward another, or toward open water.
        branches = great & vicinity.links_into(small) & ~vicinity.links_into(great)
        trunk = great & ~branches
        answers = vicinity.links_into(small | great) | vicinity.sides_where(self._is_wet)
        self._lay_line("river", small, answers, is_pinned)
        layers.add(layers.tiles("tributary", branches))
        self._lay_line("super_river", trunk, answers, is_pinned | (branches != 0))
        layers.add(layers.tiles("inflow", branches))
        for name, links in (("river", small), ("super_river", trunk)):
            layers.add(layers.tiles(f"{name}_mouth", vicinity.links_into(links) * self._is_wet))

    def lay_roads(self) -> None:
        layers, vicinity = self._layers, self._vicinity
        is_over_gap = vicinity.has(*GAPS)
        for name, links in self._links.items():
            if name in RIVERS or not links.any():
                continue
            answers, is_raised = (
                vicinity.links_into(links),
                is_over_gap | self._crosses_river(links),
            )
            if name == "rail":
                layers.add(layers.tiles("trestle", links * is_raised))
            if name == "road":
                in_yard = (vicinity.sides_where(self.is_paved) | CENTER) * self.is_paved
                layers.add(layers.tiles("causeway", links * is_over_gap))
                links = links * ~is_over_gap & ~in_yard
            self._lay_line(sheet_for(vicinity.terrains[name]), links, answers, is_raised)
        spans = (self._links["super_river"] != 0).astype(np.int64)
        roads = self._links["road"]
        layers.add(layers.tiles("bridge", roads * self._crosses_river(roads), spans))

    def _lay_line(self, name: str, links: Masks, answers: Masks, is_pinned: Flags) -> None:
        layers, vicinity = self._layers, self._vicinity
        if links.any():
            free = 1 + vicinity.hash_cells(name, sheet_named(name).variants - 1)
            layers.add(layers.tiles(name, links, np.where(is_pinned, PINNED, free)))
            if name != "rail":
                loose = links & EVERY_SIDE & ~answers
                layers.add(layers.tiles(f"{name}_end", loose * vicinity.is_on_map))


def _merged(*masks: Masks) -> Masks:
    """The mask C gives way to any side."""
    union: Masks = np.bitwise_or.reduce(masks)
    union[union != CENTER] &= EVERY_SIDE
    return union
