"""Files that a release wrote. Never change one, or its digest: add others beside them."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest

import tilewright as tw

MAPS = Path(__file__).with_name("maps")
DIGESTS = json.loads((MAPS / "digests.json").read_text())


def digest(board):
    """Of all that a program can read from a board."""
    grid, recipe = board.grid, board.recipe
    facts = [
        (grid.rows, grid.cols, grid.layout, grid.wrap, board.origin, board.edges),
        [board.tile((row, col))[:3] for row in range(grid.rows) for col in range(grid.cols)],
        dict(board.markers),
        [(room.kind, room.name, room.outline.corners, room.links) for room in board.rooms],
        [(each.name, each.kind, each.cost) for each in map(board.terrains.get, board.layers())],
        recipe and (recipe.generator, recipe.version, recipe.seed, dict(recipe.options)),
        tw.Router(board).movement.diagonals,
    ]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:20]


@pytest.mark.parametrize("name", DIGESTS)
def test_it_opens_as_the_board_that_was_saved(tmp_path, name):
    board = tw.load(MAPS / name)
    assert digest(board) == DIGESTS[name]
    tw.save(board, tmp_path / name)
    assert tw.load(tmp_path / name) == board


def test_a_newer_version_is_refused_with_advice(tmp_path):
    path = tmp_path / "newer.twmap"
    with zipfile.ZipFile(MAPS / "1-world.twmap") as old, zipfile.ZipFile(path, "w") as new:
        manifest = json.loads(old.read("board.json")) | {"version": 99, "grid": "of a new kind"}
        new.writestr("board.json", json.dumps(manifest))
    with pytest.raises(tw.InputError, match=r"version 99 of \.twmap.*Upgrade Tilewright"):
        tw.load(path)


@pytest.mark.parametrize("name", sorted(path.name for path in MAPS.glob("*-thin-walls.*")))
def test_thin_walls_block_sight_in_every_version(name):
    board = tw.load(MAPS / name)
    assert (board.four_way, board.terrains["fence"].blocks_sight) == (True, True)
    col = [board.grid.has_side(mask, "S") for mask in board.masks("fence")[0]].index(True)
    assert not tw.sees(board, (0, col), (1, col))


def test_attachments_are_still_understood(tmp_path):
    level = tw.load(MAPS / "2-tiled-map.twmap")
    assert tw.render(level).getpixel((5, 5))[:3] == (0, 128, 128)
    tw.save(tw.load(MAPS / "2-workbook.twmap"), tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert any(b"Due on Friday" in book.read(part) for part in book.namelist())


@pytest.mark.parametrize("name", ["3-campaign.twmap", "3-campaign.xlsx"])
def test_looks_places_and_notes_are_still_understood(name):
    board = tw.load(MAPS / name)
    jungle, (tower, fair, _) = board.terrains["jungle"], board.places
    assert (jungle.like, jungle.color, board.terrains["volcano"].color) == (
        "forest",
        "#1B5E3A",
        "#FF00FF",
    )
    assert (tower.name, tower.icon, tower.secret) == ("Ash Tower", "ruin", True)
    assert (fair.icon[:4], len(fair.note), board.rooms[0].note) == (b"\x89PNG", 45_000, tower.note)
