"""Moves a map to the widest lattice that has its walls, as a finer one would multiply its steps."""

import numpy as np

from tilewright.grid import Flags, Window
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.edges import EdgedImage
from tilewright.io.pictures.evidence import score_of, sides_of
from tilewright.io.pictures.extent import map_around
from tilewright.io.pictures.lattice import FEWEST_CELLS, Lattice
from tilewright.io.pictures.strokes import used_lines

# Fewer changes of color than this, along an axis, may keep to every other line by chance.
FEWEST_CHANGES = 6
# A finer lattice has a grid of its own if this many times the length of its lines is drawn.
RULED = 1.25
# A wall takes up less than this share of the pitch, or it would be wider than the corridors.
WIDEST_WALL = 0.5


def coarsest(source: EdgedImage, candidate: Candidate, box: Window) -> Candidate | None:
    """The map on its widest lattice, or None if it has hollow walls that cannot be read there."""
    if (lattice := _coarser_lattice(source, candidate)) is None:
        return candidate
    coarser = _clear_map(source, lattice, box)
    pairs = zip(candidate.lattice, lattice, strict=True)
    has_thick_walls = any(wide.line_width >= fine.pitch for fine, wide in pairs)
    # Thick lines also cover edges that are no walls, so the map must be closed, and fit the edges.
    if has_thick_walls and not (coarser and coarser.is_closed and score_of(source, coarser)):
        are_hollow = candidate.lines.walls and not candidate.lines.has_grid
        return None if are_hollow else candidate
    if coarser is None or not candidate.lines.has_grid:
        return coarser or candidate
    # A grid at the finer pitch is the user's word on it.
    is_ruled = _drawn_length(source, candidate) > RULED * _drawn_length(source, coarser)
    return candidate if is_ruled else coarser


def _coarser_lattice(source: EdgedImage, candidate: Candidate) -> Lattice | None:
    is_bounded = candidate.is_closed or candidate.lines.walls is not None
    fewest, axes = FEWEST_CELLS + 1 if candidate.is_maze else FEWEST_CHANGES, []
    for axis, is_used in zip(candidate.lattice, _inner_lines_used(source, candidate), strict=True):
        lines = np.flatnonzero(np.pad(is_used, 1, constant_values=is_bounded))
        axes.append(axis.coarsest(lines) if len(lines) >= fewest else axis)
    if Lattice(*axes) == candidate.lattice:
        return None
    if candidate.lines.walls:
        # On an axis that has the right pitch already, a hollow wall passes for a thin one.
        width = max(axis.line_width for axis in axes)
        axes = [axis._replace(thickness=width / axis.pitch) for axis in axes]
    return Lattice(*axes)


def _inner_lines_used(source: EdgedImage, candidate: Candidate) -> list[Flags]:
    """By its thin walls, or else by its blocks, or else by the sides that have edges."""
    main = candidate.main_colors
    if not candidate.lines.walls and len(main) > 1:
        first, second = (candidate.palette.indices == index for index in main[:2])
        return [
            ((ours[:-1] & theirs[1:]) | (theirs[:-1] & ours[1:])).any(axis=1)
            for ours, theirs in ((first, second), (first.T, second.T))
        ]
    sides = candidate.lines.walls or sides_of(source.edges, candidate)
    if candidate.is_maze:
        return [each[1:-1] for each in used_lines(sides)]
    return [np.asarray(each[1:-1].any(axis=1)) for each in (sides.across, sides.down.T)]


def _clear_map(source: EdgedImage, lattice: Lattice, box: Window) -> Candidate | None:
    if max(axis.thickness for axis in lattice) >= WIDEST_WALL:
        return None
    found = map_around(source, lattice, box)
    return found if found and found.is_map and not found.is_split.any() else None


def _drawn_length(source: EdgedImage, candidate: Candidate) -> float:
    """Of the sides that have edges, in pixels."""
    (across, down), (rows, cols) = sides_of(source.edges, candidate), candidate.lattice
    return float(across.sum() * cols.pitch + down.sum() * rows.pitch)
