"""Writes a board's changes into the Universal VTT document that it was read from."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.export.uvtt.parts import (
    FEWEST_PIXELS_PER_CELL,
    add_borders,
    level_parts,
    portal_json,
)
from tilewright.grid import Cell
from tilewright.io import twmap, uvtt
from tilewright.io.coverage import NUDGE, Points
from tilewright.io.format import name_loss
from tilewright.io.parsing import Json
from tilewright.io.uvtt import PORTALS, SIDE_TERRAINS, Legend, UvttMap, snap_to_step

# In cells: how far a cut stops short of the next step, so that a wall still crosses that one.
MARGIN = 1e-5


def apply_changes(original: Json, board: Board, legend: Legend) -> tuple[Json, list[str]]:
    """The document with the board's changes, and in words what could not be added."""
    document = UvttMap(original)
    failed = _update_sides(document, board, legend)
    if UvttMap(document.json).to_board(legend) != board:
        parts = level_parts(board, board.rooms, FEWEST_PIXELS_PER_CELL, document.corner)
        for key, items in parts.items():
            document.items(key).extend(items)
        document.json[uvtt.OUR_KEY] = {"board": twmap.to_base64(board), "parts": parts}
    return document.json, name_loss("the walls, doors or windows beside", list(map(str, failed)))


def _update_sides(document: UvttMap, board: Board, legend: Legend) -> list[Cell]:
    """Cut out and add lines until they are the board's. Returns the cells where that failed."""
    wanted = {terrain: uvtt.borders_to_write(board, terrain) for terrain in SIDE_TERRAINS}

    def present() -> dict[Terrain, NDArray[np.bool_]]:
        masks = document.side_masks(board.grid, legend)
        return {terrain: uvtt.borders_of(board.grid, masks[terrain]) for terrain in masks}

    # Walls come last, as one shows again where a narrow portal is taken away.
    for terrain in reversed(SIDE_TERRAINS):
        _cut_borders(document, terrain, present()[terrain] & ~wanted[terrain], legend)
    for terrain, borders in present().items():
        add_borders(document, terrain, wanted[terrain] & ~borders)
    wrong = [borders != wanted[terrain] for terrain, borders in present().items()]
    places = np.argwhere(np.any(wrong, axis=(0, 1))).clip(0, np.subtract(board.shape, 1))
    return [Cell(row, col) for row, col in places.tolist()]


def _cut_borders(
    document: UvttMap, terrain: Terrain, borders: NDArray[np.bool_], legend: Legend
) -> None:
    """Lines and portals that are not cut stay exactly as they are."""
    if not borders.any():
        return
    terrains, parts = uvtt.terrains_by_kind(legend), list(document.parts())
    document.json |= {part.key: [] for part in parts}
    for key, kind, item, points in parts:
        if key == PORTALS and (snapped := snap_to_step(points)) is not None:
            points = snapped
        pieces = _pieces_left(points, borders) if terrains[kind] == terrain else [points]
        if len(pieces) == 1 and pieces[0] is points:
            document.json[key].append(item)
            continue
        for piece in pieces:
            # Not rounded, which could move an end across a step.
            line = [{"x": x, "y": y} for x, y in (piece + document.corner).tolist()]
            if key != PORTALS:
                document.json[key].append(line)
            elif snap_to_step(piece) is None:  # or what is left would open the wall beside it
                middle = portal_json(piece + document.corner, is_closed=True)["position"]
                document.json[key].append(item | {"position": middle, "bounds": line})


def _pieces_left(points: Points, borders: NDArray[np.bool_]) -> list[Points]:
    """Of a line, once the steps over these borders are opened. If none cuts it, it is itself."""
    if len(points) < 2:
        return [points]
    left, top = np.maximum(points.min(axis=0).astype(int) - 1, 0)
    right, bottom = np.maximum(points.max(axis=0).astype(int) + 2, 0)
    pieces = [points]
    for is_upright, row, col in np.argwhere(borders[:, top:bottom, left:right]).tolist():
        # The axis along which the step over this border runs.
        axis, middle = 1 - is_upright, np.array([left + col, top + row], float)
        middle[1 - axis] += 0.5
        pieces = [rest for piece in pieces for rest in _open_step(piece, middle, axis)]
    return pieces


def _open_step(points: Points, middle: Points, axis: int) -> list[Points]:
    """What is left of a line once a gap, one cell wide, is opened for a step."""
    half = np.full(2, 0.5)
    low, high = middle - half, middle + half
    low[axis] += MARGIN - NUDGE[axis]
    high[axis] -= MARGIN + NUDGE[axis]
    level, pieces, is_cut = middle[1 - axis] - NUDGE[1 - axis], [[points[0]]], False
    for start, end in pairwise(points):
        span, (enters, leaves) = end - start, _clip_segment(start, end, low, high)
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


def _clip_segment(start: Points, end: Points, low: Points, high: Points) -> tuple[float, float]:
    """The shares of a segment at which it enters and leaves a box (Liang and Barsky)."""
    enters, leaves = 0.0, 1.0
    for first, span, least, most in zip(start, end - start, low, high, strict=True):
        if span:
            near, far = sorted([(least - first) / span, (most - first) / span])
            enters, leaves = max(enters, near), min(leaves, far)
        elif not least < first < most:
            return 1, 0
    return enters, leaves
