"""Works out masks: of areas, and after a stroke of paint, a link or an eraser. Nothing writes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tilewright.board.changes import MaskChange, Selection
from tilewright.board.contents import Contents, MaskPlane, mask_dtype
from tilewright.board.terrain import Terrain
from tilewright.errors import InputError
from tilewright.grid import Cells, Grid


def area_masks(grid: Grid, present: NDArray[np.bool_], edges_continue: bool) -> MaskPlane:
    """The masks of an area over the whole map."""
    masks = np.zeros(grid.shape, mask_dtype(grid))
    for side in range(len(grid.directions)):
        continues = grid._neighbor_plane(present, side, outside=edges_continue)
        masks |= continues * masks.dtype.type(1 << side)
    return _finished(grid, masks, present)


def area_masks_at(
    grid: Grid, present: NDArray[np.bool_], neighbors_present: NDArray[np.bool_]
) -> MaskPlane:
    """The masks of a list of cells, given the terrain's presence on each side of each."""
    bits = 1 << np.arange(len(grid.directions))
    return _finished(grid, (neighbors_present @ bits).astype(mask_dtype(grid)), present)


def _finished(grid: Grid, sides: MaskPlane, present: NDArray[np.bool_]) -> MaskPlane:
    sides[sides == 0] = grid.center_mask
    sides *= present
    return sides


def sides_alike(grid: Grid, kinds: NDArray[np.uint8]) -> MaskPlane:
    """The masks of many areas at once, where each cell has one kind and areas stop at the edge."""
    masks = np.zeros(grid.shape, mask_dtype(grid))
    for side in range(len(grid.directions)):
        is_alike = grid._neighbor_plane(kinds, side, outside=np.iinfo(np.uint8).max) == kinds
        masks |= is_alike * masks.dtype.type(1 << side)
    masks[masks == 0] = grid.center_mask
    return masks


Index = NDArray[np.intp]

# Once a stroke covers one cell in this many, whole planes are quicker than lists of cells.
DENSE_STROKE = 64


def replace_masks(
    contents: Contents, terrain: str, place: Selection, after: MaskPlane
) -> MaskChange:
    plane = contents.mask_plane(terrain)
    return MaskChange(terrain, place, plane[place].copy(), after.astype(plane.dtype))


def selection_of(grid: Grid, cells: Cells) -> tuple[Index, Index]:
    """The distinct cells, in reading order."""
    return np.divmod(np.unique(_numbers(grid, *cells.indices)), grid.cols)


def _numbers(grid: Grid, rows: NDArray[np.integer], cols: NDArray[np.integer]) -> Index:
    return rows.astype(np.intp) * grid.cols + cols


def paint_area(
    contents: Contents, terrain: str, stroke: Cells | NDArray[np.bool_], *, present: bool
) -> MaskChange:
    """Add or remove an area, and bring the masks of the stroke and its neighbors up to date."""
    grid = contents.grid
    size = len(stroke) if isinstance(stroke, Cells) else np.count_nonzero(stroke)
    if size <= max(1, grid.window.area // DENSE_STROKE):
        return _paint_listed_area(contents, terrain, grid._addresses.cells(stroke), present)
    if isinstance(stroke, Cells):
        listed, stroke = stroke, np.zeros(grid.shape, bool)
        stroke[listed.indices] = True
    plane = contents.mask_plane(terrain)
    masks = area_masks(grid, np.where(stroke, present, plane != 0), contents.edges_continue)
    affected = stroke.copy()
    for side in range(len(grid.directions)):
        affected |= grid._neighbor_plane(stroke, side, outside=False)
    return replace_masks(contents, terrain, affected, masks[affected])


def _paint_listed_area(contents: Contents, terrain: str, cells: Cells, present: bool) -> MaskChange:
    grid, plane = contents.grid, contents.mask_plane(terrain)
    stroke = np.unique(_numbers(grid, *cells.indices))

    def will_be_present(rows: Index, cols: Index) -> NDArray[np.bool_]:
        numbers = _numbers(grid, rows, cols)
        nearest = np.minimum(np.searchsorted(stroke, numbers), len(stroke) - 1)
        return np.where(stroke[nearest] == numbers, present, plane[rows, cols] != 0)

    rows, cols, on_map = grid._neighbor_arrays(*np.divmod(stroke, grid.cols))
    affected = np.divmod(np.union1d(stroke, _numbers(grid, rows, cols)[on_map]), grid.cols)
    rows, cols, on_map = grid._neighbor_arrays(*affected)
    around = np.where(on_map, will_be_present(rows, cols), contents.edges_continue)
    masks = area_masks_at(grid, will_be_present(*affected), around)
    return replace_masks(contents, terrain, affected, masks)


def paint_dots(contents: Contents, terrain: str, cells: Cells) -> MaskChange:
    """Put a line terrain on cells without linking them. Cells that have it keep their links."""
    place = selection_of(contents.grid, cells)
    masks = contents.mask_plane(terrain)[place]
    masks[masks == 0] = contents.grid.center_mask
    return replace_masks(contents, terrain, place, masks)


def link_chain(contents: Contents, terrain: str, chain: Cells, *, linked: bool) -> MaskChange:
    """Make or break the link between each cell of `chain` and the next."""
    grid = contents.grid
    rows, cols = (axis.astype(np.intp) for axis in chain.indices)
    sides = grid._sides_along(rows, cols)
    if (sides < 0).any():
        gap = int(sides.argmin())
        raise InputError(
            f"{chain[gap]} and {chain[gap + 1]} are not neighbors, so no {terrain} can link them. "
            "Give every cell on the way, as grid.line(a, b) does."
        )
    bits = np.zeros(len(chain), np.intp)
    bits[:-1] |= 1 << sides
    bits[1:] |= 1 << grid._opposite_side(sides)
    return _change_links(contents, terrain, rows, cols, bits, linked=linked)


def erase_line(contents: Contents, terrain: Terrain, cells: Cells) -> Iterator[MaskChange]:
    """Remove a line from cells, and the neighbors' links into them."""
    grid = contents.grid
    rows, cols = selection_of(grid, cells)
    had_it = contents.mask_plane(terrain.name)[rows, cols] != 0
    rows, cols = rows[had_it], cols[had_it]
    yield replace_masks(contents, terrain.name, (rows, cols), np.zeros(len(rows), np.uint8))

    next_rows, next_cols, on_map = grid._neighbor_arrays(rows, cols)
    back = np.array([1 << grid._opposite_side(side) for side in range(len(grid.directions))])
    for name in list(contents.masks):
        line = contents.terrains[name]
        if line.kind != "line" or terrain.name not in (name, *line.joins):
            continue
        # A link may stay where it still meets something that it joins.
        dangles = on_map & (contents.masks[name][rows, cols] == 0)[:, None]
        for partner in line.joins:
            if partner in contents.masks:
                dangles &= (contents.masks[partner][rows, cols] == 0)[:, None]
        bits = np.broadcast_to(back, dangles.shape)[dangles]
        yield _change_links(
            contents, name, next_rows[dangles], next_cols[dangles], bits, linked=False
        )


def change_sides(
    contents: Contents, terrain: Terrain, rows: Index, cols: Index, bits: Index, *, is_set: bool
) -> MaskChange:
    """Of a line or a side terrain. With no side left, a line is a dot, and the other is gone."""
    change = _change_links(contents, terrain.name, rows, cols, bits, linked=is_set)
    if terrain.kind == "side":
        change.after[change.after == contents.grid.center_mask] = 0
    return change


def _change_links(
    contents: Contents, terrain: str, rows: Index, cols: Index, bits: Index, *, linked: bool
) -> MaskChange:
    grid = contents.grid
    numbers, slots = np.unique(_numbers(grid, rows, cols), return_inverse=True)
    changed_sides = np.zeros(len(numbers), np.intp)
    np.bitwise_or.at(changed_sides, slots, bits)
    place = np.divmod(numbers, grid.cols)
    before = contents.mask_plane(terrain)[place]
    sides = before & (grid.center_mask - 1)
    sides = sides | changed_sides if linked else sides & ~changed_sides
    masks = np.where(sides == 0, grid.center_mask, sides) * (linked | (before != 0))
    return replace_masks(contents, terrain, place, masks)
