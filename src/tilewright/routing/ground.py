"""What a result knows of the map that it was found on."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from tilewright.board import Board
from tilewright.board.cost_arrays import read_cost_array
from tilewright.errors import InputError, NoRoute, NoRouteReason
from tilewright.grid import AddressBook, Cell, Grid
from tilewright.routing.cell_costs import name_obstacles
from tilewright.routing.dispatcher import Dispatcher
from tilewright.routing.movement import Movement
from tilewright.routing.occupants import Occupants


def _left_behind() -> Dispatcher:
    raise InputError("A pickled result has left its map behind: ask its router again.")


class Ground(NamedTuple):
    grid: Grid
    movement: Movement
    addresses: AddressBook
    board: Board | None = None
    occupants: Occupants | None = None
    dispatcher: Callable[[], Dispatcher] = _left_behind
    costs: ArrayLike | None = None  # in place of a board

    def __reduce__(self) -> tuple[type["Ground"], tuple[object, ...]]:
        return Ground, (self.grid, self.movement, self.addresses)

    def __deepcopy__(self, memo: dict[Any, Any]) -> "Ground":
        """It lies on a copy of the map, which all that is copied with it shares."""
        if self.source is None:
            return self
        key, board = (Ground, id(self.source), self.movement), deepcopy(self.board, memo)
        if key not in memo:
            source = read_cost_array(self.costs) if board is None else board  # type: ignore[arg-type]
            memo[key] = source, Dispatcher(source, self.grid, self.movement)
        source, dispatcher = memo[key]
        return self._replace(
            addresses=self.addresses if board is None else board.addresses,
            board=board,
            dispatcher=lambda: dispatcher,
            costs=source if board is None else None,
        )

    @property
    def source(self) -> Board | ArrayLike | None:
        return self.costs if self.board is None else self.board

    @property
    def has_map(self) -> bool:
        return self.dispatcher is not _left_behind

    def blocked(
        self,
        end: str,
        cell: tuple[int, int],
        *,
        is_one_of_many: bool = False,
        is_taken: bool = False,
    ) -> NoRoute:
        """The refusal for a "start" or "goal" that the mover cannot stand on."""
        reason: NoRouteReason = "start-blocked" if end == "start" else "goal-blocked"
        others = ", and so is every other" * is_one_of_many
        return NoRoute(reason, f"No route: {self.why_blocked(end, cell, is_taken)}{others}.")

    def why_blocked(self, what: str, cell: tuple[int, int], is_taken: bool = False) -> str:
        cause = ""
        if self.board is not None:
            tile = self.board.tile(cell)
            cause = ", ".join([*tile.terrain, *name_obstacles(self.board, self.movement, tile)])
        if is_taken:
            cause = "by another unit; the fallback 'adjacent' ends beside it"
        elif self.movement.size > 1:
            cause = f"a unit of size {self.movement.size} does not fit there"
        return f"the {what} {self.addresses.shown(cell)} is blocked{f' ({cause})' * bool(cause)}"

    def is_in_zone(self, cell: Cell) -> bool:
        """Whether an enemy of this query controls a cell."""
        return (
            self.occupants is not None
            and cell.row * self.grid.cols + cell.col in self.occupants.zones
        )
