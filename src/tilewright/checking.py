"""`tw.check`: faults in a board's masks, and goals, rooms and keys that cannot be reached."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.board.brushes import area_masks
from tilewright.board.contents import MaskPlane
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of, is_lock, key_to
from tilewright.errors import NoRoute
from tilewright.grid import Cell, Grid
from tilewright.routing import Movement, Router


class Fault(NamedTuple):
    """One thing that is wrong with a board: its `kind`, the cell to look at, and a `message`.

    The kinds are "area-mask", "one-sided-link", "blocked-marker", "unreachable-goal",
    "cut-off-room", "idle-lock", "missing-key" and "key-behind-lock".
    """

    kind: str
    cell: Cell
    message: str

    def __str__(self) -> str:
        return self.message


# Of one kind on one terrain. The last one listed counts the rest.
MAX_FAULTS_LISTED = 1000


def find_faults(board: Board, movement: Movement) -> list[Fault]:
    faults = list(_mask_faults(board))
    # Only if another thread blocks the start meanwhile, which the next check reports.
    with suppress(NoRoute):
        faults += _access_faults(board, movement)
    return faults


def _mask_faults(board: Board) -> Iterator[Fault]:
    terrains = board.terrains
    # Copies, as another thread may be editing.
    layers = {name: masks.copy() for name, masks in board.layers().items() if name in terrains}
    for name, masks in layers.items():
        kind = terrains[name].kind
        if kind == "area":
            right = area_masks(board.grid, masks != 0, board.edges == "continue")
            describe = partial(_describe_area, board, name, masks, right)
            yield from _faults_on("area-mask", masks != right, describe)
        elif kind == "line":
            loose = _one_sided_links(board.grid, terrains, name, layers)
            describe = partial(_describe_link, board, name, loose)
            yield from _faults_on("one-sided-link", loose != 0, describe)


def _one_sided_links(
    grid: Grid, terrains: Mapping[str, Terrain], name: str, layers: dict[str, MaskPlane]
) -> MaskPlane:
    """The links of a line that nothing answers. One that leaves the map needs no answer."""
    masks = layers[name]
    every_side = masks.dtype.type(grid.center_mask - 1)
    answers = masks.copy()
    for partner in layers.keys() & set(terrains[name].joins):
        is_line = terrains[partner].kind == "line"
        answers |= layers[partner] if is_line else (layers[partner] != 0) * every_side
    answered = np.zeros_like(masks)
    for side in range(len(grid.directions)):
        across = grid._neighbor_plane(answers, side, outside=every_side)
        answered |= (across >> grid._opposite_side(side) & 1) << side
    loose: MaskPlane = masks & every_side & ~answered
    return loose


def _describe_area(board: Board, name: str, masks: MaskPlane, right: MaskPlane, cell: Cell) -> str:
    found, wanted = (board.grid.mask_name(plane[cell]) for plane in (masks, right))
    return f"The {name} at {cell} has the mask {found}, but its neighbors make it {wanted}."


def _describe_link(board: Board, name: str, loose: MaskPlane, cell: Cell) -> str:
    sides = board.grid.mask_name(loose[cell]).replace("_", ", ")
    return f"The {name} at {cell} leads {sides}, but nothing there links back."


def _faults_on(
    kind: str, is_faulty: NDArray[np.bool_], describe: Callable[[Cell], str]
) -> Iterator[Fault]:
    numbers = np.flatnonzero(is_faulty)
    unlisted = len(numbers) - MAX_FAULTS_LISTED
    for count, number in enumerate(numbers[:MAX_FAULTS_LISTED].tolist(), start=1):
        cell = Cell(*divmod(number, is_faulty.shape[1]))
        message = describe(cell)
        if count == MAX_FAULTS_LISTED and unlisted > 0:
            message += f" {unlisted:,} more like this are not listed."
        yield Fault(kind, cell, message)


def _access_faults(board: Board, movement: Movement) -> Iterator[Fault]:
    """Walk from the start; with no start, from the first room."""
    markers = dict(board.markers.items())  # read once, as another thread may be editing
    start_name = first_of(START_MARKERS, markers)
    goal_name = first_of(GOAL_MARKERS, markers)
    if start_name is None and goal_name is None and not board.rooms:
        return
    router = Router(board, movement)
    for name in filter(None, (start_name, goal_name)):
        for cell in markers[name]:
            if not router.is_free(cell):
                yield Fault("blocked-marker", cell, f"The marker {name!r} at {cell} is blocked.")

    if start_name is not None:
        origins = iter(markers[start_name])
    else:
        origins = (cell for room in board.rooms for cell in room.cells)
    origin = next(filter(router.is_free, origins), None)
    if origin is None:
        return
    reached = router.wave(origin).labels >= 0
    if start_name is not None and goal_name is not None:
        for cell in markers[goal_name]:
            if router.is_free(cell) and not reached[cell]:
                message = (
                    f"No route leads from {start_name!r} at {origin} to {goal_name!r} at {cell}."
                )
                yield Fault("unreachable-goal", cell, message)
    yield from _room_faults(board, router, origin, reached)
    if start_name is not None:
        yield from _key_faults(markers, router, origin)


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


def _key_faults(
    markers: Mapping[str, tuple[Cell, ...]], router: Router, start: Cell
) -> Iterator[Fault]:
    """Play the level: with every lock shut, open each one whose key is in reach."""
    locks = {key_to(name): name for name in markers if is_lock(name)}
    if not locks:
        return
    everywhere = len(router.field(start).cells)
    for lock in locks.values():
        doors = markers[lock]
        if len(router.field(start, avoid=doors).cells) + len(doors) == everywhere:
            message = f"{lock} at {doors[0]} cuts nothing off: there is a way around it."
            yield Fault("idle-lock", doors[0], message)
    while True:
        shut = [cell for lock in locks.values() for cell in markers[lock]]
        reached = router.field(start, avoid=shut)
        found = [key for key in locks if any(cell in reached for cell in markers.get(key, ()))]
        if not found:
            break
        for key in found:
            del locks[key]
    for key, lock in locks.items():
        door = markers[lock][0]
        if key in markers:
            cell = markers[key][0]
            message = f"{key} at {cell} cannot be reached while {lock} at {door} is shut."
            yield Fault("key-behind-lock", cell, message)
        else:
            yield Fault("missing-key", door, f"{lock} at {door} has no {key}.")
