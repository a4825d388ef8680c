"""The key of a map for the table: its rooms, or its towns, in words."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Room, markers
from tilewright.board.terrain import tagged
from tilewright.drawing.ink.contents import numbered_rooms, pieces_of
from tilewright.grid import Cell

FORTIFICATIONS = ("Village", "Town", "Fort", "Castle")
# By `Terrain.art`, the most notable first.
SURROUNDINGS = {
    "water": "by the water",
    "super_river": "on a great river",
    "river": "on a river",
    "mountains": "under mountains",
    "forest": "by a forest",
    "marsh": "by a marsh",
}


class KeyEntry(NamedTuple):
    """`place` is a room's number, or a hex's row and col."""

    place: str
    name: str
    notes: str


def key_of(board: Board) -> tuple[str, list[KeyEntry]]:
    """Its heading and its entries."""
    if numbered_rooms(board):
        return "Rooms", _RoomKey(board).entries()
    rows, cols = np.nonzero(board.has_attribute(markers.NAME))
    places = [
        _town_entry(board, Cell(row, col))
        for row, col in zip(rows.tolist(), cols.tolist(), strict=True)
    ]
    return "Towns", sorted(places, key=lambda entry: entry.name.casefold())


def _town_entry(board: Board, cell: Cell) -> KeyEntry:
    attributes = board.tile(cell).attributes
    strength = attributes.get(markers.FORTIFICATION)
    kind = (
        FORTIFICATIONS[min(max(strength, 0), markers.CASTLE)] if isinstance(strength, int) else ""
    )
    near = [cell, *board.grid.neighbors(cell)]
    arts = {board.terrains[name].art for other in near for name in board.tile(other).terrain}
    where = [words for art, words in SURROUNDINGS.items() if art in arts]
    notes = " ".join(filter(None, [kind, ", ".join(where[:2])]))
    return KeyEntry(
        f"{cell.row},{cell.col}",
        str(attributes[markers.NAME]),
        f"{notes.capitalize()}." if notes else "",
    )


class _RoomKey:
    def __init__(self, board: Board) -> None:
        self._board, self._present = board, board.layers()
        shown = [index for index, room in enumerate(board.rooms) if room.kind != markers.JUNCTION]
        self._numbers = {index: number for number, index in enumerate(shown, start=1)}
        self._pieces = {cell: piece.name for cell, piece in pieces_of(board)}
        self._markers: dict[Cell, list[str]] = {}
        for name, cells in board.markers.items():
            for cell in cells:
                self._markers.setdefault(cell, []).append(name)

    def entries(self) -> list[KeyEntry]:
        return [self._entry(index, number) for index, number in self._numbers.items()]

    def _entry(self, index: int, number: int) -> KeyEntry:
        room = self._board.rooms[index]
        rows, cols = room.outline.window.shape
        is_dark = self._value(markers.DARK, room.cells[0])
        sentences = [
            f"{cols} × {rows}, dark" if is_dark else f"{cols} × {rows}",
            self._exits(index),
            _list_with_counts(self._contents(room)),
        ]
        notes = " ".join(
            f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences if sentence
        )
        return KeyEntry(str(number), room.name or room.kind.capitalize(), notes)

    def _exits(self, index: int) -> str:
        """The numbered rooms that it leads to, through any junctions."""
        seen, waiting = {index}, list(self._board.rooms[index].links)
        while waiting:
            other = waiting.pop()
            if other not in seen:
                seen.add(other)
                if other not in self._numbers:
                    waiting += self._board.rooms[other].links
        numbers = sorted(self._numbers[other] for other in seen - {index} if other in self._numbers)
        return f"leads to {', '.join(map(str, numbers))}" if numbers else ""

    def _has(self, terrain: str, cell: Cell) -> bool:
        return terrain in self._present and bool(self._present[terrain][cell])

    def _value(self, attribute: str, cell: Cell) -> object:
        is_set = self._board.has_attribute(attribute)[cell]
        return self._board.attribute(attribute)[cell] if is_set else ""

    def _contents(self, room: Room) -> list[str]:
        """What is in it, and the unusual doors in its walls."""
        inside = list(room.cells)
        around = dict.fromkeys(
            other for cell in inside for other in self._board.grid.neighbors(cell)
        )
        stairs = tagged("stairs", among=self._board.terrains)
        found = [
            name.replace("_", " ") for name in stairs for cell in inside if self._has(name, cell)
        ]
        for cell in inside:
            if self._has(markers.TRAP, cell):
                found.append(f"{self._value(markers.TRAP, cell)} trap".strip())
            found += filter(
                None, (self._marker_in_words(name, cell) for name in self._markers.get(cell, ()))
            )
        found += filter(None, map(self._pieces.get, inside))
        for cell in around:
            locks = [
                name for name in self._markers.get(cell, ()) if name.startswith(markers.LOCK_PREFIX)
            ]
            found += [
                f"door locked by key {name.removeprefix(markers.LOCK_PREFIX)}" for name in locks
            ]
            if self._has("secret_door", cell):
                found.append("secret door")
        return found

    def _marker_in_words(self, name: str, cell: Cell) -> str:
        if name in (*markers.START_MARKERS, *markers.GOAL_MARKERS) or name.startswith(
            markers.LOCK_PREFIX
        ):
            return ""
        detail = self._value(name, cell)
        if name == markers.GOLD:
            return f"{detail} gold".strip()
        return str(detail or name.replace(":", " "))


def _list_with_counts(things: list[str]) -> str:
    return ", ".join(
        thing if count == 1 else f"{thing} ×{count}" for thing, count in Counter(things).items()
    )
