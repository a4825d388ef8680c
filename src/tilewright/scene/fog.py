"""`Fog`, and the board as it is known to those who have seen only part of it.

That board is built up from the known cells, so nothing else can show in a picture of it: not in a
shore, an overhanging peak, a label or the legend.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit, Terrain, markers
from tilewright.board.queries import is_beside
from tilewright.errors import InputError, located
from tilewright.grid import CellsLike, Flags, Grid
from tilewright.sight import Sight

# Known ground is continued this many cells into the fog, as far as any style looks. Otherwise a
# sea would have a beach wherever the fog begins.
CONTINUED = 5
GROUND_ATTRIBUTES = (
    *(markers.ROUGH, markers.DARK, markers.PAVED),
    *(markers.MOISTURE, markers.TEMPERATURE),
)
# These move, so they are shown only where they are in sight.
CREATURES = (markers.MONSTER, markers.UNIT_MARKER)


class Visibility(NamedTuple):
    """A fog on one map. `is_known` includes `is_seen`, which may come from a `sight`."""

    is_seen: Flags
    is_known: Flags
    sight: Sight | None = None

    def without_inner_rock(self, grid: Grid, is_rock: Flags) -> "Visibility":
        """Rock is known only beside known floor, or the fog would outline a hidden room."""
        may_show = ~is_rock | is_beside(grid, self.is_known & ~is_rock, corners=True)
        return self._replace(is_seen=self.is_seen & may_show, is_known=self.is_known & may_show)


class Fog:
    """Fog of war. What is in `sight` is clear, what was `explored` is dim, and the rest is blank.

    Each is a `Sight`, an array of booleans, or cells. `explored` may also list several sights.

    >>> import tilewright as tw
    >>> level = tw.generate("crypt", seed=1)
    >>> picture = tw.render(level, Fog(tw.visible(level, "start", 8)), for_players=True)
    """

    def __init__(
        self,
        sight: Sight | CellsLike | None = None,
        explored: Sight | Iterable[Sight] | CellsLike | None = None,
    ) -> None:
        self._sight, self._explored = _snapshot(sight), _snapshot(explored)

    def _on(self, board: Board) -> Visibility:
        with located("The fog's sight"):
            is_seen = _mask_of(self._sight, board)
        with located("The fog's explored cells"):
            is_known = is_seen | _mask_of(self._explored, board)
        return Visibility(is_seen, is_known, self._sight if type(self._sight) is Sight else None)

    def __repr__(self) -> str:
        return f"<Fog{'' if self._explored is None else ', with explored cells'}>"


def _snapshot(cells: Any) -> Any:
    """A game goes on changing its own array."""
    if isinstance(cells, np.ndarray):
        return cells.copy()
    if isinstance(cells, str | tuple) or not isinstance(cells, Iterable):
        return cells
    listed = list(cells)
    is_table = all(isinstance(row, list) and {*map(type, row)} == {bool} for row in listed)
    return np.array(listed) if is_table and len({*map(len, listed)}) == 1 else listed


def _mask_of(cells: Any, board: Board) -> Flags:
    mask = np.zeros(board.shape, bool)
    is_list = isinstance(cells, list | tuple) and len(cells) > 0
    if isinstance(cells, Sight):
        if cells.grid != board.grid:
            raise InputError(f"It was found on {cells.grid}, but the board is on {board.grid}.")
        mask |= cells.mask
    elif is_list and all(isinstance(each, Sight) for each in cells):
        for sight in cells:
            mask |= _mask_of(sight, board)
    elif isinstance(cells, np.ndarray) and (cells.dtype == bool or cells.shape[1:] != (2,)):
        mask |= board._addresses.selection(cells != 0)
    elif cells is not None:
        mask[board._addresses.cells(cells).indices] = True
    return mask


def known_board(board: Board, fog: Visibility, *, has_rooms: bool) -> Board:
    """If it `has_rooms`, they are those that are wholly known, and so are numbered anew."""
    grid, is_known = board.grid, fog.is_known
    known = Board(
        grid,
        terrains=board.own_terrains,
        edges=board.edges,
        origin=board.origin,
        four_way=board.four_way,
    )
    known.recipe, known.source, known.attachments = board.recipe, board.source, board.attachments
    nearest = _nearest_known(grid, is_known)
    is_inland = ~is_beside(grid, ~is_known, corners=True) & is_known

    def continued(plane: NDArray[Any]) -> NDArray[Any]:
        return np.where(nearest >= 0, plane.take(nearest), np.zeros((), plane.dtype))

    with known.edit() as edit:
        for name, masks in board.layers().items():
            terrain = board.terrains[name]
            if terrain.kind == "area":
                edit.paint(
                    name, (continued(masks) if _is_ground(terrain) else masks * is_known) != 0
                )
                edit.set_masks(name, np.where(is_inland, masks, known.masks(name)))
            else:
                edit.set_masks(name, _known_links(grid, terrain, masks, is_known))
        for name in board.attribute_names:
            values, is_set = board.attribute(name), board.has_attribute(name)
            if name in GROUND_ATTRIBUTES:
                values, is_set = continued(values), continued(is_set)
            else:
                is_set = is_set & (fog.is_seen if name in CREATURES else is_known)
            edit.set_attribute(name, is_set, values[is_set])
        _add_names(edit, board, fog)
        if has_rooms:
            rooms = (room for room in board.rooms if is_known[room.cells.indices].all())
            edit.set_rooms([replace(room, links=()) for room in rooms])
    return known


def _add_names(edit: Edit, board: Board, fog: Visibility) -> None:
    edit.set_title(board.title, subtitle=board.subtitle, cell=board.cell_scale)
    edit.set_places(place for place in board.places if fog.is_known[place.cell])
    for name, cells in board.markers.items():
        is_shown = fog.is_seen if name in CREATURES else fog.is_known
        edit.mark(name, [cell for cell in cells if is_shown[cell]])


def _is_ground(terrain: Terrain) -> bool:
    """Whether it is likely to go on, as a forest does and a door does not."""
    return terrain.tags.isdisjoint(("built", "door")) and terrain.sprite is None


def _nearest_known(grid: Grid, is_known: Flags) -> NDArray[np.int32]:
    """For each cell, the number in reading order of a known cell near it, or -1."""
    nearest = np.where(is_known, np.arange(is_known.size, dtype=np.int32).reshape(grid.shape), -1)
    for _ in range(CONTINUED):
        reached = nearest.copy()
        for side in grid._straight_sides:
            np.copyto(nearest, grid._neighbor_plane(reached, side, outside=-1), where=nearest < 0)
    return nearest


def _known_links(
    grid: Grid, terrain: Terrain, masks: NDArray[Any], is_known: Flags
) -> NDArray[Any]:
    """A wall between two cells is seen from either, whichever of them holds it."""
    kept: NDArray[Any] = masks * is_known
    for side in range(len(grid.directions)) if terrain.two_way else ():
        beyond = grid._neighbor_plane(masks * ~is_known, side, outside=0)
        kept |= (beyond >> grid._opposite_side(side) & 1) * is_known << side
    return kept
