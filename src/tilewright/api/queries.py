"""Routes, ranges, plans and checks, each in one call."""

from typing import TYPE_CHECKING

from tilewright.api.maps import require_board
from tilewright.board import Board
from tilewright.checking import Fault, find_faults
from tilewright.grid import CellLike, CellsLike
from tilewright.routing import (
    Field,
    MapLike,
    MovementLike,
    Route,
    Router,
    SourcesLike,
    Wave,
    context_of,
    read_movement,
    release_router,
    router_for,
    usual_movement,
)

if TYPE_CHECKING:
    from tilewright.routing.crowds.moves import Gathering, Plan
    from tilewright.routing.search import Search


def route(
    source: MapLike,
    start: CellLike,
    goal: CellsLike,
    *,
    movement: MovementLike | None = None,
    avoid: CellsLike | None = None,
    enemies: CellsLike | None = None,
    fallback: str | None = None,
    ties: str = "straight",
    points: float | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> Route:
    """The cheapest route on a board or an array of costs. For many queries, keep a `Router`.

    With `points` to spend in each turn, it takes the fewest turns. See `Router.route`.

    >>> route([[1, 0, 1], [1, 1, 1]], (0, 0), (0, 2)).steps
    4
    """
    router = Router(source, movement, layout=layout, wrap=wrap)
    found = router.route(
        start, goal, avoid=avoid, enemies=enemies, fallback=fallback, ties=ties, points=points
    )
    return release_router(found, source)


def field(
    source: MapLike,
    sources: SourcesLike,
    *,
    toward: bool = False,
    movement: MovementLike | None = None,
    avoid: CellsLike | None = None,
    enemies: CellsLike | None = None,
    fallback: str | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> Field:
    """The cost from the nearest of `sources` to every cell, or toward it. See `Router.field`.

    >>> field([[1, 2, 3]], (0, 0)).cost.tolist()
    [[0.0, 2.0, 5.0]]
    """
    return Router(source, movement, layout=layout, wrap=wrap).field(
        sources, toward=toward, avoid=avoid, enemies=enemies, fallback=fallback
    )


def reach(
    source: MapLike,
    start: CellLike,
    budget: float,
    *,
    movement: MovementLike | None = None,
    avoid: CellsLike | None = None,
    enemies: CellsLike | None = None,
    layout: str | None = None,
    wrap: str | None = None,
) -> Field:
    """The cells that a mover can get to for at most `budget`. See `Router.reach`.

    >>> reach([[1, 2, 3]], (0, 0), 4).cells
    Cells([(0, 0), (0, 1)])
    """
    return Router(source, movement, layout=layout, wrap=wrap).reach(
        start, budget, avoid=avoid, enemies=enemies
    )


def wave(
    source: MapLike,
    start: CellLike,
    goal: CellsLike | None = None,
    *,
    movement: MovementLike | None = None,
    ties: str = "straight",
    layout: str | None = None,
    wrap: str | None = None,
) -> Wave:
    """Count steps outward from `start`, by default in all eight directions. See `Router.wave`.

    >>> wave([[1, 0, 1], [1, 1, 1]], (0, 0)).labels.tolist()
    [[0, -1, 2], [1, 1, 2]]
    """
    rules = usual_movement(source, "king") if movement is None else movement
    spread = Router(source, rules, layout=layout, wrap=wrap).wave(start, goal, ties=ties)
    if spread.route is not None:
        release_router(spread.route, source)
    return spread


def trace(
    source: MapLike | Router,
    start: CellLike,
    goal: CellsLike,
    algorithm: str = "astar",
    movement: MovementLike | None = None,
    *,
    layout: str | None = None,
    wrap: str | None = None,
) -> "Search":
    """Run a textbook search in plain Python, and record each cell that it visits.

    `algorithm` is "bfs", "dijkstra", "astar" or "greedy". It is for teaching, on up to 512×512
    cells: `route` is far quicker. Raises `NoRoute` only if the start or the goal is itself blocked.

    >>> search = trace([[1, 1, 1], [1, 9, 1]], (1, 0), (1, 2), "bfs")
    >>> search.route.steps, search.route.cost, len(search.visited)
    (2, 10.0, 5)
    """
    from tilewright.routing import tracing

    if isinstance(source, Board):  # before its costs are worked out
        tracing.check_traced_size(source.grid)
    search = tracing.trace(router_for(source, movement, layout, wrap), start, goal, algorithm)
    if search.route is not None and not isinstance(source, Router):
        release_router(search.route, source)
    return search


def plan(
    source: MapLike | Router,
    starts: CellsLike,
    goals: CellsLike,
    *,
    movement: MovementLike | None = None,
    effort: float = 1,
    improve: float = 1,
    seed: int = 0,
    layout: str | None = None,
    wrap: str | None = None,
) -> "Plan":
    """Moves that take each unit from its start to its goal with no collision (MAPF).

    Each tick a unit steps or waits, and on uneven ground it seeks a cheapest route. `effort`
    multiplies the search allowed, which by default takes several seconds before it raises `NoPlan`.
    `improve` multiplies the work of shortening the plan, which takes most of the time: 0 returns
    the first plan found.

    >>> plan([[1, 1, 1], [0, 1, 0]], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    <Plan for 2 units: 4 ticks, cost 7>
    """
    from tilewright.routing.crowds.planning import find_plan

    context = context_of(router_for(source, movement, layout, wrap))
    return find_plan(context, starts, goals, effort, improve, seed)


def gather(
    board: Board,
    *,
    movement: MovementLike | None = None,
    stock: float | None = None,
    ticks: int | None = None,
    seed: int = 0,
) -> "Gathering":
    """Each `U` takes loads from the nearest `Res` that has any to the nearest `B`.

    A resource's loads are its attribute "stock", or else `stock`, or else its share of three for
    each unit. It ends when no unit has work left, or after `ticks`. On uneven ground, the nearest
    is the cheapest to reach.
    """
    from tilewright.routing.crowds.gathering import run_gathering

    context = context_of(Router(require_board(board), movement))
    return run_gathering(context, stock, ticks, seed)


def check(board: Board, *, movement: MovementLike = "standard") -> list[Fault]:
    """What is wrong with a board: broken masks and links, and places that cannot be reached.

    >>> check(generate("rogue", seed=1))
    []
    """
    return find_faults(require_board(board), read_movement(movement))
