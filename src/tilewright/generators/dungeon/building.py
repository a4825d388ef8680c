"""From a dug level to a board: stairs, locks and keys, contents, and the level below."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import MAZE
from tilewright.errors import InputError, count_of
from tilewright.generators.dungeon.lakes import fill_lakes
from tilewright.generators.dungeon.level import CORRIDOR, FLOOR, STAIRS_DOWN, STAIRS_UP, WALL, Level
from tilewright.generators.dungeon.locks import hide_keys, lock_doors
from tilewright.generators.dungeon.options import DungeonOptions, LakeOptions
from tilewright.generators.flat_grid import Numbers
from tilewright.generators.generator import Generator
from tilewright.grid import Flags
from tilewright.rng import Rng

# A layout with no place for its stairs or its locks is dug again, but a large one less often.
ATTEMPTS, FEWEST_ATTEMPTS, CELLS_DUG = 200, 8, 2**21
# After this many, vaults are dug for the locks that have no door.
ATTEMPTS_WITHOUT_VAULTS = 3
# A goal is at least this far from the start, in percent of the farthest that anything is.
FAR_ENOUGH = 75
# A level is a maze if it has this many times as much corridor as floor.
MAZE_RATIO = 4


class StartedLevel(NamedTuple):
    """A level with its start, locks and keys, and what is needed to choose its goal."""

    level: Level
    from_start: Numbers
    stair_sites: list[Flags]

    @property
    def start(self) -> int:
        return self.level.markers["start"][0]

    def goal(self) -> int | None:
        return choose_far(self.from_start, self.stair_sites)

    def goal_over(self, below: Level) -> int | None:
        """A place that suits the stairs on both levels."""
        kinds = zip(self.stair_sites, stair_sites(below), strict=True)
        return choose_far(self.from_start, [upper & lower for upper, lower in kinds])


class Dungeon(NamedTuple):
    """`dig` makes one walkable region in a level of solid rock.

    Lakes, stairs, locks and keys are added here, and then `stock` adds the contents.
    """

    dig: Callable[[Level, Any, Rng], None]
    stock: Callable[[Level, Any, Rng], None] | None = None

    def generator(self, name: str, summary: str, version: int, options: type[Any]) -> Generator:
        return Generator(name, summary, version, options, self.build, self)

    def build(self, options: DungeonOptions, rng: Rng) -> Board:
        return next(self.stack(options, 1, rng))

    def stack(self, options: DungeonOptions, count: int, rng: Rng) -> Iterator[Board]:
        """Levels from the top down. Each one's goal lies over the start of the next."""
        upper = self._dig_and_start(options, None, rng)
        for number in range(1, count + 1):
            below, deeper, stream = None, options.deeper(), rng.stage(f"level {number + 1}")
            if number < count:
                below = self._dig_and_start(deeper, upper, stream)
            yield self._finish(upper, below, options, rng.stage(f"contents {number}"))
            upper, options = below or upper, deeper

    def _dig_and_start(
        self, options: DungeonOptions, above: StartedLevel | None, rng: Rng
    ) -> StartedLevel:
        """Dig until a layout has a place for its stairs, locks and keys."""
        attempts = max(FEWEST_ATTEMPTS, min(ATTEMPTS, CELLS_DUG // options.grid.window.area))
        for attempt in range(attempts):
            stream = rng.stage(f"attempt {attempt}") if attempt else rng
            level = Level(options.grid)
            self.dig(level, options, stream)
            if isinstance(options, LakeOptions):
                fill_lakes(level, options, stream.stage("lakes"))
            if above is None:
                start = choose_start(level, stream.stage("stairs"))
            else:
                start = above.goal_over(level)
            if start is None:
                continue
            if started := _start(level, start, options.locks, attempt, stream):
                return started
        locks = f" and {count_of(options.locks, 'lock')}" if options.locks else ""
        raise InputError(
            f"No layout of {options.rows} rows × {options.cols} cols had room for its stairs"
            f"{locks}. A lock needs a narrow place, or solid rock for a vault. Ask for fewer, or "
            "for a less open level or a larger one."
        )

    def _finish(
        self, started: StartedLevel, below: StartedLevel | None, options: Any, rng: Rng
    ) -> Board:
        level, goal = started.level, started.goal() if below is None else below.start
        assert goal is not None
        level.flat_tiles[goal] = STAIRS_DOWN
        level.markers["goal"].append(goal)
        if self.stock is not None:
            self.stock(level, options, rng)
        return level.board()


def _start(level: Level, start: int, locks: int, attempt: int, rng: Rng) -> StartedLevel | None:
    """Add the start, locks and keys. None if they or a goal do not fit: discard the level."""
    level.flat_tiles[start] = STAIRS_UP
    level.markers["start"].append(start)
    may_dig = attempt >= ATTEMPTS_WITHOUT_VAULTS
    doors = lock_doors(level, start, locks, rng.stage("locks"), may_dig=may_dig)
    if len(doors) < locks:
        return None
    from_start = level.flat.bfs(level.is_walkable, start).distances
    if not hide_keys(level, start, doors, from_start):
        return None
    started = StartedLevel(level, from_start, stair_sites(level))
    return None if started.goal() is None else started


# Stairs


def stair_sites(level: Level) -> list[Flags]:
    """Masks of places for stairs, the best first: against a wall, clear of doors, any."""
    flat, is_bare = level.flat, level.is_bare
    is_clear = is_bare & ~level.is_by_door
    walls, is_floor = flat.count_around(level.flat_tiles == WALL), level.flat_tiles == FLOOR
    at_wall = is_clear & is_floor & (walls == 1)
    if (level.flat_tiles == CORRIDOR).sum() < MAZE_RATIO * is_floor.sum():
        is_in_room = is_floor.reshape(level.grid.shape).copy()
        for room in (room for room in level.rooms if room.kind == MAZE):
            is_in_room[room.outline.window.slices] = True
        return [at_wall, is_clear & is_floor, is_bare & is_in_room.ravel()]
    is_dead_end = is_clear & (walls == flat.sides - 1)
    return [at_wall | is_dead_end, is_clear, is_bare]


def choose_start(level: Level, rng: Rng) -> int | None:
    """A site near one end of the level's longest path, which two searches find."""
    is_walkable = level.is_walkable
    if not is_walkable.any():
        return None
    anywhere = np.flatnonzero(is_walkable)[rng.below(int(is_walkable.sum()))]
    far_end = level.flat.bfs(is_walkable, anywhere).order[-1]
    steps = level.flat.bfs(is_walkable, far_end).distances
    return choose_far(steps, stair_sites(level))


def choose_far(steps: Numbers, kinds: list[Flags]) -> int | None:
    """The farthest site of the best kind that has one far enough."""
    for is_site in kinds:
        node = int((steps * is_site).argmax())
        if is_site[node] and 0 < FAR_ENOUGH * steps.max() <= 100 * steps[node]:
            return node
    return None
