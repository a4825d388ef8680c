"""A wave in words: each round as it spreads, and each step of the trace back."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tilewright.errors import count_of
from tilewright.grid import Cell
from tilewright.routing.route import Route

if TYPE_CHECKING:
    from tilewright.routing.wave import Wave

CELLS_LISTED = 12
ROUTE_CELLS_LISTED = 40


class Stage(NamedTuple):
    """One moment of a lesson. Cells are numbered up to `round`, and `traced` cells are walked back.

    `caption` says what just happened, and `detail` names the cells.
    """

    round: int
    traced: int
    caption: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.caption} {self.detail}".rstrip()


def stages_of(wave: "Wave") -> list[Stage]:
    return list(_Teller(wave).stages())


class _Teller:
    def __init__(self, wave: "Wave") -> None:
        self._wave, self._book = wave, wave.addresses

    def _named(self, cell: Cell) -> str:
        marker = self._book.marker_on(cell)
        place = self._book.short_name(cell)
        return f"{marker} at {place}" if marker not in (None, "start", "goal") else place

    def _listed(self, cells: Sequence[Cell], most: int) -> str:
        more = f" and {len(cells) - most:,} more" * (len(cells) > most)
        return f"{', '.join(map(self._book.short_name, cells[:most]))}{more}."

    def stages(self) -> Iterator[Stage]:
        wave, last = self._wave, self._wave.last_round
        rounds = wave.rounds()
        yield Stage(0, 0, f"Round 0: the start, {self._named(wave.start)}, gets the number 0.")
        for number, cells in enumerate(rounds[1:], start=1):
            if wave.route is not None and number == last:
                goal = self._named(wave.route.goal)
                found = f"the goal, {goal}, is one step from the {number - 1}s. It gets {number}"
                yield Stage(number, 0, f"Round {number}: {found}, and the wave stops.")
            else:
                free = count_of(len(cells), "free cell")
                gets = f"{'gets' if len(cells) == 1 else 'get'} {number}"
                earlier = f"the {number - 1}s" if number > 1 else "the start"
                caption = f"Round {number}: {free} one step from {earlier} {gets}."
                yield Stage(number, 0, caption, self._listed(cells, CELLS_LISTED))
        if wave.route is not None:
            yield from self._trace(wave.route)
            return
        reached = f"The wave reached {count_of(sum(map(len, rounds)), 'cell')}."
        verdict = f", so there is no route to {self._named(wave.goals[0])}" if wave.goals else ""
        yield Stage(last, 0, f"Round {last + 1} finds no new cell{verdict}. {reached}")

    def _trace(self, route: Route) -> Iterator[Stage]:
        last, name, grid = route.steps, self._book.short_name, route.grid
        cells, sides = list(route.cells), grid.sides_along(*route.indices).tolist()
        for step in range(1, last + 1):
            label = last - step
            direction = grid.directions[grid.opposite_side(sides[label])]
            move = f"from {label + 1} at {name(cells[label + 1])}, {direction} to {label} at"
            yield Stage(last, step + 1, f"Step back {step}: {move} {name(cells[label])}.")
        caption = f"0 is the start. Read forward, the route has {count_of(last, 'step')}."
        yield Stage(last, last + 1, caption, self._listed(cells, ROUTE_CELLS_LISTED))
