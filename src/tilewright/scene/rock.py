"""Fills the cells that are hidden from players with rock, of the kinds that lie around them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import IMPASSABLE, Board, Terrain
from tilewright.board.queries import has_terrain, is_beside
from tilewright.board.terrain import WALL
from tilewright.grid import Flags, Grid
from tilewright.routing import Movement, Router

# What hidden cells become if the board has redefined `wall` as a line or a side.
ROCK = Terrain("solid_rock", cost=IMPASSABLE, blocks_sight=True)
# A hidden room's own walls would show its shape, so the rock is replaced this many cells deep, and
# all the way through where it is only a pocket in other rock.
LINING = 2
FOUR_WAY = Movement(diagonals="never")

# The cells of each terrain.
Rocks = dict[Terrain, Flags]


def is_area_barrier(terrain: Terrain) -> bool:
    """Only a barrier hides ground. Players can see, swim or break their way past anything else."""
    return terrain.kind == "area" and terrain.is_barrier


def without_gates(board: Board, is_barrier: Flags) -> Flags:
    """A barrier that a road or a river runs through is a gate or a tunnel, and hides nothing."""
    return is_barrier & ~has_terrain(board, lambda terrain: terrain.kind == "line")


def connected_components(grid: Grid, flags: Flags) -> NDArray[np.int32]:
    """A number for each connected group of flagged cells, and 0 for the others."""
    return Router(flags, FOUR_WAY, layout=grid.layout, wrap=grid.wrap).regions()


def rock_for_players(
    board: Board, layers: Mapping[str, NDArray[Any]], is_hidden: Flags
) -> tuple[Rocks, Flags]:
    """Each barrier once the hidden cells are filled, and the cells that may hold nothing else.

    Those are the walls, among which players expect hidden cells, and any barrier that fills some.
    `layers` are the masks of the public terrains.
    """
    wall = board.terrains[WALL] if board.terrains[WALL].kind == "area" else ROCK
    is_solid = without_gates(board, ~is_hidden)
    rocks = {
        terrain: is_solid & (masks != 0)
        for name, masks in layers.items()
        if (terrain := board.terrains[name]) == wall or is_area_barrier(terrain)
    }
    is_filled = _fill(board.grid, rocks, is_hidden, wall) if is_hidden.any() else is_hidden
    bare = [cells for each, cells in rocks.items() if each == wall or cells[is_filled].any()]
    return rocks, np.any([is_filled, *bare], axis=0)


def _fill(grid: Grid, rocks: Rocks, is_hidden: Flags, wall: Terrain) -> Flags:
    """A secret door follows the wall that it is in, and what lies behind it the deep rock.

    Returns the cells that it filled.
    """
    is_rock = np.any([is_hidden, *rocks.values()], axis=0)
    is_in_view = is_beside(grid, ~is_rock, corners=True)
    in_view = {each: np.count_nonzero(cells & is_in_view) for each, cells in rocks.items()}
    commonest = max((wall, *rocks), key=lambda each: int(in_view.get(each, 0)))
    is_filled = is_left = is_hidden
    if len(rocks) > 1:
        for _ in range(LINING):
            is_filled = is_filled | is_beside(grid, is_filled, corners=True) & is_rock & ~is_in_view
        for cells in rocks.values():
            is_filled = is_filled | _pockets_beside(grid, cells & ~is_in_view, is_hidden)
        is_kept = is_rock & ~is_filled
        for cells in rocks.values():
            cells &= is_kept
        is_left = is_filled & ~_spread(grid, rocks, is_kept & ~is_in_view, is_filled & ~is_in_view)
        is_left &= ~_spread(grid, rocks, is_kept & is_in_view, is_left)
    rocks[commonest] = rocks.get(commonest, np.False_) | is_left
    return is_filled


def _pockets_beside(grid: Grid, is_rock: Flags, is_hidden: Flags) -> Flags:
    """The patches of one rock that touch hidden cells and do not reach the map's edge."""
    patches, is_by_edge = connected_components(grid, is_rock), np.ones(grid.shape, bool)
    is_by_edge[1:-1, 1:-1] = False
    touching = patches[is_beside(grid, is_hidden, corners=True)]
    return is_rock & np.isin(patches, np.setdiff1d(touching, patches[is_by_edge]))


def _spread(grid: Grid, rocks: Rocks, is_source: Flags, is_target: Flags) -> Flags:
    """Give each target the rock of the nearest source. Returns those that any source reaches."""
    sources = np.argwhere(is_source & is_beside(grid, is_target))
    if not len(sources):
        return np.zeros(grid.shape, bool)
    router = Router(is_source | is_target, FOUR_WAY, layout=grid.layout, wrap=grid.wrap)
    nearest = router.field(sources).source_index
    is_reached: Flags = is_target & (nearest >= 0)
    rows, cols = sources[nearest[is_reached]].T
    for cells in rocks.values():
        cells[is_reached] = cells[rows, cols]
    return is_reached
