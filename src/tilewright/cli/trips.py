"""The flags that say who moves, from where and to where."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, PLAYER_PREFIX, START_MARKERS, first_of
from tilewright.cli.flags import (
    NO_READ_FLAGS,
    NO_WRITE_FLAGS,
    AsJson,
    Force,
    Outputs,
    ReadFlags,
    WriteFlags,
    offering,
)
from tilewright.cli.output import Destination
from tilewright.errors import InputError, located
from tilewright.grid import Cell, Cells
from tilewright.log import log
from tilewright.routing import MOVEMENTS, Movement, Router, read_movement, usual_movement
from tilewright.routing.movement import DIAGONAL_RULES

# On a map with no start and goal of its own, a trip runs between these players.
PLAYER_AT = {"--from": 1, "--to": 2}


def _cell_flag(name: str, help: str) -> Parameter:
    return Parameter(
        name=name, metavar="CELL", allow_leading_hyphen=True, show_default=False, help=help
    )


Start = Annotated[
    str | None,
    _cell_flag(
        "--from", f"13,17 or R14, a marker or a town. By default {', '.join(START_MARKERS)}."
    ),
]
Goal = Annotated[
    str | None, _cell_flag("--to", f"By default {', '.join(GOAL_MARKERS)}. The nearest counts.")
]
Avoid = Annotated[tuple[str, ...], _cell_flag("--avoid", "A cell or marker to keep out of.")]
Enemies = Annotated[
    tuple[str, ...], _cell_flag("--enemy", "The same, with a zone of control around it.")
]
MovementName = Annotated[
    str | None,
    Parameter(
        metavar="NAME",
        help=f"A .toml file, or {', '.join(MOVEMENTS)}.",
        completer=offering(MOVEMENTS),
    ),
]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class MoverFlags:
    movement: MovementName = None
    diagonals: Annotated[
        str | None,
        Parameter(
            metavar="RULE",
            completer=offering(DIAGONAL_RULES),
            help="What a diagonal needs beside it: clear (both cells free), corner (one), "
            "always or never.",
        ),
    ] = None

    def router(self, board: Board, default_movement: str = "standard") -> Router:
        return Router(board, self.rules(board, default_movement))

    def rules(self, board: Board, default_movement: str = "standard") -> Movement:
        usual = usual_movement(board, default_movement)
        movement = usual if self.movement is None else read_movement(self.movement)
        return movement if self.diagonals is None else replace(movement, diagonals=self.diagonals)


NO_MOVER_FLAGS = MoverFlags()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class QueryFlags:
    """What every command takes that reads a map, moves across it and shows the result."""

    mover: MoverFlags = NO_MOVER_FLAGS
    as_json: AsJson = False
    output: Outputs = ()
    force: Force = False
    writing: WriteFlags = NO_WRITE_FLAGS
    reading: ReadFlags = NO_READ_FLAGS

    def open(
        self, path: Path, start: str | None = None, goal: str | None = None
    ) -> tuple[Board, Destination]:
        """The outputs are checked first, so that a mistake is refused before any work."""
        destination = Destination(
            self.output, self.writing, source=path, force=self.force, draws=not self.as_json
        )
        return self.reading.load(path, start, goal), destination


NO_QUERY_FLAGS = QueryFlags()


def start_on(board: Board, path: Path, address: str | None, *, needs_goal: bool) -> Cell:
    has_goal = not needs_goal or first_of(GOAL_MARKERS, board.markers)
    cells = _named_or_marked(
        board, path, ["--from"] if has_goal else ["--from", "--to"], address, START_MARKERS
    )
    if len(cells) > 1:
        places = ", ".join(f"{board._addresses.short_name(cell)} {cell}" for cell in cells[:3])
        more = ", ..." if len(cells) > 3 else ""
        raise InputError(
            f"{path} has {len(cells):,} starts: {places}{more}. Keep "
            f"one, or choose one, as in --from {cells[0].row},{cells[0].col}."
        )
    return cells[0]


def goals_on(board: Board, path: Path, address: str | None) -> Cells:
    return _named_or_marked(board, path, ["--to"], address, GOAL_MARKERS)


def units_on(board: Board, avoid: tuple[str, ...], enemies: tuple[str, ...]) -> dict[str, Cells]:
    """The keywords that tell a query about other units."""
    given = (("avoid", "--avoid", avoid), ("enemies", "--enemy", enemies))
    return {keyword: _named(board, flag, names) for keyword, flag, names in given if names}


def _named_or_marked(
    board: Board, path: Path, flags: Sequence[str], address: str | None, defaults: tuple[str, ...]
) -> Cells:
    """`flags` are the one that gives this end, and any other that the command is sure to need."""
    flag = flags[0]
    name = first_of(defaults, board.markers) if address is None else address
    if name is None and (player := f"{PLAYER_PREFIX}{PLAYER_AT[flag]}") in board.markers:
        log.info("The %s is %s. Add %s to change that.", defaults[0], player, flag)
        name = player
    if name is None:
        marks = f"{', '.join(defaults[1:-1])} or {defaults[-1]}"
        if likely := _likely_trip(board):
            words, ends = likely
            advice = " ".join(f"{each} {ends[each]}" for each in flags)
            raise InputError(
                f"{path} has no {defaults[0]}. For a route {words}, add {advice}. Or mark one with "
                f"{marks}."
            )
        raise InputError(
            f"{path} has no {defaults[0]}. Mark one with {marks}, or add {flag} ROW,COL."
        )
    others = [other for other in defaults if other in board.markers and other != name]
    if address is None and others:
        log.info("The %s is %s, not %s. Add %s to change that.", defaults[0], name, others[0], flag)
    return _named(board, flag, (name,))


def _likely_trip(board: Board) -> tuple[str, dict[str, str]] | None:
    """For a map with neither start nor goal: the trip in words, and the values of its flags."""
    from tilewright.io.pictures.outer_wall import gates_of  # slow to import

    if {"A", "B"} <= board.markers.keys():
        return "from A to B", {"--from": "A", "--to": "B"}
    if (
        first_of((*START_MARKERS, *GOAL_MARKERS), board.markers)
        or len(gates := gates_of(board)) != 2
    ):
        return None
    first, last = (f"{row},{col}" for row, col in gates)
    return "between the gaps in its outer wall", {"--from": first, "--to": last}


def _named(board: Board, flag: str, names: tuple[str, ...]) -> Cells:
    with located(flag):
        return board._addresses.cells(names)
