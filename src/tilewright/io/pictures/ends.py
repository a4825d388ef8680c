"""Where a route begins and ends in a picture: at dots and arrows, at letters, or at the gates."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.grid import Cell, Flags, Window
from tilewright.io.drawn.geometry import rim_sides
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.pictures.marks import Mark, find_marks
from tilewright.io.pictures.outer_wall import gates_of
from tilewright.io.pictures.search import WORKING_SIDE
from tilewright.io.pictures.tracing import Tracing

START, GOAL = START_MARKERS[0], GOAL_MARKERS[0]
USUAL_ROLES = {"green": START, "red": GOAL}
LEANINGS = {START: 1, GOAL: -1}
# A mark is at most this many cells long, or that share of the map.
LONGEST_CELLS, LONGEST_SHARE = 4, 0.15
# In cells: the least width of a mark, its greatest area within the map, and how far from a gate
# one outside it may lie.
NARROWEST, LARGEST_AREA, FARTHEST = 0.2, 1.6, 2
# Of a picture with a pixel to a cell, a mark covers at most this share.
LARGEST_SHARE = 0.02

# What the user says of a hue: "start", "goal", or any other meaning, which makes it no mark.
Stated = Mapping[str, str]


class End(NamedTuple):
    """`word` is what a legend knows it by. `role` is "" if only a legend can tell."""

    cell: Cell
    word: str
    role: str
    mark: Mark | None = None


def ends_among_pixels(image: Image.Image, stated: Stated, *, is_soft: bool) -> list[End]:
    """Each lies on the one of its mark's pixels that is nearest to the middle."""
    # In a soft picture a mark has several pixels, so a large one can be searched at a lower cost.
    factor = math.ceil(max(image.size) / WORKING_SIDE) if is_soft else 1
    shrunk = image.reduce(factor)
    box = Window(0, 0, shrunk.height, shrunk.width)
    longest = max(1, LONGEST_SHARE * max(shrunk.size))
    placed = []
    for mark in _without_patterns(find_marks(shrunk, box, gap=1 + is_soft, longest=longest)):
        if len(mark.ys) <= max(1, LARGEST_SHARE * box.area):
            y, x = mark.middle
            nearest = np.hypot(mark.ys + 0.5 - y, mark.xs + 0.5 - x).argmin()
            placed.append(
                (mark, Cell(int(mark.ys[nearest]) * factor, int(mark.xs[nearest]) * factor))
            )
    # Where each pixel is set by hand, one color alone is as likely to be a terrain.
    return _with_roles(placed, stated, box) if is_soft or len(placed) > 1 else []


def ends_on_lattice(image: Image.Image, tracing: Tracing, stated: Stated) -> list[End]:
    """A mark outside the map stands for the gate beside it."""
    narrow, wide = sorted(axis.pitch for axis in tracing.lattice)
    side = max(tracing.box.shape)
    longest = max(min(LONGEST_CELLS * wide, side / 2), LONGEST_SHARE * side)
    around = tracing.box.grown(round(longest + FARTHEST * wide))
    around = around.within(Window(0, 0, image.height, image.width))
    marks = find_marks(image, around, gap=max(1, round(narrow / 6)), longest=longest)
    cells = {id(mark): _cell_of(mark, tracing) for mark in marks}
    placed = [
        (mark, cell)
        for mark in _without_patterns([mark for mark in marks if cells[id(mark)]])
        if (cell := cells[id(mark)]) and min(mark.box.shape) >= NARROWEST * narrow
    ]
    if ends := _with_roles(placed, stated, tracing.box):
        return ends
    lettered = np.argwhere(tracing.is_inked & (tracing.palette.indices != tracing.wall)).tolist()
    if len(lettered) != 2:
        return []
    return [End(Cell(*at), role, role) for at, role in zip(lettered, (START, GOAL), strict=True)]


def _cell_of(mark: Mark, tracing: Tracing) -> Cell | None:
    pitches = [axis.pitch for axis in tracing.lattice]
    place = np.subtract(mark.middle, [axis.first for axis in tracing.lattice]) / pitches
    if tracing.box.grown(round(min(pitches) / 4)).covers(mark.box):
        row, col = np.clip(place.astype(int), 0, np.subtract(tracing.window.shape, 1)).tolist()
        return Cell(row, col) if len(mark.ys) <= LARGEST_AREA * math.prod(pitches) else None
    gates = np.argwhere(_openings(tracing))
    distances = np.hypot(*(gates + 0.5 - place).T)
    reach = max(mark.box.shape) / min(pitches) + FARTHEST
    return Cell(*gates[distances.argmin()].tolist()) if (distances <= reach).any() else None


def _openings(tracing: Tracing) -> Flags:
    """The cells along the rim that lack its usual line or its usual color."""
    if tracing.lines.walls is None:
        rim = rim_sides(tracing.palette.indices)
        usual = np.bincount(np.concatenate(rim)).argmax()
        gaps = [side != usual for side in rim]
    else:
        across, down = tracing.lines.walls
        gaps = [side == 0 for side in (across[0], across[-1], down[:, 0], down[:, -1])]
    is_open = np.zeros(tracing.window.shape, bool)
    for side, is_gap in zip(rim_sides(is_open), gaps, strict=True):
        side |= is_gap
    return is_open


def _without_patterns(marks: Sequence[Mark]) -> list[Mark]:
    """More than two of a hue are coins, pellets or ground."""
    counts = Counter(mark.hue for mark in marks)
    return [mark for mark in marks if counts[mark.hue] <= 2]


def _with_roles(placed: Sequence[tuple[Mark, Cell]], stated: Stated, box: Window) -> list[End]:
    """The user's word decides, then an arrow that points in or out, then green and red.

    Failing all that, the first in reading order is the start.
    """
    placed = [(mark, cell) for mark, cell in placed if stated.get(mark.hue, START) in LEANINGS]
    hues = [mark.hue for mark, _ in placed]
    middle = (box.top + box.bottom) / 2, (box.left + box.right) / 2
    leanings = [
        (
            LEANINGS.get(stated.get(mark.hue, ""), 0),
            LEANINGS.get(USUAL_ROLES.get(mark.hue, ""), 0) if len(placed) > 1 else 0,
            mark.points_at(*middle),
            LEANINGS.get(USUAL_ROLES.get(mark.hue, ""), 0),
        )
        for mark, _ in placed
    ]
    if len(placed) == 1:
        roles = [START if leanings[0] >= (0, 0, 0, 0) else GOAL]
    elif len(placed) == 2:
        roles = [START, GOAL] if leanings[0] >= leanings[1] else [GOAL, START]
    else:
        known = {**USUAL_ROLES, **stated}
        roles = [known.get(hue, "") if hues.count(hue) == 1 else "" for hue in hues]
    return [
        End(cell, role if role and hues.count(mark.hue) > 1 else mark.hue, role, mark)
        for (mark, cell), role in zip(placed, roles, strict=True)
    ]


def with_ends_at_gates(drawn: DrawnMap) -> DrawnMap:
    """If as many gates are free as ends are missing, those are the ends, in reading order."""
    board, ends = drawn.board, drawn.assignments.endpoints
    missing = [
        role for role, cells in ((START, ends.starts), (GOAL, ends.goals)) if not cells.any()
    ]
    taken = np.argwhere(ends.cells).tolist()
    gates = gates_of(board) if missing else []
    free = [gate for gate in gates if all(math.dist(gate, cell) >= 2 for cell in taken)]
    if not missing or len(free) != len(missing):
        return drawn
    found = dict(zip(missing, free, strict=True))
    with board.edit() as edit:
        for role, gate in found.items():
            edit.mark(role, gate)
    places = " and ".join(f"{role} at {board.a1(gate)}" for role, gate in found.items())
    return drawn.with_remarks(f"{places}, where the outer wall is open")
