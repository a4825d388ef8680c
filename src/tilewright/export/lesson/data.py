"""What a lesson's page draws, as `page/types.js` describes it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.colors import code_of
from tilewright.drawing import pins
from tilewright.drawing.plain import TERRAIN_ART, DiagramArt
from tilewright.drawing.shape import CellShape
from tilewright.io.drawn.writing.words import place_of
from tilewright.routing import Route, Wave
from tilewright.routing.search import NUMBER_MEANING, Search
from tilewright.scene import Scene, captions, flat, palette, race

Json = dict[str, Any]

# In the drawing's own units. The page scales the drawing to fit.
CELL_SIZE = 52
# Shares of a cell: a side that stops units, and one that does not.
BARRIER_WIDTH, SIDE_WIDTH = 0.14, 0.08
# Past this count, the legend lists only the cheapest ground and the costliest.
MAX_COSTS_LISTED = 5


def wave_data(scene: Scene, wave: Wave) -> Json:
    shades = palette.wave_colors(np.arange(wave.last_round + 1), wave.last_round)
    return {
        "map": _map_data(scene),
        "labels": wave.labels.ravel().tolist(),
        "shades": [code_of(color) for color in shades.tolist()],
        "trace": _cells_of(wave.route)[::-1],
        "stages": [stage._asdict() for stage in wave.stages()],
    }


def race_data(scene: Scene) -> Json:
    return {
        "map": _map_data(scene),
        "estimates": _indexed(scene.searches[0]._history.estimates),
        "searches": list(map(_search_data, scene.searches)),
        "verdict": race.verdict(scene.searches),
        "numberMeaning": NUMBER_MEANING,
        "visited": {"color": code_of(palette.VISITED_COLOR), "opacity": palette.VISITED_OPACITY},
        "frontier": {
            "color": code_of(palette.FRONTIER_COLOR),
            "opacity": palette.FRONTIER_OPACITY,
            "ring": palette.FRONTIER_RING,
            "width": palette.FRONTIER_RING_WIDTH,
        },
    }


def _search_data(search: Search) -> Json:
    history = search._history
    return {
        "title": search._kind.title,
        "rule": race.rule(search),
        "priority": search._kind.priority,
        "outcome": race.outcome(search),
        "visited": history.visited.tolist(),
        "updatesByTick": np.bincount(
            history.update_ticks, minlength=len(history.visited) + 1
        ).tolist(),
        "updateCells": history.update_cells.tolist(),
        "updateStepCosts": _indexed(history.update_step_costs),
        "route": _cells_of(search.route),
    }


def _cells_of(route: Route | None) -> list[int]:
    return [] if route is None else np.ravel_multi_index(route.indices, route.grid.shape).tolist()


def _indexed(values: NDArray[Any]) -> Json:
    """Each distinct value is written only once."""
    distinct, indices = np.unique(values, return_inverse=True)
    return {"values": distinct.tolist(), "indices": indices.ravel().tolist()}


def _map_data(scene: Scene) -> Json:
    board, grid = scene.board, scene.board.grid
    shape = CellShape.of_size(grid, CELL_SIZE)
    colors = flat.diagram_colors(scene, kinds=("area",))
    grounds = _indexed(colors.astype(np.int32) @ (1 << 16, 1 << 8, 1))
    grounds["values"] = [f"#{color:06X}" for color in grounds["values"]]
    names = _ground_names(board)
    return {
        "rows": grid.rows,
        "cols": grid.cols,
        "wraps": [grid.wraps_cols, grid.wraps_rows],
        "origin": place_of(board)[:2],
        "size": shape.geometry.size,
        "cellSize": shape.size,
        "centers": shape.first_centers(),
        "outline": shape.outline,
        "grounds": grounds,
        "groundNames": _indexed(names),
        "strokes": list(_strokes(board, shape)),
        "legend": list(_legend(board, names, colors)),
        "pins": [
            {"cell": row * grid.cols + col, "label": pin.label, "role": pin.role}
            for (row, col), pin in scene.pins().items()
            if pin.role in pins.BADGE_OUTLINES
        ],
        "badges": pins.BADGE_OUTLINES,
        "colors": {
            "ink": code_of(palette.INK),
            "floor": code_of(palette.FLOOR),
            "route": code_of(palette.ROUTE_COLORS[0]),
        },
    }


def _cost_name(cost: float) -> str:
    return f"ground cost {captions.cost_in_words(cost)}" if 0 < cost < np.inf else "wall"


def _ground_names(board: Board) -> NDArray[np.object_]:
    """Each cell's topmost area, or its entry cost. Bare floor has no name."""
    names = np.full(board.shape, "", object)
    if (costs := flat.own_costs(board)) is not None:
        distinct, which = np.unique(costs, return_inverse=True)
        names[:] = np.array(list(map(_cost_name, distinct.tolist())))[which.reshape(board.shape)]
    for name, masks in board.layers().items():
        if board.terrains[name].kind == "area":
            names[masks != 0] = name.replace("_", " ")
    return names


def _legend(board: Board, names: NDArray[np.object_], colors: NDArray[np.uint8]) -> Iterator[Json]:
    listed = []
    if (costs := flat.own_costs(board)) is not None:
        distinct = np.unique(costs[np.isfinite(costs) & (costs > 0)]).tolist()
        few = distinct if len(distinct) <= MAX_COSTS_LISTED else [distinct[0], distinct[-1]]
        listed = list(map(_cost_name, few))
    for name in board.layers():
        terrain, label = board.terrains[name], name.replace("_", " ")
        if terrain.kind == "area":
            listed.append(label)
        else:
            yield {"name": label, "color": terrain.color, "isLine": True}
    for name in dict.fromkeys(listed):
        for color in colors[names == name][:1].tolist():
            yield {"name": name, "color": code_of(color), "isLine": False}


def _strokes(board: Board, shape: CellShape) -> Iterator[Json]:
    """Lines such as roads, then sides such as walls: each stroke, and the cells that have it."""
    layers = board.layers()
    for kind in ("line", "side"):
        for name in (name for name in layers if board.terrains[name].kind == kind):
            terrain = board.terrains[name]
            art = TERRAIN_ART.get(terrain.art, DiagramArt())
            side_width = BARRIER_WIDTH if terrain.impassable else SIDE_WIDTH
            for side, (x, y) in enumerate(shape.spokes):
                if cells := np.flatnonzero(layers[name] >> side & 1).tolist():
                    yield {
                        "ends": [(0, 0), (x / 2, y / 2)] if kind == "line" else shape.edge(side),
                        "width": art.line_width if kind == "line" else side_width,
                        "color": terrain.color,
                        "cells": cells,
                    }
