"""Names a level's rooms and furnishes them, so that no piece is in anyone's way."""

from collections import Counter

import numpy as np

from tilewright.board.furniture import PIECES
from tilewright.board.markers import CAVE, FURNITURE, ROOM
from tilewright.generators.dungeon.level import CORRIDOR, FLOOR, SHALLOWS, WALL, Chamber, Level
from tilewright.generators.themes.arranging import ARRANGEMENTS
from tilewright.generators.themes.theme import Furnishing, RoomType, Theme
from tilewright.grid import Window
from tilewright.rng import Rng

DEAD_END_LITTER = 0.35
# A room takes the grandest of this many types drawn at random.
DRAWS_FOR_A_TYPE = 4
# `most` holds for each part of a level with this many rooms.
ROOMS_PER_ROUND = 24


class Furnisher:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._cols = level.grid.cols
        self._pieces = level.attributes[FURNITURE]
        is_free = level.is_walkable
        is_free[list(self._pieces)] = False
        # Doors, stairs, keys and the ends of corridors keep a clear cell before them.
        is_way_on = is_free & ~level.is_bare & (level.places != SHALLOWS)
        is_way_on |= level.places == CORRIDOR
        is_spare = (
            level.is_bare & (level.places == FLOOR) & (level.mesh.count_around(is_way_on) == 0)
        )
        for rail in level.rails:
            is_spare[rail] = False
        self._is_free, self._is_spare = is_free.tolist(), is_spare.tolist()

    def furnish(self, room: Chamber, furnishing: Furnishing, rng: Rng) -> None:
        left_to_place, bounds = furnishing.most, room.outline.window
        for spot in ARRANGEMENTS[furnishing.place](room.outline, furnishing.size, rng):
            if spot.within(bounds) != spot:
                continue
            top, left = spot.top - bounds.top, spot.left - bounds.left
            is_in_room = room.outline.mask[top:, left:][: spot.shape[0], : spot.shape[1]].all()
            if is_in_room and self._try(furnishing.piece, spot):
                left_to_place -= 1
                if not left_to_place:
                    return

    def _try(self, piece: str, spot: Window) -> bool:
        top, left, bottom, right = spot
        cols = self._cols
        places = [row * cols + col for row in range(top, bottom) for col in range(left, right)]
        if not all(self._is_spare[place] for place in places):
            return False
        rim = [
            *range((top - 1) * cols + left - 1, (top - 1) * cols + right),
            *range((top - 1) * cols + right, bottom * cols + right, cols),
            *range(bottom * cols + right, bottom * cols + left - 1, -1),
            *range(bottom * cols + left - 1, (top - 1) * cols + left - 1, -cols),
        ]
        # If the free cells around it are one unbroken arc, any way through it can go around it.
        is_free = [self._is_free[place] for place in rim]
        arcs = sum(is_free[index] > is_free[index - 1] for index in range(len(rim)))
        # Large pieces of one kind stand apart, or they would read as one.
        is_large = len(places) > 1 or piece not in PIECES or PIECES[piece].size != (1, 1)
        if arcs > 1 or (is_large and any(self._pieces.get(place) == piece for place in rim)):
            return False
        for place in places:
            self._pieces[place] = piece
            self._is_free[place] = self._is_spare[place] = False
        return True


def furnish_rooms(level: Level, theme: Theme, rng: Rng) -> None:
    furnisher, uses = Furnisher(level), Counter[RoomType]()
    rounds = 1 + len(level.rooms) // ROOMS_PER_ROUND
    # The largest rooms choose first, so that the grand types find a place.
    for room in sorted(level.rooms, key=lambda room: -room.outline.area):
        if room.is_drawn or room.kind not in (ROOM, CAVE):
            continue
        suited = [kind for kind in _suited(level, room, theme) if uses[kind] < kind.most * rounds]
        if suited:
            fewest = min(uses[kind] for kind in suited)
            fresh = [kind for kind in suited if uses[kind] == fewest]
            chosen = max(
                (rng.choice(fresh) for _ in range(DRAWS_FOR_A_TYPE)),
                key=lambda kind: kind.least_area,
            )
            uses[chosen] += 1
            room.name = chosen.name
            for furnishing in chosen.furniture:
                furnisher.furnish(room, furnishing, rng)


def _suited(level: Level, room: Chamber, theme: Theme) -> list[RoomType]:
    """A room with a lake takes a type that asks for one, if any fits."""
    tiles = level.tiles[room.outline.window.slices][room.outline.mask]
    has_lake = bool(((tiles != WALL) & (tiles < FLOOR)).any())
    dry_area = int((tiles == FLOOR).sum())
    fitting = [
        kind
        for kind in theme.rooms
        if kind.kind in (room.kind, "any") and kind.least_area <= dry_area
    ]
    watery = [kind for kind in fitting if kind.needs_lake and has_lake]
    return watery or [kind for kind in fitting if not kind.needs_lake]


def litter_dead_ends(level: Level, pieces: tuple[str, ...], rng: Rng) -> None:
    mesh = level.mesh
    is_dead_end = level.is_bare & (mesh.count_around(level.is_walkable) == 1)
    is_dead_end &= mesh.count_around(level.is_bare) == 1
    for place in np.flatnonzero(is_dead_end).tolist() if pieces else ():
        if rng.chance(DEAD_END_LITTER):
            level.attributes[FURNITURE][place] = rng.choice(pieces)
