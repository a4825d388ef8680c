"""Rivers along the sides of cells, in every style."""

import io

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.pictures import assert_windows_match_the_whole, leave_out_sheets
from tests.support.tiled import differing_pixels, rasterize_map
from tilewright.drawing.picture import cells_of_pixels
from tilewright.studio import thumbnails

HEXES = ("even-q", "odd-q", "even-r", "odd-r")
ACID = tw.Terrain("acid", like="side_river", color="#FF00FF")
ABOVE, BELOW = (1, 2), (2, 2)


def valley(layout="even-q", river="side_river", *, rows=(1,), cols=range(6), wrap=None):
    """A river between the rows 1 and 2, flagged on the cells of these `rows`."""
    board = tw.Board(tw.Grid(4, 6, layout, wrap=wrap) if wrap else tw.Grid(4, 6, layout))
    with board.edit() as edit:
        for cell in ((row, col) for row in rows for col in cols):
            edit.set_mask(river, cell, "_".join(banks_across(board.grid, cell)))
    return board


def banks_across(grid, cell):
    beside = {side: grid.neighbor(cell, side) for side in grid.directions}
    return {
        side: other
        for side, other in beside.items()
        if other and other[0] == 3 - cell[0] and (grid.is_hex or other[1] == cell[1])
    }


def drawn(board, style="atlas", **options):
    picture = tw.lay_out(board, style=style, frame=False, **options)
    return picture, np.asarray(picture.draw().convert("RGB")).astype(int)


def is_water(pixels):
    return (pixels[..., 2] > pixels[..., 0] + 45) & (pixels[..., 2] > 150)


def middle(picture, first, second):
    x, y = np.add(picture.center(first), picture.center(second)) / 2
    return int(y), int(x)


def flows(is_river, start, end):
    """Whether two pixels are joined by river."""
    reached = np.zeros_like(is_river)
    reached[start] = True
    while not reached[end]:
        grown = reached.copy()
        grown[1:] |= reached[:-1]
        grown[:-1] |= reached[1:]
        grown[:, 1:] |= grown[:, :-1].copy()
        grown[:, :-1] |= grown[:, 1:].copy()
        if ((grown := grown & is_river) == reached).all():
            return False
        reached = grown
    return True


@pytest.mark.parametrize(("layout", "scale"), [*zip(HEXES, (1, 0.7, 1, 0.83), strict=True)])
def test_it_runs_unbroken_along_its_sides_and_over_the_seam(layout, scale):
    board = valley(layout, wrap="cols")
    picture, pixels = drawn(board, scale=scale)
    water = is_water(pixels)
    for cell in ((1, col) for col in range(1, 5)):
        assert all(
            water[middle(picture, cell, to)] for to in banks_across(board.grid, cell).values()
        )
    assert not any(water[middle(picture, cell, cell)] for cell in np.ndindex(board.shape))
    assert flows(water, (water[:, 0].argmax(), 0), (water[:, -1].argmax(), -1))
    assert_windows_match_the_whole(picture, 4)


@pytest.mark.parametrize(
    ("style", "layout"),
    [("atlas", "odd-r")]
    + [(style, layout) for style in ("print", "ink", "plain") for layout in ("odd-q", "square")],
)
def test_it_looks_the_same_whichever_cell_has_it(style, layout):
    picture, above = drawn(valley(layout), style)
    for rows in ((2,), (1, 2)):
        assert np.array_equal(drawn(valley(layout, rows=rows), style)[1], above)
    is_river = above.max(axis=2) < 100 if style == "print" else is_water(above)
    assert flows(is_river, middle(picture, (1, 1), (2, 1)), middle(picture, (1, 4), (2, 4)))


@pytest.mark.parametrize("cover", ["forest", "jungle", "hills", "mountains", "urban"])
def test_nothing_on_its_banks_hides_it(cover):
    board = valley()
    bare = is_water(drawn(board)[1])
    with board.edit() as edit:
        edit.paint(cover, [(row, col) for row in (1, 2) for col in range(6)])
    assert is_water(drawn(board)[1])[bare].mean() > 0.9


def test_it_opens_into_the_sea_and_rises_from_a_spring():
    board = valley(cols=range(1, 4))
    with board.edit() as edit:
        edit.paint("water", [(row, col) for row in range(4) for col in (4, 5)])
    picture, pixels = drawn(board)
    water = is_water(pixels)
    assert flows(water, middle(picture, ABOVE, BELOW), middle(picture, (1, 5), (2, 5)))
    widths = water.sum(axis=0)
    assert 0 < widths[widths.nonzero()[0][0] + 1] < widths[middle(picture, ABOVE, BELOW)[1]]


@pytest.mark.parametrize(("line", "sheet"), [("road", "side_bridge"), ("rail", "girders")])
def test_only_a_line_that_crosses_it_has_a_bridge(line, sheet, monkeypatch):
    board = valley()
    with board.edit() as edit:
        edit.link(line, [(1, 4), (0, 4), (0, 3), (0, 2), ABOVE, BELOW])
    picture, pixels = drawn(board)
    leave_out_sheets(monkeypatch, {sheet})
    bridge = np.argwhere((pixels != drawn(board)[1]).any(axis=2))
    assert len(bridge) > 100
    assert np.abs(bridge - middle(picture, ABOVE, BELOW)).max() < 16


@pytest.mark.parametrize("style", ["atlas", "plain", "ink"])
def test_one_like_it_has_its_own_color(style):
    picture, pixels = drawn(valley(river=ACID), style)
    red, green, blue = pixels[middle(picture, ABOVE, BELOW)]
    assert min(red, blue) > green + 120
    assert not is_water(pixels)[pixels[..., 0] < 120].any()


@pytest.mark.parametrize("layout", ["even-q", "odd-q", "odd-r", "square"])
def test_the_studios_swatch_is_crossed_by_it(layout):
    png = thumbnails.of_terrain(valley(layout), "side_river", "plain")
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
    assert is_water(pixels).any(axis=0).all()


@pytest.mark.long
@pytest.mark.parametrize("layout", ["even-q", "odd-r"])
def test_tiled_shows_it_up_to_the_maps_edge(tmp_path, tiled, layout):
    board = valley(layout, wrap="cols")
    tw.save(board, tmp_path / "map.tmx")
    theirs = rasterize_map(tiled, tmp_path / "map.tmx", tmp_path / "theirs.png")
    picture, pixels = drawn(board)
    rows, cols = cells_of_pixels(picture)
    is_river = is_water(pixels) & (rows >= 0) & (cols >= 0) & (cols < 6)
    assert differing_pixels(picture.draw(), theirs)[is_river].mean() < 0.02


def test_a_tiled_map_of_it_reads_back(tmp_path):
    board = valley()
    with board.edit() as edit:
        edit.set_mask(ACID, (3, 3), "N")
        edit.paint("water", (2, 5))
    tw.save(board, tmp_path / "map.tmx", scale=0.25)
    assert tw.load(tmp_path / "map.tmx") == board
