"""Which room each cell belongs to, and each room's exits, found by walking the cells."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tilewright.board import Board, markers
from tilewright.board.queries import (
    cells_where,
    has_tag,
    has_terrain,
    is_true,
    locked_doors,
    numbered_rooms,
)
from tilewright.export.key.context import COMPASS, POINTS, bearing
from tilewright.grid import Cell, Cells
from tilewright.scene.players import secret_ways
from tilewright.scene.rock import is_area_barrier

# What a cell puts in the way. A "hazard" is deep water, lava, a chasm or the like.
Gate = Literal["", "door", "doorway", "secret door", "locked door", "secret passage", "hazard"]

NO_ROOM = 0
ALL_AROUND = "all around"
DIRECTIONS = (*POINTS, ALL_AROUND)
# A cave's outline is only its widest part. The rough floor this near to it is the cave's too.
CAVE_REACH = 3
# So is any patch of at most this many cells that is then left over.
LARGEST_SCRAP = 10
# A plain dead end of at most this many cells is an alcove, and no exit.
LARGEST_ALCOVE = 4
# A search from one exit ends with this many rooms, or this many cells.
MOST_DESTINATIONS, MOST_SEARCHED = 12, 20_000
# A way with one of these is reported only if there is none without.
OBSTACLES = ("secret door", "locked door", "secret passage", "hazard")


class Step(NamedTuple):
    """To `cell`, through a `side` of the cell before. `has_door` is for a door on that side."""

    cell: Cell
    side: int
    has_door: bool


class Destination(NamedTuple):
    """A room's number, or `NO_ROOM` for stairs in a passage. `path` is the cells on the way."""

    room: int
    path: tuple[Cell, ...]


class Exit(NamedTuple):
    """`cells` lie just outside the room. `goes_on` says that it leads to more than is listed.

    If it leads to a `dead_end`, those are that one's cells.
    """

    direction: str
    gate: Gate
    cells: tuple[Cell, ...]
    destinations: tuple[Destination, ...]
    returns: bool = False
    goes_on: bool = False
    dead_end: frozenset[Cell] = frozenset()


class FloorPlan:
    """Rooms have the numbers that the picture gives them."""

    def __init__(self, board: Board) -> None:
        self.board, self._grid = board, board.grid
        self.rooms = dict(enumerate(numbered_rooms(board), start=1))
        self._is_rock = has_terrain(board, is_area_barrier)
        self.is_stairs, self._is_corridor = has_tag(board, "stairs"), has_tag(board, "corridor")
        self._sides = [
            (board.terrains[name], masks)
            for name, masks in board.layers().items()
            if board.terrains[name].kind == "side"
        ]
        self.gates = self._find_gates()
        self._steps: dict[Cell, list[Step]] = {}
        self.owners = np.zeros(board.shape, np.int32)
        self._claim_outlines()
        self._grow_caves()
        self.floors: dict[int, list[Cell]] = {number: [] for number in self.rooms}
        for cell in cells_where(self.owners):
            self.floors[self.room_at(cell)].append(cell)

    def room_at(self, cell: Cell) -> int:
        return int(self.owners[cell])

    def _find_gates(self) -> dict[Cell, Gate]:
        board = self.board
        if not self.rooms and not has_tag(board, "wall").any():
            return {}  # open country, whose seas are no hazards to list
        is_hazard = has_terrain(board, lambda each: each.kind == "area" and each.impassable)
        kinds: dict[Gate, np.ndarray] = {
            "hazard": is_hazard & ~self._is_rock,
            "doorway": has_tag(board, "door"),
            "door": has_tag(board, "shut"),
            "secret passage": secret_ways(board),
            "secret door": has_tag(board, "secret"),
            "locked door": locked_doors(board),
        }
        return {cell: kind for kind, flags in kinds.items() for cell in cells_where(flags)}

    def _claim_outlines(self) -> None:
        """A room within another keeps its own cells. Rock and doors are nobody's."""
        for number, room in sorted(self.rooms.items(), key=lambda pair: -pair[1].outline.area):
            self.owners[room.cells.indices] = number
        self.owners[self._is_rock | has_tag(self.board, "door")] = NO_ROOM

    def _grow_caves(self) -> None:
        is_free = is_true(self.board, markers.ROUGH) & ~self._is_corridor
        is_free &= ~has_tag(self.board, "trap")  # which may have replaced a corridor
        for cell, gate in self.gates.items():
            is_free[cell] &= gate == "hazard"

        def unclaimed_beside(cell: Cell) -> list[Cell]:
            around = (step.cell for step in self.steps(cell) if not step.has_door)
            return [other for other in around if is_free[other] and not self.owners[other]]

        caves = [number for number, room in self.rooms.items() if room.kind == markers.CAVE]
        rim = cells_where(np.isin(self.owners, caves))
        for _ in range(CAVE_REACH):
            inner, rim = rim, []
            for cell in inner:
                for other in unclaimed_beside(cell):
                    self.owners[other] = self.owners[cell]
                    rim.append(other)
        for cell in rim:
            for first in unclaimed_beside(cell):
                patch = [first]
                for each in patch:  # which grows meanwhile
                    if len(patch) <= LARGEST_SCRAP:
                        patch += [other for other in unclaimed_beside(each) if other not in patch]
                if len(patch) <= LARGEST_SCRAP:
                    self.owners[Cells(patch).indices] = self.owners[cell]

    def steps(self, cell: Cell) -> list[Step]:
        if cell not in self._steps:
            self._steps[cell] = list(self._find_steps(cell))
        return self._steps[cell]

    def _find_steps(self, cell: Cell) -> Iterator[Step]:
        for side in self._grid._straight_sides:
            other, back = self._grid._across(cell, side), self._grid._opposite_side(side)
            if other is None or self._is_rock[other]:
                continue
            between = [
                terrain
                for terrain, masks in self._sides
                if masks[other] >> back & 1 or (terrain.two_way and masks[cell] >> side & 1)
            ]
            if not any(terrain.impassable for terrain in between):
                yield Step(other, side, any(terrain.blocks_sight for terrain in between))

    # Exits

    def exits(self, number: int) -> list[Exit]:
        """Clockwise from north."""
        found = []
        for gate, steps in self._openings(number):
            cells = tuple(sorted({step.cell for step in steps}))
            sides = {step.side for step in steps}
            direction = bearing(self._grid, self.floors[number], cells)
            if len(sides) == 1 and (len(cells) == 1 or self.rooms[number].kind != markers.CAVE):
                direction = COMPASS[self._grid.directions[sides.pop()]]
            elif len(sides) == len(self._grid._straight_sides) and self._is_amid(number, cells):
                direction = ALL_AROUND
            way, searched = self._follow(number, Exit(direction, gate, cells, ()))
            is_small = len(searched) <= max(LARGEST_ALCOVE, len(cells))
            is_plain = not any(
                self._is_corridor[cell] or self.gates.get(cell, "hazard") != "hazard"
                for cell in searched
            )
            # A blind tunnel may open where two caves meet, and so touch the other at its mouth.
            is_tunnel = is_plain and len(searched) > LARGEST_SCRAP and not way.goes_on
            is_tunnel &= all(len(each.path) <= CAVE_REACH for each in way.destinations)
            if not way.destinations or (is_tunnel and self.rooms[number].kind == markers.CAVE):
                way = way._replace(dead_end=frozenset(searched))
            if way.destinations or gate not in ("", "hazard") or not (is_small and is_plain):
                found.append(way)
        return sorted(found, key=lambda way: (DIRECTIONS.index(way.direction), way.cells))

    def _is_amid(self, number: int, cells: Sequence[Cell]) -> bool:
        """Whether the cells are centered on the room, and so lie in no direction from it."""
        offset = np.mean(cells, axis=0) - np.mean(self.floors[number], axis=0)
        return bool(np.abs(offset).max() < 1)

    def _openings(self, number: int) -> Iterator[tuple[Gate, list[Step]]]:
        """The steps out of a room, in groups that are one door or one gap."""
        kinds: dict[tuple[Gate, object], dict[Cell, list[Step]]] = defaultdict(dict)
        for cell in self.floors[number]:
            for step in self.steps(cell):
                if (beyond := self.room_at(step.cell)) != number:
                    gate = "door" if step.has_door else self.gates.get(step.cell, "")
                    # Each lock has its own key. A gap is one gap, though a lake fills part of it.
                    apart: object = step.cell if gate == "locked door" else beyond
                    kind = kinds["" if gate == "hazard" else gate, apart]
                    kind.setdefault(step.cell, []).append(step)
        is_cave = self.rooms[number].kind == markers.CAVE
        for (gate, apart), unclaimed in kinds.items():
            if is_cave and not gate and apart != NO_ROOM:  # two caves meet, around any rocks
                groups = [[step for steps in unclaimed.values() for step in steps]]
            else:
                groups = list(self._gaps(unclaimed, at_corners=is_cave and not gate))
            for group in groups:
                is_barred = all(self.gates.get(step.cell) == "hazard" for step in group)
                # A room that stands in the open has a way out on each side.
                is_around = len(group) > LARGEST_ALCOVE and not (is_cave or self._grid.is_hex)
                by_side = defaultdict(list)
                for step in group:
                    by_side[is_around and step.side].append(step)
                yield from (("hazard" if is_barred else gate, each) for each in by_side.values())

    def _gaps(self, unclaimed: dict[Cell, list[Step]], *, at_corners: bool) -> Iterator[list[Step]]:
        """The steps, in groups whose cells touch."""
        while unclaimed:
            group = unclaimed.pop(next(iter(unclaimed)))
            for step in group:  # which grows meanwhile
                beside = (each.cell for each in self.steps(step.cell))
                for other in self._grid.neighbors(step.cell) if at_corners else beside:
                    group += unclaimed.pop(other, ())
            yield group

    def _follow(self, number: int, way: Exit) -> tuple[Exit, Sequence[Cell]]:
        """Dijkstra's search as far as the next rooms, by the fewest obstacles and then steps."""
        before: dict[Cell, Cell | None] = {}
        reached: dict[object, Destination] = {}
        queue: list[tuple[int, int, Cell, Cell]] = [
            (self.gates.get(cell) in OBSTACLES, 0, cell, cell) for cell in way.cells
        ]
        heapq.heapify(queue)
        # A door in the midst of a room has that room on both sides.
        inward = [step for step in self.steps(way.cells[0]) if self.room_at(step.cell) == number]
        returns = len(way.cells) == 1 and len(inward) > 1
        while queue and len(reached) < MOST_DESTINATIONS and len(before) < MOST_SEARCHED:
            obstacles, length, cell, last = heapq.heappop(queue)
            if cell in before:
                continue
            before[cell] = last if length else None
            room = self.room_at(cell)
            if (room or self.is_stairs[cell]) and (room or cell) not in reached:
                reached[room or cell] = Destination(room, _path_to(cell, before))
            for other, _, _ in () if room else self.steps(cell):
                if self.room_at(other) == number:
                    returns |= length > 0
                elif other not in before:
                    cost = obstacles + (self.gates.get(other) in OBSTACLES)
                    heapq.heappush(queue, (cost, length + 1, other, cell))
        goes_on = any(
            cell not in before and self.room_at(cell) not in reached for _, _, cell, _ in queue
        )
        way = way._replace(destinations=tuple(reached.values()), returns=returns, goes_on=goes_on)
        return way, list(before)

    def nearest_rooms(self, cell: Cell, reach: int) -> list[int]:
        """Those within so many steps of a cell in a passage, the nearest first."""
        seen, rim, rooms = {cell}, [cell], dict[int, None]()
        for _ in range(reach if self.rooms else 0):
            around = (step.cell for each in rim for step in self.steps(each))
            rim = [other for other in dict.fromkeys(around) if other not in seen]
            seen.update(rim)
            rooms |= dict.fromkeys(filter(None, map(self.room_at, rim)))
            rim = [other for other in rim if not self.owners[other]]
        return list(rooms)


def _path_to(end: Cell, before: dict[Cell, Cell | None]) -> tuple[Cell, ...]:
    path = [end]
    while (last := before[path[-1]]) is not None:
        path.append(last)
    return tuple(reversed(path))
