"""Where a route begins and ends in a picture: at dots and arrows, at letters, or at the gates."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.geometry import rim_sides
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.color_names import GOAL, START, ColorNames
from tilewright.io.pictures.detection import WORKING_SIDE
from tilewright.io.pictures.edges import connected_groups, image_box
from tilewright.io.pictures.evidence import is_piece_of_wall
from tilewright.io.pictures.labels import shape_of_label
from tilewright.io.pictures.marks import Mark, find_marks, without_patterns
from tilewright.io.pictures.outer_wall import gates_of
from tilewright.io.pictures.roles import USUAL_ROLES, End, sure_ends, with_label, with_roles
from tilewright.io.pictures.shapes import (
    drawing_box,
    shape_in_cell,
    shape_of_mark,
)
from tilewright.io.pictures.templates import PLAIN, UNKNOWN

# An arrow is at most this many cells long, or in a large map that share of its side.
LONGEST_CELLS, LONGEST_SHARE = 4, 0.15
# A mark is at least this many cells wide, or that many pixels. A fringe between colors is narrower.
NARROWEST, WIDE_ENOUGH = 0.2, 4
# Within the map it covers at most this many cells, blur included. What is larger is terrain.
LARGEST_AREA = 1.6
# Outside the map it lies within this many cells of its gate.
FARTHEST = 2
# An end that is fewer cells than this from a gate stands for that gate.
AT_A_GATE = 2
# Of a picture with a pixel to a cell, a mark covers at most this share.
LARGEST_SHARE = 0.02


def ends_among_pixels(image: Image.Image, names: ColorNames, *, is_soft: bool) -> list[End]:
    """Each lies on the one of its mark's pixels that is nearest to the middle."""
    # In a soft picture a mark has several pixels, so a large one can be searched at a lower cost.
    factor = math.ceil(max(image.size) / WORKING_SIDE) if is_soft else 1
    shrunk = image.reduce(factor)
    box = image_box(shrunk)
    longest = max(1, LONGEST_SHARE * max(shrunk.size))
    marks = find_marks(shrunk, box, gap=2 if is_soft else 1, longest=longest)
    placed = []
    for mark in without_patterns(marks):
        # In a sharp picture, a color that the legend names means that on each of its pixels.
        is_named = not is_soft and mark.color in names.codes
        if len(mark.ys) <= max(1, LARGEST_SHARE * box.area) and not is_named:
            y, x = mark.middle
            nearest = np.hypot(mark.ys + 0.5 - y, mark.xs + 0.5 - x).argmin()
            placed.append((mark, Cell(int(mark.ys[nearest]), int(mark.xs[nearest]))))
    # Where each pixel is set by hand, any colors but the usual pair are as likely to be terrain.
    hues = {mark.hue for mark, _ in placed}
    if not (is_soft or hues >= USUAL_ROLES.keys() or hues & names.hues.keys()):
        return []
    drawing = drawing_box(shrunk, [mark for mark, _ in placed]) if placed else box
    ends = _ends_at_marks(shrunk, placed, names, drawing)
    # Labels are not read without cells, so two plain dots may have labels that say which starts.
    if len(ends) == 2:
        ends = [with_label(end, UNKNOWN) for end in ends]
    return [_enlarged(end, factor) for end in with_roles(ends, names)]


def _enlarged(end: End, factor: int) -> End:
    mark = end.mark and end.mark._replace(ys=end.mark.ys * factor, xs=end.mark.xs * factor)
    return end._replace(cell=Cell(end.cell.row * factor, end.cell.col * factor), mark=mark)


def ends_on_lattice(image: Image.Image, candidate: Candidate, names: ColorNames) -> list[End]:
    """A mark outside a maze stands for the gate beside it. Any other there is a button or a key."""
    narrow, wide = sorted(axis.pitch for axis in candidate.lattice)
    side = max(candidate.box.shape)
    longest = max(min(LONGEST_CELLS * wide, side / 2), LONGEST_SHARE * side)
    has_gates = candidate.is_closed or candidate.lines.walls is not None
    around = candidate.box.grown(round(longest + FARTHEST * wide) if has_gates else 0)
    around = around.within(image_box(image))
    marks = find_marks(image, around, gap=max(1, round(narrow / 6)), longest=longest)
    wall_hues = {mark.hue for mark in marks if is_piece_of_wall(candidate, mark)}
    marks = [mark for mark in marks if mark.hue not in wall_hues]
    inside = [mark for mark in marks if _is_inside(mark, candidate)]
    cells = {
        id(mark): _cell_of(mark, candidate) for mark in (inside if len(inside) >= 2 else marks)
    }
    # Obstacles of a hue are a pattern also if most of them are too large for an end.
    near = [mark for mark in marks if cells.get(id(mark)) or _is_inside(mark, candidate)]
    placed = [
        (mark, cell)
        for mark in without_patterns(near)
        if (cell := cells[id(mark)]) and min(mark.box.shape) >= min(NARROWEST * narrow, WIDE_ENOUGH)
    ]
    ends = _ends_at_marks(image, placed, names, candidate.box) or _lettered_ends(image, candidate)
    if len(ends) == 1 and not names.ends_given:
        ends = _with_free_gate(ends[0], candidate)
    if len(ends) <= 2:
        ends = [
            with_label(end, shape_of_label(image, candidate, end.cell, end.mark)) for end in ends
        ]
    is_mere_ink = len(ends) == 1 and not ends[0].mark and ends[0].shape not in (START, GOAL)
    return [] if is_mere_ink else with_roles(ends, names)


def _lettered_ends(image: Image.Image, candidate: Candidate) -> list[End]:
    cells = np.argwhere(candidate.is_inked & (candidate.palette.indices != candidate.wall))
    lettered = [Cell(*cell) for cell in cells.tolist()] if len(cells) <= 2 else []
    return [End(cell, shape_in_cell(image, candidate, cell)) for cell in lettered]


def _with_free_gate(end: End, candidate: Candidate) -> list[End]:
    """Add the gate that is away from this end, if there is just one. They are in reading order."""
    cells = np.argwhere(_openings(candidate) & candidate.is_closed)
    groups = connected_groups(cells[:, 0], cells[:, 1], 1) if len(cells) else cells[:, 0]
    gates = [cells[groups == group] for group in np.unique(groups)]
    free = [gate for gate in gates if np.hypot(*(gate - end.cell).T).min() >= AT_A_GATE]
    # Unreadable ink at one of two gates is a stray part of an arrow or a label, and marks no cell.
    if len(free) != 1 or (len(gates) > 1 and not end.mark and end.shape not in (START, GOAL)):
        return [end]
    # A plain dot and a bare gate are not alike, so the upper one cannot simply start.
    is_unclear = end.shape == PLAIN and end.hue not in USUAL_ROLES
    gate = End(Cell(*free[0][len(free[0]) // 2].tolist()), PLAIN)
    return sorted([end._replace(shape=UNKNOWN) if is_unclear else end, gate], key=lambda a: a.cell)


def _is_inside(mark: Mark, candidate: Candidate) -> bool:
    overhang = candidate.lattice.smaller_pitch / 4
    return candidate.box.grown(round(overhang)).covers(mark.box)


def _cell_of(mark: Mark, candidate: Candidate) -> Cell | None:
    pitches = [axis.pitch for axis in candidate.lattice]
    place = np.subtract(mark.middle, [axis.first for axis in candidate.lattice]) / pitches
    if _is_inside(mark, candidate):
        row, col = np.clip(place.astype(int), 0, np.subtract(candidate.window.shape, 1)).tolist()
        return Cell(row, col) if len(mark.ys) <= LARGEST_AREA * math.prod(pitches) else None
    gates = np.argwhere(_openings(candidate))
    distances = np.hypot(*(gates + 0.5 - place).T)
    reach = max(mark.box.shape) / min(pitches) + FARTHEST
    return Cell(*gates[distances.argmin()].tolist()) if (distances <= reach).any() else None


def _openings(candidate: Candidate) -> Flags:
    """The cells along the rim that lack its usual line or its usual color."""
    if candidate.lines.walls is None:
        rim = rim_sides(candidate.palette.indices)
        usual = np.bincount(np.concatenate(rim)).argmax()
        gaps = [side != usual for side in rim]
    else:
        across, down = candidate.lines.walls
        gaps = [side == 0 for side in (across[0], across[-1], down[:, 0], down[:, -1])]
    is_open = np.zeros(candidate.window.shape, bool)
    for side, is_gap in zip(rim_sides(is_open), gaps, strict=True):
        side |= is_gap
    return is_open


def _ends_at_marks(
    image: Image.Image, placed: Sequence[tuple[Mark, Cell]], names: ColorNames, box: Window
) -> list[End]:
    placed = [each for each in placed if names.meaning_of(each[0].color) in (None, START, GOAL)]
    return [
        End(cell, shape_of_mark(image, mark, box) if len(placed) <= 2 else PLAIN, mark)
        for mark, cell in placed
    ]


def with_ends_at_gates(
    drawn: DrawnMap, names: ColorNames, label_at: Callable[[Cell], str] | None
) -> DrawnMap:
    """If as many gates are free as ends are missing, those are the ends."""
    board, ends = drawn.board, drawn.assignments.endpoints
    missing = [
        role for role, cells in ((START, ends.starts), (GOAL, ends.goals)) if not cells.any()
    ]
    taken = np.argwhere(ends.cells).tolist()
    gates = gates_of(board) if missing else []
    free = [gate for gate in gates if all(math.dist(gate, cell) >= AT_A_GATE for cell in taken)]
    found = dict(zip(missing, free, strict=False)) if len(free) == len(missing) else {}
    if len(free) == 2:
        cells = [Cell(row + drawn.window.top, col + drawn.window.left) for row, col in free]
        pair = with_roles([End(c, label_at(c) if label_at else PLAIN) for c in cells], names)
        # For one missing end, it takes a label to choose between two gates.
        if found or any(end.shape in (START, GOAL) and not end.is_doubtful for end in pair):
            roles = (end.role for end in sure_ends(pair, names))
            found = {role: gate for role, gate in zip(roles, free, strict=True) if role in missing}
    if not found:
        return drawn
    with board.edit() as edit:
        for role, gate in found.items():
            edit.mark(role, gate)
    places = " and ".join(f"{role} at {board.a1(gate)}" for role, gate in found.items())
    return drawn.with_remarks(f"{places}, where the outer wall is open")
