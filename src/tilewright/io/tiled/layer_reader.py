"""Lays each layer of a Tiled map onto the ground, and notes those whose meaning is in doubt."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import quote
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.tiled import shapes, things
from tilewright.io.tiled.document import Document, Layer, Thing
from tilewright.io.tiled.gids import ID_BITS, Gids, distinct
from tilewright.io.tiled.ground import Flags, Ground
from tilewright.io.tiled.meanings import SHAPES, Sign, Signs, verdict_of
from tilewright.io.tiled.names import Verdict, judge, may_be_land
from tilewright.io.tiled.objects import is_on_the_ground
from tilewright.io.tiled.tileset import class_of

# An object that is called so may be a wall, whatever its layer is called.
SUSPECT_VERDICTS = (Verdict.UNCLEAR, Verdict.LIKELY_WALL)


class LayerReader:
    """`unclear` has the cells of the layers and objects that were taken as floor, and may not be.

    `guessed` names what was taken as wall, and may not be. Both are by the name for a legend.
    """

    def __init__(self, document: Document, legend: Legend, ground: Ground) -> None:
        self._document, self._legend, self._ground = document, legend, ground
        self.is_bare = np.ones(document.window.shape, bool)
        self.names_seen: set[str] = set()
        self.unclear: defaultdict[str, list[NDArray[np.intp]]] = defaultdict(list)
        self.guessed: dict[str, None] = {}
        self._is_all_sea = False

    def read(self, layer: Layer) -> None:
        signs = Signs(self._legend, layer)
        if layer.gids is None:
            self._read_things(layer, signs)
        else:
            self._read_tiles(_as_placed(layer.gids, layer, self._document), layer, signs)
        if signs.is_guessed and (layer.things or (layer.gids is not None and layer.gids.any())):
            self.guessed[layer.name] = None
        self.guessed |= signs.guessed
        self.names_seen |= signs.names_seen

    def _read_tiles(self, cells: Gids, layer: Layer, signs: Signs) -> None:
        gids, which = distinct(cells)
        found = {
            place: signs.of_tile(gid & ID_BITS, *self._document.tile_of(gid))
            for place, gid in enumerate(gids.tolist())
            if gid & ID_BITS
        }
        has_tile = cells & np.uint32(ID_BITS) != 0
        if self._is_all_sea and may_be_land(layer.name):
            land = Sign(FLOOR, f"layer {quote(layer.name)}", covers=True)
            self._ground.lay({1: [land]}, has_tile.view(np.uint8))
        if any(found.values()):
            self._lay_tiles(found, gids, which)
        blocks = [any(sign.blocks for sign in each) for each in found.values()]
        self._is_all_sea |= bool(has_tile.all()) and all(blocks) and signs.is_blocking
        # Where some tiles say that they block, the others on the layer do not.
        is_doubtful = signs.is_doubtful and not (any(blocks) or self._is_backdrop(has_tile, layer))
        suspects: defaultdict[str, list[int]] = defaultdict(list)
        for place in (place for place, each in found.items() if all(sign.covers for sign in each)):
            tileset, number = self._document.tile_of(int(gids[place]))
            if judge(kind := class_of(tileset.tile(number))) == Verdict.UNCLEAR:
                suspects[kind].append(place)
            elif is_doubtful:
                suspects[layer.name].append(place)
        for name, places in suspects.items():
            self.unclear[name].append(np.flatnonzero(np.isin(which, places)))
        self.is_bare &= ~has_tile

    def _is_backdrop(self, has_tile: Flags, layer: Layer) -> bool:
        """A layer that fills the map cannot be all walls. The lowest is usually the floor."""
        is_lowest = self.is_bare.all() and judge(layer.name) != Verdict.UNCLEAR
        return bool(has_tile.all() or (is_lowest and has_tile.mean() >= 1 / 2))

    def _lay_tiles(self, found: dict[int, list[Sign]], gids: Gids, which: NDArray[np.intp]) -> None:
        shaped = {}
        for place in [place for place, signs in found.items() if SHAPES in signs]:
            outlines = shapes.outlines_of_tile(int(gids[place]), self._document)
            is_wall = shapes.covers_middle(outlines)
            if not is_wall:
                found[place] = [sign for sign in found[place] if sign != SHAPES]
            if not (is_wall and shapes.is_within_cell(outlines, self._document)):
                shaped[place] = outlines
        self._ground.lay(found, which)
        if shaped:
            coverage, order = shapes.coverage_of(self._document), np.argsort(which, axis=None)
            starts = np.r_[0, np.bincount(which.ravel()).cumsum()]
            for place, outlines in shaped.items():
                cells = order[starts[place] : starts[place + 1]]
                shapes.add_tiles(coverage, outlines, cells, self._document)
            self._ground.lay_shapes([SHAPES], coverage)

    def _read_things(self, layer: Layer, signs: Signs) -> None:
        alike, geometry = defaultdict(list), self._document.lattice.geometry
        for thing in filter(is_on_the_ground, layer.things):
            if thing.facts.get("text"):
                continue
            width, height = np.ptp(things.outline_of(thing, layer), axis=0).round(3)
            is_small = width <= geometry.width and height <= geometry.height
            has_extent = bool(width or height)
            if found := signs.of_thing(thing, is_small=is_small, has_extent=has_extent):
                alike[tuple(found)].append(thing)
            if has_extent and all(sign.covers for sign in found):
                self._note_if_unclear(thing, layer, signs)
        for shared, group in alike.items():
            self._lay_things(list(shared), group, layer)

    def _lay_things(self, signs: list[Sign], group: list[Thing], layer: Layer) -> None:
        document, blocks = self._document, any(sign.blocks for sign in signs)
        is_covered, outlines = np.zeros(document.window.shape, bool), list[shapes.Outline]()
        for thing in group:
            if blocks and not things.is_point(thing, layer, document):
                outlines += shapes.outlines_of_thing(thing, layer, by_shapes=SHAPES in signs)
            else:
                things.cover(thing, layer, document, is_covered)
        if is_covered.any():
            self._ground.lay({1: signs}, is_covered.view(np.uint8))
        if outlines:
            coverage = shapes.coverage_of(document)
            shapes.add_outlines(coverage, outlines)
            self._ground.lay_shapes(signs, coverage)

    def _note_if_unclear(self, thing: Thing, layer: Layer, signs: Signs) -> None:
        verdict, name = (
            verdict_of(thing.facts),
            str(thing.facts.get("name") or class_of(thing.facts)),
        )
        if name and (
            verdict in SUSPECT_VERDICTS or (verdict == Verdict.UNKNOWN and signs.is_blocking)
        ):
            key = name
        elif signs.is_doubtful and verdict in (Verdict.BLANK, Verdict.UNKNOWN, *SUSPECT_VERDICTS):
            key = layer.name
        else:
            return
        cell, shape = things.cell_of(thing, layer, self._document), self._document.window.shape
        self.unclear[key].append(np.ravel_multi_index(np.array([cell]).T, shape, mode="clip"))


def _as_placed(cells: Gids, layer: Layer, document: Document) -> Gids:
    """On squares, an offset moves a layer's tiles to the cells that they are drawn over."""
    if document.lattice.geometry.grid.is_hex or document.lattice.is_isometric:
        return cells
    shifts = np.array([layer.look.x, layer.look.y]) / document.lattice.steps
    right, down = (np.sign(shifts) * np.ceil(np.abs(shifts) - 0.5)).astype(int).tolist()
    if not (right or down):
        return cells
    whole = document.window.moved(-document.window.top, -document.window.left)
    placed, target = np.zeros_like(cells), whole.moved(down, right).within(whole)
    if target.area:
        placed[target.slices] = cells[target.moved(-down, -right).slices]
    return placed
