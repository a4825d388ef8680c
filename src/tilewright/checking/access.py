"""Faults in access: goals, rooms and keys that a player cannot reach."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of, is_lock, key_to
from tilewright.checking.fault import Fault
from tilewright.grid import Cell
from tilewright.routing import Movement, Router


def access_faults(board: Board, movement: Movement) -> Iterator[Fault]:
    """Walk from the start; with no start, from the first room."""
    start_name = first_of(START_MARKERS, board.markers)
    goal_name = first_of(GOAL_MARKERS, board.markers)
    if start_name is None and goal_name is None and not board.rooms:
        return
    router = Router(board, movement)
    for name in filter(None, (start_name, goal_name)):
        for cell in board.markers[name]:
            if not router.is_free(cell):
                yield Fault("blocked-marker", cell, f"The marker {name!r} at {cell} is blocked.")

    if start_name is not None:
        origins = iter(board.markers[start_name])
    else:
        origins = (cell for room in board.rooms for cell in room.cells)
    origin = next(filter(router.is_free, origins), None)
    if origin is None:
        return
    reached = router.wave(origin).labels >= 0
    if start_name is not None and goal_name is not None:
        for cell in board.markers[goal_name]:
            if router.is_free(cell) and not reached[cell]:
                message = (
                    f"No route leads from {start_name!r} at {origin} to {goal_name!r} at {cell}."
                )
                yield Fault("unreachable-goal", cell, message)
    yield from _room_faults(board, router, origin, reached)
    if start_name is not None:
        yield from _key_faults(board, router, origin)


def _room_faults(
    board: Board, router: Router, origin: Cell, reached: NDArray[np.bool_]
) -> Iterator[Fault]:
    @cache
    def reached_over_furniture() -> NDArray[np.bool_]:
        return Router(board, replace(router.movement, furniture_cost=0)).wave(origin).labels >= 0

    for index, room in enumerate(board.rooms):
        if not room.cells or reached[room.cells.indices].any():
            continue
        # A niche that a statue fills is not meant to be entered.
        is_full = not any(map(router.is_free, room.cells))
        if not (is_full and reached_over_furniture()[room.cells.indices].any()):
            message = f"Room {index} ({room.kind}) at {room.cells[0]} is cut off from {origin}."
            yield Fault("cut-off-room", room.cells[0], message)


def _key_faults(board: Board, router: Router, start: Cell) -> Iterator[Fault]:
    """Play the level: with every lock shut, open each one whose key is in reach."""
    locks = {key_to(name): name for name in board.markers if is_lock(name)}
    if not locks:
        return
    everywhere = len(router.field(start).cells)
    for lock in locks.values():
        doors = board.markers[lock]
        if len(router.field(start, avoid=doors).cells) + len(doors) == everywhere:
            message = f"{lock} at {doors[0]} cuts nothing off: there is a way around it."
            yield Fault("idle-lock", doors[0], message)
    while True:
        shut = [cell for lock in locks.values() for cell in board.markers[lock]]
        reached = router.field(start, avoid=shut)
        found = [
            key for key in locks if any(cell in reached for cell in board.markers.get(key, ()))
        ]
        if not found:
            break
        for key in found:
            del locks[key]
    for key, lock in locks.items():
        door = board.markers[lock][0]
        if key in board.markers:
            cell = board.markers[key][0]
            message = f"{key} at {cell} cannot be reached while {lock} at {door} is shut."
            yield Fault("key-behind-lock", cell, message)
        else:
            yield Fault("missing-key", door, f"{lock} at {door} has no {key}.")
