"""Writes a board's changes into the Universal VTT document that it was read from."""

import base64
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.export.tabletop.uvtt_level import FEWEST_PIXELS_PER_CELL, level_parts
from tilewright.grid import Cell
from tilewright.io import losses, twmap
from tilewright.io.coverage import NUDGE, Points
from tilewright.io.json_files import Json
from tilewright.io.tabletop.uvtt_reader import (
    OUR_KEY,
    TabletopMap,
    board_of,
    without_our_parts,
)
from tilewright.io.tabletop.uvtt_sides import (
    PORTALS,
    SIDE_TERRAINS,
    WALLS,
    add_borders,
    borders_of,
    corner_of,
    meanings_of,
    onto_a_step,
    parts_of,
    portal_of,
    read_sides,
    written_borders,
)

# In cells: how far a cut stops short of the next step, so that a wall still crosses that one.
MARGIN = 1e-5


def with_changes(saved: Json, board: Board, attached: TabletopMap) -> tuple[Json, list[str]]:
    """The document with the board's changes, and what could not be added."""
    document = without_our_parts(saved)
    wrong = _change_sides(document, board, attached.options.legend)
    if board_of(document, attached.options) != board:
        parts = level_parts(board, board.rooms, FEWEST_PIXELS_PER_CELL, corner_of(document))
        for key, items in parts.items():
            document[key] = [*(document.get(key) or ()), *items]
        packed = twmap.packed(board, with_attachments=False)
        document[OUR_KEY] = {"board": base64.b64encode(packed).decode(), "parts": parts}
    return document, losses.listed("the walls, doors or windows beside", list(map(str, wrong)))


def _change_sides(document: Json, board: Board, legend: Mapping[str, str]) -> list[Cell]:
    """Cut out and add lines until they are the board's. Returns the cells where that failed."""
    wanted = {terrain: written_borders(board, terrain) for terrain in SIDE_TERRAINS}
    for key in (WALLS, PORTALS):
        document[key] = list(document.get(key) or ())
    # Walls come last, as one shows again where a narrow portal is taken away.
    for terrain in reversed(SIDE_TERRAINS):
        borders = dict(_borders_in(document, board, legend))[terrain]
        _cut(document, terrain, borders & ~wanted[terrain], legend)
    for terrain, borders in _borders_in(document, board, legend):
        add_borders(document, terrain, wanted[terrain] & ~borders)
    wrong = [borders != wanted[each] for each, borders in _borders_in(document, board, legend)]
    places = np.argwhere(np.any(wrong, axis=(0, 1))).clip(0, np.subtract(board.shape, 1))
    return [Cell(row, col) for row, col in places.tolist()]


def _borders_in(
    document: Json, board: Board, legend: Mapping[str, str]
) -> Iterator[tuple[Terrain, NDArray[np.bool_]]]:
    for terrain, masks in read_sides(document, board.grid, legend).items():
        yield terrain, borders_of(board.grid, masks)


def _cut(
    document: Json, terrain: Terrain, borders: NDArray[np.bool_], legend: Mapping[str, str]
) -> None:
    """Lines and portals that are not cut stay exactly as they are."""
    if not borders.any():
        return
    meanings, corner, parts = meanings_of(legend), corner_of(document), list(parts_of(document))
    for key, *_ in parts:
        document[key] = []
    for key, kind, item, points in parts:
        moved = onto_a_step(points) if key == PORTALS else None
        points = points if moved is None else moved
        pieces = _pieces_left(points, borders) if meanings[kind] == terrain else [points]
        if len(pieces) == 1 and pieces[0] is points:
            document[key].append(item)
            continue
        # What is left of a portal must not come to open the wall beside it.
        for piece in (each for each in pieces if key != PORTALS or onto_a_step(each) is None):
            # Not rounded, which could move an end across a step.
            line = [{"x": x, "y": y} for x, y in (piece + corner).tolist()]
            if key == PORTALS:
                middle = portal_of(piece + corner, is_closed=True)["position"]
                document[key].append(item | {"position": middle, "bounds": line})
            else:
                document[key].append(line)


def _pieces_left(points: Points, borders: NDArray[np.bool_]) -> list[Points]:
    if len(points) < 2:
        return [points]
    left, top = np.maximum(points.min(axis=0).astype(int) - 1, 0)
    right, bottom = np.maximum(points.max(axis=0).astype(int) + 2, 0)
    pieces = [points]
    for is_upright, row, col in np.argwhere(borders[:, top:bottom, left:right]).tolist():
        # The axis along which the step over this border runs.
        axis, middle = 1 - is_upright, np.array([left + col, top + row], float)
        middle[1 - axis] += 0.5
        pieces = [rest for piece in pieces for rest in _without_step(piece, middle, axis)]
    return pieces


def _without_step(points: Points, middle: Points, axis: int) -> list[Points]:
    """What is left of a line once a gap, one cell wide, is opened for a step."""
    half = np.full(2, 0.5)
    low, high = middle - half, middle + half
    low[axis] += MARGIN - NUDGE[axis]
    high[axis] -= MARGIN + NUDGE[axis]
    level, pieces, is_cut = middle[1 - axis] - NUDGE[1 - axis], [[points[0]]], False
    for start, end in pairwise(points):
        span, (enters, leaves) = end - start, _clipped(start, end, low, high)
        # A wall that runs beside the step is another step's.
        is_across = abs(span[1 - axis]) >= abs(span[axis])
        crosses = (start[1 - axis] < level) != (end[1 - axis] < level)
        if enters < leaves and (is_across or crosses):
            if enters > 0:
                pieces[-1].append(start + enters * span)
            pieces.append([start + leaves * span, end] if leaves < 1 else [end])
            is_cut = True
        else:
            pieces[-1].append(end)
    return [np.array(piece) for piece in pieces if len(piece) > 1] if is_cut else [points]


def _clipped(start: Points, end: Points, low: Points, high: Points) -> tuple[float, float]:
    """The shares of a segment at which it enters and leaves a box (Liang and Barsky)."""
    enters, leaves = 0.0, 1.0
    for first, span, least, most in zip(start, end - start, low, high, strict=True):
        if span:
            near, far = sorted([(least - first) / span, (most - first) / span])
            enters, leaves = max(enters, near), min(leaves, far)
        elif not least < first < most:
            return 1, 0
    return enters, leaves
