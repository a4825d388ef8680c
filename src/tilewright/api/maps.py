"""Making, drawing, loading and saving maps, each in one call."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from tilewright.board import Board, Outline, Source, Terrain
from tilewright.errors import InputError, bad_value, quote, require_choice
from tilewright.grid import CellLike
from tilewright.notebook import Displayable
from tilewright.routing import (
    Field,
    Route,
    Scenario,
    Wave,
)
from tilewright.sight import Sight

if TYPE_CHECKING:
    from pathlib import Path

    from PIL.Image import Image

    from tilewright.drawing.options import PixelWindow
    from tilewright.drawing.picture import Picture
    from tilewright.files import FilePath
    from tilewright.routing.crowds.moves import Moves
    from tilewright.routing.search import Search
    from tilewright.scene.fog import Fog
    from tilewright.scene.tint import Tint

Function = TypeVar("Function", bound=Callable[..., Any])
Result: TypeAlias = "Route | Wave | Search | Field | Sight | Moves | Tint | Fog | None"

WORLD_INPUTS = ("sketch", "legend", "heightmap", "names")


def require_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(
            f"Expected a Board, not {quote(board)}: make one with tw.Board, tw.generate or "
            "tw.load, or from an array with tw.Board.from_costs."
        )
    return board


def generate(name: "FilePath", *, seed: int | None = None, **options: Any) -> Board:
    """A new board from a generator, a theme or a theme's file.

    `name` is that of the generator or theme, or the file's path. `options` are the generator's own.
    An omitted seed is chosen, and kept in `board.recipe`.

    >>> generate("scatter", seed=7, terrain="hills", rows=4, cols=6)
    <Board 4×6 even-q: hills>
    """
    from tilewright import generators

    board = generators.generate(name, seed, with_inputs_read(name, options))
    assert board.recipe is not None
    board.recipe = board.recipe._replace(options=with_inputs_stored(name, board.recipe.options))
    return board


def with_inputs_read(name: "FilePath", options: Mapping[str, Any]) -> Mapping[str, Any]:
    """A generator's options, with what a world's files hold in place of their paths."""
    if not _has_inputs(name, options):
        return options
    from tilewright.api.world_inputs import read_inputs

    return read_inputs(options)


def with_inputs_stored(name: "FilePath", options: Mapping[str, Any]) -> Mapping[str, Any]:
    """Options that have been read, as plain values that can be saved or sent."""
    if not _has_inputs(name, options):
        return options
    from tilewright.api.world_inputs import store_inputs

    return store_inputs(options)


def _has_inputs(name: "FilePath", options: Mapping[str, Any]) -> bool:
    return name == "world" and any(options.get(key) is not None for key in WORLD_INPUTS)


def generate_levels(
    name: "FilePath", count: int, /, *, seed: int | None = None, **options: Any
) -> list[Board]:
    """`count` dungeon levels, from the top down. Each one's goal lies over the next one's start.

    `name` and `options` are as for `generate`.

    >>> upper, lower = generate_levels("crypt", 2, seed=3)
    >>> upper.markers["goal"] == lower.markers["start"]
    True
    """
    from tilewright import generators

    return list(generators.generate_levels(name, count, seed, options))


def register_generator(
    name: str, *, version: int = 1, dungeon: bool = False
) -> Callable[[Function], Function]:
    """A decorator that makes a function a generator, under this `name`.

    The function takes an `Rng` and then options with defaults, and returns a `Board`. With
    `dungeon`, it returns a rows × cols array that is true on the floor, and gets its outer wall,
    tunnels, stairs, locks and levels from us. Raise `version` whenever a seed's map changes.
    """
    from tilewright import generators

    def register(function: Function) -> Function:
        generators.register(function, name, version, dungeon)
        return function

    return register


def render(
    board: Board, *results: Result, window: "PixelWindow | None" = None, **options: Any
) -> "Image":
    """A Pillow image of a board, with any routes, wave or field, sight, units, tints and fog.

    `window` is the part to draw, in pixels of the whole picture. `options` are those of pictures,
    such as `style`, `scale` and `for_players`.

    >>> render(generate("scatter", seed=7), frame=False).size
    (465, 546)
    """
    return lay_out(board, *results, **options).draw(window)


def lay_out(board: Board, *results: Result, **options: Any) -> "Picture":
    """The picture of `render`, not yet drawn: its size, its cells' places, and any window of it.

    `options` are those of pictures, such as `style` and `scale`.
    """
    from tilewright import drawing
    from tilewright.api.formats import with_tileset_read
    from tilewright.drawing.options import keyword_names
    from tilewright.scene import Scene

    for name in options:  # the other two are for a picture that is drawn at once
        require_choice("option", name, sorted(keyword_names() - {"window", "progress"}))
    scene = Scene.of(require_board(board), results)
    return drawing.lay_out(scene, drawing.PictureOptions.from_keywords(with_tileset_read(options)))


def render_text(
    board: Board, *results: Result, color: bool = False, width: int | None = None
) -> str:
    """A board and its results as text, with ANSI codes if `color`, shrunk to fit any `width`.

    >>> from tilewright import Board, Grid
    >>> field = Board(Grid(1, 4))
    >>> print(render_text(field, route(field, (0, 0), (0, 2))))
    S * G .
    """
    from tilewright import drawing
    from tilewright.scene import Scene

    scene = Scene.of(require_board(board), results)
    return drawing.draw_text(scene, color=color, width=width)


def players_version(board: Board, *, public: str | Sequence[str] = ()) -> Board:
    """A new board with only what players may see. `public` names more markers and attributes.

    >>> level = generate("rogue", seed=1)
    >>> sorted(players_version(level, public="gold").markers)
    ['goal', 'gold', 'start']
    """
    from tilewright.scene.players import ALL_SECRETS, players_view

    seen = players_view(require_board(board), public).board
    if board.source is not None:  # so that it is never saved over the whole map
        seen.source = Source(absolute_path=board.source.absolute_path, unread=ALL_SECRETS)
    return seen


def load(
    path: "FilePath",
    *,
    wall: str | int | Iterable[str | int] = (),
    legend: str | Mapping[str, str] | None = None,
    layout: str | None = None,
    range: str | None = None,
    sheet: str | int | None = None,
    cells: str | tuple[int, int] | None = None,
    start: CellLike | None = None,
    goal: CellLike | None = None,
    terrains: "FilePath | Iterable[Terrain]" = (),
) -> Board:
    """Read a map. The extension picks the format, and the content where that is shared.

    The options describe spreadsheets and text maps. `wall` names further symbols or colors that are
    walls, `legend` gives them any meaning, as in {"f": "forest"}, and `layout` reads the cells as
    hexes. `range` picks out the map, as in "B2:Z26", and `sheet` its sheet or LDtk level.
    `start` and `goal` are cells known to be floor, which can settle whether 0 or 1 is the wall.
    A picture has a cell for each pixel, unless `cells` gives its rows and columns, or is "auto".
    `terrains` are your own, or their TOML file. Any map gains them, and a drawn one may name them.
    """
    from tilewright.api import formats
    from tilewright.io.format import ReadOptions

    options = ReadOptions.of(wall, legend, layout, range, sheet, cells)
    return formats.load(
        path, replace(options, start=start, goal=goal, terrains=own_terrains(terrains))
    )


def load_terrains(path: "FilePath") -> list[Terrain]:
    """Read your own terrains from the TOML file at `path`: a table of arguments for each."""
    from tilewright.io import terrain_file

    return terrain_file.load_terrains(path)


def own_terrains(terrains: "FilePath | Iterable[Terrain]") -> tuple[Terrain, ...]:
    if isinstance(terrains, str | os.PathLike):
        return tuple(load_terrains(terrains))
    listed = tuple(terrains) if isinstance(terrains, Iterable) else (terrains,)
    if not all(isinstance(each, Terrain) for each in listed):
        raise bad_value("terrains", terrains, "give a .toml file, or a list of tw.Terrain")
    return listed


def load_scenarios(path: "FilePath", board: Board | None = None) -> list[Scenario]:
    """Read a Moving AI `.scen` file. Given a board, refuse scenarios meant for another size."""
    from tilewright.io import moving_ai

    return moving_ai.load_scenarios(path, None if board is None else require_board(board))


def save(board: Board, path: "FilePath", *results: Result, **options: Any) -> None:
    """Write a board, and any results, in the format that the extension names.

    `options` are those of pictures and of the format, such as `scale`, `for_players` and `paper`.
    The file appears whole or not at all. What a format cannot hold is logged as a warning on the
    "tilewright" logger. A board from a workbook, Tiled or a tabletop goes back into a copy of that
    document.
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
    terrains: "FilePath | Iterable[Terrain]" = (),
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> "list[Path]":
    """Write the atlas's sprite sheets into `folder`. Returns the paths, the JSON's first.

    `only` is "atlas", "classic" or "godot", and `scale` is 1, 2 or 4. Sheets that are already there
    are replaced only with `force`. `progress` is called with the sheets done and the sheets in all.
    `terrains` adds your own, from a list or their TOML file.
    """
    from tilewright.export import sprite_sheets

    return sprite_sheets.save_sheets(
        folder,
        layout=layout,
        scale=scale,
        only=only,
        terrains=own_terrains(terrains),
        force=force,
        progress=progress,
    )


def save_carving(steps: "Sequence[Outline]", path: "FilePath") -> None:
    """Write a GIF of an outline being cut, from the `steps` that `Outline.carve` returns."""
    from tilewright.export import carving

    if (
        not isinstance(steps, Sequence)
        or not steps
        or not all(isinstance(s, Outline) for s in steps)
    ):
        raise InputError(f"Cannot show {quote(steps)}: give a list of outlines.")
    carving.save_carving(steps, path)


def _preview(shown: Any) -> bytes | None:
    from tilewright.drawing.layout import preview

    return preview(shown.grid, shown._underlying_map(), None if isinstance(shown, Board) else shown)


# Boards and results lie below the drawing code, so they are handed this function.
Displayable._render_png = _preview
