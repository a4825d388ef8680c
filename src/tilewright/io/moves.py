"""Plans and gatherings as JSON values, and as a table with a row for each unit and tick."""

import math
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np

from tilewright.board import Board
from tilewright.errors import require_choice, whole_number
from tilewright.grid import Cell
from tilewright.routing import Movement
from tilewright.routing.crowds.moves import Gathering, Haul, Moves, Outcome, Plan

COLUMNS = ("tick", "unit", "row", "col")


def rows_of(moves: Moves, board: Board) -> Iterator[list[object]]:
    is_loaded = moves.is_loaded if isinstance(moves, Gathering) else None
    addresses, is_table = board.addresses, board.is_table
    yield [*COLUMNS, *["cell"] * is_table, *["loaded"] * (is_loaded is not None)]
    for tick, cells in enumerate(moves.array):
        for unit, (row, col) in enumerate(cells.tolist()):
            fields: list[object] = [tick, unit, row, col]
            if is_table:
                fields.append(addresses.a1((row, col)))
            if is_loaded is not None:
                fields.append(int(is_loaded[tick, unit]))
            yield fields


def as_json(moves: Moves) -> dict[str, Any]:
    rules = moves.movement
    facts: dict[str, Any] = {
        "kind": moves.kind,
        "movement": {"name": rules.name, "diagonals": rules.diagonals, "size": rules.size},
        "ticks": moves.ticks,
    }
    if isinstance(moves, Plan):
        facts |= {"cost": moves.cost, "arrivals": moves.arrivals, "distances": moves.distances}
    elif isinstance(moves, Gathering):
        facts |= {
            "outcome": moves.outcome,
            "deliveries": moves.deliveries,
            "hauls": [haul._asdict() for haul in moves.hauls],
            "stock": [
                {"cell": cell, "loads": None if loads == math.inf else loads}
                for cell, loads in moves.stock.items()
            ],
            "unreached": list(moves.unreached),
            "cut_off": moves.cut_off,
        }
    return facts | {"cells": moves.array.tolist()}


def from_json(facts: dict[str, Any], board: Board) -> Moves:
    """Its cells must lie on the map. Whether they obey the rules is not checked."""
    require_choice("kind of moves", facts["kind"], (Plan.kind, Gathering.kind))
    lineups = [board.addresses.cells(np.array(cells).reshape(-1, 2)) for cells in facts["cells"]]
    array = np.stack([cells.array for cells in lineups])
    named = facts["movement"]
    movement = Movement(name=str(named["name"]), diagonals=named["diagonals"], size=named["size"])
    if facts["kind"] == Plan.kind:
        return Plan(board.grid, movement, array, _counts(facts["distances"]))
    require_choice("outcome", facts["outcome"], get_args(Outcome))
    return Gathering(
        board.grid,
        movement,
        array,
        hauls=tuple(_haul(board, array.shape[1], **haul) for haul in facts["hauls"]),
        stock={
            board.cell(left["cell"]): math.inf if left["loads"] is None else _count(left["loads"])
            for left in facts["stock"]
        },
        unreached=board.addresses.cells(facts["unreached"]),
        cut_off=_counts(facts["cut_off"]),
        outcome=facts["outcome"],
    )


def _count(value: object) -> int:
    return whole_number("A count among the moves", value, least=0)


def _counts(values: list[object]) -> tuple[int, ...]:
    return tuple(map(_count, values))


def _haul(
    board: Board, units: int, unit: int, resource: Cell, loaded: int, base: Cell, delivered: int
) -> Haul:
    if _count(unit) >= units:
        raise ValueError(f"there is no unit {unit}")
    haul = Haul(unit, board.cell(resource), _count(loaded))
    if delivered is None:
        return haul
    return haul._replace(base=board.cell(base), delivered=_count(delivered))
