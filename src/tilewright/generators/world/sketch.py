"""What the user drew, for a world's stages to keep and to build around."""

from collections.abc import Callable

import numpy as np

from tilewright.board import STANDARD_TERRAINS, Board, Terrain, markers
from tilewright.board.queries import has_numbers, has_terrain, has_town
from tilewright.board.secrets import secret_features
from tilewright.board.terrain import SIDE_RIVER
from tilewright.errors import InputError
from tilewright.generators.flat_grid import FlatGrid, Numbers
from tilewright.generators.world.refitting import refit
from tilewright.grid import Flags
from tilewright.grid.hex_sides import EVERY_SIDE, opposite
from tilewright.rng import Rng

# Of a height, a moisture or a temperature.
LARGEST_VALUE = 30_000


class Sketch:
    """A hand-painted board as flat arrays. With no board, nothing is drawn.

    `board` is a copy on the world's grid, which the stages' results are added to.
    """

    def __init__(self, flat: FlatGrid, drawn: Board | None, rng: Rng) -> None:
        self._flat = flat
        self.board = board = (
            Board(flat.grid, edges="continue") if drawn is None else refit(drawn, flat, rng)
        )
        for own in board.own_terrains:
            if (kind := STANDARD_TERRAINS.get(own.name, own).kind) != own.kind:
                raise InputError(
                    f"The sketch's {own.name} is of the kind {own.kind!r}, and a world's is of the "
                    f"kind {kind!r}. Give yours another name."
                )
        self.is_painted = self._has_area(lambda terrain: True)
        self.is_water = self._has_area(lambda terrain: "water" in terrain.tags)
        self.is_peak = self._has_area(lambda terrain: "peak" in terrain.tags) & ~self.is_water
        self.is_blocked = self._has_area(lambda terrain: terrain.impassable)
        self.is_own = self._has_area(lambda terrain: terrain.name not in STANDARD_TERRAINS)
        if self.is_water.all():
            raise InputError("The sketch has no land: every cell is water. Erase some of that.")
        self.is_secret = secret_features(board).ravel()
        self.is_town = has_town(board).ravel()
        # The hexes with something on them that nothing of ours may cover or crowd.
        self.is_taken = self.is_town | self.is_secret | self._has(_is_landmark)
        self.is_taken |= board.has_attribute(markers.NAME).ravel()
        marked = (cell for cells in board.markers.values() for cell in cells)
        for cell in (*marked, *(place.cell for place in board.places)):
            self.is_taken[flat.node(cell)] = True
        self.has_line = self._has(lambda terrain: terrain.kind != "area")
        self.has_line |= self.sides(SIDE_RIVER) > 0
        is_more_than_mountains = self._has_area(lambda terrain: terrain.name != "mountains")
        self.may_be_alpine = ~(is_more_than_mountains | self.is_taken | self.has_line)
        self.is_drawn_on = self.is_painted | self.is_taken | self.has_line

    def _has(self, is_wanted: Callable[[Terrain], bool]) -> Flags:
        return has_terrain(self.board, is_wanted).ravel()

    def _has_area(self, is_wanted: Callable[[Terrain], bool]) -> Flags:
        return self._has(lambda terrain: terrain.kind == "area" and is_wanted(terrain))

    def area(self, terrain: str) -> Flags:
        return self.board.masks(terrain).ravel().astype(bool)

    def like(self, *arts: str) -> Flags:
        """The hexes with one of these areas, or with one of the user's that is like it."""
        return self._has_area(lambda terrain: terrain.art in arts)

    def links(self, *terrains: str) -> Numbers:
        """The sides that some lines leave each hex by."""
        links = np.zeros(self._flat.count, np.int64)
        for name in self.board.layers().keys() & terrains:
            links |= self.board.masks(name).ravel() & EVERY_SIDE
        return links

    def sides(self, *terrains: str) -> Numbers:
        """The sides that some side terrains run along, on the hexes at both hands."""
        own = self.links(*terrains)
        both = own.copy()
        for side, beyond in enumerate(self._flat.across(own)) if own.any() else ():
            both |= (beyond >> opposite(side) & 1) << side
        return both

    @property
    def fences(self) -> Numbers:
        terrains = self.board.terrains.values()
        return self.sides(
            *(each.name for each in terrains if each.kind == "side" and each.impassable)
        )

    def numbers(self, attribute: str, otherwise: Numbers) -> Numbers:
        """An attribute where the sketch has it on land."""
        if not has_numbers(self.board, attribute):
            return otherwise
        values = self.board.attribute(attribute).ravel()
        is_usable = self.board.has_attribute(attribute).ravel() & (np.abs(values) < LARGEST_VALUE)
        if attribute != markers.HEIGHT and has_numbers(self.board, markers.HEIGHT):
            # Land that was painted over a world's sea still has the sea's values.
            is_usable &= self.board.attribute(markers.HEIGHT).ravel() != 0
        is_usable &= ~self.is_water
        return np.where(is_usable, np.rint(np.where(is_usable, values, 0)), otherwise).astype(
            np.int64
        )

    @property
    def names(self) -> set[str]:
        """All that are in use."""
        attributes = (markers.NAME, markers.COUNTRY, *markers.FEATURE_NAMES)
        texts = {text for attribute in attributes for text in self.texts(attribute).values()}
        return texts.union(place.name for place in self.board.places)

    def texts(self, attribute: str) -> dict[int, str]:
        """An attribute's values, by node, but for blank ones."""
        nodes = np.flatnonzero(self.board.has_attribute(attribute))
        values = self.board.attribute(attribute).ravel()[nodes].tolist() if len(nodes) else []
        pairs = zip(nodes.tolist(), map(str, values), strict=True)
        return {node: text for node, text in pairs if text.strip()}


def _is_landmark(terrain: Terrain) -> bool:
    """Anything but the open country and the lines that a world has anyway."""
    if terrain.kind == "area":
        return terrain.sprite is not None or bool(terrain.tags and "country" not in terrain.tags)
    return terrain.kind == "line" and terrain.name not in STANDARD_TERRAINS
