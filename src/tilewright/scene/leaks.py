"""Refuses to show players a result that would give a secret away."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.queries import cells_where, is_beside
from tilewright.errors import InputError, NoRoute, Option
from tilewright.grid import Flags
from tilewright.routing import Field, Movement, Route, Router, Wave
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.movement import depends_on_height
from tilewright.routing.pricing import cell_costs
from tilewright.scene.heat import Heat
from tilewright.scene.players import PlayersView
from tilewright.sight import Sight, visible

if TYPE_CHECKING:
    from tilewright.scene.scene import Scene


def check_results_are_public(scene: "Scene", view: PlayersView, in_use: Flags) -> None:
    """`in_use` are the cells that the results are drawn on."""
    if (view.is_hidden & in_use).any():
        raise InputError(
            "This result reaches cells that the players do not see, and would give them away. "
            "Find it on the players' version, or with a movement that secret ways stop."
        )
    _check_costs_are_public(scene, view)
    for sight in filter(None, (scene.sight, scene.fog and scene.fog.sight)):
        _check_shadows_are_public(scene, sight, view)
    _check_searches_are_public(scene, view)


def _check_costs_are_public(scene: "Scene", view: PlayersView) -> None:
    """A gap, a bump or a detour would show a locked door, a trap or a secret attribute."""
    traced = [search.route for search in scene.searches]  # which have a check of their own
    routes = [route for route in scene.routes if route not in traced]
    for result in (*routes, scene.wave, scene.field, scene.moves):
        if result is None:
            continue
        found_on = result._underlying_map()
        board = found_on if isinstance(found_on, Board) else scene.board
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


def _check_shadows_are_public(scene: "Scene", sight: Sight, view: PlayersView) -> None:
    """A shadow would show where something secret stands."""
    found_on = sight._underlying_map()
    own, public = (
        visible(board, sight.origins, sight._radius, eye=sight._eye).mask
        for board in (found_on if isinstance(found_on, Board) else scene.board, view.board)
    )
    if (own != public).any():
        raise InputError(
            "This sight would give away a secret, which changes whether "
            f"{cells_where(own != public)[0]} is seen. Find it on the players' version."
        )


def _check_searches_are_public(scene: "Scene", view: PlayersView) -> None:
    """The order of visits, a cost or an estimate could each show a secret, even a far one."""
    for search in scene.searches:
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
            is_passed = np.zeros(public.shape, bool)
            is_passed[result.indices] = is_passed[expected.indices] = True
            return is_passed
    return np.ones(public.shape, bool)
