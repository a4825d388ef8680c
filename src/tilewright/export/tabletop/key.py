"""The key of a map for the table: its rooms, or its towns, in words."""

from collections import Counter, defaultdict
from typing import NamedTuple

from tilewright.board import Board, markers
from tilewright.board.queries import cells_where, has_tag, is_true
from tilewright.board.terrain import tagged
from tilewright.drawing.ink.contents import numbered_rooms, pieces_of
from tilewright.grid import Cell

Notes = dict[Cell, list[str]]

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
        return "Rooms", _room_entries(board)
    towns = [_town_entry(board, cell) for cell in cells_where(board.has_attribute(markers.NAME))]
    return "Towns", sorted(towns, key=lambda entry: entry.name.casefold())


def _town_entry(board: Board, cell: Cell) -> KeyEntry:
    attributes = board.tile(cell).attributes
    strength = attributes.get(markers.FORTIFICATION)
    kind = ""
    if isinstance(strength, int):
        kind = FORTIFICATIONS[min(max(strength, 0), markers.CASTLE)]
    near = [cell, *board.grid.neighbors(cell)]
    arts = {board.terrains[name].art for other in near for name in board.tile(other).terrain}
    where = [words for art, words in SURROUNDINGS.items() if art in arts]
    notes = f"{kind} {', '.join(where[:2])}".strip().capitalize()
    return KeyEntry(f"{cell.row},{cell.col}", str(attributes[markers.NAME]), _sentences(notes))


def _room_entries(board: Board) -> list[KeyEntry]:
    shown = [index for index, room in enumerate(board.rooms) if room.kind != markers.JUNCTION]
    numbers = {index: number for number, index in enumerate(shown, start=1)}
    is_dark, (contents, doors) = is_true(board, markers.DARK), _notes_by_cell(board)
    entries = []
    for index, number in numbers.items():
        room = board.rooms[index]
        rows, cols = room.outline.window.shape
        size = f"{cols} × {rows}, dark" if is_dark[room.cells[0]] else f"{cols} × {rows}"
        inside = list(room.cells)
        around = dict.fromkeys(other for cell in inside for other in board.grid.neighbors(cell))
        things = Counter(
            note for kind in contents for cell in inside for note in kind.get(cell, ())
        )
        things.update(note for cell in around for note in doors.get(cell, ()))
        listed = (thing if count == 1 else f"{thing} ×{count}" for thing, count in things.items())
        notes = _sentences(size, _exits(board, index, numbers), ", ".join(listed))
        entries.append(KeyEntry(str(number), room.name or room.kind.capitalize(), notes))
    return entries


def _exits(board: Board, index: int, numbers: dict[int, int]) -> str:
    """The numbered rooms that a room leads to, through any junctions."""
    seen, waiting = {index}, list(board.rooms[index].links)
    while waiting:
        other = waiting.pop()
        if other not in seen:
            seen.add(other)
            if other not in numbers:
                waiting += board.rooms[other].links
    reached = sorted(numbers[other] for other in seen - {index} if other in numbers)
    return f"leads to {', '.join(map(str, reached))}" if reached else ""


def _notes_by_cell(board: Board) -> tuple[list[Notes], Notes]:
    """What rooms hold, kind by kind in the order of the key, and the unusual doors around them."""
    stairs = [
        {cell: [name.replace("_", " ")] for cell in cells_where(board.masks(name))}
        for name in tagged("stairs", among=board.terrains)
    ]
    finds: Notes = defaultdict(list)
    doors: Notes = defaultdict(list)
    for cell in cells_where(has_tag(board, "trap")):
        finds[cell].append(f"{board.tile(cell).attributes.get(markers.TRAP, '')} trap".strip())
    for name, cells in board.markers.items():
        for cell in cells:
            detail = board.tile(cell).attributes.get(name, "")
            if markers.is_lock(name):
                doors[cell].append(f"door locked by key {name.removeprefix(markers.LOCK_PREFIX)}")
            elif name == markers.GOLD:
                finds[cell].append(f"{detail} gold".strip())
            elif name not in (*markers.START_MARKERS, *markers.GOAL_MARKERS):
                finds[cell].append(str(detail or name.replace(":", " ")))
    for cell in cells_where(has_tag(board, "secret")):
        doors[cell].append("secret door")
    furniture = {cell: [piece.name] for cell, piece in pieces_of(board) if piece.name}
    return [*stairs, finds, furniture], doors


def _sentences(*phrases: str) -> str:
    return " ".join(f"{phrase[0].upper()}{phrase[1:]}." for phrase in phrases if phrase)
