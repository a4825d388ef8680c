"""The key as map notes that only the game master sees.

Foundry shows a note with no journal entry to any player whose token sees the spot. So each note is
pinned where no token can: in the rock by its room, or else on the rim of the map, behind a wall.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, markers
from tilewright.board.queries import cells_where, is_beside, is_true
from tilewright.board.terrain import tagged
from tilewright.export.foundry.disguise import walled_cells
from tilewright.export.key.document import Entry, Key, Paragraph
from tilewright.grid import Cell, Flags
from tilewright.io.parsing import Json

# In pixels. A token sees a note if it sees a point within a quarter of its icon.
ICON_SIZE = 32
SEEN_WITHIN = ICON_SIZE // 4
# A smaller cell of rock does not hold all those points.
SMALLEST_HIDING_CELL = 24
# In cells, from what a note is about.
FARTHEST_ROCK = 12
NOTE_FONT, SMALLEST_FONT = 18, 8
# Of a label, in cells.
LABEL_FONT, LABEL_WIDTH = 0.3, 3

Pixel = tuple[int, int]


class PinnedKey(NamedTuple):
    """`labels` are hidden drawings. If any note is on the rim, its wall lies at `rim`, as a y."""

    notes: list[Json]
    labels: list[Json]
    rim: int | None


def pin_key(
    key: Key, board: Board, middle: Callable[[Cell], Pixel], cell_size: int, width: int
) -> PinnedKey:
    is_free = _hiding_rock(board) & (cell_size >= SMALLEST_HIDING_CELL)
    notes, labels, on_rim = list[Json](), list[Json](), list[tuple[int, str]]()
    for section in key.sections:
        loose = [_entry_text(entry) for entry in section.entries if entry.cell is None]
        if section.paragraphs or loose:
            on_rim.append((0, "\n\n".join([section.heading, *_lines(section.paragraphs), *loose])))
        for entry in section.entries:
            if entry.cell is None:
                continue
            labels.append(_label(_title(entry), middle(entry.cell), cell_size))
            if (rock := _nearest(is_free, entry.cell)) is None:
                on_rim.append((middle(entry.cell)[0], _entry_text(entry)))
            else:
                is_free[rock] = False
                notes.append(_note(_entry_text(entry), middle(rock)))
    labelled = {entry.cell for section in key.sections for entry in section.entries}
    for cell, text in _unpictured_things(board).items():
        x, y = middle(cell)
        labels.append(_label(text, (x, y + (cell_size // 3 if cell in labelled else 0)), cell_size))
    if not on_rim:
        return PinnedKey(notes, labels, None)
    # The wall must pass between the notes and the middles of the first row of cells.
    y = min(ICON_SIZE // 2, cell_size // 2 - SEEN_WITHIN - 2)
    on_rim.sort(key=lambda each: each[0])
    xs = _spread([x for x, _ in on_rim], width)
    notes += [_note(text, (x, y)) for x, (_, text) in zip(xs, on_rim, strict=True)]
    return PinnedKey(notes, labels, y + SEEN_WITHIN + 1)


def _hiding_rock(board: Board) -> Flags:
    """A cave's rounded wall cuts into the cells beside its floor."""
    is_rock = walled_cells(board)
    return is_rock & ~is_beside(board.grid, is_true(board, markers.ROUGH) & ~is_rock, corners=True)


def _unpictured_things(board: Board) -> dict[Cell, str]:
    """The names of the traps and markers on each cell."""
    names = defaultdict[Cell, list[str]](list)
    for name in tagged("trap", among=board.terrains):
        for cell in cells_where(board.masks(name)):
            names[cell].append(name.replace("_", " "))
    for name, cells in board.markers.items():
        for cell in cells if name != markers.TOWN_MARKER else ():
            names[cell].append(name)
    return {cell: ", ".join(each) for cell, each in names.items()}


def _nearest(flags: Flags, cell: Cell) -> Cell | None:
    top, left = (max(0, place - FARTHEST_ROCK) for place in cell)
    near = flags[top : cell.row + FARTHEST_ROCK + 1, left : cell.col + FARTHEST_ROCK + 1]
    found = np.argwhere(near) + np.array([top, left])
    return Cell(*found[np.hypot(*(found - cell).T).argmin()].tolist()) if len(found) else None


def _spread(xs: list[int], width: int) -> list[int]:
    """These rising places, moved apart so that no icon hides another."""
    gap = min(ICON_SIZE + 4, width / len(xs))
    offsets = gap * (np.arange(len(xs)) + 0.5)
    slack = np.maximum.accumulate(np.subtract(xs, offsets)).clip(0, width - gap * len(xs))
    return [round(x) for x in (slack + offsets).tolist()]


def _lines(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    for text, label, role in paragraphs:
        line = f"{label}: {text}" if label else text
        yield {"aloud": f"Read aloud: {line}", "item": f"• {line}"}.get(role, line)


def _title(entry: Entry) -> str:
    return f"{entry.number}. {entry.heading}" if entry.number else entry.heading


def _entry_text(entry: Entry) -> str:
    return "\n".join([_title(entry), *_lines(entry.paragraphs)])


def _note(text: str, place: Pixel) -> Json:
    look = {"iconSize": ICON_SIZE, "fontSize": NOTE_FONT}
    return {"x": place[0], "y": place[1], "text": text, **look, "global": False}


def _label(text: str, middle: Pixel, cell_size: int) -> Json:
    """A drawing that only the game master sees."""
    width = LABEL_WIDTH * cell_size
    return {
        "shape": {"type": "r", "width": width, "height": cell_size},
        "x": middle[0] - width // 2,
        "y": middle[1] - cell_size // 2,
        "text": text,
        "fontSize": max(SMALLEST_FONT, round(LABEL_FONT * cell_size)),
        "strokeWidth": 0,
        "hidden": True,
    }
