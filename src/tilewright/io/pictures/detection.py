"""Looks for the map in a screenshot or a scan: at several sizes and places, on several lattices."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from tilewright.errors import InputError, Option
from tilewright.grid import Window
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.coarsening import coarsest
from tilewright.io.pictures.edges import EdgedImage, group_boxes, straightened
from tilewright.io.pictures.evidence import (
    BOUNDED_COVERED_SHARE,
    EXACT_COHERENCE,
    FEW_CELLS,
    OBLONG,
    covers,
    gain_of,
    has_drawn_rim,
    has_gridded_walls,
    is_whole_map,
    score_of,
    shows_its_pitch,
    with_outer_lines,
)
from tilewright.io.pictures.extent import map_around, map_within
from tilewright.io.pictures.lattice import Axis, Lattice, fit_lattices
from tilewright.io.pictures.page_frame import without_page_frames
from tilewright.io.pictures.ranking import (
    WIDER,
    Scored,
    clears_up,
    is_better,
    is_frame_its_own,
    is_part_of,
)
from tilewright.scene.source_art import Placement

Shape = tuple[int, int]

# A picture is first shrunk to about this many pixels a side, which is enough for most maps.
WORKING_SIDE = 1600
# In the last try it is shrunk this many times more, as its edges may be too blurred to find.
BLURRED_FACTOR = 4
# It must then be a clear maze of so many cells.
FEWEST_BLURRED_CELLS = 25
# In a shrunk picture, cells of fewer pixels than this are left to a larger try.
SMALLEST_READ = 3
# Below this many pixels, they may hide thin lines, so a larger try checks all but a clear maze.
SMALLEST_SURE = 6
# A box with less than this share of the picture's edges is not looked into.
LEAST_SHARE = 0.02
# A map of this many cells that are all clear needs no other lattice tried.
ENOUGH_CELLS = 100
# Nor does any of this many, as each finer one takes longer.
MANY_CELLS = 2500
# Dots and arrows leave at least this share of the edges uncolored.
MARKLESS_SHARE = 0.85
# A lattice needs this coherence for unclear cells to be put down to an arrow, or for a few cells
# to be believed that are oblong or have no outer wall.
SURE_COHERENCE = 0.85


class FoundMap(NamedTuple):
    """A map, the shrunk and straightened picture that it was found in, and how that was made."""

    candidate: Candidate
    image: Image.Image
    shrunk_by: int
    skew: float

    def placement(self, original: Image.Image) -> Placement:
        """Where the cells lie in the picture as it was."""
        (rows, cols), factor = self.candidate.lattice, self.shrunk_by
        cos, sin = math.cos(self.skew), math.sin(self.skew)
        x, y = cols.first - self.image.width / 2, rows.first - self.image.height / 2
        middle_x, middle_y = (-(-side // factor) / 2 for side in original.size)
        return Placement(
            (factor * (middle_x + x * cos - y * sin), factor * (middle_y + x * sin + y * cos)),
            (factor * cols.pitch * cos, factor * cols.pitch * sin),
            (-factor * rows.pitch * sin, factor * rows.pitch * cos),
        )


def find_map(image: Image.Image, stated: Shape | None, *, is_quick: bool = False) -> FoundMap:
    """With any number of cells, or the `stated` rows and columns. A quick look tries one size."""
    usual = math.ceil(max(image.size) / WORKING_SIDE)
    unsure, other_shape = None, None
    factors = [usual] if is_quick else [usual, math.ceil(usual / 2), 1, BLURRED_FACTOR * usual]
    for factor in dict.fromkeys(factors):
        if unsure is not None and factor > unsure.shrunk_by:
            break
        source, skew = straightened(image.reduce(factor))
        detector = _Detector(source, is_shrunk=factor > 1)
        candidate = detector.best_map_allowing_for_frame()
        # So much is lost in the last try that sharp lines could pass for blocks.
        if candidate and factor > usual and not _is_clear_when_shrunk(candidate):
            candidate = None
        if stated is not None and (candidate is None or candidate.window.shape != stated):
            other_shape = other_shape or (candidate and candidate.window.shape)
            candidate = detector.stated_map(stated)
        if candidate is None:
            continue
        found = FoundMap(candidate, source.image, factor, skew)
        is_coarse = candidate.lattice.smaller_pitch >= SMALLEST_SURE
        if factor == 1 or is_coarse or (candidate.is_clear_maze and not candidate.lines.walls):
            return found
        unsure = found
    if unsure is None:
        raise lattice_not_found(stated, other_shape)
    return unsure


class _Detector:
    """In a picture that is shrunk by a whole factor, and straightened."""

    def __init__(self, source: EdgedImage, *, is_shrunk: bool) -> None:
        self.source, self._is_shrunk = source, is_shrunk
        weights = {box: source.edges.weight_in(box) for box in group_boxes(source)}
        least = LEAST_SHARE * max(weights.values(), default=0)
        self._boxes = sorted((b for b in weights if weights[b] >= least), key=lambda b: -weights[b])

    def best_map_allowing_for_frame(self) -> Candidate | None:
        """The best map within a page frame, unless the frame is its extent or its outer wall."""
        inner = None
        for content in without_page_frames(self.source):
            found = _Detector(content, is_shrunk=self._is_shrunk).best_map()
            # The rim of a grid may pass for an outer wall, and the true one for a frame.
            if found is not None and found.is_closed and not found.lines.has_grid:
                return found
            inner = inner or found
        whole = self.best_map()
        if whole is None or inner is None:
            return whole or inner
        return whole if is_frame_its_own(self.source, whole, inner) else inner

    def best_map(self) -> Candidate | None:
        """The one that accounts for most edges."""
        best: Scored | None = None
        rivals = []
        for box in self._boxes:
            lattices = self._lattices_in(box)
            if best and _is_settled(best.candidate, box):
                # Without the clutter around it, a wider pitch may show.
                lattices = [a for a in lattices if a.area > WIDER * best.candidate.lattice.area]
            for found in self._maps_in(box, lattices):
                is_ahead = best is None or is_better(self.source, found, best)
                if is_ahead and self._is_acceptable(found.candidate, box):
                    best = found
                elif found.candidate.is_clear_maze:
                    rivals.append(found)
        if best is None or self._has_better_rival(best, rivals):
            return None
        return self._with_cut_off_wall(best.candidate)

    def _with_cut_off_wall(self, maze: Candidate) -> Candidate:
        """A straight corridor from gate to gate may leave an outer wall outside the maze's box.

        What is left may look closed too, by itself or with the margin as its outer wall.
        """
        if not maze.is_maze or maze.window.area >= FEW_CELLS:
            return maze
        box = maze.lattice.box_of(maze.window.grown(2)).within(self.source.box)
        if (found := self._map_on(maze.lattice, box)) is None:
            return maze
        wider, source = found.candidate, self.source
        has_own_rim = wider.is_clear_maze and has_drawn_rim(source, wider)
        is_whole = has_own_rim and not has_drawn_rim(source, maze)
        return wider if is_whole or is_part_of(source, maze, wider) else maze

    def _has_better_rival(self, best: Scored, rivals: list[Scored]) -> bool:
        """Whether a small map fits worse than a maze that was rejected only for its few walls."""
        return best.candidate.window.area < FEW_CELLS and any(
            score > best.score
            and rival.lattice.coherence > best.candidate.lattice.coherence
            and not shows_its_pitch(self.source, rival)
            for rival, score in rivals
        )

    def stated_map(self, shape: Shape) -> Candidate | None:
        """On a lattice that the edges suggest, or on one that divides a box evenly."""
        maps = []
        frames = filter(None, (self.source.edges.frame_in(box) for box in self._boxes))
        for box in dict.fromkeys([self.source.box, *self._boxes, *frames]):
            (rows, cols), (height, width) = shape, box.shape
            even = Lattice(Axis(box.top, height / rows), Axis(box.left, width / cols))
            for lattice in (*self._lattices_in(box), even):
                if lattice.cells_in(box).shape == shape and self._can_read(lattice):
                    maps += self._maps_within(lattice, box)
        # Blur can leave edges anywhere, so cells that are all clear need not fit them.
        maps = [each for each in maps if each.score or not each.candidate.unclear_cells]
        source = self.source
        kept = [a for a in maps if covers(source, a.candidate, source.box, BOUNDED_COVERED_SHARE)]
        best = min(kept, key=lambda a: (len(a.candidate.unclear_cells), -a.score), default=None)
        return best.candidate if best else None

    def _maps_within(self, lattice: Lattice, box: Window) -> list[Scored]:
        """If the edges do not fit its lines, those may be the middles of hollow walls."""
        found = map_within(self.source, lattice, box)
        maps = [Scored(found, score_of(self.source, found))] if found and found.is_map else []
        if not (maps and maps[0].score):
            thick = Lattice(*map(Axis.spanning, lattice, self.source.edges.within(box).long()))
            found = map_within(self.source, thick, box)
            if (
                found
                and found.is_map
                and found.lines.walls
                and (score := score_of(self.source, found))
            ):
                maps.append(Scored(found, score))
        return maps

    def _lattices_in(self, box: Window) -> list[Lattice]:
        edges = self.source.edges.within(box)
        plain = edges.without_marks()
        lattices = fit_lattices(plain, box)
        # What is colored may be the rooms of a map, and no drawn route.
        if plain.weights.sum() < MARKLESS_SHARE * edges.weights.sum():
            lattices += [a for a in fit_lattices(edges, box) if not any(map(a.is_like, lattices))]
        return lattices

    def _can_read(self, lattice: Lattice) -> bool:
        return round(lattice.smaller_pitch, 1) >= (SMALLEST_READ if self._is_shrunk else 1)

    def _maps_in(self, box: Window, lattices: list[Lattice]) -> Iterator[Scored]:
        """One with unclear cells counts only if no finer lattice does better."""
        unclear: Scored | None = None
        for lattice in filter(self._can_read, lattices):
            if (found := self._map_on(lattice, box)) is None:
                continue
            candidate = found.candidate
            covers_box, is_clean = covers(self.source, candidate, box), not candidate.unclear_cells
            is_unlikely = lattice.aspect >= OBLONG or not candidate.is_closed
            may_be_chance = candidate.window.area < FEW_CELLS and is_unlikely
            if (may_be_chance or not is_clean) and lattice.coherence < SURE_COHERENCE:
                continue
            if covers_box and not is_clean:
                unclear = unclear or found
            else:
                yield found
                if unclear and covers_box and clears_up(self.source, candidate, unclear.candidate):
                    unclear = None
            is_sure = is_clean and (covers_box or candidate.is_closed)
            if candidate.window.area > (ENOUGH_CELLS if is_sure else MANY_CELLS):
                break
        if unclear is not None:
            yield unclear

    def _map_on(self, lattice: Lattice, box: Window) -> Scored | None:
        """On this lattice or a coarser one."""
        fine = map_around(self.source, lattice, box)
        # Lines that are no map yet may be hollow walls, whose small cells a dot has split.
        if fine is None or not (fine.is_map or fine.lines.walls):
            return None
        if not (score := score_of(self.source, fine)) or has_gridded_walls(self.source, fine):
            return None
        found = coarsest(self.source, fine, box)
        return Scored(found, score * gain_of(found, fine)) if found and found.is_map else None

    def _is_acceptable(self, candidate: Candidate, box: Window) -> bool:
        # Nearly any picture fits so fine a lattice nearly everywhere, with its blur as more colors.
        is_soft = len(candidate.main_colors) > 2 and candidate.lattice.coherence < EXACT_COHERENCE
        is_tiny = candidate.lattice.smaller_pitch < SMALLEST_READ
        if is_tiny and (is_soft or candidate.unclear_cells):
            return False
        return shows_its_pitch(self.source, candidate) and is_whole_map(self.source, candidate, box)


def _is_settled(best: Candidate, box: Window) -> bool:
    is_large = best.window.area > ENOUGH_CELLS
    return best.is_closed and is_large and with_outer_lines(best).covers(box)


def _is_clear_when_shrunk(candidate: Candidate) -> bool:
    """In a small maze the few walls that are left may fit another lattice by chance."""
    is_large = candidate.window.area >= FEWEST_BLURRED_CELLS
    return candidate.is_clear_maze and is_large and not candidate.has_narrow_cells


def lattice_not_found(stated: Shape | None = None, found: Shape | None = None) -> InputError:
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
        f"Crop it to the map{', or give its rows and columns' if stated is None else ''}. Or leave "
        "out ",
        Option("cells"),
        " to read each pixel as a cell, which suits any shape of maze.",
    )
