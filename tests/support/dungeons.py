"""The guarantees of a dungeon, checked with SciPy and none of our own searches."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, shortest_path

import tilewright as tw

DOORS = ("door", "secret_door", "locked_door")


def having(board, *terrains):
    return np.any([board.masks(name) != 0 for name in terrains], axis=0)


def walkable(board):
    return ~having(board, "wall", "water", "lava", "chasm")


def beside(board, plane, outside=False):
    """A plane for each side, of what lies across it by four-way or hex moves."""
    grid = board.grid
    sides = range(0, len(grid.directions), 1 if grid.is_hex else 2)
    return np.array([grid._neighbor_plane(plane, side, outside=outside) for side in sides])


def graph_of(board, is_open):
    places = np.arange(is_open.size).reshape(is_open.shape)
    sides, rows, cols = np.nonzero(is_open & beside(board, is_open))
    ends = places[rows, cols], beside(board, places, -1)[sides, rows, cols]
    return csr_array((np.ones(len(rows)), ends), shape=(is_open.size,) * 2)


def regions(board, is_open):
    labels = connected_components(graph_of(board, is_open))[1].reshape(board.shape)
    return np.where(is_open, labels, -1)


def count_regions(board, is_open):
    return len(np.unique(regions(board, is_open)[is_open]))


def steps_from(board, cell):
    place = np.ravel_multi_index(cell, board.shape)
    steps = shortest_path(graph_of(board, walkable(board)), unweighted=True, indices=place)
    return np.where(np.isfinite(steps), steps, -1).reshape(board.shape)


def assert_sound(board, least_share=0.5):
    """Start and goal are `least_share` of the level's longest way apart, by a double sweep."""
    is_open, is_wall = walkable(board), having(board, "wall")
    assert all([*is_wall[[0, -1]].flat, *is_wall[:, [0, -1]].flat]), "The outer wall is open"
    assert count_regions(board, is_open) == 1
    assert count_regions(board, is_open & ~board.has_attribute("furniture")) == 1
    assert is_open[board.has_attribute("furniture")].all()
    if not board.grid.is_hex:
        falling, rising = is_open[:-1, :-1] & is_open[1:, 1:], is_open[:-1, 1:] & is_open[1:, :-1]
        across = is_open[:-1, :-1] * 1 + is_open[1:, 1:] + is_open[:-1, 1:] + is_open[1:, :-1]
        assert not ((falling | rising) & (across == 2)).any(), "A diagonal-only gap"
    is_door = having(board, *DOORS)
    ways, jambs = beside(board, is_open & ~is_door)[:, is_door], beside(board, is_wall)[:, is_door]
    assert (ways.sum(axis=0) == 2).all(), "A door does not have two sides"
    assert (ways | jambs).all(), "A door is not in a wall"
    assert not (ways & np.roll(ways, 1, axis=0)).any(), "A door does not part two spaces"
    (start,), (goal,) = board.markers["start"], board.markers["goal"]
    assert board.masks("stairs_up")[start]
    assert board.masks("stairs_down")[goal]
    steps = steps_from(board, start)
    longest = steps_from(board, np.unravel_index(steps.argmax(), board.shape)).max()
    assert steps[goal] >= max(1, least_share * longest)
    assert all(is_open[room.cells.indices].any() for room in board.rooms), "A room is drowned"
    marked = [cell for cells in board.markers.values() for cell in cells]
    assert len(set(marked)) == len(marked)
    assert all(is_open[cell] and not board.has_attribute("furniture")[cell] for cell in marked)


def assert_solvable(board, locks):
    assert np.count_nonzero(board.masks("locked_door")) == locks
    doors = [board.markers[f"lock:{number}"][0] for number in range(1, locks + 1)]
    is_open = walkable(board) & ~board.has_attribute("furniture")
    for door in doors:
        assert board.masks("locked_door")[door]
        is_open[door] = False
        assert count_regions(board, is_open) > 1, f"The lock at {door} cuts nothing off"
        is_open[door] = True
    is_open &= board.masks("locked_door") == 0
    for number, door in enumerate(doors, start=1):
        labels = regions(board, is_open)
        assert labels[board.cell(f"key:{number}")] == labels[board.cell("start")]
        is_open[door] = True
    assert tw.check(board) == []
