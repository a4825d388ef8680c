"""The one-call functions.

Generators, pictures and files are imported on first use, so that a program that only routes
starts almost as fast as NumPy does.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from tilewright.board import Board, Outline
from tilewright.checking import Fault, find_faults
from tilewright.errors import InputError, quote
from tilewright.grid import CellLike, CellsLike
from tilewright.routing import (
    Field,
    MovementLike,
    Route,
    Router,
    Scenario,
    Source,
    Wave,
    ground_of,
    read_movement,
    release_router,
    usual_movement,
)
from tilewright.sight import Sight

if TYPE_CHECKING:
    from pathlib import Path

    from PIL.Image import Image

    from tilewright.drawing.options import PixelWindow
    from tilewright.drawing.picture import Picture
    from tilewright.files import FilePath
    from tilewright.routing.crowds.moves import Gathering, Moves, Plan

Function = TypeVar("Function", bound=Callable[..., Any])
Result: TypeAlias = "Route | Wave | Field | Sight | Moves | None"


def route(
    source: Source,
    start: CellLike,
    goal: CellsLike,
    *,
    movement: MovementLike | None = None,
    avoid: CellsLike | None = None,
    enemies: CellsLike | None = None,
    fallback: str | None = None,
    ties: str = "straight",
    layout: str | None = None,
    wrap: str | None = None,
) -> Route:
    """The cheapest route on a board or an array of costs. For many queries, keep a `Router`.

    >>> route([[1, 0, 1], [1, 1, 1]], (0, 0), (0, 2)).steps
    4
    """
    router = Router(source, movement, layout=layout, wrap=wrap)
    found = router.route(start, goal, avoid=avoid, enemies=enemies, fallback=fallback, ties=ties)
    return release_router(found, source)


def field(
    source: Source,
    sources: CellsLike,
    *,
    toward: bool = False,
    movement: MovementLike | None = None,
    avoid: CellsLike | None = None,
    fallback: str | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> Field:
    """The cost from the nearest of `sources` to every cell, or toward it. See `Router.field`.

    >>> field([[1, 2, 3]], (0, 0)).cost.tolist()
    [[0.0, 2.0, 5.0]]
    """
    return Router(source, movement, layout=layout, wrap=wrap).field(
        sources, toward=toward, avoid=avoid, fallback=fallback
    )


def reach(
    source: Source,
    start: CellLike,
    budget: float,
    *,
    movement: MovementLike | None = None,
    avoid: CellsLike | None = None,
    enemies: CellsLike | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> Field:
    """The cells that a mover can get to for at most `budget`. See `Router.reach`.

    >>> reach([[1, 2, 3]], (0, 0), 4).cells
    Cells([(0, 0), (0, 1)])
    """
    return Router(source, movement, layout=layout, wrap=wrap).reach(
        start, budget, avoid=avoid, enemies=enemies
    )


def wave(
    source: Source,
    start: CellLike,
    goal: CellsLike | None = None,
    *,
    movement: MovementLike | None = None,
    ties: str = "straight",
    layout: str | None = None,
    wrap: str | None = None,
) -> Wave:
    """Count steps outward from `start`, by default in all eight directions. See `Router.wave`.

    >>> wave([[1, 0, 1], [1, 1, 1]], (0, 0)).labels.tolist()
    [[0, -1, 2], [1, 1, 2]]
    """
    rules = usual_movement(source, "king") if movement is None else movement
    spread = Router(source, rules, layout=layout, wrap=wrap).wave(start, goal, ties=ties)
    if spread.route is not None:
        release_router(spread.route, source)
    return spread


def plan(
    source: Source | Router,
    starts: CellsLike,
    goals: CellsLike,
    *,
    movement: MovementLike | None = None,
    effort: float = 1,
    improve: float = 1,
    seed: int = 0,
    layout: str | None = None,
    wrap: str | None = None,
) -> "Plan":
    """Moves that take each unit from its start to its goal, with no collision.

    Each tick a unit steps or waits, whatever the step would cost. `effort` multiplies the work
    allowed for finding a plan, and `improve` that for shortening it. Raises `NoPlan`.

    >>> plan([[1, 1, 1], [0, 1, 0]], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    <Plan for 2 units: 4 ticks, cost 7>
    """
    from tilewright.routing.crowds.planning import Efforts, find_plan

    efforts = Efforts.of(effort, improve)
    return find_plan(ground_of(source, movement, layout, wrap), starts, goals, efforts, seed)


def gather(
    board: Board,
    *,
    movement: MovementLike | None = None,
    stock: float | None = None,
    ticks: int | None = None,
    seed: int = 0,
) -> "Gathering":
    """Each `U` takes loads from the nearest `Res` that has any to the nearest `B`.

    A resource's loads are its attribute "stock", or else `stock`, or else its share of three for
    each unit. It ends when no unit has work left, or after `ticks`.
    """
    from tilewright.routing.crowds.gathering import run_gathering

    return run_gathering(ground_of(_require_board(board), movement, None, None), stock, ticks, seed)


def check(board: Board, *, movement: MovementLike = "standard") -> list[Fault]:
    """What is wrong with a board: broken masks and links, and places that cannot be reached.

    >>> check(generate("rogue", seed=1))
    []
    """
    return find_faults(_require_board(board), read_movement(movement))


def generate(name: "FilePath", *, seed: int | None = None, **options: Any) -> Board:
    """A new board from a generator, a theme or a theme's file. Further keywords are its options.

    One seed gives one map everywhere. An omitted seed is chosen, and kept in `board.recipe`.

    >>> generate("scatter", seed=7, terrain="hills", rows=4, cols=6)
    <Board 4×6 even-q: hills>
    """
    from tilewright import generators

    return generators.generate(name, seed, options)


def generate_levels(
    name: "FilePath", count: int, /, *, seed: int | None = None, **options: Any
) -> list[Board]:
    """Dungeon levels from the top down. Each one's goal lies over the next one's start.

    >>> upper, lower = generate_levels("crypt", 2, seed=3)
    >>> upper.markers["goal"] == lower.markers["start"]
    True
    """
    from tilewright import generators

    return list(generators.generate_levels(name, count, seed, options))


def register_generator(
    name: str, *, version: int = 1, dungeon: bool = False
) -> Callable[[Function], Function]:
    """A decorator that makes a function a generator. It takes an `Rng` and options with defaults.

    It returns a `Board`. With `dungeon`, it returns a rows × cols array that is true on the floor,
    and gets its outer wall, tunnels, stairs, locks and levels from us.
    """
    from tilewright import generators

    def register(function: Function) -> Function:
        generators.register(function, name, version, dungeon)
        return function

    return register


def render(
    board: Board,
    *results: Result,
    style: str | None = None,
    scale: float = 1,
    frame: bool | None = None,
    sheets: "FilePath | None" = None,
    pitch: int | None = None,
    numbers: bool = False,
    for_players: bool = False,
    window: "PixelWindow | None" = None,
) -> "Image":
    """A picture of a board, with any routes, a wave or a field, and a sight over it.

    `style` is "atlas", "ink", "plain" or a Tiled map's own "tiles", and by default suits the board.
    `sheets` names a folder of your own sprite sheets, and `pitch` overrides the one found there.
    `frame=False` leaves out the title, rulers and legend. `numbers` writes each cell's row and col
    in it. `for_players` hides a dungeon's secrets. `window` is the (left, top, right, bottom) to
    draw, in pixels of the whole picture.

    >>> render(generate("scatter", seed=7), frame=False).size
    (465, 546)
    """
    return lay_out(
        board,
        *results,
        style=style,
        scale=scale,
        frame=frame,
        sheets=sheets,
        pitch=pitch,
        numbers=numbers,
        for_players=for_players,
    ).draw(window)


def lay_out(
    board: Board,
    *results: Result,
    style: str | None = None,
    scale: float = 1,
    frame: bool | None = None,
    sheets: "FilePath | None" = None,
    pitch: int | None = None,
    numbers: bool = False,
    for_players: bool = False,
) -> "Picture":
    """The picture of `render`, not yet drawn: its size, its cells' places, and any window of it."""
    from tilewright import drawing

    scene = drawing.Scene.of(_require_board(board), results)
    return drawing.lay_out(
        scene,
        drawing.PictureOptions(
            style, scale, frame, sheets, numbers, pitch=pitch, for_players=for_players
        ),
    )


def render_text(
    board: Board, *results: Result, color: bool = False, width: int | None = None
) -> str:
    """A board and its results as text, with ANSI colors if asked, shrunk to fit any `width`.

    >>> from tilewright import Board, Grid
    >>> field = Board(Grid(1, 4))
    >>> print(render_text(field, route(field, (0, 0), (0, 2))))
    S * G .
    """
    from tilewright import drawing

    scene = drawing.Scene.of(_require_board(board), results)
    return drawing.draw_text(scene, color=color, width=width)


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
    from tilewright import formats

    options = formats.ReadOptions.of(wall, legend, layout, range, sheet)
    return formats.load(path, replace(options, start=start, goal=goal))


def load_scenarios(path: "FilePath", board: Board | None = None) -> list[Scenario]:
    """Read a Moving AI `.scen` file. Given a board, refuse scenarios meant for another size."""
    from tilewright import formats

    return formats.load_scenarios(path, None if board is None else _require_board(board))


def save(
    board: Board,
    path: "FilePath",
    *results: Result,
    style: str | None = None,
    scale: float = 1,
    frame: bool | None = None,
    sheets: "FilePath | None" = None,
    pitch: int | None = None,
    numbers: bool = False,
    for_players: bool = False,
    window: "PixelWindow | None" = None,
    progress: Callable[[int, int], None] | None = None,
    live: bool = False,
    paper: str = "a4",
    inch: bool = False,
    vtt: str | None = None,
) -> None:
    """Write a board, and any results, in the format that the extension names.

    The file appears whole or not at all. What a format cannot hold is logged as a warning on the
    "tilewright" logger. The keywords are those of `render`, for pictures. As one is written,
    `progress` is called with the rows done and the rows in all. Results on a board from a
    workbook go into a copy of that workbook, and `live` adds a sheet that recomputes a wave.
    A PDF is on `paper` "a4" or "letter", on one page or with `inch` at an inch to a cell.
    `vtt` sizes a PNG for the grid of "foundry" or "roll20".
    """
    from tilewright import drawing, formats

    scene = drawing.Scene.of(_require_board(board), results)
    options = formats.WriteOptions(
        style,
        scale,
        frame,
        sheets,
        numbers,
        window,
        progress,
        pitch=pitch,
        for_players=for_players,
        live=live,
        paper=paper,
        inch=inch,
        vtt=vtt,
    )
    formats.save(scene, [path], options)


def _require_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(
            f"Expected a Board, not {quote(board)}: make one with tw.Board, tw.generate or "
            "tw.load, or from an array with tw.Board.from_costs."
        )
    return board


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
    from tilewright.formats import sprite_sheets

    return sprite_sheets.save_sheets(
        folder, layout=layout, scale=scale, only=only, force=force, progress=progress
    )


def save_carving(steps: "Sequence[Outline]", path: "FilePath") -> None:
    """Write a GIF of an outline being cut, from the list that `Outline.carve` returns."""
    from tilewright.drawing.carving import carving_frames
    from tilewright.formats.gif import save_animation

    if (
        not isinstance(steps, Sequence)
        or not steps
        or not all(isinstance(s, Outline) for s in steps)
    ):
        raise InputError(f"Cannot show {quote(steps)}: give a list of outlines.")
    save_animation(carving_frames(steps), path)
