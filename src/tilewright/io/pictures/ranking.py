"""Which of two readings of a picture is the better, where their scores alone would mislead."""

from typing import NamedTuple

import numpy as np

from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.edges import EdgedImage
from tilewright.io.pictures.evidence import FEW_CELLS, OBLONG, has_drawn_rim, shows_its_pitch
from tilewright.io.pictures.lattice import AS_COHERENT, THINNEST_CORRIDOR

# A score must be this many times the best so far to replace it.
BETTER = 1.02
# But a maze yields to a smaller one that is as good: a caption may have passed for its outer wall.
AS_GOOD = 0.99
# Square cells need only this share of the score of oblong ones.
NEARLY_AS_GOOD = 0.9
# A lattice is another one if its cells have this many times the area.
WIDER = 1.5
# Two maps end at the same place if they do so within this many pixels.
SAME_PLACE = 3


class Scored(NamedTuple):
    candidate: Candidate
    score: float


def is_better(source: EdgedImage, new: Scored, best: Scored) -> bool:
    fewer, more = sorted((best.candidate, new.candidate), key=lambda each: each.window.area)
    moved_sides = _count_moved_sides(fewer, more)
    if is_part_of(source, fewer, more) or (not moved_sides and _is_too_coarse(fewer, more)):
        return new.candidate is more
    squarer, longer = sorted((best, new), key=lambda each: each.candidate.lattice.aspect)
    if not moved_sides and _is_likelier_square(squarer, longer):
        return new is squarer
    has_lost_a_row = best.candidate.is_maze and moved_sides == 1 and new.candidate is fewer
    return new.score > best.score * (AS_GOOD if has_lost_a_row else BETTER)


def _is_likelier_square(squarer: Scored, longer: Scored) -> bool:
    """A small maze has so few edges that oblong cells may fit them as well as its own."""
    is_oblong = longer.candidate.lattice.aspect >= OBLONG * squarer.candidate.lattice.aspect
    is_small = longer.candidate.window.area < FEW_CELLS and squarer.candidate.is_clear_maze
    return is_oblong and is_small and squarer.score > NEARLY_AS_GOOD * longer.score


def _count_moved_sides(first: Candidate, second: Candidate) -> int:
    return sum(abs(a - b) > SAME_PLACE for a, b in zip(first.box, second.box, strict=True))


def _is_too_coarse(fewer: Candidate, more: Candidate) -> bool:
    """Sides that are half walled are a sign of smaller cells."""
    is_clearer = more.is_clear_maze and fewer.is_maze and not fewer.is_clear_maze
    return bool(is_clearer and more.lines.walls and fewer.lattice.area > WIDER * more.lattice.area)


def is_part_of(source: EdgedImage, fewer: Candidate, more: Candidate) -> bool:
    """Whether one is a part of the other. A part may score higher, being further from a caption."""
    if fewer.window.area >= more.window.area or not fewer.lattice.is_like(more.lattice):
        return False
    if fewer.is_maze and more.is_maze:
        # A straight corridor from gate to gate parts a maze, and one part may look closed alone.
        return _count_moved_sides(fewer, more) == 1 and has_drawn_rim(source, more)
    # A field's wall is known once it holds both ends.
    if more.wall is None or more.is_closed or fewer.is_closed or fewer.lines.walls:
        return False
    if _is_bounded(fewer) and not more.is_framed:
        return False  # what lies beyond a frame or a grid is a key or a button
    return fewer.wall is None or _blocks_in(fewer) < _blocks_in(more)


def _is_bounded(field: Candidate) -> bool:
    return field.is_framed or field.lines.has_grid


def _blocks_in(field: Candidate) -> int:
    return int(np.count_nonzero((field.palette.indices == field.wall) & ~field.is_inked))


def clears_up(source: EdgedImage, finer: Candidate, unclear: Candidate) -> bool:
    """Whether a clear reading replaces an unclear one. It must lose no wall to its cells."""
    has_no_more_ink = finer.is_inked.sum() <= unclear.is_inked.sum()
    is_as_closed = finer.is_maze or not unclear.is_maze
    return bool(has_no_more_ink and is_as_closed and shows_its_pitch(source, finer))


def is_frame_its_own(source: EdgedImage, whole: Candidate, inner: Candidate) -> bool:
    """Whether the map that takes in a seeming page frame is better than the one within it."""
    is_bounded = inner.is_framed or inner.is_closed
    if whole.lattice.coherence < AS_COHERENT * inner.lattice.coherence:
        return False
    if inner.is_closed and not (whole.lines.has_grid and has_drawn_rim(source, whole)):
        return False
    if inner.is_closed and _count_moved_sides(whole, inner) == 1:
        return False  # one side of the frame lies on the lattice by chance
    if whole.lattice.is_like(inner.lattice):
        return whole.is_closed or not is_bounded
    # The outline of a hollow outer wall looks like a frame.
    if whole.lines.walls and min(axis.thickness for axis in whole.lattice) > THINNEST_CORRIDOR:
        return whole.is_clear_maze and not inner.is_closed
    # So does a thin one of blocks, and then little is left within it.
    return whole.is_closed and not (whole.lines.walls or is_bounded)
