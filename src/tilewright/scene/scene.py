"""What is to be drawn or saved: a board, with the routes and other results that lie over it."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from string import digits
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Room
from tilewright.board.markers import (
    BASE_MARKER,
    GOAL_MARKERS,
    NAME,
    RESOURCE_MARKER,
    ROUTE_MARKER,
    START_MARKERS,
    UNIT_MARKER,
)
from tilewright.board.queries import cells_where, has_tag, is_beside
from tilewright.errors import InputError, NoRoute, Option, quote
from tilewright.grid import Cell
from tilewright.options import Options, option
from tilewright.routing import Field, Movement, Route, Router, Wave
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.movement import depends_on_height
from tilewright.routing.pricing import cell_costs
from tilewright.routing.search import VISITED, Search, check_same_trip
from tilewright.scene.palette import WAVE_SHADES
from tilewright.scene.players import PlayersView, players_view
from tilewright.sight import Sight, visible

Role = Literal["start", "goal", "base", "other", "route"]
ROLES = get_args(Role)  # most important first

LONGEST_LABEL = 3
# The options of a recipe that tell how deep a level lies.
LEVEL_OPTIONS = ("depth", "level")
MARKER_MEANINGS = {UNIT_MARKER: "unit", RESOURCE_MARKER: "resource", BASE_MARKER: "base"}


class Heat(NamedTuple):
    """A wave, a field or a search as a heat map: a shade and a number on each cell.

    `levels` run from 0 to `top`, and are -1 on the cells that were not reached.
    """

    levels: NDArray[np.int32]
    top: int
    values: NDArray[Any]
    lowest: float
    highest: float
    is_integer: bool

    @classmethod
    def of(cls, result: Wave | Field | Search) -> "Heat":
        if isinstance(result, Wave):
            return cls(
                levels=result.labels,
                top=result.last_round,
                values=result.labels,
                lowest=0,
                highest=result.last_round,
                is_integer=True,
            )
        if isinstance(result, Field):
            values, mask = result.cost, result.mask
        else:
            values, mask = result._priorities(), result._states() == VISITED
        costs = values[mask]
        lowest, highest = float(costs.min()), float(costs.max())
        levels = np.full(result.grid.shape, -1, np.int32)
        levels[mask] = (costs - lowest) / (highest - lowest or 1) * (WAVE_SHADES - 1)
        is_integer = bool((costs == costs.round()).all())
        return cls(levels, WAVE_SHADES - 1, values, lowest, highest, is_integer)

    def text(self, value: float) -> str:
        """A value, short enough for a cell."""
        return f"{value:.0f}" if self.is_integer or abs(value) >= 9.95 else f"{value:.2g}"

    @property
    def longest_text(self) -> int:
        fraction = 0 if self.is_integer else len("0.00" if self.highest < 1 else "0.0")
        return max(len(self.text(self.lowest)), len(self.text(self.highest)), fraction)


class Pin(NamedTuple):
    """How a marker, or an unmarked end of a route, is shown."""

    role: Role
    label: str
    meaning: str

    @property
    def is_end(self) -> bool:
        return self.role in ("start", "goal")


@dataclass(frozen=True)
class Scene:
    """`routes` includes those of the wave and the searches.

    The players' board lists no rooms, so see `shown_rooms`.
    """

    board: Board
    routes: tuple[Route, ...] = ()
    wave: Wave | None = None
    field: Field | None = None
    sight: Sight | None = None
    moves: Moves | None = None
    is_for_players: bool = False
    shown_rooms: tuple[Room, ...] = ()
    searches: tuple[Search, ...] = ()

    @classmethod
    def of(cls, board: Board, results: Iterable[object]) -> "Scene":
        """Put each result in its field. None is ignored, so `wave.route` can be given as it is."""
        given = [result for result in results if result is not None]
        for result in given:
            if not isinstance(result, Route | Wave | Search | Field | Sight | Moves):
                raise InputError(
                    f"Cannot draw {quote(result)}: give a Route, Wave, Search, Field, Sight, Plan "
                    "or Gathering."
                )
            if result.grid != board.grid:
                raise InputError(
                    f"{result} was found on {result.grid}, but the board is on {board.grid}: "
                    "draw it on its own map."
                )
        waves = [result for result in given if isinstance(result, Wave)]
        fields = [result for result in given if isinstance(result, Field)]
        sights = [result for result in given if isinstance(result, Sight)]
        moves = [result for result in given if isinstance(result, Moves)]
        if max(len(waves) + len(fields), len(sights), len(moves)) > 1:
            raise InputError(
                "These would hide each other: draw one wave or field, one sight, and one plan or "
                "gathering."
            )
        searches = tuple(dict.fromkeys(result for result in given if isinstance(result, Search)))
        if searches and (waves or fields or moves):
            raise InputError("A search would hide a wave, a field or units: draw it without them.")
        check_same_trip(searches)
        routes = [wave.route for wave in waves if wave.route is not None]
        routes += [search.route for search in searches if search.route is not None]
        routes += [result for result in given if isinstance(result, Route)]
        return cls(
            board,
            tuple(dict.fromkeys(routes)),
            next(iter(waves), None),
            next(iter(fields), None),
            next(iter(sights), None),
            next(iter(moves), None),
            searches=searches,
        )

    def panel(self, search: Search) -> "Scene":
        """With one search in place of all, as a race shows each on a map of its own."""
        others = {each.route for each in self.searches} - {search.route}
        routes = tuple(route for route in self.routes if route not in others)
        return replace(self, searches=(search,), routes=routes)

    def check_one_map(self, option: Option) -> None:
        """For an option that lays the map under a table's grid."""
        if len(self.searches) > 1:
            raise InputError(
                "Each search is drawn on a map of its own, and ",
                option,
                " is for one map: leave it out, or give one search.",
            )

    @property
    def has_search(self) -> bool:
        """Whether there is a route, a wave or a field."""
        return bool(self.routes) or self.heat is not None

    def for_players(self, public: Iterable[str] = ()) -> "Scene":
        """The recipe keeps only what titles show, as players could remake the map from a seed."""
        if self.is_for_players:
            return self
        in_use, recipe = self._cells_of_results(), self.board.recipe
        view = players_view(self.board, public, in_use=in_use)
        if (view.is_hidden & in_use).any():
            raise InputError(
                "This result reaches cells that the players do not see, and would give them away. "
                "Find it on the players' version, or with a movement that secret ways stop."
            )
        self._check_costs_are_public(view)
        self._check_shadows_are_public(view)
        self._check_searches_are_public(view)
        if recipe is not None:
            levels = {key: recipe.options[key] for key in LEVEL_OPTIONS if key in recipe.options}
            view.board.recipe = recipe._replace(seed=0, options=levels)
        return replace(self, board=view.board, is_for_players=True, shown_rooms=view.rooms)

    def _check_costs_are_public(self, view: PlayersView) -> None:
        """A gap, a bump or a detour would show a locked door, a trap or a secret attribute."""
        traced = [search.route for search in self.searches]  # which have a check of their own
        routes = [route for route in self.routes if route not in traced]
        for result in (*routes, self.wave, self.field, self.moves):
            if result is None:
                continue
            found_on = result._underlying_map()
            board = found_on if isinstance(found_on, Board) else self.board
            would_leak = _differing_costs(board, view.board, result.movement) & ~view.is_hidden
            if would_leak.any():
                would_leak &= _cells_that_decide(result, view.board)
            if would_leak.any():
                raise InputError(
                    f"This result would give away a secret at {cells_where(would_leak)[0]}, which "
                    "changes what a step costs. Find it on the players' version, or show that "
                    "terrain or attribute with ",
                    Option("public"),
                    ".",
                )

    def _check_shadows_are_public(self, view: PlayersView) -> None:
        """A shadow would show where something secret stands."""
        if (sight := self.sight) is None:
            return
        found_on = sight._underlying_map()
        own, public = (
            visible(board, sight.origins, sight._radius, eye=sight._eye).mask
            for board in (found_on if isinstance(found_on, Board) else self.board, view.board)
        )
        if (own != public).any():
            raise InputError(
                "This sight would give away a secret, which changes whether "
                f"{cells_where(own != public)[0]} is seen. Find it on the players' version."
            )

    def _check_searches_are_public(self, view: PlayersView) -> None:
        """The order of visits, a cost or an estimate could each show a secret, even a far one."""
        for search in self.searches:
            from tilewright.routing.tracing import trace

            with suppress(InputError, NoRoute):
                router = Router(view.board, search.movement)
                if trace(router, search.start, search.goals, search.algorithm) == search:
                    continue
            raise InputError(
                f"The search {search.algorithm} would give away a secret, which changes its steps "
                "or its estimates. Trace it on the players' version, or show that terrain or "
                "attribute with ",
                Option("public"),
                ".",
            )

    def _cells_of_results(self) -> NDArray[np.bool_]:
        is_drawn = self.route_mask.copy()
        if self.heat is not None:
            is_drawn |= self.heat.levels >= 0
        if self.moves is not None:
            is_drawn[tuple(self.moves.array.T)] = True
        if self.sight_mask is not None:  # a secret door is seen just as a wall would be
            is_drawn |= self.sight_mask & ~has_tag(self.board, "secret")
        for cell in self.pins(no_markers):
            is_drawn[cell] = True
        return is_drawn

    @cached_property
    def heat(self) -> Heat | None:
        result = self.wave or self.field
        return None if result is None else Heat.of(result)

    @cached_property
    def numbers(self) -> Heat | None:
        """What is written in the cells: the heat, or the priorities of a search's visited cells."""
        return next((Heat.of(each) for each in self.searches if each.visited), self.heat)

    @cached_property
    def route_mask(self) -> NDArray[np.bool_]:
        """Which cells some route passes."""
        is_on_route = np.zeros(self.board.shape, bool)
        for route in self.routes:
            is_on_route[route.indices] = True
        return is_on_route

    @cached_property
    def range_mask(self) -> NDArray[np.bool_] | None:
        """Which cells are in range, if the field has a budget."""
        return self.field.mask if self.field is not None and self.field.budget < math.inf else None

    @cached_property
    def sight_mask(self) -> NDArray[np.bool_] | None:
        return None if self.sight is None else self.sight.mask

    def pins(self, is_shown: Callable[[str, Cell], bool] | None = None) -> dict[Cell, Pin]:
        """The pin on each cell that has a marker or the end of a result.

        `is_shown` picks among the markers, by name and cell. A start or goal hides any other there.
        """
        pins: dict[Cell, Pin] = {}
        for name in sorted(self.board.markers, key=_rank):
            if self.moves is None or name != UNIT_MARKER:  # units that move are tokens
                cells = self.board.markers[name]
                shown = [cell for cell in cells if is_shown is None or is_shown(name, cell)]
                pins.update(dict.fromkeys(shown, _pin_of(name)))
        starts = [route.start for route in self.routes]
        goals = [route.goal for route in self.routes]
        for search in filter(None, (self.wave, *self.searches)):
            starts.append(search.start)
            goals += search.goals
        if self.field is not None:
            (goals if self.field.toward else starts).extend(self.field.sources)
        if self.sight is not None:
            starts += self.sight.origins
        labels = {pin.label for pin in pins.values()}
        start_label, goal_label = "AZ" if labels & {"S", "G"} else "SG"
        ends = dict.fromkeys(goals, Pin("goal", goal_label, "to"))
        ends |= dict.fromkeys(starts, Pin("start", start_label, "from"))
        for cell, pin in ends.items():
            if cell not in pins or pins[cell].role == "route":
                pins[cell] = pin
        return pins

    def name_of(self, cell: Cell) -> str:
        """A cell's own name, or its marker, or else its address."""
        tile = self.board.tile(cell)
        if name := str(tile.attributes.get(NAME, "")).strip():
            return name
        markers = [name for name in tile.markers if name != ROUTE_MARKER]
        if markers:
            return max(markers, key=_rank)
        return self.board.a1(cell) if self.board._is_table else str(cell)


def _differing_costs(board: Board, public: Board, movement: Movement) -> NDArray[np.bool_]:
    differs: NDArray[np.bool_] = cell_costs(board, movement) != cell_costs(public, movement)
    height = movement.height_attribute
    if depends_on_height(movement):
        differs |= board.has_attribute(height) & ~public.has_attribute(height)
    return differs


def _cells_that_decide(result: Route | Wave | Field | Moves, public: Board) -> NDArray[np.bool_]:
    """The cells whose costs can be told from a result. Where that is hard to say, all of them."""
    if isinstance(result, Wave | Field):
        is_reached = Heat.of(result).levels >= 0
        return is_reached | is_beside(public.grid, is_reached, corners=True)
    if isinstance(result, Route):
        # A movement that names a secret terrain cannot be used on the players' board.
        with suppress(InputError, NoRoute):
            router, points = Router(public, result.movement), result._context.points
            expected = router.route(result.start, result.goal, points=points)
            return Scene(public, (result, expected)).route_mask
    return np.ones(public.shape, bool)


def no_markers(name: str, cell: Cell) -> bool:
    """For `Scene.pins`, to get only the ends of results."""
    return False


def _role_of(name: str) -> Role:
    if name in START_MARKERS:
        return "start"
    if name in GOAL_MARKERS:
        return "goal"
    if name == ROUTE_MARKER:
        return "route"
    return "base" if name == BASE_MARKER else "other"


def _rank(name: str) -> int:
    return -ROLES.index(_role_of(name))


def _pin_of(name: str) -> Pin:
    role = _role_of(name)
    shown = "".join(letter if letter.isprintable() else "?" for letter in name.strip())
    if role == "route":
        return Pin(role, "*", name)
    if role == "other":
        number = shown[len(shown.rstrip(digits)) :][: LONGEST_LABEL - 1]
        return Pin(role, shown if len(shown) <= LONGEST_LABEL else shown[0] + number, shown)
    label = name if len(name) <= LONGEST_LABEL else name[0].upper()
    return Pin(role, label, MARKER_MEANINGS.get(name, role))


@dataclass(frozen=True, kw_only=True)
class SceneOptions(Options):
    """The options that every format and every style has."""

    for_players: bool = option(False, "Show only what players may see.")
    public: str | Sequence[str] = option(
        (), "A further marker or attribute for the players. Repeat for several.", metavar="NAME"
    )

    def __post_init__(self) -> None:
        if self.public and not self.for_players:
            raise InputError(
                Option("public"),
                " has no effect on the whole map: add ",
                Option("for_players", True),
                " for the players' version, or leave it out.",
            )

    def scene_to_show(self, scene: Scene) -> Scene:
        """The scene itself, or its players' version."""
        return scene.for_players(self.public) if self.for_players else scene
