"""A wave as one HTML file that needs no network, to step through by keyboard."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import IO, Any

import numpy as np

from tilewright.drawing import PictureOptions, pins
from tilewright.drawing.shape import CellShape
from tilewright.errors import InputError, Option
from tilewright.io.drawn.writing.words import place_of
from tilewright.routing import Wave
from tilewright.scene import Scene, captions, flat, palette
from tilewright.scene.palette import code_of

MAX_LESSON_CELLS = 2**18
# In the drawing's own units. The page scales the drawing to fit.
CELL_SIZE = 52


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    if scene.wave is None:
        raise InputError("An HTML lesson steps through a wave. Write it with the command wave.")
    if scene.board.grid.window.area > MAX_LESSON_CELLS:
        raise InputError(
            f"A lesson shows up to {MAX_LESSON_CELLS:,} cells, and this map has "
            f"{scene.board.grid.window.area:,}. Pick a part with ",
            Option("range"),
            ", or write a GIF.",
        )
    page, style, script = (
        files(__name__).joinpath(f"lesson.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    data = json.dumps(_page_data(scene, scene.wave), separators=(",", ":"))
    text = Template(page).substitute(
        title=html.escape(captions.title(scene)),
        subtitle=html.escape(captions.subtitle(scene)),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # "<" is escaped, so that no text of the user's can close the script element.
        data=data.replace("<", "\\u003c"),
    )
    file.write(text.encode(errors="replace"))
    return []


def _page_data(scene: Scene, wave: Wave) -> dict[str, Any]:
    """What lesson.js draws. A cell is its index in reading order."""
    board, grid = scene.board, scene.board.grid
    shape = CellShape.of_size(grid, CELL_SIZE)
    colors = flat.diagram_colors(scene)
    grounds, ground_of_cell = np.unique(colors.reshape(-1, 3), axis=0, return_inverse=True)
    shades = palette.wave_colors(np.arange(wave.last_round + 1), wave.last_round)
    traced = [] if wave.route is None else wave.route.array[::-1].tolist()
    return {
        "rows": grid.rows,
        "cols": grid.cols,
        "origin": place_of(board)[:2],
        "size": shape.geometry.size,
        "cellSize": shape.size,
        "centers": shape.first_centers(),
        "outline": shape.outline,
        "grounds": [code_of(color) for color in grounds.tolist()],
        "ground": ground_of_cell.ravel().tolist(),
        "labels": wave.labels.ravel().tolist(),
        "shades": [code_of(color) for color in shades.tolist()],
        "fences": _fences(scene, shape),
        "trace": [row * grid.cols + col for row, col in traced],
        "pins": [
            {"cell": row * grid.cols + col, "label": pin.label, "role": pin.role}
            for (row, col), pin in scene.pins().items()
            if pin.role in pins.BADGE_OUTLINES
        ],
        "badges": pins.BADGE_OUTLINES,
        "colors": {"ink": code_of(palette.INK), "route": code_of(palette.ROUTE_COLORS[0])},
        "stages": [stage._asdict() for stage in wave.stages()],
    }


def _fences(scene: Scene, shape: CellShape) -> list[dict[str, Any]]:
    """For each side of a cell, its two ends and the cells where it is impassable."""
    board = scene.board
    masks = np.zeros(board.shape, np.uint16)
    for name, plane in board.layers().items():
        if board.terrains[name].kind == "side" and board.terrains[name].impassable:
            masks |= plane
    return [
        {"ends": shape.edge(side), "cells": np.flatnonzero(masks >> side & 1).tolist()}
        for side in range(len(board.grid.directions))
    ]
