"""Sheets in the classic layout, against a plain painter, and the sheets that we write."""

import json
from functools import cache

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.pictures import change_atlas_layers, leave_out_sheets
from tilewright.board.terrain import tagged
from tilewright.drawing.atlas.layers import all_layers
from tilewright.export import sprite_sheets


def hexagon(width, height, pitch):
    ys, xs = np.indices((height, width)) + 0.5
    slant = (width - pitch) * np.abs(ys - height / 2) / (height / 2)
    return (xs >= slant) & (width - xs > slant)


def write_sheets(folder, terrains, size=(51, 44, 40), *, transposed=False):
    """Random colors. Open ground is an opaque hex, and the rest are translucent to the corners."""
    random, (width, height, _) = np.random.default_rng(2), size
    for name in ("open", *terrains):
        sheet = random.integers(256, size=(8 * height, 8 * width, 4), dtype=np.uint8)
        if name == "open":
            sheet[:height, :width, 3] = 255 * hexagon(*size)
        sheet = sheet.transpose(1, 0, 2) if transposed else sheet
        Image.fromarray(sheet).save(folder / f"m_terrain_{name}.png", compress_level=0)


def read_sheet(path):
    with Image.open(path) as sheet:
        return sheet.copy()


def painted_plainly(board, folder, width, height, pitch):
    sheet_at = cache(read_sheet)
    rows, cols = board.shape
    picture = Image.new("RGB", (cols * pitch + width - pitch, rows * height + height // 2))
    for row, col in np.ndindex(rows, cols):
        masks = {"open": 1} | {
            name: int(board.masks(name)[row, col]) for name in tagged("country")[1:]
        }
        for name, mask in masks.items():
            if mask:
                left, top = (mask - 1) // 8 * width, (mask - 1) % 8 * height
                sheet = sheet_at(folder / f"m_terrain_{name}.png")
                sprite = sheet.crop((left, top, left + width, top + height))
                corner = (pitch * col, height * row + height // 2 * (col % 2 == 0))
                picture.paste(sprite, corner, sprite)
    return picture


def jumble(terrains, layout="even-q"):
    board, random = tw.Board(tw.Grid(4, 7, layout)), np.random.default_rng(3)
    with board.edit() as edit:
        for name in terrains:
            edit.set_masks(name, random.integers(-40, 65, board.shape).clip(0))
        edit.mark("start", (1, 1))
    return board


@pytest.mark.parametrize("size", [(51, 44, 40), (72, 72, 54), (16, 14, 12), (33, 29, 25)])
def test_a_users_sheets_are_drawn_pixel_for_pixel(tmp_path, size):
    terrains = ("road", "forest", "river", "sand")
    write_sheets(tmp_path, terrains, size)
    board = jumble(terrains)
    assert tw.render(board, sheets=tmp_path) == painted_plainly(board, tmp_path, *size)


def test_a_pitch_can_be_given(tmp_path):
    write_sheets(tmp_path, ["road"])
    board = jumble(["road"])
    assert tw.render(board, sheets=tmp_path, pitch=39) == painted_plainly(
        board, tmp_path, 51, 44, 39
    )


def test_the_classic_demonstration_has_its_size(tmp_path):
    write_sheets(tmp_path, ["forest"])
    picture = tw.lay_out(tw.generate("scatter", seed=1), sheets=tmp_path)
    assert (picture.size, picture.cell_at(145, 110)) == ((411, 462), (2, 3))


@pytest.mark.parametrize("scale", [1, 3, 0.4])
def test_a_window_over_sheets_is_that_part_of_the_whole(tmp_path, scale):
    write_sheets(tmp_path, ["hills"])
    board = jumble(["hills"])
    picture = tw.lay_out(board, tw.route(board, (0, 0), (3, 6)), sheets=tmp_path, scale=scale)
    assert picture.draw((31, 17, 90, 61)) == picture.draw().crop((31, 17, 90, 61))


def test_pointy_sheets_are_for_pointy_maps(tmp_path):
    write_sheets(tmp_path, [], transposed=True)
    assert tw.render(jumble([], "odd-r"), sheets=tmp_path).size == (7 * 44 + 22, 4 * 40 + 11)
    with pytest.raises(tw.InputError, match="pointy tops, and the map's are flat"):
        tw.render(jumble([]), sheets=tmp_path)


def test_a_palette_and_capitals_change_nothing(tmp_path):
    write_sheets(tmp_path, ["sand"])
    path = tmp_path / "m_terrain_sand.png"
    with Image.open(path) as sheet:
        indexed = sheet.quantize(200)
    indexed.convert("RGBA").save(path)
    expected = tw.render(jumble(["sand"]), sheets=tmp_path)
    path.unlink()
    indexed.save(tmp_path / "M_Terrain_SAND.PNG")
    assert tw.render(jumble(["sand"]), sheets=tmp_path) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("sand", Image.new("RGBA", (400, 352)), "sand.png.*400 × 352.*408 × 352"),
        ("open", Image.new("RGBA", (409, 352)), "open.png.*409 × 352.*408 × 352"),
        ("open", Image.new("RGBA", (408, 352)), "open.png.*mostly transparent"),
        ("open", Image.new("RGB", (408, 352)), "open.png.*no transparent corners.*pitch="),
        ("sand", b"\x89PNG\r\n\x1a\n and no more", "sand.png.*damaged.*408 × 352"),
    ],
)
def test_a_bad_sheet_is_named_with_the_size_expected(tmp_path, name, content, message):
    write_sheets(tmp_path, ["sand"])
    path = tmp_path / f"m_terrain_{name}.png"
    path.unlink()
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        content.save(path)
    with pytest.raises(tw.InputError, match=message):
        tw.render(jumble(["sand"]), sheets=tmp_path)


@pytest.mark.long
def test_our_classic_sheets_tile_and_are_not_overwritten(tmp_path):
    tw.save_sheets(tmp_path, only="classic")
    for name in tw.STANDARD_TERRAINS:
        with Image.open(tmp_path / f"m_terrain_{name}.png") as sheet:
            assert (sheet.size, sheet.mode) == ((408, 352), "RGBA")
            alpha = np.asarray(sheet)[..., 3].reshape(8, 44, 8, 51).transpose(0, 2, 1, 3)
        assert alpha.any(axis=(2, 3)).all(), f"{name} has an empty sprite"
        assert not alpha[:, :, ~hexagon(51, 44, 40)].any(), f"{name} leaves its hex"
        if name == "open":
            assert (alpha[0, 0] == 255).sum() == 1760
    board = tw.generate("world", seed=7, rows=8, cols=9)
    assert tw.render(board, sheets=tmp_path) == painted_plainly(board, tmp_path, 51, 44, 40)
    with pytest.raises(tw.InputError, match=r"already exists.*force=True"):
        tw.save_sheets(tmp_path, only="classic")


def test_the_description_lists_every_sheet_that_a_sound_map_needs():
    listed = [use.sheet.name for _, use in sprite_sheets.exported_sheets()]
    every = {use.sheet.name for layer in all_layers(tw.STANDARD_TERRAINS.values()) for use in layer}
    with_art = [name for name in every if "~" not in name]
    assert sorted(listed) == sorted(
        name for name in with_art if not name.endswith(("_patch", "_end"))
    )


def test_the_description_gives_the_order_that_we_draw_in(monkeypatch):
    groups = {use.sheet.name: group for group, use in sprite_sheets.exported_sheets()}
    asked = []

    def with_note(use):
        if use.sheet.name in groups and use.masks.any():
            asked.append(groups[use.sheet.name])
        return use

    change_atlas_layers(monkeypatch, with_note)
    board = tw.generate("world", seed=7, water=0.6)
    with board.edit() as edit:
        for row, name in enumerate(("lava", "chasm", "wall", "shallows", "marsh", "sand", "rocky")):
            edit.paint(name, (row, 3))
        for row, name in enumerate(("tundra", "ice", "jungle", "volcano")):
            edit.erase("water", (2 * row, 6))
            edit.paint(name, (2 * row, 6))
        edit.link("super_river", board.grid.line((9, 24), (15, 24)))
        edit.erase("water", board.grid.disk((12, 24), 3))
        edit.set_mask("super_river", (12, 24), "N_SE_S")
        edit.set_mask("river", board.grid.neighbor((12, 24), "SE"), "NW")
        edit.link("rail", board.grid.line((0, 0), (9, 20)))
        edit.link("road", [(12, 24), (12, 23)])
        edit.link("road", [(0, 10), (0, 11)])
        edit.paint("water", (16, 24))
        edit.set_mask("super_river", (15, 24), "N_S")
        edit.set_attribute("paved", (12, 23), True)
        edit.set_mask("fence", (1, 1), "N")
        edit.set_mask("escarpment", (1, 1), "S")
        edit.set_attribute("temperature", (1, 1), -20)
        edit.erase("water", board.grid.disk((20, 40), 2))
        edit.set_mask("side_river", (20, 40), "N_S")
        edit.link("road", [(19, 40), (20, 40)])
        edit.link("rail", [(21, 40), (20, 40)])
    tw.render(board, frame=False, scale=0.1)
    assert set(asked) == set(groups.values())
    assert asked == sorted(asked)


def test_another_engine_can_draw_our_picture_from_the_description(tmp_path, monkeypatch):
    wanted = ("open", "water", "grid")
    few = [pair for pair in sprite_sheets.exported_sheets() if pair[1].sheet.stem in wanted]
    monkeypatch.setattr(sprite_sheets, "exported_sheets", lambda terrains: few)
    about = json.loads(tw.save_sheets(tmp_path, only="atlas")[0].read_text("utf-8"))
    files = {sheet["name"]: sheet["files"] for sheet in about["atlas"]["sheets"]}
    size, hexes = about["atlas"]["sprite"], about["atlas"]["hex"]
    width, height, (center_x, center_y) = size["width"], size["height"], size["hex_center"]
    board = tw.Board(tw.Grid(5, 6, "even-q"))
    with board.edit() as edit:
        edit.paint("water", [(2, 2), (2, 3), (1, 2)])
    grid, picture = board.grid, Image.new("RGB", (285, 286))
    sheet_at = cache(read_sheet)
    for name in wanted:
        for row, col in np.ndindex(board.shape):
            sheet, mask = name, int(board.masks("water")[row, col]) if name == "water" else 63
            if not mask:
                beside = {side: grid.neighbor((row, col), side) for side in grid.directions}
                wet = [side for side, cell in beside.items() if cell and board.masks("water")[cell]]
                sheet, mask = "water_fringe", sum(about["bits"][side] for side in wet)
            if mask:
                q, r = grid.to_axial((row, col))
                left, top = (mask - 1) // 8 * width, (mask - 1) % 8 * height
                file = sheet_at(tmp_path / files[sheet][(q + 3 * r) % 7 % len(files[sheet])])
                sprite = file.crop((left, top, left + width, top + height))
                x = col * hexes["pitch"] + hexes["width"] // 2
                y = row * hexes["height"] + hexes["height"] // (1 + col % 2)
                picture.paste(sprite, (x - center_x, y - center_y), sprite)

    leave_out_sheets(monkeypatch, {"tufts"})
    inside = (15, 26, 270, 260)
    assert tw.render(board, frame=False).crop(inside) == picture.crop(inside)
