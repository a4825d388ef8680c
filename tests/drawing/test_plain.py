"""The plain style, checked by the colors at places that the geometry names."""

import numpy as np
import pytest
from hypothesis import given, settings

import tilewright as tw
from tests.support import maps, reference
from tilewright.drawing.plain import shape_for
from tilewright.scene import palette


def bare_picture(board, *results, scale=1):
    picture = tw.render(board, *results, style="plain", frame=False, scale=scale)
    geometry = shape_for(board.grid, scale).geometry
    assert picture.size == geometry.size
    return picture, geometry


def color_at(picture, point):
    return picture.getpixel(tuple(int(part) for part in point))


def between(first, second, share=0.5):
    return np.add(first, np.subtract(second, first) * share)


def luminance(colors):
    linear = np.where(colors <= 10, colors / 3294.6, ((colors / 255 + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_every_pixel_shows_the_cell_that_a_click_there_would_pick(layout):
    board = tw.Board(tw.Grid(5, 8, layout))
    is_wall = np.random.default_rng(1).random(board.shape) < 0.5
    with board.edit() as edit:
        edit.paint("wall", is_wall)
    picture, geometry = bare_picture(board, scale=0.15)
    for x, y in np.ndindex(picture.size):
        cell = geometry.cell_at(x, y)
        wall, floor = palette.WALL_COLOR, palette.FLOOR
        expected = palette.PAPER if cell is None else wall if is_wall[cell] else floor
        assert picture.getpixel((x, y)) == expected


@pytest.mark.parametrize("layout", maps.HEX_LAYOUTS)
@pytest.mark.parametrize("terrain", ["water", "river"])
def test_a_sprite_reaches_exactly_its_flagged_sides(layout, terrain):
    board = tw.Board(tw.Grid(24, 24, layout))
    cells = [(3 * row + 1, 3 * col + 1) for row, col in np.ndindex(8, 8)]
    with board.edit() as edit:
        for mask, cell in enumerate(cells, start=1):
            edit.set_mask(terrain, cell, mask)
    picture, geometry = bare_picture(board)
    for mask, cell in enumerate(cells, start=1):
        for way, neighbor in reference.neighbors(board.grid, cell).items():
            near_side = between(geometry.center(cell), geometry.center(neighbor), 0.45)
            is_painted = color_at(picture, near_side) == palette.color_of(
                tw.STANDARD_TERRAINS[terrain]
            )
            assert is_painted == board.grid.has_side(mask, way)


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_a_route_is_drawn_through_its_cells_and_nowhere_else(layout):
    board = maps.board_from("S..#....../...#..#.../......#..G", layout)
    route = tw.route(board, "start", "goal")
    picture, geometry = bare_picture(board, route)
    colored = {
        cell
        for cell in reference.all_cells(board.grid)
        if color_at(picture, geometry.center(cell)) == palette.ROUTE_COLORS[0]
    }
    assert colored == set(route.cells[1:-1])


def test_a_route_over_a_seam_does_not_cross_the_map():
    board = tw.Board(tw.Grid(3, 12, wrap="cols"))
    picture, geometry = bare_picture(board, tw.route(board, (1, 2), (1, 9)))
    assert color_at(picture, (0, geometry.center((1, 0))[1])) == palette.ROUTE_COLORS[0]
    assert color_at(picture, geometry.center((1, 6))) == palette.FLOOR


def test_a_wave_darkens_with_distance_and_is_numbered():
    board = maps.board_from("S........#./.........#.")
    picture, geometry = bare_picture(board, tw.wave(board, "start"))
    corners = [np.add(geometry.corner((1, col)), 4) for col in range(1, 9)]
    assert (np.diff(luminance(np.array([color_at(picture, at) for at in corners]))) < 0).all()

    def has_ink(cell):
        left, top = geometry.corner(cell)
        return np.asarray(picture)[top + 8 : top + 30, left + 8 : left + 30].min() < 80

    assert [has_ink((1, col)) for col in (1, 8, 10)] == [True, True, False]


@pytest.mark.parametrize("layout", maps.LAYOUTS)
def test_a_range_is_tinted_and_outlined_and_the_unseen_is_dark(layout):
    board = tw.Board(tw.Grid(7, 9, layout))
    reach, sight = tw.reach(board, (3, 4), 2, movement="king"), tw.visible(board, (3, 4), 2)
    (ranged, geometry), (fogged, _) = bare_picture(board, reach), bare_picture(board, sight)
    for cell in set(reference.all_cells(board.grid)) - {(3, 4)}:
        off_center = np.add(geometry.center(cell), (12, 0))
        assert (color_at(ranged, off_center) != palette.FLOOR) == (cell in reach)
        assert (color_at(fogged, off_center) == palette.FLOOR) == (cell in sight)
    rim = between(geometry.center((3, 6)), geometry.center((3, 7)))
    assert color_at(ranged, rim) == palette.RANGE


def test_numbers_can_be_read_on_every_shade_of_the_wave():
    shades = luminance(palette.wave_colors(np.arange(256), 255))
    assert ((shades + 0.05) / (luminance(np.array(palette.INK)) + 0.05)).min() >= 4.5


def test_every_standard_terrain_has_a_glyph_of_its_own():
    glyphs = {terrain.glyph for terrain in tw.STANDARD_TERRAINS.values()}
    assert len(glyphs) == len(tw.STANDARD_TERRAINS)
    assert not any(glyph.isalnum() for glyph in glyphs)


@settings(max_examples=25)
@given(maps.randoms)
def test_any_board_draws_at_any_scale_and_is_left_unchanged(random):
    board = maps.random_board(random, maps.random_grid(random, longest=7))
    start = maps.random_cell(random, board.grid)
    with board.edit() as edit:
        edit.paint("open", start)
        edit.clear_attribute("entry_cost", start)
        edit.paint(tw.Terrain("ice"), start)
        edit.mark("a\nlong name, in Тверь " * 5, start)
    before, scale = board.copy(), float(random.choice([0.01, 0.2, 1, 1.7]))
    wave = tw.wave(board, start)
    framed, (bare, _) = (
        tw.render(board, wave, style="plain", scale=scale),
        bare_picture(board, wave, scale=scale),
    )
    assert framed.width >= bare.width
    assert framed.height > bare.height
    assert tw.render_text(board, wave, width=int(random.integers(2, 40)))
    assert board == before


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        ([], {"style": "plane"}, "Did you mean 'plain'"),
        ([], {"scale": 0}, "scale cannot be 0"),
        ([], {"scale": 100}, "too large.*smaller scale"),
        ([[(0, 0)]], {}, "give a Route, Wave, Search, Field, Sight, Plan, Gathering, Tint or Fog"),
        ([tw.route([[1]], (0, 0), (0, 0))], {}, "draw it on its own map"),
    ],
)
def test_bad_requests_are_refused(results, options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.render(tw.Board(tw.Grid(20, 30)), *results, **options)
