"""From a dug level to a board: stairs, locks and keys, contents, and the level below."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tilewright.board import Board
from tilewright.errors import InputError, count_of
from tilewright.generators.dungeon.level import STAIRS_DOWN, STAIRS_UP, Level
from tilewright.generators.dungeon.locks import hide_keys, lock_doors
from tilewright.generators.dungeon.options import DungeonOptions
from tilewright.generators.dungeon.stairs import choose_far, choose_start, stair_sites
from tilewright.generators.generator import Generator
from tilewright.generators.places import Flags
from tilewright.rng import Rng

# A layout with no place for its stairs or its locks is dug again, but a large one less often.
ATTEMPTS, FEWEST_ATTEMPTS, CELLS_DUG = 200, 8, 2**21
# After this many, vaults are dug for the locks that have no door.
ATTEMPTS_WITHOUT_VAULTS = 3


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
        level = self._opened(options, None, rng)
        for number in range(1, count + 1):
            below, deeper, stream = None, options.deeper(), rng.stage(f"level {number + 1}")
            if number < count:
                below = self._opened(deeper, level, stream)
            yield self._finished(level, below, options, rng.stage(f"contents {number}"))
            level, options = below or level, deeper

    def _opened(self, options: DungeonOptions, above: Level | None, rng: Rng) -> Level:
        """A level with its start and its locks, and a place for everything else."""
        sites_above = None if above is None else _far_sites(above)
        attempts = max(FEWEST_ATTEMPTS, min(ATTEMPTS, CELLS_DUG // options.grid.window.area))
        for attempt in range(attempts):
            stream = rng.stage(f"attempt {attempt}") if attempt else rng
            level = self.dig(options, stream)
            if sites_above is None:
                start = choose_start(level, stream.stage("stairs"))
            else:
                steps, kinds = sites_above
                both = [
                    ours & theirs for ours, theirs in zip(stair_sites(level), kinds, strict=True)
                ]
                start = choose_far(steps, both)
            if start is not None and _fit_out(level, start, options.locks, attempt, stream):
                return level
        locks = f" and {count_of(options.locks, 'lock')}" if options.locks else ""
        raise InputError(
            f"No layout of {options.rows} rows × {options.cols} cols had room for its stairs"
            f"{locks}. A lock needs a narrow place, or solid rock for a vault. Ask for fewer, or "
            "for a less open level or a larger one."
        )

    def _finished(self, level: Level, below: Level | None, options: Any, rng: Rng) -> Board:
        goal = choose_far(*_far_sites(level)) if below is None else below.markers["start"][0]
        assert goal is not None
        level.places[goal] = STAIRS_DOWN
        level.markers["goal"].append(goal)
        if self.stock is not None:
            self.stock(level, options, rng)
        return level.board()


def _fit_out(level: Level, start: int, locks: int, attempt: int, rng: Rng) -> bool:
    level.places[start] = STAIRS_UP
    level.markers["start"].append(start)
    may_dig = attempt >= ATTEMPTS_WITHOUT_VAULTS
    if not lock_doors(level, start, locks, rng.stage("locks"), may_dig=may_dig):
        return False
    steps = level.mesh.spread(level.is_walkable, start).steps
    return hide_keys(level, start, steps) and choose_far(steps, stair_sites(level)) is not None


def _far_sites(level: Level) -> tuple[Any, list[Flags]]:
    return level.mesh.spread(level.is_walkable, level.markers["start"]).steps, stair_sites(level)
