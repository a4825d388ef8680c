"""What is to be drawn or saved: a board, with the routes and other results that lie over it."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import digits
from typing import Any, Literal, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Attachment, Board, Room
from tilewright.board.excerpt import Excerpt
from tilewright.board.markers import (
    BASE_MARKER,
    COUNTRY,
    GOAL_MARKERS,
    NAME,
    RESOURCE_MARKER,
    ROUTE_MARKER,
    START_MARKERS,
    TOWN_MARKER,
    UNIT_MARKER,
)
from tilewright.board.queries import has_tag, is_country, is_dungeon
from tilewright.errors import InputError, Option, quote
from tilewright.grid import Cell, Cells, Flags
from tilewright.options import Options, option
from tilewright.routing import Field, Route, Wave
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.search import Search, check_same_trip
from tilewright.scene.focus import Focus
from tilewright.scene.fog import Fog, Visibility, known_board
from tilewright.scene.geography import Regions, country_tint, regions_on
from tilewright.scene.heat import Heat
from tilewright.scene.leaks import check_results_are_public
from tilewright.scene.players import ART, players_view
from tilewright.scene.source_art import public_art
from tilewright.scene.tint import UNKNOWN, Tint
from tilewright.sight import Sight

Role = Literal["start", "goal", "base", "other", "route"]
Others = Literal["enemies", "avoided"]
Answer = TypeVar("Answer")
ROLES = get_args(Role)  # most important first

LONGEST_LABEL = 3
# The options of a recipe that tell how deep a level lies.
LEVEL_OPTIONS = ("depth", "level")
MARKER_MEANINGS = {UNIT_MARKER: "unit", RESOURCE_MARKER: "resource", BASE_MARKER: "base"}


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

    The players' board lists no rooms, so see `shown_rooms`. Once a scene is `under_fog`, its board
    holds only what is known, and `whole_board` is the one that it had. With a `focus`, only some
    cells will be painted.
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
    tints: tuple[Tint, ...] = ()
    fog: Visibility | None = None
    whole_board: Board | None = None
    focus: Focus | None = None

    @classmethod
    def of(cls, board: Board, results: Iterable[object]) -> "Scene":
        """Put each result in its field. None is ignored, so `wave.route` can be given as it is."""
        given = [result for result in results if result is not None]
        tints = tuple(result for result in given if isinstance(result, Tint))
        fogs = [result._on(board) for result in given if isinstance(result, Fog)]
        for tint in tints:
            if tint._values.shape != board.shape:
                raise InputError(
                    f"A tint of shape {tint._values.shape} does not fit a map of shape "
                    f"{board.shape}: give one value for each cell, by row and then by col."
                )
        given = [result for result in given if not isinstance(result, Tint | Fog)]
        for result in given:
            if not isinstance(result, Route | Wave | Search | Field | Sight | Moves):
                raise InputError(
                    f"Cannot draw {quote(result)}: give a Route, Wave, Search, Field, Sight, Plan, "
                    "Gathering, Tint or Fog."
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
        if max(len(waves) + len(fields), len(sights), len(moves), len(fogs)) > 1:
            raise InputError(
                "These would hide each other: draw one wave or field, one sight, one fog, and one "
                "plan or gathering."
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
            tints=tints,
            fog=next(iter(fogs), None),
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
        """To players, a sight is a fog too.

        The recipe keeps only what titles show, as players could remake the map from a seed.
        """
        if self.is_for_players:
            return self
        public = [public] if isinstance(public, str) else list(public)
        in_use, recipe, fog = self._cells_of_results(), self.board.recipe, self.fog
        # A dead end that the players have seen stays, though it leads only to a secret door.
        is_kept = in_use if fog is None else in_use | fog.is_known
        view = players_view(self.board, public, in_use=is_kept)
        check_results_are_public(self, view, in_use)
        if ART in public and isinstance(art := public_art(self.board), Attachment):
            view.board.attachments[art.format] = art
        if recipe is not None:
            levels = {key: recipe.options[key] for key in LEVEL_OPTIONS if key in recipe.options}
            view.board.recipe = recipe._replace(seed=0, options=levels)
        if fog is None and self.sight is not None:
            fog = Visibility(self.sight.mask, self.sight.mask)
        return replace(
            self,
            board=view.board,
            is_for_players=True,
            shown_rooms=view.rooms,
            tints=tuple(tint._without(view.is_rock) for tint in self.tints),
            fog=fog and fog.without_inner_rock(self.board.grid, view.is_rock),
        )

    def under_fog(self) -> "Scene":
        """With only what is known."""
        if (fog := self.fog) is None or self.is_under_fog:
            return self
        units = () if self.moves is None else (self.moves.array.reshape(-1, 2).T,)
        visited = (search._states().nonzero() for search in self.searches)
        if not all(fog.is_known[tuple(cells)].all() for cells in (*units, *visited)):
            raise InputError(
                "These units or searches reach cells that were never seen, and would give them "
                "away. Draw them without the fog."
            )
        return replace(
            self,
            board=known_board(self.board, fog, has_rooms=self.is_for_players),
            whole_board=self.board,
            routes=tuple(route for route in self.routes if fog.is_known[route.indices].any()),
            tints=tuple(tint._without(~fog.is_known, UNKNOWN) for tint in self.tints),
        )

    @property
    def is_under_fog(self) -> bool:
        return self.whole_board is not None

    @cached_property
    def part(self) -> Excerpt:
        """All that a style has to read: the whole map, or the cells around the focus."""
        return Excerpt(self.board, self.focus and self.focus.cells_to_read(self.board))

    @cached_property
    def pinned_part(self) -> Excerpt:
        """Where pins and icons are wanted. Names keep clear of them, so a basis needs them all."""
        return Excerpt(self.board) if self.basis is self else self.part

    @property
    def basis(self) -> "Scene":
        """The scene that answers for the whole map. It may be a few edits behind this one."""
        return (self.focus and self.focus.basis) or self

    def fact(self, question: Callable[..., Answer], *arguments: Hashable) -> Answer:
        """`question(board, *arguments)`, for what a style must know of the whole map."""
        key, basis = (question, *arguments), self.basis
        if key not in basis.answers:
            basis.answers[key] = question(basis.board, *arguments)
        answer: Answer = basis.answers[key]
        self.facts[key] = answer
        return answer

    @cached_property
    def answers(self) -> dict[tuple[Any, ...], Any]:
        """To all that was asked of it as a basis."""
        return {}

    @cached_property
    def facts(self) -> dict[Hashable, object]:
        """Those that its picture rests on. If one changes, any pixel may."""
        return {}

    @cached_property
    def is_known(self) -> Flags:
        """The cells on which anything may be drawn."""
        if self.fog is None or not self.is_under_fog:
            return np.broadcast_to(True, self.board.shape)
        return self.fog.is_known

    @cached_property
    def reaches_fog(self) -> bool:
        """Whether a result goes on where nothing is known, so that its totals must not be told."""
        if self.whole_board is None:
            return False
        whole = replace(self, board=self.whole_board, whole_board=None, sight=None)
        return bool((whole._cells_of_results() & ~self.is_known).any())

    @cached_property
    def is_dungeon(self) -> bool:
        """Under fog no unseen cell decides it. That a map is made of rooms is no secret."""
        if self.basis is not self:
            return self.basis.is_dungeon
        board = self.board
        has_rooms = bool(self.shown_rooms or (self.whole_board or board).rooms)
        if self.is_under_fog and has_rooms and not board.grid.is_hex:
            return is_dungeon(board, has_rooms=True) or not is_country(board).any()
        return is_dungeon(board, has_rooms=has_rooms)

    @cached_property
    def regions(self) -> Mapping[str, Regions]:
        """The countries and the named features, by their attribute."""
        return self.focus.regions if self.focus else regions_on(self.board)

    @cached_property
    def countries(self) -> Tint | None:
        """The board's own tint, which any that is given replaces. It covers `pinned_part`."""
        whole = self.regions.get(COUNTRY)
        if self.tints or self.basis is self:
            return None if self.tints or whole is None else whole.tint
        if (near := regions_on(self.part.board, [COUNTRY]).get(COUNTRY)) is None:
            return None
        tint = country_tint(near, whole.colors if whole else {})
        self.facts.update({(COUNTRY, name): tint._color_of(n) for n, name in tint._names.items()})
        return tint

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
        within = self.is_known if self.is_under_fog else None
        return None if result is None else Heat.of(result, within)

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
        return is_on_route & self.is_known

    @cached_property
    def turn_ends(self) -> dict[Cell, int]:
        """The number of the turn that ends on each cell, for routes that were given points."""
        ends: dict[Cell, int] = {}
        for route in self.routes:
            if (points := route._context.points) is not None and self.is_known[route.indices].all():
                # A route that is drawn turn by turn counts on from the turn before.
                first = ends.get(route.start, 0) + 1
                ends |= {turn.goal: n for n, turn in enumerate(route.turns(points), first)}
        return ends

    def others(self, kind: Others) -> Flags:
        """The cells that a route or a field was to keep out of, less the mover's own.

        Players see those that have a public marker, as the rest may be an ambush.
        """
        is_there = np.zeros(self.board.shape, bool)
        if not self.routes and self.field is None:
            return is_there
        for result in filter(None, (*self.routes, self.field)):
            if (cells := getattr(result._context, kind)) is not None:
                is_there[cells.indices] = True
                own = result.sources if isinstance(result, Field) else Cells(result.start)
                is_there[own.indices] = False
        if self.is_for_players:
            is_marked = np.zeros(self.board.shape, bool)
            for marked in self.board.markers.values():
                is_marked[Cells(marked).indices] = True
            is_there &= is_marked
        if self.fog is not None and kind == "enemies":
            is_there &= self.fog.is_seen
        return is_there & self.is_known

    @cached_property
    def range_mask(self) -> NDArray[np.bool_] | None:
        """Which cells are in range, if the field has a budget."""
        if self.field is None or self.field.budget == math.inf:
            return None
        return self.field.mask & self.is_known

    @cached_property
    def sight_mask(self) -> NDArray[np.bool_] | None:
        return None if self.sight is None else self.sight.mask

    @cached_property
    def dim_mask(self) -> Flags | None:
        """The cells that are drawn, but out of sight."""
        is_seen = self.sight_mask if self.fog is None else self.fog.is_seen
        if is_seen is None or not (is_dim := self.is_known & ~is_seen).any():
            return None
        return is_dim

    def pins_off_towns(self) -> dict[Cell, Pin]:
        """A town shows as its houses and its name, so markers that say no more are left out."""
        is_town = self.pinned_part.plane(has_tag, "town")
        is_named = self.board.has_attribute(NAME)

        def is_shown(marker: str, cell: Cell) -> bool:
            is_end = marker in (*START_MARKERS, *GOAL_MARKERS)
            return not (is_town[cell] and (marker == TOWN_MARKER or (is_end and is_named[cell])))

        return self.pins(is_shown)

    def pins(self, is_shown: Callable[[str, Cell], bool] | None = None) -> dict[Cell, Pin]:
        """The pin on each cell that has a marker or the end of a result.

        `is_shown` picks among the markers, by name and cell. A start or goal hides any other there.
        """
        pins: dict[Cell, Pin] = {}
        for name, cells in sorted(self.pinned_part.markers.items(), key=lambda it: _rank(it[0])):
            if self.moves is None or name != UNIT_MARKER:  # units that move are tokens
                shown = [cell for cell in cells if is_shown is None or is_shown(name, cell)]
                pins.update(dict.fromkeys(shown, _pin_of(name)) if shown else ())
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
            if self.is_known[cell] and (cell not in pins or pins[cell].role == "route"):
                pins[cell] = pin
        return pins

    def name_of(self, cell: Cell) -> str:
        """A cell's own name, or its marker, or else its address."""
        tile = self.board.tile(cell)
        if name := str(tile.attributes.get(NAME, "")).strip():
            return name
        if place := next((each for each in self.board.places if each.cell == cell), None):
            return place.name
        markers = [name for name in tile.markers if name != ROUTE_MARKER]
        if markers:
            return max(markers, key=_rank)
        return self.board.a1(cell) if self.board._is_table else str(cell)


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
