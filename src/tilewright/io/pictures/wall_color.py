"""Which of the two main colors of a map of blocks is the wall, where its layout tells."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tilewright.grid import Flags
from tilewright.io.drawn.geometry import (
    CONNECTED_SHARE,
    FOUR_WAY,
    SMALLEST_MAZE,
    Endpoints,
    WallGuess,
    bounding_box,
    is_ringed,
    is_thick,
    rim_sides,
)
from tilewright.io.pictures.candidate import Candidate
from tilewright.io.pictures.marks import hue_of
from tilewright.routing import Router

# In an open field, this share of the floor is connected.
OPEN_SHARE = 0.6
# And no obstacle there has more than this share of the walls.
SCATTERED_SHARE = 0.5
MANY_OBSTACLES = 12
# The cells around one that lies in the inner corner of an obstacle.
NOTCH = np.array([[1, 1, 1], [1, 0, 0], [1, 0, 0]], bool)


def with_known_colors(candidate: Candidate) -> Candidate:
    mazes = (as_maze(candidate, wall) for wall in darkest_first(candidate))
    return as_dark_rooms(candidate) or next(filter(None, mazes), None) or as_field(candidate)


def darkest_first(candidate: Candidate) -> list[int]:
    """The two commonest colors, either of which may be the wall."""
    return sorted(candidate.main_colors[:2], key=lambda index: sum(candidate.palette.colors[index]))


def as_maze(candidate: Candidate, wall: int) -> Candidate | None:
    """A color that rings one web of another is the wall, be it dark or light."""
    is_wall, colors = candidate.palette.indices == wall, candidate.palette.colors
    floor = next((index for index in candidate.main_colors if index != wall), None)
    # Light rooms in dark rock, with a light margin, have that shape too.
    if floor is None or (sum(colors[wall]) > sum(colors[floor]) and is_thick(is_wall)):
        return None
    nowhere = np.zeros(is_wall.shape, bool)
    guess = WallGuess(is_wall, ~is_wall, Endpoints("square", nowhere, nowhere))
    # A margin shows where a picture's maze ends, so even a small one with gates is no field.
    is_maze = guess.is_walled_maze(smallest_with_gates=SMALLEST_MAZE)
    return candidate._replace(is_closed=True, wall=wall, floor=floor) if is_maze else None


def as_dark_rooms(candidate: Candidate) -> Candidate | None:
    """Dark is the floor if it is one web of rooms that holds both ends, and is no outer wall."""
    if (is_end := _end_cells(candidate)) is None:
        return None
    floor, wall = darkest_first(candidate)
    is_dark, is_light = (candidate.palette.indices == index for index in (floor, wall))
    regions = _regions(is_dark | is_end)
    first, second = regions[is_end]
    is_room = is_dark & (regions == first)
    web = bounding_box(is_room)
    if first != second or web is None or is_ringed(is_room[web.slices]) or not is_thick(is_room):
        return None
    is_main = is_room.sum() >= CONNECTED_SHARE * is_dark[web.slices].sum()
    is_rooms = is_main and not is_light[is_end].any() and _lie_within(is_end, is_room)
    return candidate._replace(wall=wall, floor=floor) if is_rooms else None


def _lie_within(is_end: Flags, is_room: Flags) -> bool:
    """Whether the ends lie in the rooms, and not beside an obstacle or a wall of that shape."""
    around = _around(is_end, is_room)
    # A room gives an end two neighbors or more, as does a corridor that leads on.
    neighbors = _neighbors(around)
    turns = [np.rot90(NOTCH, turn) for turn in range(4)]
    are_notches = all(any(np.array_equal(each, turn) for turn in turns) for each in around)
    # Dark walls around light rooms shut the ends off from the margin.
    others = _regions(np.pad(~is_room, 1, constant_values=True))
    is_shut_in = (others[1:-1, 1:-1][is_end] != others[0, 0]) & (neighbors < 4)
    return bool((neighbors >= 2).all() and not are_notches and not is_shut_in.all())


def as_field(candidate: Candidate) -> Candidate:
    """The commoner color is the floor if it holds the ends among scattered obstacles.

    If it is the lighter, it is enough that the dark color encloses both ends. If it is the darker,
    it is enough that the ends stand clear of the light color, which could not lead to them.
    """
    if (is_end := _end_cells(candidate)) is None:
        return candidate
    floor, wall = candidate.main_colors
    is_walked = (candidate.palette.indices != wall) | is_end
    regions = _regions(is_walked)
    sizes = np.bincount(regions.ravel())[regions[is_end]]
    # The ends count with the obstacles, or they would cut a web of corridors into scattered parts.
    obstacles = np.bincount(_regions(~is_walked | is_end).ravel())[1:]
    holds_ends = sizes.max() >= OPEN_SHARE * is_walked.sum() and sizes.min() > 1
    is_scattered = obstacles.max() <= SCATTERED_SHARE * obstacles.sum()
    first, second = regions[is_end]
    is_enclosed = first == second and first not in np.concatenate(rim_sides(regions))
    if wall == darkest_first(candidate)[0]:
        is_floor = (holds_ends and is_scattered) or is_enclosed
    else:
        is_floor = holds_ends and (is_scattered or not _around(is_end, ~is_walked).any())
    return candidate._replace(wall=wall, floor=floor) if is_floor else candidate


def may_have_dark_floor(candidate: Candidate) -> bool:
    """Whether the layout leaves the wall open to doubt, so that dark must not be taken for it.

    That is so if most cells are dark and the light ones do not join the ends. It is also so if one
    dark area that stands free joins two ends that fill their cells, and so hide what they lie on.
    Without two ends, it is so if the light cells are scattered.
    """
    if (is_end := _end_cells(candidate)) is None:
        return _is_strewn_with_light(candidate)
    dark, light = darkest_first(candidate)
    if candidate.floor == dark:
        return False
    over_dark, over_light = (
        _regions((candidate.palette.indices == index) | is_end) for index in (dark, light)
    )
    is_mostly_dark = candidate.wall is None and candidate.main_colors[0] == dark
    if is_mostly_dark and len(set(over_light[is_end])) > 1:
        return True
    first, second = over_dark[is_end]
    is_area = (over_dark == first) & ~is_end
    stands_free = first == second and not np.concatenate(rim_sides(is_area)).any()
    holds_ends = (_neighbors(_around(is_end, is_area)) >= 2).all()
    are_filled = not candidate.is_inked[is_end].any()
    return bool(stands_free and holds_ends and are_filled and is_thick(is_area))


def _is_strewn_with_light(candidate: Candidate) -> bool:
    """Whether light cells lie scattered on dark as obstacles do, and make no floor to walk on."""
    main = candidate.main_colors
    if candidate.lines.walls or candidate.wall is not None or main[:2] != darkest_first(candidate):
        return False
    sizes = np.bincount(_regions(np.isin(candidate.palette.indices, main[1:2])).ravel())[1:]
    return bool(len(sizes) >= MANY_OBSTACLES and sizes.max() <= SCATTERED_SHARE * sizes.sum())


def _end_cells(candidate: Candidate) -> Flags | None:
    """The start and goal cells of a block map in two colors, or None unless there are just two."""
    main = candidate.main_colors
    if candidate.lines.walls or len(main) != 2:
        return None
    indices, colors = candidate.palette
    is_rare = ~np.isin(indices, main)
    # A caption leaves a few gray cells, which are no ends beside two colored ones.
    has_hue = np.array([bool(hue_of(color)) for color in colors])[indices]
    kinds = is_rare, is_rare | candidate.is_inked, is_rare & has_hue
    return next((is_end for is_end in kinds if is_end.sum() == 2), None)


def _around(is_end: Flags, plane: Flags) -> Flags:
    """The three by three cells at each end."""
    return np.asarray(sliding_window_view(np.pad(plane, 1), (3, 3))[is_end])


def _neighbors(around: Flags) -> NDArray[np.intp]:
    """How many of the four cells beside each end are true."""
    return np.asarray(around.reshape(-1, 9)[:, 1::2].sum(axis=1))


def _regions(is_walked: Flags) -> NDArray[np.int32]:
    return Router(is_walked, FOUR_WAY).regions()
