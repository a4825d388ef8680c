"""Plans and gatherings as JSON values, and as a table with a row for each unit and tick."""

import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, structs

from tilewright.board import Board
from tilewright.io.manifest import Pair
from tilewright.io.parsing import DamageError, Json
from tilewright.routing import Movement
from tilewright.routing.crowds.moves import Gathering, Haul, Moves, Outcome, Plan

COLUMNS = ("tick", "unit", "row", "col")


_Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class _StoredMovement(Struct):
    name: str
    diagonals: str
    size: int


class _StoredHaul(Struct):
    unit: _Count
    resource: Pair
    loaded: _Count
    base: Pair | None
    delivered: _Count | None


class _StoredStock(Struct):
    """`loads` is None if they never run out."""

    cell: Pair
    loads: _Count | None


class _StoredMoves(Struct, tag_field="kind"):
    movement: _StoredMovement
    cells: list[list[Pair]]


class StoredPlan(_StoredMoves, tag=Plan.kind):
    distances: tuple[_Count, ...]


class StoredGathering(_StoredMoves, tag=Gathering.kind):
    outcome: Outcome
    hauls: list[_StoredHaul]
    stock: list[_StoredStock]
    unreached: list[Pair]
    cut_off: tuple[_Count, ...]


def rows_of(moves: Moves, board: Board) -> Iterator[list[object]]:
    is_loaded = moves.is_loaded if isinstance(moves, Gathering) else None
    addresses, is_table = board._addresses, board._is_table
    heading: list[object] = list(COLUMNS)
    if is_table:
        heading.append("cell")
    if is_loaded is not None:
        heading.append("loaded")
    yield heading
    for tick, cells in enumerate(moves.array):
        for unit, (row, col) in enumerate(cells.tolist()):
            fields: list[object] = [tick, unit, row, col]
            if is_table:
                fields.append(addresses.a1((row, col)))
            if is_loaded is not None:
                fields.append(int(is_loaded[tick, unit]))
            yield fields


def as_json(moves: Moves) -> Json:
    rules = moves.movement
    document: Json = {
        "kind": moves.kind,
        "movement": {"name": rules.name, "diagonals": rules.diagonals, "size": rules.size},
        "ticks": moves.ticks,
    }
    if isinstance(moves, Plan):
        document |= {"cost": moves.cost, "arrivals": moves.arrivals, "distances": moves.distances}
    elif isinstance(moves, Gathering):
        document |= {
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
    return document | {"cells": moves.array.tolist()}


def from_stored(stored: StoredPlan | StoredGathering, board: Board) -> Moves:
    """Its cells must lie on the map. Whether they obey the rules is not checked."""
    if len(set(map(len, stored.cells))) != 1:
        raise DamageError("its moves do not have a cell for each unit at each tick")
    ticks = (np.array(cells, np.int64).reshape(-1, 2) for cells in stored.cells)
    array = np.stack([board._addresses.cells(cells).array for cells in ticks])
    movement, units = Movement(**structs.asdict(stored.movement)), array.shape[1]
    if isinstance(stored, StoredPlan):
        return Plan(board.grid, movement, array, stored.distances, source=None)
    return Gathering(
        board.grid,
        movement,
        array,
        hauls=tuple(_read_haul(haul, board, units) for haul in stored.hauls),
        stock={
            board.cell(left.cell): math.inf if left.loads is None else left.loads
            for left in stored.stock
        },
        unreached=board._addresses.cells(stored.unreached),
        cut_off=stored.cut_off,
        outcome=stored.outcome,
        source=None,
    )


def _read_haul(stored: _StoredHaul, board: Board, units: int) -> Haul:
    if stored.unit >= units:
        raise DamageError(f"there is no unit {stored.unit}")
    haul = Haul(stored.unit, board.cell(stored.resource), stored.loaded)
    if stored.delivered is None:
        return haul
    if stored.base is None:
        raise DamageError(f"a load of unit {stored.unit} is delivered to no base")
    return haul._replace(base=board.cell(stored.base), delivered=stored.delivered)
