"""Where many units stand, tick by tick."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import KW_ONLY, InitVar, dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, count_of, whole_number
from tilewright.grid import Cell, Cells, Grid
from tilewright.notebook import ResultOnMap
from tilewright.routing.movement import Movement

# The limit on ticks times units, which bounds the memory of a result.
MAX_PLACES = 2**26

Outcome = Literal["done", "out-of-ticks", "stuck", "gave-up"]


@dataclass(eq=False, repr=False)
class Moves(ResultOnMap, ABC):
    """`array[tick, unit]` is a (row, col), read-only. Tick 0 has the starts."""

    kind: ClassVar[str]
    grid: Grid
    movement: Movement
    array: NDArray[np.int32]
    _: KW_ONLY
    source: InitVar[object]  # the map to show it over, or None

    def __post_init__(self, source: object) -> None:
        self._source = source
        self.array.flags.writeable = False

    @property
    def ticks(self) -> int:
        """The last tick, which is one less than the length of `array`."""
        return len(self.array) - 1

    @property
    def units(self) -> int:
        """How many there are."""
        return int(self.array.shape[1])

    @property
    @abstractmethod
    def done_at(self) -> tuple[int, ...]:
        """The tick of every arrival of a plan, or delivery of a gathering, in order."""

    def at(self, tick: int) -> Cells:
        """Every unit's cell. After the last tick they stay where they are."""
        return Cells(self.array[min(whole_number("The tick", tick, least=0), self.ticks)])

    def cells_of(self, unit: int) -> Cells:
        """One unit's cell at every tick."""
        if whole_number("The unit", unit, least=0) >= self.units:
            raise InputError(
                f"There is no unit {unit}: the {count_of(self.units, 'unit')} count from 0."
            )
        return Cells(self.array[:, unit])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moves):
            return NotImplemented
        is_alike = type(self) is type(other) and self.grid == other.grid
        return is_alike and np.array_equal(self.array, other.array)


@dataclass(eq=False, repr=False)
class Plan(Moves):
    """Moves that leave every unit on its goal. Their `kind` is "plan".

    `array[tick, unit]` is a (row, col). `distances` are the fewest steps that each unit needs
    alone, whatever they cost.
    """

    kind = "plan"
    distances: tuple[int, ...]

    @property
    def starts(self) -> Cells:
        return self.at(0)

    @property
    def goals(self) -> Cells:
        return self.at(self.ticks)

    @cached_property
    def arrivals(self) -> tuple[int, ...]:
        """For each unit, the tick from which it stays on its goal."""
        is_away = (self.array != self.array[-1]).any(axis=2)
        last_away = len(is_away) - is_away[::-1].argmax(axis=0)
        return tuple(np.where(is_away.any(axis=0), last_away, 0).tolist())

    @cached_property
    def done_at(self) -> tuple[int, ...]:
        """The ticks of the arrivals, earliest first."""
        return tuple(sorted(self.arrivals))

    @property
    def cost(self) -> int:
        """The sum of the arrivals. No plan has less than the sum of the distances."""
        return sum(self.arrivals)

    def __repr__(self) -> str:
        units, ticks = count_of(self.units, "unit"), count_of(self.ticks, "tick")
        return f"<Plan for {units}: {ticks}, cost {self.cost:,}>"


class Haul(NamedTuple):
    """One load, which a unit took from `resource` at the tick `loaded`.

    `base` and the tick `delivered` are None if it is still being carried at the end.
    """

    unit: int
    resource: Cell
    loaded: int
    base: Cell | None = None
    delivered: int | None = None


@dataclass(eq=False, repr=False)
class Gathering(Moves):
    """Moves that carry loads from resources to bases. Their `kind` is "gathering".

    `array[tick, unit]` is a (row, col). `hauls` are in the order of loading, and `stock` is what
    each resource has left. `unreached` are the resources and bases that no unit can use, and
    `cut_off` the units that have none to use. `outcome` is "done", "out-of-ticks", "stuck" (no
    move can free them) or "gave-up".
    """

    kind = "gathering"
    hauls: tuple[Haul, ...]
    stock: dict[Cell, float]
    unreached: Cells
    cut_off: tuple[int, ...]
    outcome: Outcome

    @property
    def deliveries(self) -> tuple[int, ...]:
        """How many loads each unit delivered."""
        carriers = [haul.unit for haul in self.hauls if haul.delivered is not None]
        return tuple(np.bincount(np.array(carriers, int), minlength=self.units).tolist())

    @cached_property
    def done_at(self) -> tuple[int, ...]:
        """The ticks of the deliveries, earliest first."""
        return tuple(sorted(haul.delivered for haul in self.hauls if haul.delivered is not None))

    def stock_at(self, tick: int) -> dict[Cell, float]:
        """What each resource has left at a tick."""
        tick = whole_number("The tick", tick)
        later = Counter(haul.resource for haul in self.hauls if haul.loaded > tick)
        return {cell: loads + later[cell] for cell, loads in self.stock.items()}

    @cached_property
    def is_loaded(self) -> NDArray[np.bool_]:
        """Whether a unit carries a load, by tick and unit."""
        is_loaded = np.zeros(self.array.shape[:2], bool)
        for haul in self.hauls:
            is_loaded[haul.loaded : haul.delivered, haul.unit] = True
        is_loaded.flags.writeable = False
        return is_loaded

    def __repr__(self) -> str:
        units, ticks = count_of(self.units, "unit"), count_of(self.ticks, "tick")
        loads = count_of(len(self.done_at), "load")
        return f"<Gathering by {units}: {loads} in {ticks}, {self.outcome}>"
