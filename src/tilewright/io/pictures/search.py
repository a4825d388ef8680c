"""Looks for the map in a screenshot or a scan: at several sizes and places, on several lattices."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.errors import InputError, Option
from tilewright.grid import Window
from tilewright.io.pictures.edges import EdgeMap, find_skew, group_boxes
from tilewright.io.pictures.extent import map_around, map_within
from tilewright.io.pictures.lattice import Axis, Lattice, fit_lattices
from tilewright.io.pictures.tracing import Tracing
from tilewright.scene.source_art import Placement

Shape = tuple[int, int]

# A picture is first shrunk to about this many pixels a side, which is enough for most. If no map
# is found then, its cells may be too small, or else its edges too blurred by that factor.
WORKING_SIDE, BLURRED_FACTOR = 1600, 4
# Pixels to a cell of a shrunk picture: the fewest that are traced, and the fewest that show lines.
SMALLEST_TRACED, SMALLEST_SURE = 3, 6
# A box with less of the picture's edges is not looked into.
LEAST_SHARE = 0.02
# A map must account for this share of the strong edges around it, or else it may be a part of
# something that is askew. One that has an outer wall or a grid needs less.
COVERED_SHARE, BOUNDED_COVERED_SHARE = 0.85, 0.5
# A map of FEW_CELLS is no chance likeness. No other lattice is tried for one of ENOUGH_CELLS that
# are all clear, or for any of MANY_CELLS.
FEW_CELLS, ENOUGH_CELLS, MANY_CELLS = 64, 100, 2500
# Of `Axis.fit`. Blocks are checked by their colors too, and may hold letters.
LEAST_FIT_OF_LINES, LEAST_FIT_OF_BLOCKS = 0.75, 0.5
# A score grows with this power of the pitch, as finer lattices fit by chance, and by that factor
# for a walled maze.
PITCH_POWER, MAZE_BONUS = 0.25, 2
# To replace the best so far, a score must be so many times its own. A maze is also replaced by a
# smaller one that is as good, as a caption may have passed for its outer wall.
BETTER, AS_GOOD = 1.02, 0.99


class FoundMap(NamedTuple):
    """A map, the shrunk and straightened picture that it was traced in, and how that was made."""

    tracing: Tracing
    image: Image.Image
    shrunk_by: int
    skew: float

    def placement(self, original: Image.Image) -> Placement:
        """Where the cells lie in the picture as it was."""
        (rows, cols), factor = self.tracing.lattice, self.shrunk_by
        cos, sin = math.cos(self.skew), math.sin(self.skew)
        x, y = cols.first - self.image.width / 2, rows.first - self.image.height / 2
        middle_x, middle_y = (-(-side // factor) / 2 for side in original.size)
        return Placement(
            (factor * (middle_x + x * cos - y * sin), factor * (middle_y + x * sin + y * cos)),
            (factor * cols.pitch * cos, factor * cols.pitch * sin),
            (-factor * rows.pitch * sin, factor * rows.pitch * cos),
        )


def find_map(image: Image.Image, stated: Shape | None) -> FoundMap:
    """With any number of cells, or with the `stated` rows and columns."""
    usual = math.ceil(max(image.size) / WORKING_SIDE)
    unsure, other_shape = None, None
    for factor in dict.fromkeys([usual, math.ceil(usual / 2), 1, BLURRED_FACTOR * usual]):
        if unsure is not None and factor > unsure.shrunk_by:
            break
        search = _Search(image, factor)
        tracing = search.best_map()
        if stated is not None and (tracing is None or tracing.window.shape != stated):
            other_shape = other_shape or (tracing and tracing.window.shape)
            tracing = search.stated_map(stated)
        if tracing is None:
            continue
        found = FoundMap(tracing, search.image, factor, search.skew)
        is_clear_maze = tracing.wall is not None and not tracing.unclear_cells
        if factor == 1 or is_clear_maze or _smaller_pitch(tracing.lattice) >= SMALLEST_SURE:
            return found
        unsure = found
    if unsure is None:
        raise _not_found(stated, other_shape)
    return unsure


class _Search:
    """In a picture that is shrunk by a whole factor, and straightened."""

    def __init__(self, original: Image.Image, factor: int) -> None:
        self.image, self._is_shrunk = original.reduce(factor), factor > 1
        self._edges, side = EdgeMap.of(self.image), max(self.image.size)
        has_edges = all(len(each.at) for each in self._edges)
        self.skew = find_skew(self._edges.strong(), side) if has_edges else 0
        if self.skew:
            paper = tuple(np.median(np.asarray(self.image)[[0, -1]], (0, 1)).astype(int).tolist())
            degrees, resampling = math.degrees(self.skew), Image.Resampling.BILINEAR
            self.image = self.image.rotate(degrees, resampling, expand=True, fillcolor=paper)
            self._edges = EdgeMap.of(self.image)
        self._picture = Window(0, 0, self.image.height, self.image.width)
        self._strong = self._edges.strong()
        weights = {box: self._edges.weight_in(box) for box in group_boxes(self._edges, side)}
        least = LEAST_SHARE * max(weights.values(), default=0)
        self._boxes = sorted((b for b in weights if weights[b] >= least), key=lambda b: -weights[b])

    def best_map(self) -> Tracing | None:
        """The one that accounts for most edges."""
        best: Tracing | None = None
        most = 0.0
        for box in self._boxes:
            is_settled = best and best.is_closed and best.window.area > ENOUGH_CELLS
            lattices = self._lattices_in(box)
            if best and is_settled and _with_outer_lines(best).covers(box):
                # Without the clutter around it, a wider pitch may show.
                lattices = [each for each in lattices if each.area > 1.5 * best.lattice.area]
            for tracing, score in self._maps_in(box, lattices):
                is_smaller = best and best.is_maze and tracing.window.area < best.window.area
                if score > most * (AS_GOOD if is_smaller else BETTER) and self._is_whole(
                    tracing, box
                ):
                    best, most = tracing, score
        return best

    def stated_map(self, shape: Shape) -> Tracing | None:
        """On a lattice that the edges suggest, or on one that divides a box evenly."""
        maps = []
        for box in (self._picture, *self._boxes):
            (rows, cols), (height, width) = shape, box.shape
            even = Lattice(Axis(box.top, height / rows), Axis(box.left, width / cols))
            for lattice in (*self._lattices_in(box), even):
                if lattice.cells_in(box).shape == shape and self._can_trace(lattice):
                    tracing = map_within(self.image, self._strong, lattice, box)
                    if tracing and tracing.is_map and self._score(tracing):
                        maps.append(tracing)
        whole = [each for each in maps if self._covers(each, self._picture, BOUNDED_COVERED_SHARE)]
        return min(
            whole, key=lambda each: (len(each.unclear_cells), -self._score(each)), default=None
        )

    def _lattices_in(self, box: Window) -> list[Lattice]:
        return fit_lattices(self._edges.within(box).without_marks(), box)

    def _can_trace(self, lattice: Lattice) -> bool:
        return _smaller_pitch(lattice) >= (SMALLEST_TRACED if self._is_shrunk else 1) - 0.01

    def _maps_in(self, box: Window, lattices: list[Lattice]) -> Iterator[tuple[Tracing, float]]:
        """With their scores. One with split cells counts only if no finer lattice does better."""
        doubtful = None
        for lattice in filter(self._can_trace, lattices):
            tracing = map_around(self.image, self._strong, lattice, box)
            if tracing is None or not tracing.is_map or not (score := self._score(tracing)):
                continue
            is_whole, is_clean = self._covers(tracing, box), not tracing.is_split.any()
            if is_whole and not is_clean:
                doubtful = doubtful or (tracing, score)
            else:
                yield tracing, score
                if is_whole and doubtful and tracing.is_inked.sum() <= doubtful[0].is_inked.sum():
                    doubtful = None
            is_sure = is_clean and (is_whole or tracing.is_closed)
            if tracing.window.area > (ENOUGH_CELLS if is_sure else MANY_CELLS):
                break
        if doubtful is not None:
            yield doubtful

    def _score(self, tracing: Tracing) -> float:
        """The weight of the edges that lie on its lines, less the others. 0 if they fit badly."""
        edges = self._edges.within(_with_outer_lines(tracing)).without_marks()
        total = 0.0
        for each, axis in zip(edges, tracing.lattice, strict=True):
            fit = axis.fit(each, has_lines=tracing.lines.has_grid or bool(tracing.lines.walls))
            if fit < (LEAST_FIT_OF_LINES if tracing.lines.walls else LEAST_FIT_OF_BLOCKS):
                return 0
            total += fit * axis.coherence * each.weight.sum() * axis.pitch**PITCH_POWER
        return total * (MAZE_BONUS if tracing.is_maze else 1)

    def _is_whole(self, tracing: Tracing, box: Window) -> bool:
        """Whether it is more than a part of something larger that fits the lattice by chance."""
        if _smaller_pitch(tracing.lattice) < SMALLEST_TRACED and tracing.unclear_cells:
            return False  # nearly any picture fits so fine a lattice nearly everywhere
        is_large = tracing.window.area >= FEW_CELLS
        if tracing.is_maze and is_large:
            return True
        if tracing.is_closed or (tracing.lines.has_grid and is_large):
            return self._covers(tracing, box if is_large else self._picture, BOUNDED_COVERED_SHARE)
        return self._covers(tracing, self._picture)

    def _covers(self, tracing: Tracing, box: Window, share: float = COVERED_SHARE) -> bool:
        weight_in = self._strong.weight_in
        return weight_in(_with_outer_lines(tracing)) >= share * weight_in(box)


def _smaller_pitch(lattice: Lattice) -> float:
    return min(axis.pitch for axis in lattice)


def _with_outer_lines(tracing: Tracing) -> Window:
    """Its pixels, with the outer halves of its outer lines."""
    return tracing.box.grown(math.ceil(max(axis.pitch for axis in tracing.lattice) / 3))


def _not_found(stated: Shape | None, found: Shape | None) -> InputError:
    if stated is not None and found is not None:
        return InputError(
            f"The picture's walls do not fit {stated[0]} rows and {stated[1]} columns, but they "
            f"fit {found[0]} and {found[1]}. Give ",
            Option("cells", f"{found[0]},{found[1]}"),
            ".",
        )
    what = "no lattice" if stated is None else f"no lattice of {stated[0]} × {stated[1]} cells"
    return InputError(
        f"Found {what} in the picture. It needs walls in straight rows and columns, seen flat. "
        "Crop it to the map, or leave out ",
        Option("cells"),
        " to read each pixel as a cell, which suits any shape of maze.",
    )
