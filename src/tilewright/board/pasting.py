"""Copying cells from one board to another: for `Edit.paste` and `Board.crop`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import brushes
from tilewright.board.contents import Contents, MaskPlane
from tilewright.board.markers import LAYER_PREFIX, MAP_TEXTS
from tilewright.board.rooms import Room, cut_to, renumbered
from tilewright.board.terrain import OPEN, STANDARD_TERRAINS, Terrain
from tilewright.grid import Cell, Cells, CellSet, Flags, Grid, Window
from tilewright.grid.transform import Transform

if TYPE_CHECKING:
    from tilewright.board.board import Board
    from tilewright.board.edit import Edit

Index = tuple[NDArray[Any], NDArray[Any]]


class Rim(NamedTuple):
    """Each pair of neighbors of which one is in a set, and the side that leads out of the set."""

    inner: Index
    outer: Index
    sides: NDArray[np.intp]

    @classmethod
    def of(cls, grid: Grid, cells: CellSet) -> "Rim":
        padded, (rows, cols) = np.pad(cells.mask, 1), cells.mask.shape
        around = [padded[y : y + rows, x : x + cols] for y, x in np.ndindex(3, 3)]
        edge = np.argwhere(cells.mask & ~np.all(around, axis=0)) + cells.window[:2]
        next_rows, next_cols, on_map = grid._neighbor_arrays(*edge.T)
        which, sides = np.nonzero(on_map & ~cells.holds(next_rows, next_cols))
        outer = next_rows[which, sides], next_cols[which, sides]
        return cls((edge[which, 0], edge[which, 1]), outer, sides)

    def reversed(self, grid: Grid) -> "Rim":
        return Rim(self.outer, self.inner, grid._opposite_side(self.sides))

    def has_side(self, masks: MaskPlane) -> Flags:
        is_set: Flags = masks[self.inner] >> self.sides & 1 != 0
        return is_set

    def where(self, is_kept: Flags) -> "Rim":
        (a, b), (c, d) = ([axis[is_kept] for axis in each] for each in (self.inner, self.outer))
        return Rim((a, b), (c, d), self.sides[is_kept])


def set_sides(edit: "Edit", terrain: Terrain, rim: Rim, *, is_set: bool) -> None:
    """Give the inner cells of a rim their side, or take it away."""
    if len(rim.sides):
        bits = 1 << rim.sides
        edit._make(brushes.change_sides(edit._contents, terrain, *rim.inner, bits, is_set=is_set))


def mend_rim(edit: "Edit", cells: CellSet) -> None:
    """Along the border of these cells, cut links that lead nowhere, and complete two-way sides."""
    contents = edit._contents
    outward = Rim.of(contents.grid, cells)
    inward = outward.reversed(contents.grid)
    mend_sides(edit, cells)
    for name, masks in list(contents.masks.items()):
        terrain = contents.terrains[name]
        for rim, back in ((outward, inward), (inward, outward)) if terrain.kind == "line" else ():
            is_loose = rim.has_side(masks)
            for partner in contents.masks.keys() & {name, *terrain.joins}:
                plane, is_line = contents.masks[partner], contents.terrains[partner].kind == "line"
                is_loose &= ~back.has_side(plane) if is_line else plane[rim.outer] == 0
            set_sides(edit, terrain, rim.where(is_loose), is_set=False)


def mend_sides(edit: "Edit", cells: CellSet) -> None:
    """A two-way side on the border of these cells is set on both of its cells."""
    contents = edit._contents
    outward = Rim.of(contents.grid, cells)
    inward = outward.reversed(contents.grid)
    for name, masks in list(contents.masks.items()):
        if (terrain := contents.terrains[name]).two_way:
            for rim, back in ((outward, inward), (inward, outward)):
                set_sides(edit, terrain, rim.where(back.has_side(masks)), is_set=True)


def attribute_cells(contents: Contents, name: str, cells: Cells) -> Flags:
    """Which of these cells have it. The map's own title belongs to no cell, so it never moves."""
    has_it: Flags = contents.attributes[name].is_set[cells.indices]
    if name in MAP_TEXTS and (holder := contents.text_cell(name)) is not None:
        has_it &= (cells.array != holder).any(axis=1)
    return has_it


def remove_markers_and_places(edit: "Edit", cells: CellSet) -> None:
    contents = edit._contents
    for name in contents.markers:
        if marked := cells.among(contents.markers.ranks(name).keys()):
            edit.unmark(name, marked)
    places = contents.places.snapshot()
    if len(kept := [each for each in places if each.cell not in cells]) < len(places):
        edit.set_places(kept)


def rooms_within(rooms: tuple[Room, ...], cells: CellSet) -> list[int]:
    near = (n for n, room in enumerate(rooms) if cells.is_near(room.outline.window))
    return [n for n in near if cells.holds(*rooms[n].cells.indices).all()]


def moved_room(room: Room, transform: Transform) -> Room | None:
    """Without what leaves the map."""
    return cut_to(room, on_map(transform.target, transform.cells(room.cells))[0])


def on_map(grid: Grid, cells: Cells) -> tuple[Cells, Flags]:
    """Those that are on the map, and which of the given ones they are."""
    pairs = np.stack(grid._wrapped(*cells.indices), axis=1)
    return _inside(grid, pairs)


def _inside(grid: Grid, pairs: NDArray[Any]) -> tuple[Cells, Flags]:
    is_on = np.asarray(((pairs >= 0) & (pairs < grid.shape)).all(axis=1))
    return Cells(pairs[is_on]), is_on


def paste(
    edit: "Edit", source: "Board", cells: CellSet, transform: Transform, *, over: bool
) -> Cells:
    contents = edit._contents
    targets, is_on_map = on_map(contents.grid, transform.cells(cells.cells))
    # On a wrapped map, a piece that is wider than the map would meet itself.
    _, firsts = np.unique(np.ravel_multi_index(targets.indices, contents.grid.shape), True)
    targets, origins = Cells(targets.array[firsts]), Cells(cells.cells.array[is_on_map][firsts])
    if not targets:
        return targets
    covered, taken = CellSet(targets), CellSet(origins)
    _paste_terrain(edit, source, origins, covered, transform, over=over)
    if not over:
        for name in list(contents.attributes):
            edit.clear_attribute(name, targets.array[attribute_cells(contents, name, targets)])
        remove_markers_and_places(edit, covered)
    for name in source.attribute_names:
        has_it = attribute_cells(source._contents, name, origins)
        if name in MAP_TEXTS and name in contents.attributes:
            has_it &= targets.array.any(axis=1)  # (0, 0) holds the map's own
        values = source.attribute(name)[origins.indices][has_it]
        edit.set_attribute(name, targets.array[has_it], values)

    def landing(cells: list[Cell]) -> Cells:
        return on_map(contents.grid, transform.cells(Cells(cells)))[0]

    for name, marked in source.markers.items():
        edit.mark(name, landing([cell for cell in marked if cell in taken]))
    if places := [each for each in source.places if each.cell in taken]:
        pairs = zip(places, landing([each.cell for each in places]), strict=True)
        moved = (replace(each, cell=cell) for each, cell in pairs)
        edit.set_places([*contents.places.snapshot(), *moved])
    rooms = contents.rooms.snapshot()
    kept = list(rooms) if over else renumbered(dict(rooms_without(rooms, covered)))
    added = {n: moved_room(source.rooms[n], transform) for n in rooms_within(source.rooms, cells)}
    if (every := (*kept, *renumbered(added, first=len(kept)))) != rooms:
        edit.set_rooms(every)
    return targets


def rooms_without(rooms: tuple[Room, ...], cells: CellSet) -> Iterator[tuple[int, Room | None]]:
    """What is left of each room outside these cells, by its index."""
    for index, room in enumerate(rooms):
        if cells.is_near(room.outline.window):
            yield index, cut_to(room, Cells(room.cells.array[~cells.holds(*room.cells.indices)]))
        else:
            yield index, room


def _paste_terrain(
    edit: "Edit",
    source: "Board",
    origins: Cells,
    covered: CellSet,
    transform: Transform,
    *,
    over: bool,
) -> None:
    """`origins` are in the order of the `covered` cells."""
    contents, targets = edit._contents, covered.cells
    planes = ((each, plane[origins.indices]) for each, plane in source._planes())
    pasted = {each: transform.masks(masks) for each, masks in planes if masks.any()}
    for terrain in pasted:
        # A terrain that the map has already keeps its meaning there.
        if terrain.name not in contents.terrains or (
            terrain != STANDARD_TERRAINS.get(terrain.name) == contents.terrains[terrain.name]
            and not contents.mask_plane(terrain.name).any()
        ):
            edit.define(terrain)
    by_name = {terrain.name: masks for terrain, masks in pasted.items()}
    for name in dict.fromkeys([*by_name, *(() if over else contents.masks)]):
        before = contents.mask_plane(name)[targets.indices]
        masks = by_name.get(name, np.zeros_like(before))
        if contents.terrains[name].kind == "area":
            if not over and (is_gone := (before != 0) & (masks == 0)).any():
                edit.erase(name, targets.array[is_gone])
            if (is_new := (before == 0) & (masks != 0)).any():
                edit.paint(name, targets.array[is_new])
        elif before.any() or masks.any():
            if over:
                sides = (masks | before) & (contents.grid.center_mask - 1)
                masks = np.where(sides != 0, sides, masks | before)
            rows, cols = (axis.astype(np.intp) for axis in targets.indices)
            edit._make(brushes.replace_masks(contents, name, (rows, cols), masks))
    mend_rim(edit, covered)


def fill_cropped(new: "Board", board: "Board", window: Window, fill: str) -> None:
    """Give an empty board a window of another. It copies slices, as maps may be very large."""
    kept, grid = window.within(board.grid.window), new.grid
    place = kept.moved(-window.top, -window.left)
    is_old = np.zeros(grid.shape, bool)
    is_old[place.slices] = True

    def spread(plane: NDArray[Any]) -> NDArray[Any]:
        whole = np.zeros(grid.shape, plane.dtype)
        whole[place.slices] = plane
        return whole

    with new.edit() as edit:
        for name, masks in board.layers(kept).items():
            if board.terrains[name].kind == "area" and window != board.grid.window:
                edit.paint(name, spread(masks) != 0)
            else:
                edit.set_masks(name, spread(masks))
        if not is_old.all():
            if fill != OPEN:
                edit.paint(fill, ~is_old)
            mend_rim(edit, CellSet.of_window(place))
        for name in board.attribute_names:
            is_set = board.has_attribute(name)[kept.slices].copy()
            if name in MAP_TEXTS and board._contents.text_cell(name) == (0, 0) == kept[:2]:
                is_set[:1, :1] = False
            edit.set_attribute(name, spread(is_set), board.attribute(name)[kept.slices][is_set])
            if (
                name.startswith(LAYER_PREFIX)
                and is_set.all()
                and board.attribute(name).dtype.kind == "i"
            ):
                edit.set_attribute(name, ~is_old, 0)  # as a Tiled map's empty cells are read
        if (new.title, new.subtitle, new.cell_scale) != (
            board.title,
            board.subtitle,
            board.cell_scale,
        ):
            title = None if new.title == board.title else board.title
            edit.set_title(title, subtitle=board.subtitle, cell=board.cell_scale)

        def inside(cells: Cells) -> tuple[Cells, Flags]:
            return _inside(grid, cells.array - window[:2])

        for name, marked in board.markers.items():
            edit.mark(name, inside(Cells(marked))[0])
        cells, is_in = inside(Cells([each.cell for each in board.places]))
        places = (each for each, stays in zip(board.places, is_in, strict=True) if stays)
        edit.set_places(replace(each, cell=cell) for each, cell in zip(places, cells, strict=True))
        rooms: dict[int, Room | None] = {}
        for index, room in enumerate(board.rooms):
            if window.covers(room.outline.window):
                rooms[index] = replace(room, outline=room.outline.moved(-window.top, -window.left))
            elif window.within(room.outline.window).area:
                rooms[index] = cut_to(room, inside(room.cells)[0])
        edit.set_rooms(renumbered(rooms))
