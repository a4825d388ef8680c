"""What the user's tileset lacks: plain sprites that stand in, and a note that says so."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageOps

from tilewright.board import OPEN, Board, Terrain, markers
from tilewright.board.furniture import PIECES
from tilewright.board.places import ICONS
from tilewright.drawing.canvas import Box, Sprite, crop, image_of
from tilewright.drawing.plain import terrain_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.user_art import fitted, picture_of, trimmed
from tilewright.errors import CLOSE_LIKENESS, listing, nearest_name, quote
from tilewright.grid import Geometry
from tilewright.scene.autotiling import blob_sides
from tilewright.scene.palette import INK, color_of, rgb
from tilewright.scene.tile_layers import PlacementLayer, Subject, TilePlacement
from tilewright.scene.tileset import FALLBACK_NAMES, UserTileset, normalized

FURNITURE_COLOR = rgb("#D9B98A")
# Shares of a cell's width.
FURNITURE_SIZE, LETTER_SIZE = 0.66, 0.46
# A stand-in for a larger cell is drawn at this size and enlarged, as a map may need hundreds.
LARGEST_DRAWN = 128
# How alike a key and a name must be for one to be a slip for the other, as "wlal" is for "wall". A
# name that is not on the map must be closer, or "land" would be taken for "sand".
LIKENESS = 0.75
MAX_NAMED = 24
# A hex's side covers about half of its tile's edge, and its point nearly none.
SIDE_SHARES, POINT_SHARE = (0.3, 0.8), 0.26


def _is_one_picture(terrain: Terrain) -> bool:
    return terrain.kind == "area" and terrain._picture is not None


def stand_in_masks(board: Board, placed: TilePlacement) -> np.ndarray:
    """Masks that would look the same are made the same, so that few sprites are drawn."""
    terrain = board.terrains.get(placed.subject.name) if placed.subject.kind == "terrain" else None
    if terrain is None or _is_one_picture(terrain) or "solid" in terrain.tags:
        return np.zeros_like(placed.tiles)
    is_blob = terrain.kind == "area" and not board.grid.is_hex
    return blob_sides(placed.tiles) if is_blob else placed.tiles


def stand_in(board: Board, geometry: Geometry, subject: Subject, mask: int) -> Image.Image:
    """In RGBA, and the size of a cell."""
    size = geometry.width, geometry.height
    if subject.kind == "terrain" and _is_one_picture(terrain := board.terrains[subject.name]):
        picture = picture_of(terrain)
        assert picture is not None
        return ImageOps.pad(fitted(picture, *size), size, Image.Resampling.NEAREST, (0, 0, 0, 0))
    shrink = -(-max(size) // LARGEST_DRAWN)
    width, height, pitch = (-(-length // shrink) for length in (*size, geometry.pitch))
    shape = CellShape(Geometry(board.grid, width, height, pitch))
    pixels = crop(_plain_sprite(board, shape, subject, mask), Box(0, 0, width, height))
    return image_of(Sprite(pixels, 0, 0)).resize(size, Image.Resampling.NEAREST)


def _plain_sprite(board: Board, shape: CellShape, subject: Subject, mask: int) -> Sprite:
    if subject.kind == "terrain":
        terrain = board.terrains[subject.name]
        if terrain.name == OPEN or (terrain.kind == "area" and not shape.is_detailed):
            return shape.tile(color_of(terrain))
        return terrain_sprite(shape, terrain, mask, lettered=shape.is_detailed)
    pen, half = shape.pen(), shape.size * FURNITURE_SIZE / 2
    outline = [(-half, -half), (half, -half), (half, half), (-half, half)]
    pen.polygon(outline, FURNITURE_COLOR)
    pen.loop(outline, max(1, shape.size / 24), INK)
    if shape.is_detailed and subject.name[0].isprintable():
        pen.text((0, 0), subject.name[0], shape.size * LETTER_SIZE, INK, "sans bold")
    return pen.sprite()


def remarks_on(tileset: UserTileset, board: Board, layers: Sequence[PlacementLayer]) -> str:
    """One note on all that does not suit the board, or "" if all does."""
    placed = [each for layer in layers for each in layer.contents]
    lacking = [
        each.subject.name
        for each in placed
        if each.key is None
        and not (each.subject.kind == "terrain" and board.terrains[each.subject.name]._picture)
    ]
    used = {each.key for each in placed}
    unused = [key for key in tileset.rules.by_key if key not in used]
    remarks = [*_shape_remarks(tileset, board, layers[0].contents[0])]
    if lacking:
        names = listing(lacking, MAX_NAMED)
        remarks.append(f"There is no tile for {names}, so plain ones stand in.")
    if lacking and used == {None}:
        remarks.append(f"Its names are {listing(unused, MAX_NAMED)}.")
    remarks += _misspellings(tileset, board, unused, lacking)
    return f"{tileset.path}: {' '.join(remarks)}" if remarks else ""


def _misspellings(
    tileset: UserTileset, board: Board, unused: list[str], lacking: list[str]
) -> Iterator[str]:
    """Any key may be a marker's on some other map, so one that is not known is no error."""
    names = (*board.terrains, *board.markers, *PIECES, *ICONS, *markers.FINDS, "start", "goal")
    fallbacks = (name for others in FALLBACK_NAMES.values() for name in others)
    known = {normalized(name) for name in (*names, *fallbacks, markers.FURNITURE, "key", "lock")}
    wanted = [name for name in dict.fromkeys(names) if tileset.rules.key_for(name) is None]
    strangers = [key for key in unused if normalized(key) not in known and ":" not in key]
    for key in strangers[: MAX_NAMED**2]:
        near = nearest_name(key, lacking, LIKENESS) or nearest_name(key, wanted, CLOSE_LIKENESS)
        if near:
            yield f"Nothing on this map is called {quote(key)}. Did you mean {near!r}?"


def _shape_remarks(tileset: UserTileset, board: Board, ground: TilePlacement) -> Iterator[str]:
    """The outline of the ground's tile tells whether the art is of hexes, and which way up."""
    if ground.key is None or not len(ground.tiles):
        return
    image = tileset.images[int(ground.tiles[0])]
    is_solid = np.asarray(trimmed(image))[..., 3] >= 128
    bottom, left = is_solid[-1].mean(), is_solid[:, 0].mean()
    least, most = SIDE_SHARES
    flat, pointy = "flat-topped hexes", "pointy-topped hexes"
    if is_solid[-1, 0] or is_solid.mean() < 0.6:
        return
    if least < bottom < most and left < POINT_SHARE:
        drawn, layouts = flat, "even-q or odd-q"
    elif least < left < most and bottom < POINT_SHARE:
        drawn, layouts = pointy, "even-r or odd-r"
    else:
        return
    grid = board.grid
    cells = "squares" if not grid.is_hex else flat if grid._layout_table.staggers_cols else pointy
    if cells != drawn:
        yield (
            f"Its tiles are {drawn}, and this map has {cells} ({grid.layout}), so they do not fit "
            f"together. Use a map in the layout {layouts}."
        )
