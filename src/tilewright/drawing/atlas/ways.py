"""Which sprites draw a map's rivers, roads and other lines, and where they meet."""

import numpy as np

from tilewright.drawing.atlas.art.catalog import sheet_for, sheet_named
from tilewright.drawing.atlas.art.curves import PINNED
from tilewright.drawing.atlas.art.easel import CENTER, EVERY_SIDE, SIDES
from tilewright.drawing.atlas.layers import Layers
from tilewright.drawing.atlas.survey import Flags, Masks

RIVERS = ("river", "super_river")
WATERS = ("water", "shallows")
# A road over these is built on planks.
GAPS = (*WATERS, "chasm", "lava")
# Motifs in these make room for a river only where it is pinned.
STANDING = ("forest", "light_woods", "hills", "rocky", "mountains", "alpine")


class Ways:
    """`rivers` and `all` are the masks of the lines that cross each hex."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._survey = survey = layers.survey
        self._links = {
            name: self._run_off_map(survey.masks(name))
            for name, terrain in survey.board.terrains.items()
            if terrain.kind == "line"
        }
        self._is_wet = survey.has(*WATERS)
        self.rivers = _merged(*(self._links[name] for name in RIVERS)) * ~self._is_wet
        self.all = _merged(*self._links.values())
        self.is_paved = self._paved() & ~survey.has(*GAPS)

    def _run_off_map(self, links: Masks) -> Masks:
        """A link that leaves the map runs straight on through the notch beyond."""
        leaving = self._survey.links_into(links) * ~self._survey.is_on_map
        return links | leaving | (leaving << SIDES // 2 | leaving >> SIDES // 2) & EVERY_SIDE

    def _paved(self) -> Flags:
        """Where roads form the smallest loops, four hexes around, they are one square or yard."""
        survey, links = self._survey, self._links["road"]
        is_paved = survey.nowhere.copy()
        for side in range(SIDES if links.any() else 0):
            next_side = (side + 1) % SIDES
            one_way = links >> side & survey.across(links, side) >> next_side
            other_way = links >> next_side & survey.across(links, next_side) >> side
            is_tip = (one_way & other_way & 1) == 1
            is_paved |= is_tip | survey.across(is_tip, side + 3) | survey.across(is_tip, side + 4)
        return is_paved

    def lay_rivers(self) -> None:
        layers, survey = self._layers, self._survey
        small, great = (self._links[name] * ~self._is_wet for name in RIVERS)
        is_pinned = survey.has(*STANDING) | ((small != 0) & (great != 0))
        for name, links in self._links.items():
            is_pinned |= (links != 0) & (name not in RIVERS)
        # A super river keeps its width only toward another, or toward open water.
        branches = great & survey.links_into(small) & ~survey.links_into(great)
        trunk = great & ~branches
        answers = survey.links_into(small | great) | survey.sides_where(self._is_wet)
        self._lay_line("river", small, answers, is_pinned)
        layers.add(layers.tiles("tributary", branches))
        self._lay_line("super_river", trunk, answers, is_pinned | (branches != 0))
        layers.add(layers.tiles("inflow", branches))
        for name, links in (("river", small), ("super_river", trunk)):
            layers.add(layers.tiles(f"{name}_mouth", survey.links_into(links) * self._is_wet))

    def lay_roads(self) -> None:
        layers, survey = self._layers, self._survey
        is_crossing, is_over_gap = self.rivers != 0, survey.has(*GAPS)
        for name, links in self._links.items():
            if name in RIVERS or not links.any():
                continue
            answers = survey.links_into(links)
            if name == "road":
                in_yard = (survey.sides_where(self.is_paved) | CENTER) * self.is_paved
                layers.add(layers.tiles("causeway", links * is_over_gap))
                links = links * ~is_over_gap & ~in_yard
            self._lay_line(sheet_for(survey.board.terrains[name]), links, answers, is_crossing)
        spans = (self._links["super_river"] != 0).astype(np.int64)
        layers.add(layers.tiles("bridge", self._links["road"] * is_crossing, spans))

    def _lay_line(self, name: str, links: Masks, answers: Masks, is_pinned: Flags) -> None:
        layers, survey = self._layers, self._survey
        if links.any():
            free = 1 + survey.lots(name, sheet_named(name).variants - 1)
            layers.add(layers.tiles(name, links, np.where(is_pinned, PINNED, free)))
            if name != "rail":
                loose = links & EVERY_SIDE & ~answers
                layers.add(layers.tiles(f"{name}_end", loose * survey.is_on_map))


def _merged(*masks: Masks) -> Masks:
    """The mask C gives way to any side."""
    union: Masks = np.bitwise_or.reduce(masks)
    return np.where(union == CENTER, CENTER, union & EVERY_SIDE)
