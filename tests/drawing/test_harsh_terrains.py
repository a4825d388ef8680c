"""The atlas's art for tundra, ice, jungle and volcanoes."""

import json

import numpy as np
import pytest

import tilewright as tw
from tilewright.drawing.atlas.art import art_name, polar
from tilewright.drawing.atlas.art.catalog import ART
from tilewright.drawing.atlas.art.context import PHASES, SPRITE_BOX, ArtContext
from tilewright.drawing.atlas.cache import SpriteCache, geometry_at
from tilewright.drawing.atlas.classic_sprites import classic_sprite
from tilewright.drawing.canvas import Box
from tilewright.export.sprite_sheets import exported_sheets
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE

TERRAINS = ("tundra", "ice", "jungle", "volcano")
LAYOUTS = ("even-q", "odd-r")


def board_of(*terrains, layout="even-q"):
    board = tw.Board(tw.Grid(5, 5, layout))
    with board.edit() as edit:
        for name in terrains:
            edit.paint(name, np.ones(board.shape, bool))
    return board


def colors_in(board):
    """Of the pixels in the middle of the picture."""
    pixels = np.asarray(tw.render(board, frame=False).convert("RGB")).astype(int)
    return pixels[60:-60, 60:-60].reshape(-1, 3)


def share_of_lava(colors):
    return ((colors[:, 0] > 220) & (colors[:, 2] < 70)).mean()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_has_a_look_of_its_own(layout):
    seen = {name: colors_in(board_of(name, layout=layout)) for name in TERRAINS}
    assert all(colors.std(axis=0).min() > 5 for colors in seen.values()), "a flat color"
    tundra, ice, jungle, volcano = (seen[name].mean(axis=0) for name in TERRAINS)
    assert tundra.min() > 150
    assert tundra.argmax() == 1
    assert ice.min() > 200
    assert ice.argmax() == 2
    assert jungle[1] > 1.5 * max(jungle[0], jungle[2])
    assert volcano.max() < 130
    assert share_of_lava(seen["volcano"]) > 0.002


def test_ice_hides_the_sea_under_it():
    assert colors_in(board_of("water", "ice")).mean(axis=0).min() > 200


@pytest.mark.parametrize("is_pointy", [False, True])
def test_floes_run_on_into_every_neighbor(is_pointy):
    context = ArtContext(is_pointy, 1, lambda name, paint: paint())
    raster = context.ground()
    for phase in range(PHASES):
        ours, _ = polar._floes(context, phase)
        for spoke, other in zip(context.spokes, context.neighbor_phases(phase), strict=True):
            theirs, _ = polar._floes(context, other)
            across, down = (spoke * raster.density).astype(int)
            whole = Box(0, 0, *raster.shape[::-1])
            shared = whole.within(whole.moved(across, down))
            gaps = np.abs(ours[shared.slices] - theirs[shared.moved(-across, -down).slices])
            assert gaps[context.ground_inset[shared.slices] > -1].max(initial=0) < 0.01


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", TERRAINS)
def test_no_smoke_or_tree_is_cut_off_in_a_sheet(name, layout):
    context = SpriteCache.of(geometry_at(tw.Grid(1, 1, layout), 1)).context
    sheet, cell = ART[name].decoration.sheet, SPRITE_BOX.moved(*context.middle)
    for variant in range(sheet.variants):
        for mask in (CENTER, 0b010101, EVERY_SIDE):
            sprite = sheet.paint(context, mask, variant)
            box = Box(0, 0, *sprite.pixels.shape[1::-1]).moved(sprite.left, sprite.top)
            assert box.within(cell) == box


@pytest.mark.parametrize("name", ["jungle", "volcano"])
def test_a_road_shows_through_it(name):
    def road_pixels(board):
        with board.edit() as edit:
            edit.link("road", [(row, 2) for row in range(5)])
        return (np.abs(colors_in(board) - (0xF0, 0xDD, 0xAE)).max(axis=1) < 12).sum()

    assert road_pixels(board_of(name)) > 0.7 * road_pixels(board_of()) > 0


@pytest.mark.parametrize("name", TERRAINS)
def test_each_has_sheets_of_its_own(name):
    terrain = tw.STANDARD_TERRAINS[name]
    assert art_name(terrain) == name
    exported = {use.sheet.name for _, use in exported_sheets()}
    assert {name, ART[name].decoration.sheet.name, ART[name].ground[0].fringe.name} <= exported
    cache = SpriteCache.of(geometry_at(tw.Grid(1, 1, "even-q"), 1))
    for mask in (CENTER, EVERY_SIDE):
        assert (classic_sprite(cache, terrain, mask).pixels[..., 3] > 128).mean() > 0.25


def test_a_tiled_map_has_their_tiles_and_reads_back(tmp_path):
    board = tw.Board(tw.Grid(2, 4, "even-q"))
    with board.edit() as edit:
        for col, name in enumerate(TERRAINS):
            edit.paint(name, (0, col))
    tw.save(board, path := tmp_path / "wilds.tmj")
    tilesets = json.dumps(json.loads(path.read_text("utf-8"))["tilesets"])
    assert all(name in tilesets for name in TERRAINS)
    assert tw.load(path) == board
