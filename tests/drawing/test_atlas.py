"""The atlas style: windows, seams, labels and overlays."""

import io
import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.pictures import (
    assert_windows_match_the_whole,
    change_atlas_layers,
    leave_out_sheets,
)
from tilewright.board.terrain import tagged
from tilewright.drawing.atlas import layers, paint_terrain
from tilewright.drawing.atlas.art import ground, lines
from tilewright.drawing.atlas.art.context import SPRITE_BOX, depth_of
from tilewright.drawing.atlas.cache import art_context, geometry_at
from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.shape import CellShape
from tilewright.scene.palette import OUTLINE

LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")
SHEETS = {
    use.sheet.name: use.sheet
    for layer in layers.all_layers(tw.STANDARD_TERRAINS.values())
    for use in layer
}


@cache
def small_world(layout="even-q", seed=3):
    return tw.generate("world", seed=seed, rows=14, cols=17, layout=layout, water=0.3, players=2)


def pixels(board, *results, **options):
    return np.asarray(tw.render(board, *results, style="atlas", frame=False, **options)).astype(int)


def color_at(board, cell, *results):
    """The median color around a hex's center."""
    picture = tw.lay_out(board, *results, style="atlas", frame=False)
    x, y = map(round, picture.center(cell))
    return np.median(picture.draw((x - 3, y - 3, x + 3, y + 3)), axis=(0, 1))


def painted(layout="even-q", rows=7, cols=9, **areas):
    board = tw.Board(tw.Grid(rows, cols, layout))
    with board.edit() as edit:
        for terrain, cells in areas.items():
            edit.paint(terrain, cells)
    return board


def test_hex_country_is_an_atlas_by_default_and_squares_are_refused():
    board = small_world()
    assert tw.render(board).tobytes() == tw.render(board, style="atlas").tobytes()
    with pytest.raises(tw.InputError, match="draws hexes"):
        tw.render(tw.Board(tw.Grid(3, 4)), style="atlas")


@pytest.mark.parametrize(
    ("layout", "scale"), [*zip(LAYOUTS, (1, 0.37, 1, 0.81), strict=True), ("even-q", 0.05)]
)
def test_any_window_is_that_part_of_the_whole(layout, scale):
    board = small_world(layout)
    results = tw.route(board, "start", "goal"), tw.reach(board, "player1", 5)
    picture = tw.lay_out(board, *results, tw.visible(board, "start", 9), scale=scale, numbers=True)
    assert_windows_match_the_whole(picture, 25)


@pytest.mark.parametrize("scale", [1.5, 11])
def test_windows_of_an_enlarged_picture_fit_together(scale):
    picture = tw.lay_out(small_world(), scale=scale, frame=False)
    x, y = map(round, picture.center("start"))
    both = picture.draw((x - 150, y - 90, x + 150, y + 90))
    assert picture.draw((x - 7, y + 1, x + 150, y + 90)) == both.crop((143, 91, 300, 180))


def test_tiles_of_a_wide_sea_fit_together():
    """The deepest water looks the farthest for land."""
    board = tw.generate("world", seed=2, shape="islands", water=0.85)
    picture = tw.lay_out(board, scale=0.3, frame=False)
    whole, (width, height) = picture.draw(), picture.size
    for left, top in itertools.product(range(0, width - 64, 64), range(0, height - 64, 64)):
        window = (left, top, left + 64, top + 64)
        assert picture.draw(window).tobytes() == whole.crop(window).tobytes(), window


def test_dropping_what_water_hides_changes_no_pixel(monkeypatch):
    board = tw.generate("world", seed=2, rows=16, cols=20, water=0.8)
    usual = pixels(board)
    change_atlas_layers(
        monkeypatch, lambda use: use._replace(sheet=use.sheet._replace(is_opaque=False))
    )
    assert np.array_equal(pixels(board), usual)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("scale", [1, 0.63, 0.1])
def test_the_ground_has_no_holes(layout, scale):
    board = small_world(layout)
    shape = CellShape(geometry_at(board.grid, scale))
    canvas = Canvas.blank(Box(0, 0, *shape.geometry.size))
    paint_terrain(canvas, board, shape)
    assert (canvas.pixels[..., 3] == 255).all()


@pytest.mark.parametrize("is_pointy", [False, True])
def test_both_hexes_at_a_side_agree_on_an_areas_depth(is_pointy):
    context = art_context(is_pointy, 1)
    for side, bits in itertools.product(range(6), itertools.product((0, 1), repeat=4)):
        ours, theirs, before, after = bits
        points = np.linspace(context.corners[side], context.corners[(side + 1) % 6], 9)
        our_mask = theirs << side | before << (side - 1) % 6 | after << (side + 1) % 6
        their_mask = ours << (side + 3) % 6 | before << (side + 4) % 6 | after << (side + 2) % 6
        far_sides = 1 << (side + 2) % 6 | 1 << (side + 3) % 6
        here = depth_of(context.weights(*points.T), our_mask | far_sides, has_center=bool(ours))
        weights_there = context.weights(*(points - context.spokes[side]).T)
        there = depth_of(weights_there, their_mask, has_center=bool(theirs))
        assert here == pytest.approx(there, abs=1e-4)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_seam_shows_between_hexes(layout, monkeypatch):
    """Color changes no faster across the hexes' borders than inside them."""
    leave_out_sheets(monkeypatch, {"grid", "tufts", "ripples", "dunes"})
    blobs = np.random.default_rng(5).integers(3, size=(12, 12))
    board = painted(layout, 12, 12, water=blobs == 0, sand=blobs == 1)
    with board.edit() as edit:
        edit.link("river", board.grid.line((0, 0), (11, 9)))
        edit.erase("water", board.grid.line((0, 0), (11, 9)))
    image = pixels(board)
    ys, xs = np.indices(image.shape[:2])
    owners = np.stack(geometry_at(board.grid, 1)._cells_at(xs, ys))
    for axis in (0, 1):
        steps = np.abs(np.diff(image, axis=axis)).max(axis=2)
        is_border = np.diff(owners, axis=axis + 1).any(axis=0)
        assert steps[is_border].max() <= 1.15 * steps[~is_border].max()
        # Shores run along the borders, so the typical step is compared on calm ground.
        assert np.percentile(steps[is_border], 25) <= np.percentile(steps[~is_border], 50) + 1


def test_ground_noise_runs_on_into_every_neighbor():
    context = art_context(False, 1)
    for phase in range(7):
        here = context.ground_noise("test", ground.COVES, phase)
        beside = context.ground_noise("test", ground.COVES, (phase + 1) % 7)
        assert here[52:, 90:] == pytest.approx(beside[:52, :30], abs=1e-3)
        assert here[52:, 90:].std() > 0.2


@pytest.mark.parametrize("name", SHEETS)
def test_every_sheet_paints_within_its_cell(name):
    sheet = SHEETS[name]
    for is_pointy, mask in ((False, 1), (False, 63), (False, 64), (True, 22), (True, 45)):
        context = art_context(is_pointy, 1)
        sprite = sheet.paint(context, mask, mask % sheet.variants)
        height, width, _ = sprite.pixels.shape
        box = Box(0, 0, width, height).moved(sprite.left, sprite.top)
        assert box.within(SPRITE_BOX.moved(*context.middle)) == box


@pytest.fixture(scope="module")
def bare():
    return pixels(painted(rows=16, cols=16), scale=0.5)


@pytest.mark.parametrize("terrain", [name for name in tw.STANDARD_TERRAINS if name != "open"])
def test_every_mask_of_every_terrain_shows(terrain, bare):
    board = painted(rows=16, cols=16)
    masks = np.zeros(board.shape, int)
    masks[::2, ::2] = np.arange(1, 65).reshape(8, 8)
    with board.edit() as edit:
        edit.set_masks(terrain, masks)
    is_changed = np.abs(pixels(board, scale=0.5) - bare).max(axis=2) > 24
    ys, xs = np.nonzero(is_changed)
    rows, cols = geometry_at(board.grid, 0.5)._cells_at(xs, ys)
    assert set(zip(rows.tolist(), cols.tolist(), strict=True)) >= set(
        zip(*masks.nonzero(), strict=True)
    )


def test_a_terrain_of_your_own_is_drawn_even_if_a_sheet_has_its_name():
    board = painted()
    with board.edit() as edit:
        edit.paint(tw.Terrain("bridge"), (3, 2))
        edit.link(tw.Terrain("canal", "line"), [(1, 6), (2, 6), (3, 6)])
        edit.set_mask(tw.Terrain("hedge", "side"), (5, 5), "N")
    assert np.abs(color_at(board, (3, 2)) - color_at(painted(), (3, 2))).max() > 20
    ys, xs = np.nonzero(np.abs(pixels(board) - pixels(painted())).max(axis=2) > 20)
    rows, cols = geometry_at(board.grid, 1)._cells_at(xs, ys)
    assert {(2, 6), (5, 5)} <= set(zip(rows.tolist(), cols.tolist(), strict=True))


def test_terrains_have_their_colors():
    board = painted(water=[(1, 1), (2, 1), (2, 2)], sand=[(5, 5), (4, 5)], forest=[(2, 6)])
    (red, _, blue), sand = color_at(board, (2, 1)), color_at(board, (5, 5))
    assert blue > red + 60
    assert sand[0] > sand[1] > sand[2]
    assert color_at(board, (2, 6)).sum() < color_at(board, (5, 1)).sum() - 80


def test_a_road_crosses_a_river_by_a_bridge():
    board = painted()
    with board.edit() as edit:
        edit.link("super_river", board.grid.line((0, 4), (6, 4)))
    river = color_at(board, (3, 4))
    with board.edit() as edit:
        edit.link("road", [(3, 3), (3, 4), (4, 5)])
    assert river[2] > river[0] + 60
    assert color_at(board, (3, 4)).min() > 150


def least_blue_along(board, start, end):
    """How much bluer than red the least watery pixel is, on the way between two hexes' centers."""
    picture = tw.lay_out(board, style="atlas", frame=False)
    image = pixels(board)
    blueness = image[..., 2] - image[..., 0]
    (x, top), (_, bottom) = (map(round, picture.center(cell)) for cell in (start, end))
    return blueness[top:bottom, x - 14 : x + 14].max(axis=1).min()


@pytest.mark.parametrize("river", ["river", "super_river"])
def test_a_river_opens_into_the_sea(river, monkeypatch):
    board = painted(water=[(row, col) for row in (4, 5, 6) for col in range(9)])
    with board.edit() as edit:
        edit.set_mask(river, [(row, 4) for row in range(4)], "N_S")
    assert least_blue_along(board, (2, 4), (5, 4)) > 50
    with_mouth = pixels(board)
    leave_out_sheets(monkeypatch, {f"{river}_mouth"})
    assert (np.abs(with_mouth - pixels(board)).max(axis=2) > 30).sum() > 15


def test_a_tributary_flows_into_a_super_river_through_its_bank():
    board = painted()
    with board.edit() as edit:
        edit.set_mask("river", [(row, 4) for row in range(3)], "N_S")
        edit.set_mask("super_river", (3, 4), "N_SE_SW")
    assert least_blue_along(board, (2, 4), (3, 4)) > 60


@pytest.mark.parametrize("line", ["road", "rail"])
def test_a_line_crosses_water_on_timber(line):
    board = painted(water=[(3, col) for col in range(9)])
    with board.edit() as edit:
        edit.link(line, board.grid.line((0, 4), (6, 4)))
    x, y = map(round, tw.lay_out(board, frame=False).center((3, 4)))
    around = pixels(board)[y - 8 : y + 8, x - 8 : x + 8].reshape(-1, 3)
    assert (np.abs(around - lines.TIMBER).max(axis=1) < 25).sum() > 12
    assert (np.abs(around - OUTLINE).max(axis=1) < 60).sum() > 12


def test_a_road_along_a_river_needs_no_bridges(monkeypatch):
    board = painted()
    with board.edit() as edit:
        for line in ("river", "road"):
            edit.link(line, board.grid.line((0, 4), (6, 4)))
    usual = pixels(board)
    leave_out_sheets(monkeypatch, {"bridge"})
    assert np.array_equal(pixels(board), usual)


def test_threads_draw_the_same_windows():
    picture = tw.lay_out(small_world(seed=9), scale=0.71)
    windows = [(left, 100, left + 150, 400) for left in range(0, 480, 60)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(picture.draw, windows)) == list(map(picture.draw().crop, windows))


def test_peaks_overhang_the_hex_behind():
    board = painted(alpine=[(3, col) for col in range(9)])
    ys, xs = np.nonzero(np.abs(pixels(board) - pixels(painted())).max(axis=2) > 60)
    rows, _ = geometry_at(board.grid, 1)._cells_at(xs, ys)
    assert (rows == 2).sum() > 100


@pytest.mark.parametrize("scale", [1, 0.25])
def test_labels_do_not_touch_and_stay_on_the_map(scale):
    board = tw.generate("world", seed=1, shape="inland", towns=60)
    shape = CellShape(geometry_at(board.grid, scale))
    boxes = [label.box for label in tw.lay_out(board, scale=scale)._painter.labels.placed]
    assert len(boxes) == 60 if scale == 1 else len(boxes) > 25
    assert all(box.within(Box(0, 0, *shape.geometry.size)) == box for box in boxes)
    assert all(first.within(second).is_empty for first, second in itertools.combinations(boxes, 2))


def test_spanish_and_russian_names_show_their_letters():
    def labeled(name):
        board = painted(urban=[(3, 4)])
        with board.edit() as edit:
            edit.set_attribute("name", (3, 4), name)
        return pixels(board).tobytes()

    # A font that lacked the letters would draw the same box for each.
    names = ("Logroño", "Logrono", "Logroóo", "Тверь", "Пермь", "\U0010fffd" * 5)
    assert len({labeled(name) for name in names}) == len(names)
    assert labeled("Logron\u0303o") == labeled("Logroño")


def test_attributes_of_another_kind_are_ignored():
    board = painted(forest=[(1, 1)], urban=[(3, 4)])
    plain = pixels(board)
    with board.edit() as edit:
        for name in ("moisture", "temperature", "fortification"):
            edit.set_attribute(name, (3, 4), "high")
    assert np.array_equal(pixels(board), plain)


def test_overlays_mark_their_own_hexes():
    board = painted()
    route, reach = tw.route(board, (0, 4), (6, 4)), tw.reach(board, (3, 4), 1)
    for result, inside, outside in ((route, (3, 4), (3, 1)), (reach, (2, 4), (0, 4))):
        assert np.abs(color_at(board, inside, result) - color_at(board, inside)).max() > 40
        assert np.array_equal(color_at(board, outside, result), color_at(board, outside))
    assert not np.array_equal(pixels(board, numbers=True), pixels(board))


def test_the_legend_grows_with_the_terrains():
    few, many = painted(forest=[(1, 1)]), painted()
    with many.edit() as edit:
        for col, name in enumerate(tagged("country")[1:9]):
            edit.paint(name, (1, col))
    assert tw.lay_out(many).size[1] > tw.lay_out(few).size[1]


def test_a_png_written_in_strips_is_the_picture(tmp_path, monkeypatch):
    board = small_world()
    whole = tw.render(board)
    monkeypatch.setattr("tilewright.drawing.picture.PIXELS_PER_STRIP", 50_000)
    tw.save(board, tmp_path / "world.png")
    assert (
        Image.open(io.BytesIO((tmp_path / "world.png").read_bytes())).tobytes() == whole.tobytes()
    )
