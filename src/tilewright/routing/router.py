"""The router: validates a query, runs it on a searcher, and wraps the result."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.entry_costs import entry_costs, read_cost_array
from tilewright.errors import (
    InputError,
    NoRoute,
    bad_value,
    quote,
    real_number,
    require_choice,
)
from tilewright.grid import CellLike, Cells, CellsLike, Grid
from tilewright.routing.context import NO_CELLS, QueryContext
from tilewright.routing.field import Field
from tilewright.routing.graph import CostGraph
from tilewright.routing.movement import (
    Movement,
    MovementLike,
    check_attribute_names,
    check_terrain_names,
    read_movement,
    usual_movement,
)
from tilewright.routing.occupants import Occupants, places_beside_each
from tilewright.routing.route import BUDGET_SLACK, Route, allowance
from tilewright.routing.searcher import Pair, Searcher, SearcherPool, Turn
from tilewright.routing.sources import Sources, SourcesLike
from tilewright.routing.threads import Progress, map_on_threads
from tilewright.routing.wave import Wave

MapLike = Board | ArrayLike

ROUTE_TIES = ("straight", "fewest-bends")
FALLBACKS = ("adjacent", "nearest")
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
        source: MapLike,
        movement: MovementLike | None = None,
        *,
        layout: str | None = None,
        wrap: str | None = None,
    ) -> None:
        rules = read_movement(usual_movement(source) if movement is None else movement)
        if isinstance(source, Board):
            grid, addresses = source.grid, source._addresses
            grid._check_array_options(layout, wrap)
            check_terrain_names(rules, source.terrains)
            check_attribute_names(rules, source)
        else:
            source = read_cost_array(source)
            grid = Grid(source.shape[0], source.shape[1], layout or "square", wrap or "none")
            addresses = grid._addresses
            check_terrain_names(rules, STANDARD_TERRAINS)
        self._pool = pool = SearcherPool(CostGraph(source, grid, rules))
        self._addresses = addresses
        self._context = QueryContext(grid, rules, addresses, source, lambda: pool)

    @property
    def grid(self) -> Grid:
        return self._context.grid

    @property
    def movement(self) -> Movement:
        return self._context.movement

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
        points: float | None = None,
    ) -> Route:
        """The cheapest route. Of several goal cells the cheapest to reach counts.

        It enters no cell of `avoid` or `enemies`, and enemies exert zones of control. With no
        route it raises `NoRoute`, unless `fallback` is "adjacent" (end beside the goal) or
        "nearest" (end as near as possible). `ties` is "straight" or "fewest-bends".

        With `points` to spend in each turn, it is the route of the fewest turns, and of those
        the one with the most points left. `Route.turns` lists them.
        """
        first, goals = self._addresses.pair(start), self._addresses.pairs(goal)
        if ties != "straight":
            require_choice("tie rule", ties, ROUTE_TIES)
        if fallback is not None:
            require_choice("fallback", fallback, FALLBACKS)
        context, turn = self._context_with(avoid, enemies, (first,)), None
        if points is not None:
            context = context._replace(points=points)
            turn = Turn(allowance(points), context.halts)
        searcher = self._pool.searcher()
        with searcher.lock:
            searcher.set_occupants(context.occupants and context.occupants.for_route(self.movement))
            complete = True
            try:
                _find_route(searcher, context, first, goals, turn)
            except NoRoute as error:
                if fallback is None or error.reason == "start-blocked":
                    raise
                if not searcher.find_fallback(first, goals, fallback, turn):
                    raise
                complete = False
            route = Route(context, *searcher.path.export(), complete)
            if ties == "fewest-bends":
                searcher.minimize_bends(first, route.goal, route.cost)
                if turn is not None:
                    searcher.shorten_in_turns(first, [route.goal], turn)
                route = Route(context, *searcher.path.export(), complete)
            return route

    def routes(
        self,
        pairs: Iterable[tuple[CellLike, CellsLike]],
        *,
        threads: int | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> list[Route | None]:
        """A route for each (start, goal) of `pairs`, and None where there is none.

        They are found on `threads` threads, by default one for each core, and Ctrl-C stops them.
        `progress` is called now and then with the number done. `options` are those of `route`.
        """
        queries = []
        for number, pair in enumerate(pairs):
            try:
                start, goal = pair
            except (TypeError, ValueError):
                raise InputError(f"Pair {number} is {quote(pair)}. Give (start, goal).") from None
            try:
                queries.append((self._addresses.pair(start), self._addresses.pairs(goal)))
            except InputError as error:
                raise InputError(f"Pair {number} is {quote(pair)}. {error}") from None

        def ask(query: tuple[CellLike, Any]) -> Route | None:
            start, goals = query
            try:
                return self.route(start, goals[0] if len(goals) == 1 else goals, **options)
            except NoRoute:
                return None

        return map_on_threads(ask, queries, threads, progress)

    def prepare(self) -> "Router":
        """Make long routes faster, by costs from a few landmarks (ALT). Returns the router.

        It takes time now, and 64 bytes a cell.
        """
        searcher = self._pool.searcher()
        with searcher.lock:
            searcher.graph.prepare()
        return self

    # Fields and waves

    def field(
        self,
        sources: SourcesLike,
        *,
        toward: bool = False,
        avoid: CellsLike | None = None,
        enemies: CellsLike | None = None,
        fallback: str | None = None,
    ) -> Field:
        """A Dijkstra map: each cell's cost from the nearest of `sources`, or `toward` the nearest.

        In a dict of `sources`, each value is a head start: the cost at which that source begins.
        `avoid` and `enemies` count as for a route. With `fallback="adjacent"`, the cells beside a
        blocked source stand in for it.
        """
        given = Sources.read(sources, self._addresses)
        if fallback is not None:
            require_choice("fallback for a field", fallback, ["adjacent"])
            blocked = np.flatnonzero([not self.is_free(cell) for cell in given.cells])
            beside, owners = places_beside_each(
                self.grid, self.movement, given.where(blocked).cells
            )
            given = given.with_stand_ins(beside, blocked[owners])
        context = self._context_with(avoid, enemies, given.cells)
        if context.occupants is not None:
            context = context._replace(occupants=context.occupants.for_route(self.movement))
        return self._field(given, context, toward=toward)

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
            raise bad_value("budget", budget, "give 0 or more")
        cells = Cells(self._addresses.pair(start))
        context = self._context_with(avoid, enemies, cells)
        return self._field(Sources.of(cells), context, budget=float(budget))

    def _field(
        self,
        given: Sources,
        context: QueryContext | None = None,
        *,
        toward: bool = False,
        budget: float = math.inf,
    ) -> Field:
        context, searcher = context or self._context, self._pool.searcher()
        with searcher.lock:
            searcher.set_occupants(context.occupants)
            is_free = searcher.steps.free_cells[given.cells.indices]
            sources = given if is_free.all() else given.where(is_free)
            if not sources.cells:
                context.require_free(searcher, "goal" if toward else "start", list(given.cells))
            distances = searcher.distance_map(
                sources.cells,
                toward=toward,
                budget=budget * (1 + BUDGET_SLACK),
                head_starts=sources.head_starts,
            )
            revision = searcher.graph.revision
        return Field(context, revision, distances, sources, toward=toward, budget=budget)

    def wave(
        self, start: CellLike, goal: CellsLike | None = None, *, ties: str = "straight"
    ) -> Wave:
        """Count steps outward from `start`, ignoring costs, until a goal is met or none is left.

        The wave's `route` is None if it met no goal. With `ties="reading-order"` the route is
        traced back to the first lower neighbor in reading order, as it is taught. Raises `NoRoute`
        only if the start or the goal is itself blocked.
        """
        require_choice("tie rule", ties, WAVE_TIES)
        context, first = self._context, self._addresses.cell(start)
        goals = () if goal is None else tuple(self._addresses.cells(goal))
        searcher = self._pool.searcher()
        with searcher.lock:
            searcher.set_occupants(None)
            context.require_free(searcher, "start", [first])
            free_goals = () if goal is None else context.require_free(searcher, "goal", goals)
            top, left, labels, found = searcher.wave_search.spread(
                first, free_goals, ties == "reading-order"
            )
            route = Route(context, *searcher.path.export()) if found else None
        return Wave(context, first, goals, (top, left), labels, route)

    def _context_with(
        self, avoid: CellsLike | None, enemies: CellsLike | None, origins: Sequence[tuple[int, int]]
    ) -> QueryContext:
        if avoid is None and enemies is None:
            return self._context
        avoided, hostile = (
            self._addresses.cells(() if cells is None else cells) for cells in (avoid, enemies)
        )
        occupants = Occupants.of(self.grid, self.movement, avoided, hostile, Cells(origins))
        halts = occupants.zones if self.movement.zones == "stop" else NO_CELLS
        return self._context._replace(
            occupants=occupants, halts=halts, avoided=avoided, enemies=hostile
        )

    # The map

    def step_cost(
        self, start: CellLike, end: CellLike, *, enemies: CellsLike | None = None
    ) -> float:
        """The cost of one step. It is infinite where the step is illegal."""
        first, last = self._addresses.pair(start), self._addresses.pair(end)
        occupants = self._context_with(None, enemies, (first,)).occupants
        searcher = self._pool.searcher()
        with searcher.lock:
            searcher.set_occupants(occupants)
            return searcher.occupancy.step_cost(first, last)

    def is_free(self, cell: CellLike) -> bool:
        """Whether this mover can stand on a cell."""
        place = self._addresses.pair(cell)
        searcher = self._pool.searcher()
        with searcher.lock:
            return searcher.steps.is_free(*place)

    def free_cells(self) -> NDArray[np.bool_]:
        """The same as `is_free`, for every cell."""
        searcher = self._pool.searcher()
        with searcher.lock:
            return searcher.steps.free_cells.copy()

    def regions(self) -> NDArray[np.int32]:
        """A region number for each cell, read-only: from 1 in reading order, and 0 if blocked.

        Different numbers rule a route out. Equal ones promise one, unless a step is one-way.
        """
        searcher = self._pool.searcher()
        with searcher.lock:
            return searcher.graph.regions()

    def set_cost(self, cell: CellLike, cost: float) -> None:
        """Change one cell's entry `cost` in this router's copy of an array."""
        if self._context.board is not None:
            raise InputError("This router follows a board: change that, with board.edit().")
        place = self._addresses.cell(cell)
        number = cost if isinstance(cost, bool | np.bool_) else real_number("A cost", cost)
        self._pool.set_cost(place, entry_costs(np.array([[number]]), place).item())

    def __reduce__(self) -> tuple[Callable[..., "Router"], tuple[Any, ...]]:
        """A copy is made afresh from the map, and is not prepared."""
        grid = self.grid
        rebuild = partial(Router, layout=grid.layout, wrap=grid.wrap)
        return rebuild, (self._context.source, self.movement)

    def __repr__(self) -> str:
        grid = self.grid
        return f"<Router for {self.movement.name} on {grid.rows}×{grid.cols} {grid.layout}>"


def _find_route(
    searcher: Searcher, context: QueryContext, start: Pair, goals: Sequence[Pair], turn: Turn | None
) -> None:
    """Leave the route in the searcher's path, or raise `NoRoute` with the reason."""
    is_free = searcher.steps.is_free  # the usual case is checked inline, for short routes' sake
    if not is_free(*start):
        context.require_free(searcher, "start", [start])
    if len(goals) != 1 or context.occupants is not None or not is_free(*goals[0]):
        goals = context.require_free(searcher, "goal", goals)
    condition = ""
    if searcher.find_route(start, goals):
        if turn is None or searcher.shorten_in_turns(start, goals, turn):
            return
        if (cheapest := searcher.graph.cheapest_legal_step()) > turn.allowed:
            fix = f"the cheapest step costs {cheapest:g}. Give more, or a movement with a cap"
            raise bad_value("points", context.points, fix)
        condition = f" without a step that costs more than a whole turn of {context.points:g}"
    shown = context.addresses.shown
    target = shown(goals[0]) if len(goals) == 1 else f"any of {len(goals)} goals"
    raise NoRoute("unreachable", f"No route leads from {shown(start)} to {target}{condition}.")


def router_for(
    source: MapLike | Router, movement: MovementLike | None, layout: str | None, wrap: str | None
) -> Router:
    """The router given, or a new one for a map."""
    if not isinstance(source, Router):
        return Router(source, movement, layout=layout, wrap=wrap)
    if (movement, layout, wrap) != (None, None, None):
        raise InputError("A router has its movement and grid: leave out movement, layout and wrap.")
    return source


def context_of(router: Router) -> QueryContext:
    """For the queries that are not methods of the router, such as plans."""
    return router._context


def release_router(route: Route, source: MapLike) -> Route:
    """Let a one-call route outlive its router, which holds far more memory than the route."""
    grid, movement = route.grid, route.movement
    kept = source if isinstance(source, Board) else np.array(source, subok=True)

    def rebuild() -> SearcherPool:
        return Router(kept, movement, layout=grid.layout, wrap=grid.wrap)._pool

    route._context = route._context._replace(source=kept, get_pool=rebuild)
    return route
