"""The key's lists of countries, and of the seas, rivers, ranges and forests that have names."""

import cmath
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import markers
from tilewright.board.queries import has_town
from tilewright.export.key.context import KeyContext, offsets
from tilewright.export.key.document import Paragraph, Section, joined, sentences
from tilewright.grid import Cell
from tilewright.scene.geography import Regions, named_cells


class Feature(NamedTuple):
    """`setting` is as in `Setting.feature`. The last two go before its name."""

    noun: str
    setting: str
    beside: str
    within: str


FEATURES = {
    markers.SEA_NAME: Feature("water", "water", "by", "on"),
    markers.RIVER_NAME: Feature("river", "river", "by", "by"),
    markers.RANGE_NAME: Feature("mountains", "mountains", "under", "in"),
    markers.FOREST_NAME: Feature("forest", "forest", "by", "in"),
}
# Names that take no article: "Lake Varn", "Skarn Wood" and "Mirkwood", but "the Gulf of Varn".
STANDS_ALONE = re.compile(r"(?i)(the|lake|loch|mount) .*|.*(wood|woods|forest|bay|sound|mere)|\S+")
MAX_NAMES_TOLD = 12


class GeographyKey:
    """Under fog it tells no sizes and no neighbors, as only a part may be known."""

    def __init__(self, context: KeyContext) -> None:
        self._context, self._regions = context, context.regions

    def countries(self) -> Section:
        countries = self._regions.get(markers.COUNTRY)
        return Section("Countries", list(self._countries(countries)) if countries else [])

    def features(self) -> Section:
        items = [
            Paragraph(self._feature(attribute, regions, region), name, "item")
            for attribute in FEATURES
            if (regions := self._regions.get(attribute))
            for region, name in enumerate(regions.names)
        ]
        return Section("Land and water", items)

    def named_settings(self, cell: Cell) -> Mapping[str, str]:
        """Such as "by the River Ouse", for each setting that has a name on or beside a cell."""
        found = {}
        for attribute, feature in FEATURES.items():
            if regions := self._regions.get(attribute):
                near = (cell, *self._context.grid.neighbors(cell))
                if named := next((each for each in near if regions.numbers[each] >= 0), None):
                    name = regions.names[regions.numbers[named]]
                    word = feature.within if named == cell else feature.beside
                    found[feature.setting] = f"{word} {_with_article(name)}"
        return found

    def _countries(self, countries: Regions) -> Iterator[Paragraph]:
        context, neighbors = self._context, countries.neighbors()
        capitals, towns = dict[int, str](), defaultdict[int, list[str]](list)
        for cell, name, is_capital in named_cells(context.board, has_town(context.board)):
            country = int(countries.numbers[cell])
            if is_capital and country not in capitals:
                capitals[country] = f"its capital is {name.strip()}, at {context.cell_name(cell)}"
            elif name.strip():
                towns[country].append(name.strip())
        for country, name in enumerate(countries.names):
            where = f"in the {context.part_of_map(self._middle(countries, country))}"
            size = context.cells_in_words(len(countries.cells[country]))
            others = _some_countries(countries.names[each] for each in neighbors[country])
            own = _some(towns[country])
            text = sentences(
                where if context.is_fogged else f"{size} {where}",
                capitals.get(country, ""),
                own and f"{'other towns' if country in capitals else 'towns'}: {own}",
                f"it borders on {others}" if others and not context.is_fogged else "",
            )
            yield Paragraph(text, name, "item")

    def _feature(self, attribute: str, regions: Regions, region: int) -> str:
        context, cells = self._context, regions.cells[region]
        middle, what = self._middle(regions, region), FEATURES[attribute].noun
        if not context.is_fogged:
            what = f"{context.cells_in_words(len(cells))} of {what}"
        where = f"{what} in the {context.part_of_map(middle)}, around {context.cell_name(middle)}"
        if (countries := self._regions.get(markers.COUNTRY)) is None:
            return sentences(where)
        is_sea = attribute == markers.SEA_NAME
        found = np.unique(countries.numbers.flat[self._around(cells) if is_sea else cells])
        lands = _some_countries(countries.names[each] for each in found.tolist() if each >= 0)
        return sentences(where, lands and f"{'on its shores:' if is_sea else 'in'} {lands}")

    def _around(self, cells: NDArray[np.intp]) -> NDArray[np.int32]:
        beside = self._neighbor_table[cells]
        return beside[beside >= 0]

    @cached_property
    def _neighbor_table(self) -> NDArray[np.int32]:
        return self._context.grid._neighbor_table()

    def _middle(self, regions: Regions, region: int) -> Cell:
        """The cell of its largest part that is nearest to that part's mean."""
        grid = self._context.grid
        cells = np.stack(np.divmod(regions.largest_part(region), grid.cols), axis=1)
        wraps = (grid.wraps_rows, grid.wraps_cols)
        mean = [_mean(*each) for each in zip(cells.T, grid.shape, wraps, strict=True)]
        return Cell(*cells[np.hypot(*offsets(grid, mean, cells).T).argmin()].tolist())


def _mean(places: NDArray[np.intp], count: int, wraps: bool) -> int:
    """Of rows or cols. Where they wrap, it is the mean of points on a circle."""
    if not wraps:
        return round(float(places.mean()))
    angle = cmath.phase(np.exp(1j * math.tau * places / count).sum())
    return round(angle / math.tau * count) % count


def _with_article(name: str) -> str:
    return re.sub("^The ", "the ", name) if STANDS_ALONE.fullmatch(name) else f"the {name}"


def country_in_words(name: str) -> str:
    """As in "Varn" and "the Kingdom of Varn"."""
    return _with_article(name) if " of " in name or name.startswith("The ") else name


def _some_countries(names: Iterable[str]) -> str:
    return _some(map(country_in_words, names))


def _some(names: Iterable[str]) -> str:
    listed = sorted(names, key=lambda name: (name.casefold(), name))
    if len(listed) > MAX_NAMES_TOLD + 1:
        listed[MAX_NAMES_TOLD:] = [f"{len(listed) - MAX_NAMES_TOLD:,} more"]
    return joined(listed)
