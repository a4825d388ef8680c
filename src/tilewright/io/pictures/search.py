"""Looks for the map in a screenshot or a scan: at several sizes, in several places, on several lattices."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.errors import InputError, Option
from tilewright.grid import Window
from tilewright.io.pictures.edges import EdgeMap, find_skew, group_boxes
from tilewright.io.pictures.lattice import Axis, Lattice, fit_lattices
from tilewright.io.pictures.sampling import Sampler
from tilewright.io.pictures.tracing import Tracing, trace_cells
from tilewright.scene.source_art import Placement

# A picture is first shrunk to about this many pixels a side, which is enough for most.
WORKING_SIDE = 1600
# If no map is found then, its cells may be too small, or its edges too blurred for this size.
BLURRED_FACTOR = 4
# Shrunk cells smaller than this many pixels are traced again at full size.
SMALLEST_SHRUNK_PITCH = 6
# A map with no outer wall must account for this share of the strong edges around it, or else it
# may be a part of something that is askew. One with a grid needs less.
COVERED_SHARE, COVERED_SHARE_IF_BOUNDED = 0.85, 0.5
# A later find must account for this many times as many edges to replace an earlier one.
BETTER, TIGHTER = 1.02, 0.99
LEAST_FIT_OF_LINES, LEAST_FIT_OF_BLOCKS = 0.75, 0.5
# So many cells do not fit a lattice by chance.
FEW_CELLS, MANY_CELLS = 100, 2500
WIDTH_BONUS, MAZE_BONUS = 0.25, 2
SMALLEST_TELLING, LEAST_SHARE = 64, 0.02

Shape = tuple[int, int]


class Find(NamedTuple):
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


def find_map(image: Image.Image, stated: Shape | None) -> Find:
    """With any number of cells, or with the `stated` rows and columns."""
    usual = math.ceil(max(image.size) / WORKING_SIDE)
    factors = dict.fromkeys([usual, math.ceil(usual / 2), 1, BLURRED_FACTOR * usual])
    other_shape = coarse = None
    for factor in factors:
        if coarse is not None and factor > coarse.shrunk_by:
            break
        for find in _finds(image.reduce(factor), factor, stated):
            if stated not in (None, find.tracing.window.shape):
                other_shape = other_shape or find.tracing.window.shape
            elif (
                factor == 1
                or min(axis.pitch for axis in find.tracing.lattice) >= SMALLEST_SHRUNK_PITCH
            ):
                return find
            else:
                coarse = find
    if coarse is not None:
        return coarse
    raise _not_found(stated, other_shape)


def _finds(image: Image.Image, factor: int, stated: Shape | None) -> Iterator[Find]:
    """The best map on any lattice, and then the best on the stated one."""
    edges, side = EdgeMap.of(image), max(image.size)
    if not all(len(each.at) for each in edges):
        return
    skew = find_skew(edges.strong(), side)
    if skew:
        rim = np.median(np.asarray(image)[[0, -1]], axis=(0, 1)).astype(int).tolist()
        image = image.rotate(
            math.degrees(skew), Image.Resampling.BILINEAR, True, fillcolor=tuple(rim)
        )
        edges = EdgeMap.of(image)
    sampler, boxes = Sampler(image), group_boxes(edges, side)
    if tracing := _best_tracing(sampler, edges, boxes):
        yield Find(tracing, image, factor, skew)
    if stated and (tracing := _stated_tracing(sampler, edges, boxes, stated)):
        yield Find(tracing, image, factor, skew)


def _weight(edges: EdgeMap, box: Window) -> float:
    return float(edges.within(box).weights.sum())


def _best_tracing(sampler: Sampler, edges: EdgeMap, boxes: list[Window]) -> Tracing | None:
    """The one that accounts for most edges."""
    best, most, strong = None, 0.0, edges.strong()
    for box in sorted(boxes, key=lambda box: -_weight(edges, box)):
        if _weight(edges, box) < LEAST_SHARE * edges.weights.sum():
            break
        if best and best.is_closed and best.window.area > FEW_CELLS and _covered(best).covers(box):
            continue
        for tracing in _tracings(sampler, edges, strong, box):
            score = _score(edges, tracing)
            # A caption may pass for a wall, but it adds next to nothing to the score.
            is_tighter = best and best.is_maze and tracing.window.area < best.window.area
            is_better = score > most * (TIGHTER if is_tighter else BETTER)
            if is_better and _is_whole(tracing, strong, box, sampler.box):
                best, most = tracing, score
    return best


def _is_whole(tracing: Tracing, strong: EdgeMap, box: Window, picture: Window) -> bool:
    """Whether it is more than a part of something larger that fits the lattice by chance."""
    is_large = tracing.window.area >= SMALLEST_TELLING
    if tracing.is_maze and is_large:
        return True
    if tracing.is_closed or (tracing.has_grid and is_large):
        share = COVERED_SHARE_IF_BOUNDED
        return _covers(tracing, strong, box if is_large else picture, share)
    return _covers(tracing, strong, picture, COVERED_SHARE)


def _covered(tracing: Tracing) -> Window:
    """Its pixels, with the outer halves of its outer lines."""
    return tracing.box.grown(math.ceil(max(axis.pitch for axis in tracing.lattice) / 3))


def _covers(tracing: Tracing, edges: EdgeMap, box: Window, share: float) -> bool:
    return _weight(edges, _covered(tracing)) >= share * _weight(edges, box)


def _score(edges: EdgeMap, tracing: Tracing) -> float:
    """The edges that lie on its lines, less the others. A finer lattice gets more by chance."""
    total = 0.0
    for each, axis in zip(
        edges.within(_covered(tracing)).without_marks(), tracing.lattice, strict=True
    ):
        fit = axis.fit(each)
        if fit < (LEAST_FIT_OF_LINES if tracing.lines else LEAST_FIT_OF_BLOCKS):
            return 0
        total += fit * each.weight.sum() * axis.pitch**WIDTH_BONUS
    return total * (MAZE_BONUS if tracing.is_maze else 1)


def _tracings(sampler: Sampler, edges: EdgeMap, strong: EdgeMap, box: Window) -> Iterator[Tracing]:
    """Those of parts of the box, and one of all of it: on the likeliest lattice that fits.

    A later lattice replaces that one only by leaving nothing over.
    """
    doubtful = None
    for lattice in fit_lattices(edges.within(box).without_marks(), box):
        tracing = trace_cells(sampler, strong, lattice, box, is_stated=False)
        if tracing is None or not tracing.is_map:
            continue
        is_whole, is_clean = (
            _covers(tracing, strong, box, COVERED_SHARE),
            not tracing.is_split.any(),
        )
        if is_whole and not is_clean:
            doubtful = doubtful or tracing
        else:
            yield tracing
            if is_whole and doubtful and tracing.is_inked.sum() <= doubtful.is_inked.sum():
                doubtful = None
        is_sure = is_clean and (is_whole or tracing.is_closed)
        if tracing.window.area > (FEW_CELLS if is_sure else MANY_CELLS):
            break
    if doubtful is not None:
        yield doubtful


def _stated_tracing(
    sampler: Sampler, edges: EdgeMap, boxes: list[Window], shape: Shape
) -> Tracing | None:
    """On a lattice that the edges suggest, or on one that divides the picture or a box evenly."""
    strong, tracings = edges.strong(), []
    for box in (sampler.box, *boxes):
        fitted = [
            each
            for each in fit_lattices(edges.within(box).without_marks(), box)
            if each.cells_in(box).shape == shape
        ]
        even = Lattice(
            *(
                Axis(first, length / count)
                for first, length, count in zip(box, box.shape, shape, strict=False)
            )
        )
        for lattice in (*fitted, even):
            tracing = trace_cells(sampler, strong, lattice, box, is_stated=True)
            if tracing is not None and tracing.is_map:
                tracings.append(tracing)
    whole = [
        each
        for each in tracings
        if _weight(strong, each.box.grown(2))
        >= COVERED_SHARE_IF_BOUNDED * _weight(strong, sampler.box)
    ]
    return min(whole, key=lambda each: len(each.unclear_cells) + each.is_inked.sum(), default=None)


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
        f"Found {what} in the picture. It needs walls in straight rows and columns, seen flat. Crop "
        "it to the map, or leave out ",
        Option("cells"),
        " to read each pixel as a cell, which suits any shape of maze.",
    )
