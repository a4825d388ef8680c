"""What a Rogue level holds: secrets, gold, monsters, items and traps."""

import numpy as np

from tilewright.board import markers
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, FLOOR, SECRET_DOOR, TRAP, Level
from tilewright.generators.rogue.options import RogueOptions
from tilewright.rng import Rng

# Shares of the gloom.
SECRET_DOORS, SECRET_CORRIDORS = 1 / 5, 1 / 40
GOLD_CHANCE = 0.5
GUARD_CHANCE, MONSTER_CHANCE = 0.8, 0.25  # in a room with gold, and in one without
ITEM_TRIES, ITEM_CHANCE = 9, 0.36
ITEM_ODDS = {"potion": 26, "scroll": 36, "food": 16, "weapon": 7, "armor": 7, "ring": 4, "stick": 4}
ITEMS = [name for name, odds in ITEM_ODDS.items() for _ in range(odds)]
TREASURE_ROOM_CHANCE, TREASURES = 1 / 20, (2, 9)
AMULET_DEPTH = 26
MOST_TRAPS = 10
TRAPS = "trapdoor, arrow, sleeping gas, bear trap, teleport, dart, rust, mysterious"
# From the weakest up.
MONSTERS = (
    "kestrel, emu, bat, snake, hobgoblin, ice monster, rattlesnake, orc, zombie, leprechaun, "
    "centaur, quagga, aquator, nymph, yeti, flytrap, troll, wraith, phantom, xeroc, unicorn, "
    "medusa, vampire, griffin, jabberwock, dragon"
)
# Monsters come from this many places below and above the depth in that list.
WEAKER, STRONGER = 6, 3
AT_EACH_END = 5


class Stocker:
    """No two things share a cell."""

    def __init__(self, level: Level, depth: int, rng: Rng) -> None:
        self._level, self._depth, self._rng = level, depth, rng
        places = np.arange(level.tiles.size).reshape(level.grid.shape)
        is_bare = level.is_bare.reshape(level.grid.shape)
        windows = [room.outline.window for room in level.rooms if room.kind != markers.JUNCTION]
        self.rooms: list[list[int]] = [
            places[window.slices][is_bare[window.slices]].tolist() for window in windows
        ]

    def _take(self, room: list[int]) -> int | None:
        return room.pop(self._rng.below(len(room))) if room else None

    def put(self, marker: str, room: list[int], what: int | str | None = None) -> None:
        """The attribute of the marker's name says what, or how much."""
        if (place := self._take(room)) is not None:
            self._level.markers[marker].append(place)
            if what is not None:
                self._level.attributes[marker][place] = what

    def monster(self, room: list[int], deeper: int = 0) -> None:
        names, rng = MONSTERS.split(", "), self._rng
        rank = self._depth + deeper + rng.between(-WEAKER, STRONGER)
        if not 0 <= rank < len(names):
            rank = rng.below(AT_EACH_END) + (len(names) - AT_EACH_END) * (rank > 0)
        self.put(markers.MONSTER, room, names[rank])

    def item(self, room: list[int]) -> None:
        self.put(markers.ITEM, room, self._rng.choice(ITEMS))

    def trap(self) -> None:
        floors = [room for room in self.rooms if room and self._level.places[room[0]] == FLOOR]
        if floors and (place := self._take(self._rng.choice(floors))) is not None:
            self._level.places[place] = TRAP
            self._level.attributes[markers.TRAP][place] = self._rng.choice(TRAPS.split(", "))


def stock(level: Level, options: RogueOptions, rng: Rng) -> None:
    stocker, depth = Stocker(level, options.depth, rng), options.depth
    if depth >= AMULET_DEPTH:
        stocker.put(markers.AMULET, max(rng.shuffled(stocker.rooms), key=bool))
    for room in stocker.rooms:
        has_gold = rng.chance(GOLD_CHANCE)
        if has_gold:
            stocker.put(markers.GOLD, room, rng.between(2, 51 + 10 * depth))
        if rng.chance(GUARD_CHANCE if has_gold else MONSTER_CHANCE):
            stocker.monster(room)
    for _ in range(options.scaled(ITEM_TRIES)):
        if rng.chance(ITEM_CHANCE):
            stocker.item(rng.choice(stocker.rooms))
    if rng.chance(TREASURE_ROOM_CHANCE):
        room = rng.choice(stocker.rooms)
        for _ in range(min(rng.between(*TREASURES), len(room) // 2)):
            stocker.item(room)
            stocker.monster(room, deeper=1)
    if rng.chance(min(1, depth / 10)):
        for _ in range(min(MOST_TRAPS, rng.between(1, max(1, depth // 4)))):
            stocker.trap()
    if options.gloom:
        _hide_ways(level, options.gloom, rng.stage("secrets"))


def _hide_ways(level: Level, gloom: float, rng: Rng) -> None:
    doors = np.flatnonzero(level.places == DOOR)
    level.places[doors[rng.chance_each(gloom * SECRET_DOORS, doors.shape)]] = SECRET_DOOR
    corridors = np.flatnonzero(level.is_bare & (level.places == CORRIDOR))
    hidden = corridors[rng.chance_each(gloom * SECRET_CORRIDORS, corridors.shape)]
    level.attributes[markers.SECRET].update(dict.fromkeys(hidden.tolist(), True))
