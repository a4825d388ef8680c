"""Reading and writing files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tilewright.api.arguments import Result, require_board
from tilewright.board import Board, Outline
from tilewright.errors import InputError, quote
from tilewright.grid import CellLike
from tilewright.routing import (
    Scenario,
)

if TYPE_CHECKING:
    from pathlib import Path

    from tilewright.files import FilePath


def load(
    path: "FilePath",
    *,
    wall: str | int | Iterable[str | int] = (),
    legend: str | Mapping[str, str] | None = None,
    layout: str | None = None,
    range: str | None = None,
    sheet: str | int | None = None,
    start: CellLike | None = None,
    goal: CellLike | None = None,
) -> Board:
    """Read a map. The extension picks the format, and the content where that is shared.

    The options describe spreadsheets and text maps. `wall` names further symbols or colors that are
    walls, `legend` gives them any meaning, as in {"f": "forest"}, and `layout` reads the cells as
    hexes. `range` picks out the map, as in "B2:Z26", and `sheet` its sheet, by name or from 1.
    `start` and `goal` are cells known to be floor, which can settle whether 0 or 1 is the wall.
    """
    from tilewright.api import formats
    from tilewright.io.format import ReadOptions

    options = ReadOptions.of(wall, legend, layout, range, sheet)
    return formats.load(path, replace(options, start=start, goal=goal))


def load_scenarios(path: "FilePath", board: Board | None = None) -> list[Scenario]:
    """Read a Moving AI `.scen` file. Given a board, refuse scenarios meant for another size."""
    from tilewright.io import scenarios

    return scenarios.load_scenarios(path, None if board is None else require_board(board))


def save(board: Board, path: "FilePath", *results: Result, **options: Any) -> None:
    """Write a board, and any results, in the format that the extension names.

    The file appears whole or not at all. What a format cannot hold is logged as a warning on the
    "tilewright" logger. The keywords are those of `render`, for pictures. As one is written,
    `progress` is called with the rows done and the rows in all. A board from a workbook, Tiled
    or a tabletop goes back into a copy of that document. `live` adds a sheet that recomputes waves.
    A PDF is on `paper` "a4" or "letter", on one page or with `inch` at an inch to a cell.
    `vtt` sizes a PNG for the grid of "foundry" or "roll20".
    """
    from tilewright.api import saving
    from tilewright.scene import Scene

    saving.save(Scene.of(require_board(board), results), [path], options)


def save_sheets(
    folder: "FilePath",
    *,
    layout: str = "even-q",
    scale: int = 1,
    only: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> "list[Path]":
    """Write the atlas's sprite sheets for other engines. Returns the paths, the JSON's first.

    `only` is "atlas" or "classic", and `scale` is 1, 2 or 4. Sheets that are already there are
    replaced only with `force`. `progress` is told the sheets done and the sheets in all.
    """
    from tilewright.export import sprite_sheets

    return sprite_sheets.save_sheets(
        folder, layout=layout, scale=scale, only=only, force=force, progress=progress
    )


def save_carving(steps: "Sequence[Outline]", path: "FilePath") -> None:
    """Write a GIF of an outline being cut, from the list that `Outline.carve` returns."""
    from tilewright.export.animations import room_images
    from tilewright.export.gif import save_animation

    if (
        not isinstance(steps, Sequence)
        or not steps
        or not all(isinstance(s, Outline) for s in steps)
    ):
        raise InputError(f"Cannot show {quote(steps)}: give a list of outlines.")
    save_animation(room_images(steps), path)
