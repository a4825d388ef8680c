"""From a dug level to a board: stairs, locks and keys, contents, and the level below."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tilewright.board import Board
from tilewright.errors import InputError, count_of
from tilewright.generators.dungeon.level import STAIRS_DOWN, STAIRS_UP, Level
from tilewright.generators.dungeon.locks import hide_keys, lock_doors
from tilewright.generators.dungeon.mesh import Numbers
from tilewright.generators.dungeon.options import DungeonOptions
from tilewright.generators.dungeon.stairs import choose_far, choose_start, stair_sites
from tilewright.generators.generator import Generator
from tilewright.generators.places import Flags
from tilewright.rng import Rng

# A layout with no place for its stairs or its locks is dug again, but a large one less often.
ATTEMPTS, FEWEST_ATTEMPTS, CELLS_DUG = 200, 8, 2**21
# After this many, vaults are dug for the locks that have no door.
ATTEMPTS_WITHOUT_VAULTS = 3


class Opened(NamedTuple):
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
    """`dig` makes one walkable region. `stock` adds contents once stairs, locks and keys are in."""

    dig: Callable[[Any, Rng], Level]
    stock: Callable[[Level, Any, Rng], None] | None = None

    def generator(self, name: str, summary: str, version: int, options: type[Any]) -> Generator:
        return Generator(name, summary, version, options, self.build, self)

    def build(self, options: DungeonOptions, rng: Rng) -> Board:
        return next(self.stack(options, 1, rng))

    def stack(self, options: DungeonOptions, count: int, rng: Rng) -> Iterator[Board]:
        """Levels from the top down. Each one's goal lies over the start of the next."""
        upper = self._opened(options, None, rng)
        for number in range(1, count + 1):
            below, deeper, stream = None, options.deeper(), rng.stage(f"level {number + 1}")
            if number < count:
                below = self._opened(deeper, upper, stream)
            yield self._finished(upper, below, options, rng.stage(f"contents {number}"))
            upper, options = below or upper, deeper

    def _opened(self, options: DungeonOptions, above: Opened | None, rng: Rng) -> Opened:
        """Dig until a layout has a place for everything."""
        attempts = max(FEWEST_ATTEMPTS, min(ATTEMPTS, CELLS_DUG // options.grid.window.area))
        for attempt in range(attempts):
            stream = rng.stage(f"attempt {attempt}") if attempt else rng
            level = self.dig(options, stream)
            if above is None:
                start = choose_start(level, stream.stage("stairs"))
            else:
                start = above.goal_over(level)
            if start is not None and (
                opened := _open(level, start, options.locks, attempt, stream)
            ):
                return opened
        locks = f" and {count_of(options.locks, 'lock')}" if options.locks else ""
        raise InputError(
            f"No layout of {options.rows} rows × {options.cols} cols had room for its stairs"
            f"{locks}. A lock needs a narrow place, or solid rock for a vault. Ask for fewer, or "
            "for a less open level or a larger one."
        )

    def _finished(self, opened: Opened, below: Opened | None, options: Any, rng: Rng) -> Board:
        level, goal = opened.level, opened.goal() if below is None else below.start
        assert goal is not None
        level.places[goal] = STAIRS_DOWN
        level.markers["goal"].append(goal)
        if self.stock is not None:
            self.stock(level, options, rng)
        return level.board()


def _open(level: Level, start: int, locks: int, attempt: int, rng: Rng) -> Opened | None:
    """None if the locks, the keys or a goal do not fit. The level is then spoiled."""
    level.places[start] = STAIRS_UP
    level.markers["start"].append(start)
    may_dig = attempt >= ATTEMPTS_WITHOUT_VAULTS
    doors = lock_doors(level, start, locks, rng.stage("locks"), may_dig=may_dig)
    if len(doors) < locks:
        return None
    from_start = level.mesh.spread(level.is_walkable, start).steps
    if not hide_keys(level, start, doors, from_start):
        return None
    opened = Opened(level, from_start, stair_sites(level))
    return None if opened.goal() is None else opened
