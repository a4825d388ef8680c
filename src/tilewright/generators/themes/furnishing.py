"""Names a level's rooms and furnishes them, as a theme says."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from tilewright.board import Outline
from tilewright.board.furniture import PIECES
from tilewright.board.markers import CAVE, FURNITURE, ROOM
from tilewright.generators.dungeon.level import CORRIDOR, FLOOR, SHALLOWS, WALL, DraftRoom, Level
from tilewright.grid import Flags, Window
from tilewright.rng import Rng

if TYPE_CHECKING:
    from tilewright.generators.themes.theme import Furnishing, RoomType, Theme

Size = tuple[int, int]
# Yields where a piece may go in a room, the best place first.
Arrangement = Callable[[Outline, Size, Rng], Iterator[Window]]

CLUSTER_SPREAD = 3
CORNER_SPREAD = 3
MAX_TRIED = 40
DEAD_END_LITTER = 0.35
# A room takes the type with the greatest `least_area` of this many drawn at random.
DRAWS_FOR_A_TYPE = 4
# `most` holds for each part of a level with this many rooms.
ROOMS_PER_ROUND = 24


def _at(top: int, left: int, rows: int, cols: int) -> Window:
    return Window(top, left, top + rows, left + cols)


def _lengthwise(arrange: Callable[[Flags, Size], Iterator[Window]]) -> Arrangement:
    """Adapt an arrangement that assumes a wide room, by transposing a tall one."""

    def arranged(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
        top, left, *_ = outline.window
        is_wide = outline.mask.shape[1] >= outline.mask.shape[0]
        for spot in arrange(outline.mask if is_wide else outline.mask.T, size):
            if is_wide:
                yield _at(top + spot.top, left + spot.left, *spot.shape)
            else:
                yield _at(top + spot.left, left + spot.top, *spot.shape[::-1])

    return arranged


@_lengthwise
def center(floor: Flags, size: Size) -> Iterator[Window]:
    (rows, cols), (depth, width) = floor.shape, sorted(size)
    for shift in (0, -width - 1, width + 1, 1, -1):
        yield _at((rows - depth) // 2, (cols - width) // 2 + shift, depth, width)


@_lengthwise
def end(floor: Flags, size: Size) -> Iterator[Window]:
    """In the middle of a short wall, or failing that of a long one."""
    (rows, cols), (depth, width) = floor.shape, size
    for left in (0, cols - depth):
        yield _at((rows - width) // 2, left, width, depth)
    for top in (0, rows - depth):
        yield _at(top, (cols - width) // 2, depth, width)


def _mirrored_pairs(floor: Flags, size: Size, from_wall: int) -> Iterator[Window]:
    """Along both long walls, from both ends inward, with a cell between neighbors."""
    (rows, cols), (depth, width) = floor.shape, size
    tops, bottoms = floor.argmax(axis=0).tolist(), (rows - floor[::-1].argmax(axis=0)).tolist()
    # The row begins where the walls first leave an aisle between its two sides.
    roomy = [col for col in range(cols) if bottoms[col] - tops[col] > 2 * (depth + from_wall)]
    first = max(from_wall, roomy[0]) if roomy else from_wall
    for step in range(first, (cols - width) // 2 + 1, width + 1):
        lefts = sorted({step, cols - step - width})
        if lefts[-1] - lefts[0] == width:  # the two would touch
            continue
        for left in lefts:
            yield _at(tops[left] + from_wall, left, depth, width)
            yield _at(bottoms[left] - from_wall - depth, left, depth, width)


@_lengthwise
def colonnade(floor: Flags, size: Size) -> Iterator[Window]:
    return _mirrored_pairs(floor, size, 1) if len(floor) >= 2 * size[0] + 3 else iter(())


@_lengthwise
def ranks(floor: Flags, size: Size) -> Iterator[Window]:
    return _mirrored_pairs(floor, size, 0)


def walls(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    """With its back to a stretch of wall that is long enough. Outlines run clockwise."""
    depth, width = size
    long_enough = [wall for wall in outline.walls if abs(wall.down + wall.right) >= width]
    for _ in range(MAX_TRIED if long_enough else 0):
        row, col, down, right = rng.choice(long_enough)
        along = rng.below(abs(down + right) - width + 1)
        if right:
            yield _at(
                row - depth if right < 0 else row, min(col, col + right) + along, depth, width
            )
        else:
            yield _at(min(row, row + down) + along, col - depth if down > 0 else col, width, depth)


def corners(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    """A place in each of the four corners in turn, and then the places beside those."""
    top, left, bottom, right = outline.window
    for reach in range(CORNER_SPREAD + 1):
        for down in range(reach + 1):
            rows = (top + down, bottom - size[0] - down)
            cols = (left + reach - down, right - size[1] - reach + down)
            yield from rng.shuffled([_at(row, col, *size) for row in rows for col in cols])


def scattered(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    top, left, bottom, right = outline.window
    for _ in range(MAX_TRIED):
        yield _at(rng.between(top, bottom - 1), rng.between(left, right - 1), *size)


def cluster(outline: Outline, size: Size, rng: Rng) -> Iterator[Window]:
    row, col = rng.choice(outline.cells)
    for attempt in range(MAX_TRIED):
        reach = 1 + attempt * CLUSTER_SPREAD // MAX_TRIED
        yield _at(row + rng.between(-reach, reach), col + rng.between(-reach, reach), *size)


ARRANGEMENTS: dict[str, Arrangement] = {
    "center": center,
    "end": end,
    "colonnade": colonnade,
    "ranks": ranks,
    "walls": walls,
    "corners": corners,
    "cluster": cluster,
    "scattered": scattered,
}


class Furnisher:
    """Places pieces so that none blocks a way through the level."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._cols = level.grid.cols
        self._pieces = level.attributes[FURNITURE]
        is_free = level.is_walkable
        is_free[list(self._pieces)] = False
        # Doors, stairs, keys and the ends of corridors keep a clear cell before them.
        is_way_on = is_free & ~level.is_bare & (level.flat_tiles != SHALLOWS)
        is_way_on |= level.flat_tiles == CORRIDOR
        is_spare = level.is_bare & (level.flat_tiles == FLOOR) & ~level.flat.touches(is_way_on)
        for rail in level.rails:
            is_spare[rail] = False
        self._is_free, self._is_spare = is_free.tolist(), is_spare.tolist()

    def furnish(self, room: DraftRoom, furnishing: "Furnishing", rng: Rng) -> None:
        left_to_place, bounds = furnishing.count, room.outline.window
        size = furnishing.size or PIECES[furnishing.piece].size
        for spot in ARRANGEMENTS[furnishing.place](room.outline, size, rng):
            if spot.within(bounds) != spot:
                continue
            top, left = spot.top - bounds.top, spot.left - bounds.left
            is_in_room = room.outline.mask[top:, left:][: spot.shape[0], : spot.shape[1]].all()
            if is_in_room and self._try_place(furnishing.piece, spot):
                left_to_place -= 1
                if not left_to_place:
                    return

    def _try_place(self, piece: str, spot: Window) -> bool:
        top, left, bottom, right = spot
        cols = self._cols
        nodes = [row * cols + col for row in range(top, bottom) for col in range(left, right)]
        if not all(self._is_spare[node] for node in nodes):
            return False
        rim = [
            *range((top - 1) * cols + left - 1, (top - 1) * cols + right),
            *range((top - 1) * cols + right, bottom * cols + right, cols),
            *range(bottom * cols + right, bottom * cols + left - 1, -1),
            *range(bottom * cols + left - 1, (top - 1) * cols + left - 1, -cols),
        ]
        # If the free cells around it are one unbroken arc, any way through it can go around it.
        is_free = [self._is_free[node] for node in rim]
        arcs = sum(is_free[index] > is_free[index - 1] for index in range(len(rim)))
        # Large pieces of one kind stand apart, or they would read as one.
        is_large = len(nodes) > 1 or piece not in PIECES or PIECES[piece].size != (1, 1)
        if arcs > 1 or (is_large and any(self._pieces.get(node) == piece for node in rim)):
            return False
        for node in nodes:
            self._pieces[node] = piece
            self._is_free[node] = self._is_spare[node] = False
        return True


def furnish_rooms(level: Level, theme: "Theme", rng: Rng) -> None:
    furnisher, uses = Furnisher(level), Counter["RoomType"]()
    rounds = 1 + len(level.rooms) // ROOMS_PER_ROUND
    # The largest rooms choose first, so that the types for large rooms find a place.
    for room in sorted(level.rooms, key=lambda room: -room.outline.area):
        if room.is_template or room.kind not in (ROOM, CAVE):
            continue
        suitable = [
            kind for kind in _suitable_types(level, room, theme) if uses[kind] < kind.most * rounds
        ]
        if suitable:
            fewest = min(uses[kind] for kind in suitable)
            fresh = [kind for kind in suitable if uses[kind] == fewest]
            chosen = max(
                (rng.choice(fresh) for _ in range(DRAWS_FOR_A_TYPE)),
                key=lambda kind: kind.least_area,
            )
            uses[chosen] += 1
            room.name = chosen.name
            for furnishing in chosen.furniture:
                furnisher.furnish(room, furnishing, rng)


def _suitable_types(level: Level, room: DraftRoom, theme: "Theme") -> list["RoomType"]:
    """A room with a lake takes a type that asks for one, if any fits."""
    tiles = level.tiles[room.outline.window.slices][room.outline.mask]
    has_lake = bool(((tiles != WALL) & (tiles < FLOOR)).any())
    dry_area = int((tiles == FLOOR).sum())
    fitting = [
        kind
        for kind in theme.rooms
        if kind.kind in (room.kind, "any") and kind.least_area <= dry_area
    ]
    watery = [kind for kind in fitting if kind.lake and has_lake]
    return watery or [kind for kind in fitting if not kind.lake]


def litter_dead_ends(level: Level, pieces: tuple[str, ...], rng: Rng) -> None:
    flat = level.flat
    is_dead_end = level.is_bare & (flat.count_around(level.is_walkable) == 1)
    is_dead_end &= flat.count_around(level.is_bare) == 1
    for node in np.flatnonzero(is_dead_end).tolist():
        if rng.chance(DEAD_END_LITTER):
            level.attributes[FURNITURE][node] = rng.choice(pieces)
