"""Gathers a Tiled map's terrain layer by layer, from the bottom up."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.formats.tiled.meanings import Sign
from tilewright.formats.wording import listing

# In a plane of masks, this stands for whatever the neighbors make it.
BY_NEIGHBORS = -1


class Ground:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._masks: dict[str, NDArray[np.int16]] = {}
        self._markers: dict[str, NDArray[np.bool_]] = {}
        self._costs = np.zeros(board.shape)
        self._causes: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def lay(self, signs: Mapping[int, list[Sign]], which: NDArray[Any]) -> None:
        """`which` gives each cell a key of `signs`, or another number if it has none."""
        count = max(int(which.max()), *signs, 0) + 1
        clears, costs = np.zeros(count, bool), np.zeros(count)
        masks: defaultdict[str, NDArray[np.int16]] = defaultdict(lambda: np.zeros(count, np.int16))
        markers: defaultdict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(count, bool))
        listed = [(number, sign) for number, found in signs.items() for sign in found]
        for key, (meaning, cause, does_clear) in listed:
            clears[key] |= does_clear
            costs[key] = meaning.cost or costs[key]
            for name, mask in meaning.terrains:
                masks[name][key] = mask or BY_NEIGHBORS
            for name in meaning.markers:
                markers[name][key] = True
            names = [*(name for name, _ in meaning.terrains), *meaning.markers]
            for name in names or ["costs"] * bool(meaning.cost) or ["floor"] * does_clear:
                self._causes[name][cause] = None
        for name, plane in self._masks.items() if clears.any() else ():
            if self._board.terrains[name].impassable:
                plane[clears[which]] = 0
        if costs.any():
            np.copyto(self._costs, costs[which], where=(costs > 0)[which])
        for name, table in masks.items():
            plane = self._masks.setdefault(name, np.zeros(self._board.shape, np.int16))
            np.copyto(plane, table[which], where=(table != 0)[which])
        for name, is_marked in markers.items():
            self._markers[name] = self._markers.get(name, np.False_) | is_marked[which]

    def apply(self) -> None:
        with self._board.edit() as edit:
            for name, plane in self._masks.items():
                if (plane == BY_NEIGHBORS).any():
                    edit.paint(name, plane != 0)
                if (plane > 0).any():
                    edit.set_masks(name, np.where(plane > 0, plane, self._board.masks(name)))
            for name, cells in self._markers.items():
                edit.mark(name, cells)
            edit.set_attribute(ENTRY_COST, self._costs > 0, self._costs[self._costs > 0])

    def in_words(self) -> str:
        found = [f"{what} from {listing(causes)}" for what, causes in self._causes.items()]
        return "; ".join(found) or (
            "no walls, as nothing marks any: add --wall with a layer, a class or a tile's id"
        )
