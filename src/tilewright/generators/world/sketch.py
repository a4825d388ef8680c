"""What the user drew, for a world's stages to keep and to build around."""

from collections.abc import Callable, Iterable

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

TEXT_ATTRIBUTES = (markers.NAME, markers.COUNTRY, *markers.FEATURE_NAMES)
NUMBER_ATTRIBUTES = (
    *(markers.HEIGHT, markers.MOISTURE, markers.TEMPERATURE),
    *(markers.FORTIFICATION, markers.DEFENSE),
)
LARGEST_NUMBER = 30_000
# The lines that the stages build on. Any other is a landmark.
KNOWN_LINES = ("river", "super_river", "road", "rail")


class Sketch:
    """A hand-painted board as flat arrays. With no board, nothing is drawn.

    `board` is a copy on the world's grid, which the stages' results are added to. The stages see
    only its `public` part, or a gap in the hills would show players where a secret lies.
    """

    def __init__(self, flat: FlatGrid, drawn: Board | None, rng: Rng) -> None:
        self._flat, self._is_blank = flat, drawn is None
        self.board = (
            Board(flat.grid, edges="continue") if drawn is None else refit(drawn, flat, rng)
        )
        _check_names(self.board)
        self.public = public = self.public_part(self.board)
        # The hexes with any area, with one of the user's own, and with some kinds of area.
        self.is_painted = self._has_area(lambda terrain: True)
        self.is_own = self._has_area(lambda terrain: terrain.name not in STANDARD_TERRAINS)
        self.is_water = self._has_area(lambda terrain: "water" in terrain.tags)
        self.is_peak = self._has_area(lambda terrain: "peak" in terrain.tags) & ~self.is_water
        self.is_blocked = self._has_area(lambda terrain: terrain.impassable)
        if self.is_water.all():
            raise InputError("The sketch has no land: every cell is water. Erase some of that.")
        self.is_town = has_town(public).ravel()
        # Towns, places and the like, which no river, peak, town or field of ours may cover.
        self.is_taken = self.is_town | self._has(_is_landmark) | self._has_mark(public)
        # The same in secret. These shape nothing, but get no town or site, and stay passable.
        self.is_hidden = self._has_mark(self.board) | secret_features(self.board).ravel()
        self.is_hidden &= ~self.is_taken
        has_line = self._has(lambda terrain: terrain.kind != "area") | (self.sides(SIDE_RIVER) > 0)
        self.has_height = self.numbers_or(markers.HEIGHT, np.zeros(flat.count, np.int64)) > 0
        # No hill, range or cliff is made up where anything is drawn.
        self.is_drawn_on = self.is_painted | self.is_taken | has_line | self.has_height
        is_more_than_mountains = self._has_area(lambda terrain: terrain.name != "mountains")
        self.may_be_alpine = ~(is_more_than_mountains | self.is_taken | has_line)

    def public_part(self, board: Board) -> Board:
        """Of the sketch, or of the world that it has become."""
        if self._is_blank:
            return board
        from tilewright.scene.players import players_view  # which most worlds need not import

        return players_view(board).board

    def _has(self, is_wanted: Callable[[Terrain], bool]) -> Flags:
        return has_terrain(self.public, is_wanted).ravel()

    def _has_area(self, is_wanted: Callable[[Terrain], bool]) -> Flags:
        return self._has(lambda terrain: terrain.kind == "area" and is_wanted(terrain))

    def _has_mark(self, board: Board) -> Flags:
        """A marker, a place or a name."""
        cells = [cell for cells in board.markers.values() for cell in cells]
        cells += [place.cell for place in board.places]
        is_named = board.has_attribute(markers.NAME).ravel()
        return self._flat.flags(list(map(self._flat.node, cells))) | is_named

    def area(self, terrain: str) -> Flags:
        return self.public.masks(terrain).ravel().astype(bool)

    def areas_like(self, *arts: str) -> Flags:
        """The hexes with one of these areas, or with one of the user's that is like it."""
        return self._has_area(lambda terrain: terrain.art in arts)

    def links(self, *arts: str) -> Numbers:
        """The masks of some lines or side terrains, and of the user's that are like them."""
        links = np.zeros(self._flat.count, np.int64)
        for name, masks in self.public.layers().items():
            if (terrain := self.public.terrains[name]).art in arts and terrain.kind != "area":
                links |= masks.ravel() & EVERY_SIDE
        return links

    def sides(self, *arts: str) -> Numbers:
        """The same for side terrains, with each side on the hexes at both hands."""
        own = self.links(*arts)
        both = own.copy()
        for side, beyond in enumerate(self._flat.across(own)) if own.any() else ():
            both |= (beyond >> opposite(side) & 1) << side
        return both

    @property
    def fences(self) -> Numbers:
        terrains = self.public.terrains.values()
        return self.sides(
            *(each.art for each in terrains if each.kind == "side" and each.impassable)
        )

    def numbers_or(self, attribute: str, otherwise: Numbers) -> Numbers:
        """An attribute where the sketch has it on land."""
        board = self.public
        if not has_numbers(board, attribute):
            return otherwise
        values = board.attribute(attribute).ravel()
        is_usable = board.has_attribute(attribute).ravel() & (np.abs(values) < LARGEST_NUMBER)
        is_usable &= ~self.is_water
        if has_numbers(board, markers.HEIGHT):
            # Land that was painted over a world's sea still has the sea's values.
            was_sea = board.has_attribute(markers.HEIGHT) & (board.attribute(markers.HEIGHT) == 0)
            is_usable &= ~was_sea.ravel() | (attribute == markers.FORTIFICATION)
        rounded = np.rint(np.where(is_usable, values, 0)).astype(np.int64)
        return np.where(is_usable, rounded, otherwise)

    def texts(self, attribute: str) -> dict[int, str]:
        """An attribute's values, by node, but for blank ones."""
        nodes = np.flatnonzero(self.public.has_attribute(attribute)).tolist()
        return {
            node: text
            for node, text in zip(nodes, _texts(self.public, attribute), strict=True)
            if text.strip()
        }

    def names_in_use(self) -> set[str]:
        texts = {text for attribute in TEXT_ATTRIBUTES for text in _texts(self.board, attribute)}
        return texts.union(place.name for place in self.board.places)


def _texts(board: Board, attribute: str) -> Iterable[str]:
    is_set = board.has_attribute(attribute)
    return board.attribute(attribute)[is_set].tolist() if is_set.any() else ()


def _check_names(board: Board) -> None:
    """Refuse a terrain or an attribute that has the name of one of ours, but is another thing."""
    for own in board.own_terrains:
        if (kind := STANDARD_TERRAINS.get(own.name, own).kind) != own.kind:
            raise InputError(
                f"The sketch's {own.name} is of the kind {own.kind!r}, and a world's is of the "
                f"kind {kind!r}. Give yours another name."
            )
    for name in board.attribute_names:
        is_number = has_numbers(board, name)
        if name in (TEXT_ATTRIBUTES if is_number else NUMBER_ATTRIBUTES):
            held, wanted = ("numbers", "text") if is_number else ("text", "numbers")
            raise InputError(
                f"The sketch's attribute {name} holds {held}, and a world's holds {wanted}. Give "
                "yours another name."
            )


def _is_landmark(terrain: Terrain) -> bool:
    """Anything but the open country and the lines that a world has anyway."""
    if terrain.kind == "area":
        return terrain.sprite is not None or bool(terrain.tags and "country" not in terrain.tags)
    return terrain.kind == "line" and terrain.art not in KNOWN_LINES
