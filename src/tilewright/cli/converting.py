"""`convert`, `info`, `check` and `sheets`."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from tilewright import api
from tilewright.board import Board
from tilewright.cli.flags import (
    NO_READ_FLAGS,
    NO_WRITE_FLAGS,
    AsJson,
    Force,
    MapFile,
    ReadFlags,
    TerrainFile,
    WriteFlags,
)
from tilewright.cli.output import Destination, ExitCode, progress_bar
from tilewright.cli.trips import MovementName
from tilewright.errors import count_of, listing
from tilewright.log import log
from tilewright.scene import Scene, captions

MARKERS_SHOWN = 4
FAULTS_SHOWN = 20


def convert(
    path: MapFile,
    output: Annotated[Path, Parameter(name="FILE", help="Its extension picks the format.")],
    /,
    *,
    force: Force = False,
    writing: WriteFlags = NO_WRITE_FLAGS,
    reading: ReadFlags = NO_READ_FLAGS,
) -> None:
    """Write a map in another format, or as a picture."""
    destination = Destination([output], writing, source=path, force=force)
    board = reading.load(path)
    moves = board.source.moves if board.source and not destination.audience.for_players else None
    destination.deliver(Scene.of(board, [moves]))


def info(path: MapFile, /, *, as_json: AsJson = False, reading: ReadFlags = NO_READ_FLAGS) -> None:
    """Tell a map's size, terrain and markers."""
    board = reading.load(path)
    terrain = {name: int(np.count_nonzero(masks)) for name, masks in board.layers().items()}
    print(json.dumps(_info_json(board, terrain)) if as_json else _info_text(board, terrain))


def _info_json(board: Board, terrain: dict[str, int]) -> dict[str, Any]:
    return {
        "rows": board.grid.rows,
        "cols": board.grid.cols,
        "layout": board.grid.layout,
        "terrain": terrain,
        "markers": dict(board.markers),
    }


def _info_text(board: Board, terrain: dict[str, int]) -> str:
    open_cells = int(np.count_nonzero(board.masks("open")))
    counts = ({"open": open_cells} if open_cells else {}) | terrain
    markers = [
        f"{name} {' '.join(map(str, cells))}"
        if len(cells) <= MARKERS_SHOWN
        else f"{name} on {count_of(len(cells), 'cell')}"
        for name, cells in board.markers.items()
    ]
    recipe = board.recipe
    lines = {
        "Title": board.title,
        "Size": captions.grid_in_words(board.grid),
        "Origin": board.a1((0, 0)) if board.origin != (0, 0) else "",
        "Terrain": ", ".join(f"{name} {cells:,}" for name, cells in counts.items()),
        "Markers": "; ".join(markers),
        "Attributes": ", ".join(board.attribute_names),
        "Rooms": str(len(board.rooms) or ""),
        "Places": listing(place.name for place in board.places),
        "Made by": f"{recipe.generator} version {recipe.version}, seed {recipe.seed}"
        if recipe
        else "",
    }
    width = max(len(label) for label, text in lines.items() if text)
    return "\n".join(f"{label:{width}}  {text}" for label, text in lines.items() if text)


def check(
    path: MapFile,
    /,
    *,
    movement: MovementName = None,
    as_json: AsJson = False,
    reading: ReadFlags = NO_READ_FLAGS,
) -> ExitCode:
    """List what is wrong with a map: broken masks and links, and places out of reach."""
    faults = api.check(reading.load(path), movement="standard" if movement is None else movement)
    if as_json:
        print(json.dumps({"faults": [fault._asdict() for fault in faults]}))
    else:
        for fault in faults[:FAULTS_SHOWN]:
            print(fault)
        advice = " Add --json for the whole list." if len(faults) > FAULTS_SHOWN else ""
        print(f"{count_of(len(faults), 'fault')}.{advice}" if faults else "No faults.")
    return ExitCode.ANSWER_IS_NO if faults else ExitCode.DONE


def sheets(
    folder: Annotated[Path, Parameter(name="DIR", help="The folder to write into.")],
    /,
    *,
    layout: Annotated[
        str, Parameter(help="even-q or odd-q for flat tops, even-r or odd-r for pointy ones.")
    ] = "even-q",
    scale: Annotated[int, Parameter(help="1, 2 or 4 times the usual size.")] = 1,
    only: Annotated[
        str | None, Parameter(metavar="KIND", help="Write one kind alone: atlas, classic or godot.")
    ] = None,
    terrains: TerrainFile = None,
    force: Annotated[bool, Parameter(help="Replace sheets that are already there.")] = False,
) -> None:
    """Write our sprite sheets with a JSON description, classic sheets, and a Godot tile set."""
    with progress_bar("Painting") as progress:
        description, *written = api.save_sheets(
            folder,
            layout=layout,
            scale=scale,
            only=only,
            terrains=terrains or (),
            force=force,
            progress=progress,
        )
    log.info("Wrote %s files in %s. %s describes them.", len(written), folder, description)
