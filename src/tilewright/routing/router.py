"""The router: checks a query, hands it to a searcher, and wraps the answer."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.cost_arrays import entry_costs, read_cost_array
from tilewright.errors import InputError, NoRoute, quote, real_number, require_choice, whole_number
from tilewright.grid import CellLike, Cells, CellsLike, Grid
from tilewright.routing import trips
from tilewright.routing.batches import Progress, answer_all, usual_thread_count
from tilewright.routing.dispatcher import Dispatcher
from tilewright.routing.field import Field
from tilewright.routing.ground import Ground
from tilewright.routing.movement import Movement
from tilewright.routing.occupants import Occupants, places_beside
from tilewright.routing.presets import MovementLike, read_movement, usual_movement
from tilewright.routing.route import BUDGET_SLACK, Route
from tilewright.routing.wave import Wave

Source = Board | ArrayLike

WAVE_TIES = ("straight", "reading-order")


class Router:
    """Answers queries about one map for one kind of mover. Keep it for as long as the map.

    `source` is a board, whose edits the router follows, or a 2-D array of entry costs, which it
    copies. In an array 0, False and infinity are walls, and `layout` and `wrap` give its grid.
    `movement` is "standard" by default, or four-way in a maze whose walls lie between its cells.
    Threads may share a router.

    >>> router = Router([[1, 9, 1], [1, 1, 1]], Movement(diagonals="never"))
    >>> route = router.route((0, 0), (0, 2))
    >>> route.cost, route.cells
    (4.0, Cells([(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]))
    """

    def __init__(
        self,
        source: Source,
        movement: MovementLike | None = None,
        *,
        layout: str | None = None,
        wrap: str | None = None,
    ) -> None:
        rules = read_movement(usual_movement(source) if movement is None else movement)
        if isinstance(source, Board):
            source.grid.check_agrees(layout, wrap)
            rules.check_terrains(source.terrains)
            rules.check_attributes(source)
            dispatcher = Dispatcher(source, source.grid, rules)
            ground = Ground(source.grid, rules, source.addresses, source)
        else:
            costs = read_cost_array(source)
            grid = Grid(costs.shape[0], costs.shape[1], layout or "square", wrap or "none")
            rules.check_terrains(STANDARD_TERRAINS)
            dispatcher = Dispatcher(costs, grid, rules)
            ground = Ground(grid, rules, grid.addresses, costs=costs)
        self._dispatcher = dispatcher
        self._addresses = ground.addresses
        self._ground = ground._replace(dispatcher=lambda: dispatcher)

    @property
    def grid(self) -> Grid:
        return self._ground.grid

    @property
    def movement(self) -> Movement:
        return self._ground.movement

    # Routes

    def route(
        self,
        start: CellLike,
        goal: CellsLike,
        *,
        avoid: CellsLike | None = None,
        enemies: CellsLike | None = None,
        fallback: str | None = None,
        ties: str = "straight",
    ) -> Route:
        """The cheapest route. Of several goal cells the cheapest to reach counts.

        It enters no cell of `avoid` or `enemies`, and enemies exert zones of control. With no
        route it raises `NoRoute`, unless `fallback` is "adjacent" (end beside the goal) or
        "nearest" (end as near as possible). `ties` is "straight" or "fewest-bends".
        """
        first, goals = self._addresses.pair(start), self._addresses.pairs(goal)
        if ties != "straight":
            require_choice("tie rule", ties, trips.ROUTE_TIES)
        if fallback is not None:
            require_choice("fallback", fallback, trips.FALLBACKS)
        ground = self._among(avoid, enemies, (first,))
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            searcher.heed(ground.occupants and ground.occupants.over_many_turns(self.movement))
            route = trips.find_trip(searcher, ground, first, goals, fallback)
            return route if ties == "straight" else trips.with_fewest_bends(searcher, route)

    def routes(
        self,
        pairs: Iterable[tuple[CellLike, CellsLike]],
        *,
        threads: int | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> list[Route | None]:
        """A route for each (start, goal), found on threads, and None where there is none.

        `progress` is called now and then with the number done. Other keywords are `route`'s.
        """
        queries = []
        for number, pair in enumerate(pairs):
            try:
                start, goal = pair
                queries.append((self._addresses.pair(start), self._addresses.pairs(goal)))
            except (TypeError, ValueError) as error:
                problem = error if isinstance(error, InputError) else "Give (start, goal)."
                raise InputError(f"Pair {number} is {quote(pair)}. {problem}") from None

        def ask(query: tuple[CellLike, Any]) -> Route | None:
            start, goals = query
            try:
                return self.route(start, goals[0] if len(goals) == 1 else goals, **options)
            except NoRoute:
                return None

        count = (
            usual_thread_count() if threads is None else whole_number("threads", threads, least=1)
        )
        return answer_all(ask, queries, count, progress)

    def prepare(self) -> "Router":
        """Spend time now, and 64 bytes a cell, to make long routes faster. Returns the router."""
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            searcher.network.prepare()
        return self

    # Fields and waves

    def field(
        self,
        sources: CellsLike,
        *,
        toward: bool = False,
        avoid: CellsLike | None = None,
        fallback: str | None = None,
    ) -> Field:
        """Each cell's cost from the nearest source, or with `toward`, to the nearest.

        With `fallback="adjacent"`, the places beside a blocked source stand in for it.
        """
        cells = self._addresses.cells(sources)
        if fallback is not None:
            require_choice("fallback for a field", fallback, ["adjacent"])
            blocked = Cells([cell for cell in cells if not self.is_free(cell)])
            beside = places_beside(self.grid, self.movement, blocked)
            cells = Cells(np.concatenate([cells.array, beside.array]))
        return self._spread(cells, self._among(avoid, None, cells), toward, math.inf)

    def reach(
        self,
        start: CellLike,
        budget: float,
        *,
        avoid: CellsLike | None = None,
        enemies: CellsLike | None = None,
    ) -> Field:
        """The cells that a mover can get to for at most `budget`, and what each costs."""
        if not real_number("budget", budget) >= 0:
            raise InputError(f"budget cannot be {quote(budget)}: give 0 or more.")
        cells = Cells(self._addresses.pair(start))
        return self._spread(cells, self._among(avoid, enemies, cells), False, float(budget))

    def _spread(self, cells: Cells, ground: Ground, toward: bool, budget: float) -> Field:
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            searcher.heed(ground.occupants)
            sources = Cells(cells.array[searcher.graph.free_cells[cells.indices]])
            if not sources:
                trips.free_ends(searcher, ground, "goal" if toward else "start", list(cells))
            spread = searcher.spread(sources, toward=toward, budget=budget * (1 + BUDGET_SLACK))
            revision = searcher.network.revision
        return Field(ground, revision, spread, sources, toward=toward, budget=budget)

    def wave(
        self, start: CellLike, goal: CellsLike | None = None, *, ties: str = "straight"
    ) -> Wave:
        """Count steps outward from `start`, ignoring costs, until a goal is met or none is left.

        The wave's `route` is None if it met no goal. With `ties="reading-order"` the route is
        traced back to the first lower neighbor in reading order, as it is taught. Raises `NoRoute`
        only if the start or the goal is itself blocked.
        """
        require_choice("tie rule", ties, WAVE_TIES)
        ground, first = self._ground, self._addresses.cell(start)
        goals = () if goal is None else tuple(self._addresses.cells(goal))
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            searcher.heed(None)
            trips.free_ends(searcher, ground, "start", [first])
            free_goals = () if goal is None else trips.free_ends(searcher, ground, "goal", goals)
            top, left, labels, found = searcher.wave_search.spread(
                first, free_goals, ties == "reading-order"
            )
            route = Route(ground, *searcher.trail.export()) if found else None
        return Wave(*ground[:3], first, goals, (top, left), labels, route, ground.source)

    def _among(
        self, avoid: CellsLike | None, enemies: CellsLike | None, origins: Sequence[tuple[int, int]]
    ) -> Ground:
        if avoid is None and enemies is None:
            return self._ground
        avoided, hostile = (
            self._addresses.cells(() if cells is None else cells) for cells in (avoid, enemies)
        )
        occupants = Occupants.of(self.grid, self.movement, avoided, hostile, Cells(origins))
        return self._ground._replace(occupants=occupants)

    # The map

    def step_cost(
        self, start: CellLike, end: CellLike, *, enemies: CellsLike | None = None
    ) -> float:
        """The cost of one step. It is infinite where the step is illegal."""
        first, last = self._addresses.pair(start), self._addresses.pair(end)
        occupants = None if enemies is None else self._among(None, enemies, (first,)).occupants
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            searcher.heed(occupants)
            return searcher.traffic.step_cost(first, last)

    def is_free(self, cell: CellLike) -> bool:
        """Whether this mover can stand on a cell."""
        place = self._addresses.pair(cell)
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            return searcher.graph.is_free(*place)

    def free_cells(self) -> NDArray[np.bool_]:
        """The same as `is_free`, for every cell."""
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            return searcher.graph.free_cells.copy()

    def regions(self) -> NDArray[np.int32]:
        """A region number for each cell, read-only: from 1 in reading order, and 0 if blocked.

        Different numbers rule a route out. Equal ones promise one, unless a step is one-way.
        """
        searcher = self._dispatcher.searcher()
        with searcher.lock:
            return searcher.network.regions()

    def set_cost(self, cell: CellLike, cost: float) -> None:
        """Change one cell's entry cost in this router's copy of an array."""
        if self._ground.board is not None:
            raise InputError("This router follows a board: change that, with board.edit().")
        place = self._addresses.cell(cell)
        number = cost if isinstance(cost, bool | np.bool_) else real_number("A cost", cost)
        self._dispatcher.set_cost(place, entry_costs(np.array([[number]]), place).item())

    def __reduce__(self) -> tuple[Callable[..., "Router"], tuple[Any, ...]]:
        """A copy is made afresh from the map, and is not prepared."""
        grid = self.grid
        rebuild = partial(Router, layout=grid.layout, wrap=grid.wrap)
        return rebuild, (self._ground.source, self.movement)

    def __repr__(self) -> str:
        grid = self.grid
        return f"<Router for {self.movement.name} on {grid.rows}×{grid.cols} {grid.layout}>"


def router_for(
    source: Source | Router, movement: MovementLike | None, layout: str | None, wrap: str | None
) -> Router:
    if not isinstance(source, Router):
        return Router(source, movement, layout=layout, wrap=wrap)
    if (movement, layout, wrap) != (None, None, None):
        raise InputError("A router has its movement and grid: leave out movement, layout and wrap.")
    return source


def ground_of(router: Router) -> Ground:
    """Its map and movement, for the queries that are not its own methods."""
    return router._ground


def release_router(route: Route, source: Source) -> Route:
    """Let a one-call route outlive its router, which holds far more memory than the route."""
    grid, movement = route.grid, route.movement
    kept = source if isinstance(source, Board) else np.array(source, subok=True)

    def rebuild() -> Dispatcher:
        return Router(kept, movement, layout=grid.layout, wrap=grid.wrap)._dispatcher

    costs = None if isinstance(kept, Board) else kept
    route.ground = route.ground._replace(dispatcher=rebuild, costs=costs)
    return route
