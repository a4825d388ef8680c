"""A room's exits in words."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from tilewright.board.queries import has_tag
from tilewright.board.terrain import tagged
from tilewright.export.key.contents import KeyItems
from tilewright.export.key.context import KeyContext, part_of
from tilewright.export.key.document import Paragraph, capitalized, joined, sentences
from tilewright.export.key.floor_plan import NO_ROOM, Destination, Exit, FloorPlan
from tilewright.grid import Cell
from tilewright.grid.cell import column_letters

HAZARD_NAMES = {"water": "deep water", "chasm": "a chasm"}
# On a longer way, what lies on it depends on the turns taken, so only its doors are told.
LONGEST_TOLD = 30
# Passages that lead to more rooms than this are listed once, and an exit names the nearest.
MOST_LISTED, NEAREST_LISTED = 4, 2


class ExitWriter:
    def __init__(self, context: KeyContext, plan: FloorPlan, contents: KeyItems) -> None:
        self._context, self._plan, self._contents = context, plan, contents
        # The room under which each secret door is described.
        self.described: dict[Cell, int] = {}
        self._is_secret_door = has_tag(context.board, "secret")
        self._networks: dict[frozenset[int], str] = {}
        self._outside = {thing.cell: thing for thing in contents.by_room[NO_ROOM]}

    def paragraphs(self, number: int) -> list[Paragraph]:
        exits = self._plan.exits(number)
        items = [
            Paragraph(self._exit(number, way), capitalized(label), "item")
            for way, label in zip(exits, self._labels(exits), strict=True)
        ]
        for cell in self._plan.floors[number]:
            if stairs := self.stairs(cell):
                text = (
                    f"In the {part_of(self._plan.floors[number], cell)}{self.level_beyond(cell)}."
                )
                items.append(Paragraph(text, capitalized(stairs), "item"))
        return [Paragraph("" if items else "None.", "Exits"), *items]

    def _labels(self, exits: list[Exit]) -> list[str]:
        """Exits on the same side are told apart by their order along it, or by their cells."""
        labels = []
        for way in exits:
            axis = 1 if way.direction in ("north", "south") else 0
            alike = [each.cells[0][axis] for each in exits if each.direction == way.direction]
            ends = ("western", "middle", "eastern") if axis else ("northern", "middle", "southern")
            rank = sorted(alike).index(way.cells[0][axis])
            if len(alike) == 1:
                labels.append(way.direction)
            elif len(set(alike)) == len(alike) <= len(ends):
                labels.append(f"{way.direction} ({ends[-1 if rank == len(alike) - 1 else rank]})")
            else:
                labels.append(f"{way.direction} (at {self._context.cell_name(way.cells[0])})")
        return labels

    def _exit(self, number: int, way: Exit) -> str:
        door, is_direct = way.cells[0], all(len(each.path) <= 2 for each in way.destinations)
        gate = {"": "opening", "hazard": f"opening across {self._hazard(door)}"}.get(
            way.gate, way.gate
        )
        if way.gate == "locked door" and self._is_secret_door[door]:
            gate = f"secret, {gate}"
        gate = self._context.door_name(door, gate)
        if way.gate == "locked door":
            gate += self._contents.key_to(door)
        lead = "" if way.gate == "" else f"{gate}, then "
        if not (way.destinations or way.gate or self._context.is_dungeon):
            text = "open ground"
        elif not way.destinations:
            text = f"{gate} that {self._dead_end(way)}"
        elif way.dead_end:
            text = f"{gate} to {self._destinations(way)}, and one that {self._dead_end(way)}"
        elif len(way.destinations) > MOST_LISTED:
            nearest = way._replace(destinations=way.destinations[:NEAREST_LISTED])
            text = f"{lead}{self._network(number, way)}. "
            text += f"The shortest ways lead to {self._destinations(nearest)}"
        elif is_direct:
            text = f"{gate} to {self._destinations(way)}"
        else:
            kind = "passage" if len(way.destinations) == 1 else "passages"
            text = f"{lead}{kind} to {self._destinations(way)}"
        if way.gate != "secret door":
            return sentences(text)
        first = self.described.setdefault(door, number)
        how = self._contents.secret_door(door) if first == number else f"See room {first}."
        return sentences(text, how)

    def _dead_end(self, way: Exit) -> str:
        if way.goes_on:
            return "winds on a long way"
        things = (self._outside[cell] for cell in sorted(way.dead_end & self._outside.keys()))
        held = [f"{each.title.lower()} at {self._context.cell_name(each.cell)}" for each in things]
        end = (
            "leads back into this room"
            if way.returns and not way.destinations
            else "leads to a dead end"
        )
        return f"{end} (see {joined(held)})" if 0 < len(held) <= MOST_LISTED else end

    def _network(self, number: int, way: Exit) -> str:
        """A name for passages that join many rooms, unless the search did not find them all."""
        if way.goes_on:
            return "branching passages"
        rooms = frozenset({number, *(each.room for each in way.destinations)} - {NO_ROOM})
        return self._networks.setdefault(rooms, f"network {column_letters(len(self._networks))}")

    def networks(self) -> list[Paragraph]:
        """Those that the exits so far have named."""
        return [
            Paragraph(f"Passages that join {_rooms(rooms)}.", capitalized(name), "item")
            for rooms, name in self._networks.items()
        ]

    def _destinations(self, way: Exit) -> str:
        """Those with the same things in the way go together, the easiest first."""
        groups: dict[str, list[Destination]] = defaultdict(list)
        for each in way.destinations:
            groups[joined(self._on_the_way(way, each))].append(each)
        parts = []
        for obstacles, group in groups.items():
            rooms = [each.room for each in group if each.room]
            names = [f"the {self.stairs(each.path[-1])}" for each in group if not each.room]
            if rooms:
                names.insert(0, _rooms(rooms))
            parts.append(f"{joined(names)}, past {obstacles}" if obstacles else joined(names))
        return "; to ".join(parts) + ("; and on to others" if way.goes_on else "")

    def _on_the_way(self, way: Exit, destination: Destination) -> list[str]:
        found = []
        for cell in destination.path[:-1]:
            gate, name = self._plan.gates.get(cell, ""), self._context.cell_name(cell)
            if self._contents.is_trap[cell] and len(destination.path) <= LONGEST_TOLD:
                found.append(f"a trap at {name}")
            if gate == way.gate and (cell in way.cells or gate == "hazard"):
                continue
            if gate == "locked door":
                found.append(f"{self._gate_with_article(cell, gate)}{self._contents.key_to(cell)}")
            elif gate == "hazard":
                found.append(self._hazard(cell))
            elif gate in ("secret door", "secret passage"):
                found.append(self._gate_with_article(cell, gate))
        return list(dict.fromkeys(found))

    def _gate_with_article(self, cell: Cell, gate: str) -> str:
        name = self._context.door_name(cell, gate)
        return f"a {name}" if name == gate else f"the {name}"

    def _hazard(self, cell: Cell) -> str:
        board = self._context.board
        names = [name for name in board.tile(cell).terrain if board.terrains[name].impassable]
        return HAZARD_NAMES.get(names[0], names[0].replace("_", " ")) if names else ""

    def stairs(self, cell: Cell) -> str:
        """Either "stairs up" or "stairs down", or "" if the cell has none."""
        if not self._plan.is_stairs[cell]:
            return ""
        board = self._context.board
        upward = tagged("upward", among=board.terrains)
        return (
            "stairs up" if np.any([board.masks(name)[cell] for name in upward]) else "stairs down"
        )

    def level_beyond(self, cell: Cell) -> str:
        """Where the stairs of a generated level lead, as in ", to level 3"."""
        board, is_up = self._context.board, self.stairs(cell) == "stairs up"
        level = self._context.level
        if level is None or cell not in board.markers.get("start" if is_up else "goal", ()):
            return ""
        if is_up:
            return f", to level {level - 1}" if level > 1 else ", the way in and out"
        options = board.recipe.options if board.recipe else {}
        is_last = options.get("level") == options.get("levels")
        return ", to whatever lies below" if is_last else f", to level {level + 1}"


def _rooms(numbers: Collection[int]) -> str:
    return f"room{'s' if len(numbers) > 1 else ''} {joined(map(str, sorted(numbers)))}"
