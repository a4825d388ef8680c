"""Turns a sketch into a rough board of hexes."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board import Board
from tilewright.errors import InputError
from tilewright.grid import Cell, Flags, Grid
from tilewright.io.sketches import lines
from tilewright.io.sketches.drawing import NUMBERS, Drawing, read_drawing
from tilewright.io.sketches.legend import (
    ALPINE,
    AREAS,
    LAND,
    MOUNTAINS,
    RIVER,
    ROAD,
    TOWN,
    WATER,
    read_legend,
)
from tilewright.io.sketches.raster import Numbers, Raster
from tilewright.io.sketches.sampling import Sampler
from tilewright.log import log

# In units. A shorter stroke of water is a pond or the tip of a bay.
SHORTEST_RIVER = 30
# In units. A town this near to land is moved onto it.
TOWN_REACH = 12
# In square units. Less is a speck.
SMALLEST_PATCH = 30
# A patch that covers this share of a hex gets one, and so does a strip this many hexes long.
PATCH_IN_HEXES, STRIP_IN_HEXES = 0.3, 1.2
SEA = NUMBERS[WATER]


def read_sketch(
    image: Image.Image, grid: Grid, legend: Mapping[str, str], *, side_rivers: bool = False
) -> Board:
    """The whole picture, stretched over a grid of hexes. The `legend` gives colors meanings."""
    raster = Raster.for_picture(image.size, wanted_length=2 * max(grid.shape))
    sampler = Sampler(grid, raster.shape)
    drawing = read_drawing(image, read_legend(legend), raster)
    rivers, straits = _find_rivers(drawing, raster)
    hexes = _sample_areas(drawing.areas, straits, raster, sampler)
    towns = _place_towns(drawing.marks[TOWN], hexes, raster, sampler)
    is_water = hexes == SEA
    if is_water.all():
        place = raster.place(int((drawing.areas != SEA).argmax()))
        raise InputError(
            f"The sketch has no land but specks, such as the one at {place}. Draw the land larger, "
            "or crop the picture."
        )

    river = np.zeros(grid.shape, np.uint8)
    for path in rivers:
        for chain in lines.land_reaches(lines.chain_along(path, sampler), is_water, grid):
            if side_rivers:
                lines.run_along_sides(river, chain, is_water, grid)
            else:
                lines.link(river, chain, is_water, grid, is_river=True)
    masks = {"side_river" if side_rivers else RIVER: river}
    if drawing.marks[ROAD].any():
        masks[ROAD] = _lay_roads(drawing, towns, is_water, raster, sampler)

    board = Board(grid, edges="continue")
    with board.edit() as edit:
        for name in AREAS:
            if name != LAND and (is_painted := hexes == NUMBERS[name]).any():
                edit.paint(name, is_painted)
        for name, plane in masks.items():
            if plane.any():
                edit.set_masks(name, plane)
        if towns:
            edit.mark(TOWN, towns)
    return board


def _find_rivers(drawing: Drawing, raster: Raster) -> tuple[list[Numbers], list[Numbers]]:
    """Paths from source to mouth, and those from sea to sea. Other thin water joins the areas."""
    areas, is_water = drawing.areas, drawing.areas == SEA
    named = drawing.marks[RIVER]
    strokes = raster.dilate(drawing.streams | named, 3) & ~is_water
    if not strokes.any():
        return [], []
    bodies = raster.label(is_water)
    sizes = np.bincount(bodies.ravel())
    sizes[bodies[raster.edge]] = raster.count  # all one sea, off the map
    sizes[0] = 0
    waters = raster.dilate(sizes.astype(np.int32)[bodies], 2)
    rivers, straits, ponds = [], [], []
    for paths in lines.trace(strokes, raster, pull=waters):
        source, mouth = waters.ravel()[paths[0][[0, -1]]]
        is_named = named.ravel()[paths[0]].mean() > 0.5
        is_short = len(paths[0]) < SHORTEST_RIVER * raster.unit
        if not is_named and source and source == mouth:
            straits += paths
        elif is_named or not is_short:
            rivers += [lines.to_water(path, is_water, raster) for path in paths]
        else:
            ponds += paths
    is_wet = raster.connected(strokes, raster.flags(*straits, *ponds))
    areas[is_wet & drawing.streams] = SEA
    return rivers, straits


def _lay_roads(
    drawing: Drawing, towns: list[Cell], is_water: Flags, raster: Raster, sampler: Sampler
) -> lines.Masks:
    """A road that begins beside another, or passes beside a town, is joined to it."""
    grid, roads = sampler.grid, drawing.marks[ROAD]
    masks = np.zeros(grid.shape, np.uint8)
    strokes = raster.dilate(roads | drawing.marks[TOWN], 3)  # a dot hides the roads that meet there
    paths = (path for paths in lines.trace(strokes, raster, loops=True) for path in paths)
    chains = [lines.chain_along(path, sampler) for path in paths if roads.ravel()[path].any()]
    for chain in [*chains, *([town] for town in towns)]:
        beside = [cell for cell in grid.neighbors(chain[0]) if masks[cell] and not masks[chain[0]]]
        lines.link(masks, [*beside[:1], *chain], is_water, grid, is_river=False)
    return masks


def _sample_areas(
    areas: NDArray[np.uint8], straits: list[Numbers], raster: Raster, sampler: Sampler
) -> NDArray[np.uint8]:
    """Each hex takes what covers most of it. What is narrower than a hex is then put back."""
    land = areas != SEA
    hexes, most = np.full(sampler.grid.shape, NUMBERS[LAND], np.uint8), np.zeros(sampler.grid.shape)
    present = [n for n in np.flatnonzero(np.bincount(areas.ravel())).tolist() if n != SEA]
    for number in present:
        shares = sampler.means(areas == number)
        hexes[shares > most], most = number, np.maximum(most, shares)
    ashore, land_shares = hexes.copy(), sampler.means(land)
    hexes[land_shares < 0.5] = SEA
    if sampler.is_fine:
        return hexes

    def narrows(flags: Flags) -> list[Cell]:
        thin = flags & ~raster.dilate(raster.opening(flags, half_hex), 1) & ~margin
        paths = (path for paths in lines.trace(thin, raster) for path in paths)
        long = (path for path in paths if len(path) > STRIP_IN_HEXES * sampler.hex_width)
        return [cell for path in long for cell in lines.chain_along(path, sampler)]

    margin = raster.dilate(raster.edge, 4)  # a sliver there is an accident
    half_hex = min(sampler.hex_length / raster.unit / 2, 20)
    for cell in narrows(land):
        hexes[cell] = ashore[cell]
    for cell in narrows(areas == NUMBERS[MOUNTAINS]):
        if hexes[cell] not in (SEA, NUMBERS[ALPINE]):
            hexes[cell] = NUMBERS[MOUNTAINS]
    for cell in narrows(~land):
        hexes[cell] = SEA
    for path in straits:
        for cell in lines.chain_along(path, sampler):
            hexes[cell] = SEA
    flat, owners = hexes.ravel(), sampler.owners.ravel()
    least_area = max(3 * SMALLEST_PATCH, PATCH_IN_HEXES * (sampler.hex_width / raster.unit) ** 2)
    for number in [*present, SEA]:
        for nodes in raster.components(areas == number, least_area):
            best = np.bincount(owners[nodes]).argmax()
            if flat[best] != SEA and number not in flat[owners[nodes]]:
                flat[best] = number
    _keep_islands(hexes, ashore, land, land_shares, raster, sampler)
    return hexes


def _keep_islands(
    hexes: NDArray[np.uint8],
    ashore: NDArray[np.uint8],
    land: Flags,
    land_shares: NDArray[np.floating],
    raster: Raster,
    sampler: Sampler,
) -> None:
    """Gives every island a hex, and keeps water between any two of them."""
    flat, owners = hexes.ravel(), sampler.owners.ravel()
    islands, held = np.zeros(len(flat), np.int32), np.zeros(len(flat), np.intp)
    is_core = np.zeros(len(flat), bool)
    for number, nodes in enumerate(raster.components(land, SMALLEST_PATCH), start=1):
        under, counts = np.unique(owners[nodes], return_counts=True)
        is_most = counts > held[under]
        islands[under[is_most]], held[under[is_most]] = number, counts[is_most]
        core = under[counts.argmax()]
        if (flat[under[is_most]] == SEA).all() and is_most[counts.argmax()]:
            flat[core] = ashore.ravel()[core]
        is_core[core] = True
    # Of two touching hexes of different islands, the one with less land goes, but never a core.
    worth = (land_shares.ravel() + is_core).reshape(hexes.shape)
    plane, grid = islands.reshape(hexes.shape), sampler.grid
    for side in range(len(grid.directions)):
        own = plane * (hexes != SEA)
        other = grid._neighbor_plane(own, side, outside=0)
        if grid.wraps_cols:  # land that crosses the seam is two islands in the picture
            other = other.copy()
            other[:, [0, -1]] = 0
        is_lesser = worth <= grid._neighbor_plane(worth, side, outside=0)
        hexes[(other != 0) & (own != 0) & (other != own) & is_lesser & (worth < 1.01)] = SEA


def _place_towns(
    dots: Flags, hexes: NDArray[np.uint8], raster: Raster, sampler: Sampler
) -> list[Cell]:
    """A dot on a coast goes to the nearest hex of land."""
    grid, towns = sampler.grid, []
    for nodes in raster.components(raster.closing(dots, 2), least_area=6):
        y, x = np.mean(np.divmod(nodes, raster.size[0]), axis=1, keepdims=True)
        middle = divmod(sampler.hexes_at(y, x).item(), grid.cols)
        reach = max(1, round(TOWN_REACH * raster.unit / sampler.hex_width))
        cell = next((cell for cell in grid.disk(middle, reach) if hexes[cell] != SEA), None)
        if cell is None:
            place = raster.place(raster.middle(nodes))
            log.warning(f"The sketch's town at {place}, is out at sea, and is left out.")
        else:
            hexes[cell] = NUMBERS["urban"]
            towns.append(cell)
    return sorted(towns)
