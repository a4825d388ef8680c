"""Worlds by hand: towns, places, countries, and rolling again."""

import numpy as np
import pytest

import tilewright as tw
from tests.support.studio import Session, blank
from tilewright.grid import CellSet, Window


@pytest.fixture
def island(tmp_path):
    session = Session(tmp_path, blank(10, 12, "even-q", "water"))
    session.use("brush", (5, 6), terrain="open", size=4)
    return session


def test_a_town_is_founded_described_hidden_and_moved(island):
    island.use("town", (5, 6))
    island.describe(name="Oldbury", rank=2)
    assert (island.board.cell("Oldbury"), island.board.places) == ((5, 6), ())
    island.describe(note="The mayor is a ghoul.", icon="castle")
    island.act("hide")
    island.describe(name="Newbury")
    island.move((5, 6), (4, 5))
    board = island.board
    assert board.places == (
        tw.Place((4, 5), "Newbury", icon="castle", note="The mayor is a ghoul.", secret=True),
    )
    assert board.tile((4, 5))[1:] == (
        {"urban": 64},
        {"name": "Newbury", "fortification": 2},
        ("town",),
    )
    assert board.tile((5, 6))[1:] == ({}, {}, ())
    assert tw.players_version(board).tile((4, 5))[1:] == ({}, {}, ())
    with pytest.raises(tw.InputError, match="Paint land there first"):
        island.use("town", (0, 0))


def test_what_was_typed_goes_to_its_own_place_though_another_was_clicked_since(island):
    island.use("place", (5, 6), choice="ruin")
    first = island.frame("selection")["id"]
    island.use("place", (0, 0), choice="ruin")
    list(island.frames())
    island.send("describe", id=first, name="Ash Tower")
    island.send("describe", id=first, note="A lich")
    assert [(each.name, each.note) for each in island.board.places] == [
        ("Ash Tower", "A lich"),
        ("Ruin 2", ""),
    ]


def test_a_country_lies_on_land_and_is_renamed_whole(island):
    island.use("country", (5, 6), choice="Ur", size=12)
    island.use("country", (5, 6), choice="")
    island.send("rename_region", attribute="country", old="Ur", new="Kish")
    is_own = island.board.masks("water") == 0
    is_own[5, 6] = False
    assert np.array_equal(island.board.attribute("country") == "Kish", is_own)


@pytest.mark.parametrize("layout", ["even-q", "odd-r"])
def test_rolling_again_changes_only_the_wild_country_that_is_selected(tmp_path, layout):
    world = tw.generate("world", seed=10, layout=layout, sites=6)
    session, inside = Session(tmp_path, world), np.zeros(world.shape, bool)
    inside[CellSet.of_window(Window(7, 15, 19, 32)).cells.indices] = True
    session.select((7, 15), (18, 31))
    session.act("reroll")
    board = session.board
    changed = {
        name: (board.masks(name) != 0) != (world.masks(name) != 0) for name in world.terrains
    }
    assert not any(cells[~inside].any() for cells in changed.values())
    assert np.any(list(changed.values()), axis=0).sum() > inside.sum() / 4
    for name in ("water", "road", "river", "super_river", "urban"):
        assert np.array_equal(board.masks(name), world.masks(name))
    assert (board.places, dict(board.markers), tw.check(board)) == (
        world.places,
        dict(world.markers),
        [],
    )
    session.send("undo")
    assert session.board == world


def test_a_sea_is_renamed_from_any_of_its_hexes(tmp_path):
    session = Session(tmp_path, world := tw.generate("world", seed=10, countries=2))
    cell = tuple(np.argwhere(world.has_attribute("sea_name"))[0].tolist())
    session.select(cell)
    old = session.frame("selection")["selection"]["fields"]["sea_name"]
    session.send("rename_region", attribute="sea_name", old=old, new="The Bitter Sea")
    renamed = session.board.attribute("sea_name") == "The Bitter Sea"
    assert np.array_equal(renamed, world.attribute("sea_name") == old)


def test_a_deleted_stretch_of_coast_becomes_sea(island):
    island.select((3, 4), (9, 11))
    island.act("delete")
    assert island.board.masks("water")[3:, 4:].all()
